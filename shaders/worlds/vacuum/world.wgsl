// The vacuum world: squares are dirty or clean, and an agent cleans the one that it stands on.

const DIRTY_SQUARES = 0u;
const GLOBAL_WORDS = 1u;
const TIMERS = settings.dirt_returns_after > 0u;
const STRIKE_CHANCE = settings.dirt_chance;

// A starting state is a bit for each square's dirt, and above those the agent's square.
const ENUMERATED_CELLS = select(0u, START_CELLS, AGENTS == 1u && START_CELLS <= 20u);
const STARTING_STATES = ENUMERATED_CELLS << ENUMERATED_CELLS;

fn generate(cell: Cell) {
    var dirty = happens(settings.dirt);
    if ENUMERATES {
        dirty = ((replica_number() >> start_rank(cell)) & 1u) != 0u;
    }
    if dirty {
        evolve(cell);
    } else if TIMERS {
        // A square that starts clean was cleaned at some time in the past.
        set_timer(cell, random_between(1u, settings.dirt_returns_after));
    }
}

fn spawn() -> Metrics {
    if ENUMERATES {
        body.at = start_cell(replica_number() >> ENUMERATED_CELLS);
    }
    return Metrics();
}

fn aim(action: Action) -> Cell {
    if is_move(action) && !happens(settings.move_fails) {
        return move_target(action);
    }
    return NOWHERE;
}

fn act(action: Action, cell: Cell, granted: bool) -> Metrics {
    let tried_to_move = !same_cell(cell, NOWHERE);
    var metrics = effort(action, tried_to_move && !granted);
    if tried_to_move {
        walk(action, cell, granted);
    } else if action == SUCK && holds(DIRT, body.at) && !happens(settings.suck_fails) {
        clean(body.at);
        metrics.cleaned = 1;
    }
    return metrics;
}

fn evolve(cell: Cell) {
    if !holds(DIRT, cell) {
        put(DIRT, cell, 1u);
        add_to_global(DIRTY_SQUARES, 1);
    }
}

fn clean(cell: Cell) {
    put(DIRT, cell, 0u);
    add_to_global(DIRTY_SQUARES, -1);
    set_timer(cell, settings.dirt_returns_after);
}

const PAINTED_FACTS = 1u << DIRT;

fn paint(fact: u32, cell: Cell, value: u32) {
    if value != 0u {
        evolve(cell);
    } else if holds(DIRT, cell) {
        clean(cell);
    }
}

fn end_tick() -> Metrics {
    var metrics: Metrics;
    metrics.clean_squares = i32(PASSABLE) - global(DIRTY_SQUARES);
    return metrics;
}
