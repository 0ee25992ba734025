// The questions that a model may ask. The answers come from the agent's belief if it keeps one, and
// otherwise from its percept, so one set of rules serves both.

// A change that a planner is imagining.
var<private> supposed: Change = NO_CHANGE;

fn situation() -> Situation {
    var now = percept.situation;
    if BELIEVES && HELD_STATES > 1u {
        now.held = believed_held;
    }
    return now;
}

fn feels(cue: u32) -> bool {
    return ((percept.cues >> cue) & 1u) != 0u;
}

// Other agents move too fast to be worth remembering.
fn is_remembered(fact: u32) -> bool {
    return REMEMBERS && fact != AGENT && !FACTS[fact].hidden;
}

// The fact's value when the cell was last seen, or 0.
fn believed(fact: u32, cell: Cell) -> u32 {
    var value = 0u;
    if is_remembered(fact) {
        value = recall(FACTS[fact].belief_plane, FACTS[fact].bits, cell) | u32(fact == WALL && !on_map(cell));
    } else {
        value = see(fact, cell);
    }
    return select(value, supposed.value, fact > AGENT && is_changed(supposed, fact, cell));
}

// From FRESHEST for a cell in view, down to 0 for one never seen or seen too long ago.
fn freshness(cell: Cell) -> u32 {
    if REMEMBERS {
        return recall(FRESHNESS_PLANE, FRESHNESS_BITS, cell);
    }
    return select(0u, FRESHEST, can_see(ANY_FACT, cell));
}

fn is_new(cell: Cell) -> bool {
    return freshness(cell) == 0u;
}

// Whether the fact was seen on the cell in the last half of SIGHTING_LIFETIME.
fn seen_lately(fact: u32, cell: Cell) -> bool {
    return believed(fact, cell) != 0u && freshness(cell) > FRESHEST / 2u;
}

// False only if `seen_lately` is false of every cell.
fn seen_lately_anywhere(fact: u32) -> bool {
    if !is_remembered(fact) || FACTS[fact].bits > 1u {
        return true;
    }
    for (var word = 0u; word < WINDOW_WORDS; word++) {
        if (window_word(FACTS[fact].belief_plane, word) & window_word(FELT_PLANE - 1u, word)) != 0u {
            return true;
        }
    }
    return false;
}

// The chance that the fact holds on a cell. A sighting fades into the prior as it ages.
fn chance_of(fact: u32, cell: Cell) -> Chance {
    if fact > AGENT && is_changed(supposed, fact, cell) {
        return select(0u, CERTAIN, supposed.value != 0u);
    }
    if FACTS[fact].hidden && !can_see(fact, cell) {
        if REMEMBERS {
            return inferred_chance(fact, cell);
        }
        return glimpsed_chance(fact, cell);
    }
    let noise = select(0u, assumed.sensor_noise, fact > AGENT && FACTS[fact].bits == 1u);
    let expected = prior(fact);
    let if_seen = share_of(both(expected, CERTAIN - noise), both(CERTAIN - expected, noise));
    let if_not_seen = share_of(both(expected, noise), both(CERTAIN - expected, CERTAIN - noise));
    var sighted = select(0u, CERTAIN, believed(fact, cell) != 0u);
    if noise > 0u {
        sighted = select(if_not_seen, if_seen, sighted != 0u);
    }
    if FACTS[fact].hidden || ACCESSIBLE {
        return sighted;
    }
    let fresh = freshness(cell);
    let faded = (sighted / FRESHEST) * fresh + (expected / FRESHEST) * (FRESHEST - fresh);
    return select(faded, sighted, fresh == FRESHEST);
}

// The nearest cell within `reach` steps on which the fact is believed to hold, or NOWHERE.
fn nearest(fact: u32, reach: u32) -> Cell {
    for (var apart = 1; apart <= i32(reach); apart++) {
        for (var along = 0; along < apart; along++) {
            for (var side = 0u; side < 4u; side++) {
                let cell = percept.situation.at + (apart - along) * compass(side) + along * compass(side + 1u);
                if believed(fact, cell) != 0u {
                    return cell;
                }
            }
        }
    }
    return NOWHERE;
}

// The compass moves into cells where the agent has not lately stood.
fn fresh_moves() -> u32 {
    var moves = 0u;
    for (var direction = 0u; direction < 4u; direction++) {
        moves |= u32(ticks_since_visit(percept.situation.at + compass(direction)) == LONG_AGO) << direction;
    }
    return moves << FIRST_MOVE;
}

// The patch around the agent in which the fact is believed to hold.
fn nearby(fact: u32) -> u32 {
    var bits = 0u;
    for (var bit = 0u; bit < FACTS[fact].bits; bit++) {
        let needs_memory = is_remembered(fact) && (settings.sensor_range < 2u || CROSS_SIGHT);
        if needs_memory && WRAPS {
            // A row of the belief ends at the map's edge.
            for (var i = 0u; i < 25u; i++) {
                bits |= recall(FACTS[fact].belief_plane + bit, 1u, patch_cell(percept.situation.at, 1u << i)) << i;
            }
        } else if needs_memory {
            bits |= recall_patch(FACTS[fact].belief_plane + bit, percept.situation.at);
        } else {
            for (var dy = 0u; dy < 5u; dy++) {
                bits |= see_row(fact, bit, i32(dy) - 2, 2u) << (5u * dy);
            }
        }
    }
    return bits;
}

// The compass moves that lead onto a cell of a patch.
fn moves_onto(bits: u32) -> u32 {
    // One multiplication lines up north, east and south.
    let three = ((bits & PATCH_BESIDE & ~(1u << 11u)) * ((1u << 21u) | (1u << 16u) | (1u << 13u))) >> 28u;
    return (three | ((bits >> 8u) & 8u)) << FIRST_MOVE;
}

// The compass moves that end beside a cell of a patch.
fn moves_beside(bits: u32) -> u32 {
    return moves_onto(((bits << 1u) | (bits >> 1u)) | ((bits << 5u) | (bits >> 5u)));
}

// The compass moves into cells with no wall or agent in sight.
fn open_moves() -> u32 {
    var taken = 0u;
    for (var dy = 1u; dy < 4u; dy++) {
        taken |= (see_row(WALL, 0u, i32(dy) - 2, 2u) | see_row(AGENT, 0u, i32(dy) - 2, 2u)) << (5u * dy);
    }
    return moves_onto(~taken);
}

// Only an agent next door counts: those further off will have moved by the time they are reached.
fn is_blocked(cell: Cell) -> bool {
    var blocked = believed(WALL, cell) != 0u;
    if RIVALS && cells_apart(cell, percept.situation.at) == 1u {
        blocked |= see(AGENT, cell) != 0u;
    }
    return blocked;
}

// Where a compass move from a cell is expected to end.
fn step_from(cell: Cell, action: Action) -> Cell {
    let ahead = wrapped(cell + compass(kind_of(action) - FIRST_MOVE));
    return select(ahead, cell, is_blocked(ahead));
}
