// Inspection: each episode brings every agent a part, and each tick a fresh reading of it.
// `own.x` is 1 if the part is faulty.

const OWN_WORDS = 1u;

fn spawn() -> Metrics {
    body.own.x = i32(happens(settings.fault_chance));
    return Metrics();
}

fn sense() {
    percept.signals.x = body.own.x ^ i32(happens(settings.reading_error));
}

fn act(action: Action, cell: Cell, granted: bool) -> Metrics {
    let tick = episode_tick();
    // Waiting also brings a reading, so it costs as much, and the part passes when its time is up.
    let is_last = tick + 1u >= select(MOST_READINGS, settings.episode_length, action == WAIT);
    let verdict = select(action, select(RETEST, ACCEPT, is_last), action == WAIT || action == RETEST);
    if verdict != RETEST && action != WAIT {
        body.life = FINISHED;
    }
    return cost_of(verdict, body.own.x != 0);
}
