// Reads and writes of facts and bodies. Every index is forced into range here, so callers cannot stray.

// Cells off the map land in the margin.
fn plane_bit(cell: Cell) -> u32 {
    let column = min(u32(cell.x + i32(MARGIN)), WIDTH + MARGIN);
    let row = min(u32(cell.y + i32(MARGIN)), HEIGHT + MARGIN);
    return row * (32u * PLANE_ROW_WORDS) + column;
}

fn cell_index(cell: Cell) -> u32 {
    return min(u32(cell.y) * WIDTH + u32(cell.x), CELLS - 1u);
}

fn cell_at(index: u32) -> Cell {
    return Cell(i32(index % WIDTH), i32(index / WIDTH));
}

fn plane_word(fact: Fact, bit: u32, word: u32) -> u32 {
    let offset = (fact.plane + min(bit, fact.bits - 1u)) * PLANE_WORDS + word;
    if fact.fixed {
        return terrain_load(offset);
    }
    return planes_load(replica * PLANES_WORDS + offset);
}

fn fact_info(fact: u32) -> Fact {
    return FACTS[min(fact, FACT_COUNT - 1u)];
}

fn read_fact(fact: u32, cell: Cell) -> u32 {
    let info = fact_info(fact);
    let place = plane_bit(cell);
    var value = 0u;
    for (var bit = 0u; bit < info.bits; bit++) {
        value |= ((plane_word(info, bit, place >> 5u) >> (place & 31u)) & 1u) << bit;
    }
    return value;
}

// Neighbouring cells share a word, so the bits change by operations whose order does not matter.
fn write_fact(fact: u32, cell: Cell, value: u32) {
    let info = fact_info(fact);
    let place = plane_bit(cell);
    for (var bit = 0u; bit < info.bits && !info.fixed; bit++) {
        let word = replica * PLANES_WORDS + (info.plane + bit) * PLANE_WORDS + (place >> 5u);
        if ((value >> bit) & 1u) != 0u {
            planes_or(word, 1u << (place & 31u));
        } else {
            planes_and(word, ~(1u << (place & 31u)));
        }
    }
}

fn agent_word(word: u32) -> u32 {
    return agents_load(agent_row * AGENT_WORDS + word);
}

fn set_agent_word(word: u32, value: u32) {
    agents_store(agent_row * AGENT_WORDS + word, value);
}

fn add_agent_word(word: u32, amount: u32) {
    set_agent_word(word, agent_word(word) + amount);
}

// No more bits than the map needs, which for some sizes leaves nothing to clamp.
const COORDINATE_BITS = vec2(0xffffffffu) >> countLeadingZeros(vec2(WIDTH - 1u, HEIGHT - 1u) | vec2(1u));

// One clamp here lets a compiler drop those of every look around the agent.
fn on_the_map(cell: vec2<u32>) -> Cell {
    return Cell(min(cell, vec2(WIDTH - 1u, HEIGHT - 1u)));
}

fn body_of(agent: u32) -> Body {
    let row = agent * AGENT_WORDS;
    let status = agents_load(row + AGENT_STATUS);
    let place = agents_load(row + AGENT_CELL);
    var loaded: Body;
    loaded.at = on_the_map(vec2(place, place >> 16u) & COORDINATE_BITS);
    loaded.life = status & STATUS_LIFE;
    loaded.facing = select(0u, (status >> STATUS_FACING_SHIFT) & 3u, FACINGS > 1u);
    loaded.held = select(0u, status >> STATUS_HELD_SHIFT, HELD_STATES > 1u);
    if !DISCRETE {
        loaded.within_cell = unpack_cell(agents_load(row + AGENT_WITHIN_CELL));
    }
    for (var i = 0u; i < min(OWN_WORDS, 4u); i++) {
        loaded.own[i] = i32(agents_load(row + AGENT_OWN + i));
    }
    return loaded;
}

// `left` is the cell that the agent held until now, if any.
fn store_body(left: Cell) {
    let at = on_the_map(vec2<u32>(body.at));
    set_agent_word(AGENT_CELL, pack_cell(at));
    let pose = ((body.facing & 3u) << STATUS_FACING_SHIFT) | (body.held << STATUS_HELD_SHIFT);
    set_agent_word(AGENT_STATUS, (body.life & STATUS_LIFE) | pose);
    if !DISCRETE {
        set_agent_word(AGENT_WITHIN_CELL, pack_cell(body.within_cell));
    }
    for (var i = 0u; i < min(OWN_WORDS, 4u); i++) {
        set_agent_word(AGENT_OWN + i, u32(body.own[i]));
    }
    if RIVALS {
        write_fact(AGENT, left, 0u);
        write_fact(AGENT, at, u32(body.life == ACTIVE));
    }
}

// Adds a signed amount to one of the replica's 64-bit totals.
fn add_shared_metric(index: u32, amount: i32) {
    let word = HEADER_METRICS + 2u * index;
    let low = header(word) + u32(amount);
    set_header(word, low);
    set_header(word + 1u, header(word + 1u) + u32(low < u32(amount)) + u32(amount >> 31u));
}
