// What world.wgsl may call. Programs and models may not.

// The agent for whom `spawn`, `sense`, `aim` or `act` is called. `spawn` and `act` may change it.
struct Body {
    at: Cell,
    facing: u32,
    held: u32,
    life: u32,
    within_cell: vec2<i32>,
    // The first OWN_WORDS are kept.
    own: vec4<i32>,
}

var<private> body: Body;

fn fact_at(fact: u32, cell: Cell) -> u32 {
    return read_fact(fact, cell);
}

fn holds(fact: u32, cell: Cell) -> bool {
    return read_fact(fact, cell) != 0u;
}

// Agents act at once, so `act` may change only its own cell and the one that it was granted, and must
// not read what another agent may be changing. `generate` and `evolve` likewise keep to their cell.
fn put(fact: u32, cell: Cell, value: u32) {
    if fact > AGENT && u32(cell.x) < WIDTH && u32(cell.y) < HEIGHT {
        write_fact(fact, cell, value);
    }
}

// Has `evolve` called on the cell after 1 to 1,000,000 ticks, unless its timer is already running.
fn set_timer(cell: Cell, delay: u32) {
    if TIMERS && cells_load(replica * CELLS_WORDS + cell_index(cell)) == 0u {
        link_timer(cell_index(cell), now + clamp(delay, 1u, 1000000u));
    }
}

fn has_timer(cell: Cell) -> bool {
    return timer_left(cell) != 0u;
}

// Globals are GLOBAL_WORDS numbers for each replica, zero at every redraw. Only `end_tick` runs alone,
// so it alone may both read and change one; elsewhere, add.
fn global(index: u32) -> i32 {
    return select(0, i32(header(global_word(index))), index < GLOBAL_WORDS);
}

fn add_to_global(index: u32, amount: i32) {
    if index < GLOBAL_WORDS {
        headers_add(replica * HEADER_WORDS + global_word(index), u32(amount));
    }
}

fn global_word(index: u32) -> u32 {
    return min(HEADER_GLOBALS + index, HEADER_WORDS - 1u);
}

fn episode_tick() -> u32 {
    return select(now, now % max(settings.episode_length, 1u), EPISODIC);
}

// The same number for every cell and agent that is being generated.
fn replica_random(draw: u32) -> u32 {
    return keyed_draw(stream_key(FOR_GENERATING_REPLICA, 0u), draw);
}

// Counted from the start of the run. Where ENUMERATES, it says which starting state is wanted.
fn replica_number() -> u32 {
    return params.first_replica + replica;
}

// The START_CELLS cells where agents may start are ranked row by row.
fn start_cell(rank: u32) -> Cell {
    var word = 0u;
    for (var stride = 1u << firstLeadingBit(PLANE_WORDS); stride > 0u; stride >>= 1u) {
        let further = min(word + stride, PLANE_WORDS - 1u);
        word = select(word, further, terrain_load(TERRAIN_RANKS + further) <= rank % START_CELLS);
    }
    let before = terrain_load(TERRAIN_RANKS + word);
    let bit = nth_bit(terrain_load(TERRAIN_STARTS + word), rank % START_CELLS - before);
    return Cell(vec2(word % PLANE_ROW_WORDS * 32u + bit, word / PLANE_ROW_WORDS)) - i32(MARGIN);
}

fn start_rank(cell: Cell) -> u32 {
    let place = plane_bit(cell);
    let earlier = terrain_load(TERRAIN_STARTS + (place >> 5u)) & low_bits(place & 31u);
    return terrain_load(TERRAIN_RANKS + (place >> 5u)) + countOneBits(earlier);
}

// Where there are PROBLEMS: this replica's start (0) or goal (1).
fn problem_cell(which: u32) -> Cell {
    let word = TERRAIN_PROBLEMS + 2u * replica_number() + which;
    return unpack_cell(terrain_load(min(word, TERRAIN_WORDS - 1u)));
}

// The cell that a compass move leads into. A glide may stay in its cell, and never cuts a corner.
fn move_target(action: Action) -> Cell {
    if DISCRETE {
        return wrapped(body.at + compass(kind_of(action) - FIRST_MOVE));
    }
    let reached = body.within_cell + velocity_of(action);
    let crossed = reached >> vec2(12u);
    let from_middle = abs(reached - i32(UNIT / 2u));
    return wrapped(body.at + select(vec2(0, crossed.y), vec2(crossed.x, 0), from_middle.x > from_middle.y));
}

// Carries out a compass move whose target was `move_target`. A refused glide stops at the cell's edge.
fn walk(action: Action, cell: Cell, granted: bool) {
    let to = select(body.at, cell, granted);
    if !DISCRETE {
        let reached = body.within_cell + velocity_of(action) - way_to(body.at, to) * i32(UNIT);
        body.within_cell = clamp(reached, vec2(0), vec2(i32(UNIT) - 1));
    }
    body.at = to;
}
