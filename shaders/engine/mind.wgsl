// What a program may keep: its own memory, borrowed scratch, and a table that its population shares.

// The agent's belief comes first, then the MEMORY_WORDS that the program asked for.
// All of it is zero when an episode begins.
fn mind(word: u32) -> u32 {
    if MIND_WORDS == 0u {
        return 0u;
    }
    return minds_load(mind_row * MIND_WORDS + min(word, max(MIND_WORDS, 1u) - 1u));
}

fn set_mind(word: u32, value: u32) {
    if MIND_WORDS > 0u {
        minds_store(mind_row * MIND_WORDS + min(word, max(MIND_WORDS, 1u) - 1u), value);
    }
}

fn memory(word: u32) -> u32 {
    return mind(BELIEF_WORDS + word);
}

fn set_memory(word: u32, value: u32) {
    set_mind(BELIEF_WORDS + word, value);
}

// True when `decide` returned THINKING earlier in this tick.
fn is_resuming() -> bool {
    return CAN_STALL && (agent_word(AGENT_STATUS) & STATUS_THINKING) != 0u;
}

// How many search steps fit in this call. It varies with the back end, and must not change a result.
fn slice_steps() -> u32 {
    return select(0xffffffffu, params.slice, CAN_STALL);
}

const SCRATCH_TAKEN = 0u;
const SCRATCH_FRESH = 1u;
const SCRATCH_KEPT = 2u;

// Borrows SCRATCH_WORDS of scratch until `decide` returns an action. Fresh scratch holds rubbish.
// If another agent has it, return THINKING.
fn borrow_scratch() -> u32 {
    if !CAN_STALL {
        return SCRATCH_FRESH;
    }
    let borrower = scratch_load(scratch_slot * SLOT_WORDS);
    if borrower == 0u {
        scratch_store(scratch_slot * SLOT_WORDS, mind_row + 1u);
        return SCRATCH_FRESH;
    }
    return select(SCRATCH_TAKEN, SCRATCH_KEPT, borrower == mind_row + 1u);
}

fn scratch(word: u32) -> u32 {
    return scratch_load(scratch_slot * SLOT_WORDS + min(word + 1u, SCRATCH_WORDS));
}

fn set_scratch(word: u32, value: u32) {
    scratch_store(scratch_slot * SLOT_WORDS + min(word + 1u, SCRATCH_WORDS), value);
}

// Counts search steps, and a new plan if `planned`. Returns true if that takes world time: the agent
// then stands still, whatever it decides, and is next asked when the time is up.
fn spend_thought(steps: u32, planned: bool) -> bool {
    add_agent_word(AGENT_THOUGHT, steps);
    add_agent_word(AGENT_THOUGHT + 1u, u32(agent_word(AGENT_THOUGHT) < steps));
    if STATIC || !SPENDS_THOUGHT {
        return false;
    }
    let ticks = min(steps / max(settings.thought_per_tick, 1u), 500000u);
    add_agent_word(AGENT_BUSY, ticks * UNIT + select(0u, settings.planning_cost, planned));
    return agent_word(AGENT_BUSY) >= UNIT;
}

// TABLE_WORDS that `prepare` fills before the run, from the map alone. Agents can only read them.
fn table(word: u32) -> u32 {
    return tables_load(min(word, max(TABLE_WORDS, 1u) - 1u));
}

fn set_table(word: u32, value: u32) {
    if is_preparing && word < TABLE_WORDS {
        tables_store(word, value);
    }
}

// Only the inspector keeps an explanation.
fn set_explanation(word: u32, value: u32) {
    if word < EXPLANATION_WORDS {
        scratch_store(SLOT_EXPLANATION + word, value);
    }
}
