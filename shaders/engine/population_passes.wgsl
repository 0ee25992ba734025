// The passes that run once for each population.

// Perceive, think and choose.
@compute @workgroup_size(64)
fn think(@builtin(global_invocation_id) id: vec3<u32>) {
    if ON_GPU && id.x >= params.count {
        return;
    }
    mind_row = in_batch(id.x);
    scratch_slot = params.first_slot + select(0u, id.x, ON_GPU);
    enter_replica(mind_row / POPULATION);
    me = FIRST_AGENT + mind_row % POPULATION;
    agent_row = mind_row + replica * (AGENTS - POPULATION) + FIRST_AGENT;
    let status = agent_word(AGENT_STATUS);
    if (status & (STATUS_LIFE | STATUS_DECIDED)) != 0u || !is_due() || has_acted() {
        return;
    }
    body = body_of(agent_row);
    let decision = deliberate();
    let is_unfinished = SCRATCH_WORDS > 0u && decision == THINKING;
    if is_unfinished && !CAN_STALL {
        headers_store(HEADER_FAULT, FAULT_UNDECIDED);
    }
    if is_unfinished && CAN_STALL {
        set_agent_word(AGENT_STATUS, status | STATUS_THINKING);
        set_header(HEADER_STALLED, 1u);
    } else {
        choose(decision);
        if CAN_STALL {
            set_agent_word(AGENT_STATUS, status | STATUS_DECIDED);
            return_scratch();
        }
    }
    check_loops_ran();
}

fn is_busy() -> bool {
    return !STATIC && SPENDS_THOUGHT && agent_word(AGENT_BUSY) >= UNIT;
}

fn deliberate() -> Action {
    var decision = WAIT;
    if !is_busy() {
        perceive();
        open_stream(FOR_PROGRAM, me);
        decision = decide();
    }
    if is_busy() {
        add_agent_word(AGENT_BUSY, 0u - UNIT);
        return WAIT;
    }
    return decision;
}

fn choose(decision: Action) {
    var action = steer(decision, body.within_cell);
    if kind_of(action) >= ACTIONS && !(CAN_GIVE_UP && action == GIVE_UP) {
        action = WAIT;
    }
    open_stream(FOR_AIMING, me);
    let cell = aim(action);
    set_agent_word(AGENT_ACTION, action);
    set_agent_word(AGENT_TARGET, pack_cell(cell));
}

fn return_scratch() {
    if SLOT_WORDS > 0u && scratch_load(scratch_slot * SLOT_WORDS) == mind_row + 1u {
        scratch_store(scratch_slot * SLOT_WORDS, 0u);
    }
}

// Wipes minds at a redraw, FORGET_WORDS at a time.
const FORGET_WORDS = 256u;
const FORGET_WIDTH = POPULATION * ((MIND_WORDS + FORGET_WORDS - 1u) / FORGET_WORDS);

@compute @workgroup_size(64)
fn forget(@builtin(global_invocation_id) id: vec3<u32>) {
    let part = enter_pass(id.x, FORGET_WIDTH);
    if part != NO_WORK && is_redrawing() {
        let end = min((part + 1u) * FORGET_WORDS, POPULATION * MIND_WORDS);
        for (var word = part * FORGET_WORDS; word < end; word++) {
            minds_store(replica * POPULATION * MIND_WORDS + word, 0u);
        }
    }
}

// Runs PREPARE_ROUNDS times over PREPARE_WIDTH items, before any replica exists.
@compute @workgroup_size(64)
fn prepare_table(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < params.count {
        is_preparing = true;
        prepare(params.round, in_batch(id.x));
        check_loops_ran();
    }
}
