// A search on two levels: routes to opportunities, which are actions that gain or change something; then,
// supposing each of the best few taken, the best one after it. The result is `noted(CHOSEN)`.
// The program declares `prospect` and `tick_price`.

const CANDIDATES = 3u;
// Budgets are in search steps, each of which weighs every action.
const SECOND_LEVEL_STEPS = 672u / ACTIONS;
const LEAST_PATIENCE = 72u / ACTIONS;
const FAR_STEPS = 3u;
// What comes second may be gone by then. Discounting it also keeps an agent from putting it off for ever.
const FOLLOW_UP_WEIGHT = CERTAIN / 4u * 3u;
const WORTHLESS = -0x40000000;

// Stage 0 is the first level, and stage n the second level after candidate n - 1.
const STAGE = 0u;
const STAGE_ENDS_AT = 1u;
const FIRST_LEVEL_END = 2u;
// Four words each, best first.
const CANDIDATE = 3u;
const LAST_CANDIDATE = CANDIDATE + 4u * (CANDIDATES - 1u);
const FOLLOW_UP = LAST_CANDIDATE + 4u;
const CHOSEN = FOLLOW_UP + 4u;
const SEARCH_NOTES = CHOSEN + 4u;

// Of the route to a node: its expected utility, and the chance of surviving it.
const ROUTE_UTILITY = NODE_NOTE;
const ROUTE_SURVIVAL = NODE_NOTE + 1u;
const NODE_NOTES = 2u;

struct Opportunity {
    // The utility, less the price of the time that it takes.
    value: i32,
    utility: i32,
    node: u32,
    action: Action,
}

const NO_OPPORTUNITY = Opportunity(WORTHLESS, 0, NO_NODE, WAIT);

// The set of actions that a route may begin with.
var<private> first_actions = 0xffffffffu;

// Returns false if it has to go on in a later slice.
fn search() -> bool {
    let scratch_state = enter_search();
    if scratch_state == SCRATCH_TAKEN {
        return false;
    }
    if scratch_state == SCRATCH_FRESH {
        for (var word = CANDIDATE; word < SEARCH_NOTES; word += 4u) {
            keep(word, NO_OPPORTUNITY);
        }
        set_note(STAGE, 0u);
        set_note(STAGE_ENDS_AT, 0xffffffffu);
        start_route(situation(), 0u);
    } else if note(STAGE) > 0u {
        supposed = intended(noted(CANDIDATE + 4u * (note(STAGE) - 1u))).change;
    }
    for (var i = 0u; i < slice_steps(); i++) {
        let node = next_node();
        if is_promising(node) {
            expand(node);
        } else if !start_next_stage() {
            supposed = NO_CHANGE;
            return true;
        }
    }
    return false;
}

fn start_route(start: Situation, first: u32) {
    let node = start_search(start, first);
    set_node_word(node, ROUTE_UTILITY, 0u);
    set_node_word(node, ROUTE_SURVIVAL, CERTAIN);
}

// Nodes come nearest first, so once the most that one could bring is too little, the stage is over.
fn is_promising(node: u32) -> bool {
    if node == NO_NODE || scratch(SEARCH_THOUGHT) > note(STAGE_ENDS_AT) {
        return false;
    }
    if GUIDED {
        return noted(CHOSEN).node == NO_NODE;
    }
    if CAN_WAIT && utility_ceiling(most_gain()) == 0 {
        return false;
    }
    let route = select(0, i32(node_word(node, ROUTE_UTILITY)), node_word(node, ROUTE_SURVIVAL) == CERTAIN);
    let most = route + utility_ceiling(most_gain()) - time_cost(node_steps(node) + 1u);
    if note(STAGE) == 0u {
        // A slightly worse opportunity may have a better one after it.
        return most > max(noted(CANDIDATE).value - tick_price() - 1, noted(LAST_CANDIDATE).value);
    }
    return most > noted(FOLLOW_UP).value;
}

fn time_cost(ticks: u32) -> i32 {
    return i32(min(ticks, 0x10000000u / u32(tick_price()))) * tick_price();
}

// The value of having nothing in view to do next.
fn no_follow_up() -> i32 {
    return -time_cost(16u);
}

fn expand(node: u32) {
    let here = node_situation(node);
    let steps = node_steps(node) + 1u;
    let so_far = i32(node_word(node, ROUTE_UTILITY));
    let survival = node_word(node, ROUTE_SURVIVAL);
    for (var action = FIRST_ACTION; action < ACTIONS; action++) {
        if !is_available(action) {
            continue;
        }
        let outcome = predict(here, action, 0u);
        let is_barred = node == 0u && (first_actions & only(action)) == 0u;
        if outcome.chance == 0u || outcome.life == DIED || is_barred {
            continue;
        }
        let expected = prospect(here, action);
        let changes = outcome.change.fact != NO_FACT;
        let leaves = WINDOW_MOVES && !in_search_window(outcome.next.at);
        if changes || leaves || outcome.life != ACTIVE || expected.utility > 0 {
            var gain = expected.utility;
            var ticks_saved = 0u;
            if leaves {
                // Nothing is known of what lies beyond, unless the search was heading for it.
                gain += utility_ceiling(most_gain()) / select(4, 1, GUIDED);
            } else if steps > 1u {
                // On arriving the agent will see whether it was wrong, and need not act if it was.
                gain -= expected.mistake_utility;
                ticks_saved = expected.mistake;
                gain = scaled(gain, chance_of_being_first(outcome.change, steps));
            }
            let total = so_far + scaled(gain, survival);
            var value = total - time_cost(steps) + scaled(tick_price(), ticks_saved) + i32(liking(action) >> 12u);
            if leaves {
                value += scaled(no_follow_up(), FOLLOW_UP_WEIGHT);
            }
            consider(Opportunity(value, total, node, action), outcome.life != ACTIVE || leaves);
        }
        // Routes go on from what is sure: not past a risk, nor past a change that they would forget.
        let picks_up = outcome.next.held != here.held && same_cell(outcome.change.at, outcome.next.at);
        let is_sure = survival == CERTAIN && expected.mistake == 0u;
        let goes_on = outcome.life == ACTIVE && is_sure && (!changes || picks_up);
        if goes_on && !leaves && !same_situation(outcome.next, here) {
            let next = reach(node, steps, action, outcome.next, expected.death > 0u);
            if next != NO_NODE {
                set_node_word(next, ROUTE_UTILITY, u32(so_far + min(expected.utility, 0)));
                set_node_word(next, ROUTE_SURVIVAL, CERTAIN - expected.death);
            }
        }
    }
}

