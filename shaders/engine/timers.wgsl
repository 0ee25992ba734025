// Change that costs in proportion to the cells that change, not to the map.
//
// Timers: each region has a wheel of linked lists, one for each tick modulo WHEEL_SLOTS. A timer's word
// holds a set bit, its due tick modulo 2^20, and the link.

fn timer_state(due: u32) -> u32 {
    return 0x80000000u | (due << 11u);
}

fn wheel_word(region: u32, due: u32) -> u32 {
    return replica * CELLS_WORDS + CELLS_WHEELS + (due % WHEEL_SLOTS) * REGIONS + region;
}

fn link_timer(index: u32, due: u32) {
    let next = cells_exchange(wheel_word(index / REGION_CELLS, due), index % REGION_CELLS + 1u);
    cells_store(replica * CELLS_WORDS + index, timer_state(due) | next);
}

// Ticks until the cell's timer rings, or 0 if it has none.
fn timer_left(cell: Cell) -> u32 {
    if !TIMERS || !on_map(cell) {
        return 0u;
    }
    let timer = cells_load(replica * CELLS_WORDS + cell_index(cell));
    return select(0u, ((timer >> 11u) - now) & 0xfffffu, timer != 0u);
}

fn evolve_cell(index: u32) {
    open_stream(FOR_EVOLVING, index);
    evolve(cell_at(index));
}

fn ring_due_timers(region: u32) {
    var link = cells_exchange(wheel_word(region, now), 0u);
    while link != 0u {
        let index = region * REGION_CELLS + link - 1u;
        let timer = cells_exchange(replica * CELLS_WORDS + index, 0u);
        link = timer & ~TIMER_STATE_BITS;
        if (timer & TIMER_STATE_BITS) == timer_state(now) {
            evolve_cell(index);
        } else {
            link_timer(index, timer >> 11u);
        }
    }
}

// Strikes: each cell evolves with STRIKE_CHANCE. One draw says where in a run of 32 cells the next strike
// falls, and most draws say nowhere.
fn strike_cells(run: u32) {
    let first = Cell(i32(run % STRIKE_ROW_WORDS * 32u), i32(run / STRIKE_ROW_WORDS));
    let key = stream_key(FOR_STRIKING, run);
    var luck = keyed_draw(key, 0u) >> 2u;
    var any_struck = STRIKE_CHANCE;
    for (var doubling = 0u; doubling < 5u; doubling++) {
        any_struck = either(any_struck, any_struck);
    }
    if luck >= any_struck {
        return;
    }
    var struck = 0u;
    for (var x = 0u; x < min(32u, WIDTH - u32(first.x)); x++) {
        struck = either(struck, STRIKE_CHANCE);
        if STRIKE_CHANCE == CERTAIN || luck < struck {
            let cell = first + Cell(i32(x), 0);
            if read_fact(WALL, cell) == 0u {
                evolve_cell(cell_index(cell));
            }
            luck = keyed_draw(key, x + 1u) >> 2u;
            struck = 0u;
        }
    }
}
