// reflex
