// Navigation: each agent has a goal cell. `own` is the goal, and the seed of the goals that follow it.

const OWN_WORDS = 3u;
const TIMERS = settings.gates > 0u;
const CAN_GIVE_UP = !settings.lifelong;

fn generate(cell: Cell) {
    if TIMERS && random_below(UNIT) < settings.gates {
        put(GATE, cell, random_below(2u));
        set_timer(cell, random_between(1u, settings.gate_period));
    }
}

fn evolve(cell: Cell) {
    put(GATE, cell, 1u - fact_at(GATE, cell));
    set_timer(cell, select(random_between(1u, 2u * settings.gate_period - 1u), settings.gate_period, DETERMINISTIC));
}

fn spawn() -> Metrics {
    body.own.z = i32(random());
    choose_goal();
    if PROBLEMS > 0u {
        body.at = problem_cell(0u);
        body.own = vec4(problem_cell(1u), body.own.zw);
    }
    return check_arrival();
}

// Goals follow from the seed, so they do not make the environment non-deterministic.
fn choose_goal() {
    body.own.z = body.own.z * 747796405 + 1;
    let bits = u32(body.own.z) ^ (u32(body.own.z) >> 15u);
    let elsewhere = start_rank(body.at) + 1u + bits % max(START_CELLS - 1u, 1u);
    body.own = vec4(start_cell(elsewhere), body.own.zw);
}

fn check_arrival() -> Metrics {
    var metrics: Metrics;
    if same_cell(body.at, body.own.xy) {
        metrics.arrived = 1;
        if settings.lifelong {
            choose_goal();
        } else {
            body.life = FINISHED;
        }
    }
    return metrics;
}

fn sense() {
    percept.signals = vec4(body.own.xy, 0, 0);
}

fn aim(action: Action) -> Cell {
    if !is_move(action) || happens(settings.move_fails) {
        return NOWHERE;
    }
    let cell = move_target(action);
    return select(cell, NOWHERE, TIMERS && holds(GATE, cell) && !same_cell(cell, body.at));
}

fn act(action: Action, cell: Cell, granted: bool) -> Metrics {
    if action == GIVE_UP {
        body.life = FINISHED;
    }
    if !is_move(action) {
        return Metrics();
    }
    if !same_cell(cell, NOWHERE) {
        walk(action, cell, granted);
    }
    var metrics = check_arrival();
    metrics.moves = 1;
    return metrics;
}
