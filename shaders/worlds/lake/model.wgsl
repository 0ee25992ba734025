// What the designer of an agent on a slippery grid knows.

const MARKOV = true;

// Ahead, to the right, or to the left.
const OUTCOMES = 3u;

fn veer(action: Action, n: u32) -> vec2<i32> {
    return compass(action - FIRST_MOVE + n + n / 2u);
}

fn landing(on_goal: bool, in_hole: bool) -> Metrics {
    var metrics: Metrics;
    metrics.steps = 1;
    metrics.reached = i32(on_goal);
    metrics.fell = i32(in_hole);
    return metrics;
}

fn life_after(metrics: Metrics) -> u32 {
    return u32(metrics.reached) * FINISHED + u32(metrics.fell) * DIED;
}

fn most_gain() -> Metrics {
    return landing(true, false);
}

fn predict(here: Situation, action: Action, n: u32) -> Outcome {
    let slip = select(0u, assumed.slip, is_move(action));
    var outcome = unchanged(here, select(slip / 2u, CERTAIN - slip, n == 0u));
    let ahead = here.at + veer(action, n);
    let at = select(here.at, ahead, is_move(action) && !is_blocked(ahead));
    outcome.metrics = landing(believed(GOAL, at) != 0u, believed(HOLE, at) != 0u);
    outcome.next.at = at;
    if !assumed.auto_reset {
        outcome.life = life_after(outcome.metrics);
    } else if life_after(outcome.metrics) != ACTIVE {
        outcome.next.at = see_start();
    }
    return outcome;
}

const GOALS = 1u;

fn meets(goal: u32, action: Action, outcome: Outcome) -> bool {
    return outcome.metrics.reached != 0;
}

// Head for the goal, unless that has been tried; else go any way. Never head for a hole.
fn rules() -> Advice {
    let firm = open_moves() & ~moves_onto(nearby(HOLE));
    let best = firm & fresh_moves() & moves_toward(percept.situation.at, locate(GOAL));
    rule = select(RULE_WANDER, RULE_APPROACH, best != 0u);
    return Advice(best, firm);
}
