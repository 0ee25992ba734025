// The wumpus world. Taking the gold or killing the wumpus changes only what the agent holds, so any
// number of agents can each play the same cave alone. `own` is what the last action caused, and the way out.

const OWN_WORDS = 2u;
const BUMP = 1;
const SCREAM = 2;

// The leftmost room of the bottom row.
fn entrance_rank() -> u32 {
    return start_rank(Cell(0, start_cell(START_CELLS - 1u).y));
}

const PAINTED_FACTS = 1u << PIT;

fn paint(fact: u32, cell: Cell, value: u32) {
    put(PIT, cell, value);
}

fn generate(cell: Cell) {
    // From 0 at the entrance, so that the other rooms are 1 and up.
    let room = (start_rank(cell) + START_CELLS - entrance_rank()) % START_CELLS;
    let others = max(START_CELLS - 1u, 1u);
    put(PIT, cell, u32(room > 0u && happens(settings.pit_chance)));
    put(WUMPUS, cell, u32(room == 1u + reduce(replica_random(0u), others)));
    put(GOLD, cell, u32(room == 1u + reduce(replica_random(1u), others)));
}

fn spawn() -> Metrics {
    body.at = start_cell(entrance_rank());
    body.facing = 1u;
    body.own.y = i32(pack_cell(body.at));
    return Metrics();
}

fn sense() {
    percept.signals = vec4(unpack_cell(u32(body.own.y)), i32(body.own.x == BUMP), i32(body.own.x == SCREAM));
    percept.cues &= ~(u32((body.held & HAS_GOLD) != 0u) << GLITTER);
}

fn aim(action: Action) -> Cell {
    return select(NOWHERE, body.at + compass(body.facing), action == FORWARD && !happens(settings.move_fails));
}

fn act(action: Action, cell: Cell, granted: bool) -> Metrics {
    var metrics: Metrics;
    if action == WAIT {
        return metrics;
    }
    metrics.actions = 1;
    body.own.x = select(0, BUMP, !granted && !same_cell(cell, NOWHERE));
    body.facing = turned(body.facing, action);
    if granted {
        body.at = cell;
        metrics.died = i32(holds(PIT, cell) || (holds(WUMPUS, cell) && (body.held & HAS_KILLED) == 0u));
        body.life = u32(metrics.died) * DIED;
    } else if action == GRAB && holds(GOLD, body.at) {
        body.held |= HAS_GOLD;
    } else if action == SHOOT && (body.held & HAS_SHOT) == 0u {
        metrics.arrows = 1;
        body.held |= HAS_SHOT;
        for (var room = body.at; !holds(WALL, room); room += compass(body.facing)) {
            if holds(WUMPUS, room) {
                body.held |= HAS_KILLED;
                body.own.x = SCREAM;
            }
        }
    } else if action == CLIMB && pack_cell(body.at) == u32(body.own.y) {
        metrics.gold = i32((body.held & HAS_GOLD) != 0u);
        body.life = FINISHED;
    }
    return metrics;
}
