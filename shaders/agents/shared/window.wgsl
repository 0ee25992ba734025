// The storage of a belief: bit planes over a window of the map that follows the agent.

// In an accessible environment the percept is already the whole truth.
const REMEMBERS = BELIEVES && !ACCESSIBLE;
const WINDOW_WIDTH = select(min(population.memory, WIDTH), WIDTH, population.memory == 0u);
const WINDOW_HEIGHT = select(min(population.memory, HEIGHT), HEIGHT, population.memory == 0u);
const WINDOW_MOVES = WINDOW_WIDTH < WIDTH || WINDOW_HEIGHT < HEIGHT;
const WINDOW_ROW_WORDS = (WINDOW_WIDTH + 31u) / 32u;
const WINDOW_WORDS = WINDOW_ROW_WORDS * WINDOW_HEIGHT;

// After the facts' planes come freshness, which counts down to 0 from a sighting, then two planes for
// each cue: where it was felt, and where its cause must be.
const FRESHNESS_BITS = select(1u, 3u, SIGHTING_LIFETIME > 0u);
const FRESHEST = (1u << FRESHNESS_BITS) - 1u;
const FRESHNESS_PLANE = FACT_BELIEF_PLANES;
const FELT_PLANE = FRESHNESS_PLANE + FRESHNESS_BITS;
const PROVEN_PLANE = FELT_PLANE + CUE_COUNT;
const BELIEF_PLANES = PROVEN_PLANE + CUE_COUNT;

const TRAIL_SIDE = min(16u, max(WINDOW_WIDTH, WINDOW_HEIGHT));

const MIND_ORIGIN = 0u;
const MIND_EPOCH = 1u;
const MIND_HELD = 2u;
const MIND_TRAIL = 3u;
const MIND_PLANES = MIND_TRAIL + select(0u, (TRAIL_SIDE * TRAIL_SIDE + 1u) / 2u, KEEPS_TRAIL);
const BELIEF_WORDS = select(0u, MIND_PLANES + select(0u, BELIEF_PLANES * WINDOW_WORDS, REMEMBERS), BELIEVES);

// The map cell at the window's upper left.
var<private> window_origin: Cell;

// The planes are interleaved, so that all that is known of a row shares a cache line.
fn window_word(plane: u32, word: u32) -> u32 {
    return mind(MIND_PLANES + word * BELIEF_PLANES + plane);
}

fn set_window_word(plane: u32, word: u32, value: u32) {
    set_mind(MIND_PLANES + word * BELIEF_PLANES + plane, value);
}

fn in_window(local: vec2<i32>) -> bool {
    return u32(local.x) < WINDOW_WIDTH && u32(local.y) < WINDOW_HEIGHT;
}

// A number of `bits` bits, from as many planes. It is 0 outside the window.
fn recall(plane: u32, bits: u32, cell: Cell) -> u32 {
    let local = wrapped(cell - window_origin);
    var word = u32(local.y) * WINDOW_ROW_WORDS;
    if WINDOW_ROW_WORDS > 1u {
        word += u32(local.x) >> 5u;
    }
    var value = 0u;
    for (var bit = 0u; bit < bits; bit++) {
        value |= ((window_word(plane + bit, word) >> (u32(local.x) & 31u)) & 1u) << bit;
    }
    return select(0u, value, in_window(local));
}

// Replaces the `mask` bits of a row that starts at `first`. Returns non-zero if it set any that were clear.
fn memorise_row(plane: u32, first: Cell, mask: u32, bits: u32) -> u32 {
    let local = wrapped(first - window_origin);
    var raised = write_row(plane, local, mask, bits);
    if WRAPS {
        raised |= write_row(plane, local - vec2(i32(WIDTH), 0), mask, bits);
    }
    return raised;
}

