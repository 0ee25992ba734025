// How a program looks at cells: a read-only view, cut to what its sensors reach.

// Stands for any fact in plain view. Walls and agents are also felt next door, whatever the range.
const ANY_FACT = 0xffffu;

fn can_see(fact: u32, cell: Cell) -> bool {
    if ACCESSIBLE {
        return true;
    }
    let apart = vec2<u32>(abs(way_to(body.at, cell)));
    let in_line = !CROSS_SIGHT || min(apart.x, apart.y) == 0u;
    let in_range = max(apart.x, apart.y) <= sight_of(fact) && in_line;
    return in_range || (fact <= AGENT && cells_apart(cell, body.at) == 1u);
}

// The fact's value on a cell, or 0 if it is out of sight. Everything off the map is wall.
fn see(fact: u32, cell: Cell) -> u32 {
    if fact == AGENT && !RIVALS {
        return 0u;
    }
    let value = read_fact(fact, wrapped(cell)) ^ misreading(fact, wrapped(cell));
    return select(0u, value, can_see(fact, cell));
}

// Rows are `dy` cells south of the agent and reach `radius` cells to each side, west in the low bit.
// Neither may exceed LOOK_RADIUS.
const LOOK_RADIUS = MARGIN;

fn can_see_row(fact: u32, dy: i32, radius: u32) -> u32 {
    if ACCESSIBLE {
        return centred_bits(radius, radius);
    }
    var bits = 0u;
    if u32(abs(dy)) <= sight_of(fact) {
        bits = centred_bits(select(sight_of(fact), 0u, CROSS_SIGHT && dy != 0), radius);
    }
    if fact <= AGENT && u32(abs(dy)) <= 1u {
        bits |= centred_bits(1u - u32(abs(dy)), radius);
    }
    return bits;
}

// One bit of the fact's value, for a row of cells.
fn see_row(fact: u32, bit: u32, dy: i32, radius: u32) -> u32 {
    if (fact == AGENT && !RIVALS) || radius > LOOK_RADIUS || u32(abs(dy)) > LOOK_RADIUS {
        return 0u;
    }
    let info = fact_info(fact);
    let column = u32(body.at.x) + (MARGIN - radius);
    let word = (u32(body.at.y) * PLANE_ROW_WORDS + (column >> 5u)) + u32(dy + i32(MARGIN)) * PLANE_ROW_WORDS;
    var bits = funnel(plane_word(info, bit, word), plane_word(info, bit, word + 1u), column & 31u);
    let crosses_edge = WRAPS && (any(body.at < vec2(i32(MARGIN))) || any(body.at >= MAP_SIZE - i32(MARGIN)));
    if is_noisy(fact) || crosses_edge {
        bits = 0u;
        for (var i = 0u; i <= 2u * radius; i++) {
            let cell = wrapped(body.at + Cell(i32(i - radius), dy));
            bits |= (((read_fact(fact, cell) >> min(bit, info.bits - 1u)) & 1u) ^ misreading(fact, cell)) << i;
        }
    }
    return bits & can_see_row(fact, dy, radius);
}

// The first cell, row by row, on which the map marks a fact, or NOWHERE if that is out of sight.
fn locate(fact: u32) -> Cell {
    let cell = unpack_cell(terrain_load(TERRAIN_LANDMARKS + min(fact, FACT_COUNT - 1u)));
    return select(NOWHERE, cell, can_see(fact, cell));
}

// An accessible environment also shows every agent's body, its first start cell, its timers and its globals.
fn see_agent(id: u32) -> Body {
    if !ACCESSIBLE {
        return Body();
    }
    return body_of(replica * AGENTS + min(id, AGENTS - 1u));
}

fn see_start() -> Cell {
    return select(NOWHERE, start_cell(0u), ACCESSIBLE);
}

fn see_timer(cell: Cell) -> u32 {
    return select(0u, timer_left(cell), ACCESSIBLE);
}

fn see_global(index: u32) -> i32 {
    return select(0, global(index), ACCESSIBLE);
}
