// What the designer of an inspector knows. The first signal is 1 for a bad reading.
// An agent with a belief holds the evidence: how many readings came before this one, and how many were bad.

const MARKOV = true;
const MOST_READINGS = min(settings.episode_length, 12u);
const BAD_COUNTS = MOST_READINGS + 1u;
const HELD_STATES = MOST_READINGS * BAD_COUNTS;

const SURE_ENOUGH = CERTAIN / 100u * 95u;

fn track(evidence: u32) -> u32 {
    let readings_before = min(percept.tick, MOST_READINGS - 1u);
    return readings_before * BAD_COUNTS + min(evidence % BAD_COUNTS + u32(percept.signals.x), readings_before + 1u);
}

// Bayes's rule. A good and a bad reading cancel out.
fn fault_chance(evidence: u32) -> Chance {
    let surplus = 2 * i32(evidence % BAD_COUNTS) - i32(evidence / BAD_COUNTS + 1u);
    let if_faulty = select(assumed.reading_error, CERTAIN - assumed.reading_error, surplus > 0);
    var faulty = assumed.fault_chance;
    for (var i = 0; i < abs(surplus); i++) {
        faulty = share_of(both(faulty, if_faulty), both(CERTAIN - faulty, CERTAIN - if_faulty));
    }
    return faulty;
}

fn cost_of(verdict: Action, is_faulty: bool) -> Metrics {
    var metrics: Metrics;
    metrics.passed_faulty = i32(verdict == ACCEPT && is_faulty);
    metrics.scrapped_good = i32(verdict == REJECT && !is_faulty);
    metrics.retests = i32(verdict == RETEST);
    return metrics;
}

fn most_gain() -> Metrics {
    return Metrics();
}

// A verdict is right or wrong. A new reading is the likelier one, or the other.
const OUTCOMES = 2u;

fn predict(here: Situation, action: Action, n: u32) -> Outcome {
    let faulty = fault_chance(here.held);
    var outcome = unchanged(here, 0u);
    if action != ACCEPT && action != REJECT && here.held / BAD_COUNTS + 1u < MOST_READINGS {
        let bad = both(faulty, CERTAIN - assumed.reading_error) + both(CERTAIN - faulty, assumed.reading_error);
        let is_bad = (bad >= CERTAIN / 2u) == (n == 0u);
        outcome.chance = select(CERTAIN - min(bad, CERTAIN), bad, is_bad);
        outcome.next.held = min(here.held + BAD_COUNTS + u32(is_bad), HELD_STATES - 1u);
        outcome.metrics = cost_of(RETEST, false);
    } else {
        let is_faulty = (action == REJECT) == (n == 0u);
        outcome.chance = select(CERTAIN - faulty, faulty, is_faulty);
        outcome.mistaken = n == 1u;
        outcome.life = FINISHED;
        outcome.metrics = cost_of(select(ACCEPT, REJECT, action == REJECT), is_faulty);
    }
    return outcome;
}

// Give a verdict that is almost surely right; else one that is more likely right than wrong.
const GOALS = 2u;

fn meets(goal: u32, action: Action, outcome: Outcome) -> bool {
    return outcome.life == FINISHED && outcome.chance >= select(CERTAIN / 2u, SURE_ENOUGH, goal == 0u);
}

// Re-test while in doubt, if there is a memory to add the reading to; else go by the likelier case.
fn rules() -> Advice {
    let evidence = select(u32(percept.signals.x), situation().held, BELIEVES);
    let faulty = fault_chance(evidence);
    let in_doubt = max(faulty, CERTAIN - faulty) < SURE_ENOUGH && evidence / BAD_COUNTS + 1u < MOST_READINGS;
    rule = select(RULE_JUDGE, RULE_DOUBT, BELIEVES && in_doubt);
    return Advice(only(select(select(ACCEPT, REJECT, faulty >= CERTAIN / 2u), RETEST, BELIEVES && in_doubt)), 0u);
}
