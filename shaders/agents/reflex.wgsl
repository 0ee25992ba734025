// Applies the world's condition-action rules to the current percept, and remembers nothing.

fn decide() -> Action {
    // Drawn first, so that a processor works it out while it is still looking around.
    let luck = random();
    let advice = rules();
    return one_of(select(advice.fallback, advice.best, advice.best != 0u), luck);
}

fn advice_followed() -> Advice {
    return rules();
}
