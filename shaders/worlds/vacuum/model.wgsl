// What the designer of a vacuum cleaner knows.

// Ticks that a cleaned square is expected to stay clean, or 0 if it does for ever.
const STAYS_CLEAN = select(assumed.dirt_returns_after, CERTAIN / max(assumed.dirt_chance, 1u), assumed.dirt_chance > 0u);
// A noisy reading is worth checking again even if dirt never returns.
const SIGHTING_LIFETIME = select(select(0u, 200u, assumed.sensor_noise > 0u), STAYS_CLEAN, STAYS_CLEAN > 0u);

fn prior(fact: u32) -> Chance {
    return select(0u, select(assumed.dirt, CERTAIN / 2u, STAYS_CLEAN > 0u), fact == DIRT);
}

fn effort(action: Action, bumped: bool) -> Metrics {
    let moves = i32(is_move(action));
    let sucks = i32(action == SUCK);
    var metrics: Metrics;
    metrics.time = moves + sucks;
    metrics.moves = moves;
    metrics.energy = moves + 2 * sucks;
    metrics.noise = moves + 3 * sucks + 2 * i32(bumped);
    return metrics;
}

fn clean_ticks_gained() -> i32 {
    return i32(min(percept.ticks_left, select(128u, min(STAYS_CLEAN, 128u), STAYS_CLEAN > 0u)));
}

// The most that one action can add to each metric.
fn most_gain() -> Metrics {
    var metrics = effort(SUCK, false);
    metrics.moves = 1;
    metrics.cleaned = 1;
    metrics.clean_squares = clean_ticks_gained();
    return metrics;
}

// The action works; it fails; there was no dirt to suck.
const OUTCOMES = 3u;

fn predict(here: Situation, action: Action, n: u32) -> Outcome {
    var outcome = unchanged(here, select(0u, CERTAIN, n == 0u));
    outcome.metrics = effort(action, false);
    if is_move(action) {
        outcome.chance = array(CERTAIN - assumed.move_fails, assumed.move_fails, 0u)[n];
        if n == 0u {
            outcome.next.at = step_from(here.at, action);
            outcome.metrics = effort(action, same_cell(outcome.next.at, here.at));
        }
    } else if action == SUCK {
        let dirty = chance_of(DIRT, here.at);
        let fails = both(dirty, assumed.suck_fails);
        outcome.chance = array(dirty - fails, fails, CERTAIN - dirty)[n];
        outcome.mistaken = n == 2u;
        if n == 0u {
            outcome.change = change_at(DIRT, here.at, 0u);
            outcome.metrics.cleaned = 1;
            outcome.later.clean_squares = clean_ticks_gained();
        }
    }
    return outcome;
}

// Clean a square that was lately seen dirty; else see a new one.
const GOALS = 2u;

fn is_conceivable(goal: u32) -> bool {
    return goal > 0u || seen_lately_anywhere(DIRT);
}

fn meets(goal: u32, action: Action, outcome: Outcome) -> bool {
    if goal == 0u {
        return action == SUCK && seen_lately(DIRT, outcome.next.at);
    }
    return is_move(action) && is_new(outcome.next.at);
}

// Suck dirt; else step onto dirt; else step beside dirt; else go any open way.
fn rules() -> Advice {
    let dirt = nearby(DIRT);
    let open = open_moves();
    let onto_dirt = open & moves_onto(dirt);
    let moves = select(open & moves_beside(dirt), onto_dirt, onto_dirt != 0u);
    let is_dirty = (dirt & PATCH_MIDDLE) != 0u;
    rule = select(RULE_WANDER, select(RULE_BESIDE_DIRT, RULE_ONTO_DIRT, onto_dirt != 0u), moves != 0u);
    rule = select(rule, RULE_SUCK, is_dirty);
    return Advice(select(moves, only(SUCK), is_dirty), open);
}
