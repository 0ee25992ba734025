// Acts at random, and holds the world to what its model predicts. It has no rights that a user's program lacks.
// The agent checks each new situation itself. Metrics and endings are beyond its senses, so it leaves a
// forecast of them for the host to read after the tick.

const BELIEVES = true;

// The first fault, with the action above its low byte. Only a redraw clears it.
const FORECAST_FAULT = 0u;
const FAULT_CHANCES_DO_NOT_ADD_UP = 1u;
const FAULT_UNFORESEEN_SITUATION = 2u;

// 1 if the model alone decides the step, so that the rest of the forecast must hold.
const FORECAST_IS_BINDING = 1u;
// The least and the greatest utility that has a chance, and the expected one.
const FORECAST_LEAST = 2u;
const FORECAST_MOST = 3u;
const FORECAST_MEAN = 4u;
// The chance of each of ACTIVE, FINISHED and DIED.
const FORECAST_LIFE = 5u;

const LAST_ACTION = 8u;
const NEXT_TICK = 9u;
const POSSIBLE_COUNT = 10u;
// Three words for each situation that may come next.
const POSSIBLE = 11u;
const MEMORY_WORDS = POSSIBLE + 3u * (OUTCOMES + 1u);

const ROUNDING = CERTAIN >> 13u;

fn decide() -> Action {
    update_belief();
    // A retry comes in the same tick, before the action has been carried out.
    if percept.tick > 0u && percept.tick == memory(NEXT_TICK) && !was_foreseen(situation()) {
        note_fault(FAULT_UNFORESEEN_SITUATION);
    }
    let action = random_between(FIRST_ACTION, ACTIONS - 1u);
    set_memory(LAST_ACTION, action);
    set_memory(NEXT_TICK, percept.tick + 1u);
    forecast(situation(), action);
    return intend(action);
}

fn forecast(here: Situation, action: Action) {
    set_memory(POSSIBLE_COUNT, 0u);
    if ends_within_cell(action) {
        allow(here);
        set_memory(FORECAST_IS_BINDING, 0u);
        return;
    }
    var life = vec3(0u);
    var least = 0x7fffffff;
    var most = -least;
    var mean = 0;
    var is_contested = false;
    for (var n = 0u; n < OUTCOMES; n++) {
        let outcome = predict(here, action, n);
        if outcome.chance > 0u {
            life[outcome.life] += outcome.chance;
            least = min(least, utility(outcome.metrics));
            most = max(most, utility(outcome.metrics));
            mean += scaled(utility(outcome.metrics), outcome.chance);
            is_contested |= RIVALS && !same_cell(outcome.next.at, here.at);
            if outcome.life == ACTIVE {
                allow(outcome.next);
            }
        }
    }
    if is_contested {
        allow(here);
    }
    if abs(i32(life.x + life.y + life.z - CERTAIN)) > i32(ROUNDING) {
        note_fault(FAULT_CHANCES_DO_NOT_ADD_UP);
    }
    let words = array(u32(!is_contested), u32(least), u32(most), u32(mean), life.x, life.y, life.z);
    for (var i = 0u; i < LAST_ACTION - FORECAST_IS_BINDING; i++) {
        set_memory(FORECAST_IS_BINDING + i, words[i]);
    }
}

// Models speak of whole cells, so their move is the glide that reaches the cell's edge.
fn ends_within_cell(action: Action) -> bool {
    let reached = percept.within_cell + velocity_of(steer(action, percept.within_cell));
    return !DISCRETE && is_move(action) && all(vec2<u32>(reached) < vec2(UNIT));
}

fn allow(next: Situation) {
    let word = POSSIBLE + 3u * memory(POSSIBLE_COUNT);
    set_memory(word, pack_cell(next.at));
    set_memory(word + 1u, next.facing);
    set_memory(word + 2u, next.held);
    set_memory(POSSIBLE_COUNT, memory(POSSIBLE_COUNT) + 1u);
}

fn was_foreseen(found: Situation) -> bool {
    var foreseen = false;
    for (var word = POSSIBLE; word < POSSIBLE + 3u * memory(POSSIBLE_COUNT); word += 3u) {
        foreseen |= same_situation(found, Situation(unpack_cell(memory(word)), memory(word + 1u), memory(word + 2u)));
    }
    return foreseen;
}

fn note_fault(fault: u32) {
    if memory(FORECAST_FAULT) == 0u {
        set_memory(FORECAST_FAULT, fault | (memory(LAST_ACTION) << 8u));
    }
}
