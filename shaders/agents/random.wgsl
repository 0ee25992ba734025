// Takes any action, each as often as the others: the baseline.

fn decide() -> Action {
    let action = random_between(FIRST_ACTION, ACTIONS - 1u);
    if !DISCRETE && is_move(action) {
        return glide(random_below(UNIT), random_between(1u, UNIT));
    }
    return action;
}
