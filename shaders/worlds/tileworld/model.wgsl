// What the designer of a hole filler knows.

// The global that counts them.
const OPEN_HOLES = 0u;
const SIGHTING_LIFETIME = max((assumed.least_lifetime + assumed.most_lifetime) / (2u * assumed.dynamism), 1u);

// Little's law: as many holes are open as appear in a lifetime.
fn prior(fact: u32) -> Chance {
    let lifetime = assumed.least_lifetime + assumed.most_lifetime;
    let gestation = assumed.least_gestation + assumed.most_gestation;
    return select(0u, share_of(lifetime, gestation * min(PASSABLE, 20000u)), fact == HOLE);
}

fn may_be_holes() -> bool {
    return !ACCESSIBLE || see_global(OPEN_HOLES) > 0;
}

fn most_gain() -> Metrics {
    var metrics: Metrics;
    metrics.gained = select(0, i32(assumed.most_worth), may_be_holes());
    return metrics;
}

// The cell is as it was last seen, with a hole or without; or it has changed.
const OUTCOMES = 2u;

fn predict(here: Situation, action: Action, n: u32) -> Outcome {
    var outcome = unchanged(here, 0u);
    if is_move(action) {
        outcome.next.at = step_from(here.at, action);
        outcome.metrics.moves = 1;
    }
    let there = chance_of(HOLE, outcome.next.at);
    let fills = (believed(HOLE, outcome.next.at) != 0u && there > 0u) == (n == 0u);
    outcome.chance = select(CERTAIN - there, there, fills);
    if fills && there > 0u {
        let seen = believed(WORTH, outcome.next.at);
        outcome.metrics.gained = i32(select(seen, (assumed.least_worth + assumed.most_worth) / 2u, seen == 0u));
        outcome.change = change_at(HOLE, outcome.next.at, 0u);
    }
    return outcome;
}

// Fill a hole; else see a new square.
const GOALS = 2u;

fn is_conceivable(goal: u32) -> bool {
    return select(!ACCESSIBLE, may_be_holes() && seen_lately_anywhere(HOLE), goal == 0u);
}

fn meets(goal: u32, action: Action, outcome: Outcome) -> bool {
    return select(is_new(outcome.next.at), seen_lately(HOLE, outcome.next.at), goal == 0u);
}

// Step toward the nearest hole in mind; else go any open way.
fn rules() -> Advice {
    let open = open_moves();
    let reach = select(2u * settings.sensor_range, 24u, ACCESSIBLE || BELIEVES);
    let hole = nearest(HOLE, select(0u, reach, may_be_holes()));
    let best = select(open & moves_toward(percept.situation.at, hole), 0u, same_cell(hole, NOWHERE));
    rule = select(RULE_WANDER, RULE_APPROACH, best != 0u);
    return Advice(best, open);
}
