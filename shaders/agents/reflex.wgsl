// Applies the world's condition-action rules to the current percept, and remembers nothing.

fn decide() -> Action {
    let advice = rules();
    let actions = select(advice.fallback, advice.best, advice.best != 0u);
    return random_action(select(actions, only(WAIT), actions == 0u));
}
