// Chooses by expected utility under the scenario's measure, weighing chances, costs, risk and rivals.
// use: search opportunities plan policy
//
// Where one table of values serves all (MARKOV), it follows that. Elsewhere it searches for the best
// opportunity, pricing a tick at what it has lately gained in one.

const BELIEVES = true;
const SEARCHES = !MARKOV;

const GAIN_PER_TICK = 0u;
const PLANNER_WORDS = 1u;

fn decide() -> Action {
    let news = update_belief();
    if MARKOV {
        spend_thought(1u, false);
        return best_choice(situation(), layer_ahead()).action;
    }
    if must_plan(news) {
        if !search() {
            return THINKING;
        }
        let chosen = noted(CHOSEN);
        let beats_waiting = chosen.node != NO_NODE && (chosen.utility > 0 || !(CAN_WAIT || CAN_GIVE_UP));
        var promise = 0u;
        if beats_waiting {
            promise = promise_of(chosen);
        }
        if adopt_plan(select(NO_NODE, chosen.node, beats_waiting), chosen.action, promise) {
            return WAIT;
        }
    }
    let action = next_step();
    let gain = i32(memory(GAIN_PER_TICK));
    set_memory(GAIN_PER_TICK, u32(gain + ((prospect(situation(), action).utility - gain) >> 5u)));
    return action;
}

// What a plan was expected to bring, with the low bit set if that was a guess.
fn promise_of(chosen: Opportunity) -> u32 {
    let expected = prospect(node_situation(chosen.node), chosen.action);
    let is_in_window = in_search_window(intended(chosen).next.at);
    let is_guess = expected.mistake > CERTAIN / 16u * 7u;
    return select(0u, (u32(max(expected.utility, 0)) & ~1u) | u32(is_guess), is_in_window);
}

// The way to a wrong guess still leads through unseen cells, so it is kept until there is news.
fn still_serves(last_situation: Situation, last_action: Action, promise: u32, news: bool) -> bool {
    if (promise & 1u) != 0u && steps_ahead() > 1u {
        return !news;
    }
    return promise < 2u || prospect(last_situation, last_action).utility >= i32(promise / 2u);
}

// Searches again with the first action fixed.
fn expected_utility(action: Action) -> i32 {
    if MARKOV {
        return action_value(situation(), action, layer_ahead());
    }
    first_actions = only(action);
    search();
    let chosen = noted(CHOSEN);
    if chosen.node == NO_NODE {
        return prospect(situation(), action).utility - tick_price();
    }
    return chosen.value;
}

fn tick_price() -> i32 {
    return max(i32(memory(GAIN_PER_TICK)), (utility_ceiling(most_gain()) >> 12u) + 1);
}

struct Prospect {
    utility: i32,
    death: Chance,
    // The chance that the agent is harmlessly wrong about the facts, and what acting would then cost.
    mistake: Chance,
    mistake_utility: i32,
}

fn prospect(place: Situation, action: Action) -> Prospect {
    var total = Prospect();
    for (var n = 0u; n < OUTCOMES; n++) {
        let outcome = predict(place, action, n);
        let share = scaled(utility(outcome.metrics) + utility(outcome.later), outcome.chance);
        total.utility += share;
        total.death += select(0u, outcome.chance, outcome.life == DIED);
        if outcome.mistaken && outcome.life != DIED {
            total.mistake += outcome.chance;
            total.mistake_utility += share;
        }
    }
    return total;
}