fn write_row(plane: u32, local: vec2<i32>, mask: u32, bits: u32) -> u32 {
    if u32(local.y) >= WINDOW_HEIGHT || u32(local.x + 31) >= WINDOW_WIDTH + 31u {
        return 0u;
    }
    let cut = u32(max(-local.x, 0));
    let column = u32(max(local.x, 0));
    let kept = (mask >> cut) & low_bits(WINDOW_WIDTH - column);
    let value = (bits >> cut) & kept;
    let shift = column & 31u;
    let word = u32(local.y) * WINDOW_ROW_WORDS + select(0u, column >> 5u, WINDOW_ROW_WORDS > 1u);
    var raised = replace_bits(plane, word, kept << shift, value << shift);
    let spilt = (kept >> 1u) >> (31u - shift);
    if WINDOW_ROW_WORDS > 1u && spilt != 0u {
        raised |= replace_bits(plane, word + 1u, spilt, (value >> 1u) >> (31u - shift));
    }
    return raised;
}

fn replace_bits(plane: u32, word: u32, mask: u32, bits: u32) -> u32 {
    let had = window_word(plane, word);
    set_window_word(plane, word, (had & ~mask) | bits);
    return bits & ~had;
}

fn memorise(plane: u32, cell: Cell) {
    memorise_row(plane, cell, 1u, 1u);
}

// A patch is the 5 x 5 cells around one, as 25 bits, row by row from the north-west.
const PATCH_MIDDLE = 1u << 12u;
const PATCH_BESIDE = (1u << 7u) | (1u << 11u) | (1u << 13u) | (1u << 17u);

// Moves the middle nine bits of a patch one cell in a direction.
fn shift_patch(bits: u32, direction: u32) -> u32 {
    let by = dot(compass(direction), vec2(1, 5));
    return (bits << u32(max(by, 0))) >> u32(max(-by, 0));
}

fn recall_patch(plane: u32, middle: Cell) -> u32 {
    let local = wrapped(middle - window_origin) - 2;
    let cut = u32(max(-local.x, 0));
    let column = u32(max(local.x, 0));
    var bits = 0u;
    for (var dy = 0u; dy < 5u; dy++) {
        let row = u32(local.y) + dy;
        let word = row * WINDOW_ROW_WORDS + (column >> 5u);
        var next = 0u;
        if WINDOW_ROW_WORDS > 1u {
            next = select(0u, window_word(plane, word + 1u), (column >> 5u) + 1u < WINDOW_ROW_WORDS);
        }
        let line = (funnel(window_word(plane, word), next, column & 31u) << cut) & 31u;
        bits |= select(0u, line, row < WINDOW_HEIGHT) << (5u * dy);
    }
    return select(0u, bits, in_window(local + 2));
}

// The corner of a window centred on a cell, kept on the map.
fn window_around(cell: Cell) -> Cell {
    let size = Cell(i32(WINDOW_WIDTH), i32(WINDOW_HEIGHT));
    if WRAPS {
        return select(Cell(), wrapped(cell - size / 2), size < MAP_SIZE);
    }
    return clamp(cell - size / 2, Cell(), MAP_SIZE - size);
}

// Shifts the window only once the agent nears its edge, so that most ticks pay nothing.
fn follow_with_window(cell: Cell) {
    if !WINDOW_MOVES {
        return;
    }
    window_origin = unpack_cell(mind(MIND_ORIGIN));
    let by = way_to(window_origin, window_around(cell));
    let local = wrapped(cell - window_origin);
    let rim = i32(population.memory / 4u);
    let nears_edge = (local < vec2(rim)) | (local >= vec2(i32(population.memory) - rim));
    if !any(nears_edge & (by != vec2(0))) {
        return;
    }
    let kept = select(0u, low_bits(WINDOW_WIDTH), abs(by.x) < 32);
    for (var i = 0u; i < WINDOW_HEIGHT; i++) {
        let row = select(i, WINDOW_HEIGHT - 1u - i, by.y < 0);
        let source = row + u32(by.y);
        for (var plane = 0u; plane < BELIEF_PLANES; plane++) {
            let bits = (window_word(plane, source) >> (u32(max(by.x, 0)) & 31u)) << (u32(max(-by.x, 0)) & 31u);
            set_window_word(plane, row, select(0u, bits & kept, source < WINDOW_HEIGHT));
        }
    }
    window_origin = wrapped(window_origin + by);
    set_mind(MIND_ORIGIN, pack_cell(window_origin));
}
