// What the designer of a sugar gatherer knows. The signals are vision, metabolism, wealth and life left.

// Others harvest, and sugar grows back, within a few ticks.
const SIGHTING_LIFETIME = 14u;

// Actions go round the compass at each distance in turn. One beyond the agent's vision stays put.
fn jump(action: Action, vision: i32) -> vec2<i32> {
    let far = i32((action + 3u) / 4u);
    return compass(action - 1u) * select(0, far, far <= vision);
}

fn is_available(action: Action) -> bool {
    return i32(action) <= 4 * percept.signals.x;
}

fn harvest(sugar: i32, metabolism: i32, wealth: i32, is_too_old: bool) -> Metrics {
    var metrics: Metrics;
    metrics.gathered = sugar;
    metrics.died = i32(wealth + sugar <= metabolism || is_too_old);
    metrics.burned = select(metabolism, wealth + sugar, metrics.died != 0);
    metrics.wealth = sugar - metrics.burned;
    return metrics;
}

fn most_gain() -> Metrics {
    return harvest(4, 0, 1, false);
}

fn is_free(cell: Cell) -> bool {
    return believed(WALL, cell) == 0u && believed(AGENT, cell) == 0u;
}

const OUTCOMES = 1u;

fn predict(here: Situation, action: Action, n: u32) -> Outcome {
    var outcome = unchanged(here, CERTAIN);
    let site = wrapped(here.at + jump(action, percept.signals.x));
    outcome.next.at = select(here.at, site, is_free(site));
    let sugar = believed(SUGAR, outcome.next.at);
    // Wealth is no part of a situation, so starving is foreseen only one jump ahead.
    let wealth = percept.signals.z + select(1000, 0, same_cell(here.at, percept.situation.at));
    outcome.metrics = harvest(i32(sugar), percept.signals.y, wealth, false);
    outcome.life = u32(outcome.metrics.died) * DIED;
    if sugar > 0u {
        outcome.change = change_at(SUGAR, outcome.next.at, 0u);
    }
    return outcome;
}

// Gather more than is burned; else as much; else anything; else see a new site.
const GOALS = 4u;

// What a goal asks to be gathered.
fn appetite(goal: u32) -> i32 {
    return select(1, percept.signals.y + 1 - i32(goal), goal < 2u);
}

// Sites out of sight change too fast to plan on.
fn is_conceivable(goal: u32) -> bool {
    return goal == 3u || richest_in_sight().sugar >= appetite(goal);
}

fn meets(goal: u32, action: Action, outcome: Outcome) -> bool {
    return select(outcome.metrics.gathered >= appetite(goal), is_new(outcome.next.at), goal == 3u);
}

struct Richest {
    sugar: i32,
    jumps: u32,
}

// Of the free sites in sight, and the agent's own, the nearest with the most sugar.
fn richest_in_sight() -> Richest {
    let at = percept.situation.at;
    var best = Richest(i32(see(SUGAR, at)), only(WAIT));
    for (var far = 1; far <= percept.signals.x; far++) {
        let nearer = best.sugar;
        for (var direction = 0u; direction < 4u; direction++) {
            let site = at + far * compass(direction);
            let sugar = select(-1, i32(see(SUGAR, site)), (see(WALL, site) | see(AGENT, site)) == 0u);
            let action = only(4u * u32(far) - 3u + direction);
            best.jumps = select(best.jumps | select(0u, action, sugar == best.sugar && sugar > nearer), action, sugar > best.sugar);
            best.sugar = max(best.sugar, sugar);
        }
    }
    return best;
}

// The book's rule M.
fn rules() -> Advice {
    rule = RULE_RICHEST;
    return Advice(richest_in_sight().jumps, 0u);
}
