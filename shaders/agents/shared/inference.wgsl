// Infers hidden facts from their cues. A hidden fact's belief plane marks the cells where it is ruled
// out, so a chance of zero is always a proof. Other chances weigh each felt cue on its own.
// Cues do not carry across the edge of a map that wraps.

// For a unique fact: on how many cells it could still be.
var<private> suspect_count: array<u32, FACT_COUNT>;

fn rule_out(fact: u32, cell: Cell) {
    memorise(FACTS[fact].belief_plane, cell);
}

fn is_ruled_out(fact: u32, cell: Cell) -> bool {
    return recall(FACTS[fact].belief_plane, 1u, cell) != 0u || !on_map(cell);
}

fn cue_patch(cue: Cue) -> u32 {
    return select(0u, PATCH_MIDDLE, cue.here) | select(0u, PATCH_BESIDE, cue.beside);
}

fn suspects_around(fact: u32, middle: Cell) -> u32 {
    let first = max(2 - middle, vec2(0));
    let end = min(MAP_SIZE + 2 - middle, vec2(5));
    let columns = low_bits(u32(end.x)) & ~low_bits(u32(first.x));
    let rows = low_bits(5u * u32(end.y)) & ~low_bits(5u * u32(first.y));
    return (columns * 0x108421u) & rows & ~recall_patch(FACTS[fact].belief_plane, middle);
}

fn interpret_cues(at: Cell) {
    for (var index = 0u; index < CUE_COUNT; index++) {
        let cue = CUES[index];
        if !FACTS[cue.cause].hidden {
            continue;
        }
        if see(cue.cause, at) == 0u {
            rule_out(cue.cause, at);
        }
        if ((percept.cues >> index) & 1u) == 0u {
            for (var direction = 0u; direction < 4u && cue.beside; direction++) {
                rule_out(cue.cause, at + compass(direction));
            }
        } else if memorise_row(FELT_PLANE + index, at, 1u, 1u) != 0u && FACTS[cue.cause].unique {
            rule_out_elsewhere(cue, at);
        }
        if !FACTS[cue.cause].unique {
            prove_causes(index, at);
        }
    }
}

// There is only one, and it is here or next door.
fn rule_out_elsewhere(cue: Cue, at: Cell) {
    let plane = FACTS[cue.cause].belief_plane;
    let suspects = suspects_around(cue.cause, at) & cue_patch(cue);
    for (var word = 0u; word < WINDOW_WORDS; word++) {
        set_window_word(plane, word, low_bits(WINDOW_WIDTH - word % WINDOW_ROW_WORDS * 32u));
    }
    for (var dy = 1u; dy < 4u; dy++) {
        memorise_row(plane, at + Cell(-2, i32(dy) - 2), (suspects >> (5u * dy)) & 31u, 0u);
    }
}

fn patch_cell(middle: Cell, bits: u32) -> Cell {
    let bit = firstTrailingBit(bits);
    return middle + Cell(vec2(bit % 5u, bit / 5u)) - 2;
}

// A cue with one suspect left proves it.
fn prove_causes(index: u32, at: Cell) {
    let cue = CUES[index];
    for (var felt = recall_patch(FELT_PLANE + index, at); felt != 0u; felt &= felt - 1u) {
        let witness = patch_cell(at, felt);
        let suspects = suspects_around(cue.cause, witness) & cue_patch(cue);
        if countOneBits(suspects) == 1u {
            memorise(PROVEN_PLANE + index, patch_cell(witness, suspects));
        }
    }
}

fn count_suspects() {
    for (var fact = 0u; fact < FACT_COUNT; fact++) {
        if FACTS[fact].hidden && FACTS[fact].unique {
            var count = WINDOW_WIDTH * WINDOW_HEIGHT;
            for (var word = 0u; word < WINDOW_WORDS; word++) {
                count -= countOneBits(window_word(FACTS[fact].belief_plane, word));
            }
            suspect_count[fact] = count;
        }
    }
}

fn inferred_chance(fact: u32, cell: Cell) -> Chance {
    if is_ruled_out(fact, cell) {
        return 0u;
    }
    if FACTS[fact].unique {
        return CERTAIN / max(suspect_count[fact], 1u);
    }
    var absent = CERTAIN - prior(fact);
    for (var index = 0u; index < CUE_COUNT; index++) {
        if CUES[index].cause == fact && CUES[index].beside {
            absent = both(absent, explained_without(index, cell));
        }
    }
    return max(share_of(prior(fact), absent), u32(prior(fact) > 0u));
}

// The chance that the cues felt beside a cell would all be there without a cause on it.
fn explained_without(index: u32, cell: Cell) -> Chance {
    let cue = CUES[index];
    let felt = recall_patch(FELT_PLANE + index, cell);
    let proven = recall_patch(PROVEN_PLANE + index, cell);
    let suspects = suspects_around(cue.cause, cell) & ~PATCH_MIDDLE;
    var explained = CERTAIN;
    for (var direction = 0u; direction < 4u; direction++) {
        let others = suspects & shift_patch(cue_patch(cue), direction);
        var none_there = CERTAIN;
        for (var n = 0u; n < 4u; n++) {
            none_there = select(none_there, both(none_there, CERTAIN - prior(cue.cause)), n < countOneBits(others));
        }
        let is_open = (felt & shift_patch(PATCH_MIDDLE, direction)) != 0u && (others & proven) == 0u;
        explained = select(explained, both(explained, CERTAIN - none_there), is_open);
    }
    return explained;
}

// The little that follows from this tick's cues alone.
fn glimpsed_chance(fact: u32, cell: Cell) -> Chance {
    var possible = true;
    for (var index = 0u; index < CUE_COUNT; index++) {
        let silent = CUES[index].cause == fact && CUES[index].beside && ((percept.cues >> index) & 1u) == 0u;
        possible &= !(silent && cells_apart(cell, percept.situation.at) == 1u);
    }
    return select(0u, prior(fact), possible);
}
