// Sugarscape, chapter II. `own` is vision, metabolism, wealth, and the ticks left to live, which are
// negative for a replacement that has yet to be given a site.

const OWN_WORDS = 4u;
const WRAPS = true;
// The book's agents move in turn, so each gets the best site that is left. Retries come close to that.
const RETRIES = 3u;
const STRIKE_CHANCE = select(0u, CERTAIN, settings.regrowth > 0u);

const PAINTED_FACTS = 1u << SUGAR;

fn paint(fact: u32, cell: Cell, value: u32) {
    put(SUGAR, cell, value);
}

fn generate(cell: Cell) {
    put(SUGAR, cell, fact_at(CAPACITY, cell));
}

fn evolve(cell: Cell) {
    let sugar = fact_at(SUGAR, cell);
    if sugar < fact_at(CAPACITY, cell) {
        put(SUGAR, cell, min(sugar + settings.regrowth, fact_at(CAPACITY, cell)));
    }
}

fn spawn() -> Metrics {
    body.own.x = i32(random_between(settings.least_vision, settings.most_vision));
    body.own.y = i32(random_between(settings.least_metabolism, settings.most_metabolism));
    body.own.z = i32(random_between(settings.least_endowment, settings.most_endowment));
    body.own.w = i32(random_between(settings.least_lifetime, settings.most_lifetime));
    var metrics: Metrics;
    metrics.wealth = body.own.z;
    return metrics;
}

fn sense() {
    percept.range = u32(body.own.x);
    percept.signals = body.own;
}

fn aim(action: Action) -> Cell {
    if body.own.w >= 0 {
        return wrapped(body.at + jump(action, body.own.x));
    }
    var site = body.at;
    for (var attempt = 0u; attempt < 16u && holds(AGENT, site); attempt++) {
        site = start_cell(random_below(START_CELLS));
    }
    return site;
}

fn act(action: Action, cell: Cell, granted: bool) -> Metrics {
    walk(action, cell, granted);
    body.own.w = abs(body.own.w) - i32(settings.replacement);
    var metrics = harvest(i32(fact_at(SUGAR, body.at)), body.own.y, body.own.z, body.own.w == 0);
    put(SUGAR, body.at, 0u);
    body.own.z += metrics.wealth;
    if metrics.died != 0 && settings.replacement {
        metrics.wealth += spawn().wealth;
        body.own.w = -body.own.w;
    } else if metrics.died != 0 {
        body.life = DIED;
    }
    return metrics;
}
