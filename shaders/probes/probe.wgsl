// The program with which `classify` probes an environment. It has no rights that a user's lacks.

// Written by the host. A redraw wipes them, and the agent then waits.
const PROBE_ORDER = 0u;
const PROBE_CELL = 1u;
// Written by the agent: a mark that it perceived, a hash of all that it did, and the percept's fields.
const PROBE_AWAKE = 2u;
const PROBE_TICKS_LEFT = 3u;
const PROBE_VIEW = 4u;
const PROBE_FIELDS = 5u;
const MEMORY_WORDS = PROBE_FIELDS + 9u;

const ORDER_WAIT = 0u;
// The actions depend on the program's stream alone, so they are the same in every replay.
const ORDER_PLAY = 1u;
const ORDER_PLAY_OTHERWISE = 2u;
const ORDER_REPORT = 3u;

fn decide() -> Action {
    let order = memory(PROBE_ORDER);
    if order == ORDER_WAIT {
        return WAIT;
    }
    if order == ORDER_REPORT {
        report();
    }
    let played = random_below(ACTIONS);
    let other = (played + 1u + random_below(ACTIONS - 1u)) % ACTIONS;
    let action = select(played, other, order == ORDER_PLAY_OTHERWISE);
    // A discrete environment keeps only the nearest compass direction.
    let heading = (action - FIRST_MOVE) * (UNIT / 4u) + random_below(UNIT / 4u) + UNIT - UNIT / 8u;
    return select(action, glide(heading, random_between(UNIT / 2u, UNIT)), is_move(action));
}

var<private> view_hash: u32;

fn notice(value: u32) {
    view_hash = (view_hash ^ value) * 0x9e3779b9u;
    view_hash ^= view_hash >> 15u;
}

fn report() {
    let own = percept.situation;
    let fields = array(
        percept.within_cell.x,
        percept.within_cell.y,
        i32(own.facing),
        i32(own.held),
        i32(percept.cues),
        percept.signals.x,
        percept.signals.y,
        percept.signals.z,
        percept.signals.w,
    );
    for (var i = 0u; i < MEMORY_WORDS - PROBE_FIELDS; i++) {
        set_memory(PROBE_FIELDS + i, u32(fields[i]));
        notice(u32(fields[i]));
    }
    notice(pack_cell(own.at));
    notice(percept.range);
    look_around(unpack_cell(memory(PROBE_CELL)));
    set_memory(PROBE_AWAKE, 1u);
    set_memory(PROBE_TICKS_LEFT, percept.ticks_left);
    set_memory(PROBE_VIEW, view_hash);
}

// Of the cells further off, only the one that the host has changed can look different.
fn look_around(changed: Cell) {
    for (var fact = 0u; fact < FACT_COUNT; fact++) {
        notice(nearby(fact));
        notice(see(fact, changed));
    }
    notice(see_timer(changed));
    for (var i = 0u; i < GLOBAL_WORDS; i++) {
        notice(u32(see_global(i)));
    }
    for (var id = 0u; id < AGENTS; id++) {
        let other = see_agent(id);
        for (var i = 0u; i < 4u; i++) {
            notice(u32(other.own[i]));
            notice(array(pack_cell(other.at), pack_cell(other.within_cell), other.facing, other.held)[i]);
        }
    }
}
