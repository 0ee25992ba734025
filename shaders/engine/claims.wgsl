// Who gets a cell that several agents want. A cell that is occupied when the tick begins goes to nobody
// new, so agents cannot swap places, and a queue moves up from the front, one place a tick.

// A keyed permutation of the ids, so it is fair and never ties. The top bit keeps it from being zero.
fn priority() -> u32 {
    const KEEP = 0x7fffffffu;
    var x = ((me ^ tick_key.y) * 0x21f0aaadu) & KEEP;
    x = ((x ^ (x >> 15u)) * 0x735a2d97u) & KEEP;
    return x | ~KEEP;
}

fn claim_word(cell: Cell) -> u32 {
    return replica * CELLS_WORDS + CELLS_CLAIMS + cell_index(cell);
}

fn claim(cell: Cell) {
    let is_taken = read_fact(WALL, cell) | read_fact(AGENT, cell);
    // Where one thread has the replica, an empty claim costs less than a branch that cannot be predicted.
    if is_taken == 0u || !SHARES_REPLICAS {
        cells_max(claim_word(cell), priority() & (is_taken - 1u));
    }
}

// The winner wipes its claim. A loser sees the winner's or none, and neither is its own.
fn settle_claim(cell: Cell) -> bool {
    if !RIVALS {
        return read_fact(WALL, cell) == 0u;
    }
    let claimed = cells_load(claim_word(cell));
    let has_won = claimed == priority();
    if has_won || !SHARES_REPLICAS {
        cells_store(claim_word(cell), select(claimed, 0u, has_won));
    }
    return has_won || same_cell(cell, body.at);
}

fn has_acted() -> bool {
    return RETRIES > 0u && agent_word(AGENT_TURN) >> 2u != now;
}

fn set_turn(tick: u32) {
    if RETRIES > 0u {
        set_agent_word(AGENT_TURN, tick << 2u);
    }
}

// Counts a refusal, and says whether the agent gets another choice.
fn takes_retry(cell: Cell) -> bool {
    if RETRIES == 0u || same_cell(cell, NOWHERE) || (agent_word(AGENT_TURN) & 3u) >= min(RETRIES, 3u) {
        return false;
    }
    add_agent_word(AGENT_TURN, 1u);
    return true;
}
