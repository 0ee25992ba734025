// Random numbers. The engine opens the caller's own stream before it calls a world or a program.

fn random() -> u32 {
    draws_made += 1u;
    return keyed_draw(open_stream_key, draws_made);
}

// Maps 32 random bits evenly onto 0..bound.
fn reduce(bits: u32, bound: u32) -> u32 {
    if bound <= 0x100u {
        return ((bits >> 8u) * bound) >> 24u;
    }
    return bits % bound;
}

fn random_below(bound: u32) -> u32 {
    return reduce(random(), bound);
}

// Both ends are included.
fn random_between(least: u32, most: u32) -> u32 {
    return least + random_below(most - least + 1u);
}

fn happens(chance: Chance) -> bool {
    return (random() >> 2u) < chance;
}

// The position of the set bit that has `rank` set bits below it.
fn nth_bit(bits: u32, rank: u32) -> u32 {
    var left = bits;
    for (var i = 0u; i < rank; i++) {
        left &= left - 1u;
    }
    return firstTrailingBit(left);
}

// One of a set of actions, each as likely as the others, or WAIT if it is empty.
fn one_of(actions: u32, luck: u32) -> Action {
    let rank = ((luck >> 8u) * countOneBits(actions)) >> 24u;
    if ACTIONS > 8u {
        return select(nth_bit(actions, rank), WAIT, actions == 0u);
    }
    // A table, because an unpredictable loop costs more than the rest of a simple agent's tick.
    return (SET_BITS[actions % (1u << min(ACTIONS, 8u))] >> (4u * rank)) & 7u;
}
