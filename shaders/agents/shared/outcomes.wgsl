// The terms in which a model speaks to the programs.

// Sets of actions, a bit for each. A rule that fires fills `best`; `fallback` is what is left otherwise.
struct Advice {
    best: u32,
    fallback: u32,
}

// `rules` may set this to the RULE_ constant of the manifest's rule that fired, for the inspector.
var<private> rule = 0xffffffffu;

const NO_UTILITY = i32(-0x80000000);

fn only(action: Action) -> u32 {
    return 1u << action;
}

const NO_FACT = 0xffu;

// Sets a fact on `length` cells, from `at` onward by `stride`.
struct Change {
    fact: u32,
    value: u32,
    at: Cell,
    stride: vec2<i32>,
    length: u32,
}

const NO_CHANGE = Change(NO_FACT, 0u, Cell(), vec2(0), 0u);

fn change_at(fact: u32, cell: Cell, value: u32) -> Change {
    return Change(fact, value, cell, vec2(0), 1u);
}

fn is_changed(change: Change, fact: u32, cell: Cell) -> bool {
    let along = dot(cell - change.at, change.stride);
    return change.fact == fact && u32(along) < change.length && same_cell(cell, change.at + along * change.stride);
}

// `predict(situation, action, n)` gives the n-th of OUTCOMES outcomes. Outcome 0 is the intended one.
struct Outcome {
    chance: Chance,
    // It comes about if the agent is wrong about a fact, and not by bad luck.
    mistaken: bool,
    next: Situation,
    life: u32,
    change: Change,
    metrics: Metrics,
    // What the outcome is expected to add to the metrics in later ticks.
    later: Metrics,
}

// An outcome in which nothing changes, for `predict` to start from.
fn unchanged(situation: Situation, chance: Chance) -> Outcome {
    return Outcome(chance, false, situation, ACTIVE, NO_CHANGE, Metrics(), Metrics());
}

// Whether the agent knows the facts that the action depends on.
fn is_sure(situation: Situation, action: Action) -> bool {
    var sure = true;
    for (var n = 1u; n < OUTCOMES; n++) {
        let outcome = predict(situation, action, n);
        sure &= !(outcome.mistaken && outcome.chance > 0u);
    }
    return sure;
}

// False if the action could kill even with good luck, for all that the agent knows.
fn is_safe(situation: Situation, action: Action) -> bool {
    var safe = true;
    for (var n = 0u; n < OUTCOMES; n++) {
        let outcome = predict(situation, action, n);
        safe &= !(outcome.life == DIED && outcome.chance > 0u && (n == 0u || outcome.mistaken));
    }
    return safe;
}
