// Tileworld without tiles. The world's own clock runs `dynamism` times as fast as the agents'.

const UNTIL_NEXT_HOLE = 1u;
const GLOBAL_WORDS = 2u;
const TIMERS = true;

fn aim(action: Action) -> Cell {
    return select(NOWHERE, move_target(action), is_move(action));
}

fn act(action: Action, cell: Cell, granted: bool) -> Metrics {
    var metrics: Metrics;
    if is_move(action) {
        walk(action, cell, granted);
        metrics.moves = 1;
    }
    if holds(HOLE, body.at) {
        metrics.gained = i32(fact_at(WORTH, body.at));
        evolve(body.at);
    }
    return metrics;
}

// A hole's time is up, unless it has been filled already.
fn evolve(cell: Cell) {
    if holds(HOLE, cell) {
        put(HOLE, cell, 0u);
        put(WORTH, cell, 0u);
        add_to_global(OPEN_HOLES, -1);
    }
}

fn end_tick() -> Metrics {
    var holes = 0u;
    if episode_tick() == 0u {
        holes = settings.first_holes;
        start_gestation();
    }
    add_to_global(UNTIL_NEXT_HOLE, -i32(settings.dynamism));
    for (; global(UNTIL_NEXT_HOLE) <= 0; holes++) {
        start_gestation();
    }
    var metrics: Metrics;
    for (var i = 0u; i < holes; i++) {
        metrics.offered += i32(open_hole());
    }
    return metrics;
}

fn start_gestation() {
    add_to_global(UNTIL_NEXT_HOLE, i32(random_between(settings.least_gestation, settings.most_gestation)));
}

// Returns the hole's worth, or 0 if no room was found. A filled hole's timer runs on and keeps its cell,
// so holes appear in the same places whatever the agents do.
fn open_hole() -> u32 {
    for (var attempt = 0u; attempt < 8u; attempt++) {
        let cell = start_cell(random_below(START_CELLS));
        if !has_timer(cell) {
            let worth = random_between(settings.least_worth, settings.most_worth);
            let lifetime = random_between(settings.least_lifetime, settings.most_lifetime);
            put(HOLE, cell, 1u);
            put(WORTH, cell, worth);
            add_to_global(OPEN_HOLES, 1);
            // The hole first shows in the next tick.
            set_timer(cell, 1u + max((lifetime + settings.dynamism / 2u) / settings.dynamism, 1u));
            return worth;
        }
    }
    return 0u;
}
