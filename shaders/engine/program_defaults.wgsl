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
