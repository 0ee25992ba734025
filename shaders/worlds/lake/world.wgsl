// A slippery grid: a move may veer to either side, and a hole or the goal ends the attempt.

fn aim(action: Action) -> Cell {
    if !is_move(action) {
        return NOWHERE;
    }
    let luck = random() >> 2u;
    return body.at + veer(action, u32(luck < settings.slip) + u32(luck < settings.slip / 2u));
}

fn act(action: Action, cell: Cell, granted: bool) -> Metrics {
    walk(action, cell, granted);
    let metrics = landing(holds(GOAL, body.at), holds(HOLE, body.at));
    if !settings.auto_reset {
        body.life = life_after(metrics);
    } else if life_after(metrics) != ACTIVE {
        body.at = start_cell(0u);
    }
    return metrics;
}
