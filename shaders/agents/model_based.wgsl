// Applies the same rules to a belief, and prefers what is unseen or may have changed. It never searches.

const BELIEVES = true;
const KEEPS_TRAIL = true;

// The survey looks through the belief, a little each tick, for a reason not to wait.
const SURVEY_CURSOR = 0u;
const SURVEY_DULL_CELLS = 1u;
const MEMORY_WORDS = 2u;
const SURVEY_WIDTH = select(WIDTH, WINDOW_WIDTH, REMEMBERS);
const SURVEY_CELLS = SURVEY_WIDTH * select(HEIGHT, WINDOW_HEIGHT, REMEMBERS);

const GAZE_CELLS = 8;

fn decide() -> Action {
    update_belief();
    let advice = rules();
    if advice.best != 0u {
        return intend(most_novel(advice.best));
    }
    if advice.fallback == 0u || (CAN_WAIT && nothing_left_to_find()) {
        return WAIT;
    }
    return intend(most_novel(advice.fallback));
}

fn most_novel(actions: u32) -> Action {
    var best = firstTrailingBit(actions);
    if countOneBits(actions) > 1u {
        var best_novelty = 0u;
        for (var left = actions; left != 0u; left &= left - 1u) {
            let action = firstTrailingBit(left);
            let rank = (novelty(action) << 8u) | (random() >> 24u);
            best = select(best, action, rank >= best_novelty);
            best_novelty = max(best_novelty, rank);
        }
    }
    return best;
}

// How long ago the agent stood where the action leads, and how stale the view is from there on.
fn novelty(action: Action) -> u32 {
    let here = situation();
    let next = predict(here, action, 0u).next;
    var heading = sign(way_to(here.at, next.at));
    if same_cell(next.at, here.at) {
        if next.facing == here.facing {
            return 0u;
        }
        heading = compass(next.facing);
    }
    var cell = select(next.at, here.at + heading, same_cell(next.at, here.at));
    var total = 2u * firstLeadingBit(ticks_since_visit(cell) + 1u) * FRESHEST;
    for (var i = 0; i < GAZE_CELLS && believed(WALL, cell) == 0u; i++) {
        total += select(FRESHEST - freshness(cell), FRESHEST, has_something(cell));
        cell += heading;
    }
    return total;
}

fn has_something(cell: Cell) -> bool {
    var found = 0u;
    for (var fact = AGENT + 1u; fact < FACT_COUNT; fact++) {
        if !FACTS[fact].fixed && !FACTS[fact].hidden {
            found |= believed(fact, cell);
        }
    }
    return found != 0u;
}

fn is_worth_a_look(cell: Cell) -> bool {
    var borders_on_known = false;
    for (var direction = 0u; direction < 4u; direction++) {
        let beside = cell + compass(direction);
        borders_on_known |= !is_new(beside) && believed(WALL, beside) == 0u;
    }
    return believed(WALL, cell) == 0u && (has_something(cell) || (is_new(cell) && borders_on_known));
}

// True once a whole survey has found nothing, in a world where nothing comes back.
fn nothing_left_to_find() -> bool {
    if !STATIC || SIGHTING_LIFETIME > 0u {
        return false;
    }
    var cursor = memory(SURVEY_CURSOR);
    var dull = memory(SURVEY_DULL_CELLS);
    for (var i = 0u; i < 64u && dull < SURVEY_CELLS; i++) {
        if is_worth_a_look(window_origin + Cell(vec2(cursor % SURVEY_WIDTH, cursor / SURVEY_WIDTH))) {
            dull = 0u;
            break;
        }
        cursor = (cursor + 1u) % SURVEY_CELLS;
        dull += 1u;
    }
    set_memory(SURVEY_CURSOR, cursor);
    set_memory(SURVEY_DULL_CELLS, dull);
    return dull >= SURVEY_CELLS;
}

fn advice_followed() -> Advice {
    return rules();
}
