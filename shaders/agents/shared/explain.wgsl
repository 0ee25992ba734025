// Writes down what an agent senses, believes and intends, for the inspector.

const EXPLAINED_ACTION = 0u;
// Cell, facing, held, cues, range, then the four signals.
const EXPLAINED_PERCEPT = 1u;
// The actions that the rules advise, those that they fall back on, and which rule said so.
const EXPLAINED_ADVICE = 10u;
const EXPLAINED_GOAL = 13u;
const EXPLAINED_PLAN_LENGTH = 14u;
// The corner and the size of the part of the map that is described.
const EXPLAINED_AREA = 15u;
const EXPLAINED_UTILITIES = 17u;
// For each step, its action and the cell that it should lead to.
const EXPLAINED_PLAN = EXPLAINED_UTILITIES + ACTIONS;
const EXPLAINED_STEPS = 4096u;
// For each cell: whether it is in sight, its freshness as a chance, then each fact's chance.
const EXPLAINED_CELLS = EXPLAINED_PLAN + 2u * EXPLAINED_STEPS;
const EXPLAINED_CELL_WORDS = 2u + FACT_COUNT;
const EXPLAINED_SIDE = select(select(2u * MARGIN + 1u, 128u, REMEMBERS), 128u, ACCESSIBLE);
const KNOWN_SIZE = select(vec2(WIDTH, HEIGHT), vec2(WINDOW_WIDTH, WINDOW_HEIGHT), REMEMBERS);
const EXPLAINED_SIZE = min(vec2(EXPLAINED_SIDE), KNOWN_SIZE);
const EXPLANATION_WORDS = EXPLAINED_CELLS + EXPLAINED_SIZE.x * EXPLAINED_SIZE.y * EXPLAINED_CELL_WORDS;

fn explain(action: Action) {
    let own = percept.situation;
    let sensed = array(pack_cell(own.at), own.facing, own.held, percept.cues, percept.range);
    set_explanation(EXPLAINED_ACTION, action);
    for (var i = 0u; i < 9u; i++) {
        set_explanation(EXPLAINED_PERCEPT + i, select(sensed[min(i, 4u)], u32(percept.signals[(i - 5u) & 3u]), i > 4u));
    }
    let advised = advice_followed();
    set_explanation(EXPLAINED_ADVICE, advised.best);
    set_explanation(EXPLAINED_ADVICE + 1u, advised.fallback);
    set_explanation(EXPLAINED_ADVICE + 2u, rule);
    explain_plan();
    explain_cells();
    for (var each = 0u; each < ACTIONS; each++) {
        let expected = select(NO_UTILITY, expected_utility(each), each >= FIRST_ACTION);
        set_explanation(EXPLAINED_UTILITIES + each, u32(expected));
    }
}

fn explain_plan() {
    let length = min(steps_ahead(), EXPLAINED_STEPS);
    set_explanation(EXPLAINED_GOAL, goal_pursued());
    set_explanation(EXPLAINED_PLAN_LENGTH, length);
    var place = situation();
    for (var i = 0u; i < length; i++) {
        place = predict(place, step_ahead(i), 0u).next;
        set_explanation(EXPLAINED_PLAN + 2u * i, step_ahead(i));
        set_explanation(EXPLAINED_PLAN + 2u * i + 1u, pack_cell(place.at));
    }
}

fn explain_cells() {
    let size = Cell(EXPLAINED_SIZE);
    var corner = percept.situation.at - size / 2;
    if REMEMBERS && WINDOW_MOVES {
        corner = window_origin;
    } else if !WRAPS {
        corner = clamp(corner, Cell(), MAP_SIZE - size);
    }
    set_explanation(EXPLAINED_AREA, pack_cell(wrapped(corner)));
    set_explanation(EXPLAINED_AREA + 1u, pack_cell(size));
    for (var index = 0; index < size.x * size.y; index++) {
        let cell = wrapped(corner + Cell(index % size.x, index / size.x));
        let word = EXPLAINED_CELLS + u32(index) * EXPLAINED_CELL_WORDS;
        set_explanation(word, u32(can_see(ANY_FACT, cell)));
        set_explanation(word + 1u, share_of(freshness(cell), FRESHEST - freshness(cell)));
        for (var fact = 0u; fact < FACT_COUNT; fact++) {
            // Planners take a remembered wall as certain, however old the sighting.
            let is_plain = fact <= AGENT || (FACTS[fact].fixed && !FACTS[fact].hidden);
            let plain = select(0u, CERTAIN, believed(fact, cell) != 0u);
            set_explanation(word + 2u + fact, select(chance_of(fact, cell), plain, is_plain));
        }
    }
}
