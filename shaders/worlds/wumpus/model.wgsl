// What the designer of a cave explorer knows. The signals are the entrance's x and y, bump and scream.

const FACINGS = 4u;
const HAS_GOLD = 1u;
const HAS_SHOT = 2u;
const HAS_KILLED = 4u;
const HELD_STATES = 8u;

fn prior(fact: u32) -> Chance {
    return select(select(0u, CERTAIN / max(PASSABLE - 1u, 1u), fact > AGENT), assumed.pit_chance, fact == PIT);
}

fn turned(facing: u32, action: Action) -> u32 {
    return (facing + u32(action == TURN_RIGHT) + 3u * u32(action == TURN_LEFT)) & 3u;
}

fn danger(cell: Cell, held: u32) -> Chance {
    return either(chance_of(PIT, cell), select(chance_of(WUMPUS, cell), 0u, (held & HAS_KILLED) != 0u));
}

fn most_gain() -> Metrics {
    var metrics: Metrics;
    metrics.gold = 1;
    return metrics;
}

// As intended; the agent was wrong about the room; the step failed.
const OUTCOMES = 3u;

fn predict(here: Situation, action: Action, n: u32) -> Outcome {
    var outcome = unchanged(here, select(0u, CERTAIN, n == 0u));
    outcome.mistaken = n == 1u;
    outcome.metrics.actions = i32(action != WAIT);
    outcome.next.facing = turned(here.facing, action);
    if action == FORWARD {
        predict_step(here, n, &outcome);
    } else if action == GRAB {
        let there = select(0u, chance_of(GOLD, here.at), (here.held & HAS_GOLD) == 0u);
        outcome.chance = array(there, CERTAIN - there, 0u)[n];
        if n == 0u {
            outcome.next.held |= HAS_GOLD;
            outcome.change = change_at(GOLD, here.at, 0u);
            outcome.later.gold = 1;
        }
    } else if action == SHOOT && (here.held & HAS_SHOT) == 0u {
        predict_shot(here, n, &outcome);
    } else if action == CLIMB && same_cell(here.at, percept.signals.xy) {
        outcome.life = FINISHED;
        outcome.metrics.gold = i32((here.held & HAS_GOLD) != 0u);
    }
    return outcome;
}

fn predict_step(here: Situation, n: u32, outcome: ptr<function, Outcome>) {
    let ahead = here.at + compass(here.facing);
    if !is_blocked(ahead) {
        let moves = CERTAIN - assumed.move_fails;
        let risk = danger(ahead, here.held);
        // However small, a risk must not be rounded away.
        let dies = min(max(both(risk, moves), u32(risk > 0u)), moves);
        (*outcome).chance = array(moves - dies, dies, assumed.move_fails)[n];
        (*outcome).next.at = select(ahead, here.at, n == 2u);
        (*outcome).life = select(ACTIVE, DIED, n == 1u);
        (*outcome).metrics.died = i32(n == 1u);
    }
}

// Hit or miss, the line of flight is then free of the wumpus. The likelier of the two is the intended one.
fn predict_shot(here: Situation, n: u32, outcome: ptr<function, Outcome>) {
    let stride = compass(here.facing);
    var hits = 0u;
    var length = 0u;
    for (var room = here.at + stride; believed(WALL, room) == 0u; room += stride) {
        hits = min(hits + chance_of(WUMPUS, room), CERTAIN);
        length += 1u;
        if PASSABLE < WIDTH * HEIGHT && is_new(room) {
            // An unseen wall may stop the arrow here.
            break;
        }
    }
    let is_hit = (hits >= CERTAIN / 2u) == (n == 0u);
    (*outcome).chance = select(select(CERTAIN - hits, hits, is_hit), 0u, n == 2u);
    (*outcome).next.held |= HAS_SHOT | select(0u, HAS_KILLED, is_hit);
    (*outcome).metrics.arrows = 1;
    // A blind shot teaches too little to be worth a planner's attention.
    if hits >= CERTAIN / 4u {
        (*outcome).change = Change(WUMPUS, 0u, here.at + stride, stride, length);
    }
}

// Bring the gold out; else see a new room; else clear one that only the wumpus makes unsafe; else leave.
const GOALS = 4u;

fn is_conceivable(goal: u32) -> bool {
    return goal > 0u || ACCESSIBLE || feels(GLITTER) || (situation().held & HAS_GOLD) != 0u;
}

fn meets(goal: u32, action: Action, outcome: Outcome) -> bool {
    switch goal {
        case 0u {
            return outcome.metrics.gold != 0;
        }
        case 1u {
            return action == FORWARD && is_new(outcome.next.at);
        }
        case 2u {
            let ahead = outcome.change.at;
            let may_clear = action == SHOOT && outcome.change.fact == WUMPUS && !ACCESSIBLE;
            return may_clear && chance_of(WUMPUS, ahead) > 0u && chance_of(PIT, ahead) == 0u;
        }
        default {
            return outcome.life == FINISHED;
        }
    }
}

// Grab what glitters; climb out when done or hemmed in; head for the safe room that has gone longest
// unvisited or, when done, one nearer the way out; where no room is known to be safe, chance a retreat.
fn rules() -> Advice {
    let here = situation();
    let entrance = percept.signals.xy;
    let is_done = (here.held & HAS_GOLD) != 0u || percept.tick > 6u * PASSABLE;
    var best_appeal = 0u;
    var best = 0u;
    for (var direction = 0u; direction < 4u; direction++) {
        let room = here.at + compass(direction);
        let leads_home = cells_apart(room, entrance) < cells_apart(here.at, entrance) && is_done;
        let is_safe_room = !is_blocked(room) && danger(room, here.held) == 0u;
        let away = min(ticks_since_visit(room), select(LONG_AGO, 40u, is_done));
        let appeal = select(0u, 1u + away + select(0u, 30u, leads_home), is_safe_room);
        best = select(best | (u32(appeal == best_appeal) << direction), 1u << direction, appeal > best_appeal);
        best_appeal = max(best_appeal, appeal);
    }
    if feels(GLITTER) {
        rule = RULE_GRAB;
        return Advice(only(GRAB), 0u);
    }
    if same_cell(here.at, entrance) && (is_done || best_appeal == 0u) {
        rule = RULE_CLIMB;
        return Advice(only(CLIMB), 0u);
    }
    rule = select(RULE_RETREAT, RULE_SAFE_ROOM, best_appeal > 0u);
    let homeward = heading_for(moves_toward(here.at, entrance), here.facing);
    return Advice(select(0u, heading_for(best, here.facing), best_appeal > 0u), homeward);
}

// The action that goes, or begins to turn, toward one of a set of directions.
fn heading_for(directions: u32, facing: u32) -> u32 {
    let relative = (directions * 17u) >> facing;
    let turns = select(0u, only(TURN_RIGHT), (relative & 6u) != 0u) | select(0u, only(TURN_LEFT), (relative & 8u) != 0u);
    return select(turns, only(FORWARD), (relative & 1u) != 0u);
}
