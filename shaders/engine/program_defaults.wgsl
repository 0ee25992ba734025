// What a program need not declare. Each paragraph is used unless the program declares its name.

// Whether the agent keeps a belief. If so, `decide` calls `update_belief` once a tick.
const BELIEVES = false;

// Whether the belief includes where the agent has lately stood.
const KEEPS_TRAIL = false;

const MEMORY_WORDS = 0u;

const SCRATCH_WORDS = 0u;

const TABLE_WORDS = 0u;

const PREPARE_ROUNDS = 0u;

const PREPARE_WIDTH = 0u;

fn prepare(round_index: u32, item: u32) {}

// The rest are asked by the inspector, after `decide`.
fn advice_followed() -> Advice {
    return Advice();
}

fn steps_ahead() -> u32 {
    return 0u;
}

fn step_ahead(index: u32) -> Action {
    return WAIT;
}

// An index into the manifest's goals, if there is a plan and it serves one.
fn goal_pursued() -> u32 {
    return 0xffffffffu;
}

fn expected_utility(action: Action) -> i32 {
    return NO_UTILITY;
}

// Set by the inspector.
const EXPLANATION_WORDS = 0u;
