// Builds the percept, and the noise in it.

// The engine's own copy, since a program may overwrite its percept.
var<private> sight_range: u32;

fn perceive() {
    percept.situation = Situation(body.at, body.facing, body.held);
    percept.within_cell = body.within_cell;
    percept.range = settings.sensor_range;
    percept.tick = episode_tick();
    percept.ticks_left = max(TICKS, now + 1u) - now;
    if EPISODIC {
        percept.ticks_left = min(percept.ticks_left, settings.episode_length - percept.tick);
    }
    for (var cue = 0u; cue < CUE_COUNT; cue++) {
        percept.cues |= u32(is_felt(CUES[cue])) << cue;
    }
    open_stream(FOR_SENSOR, me);
    sense();
    sight_range = min(percept.range, settings.sensor_range);
}

// A hidden fact shows only underfoot.
fn sight_of(fact: u32) -> u32 {
    return select(sight_range, 0u, fact != ANY_FACT && fact_info(fact).hidden);
}

fn is_felt(cue: Cue) -> bool {
    var found = select(0u, read_fact(cue.cause, body.at), cue.here);
    for (var direction = 0u; direction < 4u && cue.beside; direction++) {
        found |= read_fact(cue.cause, body.at + compass(direction));
    }
    return found != 0u;
}

fn is_noisy(fact: u32) -> bool {
    return settings.sensor_noise > 0u && fact > AGENT && fact_info(fact).bits == 1u;
}

// Keyed by the cell, so that looking twice in a tick shows the same.
fn misreading(fact: u32, cell: Cell) -> u32 {
    if !is_noisy(fact) {
        return 0u;
    }
    let luck = keyed_draw(stream_key(FOR_SENSOR_NOISE, me), cell_index(cell) * FACT_COUNT + min(fact, FACT_COUNT - 1u));
    return u32((luck >> 2u) < settings.sensor_noise && read_fact(WALL, cell) == 0u);
}

// The middle 2 * reach + 1 bits of a row of 2 * radius + 1.
fn centred_bits(reach: u32, radius: u32) -> u32 {
    let kept = min(reach, radius);
    return low_bits(2u * kept + 1u) << ((radius - kept) & 31u);
}
