// What the designer of a navigator knows. The first two signals are the goal.

const GUIDED = true;

fn distance_to_goal(here: Situation) -> u32 {
    return cells_apart(here.at, percept.signals.xy);
}

fn most_gain() -> Metrics {
    var metrics: Metrics;
    metrics.arrived = 1;
    return metrics;
}

// A gate further off may well be open by the time it is reached.
fn is_shut(cell: Cell) -> bool {
    return settings.gates > 0u && cells_apart(cell, percept.situation.at) == 1u && see(GATE, cell) != 0u;
}

// The move works, or fails.
const OUTCOMES = 2u;

fn predict(here: Situation, action: Action, n: u32) -> Outcome {
    if !is_move(action) {
        return unchanged(here, select(0u, CERTAIN, n == 0u));
    }
    var outcome = unchanged(here, select(assumed.move_fails, CERTAIN - assumed.move_fails, n == 0u));
    outcome.metrics.moves = 1;
    if n == 0u {
        let ahead = step_from(here.at, action);
        outcome.next.at = select(ahead, here.at, is_shut(ahead));
        outcome.metrics.arrived = i32(distance_to_goal(outcome.next) == 0u);
        outcome.life = select(ACTIVE, FINISHED, outcome.metrics.arrived != 0 && !settings.lifelong);
    }
    return outcome;
}

const GOALS = 1u;

fn meets(goal: u32, action: Action, outcome: Outcome) -> bool {
    return outcome.metrics.arrived != 0;
}

// Step toward the goal, unless that has been tried; else go any open way.
fn rules() -> Advice {
    var open = open_moves();
    if settings.gates > 0u {
        open &= ~moves_onto(nearby(GATE));
    }
    let best = open & fresh_moves() & moves_toward(percept.situation.at, percept.signals.xy);
    rule = select(RULE_WANDER, RULE_APPROACH, best != 0u);
    return Advice(best, open);
}
