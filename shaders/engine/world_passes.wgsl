// The passes that run once for the whole world.

@compute @workgroup_size(64)
fn open(@builtin(global_invocation_id) id: vec3<u32>) {
    if enter_pass(id.x, 1u) != NO_WORK {
        start_tick(0u);
        set_header(HEADER_ADVANCED, 1u);
        set_header(HEADER_ACTIVE, AGENTS);
    }
}

@compute @workgroup_size(64)
fn clear(@builtin(global_invocation_id) id: vec3<u32>) {
    let word = enter_pass(id.x, CLEAR_WIDTH);
    if word != NO_WORK && is_redrawing() {
        if word < PLANES_WORDS {
            planes_store(replica * PLANES_WORDS + word, 0u);
        }
        if word < CELLS_CLAIMS {
            cells_store(replica * CELLS_WORDS + word, 0u);
        }
    }
}

@compute @workgroup_size(64)
fn generate_cells(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = enter_pass(id.x, CELLS);
    if index != NO_WORK && is_redrawing() && read_fact(WALL, cell_at(index)) == 0u {
        open_stream(FOR_GENERATING_CELL, index);
        generate(cell_at(index));
        check_loops_ran();
    }
}

@compute @workgroup_size(64)
fn spawn_agents(@builtin(global_invocation_id) id: vec3<u32>) {
    if !enter_agent(id.x) || !is_redrawing() {
        return;
    }
    body.at = start_cell(shuffled(me % START_CELLS));
    body.within_cell = vec2(i32(UNIT / 2u));
    open_stream(FOR_GENERATING_AGENT, me);
    if !DISCRETE {
        body.within_cell = Cell(vec2(random(), random()) % UNIT);
    }
    record(spawn());
    store_body(NOWHERE);
    set_turn(now);
    if !STATIC {
        set_agent_word(AGENT_BUSY, 0u);
    }
    if body.life != ACTIVE {
        headers_add(replica * HEADER_WORDS + HEADER_ACTIVE, 0xffffffffu);
    }
    check_loops_ran();
}

// A keyed permutation of 0..START_CELLS: one of the next power of two, repeated until it lands inside.
fn shuffled(rank: u32) -> u32 {
    let bits = firstLeadingBit(START_CELLS) + 1u;
    let key = stream_key(FOR_PLACING, 0u);
    var x = rank;
    loop {
        for (var pass_index = 1u; pass_index <= 4u; pass_index++) {
            let luck = keyed_draw(key, pass_index);
            x = (x * (luck | 1u) + (luck >> 7u)) & low_bits(bits);
            x ^= x >> ((bits + 1u) / 2u);
        }
        continuing {
            break if x < START_CELLS;
        }
    }
    return (x + keyed_draw(key, 0u) % START_CELLS) % START_CELLS;
}

// Enters an agent, and says whether it has chosen an action that is now to be carried out.
fn enter_actor(invocation: u32) -> bool {
    if !enter_agent(invocation) || !is_due() || (CAN_STALL && header(HEADER_STALLED) != 0u) {
        return false;
    }
    body = body_of(agent_row);
    let is_active = body.life == ACTIVE;
    // Said again, so that the compiler knows it.
    body.life = ACTIVE;
    return is_active && !has_acted();
}

// Apart from `think`, because a CPU may not start on the next agent until it knows where a store goes.
@compute @workgroup_size(64)
fn claim_cells(@builtin(global_invocation_id) id: vec3<u32>) {
    if enter_actor(id.x) {
        claim(unpack_cell(agent_word(AGENT_TARGET)));
    }
}

@compute @workgroup_size(64)
fn commit(@builtin(global_invocation_id) id: vec3<u32>) {
    if !enter_actor(id.x) {
        return;
    }
    let left = body.at;
    let cell = unpack_cell(agent_word(AGENT_TARGET));
    let granted = settle_claim(cell);
    if granted || !takes_retry(cell) {
        open_stream(FOR_ACTING, me);
        record(act(agent_word(AGENT_ACTION), cell, granted));
        add_agent_word(AGENT_STEPS, 1u);
        set_turn(now + 1u);
    }
    store_body(left);
    if body.life != ACTIVE {
        headers_add(replica * HEADER_WORDS + HEADER_ACTIVE, 0xffffffffu);
    }
    check_loops_ran();
}

// Measures the replica and moves its clock on, unless one of its agents is still thinking.
@compute @workgroup_size(64)
fn close(@builtin(global_invocation_id) id: vec3<u32>) {
    if enter_pass(id.x, 1u) == NO_WORK {
        return;
    }
    let advances = is_due() && (header(HEADER_STALLED) | header(HEADER_OVER)) == 0u;
    set_header(HEADER_STALLED, 0u);
    set_header(HEADER_ADVANCED, u32(advances));
    if !advances {
        return;
    }
    open_stream(FOR_ENDING_TICK, 0u);
    record_shared(end_tick());
    now += 1u;
    start_tick(now);
    if !EPISODIC {
        set_header(HEADER_OVER, u32(header(HEADER_ACTIVE) == 0u));
    } else if starts_episode() {
        set_header(HEADER_ACTIVE, AGENTS);
        for (var i = 0u; i < GLOBAL_WORDS; i++) {
            set_header(HEADER_GLOBALS + i, 0u);
        }
    }
    check_loops_ran();
}

@compute @workgroup_size(64)
fn ring_timers(@builtin(global_invocation_id) id: vec3<u32>) {
    let region = enter_pass(id.x, REGIONS);
    if region != NO_WORK && is_evolving() {
        ring_due_timers(region);
        check_loops_ran();
    }
}

@compute @workgroup_size(64)
fn strike(@builtin(global_invocation_id) id: vec3<u32>) {
    let run = enter_pass(id.x, STRIKE_WIDTH);
    if run != NO_WORK && is_evolving() {
        strike_cells(run);
        check_loops_ran();
    }
}

// One dab of a brush, between ticks. No tick runs and no sensor is read, so two of their parameters carry it.
@compute @workgroup_size(64)
fn paint_cells(@builtin(global_invocation_id) id: vec3<u32>) {
    if enter_pass(id.x, 1u) == NO_WORK {
        return;
    }
    let brush = params.sensor_salt;
    let radius = brush >> 16u;
    let side = 2u * radius + 1u;
    for (var i = 0u; i < side * side; i++) {
        let cell = unpack_cell(params.until) + Cell(vec2(i % side, i / side)) - i32(radius);
        if on_map(cell) && read_fact(WALL, cell) == 0u {
            open_stream(FOR_EVOLVING, cell_index(cell));
            paint(brush & 0xffu, cell, (brush >> 8u) & 0xffu);
        }
    }
    check_loops_ran();
}
