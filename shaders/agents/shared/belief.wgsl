// Keeps a belief up to date from percepts, cues, the agent's own actions and elapsed time.

var<private> believed_held: u32;

// Returns true if a fact has come into view where none was believed to be.
fn update_belief() -> bool {
    let at = percept.situation.at;
    var news = false;
    if REMEMBERS {
        follow_with_window(at);
    }
    if !is_resuming() {
        if HELD_STATES > 1u {
            set_mind(MIND_HELD, track(mind(MIND_HELD)));
        }
        if KEEPS_TRAIL {
            mark_trail(at);
        }
        if REMEMBERS {
            age_sightings();
            news = memorise_sightings(at);
            interpret_cues(at);
        }
    }
    if HELD_STATES > 1u {
        believed_held = mind(MIND_HELD);
    }
    if REMEMBERS {
        count_suspects();
    }
    return news;
}

fn memorise_sightings(at: Cell) -> bool {
    let radius = max(settings.sensor_range, 1u);
    var news = 0u;
    for (var dy = -i32(radius); dy <= i32(radius); dy++) {
        let first = at + Cell(-i32(radius), dy);
        for (var fact = 0u; fact < FACT_COUNT; fact++) {
            let info = FACTS[fact];
            for (var bit = 0u; bit < info.bits && fact != AGENT && !info.hidden; bit++) {
                let row = see_row(fact, bit, dy, radius);
                let fresh = memorise_row(info.belief_plane + bit, first, can_see_row(fact, dy, radius), row);
                news |= select(0u, fresh, fact != WALL);
            }
        }
        for (var bit = 0u; bit < FRESHNESS_BITS; bit++) {
            memorise_row(FRESHNESS_PLANE + bit, first, can_see_row(ANY_FACT, dy, radius), 0xffffffffu);
        }
    }
    return news != 0u;
}

// Takes one from every cell's freshness, often enough to use it up in SIGHTING_LIFETIME.
fn age_sightings() {
    if SIGHTING_LIFETIME == 0u {
        return;
    }
    let epoch = percept.tick * FRESHEST / max(SIGHTING_LIFETIME, 1u);
    let owed = min(epoch - mind(MIND_EPOCH), FRESHEST);
    if owed == 0u {
        return;
    }
    set_mind(MIND_EPOCH, epoch);
    for (var word = 0u; word < WINDOW_WORDS; word++) {
        var digits: array<u32, FRESHNESS_BITS>;
        var borrow = 0u;
        for (var bit = 0u; bit < FRESHNESS_BITS; bit++) {
            let had = window_word(FRESHNESS_PLANE + bit, word);
            let taken = 0u - ((owed >> bit) & 1u);
            digits[bit] = had ^ taken ^ borrow;
            borrow = (~had & (taken | borrow)) | (taken & borrow);
        }
        for (var bit = 0u; bit < FRESHNESS_BITS; bit++) {
            set_window_word(FRESHNESS_PLANE + bit, word, digits[bit] & ~borrow);
        }
    }
}

// Believes what the action is about to do to facts that no sensor will confirm.
fn intend(action: Action) -> Action {
    let change = predict(situation(), action, 0u).change;
    for (var fact = 0u; fact < FACT_COUNT && REMEMBERS; fact++) {
        if FACTS[fact].hidden && change.fact == fact && change.value == 0u {
            for (var i = 0u; i < change.length; i++) {
                rule_out(fact, change.at + i32(i) * change.stride);
            }
        }
    }
    return action;
}

// The trail is a small torus of 16-bit ticks, so far-apart cells share an entry.
fn trail_entry(cell: Cell) -> u32 {
    let at = vec2<u32>(wrapped(cell));
    return at.y % TRAIL_SIDE * TRAIL_SIDE + at.x % TRAIL_SIDE;
}

fn mark_trail(cell: Cell) {
    let word = MIND_TRAIL + trail_entry(cell) / 2u;
    let shift = 16u * (trail_entry(cell) & 1u);
    set_mind(word, (mind(word) & ~(0xffffu << shift)) | (((percept.tick + LONG_AGO) & 0xffffu) << shift));
}

const LONG_AGO = 1000u;

// At most LONG_AGO, which is also the answer of an agent with no trail.
fn ticks_since_visit(cell: Cell) -> u32 {
    if !KEEPS_TRAIL {
        return LONG_AGO;
    }
    let stamp = mind(MIND_TRAIL + trail_entry(cell) / 2u) >> (16u * (trail_entry(cell) & 1u));
    return min((percept.tick + LONG_AGO - stamp) & 0xffffu, LONG_AGO);
}
