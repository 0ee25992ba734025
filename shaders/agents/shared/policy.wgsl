// Value iteration for a MARKOV world, done once for a whole population. Layer n of the table holds each
// situation's utility with n ticks left. Where that many layers would not fit, two layers take turns
// and the future is discounted instead.

const POLICY_STATES = WIDTH * HEIGHT * FACINGS * HELD_STATES;
const HORIZON = select(TICKS, min(TICKS, settings.episode_length), EPISODIC);
const COUNTS_TICKS = HORIZON <= 1000u && HORIZON <= (1u << 22u) / POLICY_STATES;
const DISCOUNT = select(CERTAIN / 100u * 99u, CERTAIN, COUNTS_TICKS);
const POLICY_LAYERS = select(2u, HORIZON, COUNTS_TICKS);

const TABLE_WORDS = select(0u, POLICY_LAYERS * POLICY_STATES, MARKOV);
const PREPARE_WIDTH = POLICY_STATES;
// After 1,000 rounds the discount has left less than a ten-thousandth.
const PREPARE_ROUNDS = select(0u, select(1000u, HORIZON - 1u, COUNTS_TICKS), MARKOV);

fn policy_word(layer: u32, place: Situation) -> u32 {
    let cell = u32(place.at.y) * WIDTH + u32(place.at.x);
    return layer % POLICY_LAYERS * POLICY_STATES + (cell * FACINGS + place.facing) * HELD_STATES + place.held;
}

struct Choice {
    action: Action,
    utility: i32,
}

// The Bellman equation, with the future taken from a layer.
fn action_value(place: Situation, action: Action, layer: u32) -> i32 {
    var expected = 0;
    for (var n = 0u; n < OUTCOMES; n++) {
        let outcome = predict(place, action, n);
        let future = select(0, i32(table(policy_word(layer, outcome.next))), outcome.life == ACTIVE);
        expected += scaled(utility(outcome.metrics) + scaled(future, DISCOUNT), outcome.chance);
    }
    return expected;
}

fn best_choice(place: Situation, layer: u32) -> Choice {
    var best = Choice(WAIT, NO_UTILITY);
    for (var action = FIRST_ACTION; action < ACTIONS; action++) {
        let expected = action_value(place, action, layer);
        if expected > best.utility {
            best = Choice(action, expected);
        }
    }
    return best;
}

fn prepare(round_index: u32, state: u32) {
    let cell = state / (FACINGS * HELD_STATES);
    let place = Situation(Cell(vec2(cell % WIDTH, cell / WIDTH)), state / HELD_STATES % FACINGS, state % HELD_STATES);
    set_table(policy_word(round_index + 1u, place), u32(best_choice(place, round_index).utility));
}

// The layer that holds the future of the present tick.
fn layer_ahead() -> u32 {
    return select(0u, percept.ticks_left - 1u, COUNTS_TICKS);
}