// A rival on the spot will be first, and one beside it may be.
fn chance_of_being_first(change: Change, steps: u32) -> Chance {
    if !RIVALS || change.fact == NO_FACT || same_cell(change.at, percept.situation.at) {
        return CERTAIN;
    }
    var beside = 0u;
    for (var direction = 0u; direction < 4u && steps > 2u; direction++) {
        beside |= see(AGENT, change.at + compass(direction));
    }
    return select(select(CERTAIN, CERTAIN / 2u, beside != 0u), CERTAIN / 8u, see(AGENT, change.at) != 0u);
}

fn consider(found: Opportunity, is_final: bool) {
    if found.utility > 0 {
        // Thought has a price too: with something in hand, look only about as far again.
        let patience = LEAST_PATIENCE + (found.node - scratch(SEARCH_FIRST));
        set_note(STAGE_ENDS_AT, min(note(STAGE_ENDS_AT), scratch(SEARCH_THOUGHT) + patience));
    }
    if note(STAGE) > 0u {
        if found.value > noted(FOLLOW_UP).value {
            keep(FOLLOW_UP, found);
        }
        return;
    }
    if is_final || GUIDED {
        // There is no second level to look at, so it need not take a candidate's place.
        if found.value > noted(CHOSEN).value {
            keep(CHOSEN, found);
        }
        return;
    }
    var word = LAST_CANDIDATE;
    if found.value > noted(word).value {
        for (; word > CANDIDATE && found.value > noted(word - 4u).value; word -= 4u) {
            keep(word, noted(word - 4u));
        }
        keep(word, found);
    }
}

// Settles the candidate in hand and starts on the next. Returns false when none is left.
fn start_next_stage() -> bool {
    let stage = note(STAGE);
    supposed = NO_CHANGE;
    if stage == 0u {
        set_note(FIRST_LEVEL_END, scratch(SEARCH_END));
        if is_plainly_best(noted(CANDIDATE)) {
            keep(CHOSEN, noted(CANDIDATE));
            return false;
        }
    } else {
        settle(noted(CANDIDATE + 4u * (stage - 1u)), noted(FOLLOW_UP));
    }
    let candidate = noted(CANDIDATE + 4u * stage);
    if stage == CANDIDATES || !is_contender(candidate) {
        return false;
    }
    let outcome = intended(candidate);
    var start = outcome.next;
    if utility(outcome.later) > 0 {
        // What it leads to has been counted already.
        start.held = node_situation(candidate.node).held;
    }
    let has_room = note(FIRST_LEVEL_END) < SEARCH_NODES;
    set_note(STAGE, stage + 1u);
    let effort = select(SECOND_LEVEL_STEPS, LEAST_PATIENCE, candidate.utility > 0);
    set_note(STAGE_ENDS_AT, select(0u, scratch(SEARCH_THOUGHT) + effort, has_room));
    keep(FOLLOW_UP, Opportunity(select(WORTHLESS, no_follow_up(), CAN_WAIT), 0, NO_NODE, WAIT));
    if has_room {
        start_route(start, note(FIRST_LEVEL_END));
    }
    supposed = outcome.change;
    return true;
}

// Whether to take a candidate without looking beyond it: it pays, and either has no close rival or is so
// far off that what follows it will have changed.
fn is_plainly_best(best: Opportunity) -> bool {
    let is_far = node_steps(best.node) >= FAR_STEPS;
    return best.utility > 0 && best.value > noted(CHOSEN).value && (is_far || !is_contender(noted(CANDIDATE + 4u)));
}

// One that does not pay may still lead to something that does.
fn is_contender(candidate: Opportunity) -> bool {
    let best = noted(CANDIDATE);
    return candidate.node != NO_NODE && (best.utility <= 0 || candidate.value >= best.value - tick_price());
}

fn settle(candidate: Opportunity, follow_up: Opportunity) {
    var pair = candidate;
    let survival = node_word(candidate.node, ROUTE_SURVIVAL);
    let after = select(follow_up.value, no_follow_up(), follow_up.value == WORTHLESS);
    pair.value += scaled(after, both(survival, FOLLOW_UP_WEIGHT));
    pair.utility += max(scaled(follow_up.utility, survival), 0);
    if pair.value > noted(CHOSEN).value {
        keep(CHOSEN, pair);
    }
}

fn intended(opportunity: Opportunity) -> Outcome {
    return predict(node_situation(opportunity.node), opportunity.action, 0u);
}

fn noted(word: u32) -> Opportunity {
    return Opportunity(i32(note(word)), i32(note(word + 1u)), note(word + 2u), note(word + 3u));
}

fn keep(word: u32, opportunity: Opportunity) {
    set_note(word, u32(opportunity.value));
    set_note(word + 1u, u32(opportunity.utility));
    set_note(word + 2u, opportunity.node);
    set_note(word + 3u, opportunity.action);
}
