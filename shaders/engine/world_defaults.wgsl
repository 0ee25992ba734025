// What a world need not declare. Each paragraph is used unless world.wgsl or model.wgsl declares its name.

// 4 if agents have a facing.
const FACINGS = 1u;

// How many values `held` can take.
const HELD_STATES = 1u;

// How many of `body.own` are used, up to 4.
const OWN_WORDS = 0u;

const GLOBAL_WORDS = 0u;

// Whether the map's opposite edges are joined. The world then passes cells through `wrapped`.
const WRAPS = false;

// How often in a tick, up to 3, an agent that is refused its cell may look again and choose anew.
const RETRIES = 0u;

// Whether `set_timer` is used.
const TIMERS = false;

// The chance in each tick that `evolve` is called on a cell.
const STRIKE_CHANCE = 0u;

// Whether `act` is told of GIVE_UP.
const CAN_GIVE_UP = false;

// How many starting states `starts = "enumerate"` takes the replicas through in turn, or 0 if it cannot.
const STARTING_STATES = 0u;

// Sets the facts of a passable cell at a redraw.
fn generate(cell: Cell) {}

// Finishes a new `body`, which already stands on a start cell of its own.
fn spawn() -> Metrics {
    return Metrics();
}

// Adds to `percept`.
fn sense() {}

// The cell that the action needs, or NOWHERE.
fn aim(action: Action) -> Cell {
    return NOWHERE;
}

// A cell's timer has rung, or it was struck.
fn evolve(cell: Cell) {}

// The facts that the visualiser's brush may change, a bit for each, as in `1u << FACT`.
const PAINTED_FACTS = 0u;

// Gives one of those a value on a passable cell, and keeps counts and timers in step. It runs alone.
fn paint(fact: u32, cell: Cell, value: u32) {}

// Runs alone after all agents have acted. Returns what to add to the shared metrics.
fn end_tick() -> Metrics {
    return Metrics();
}

// The chance of a fact on a cell about which nothing is known.
fn prior(fact: u32) -> Chance {
    return 0u;
}

// Ticks after which a sighting says nothing, or 0 if facts do not change by themselves.
const SIGHTING_LIFETIME = 0u;

// What `held` is believed to be now, for an agent that keeps evidence there.
fn track(believed_held: u32) -> u32 {
    return percept.situation.held;
}

// False for an action that, for this agent, is only another way to wait. Planners then pass it over.
fn is_available(action: Action) -> bool {
    return true;
}

// False where a goal plainly has no plan, which spares searching everywhere for one.
fn is_conceivable(goal: u32) -> bool {
    return true;
}

// Whether `distance_to_goal` is worth steering a search by.
const GUIDED = false;

// Never more than the actions still needed for goal 0, and changed by at most 1 by any action.
fn distance_to_goal(situation: Situation) -> u32 {
    return 0u;
}

// Whether `predict` depends on the map and the situation alone, so that one table of values serves all.
const MARKOV = false;
