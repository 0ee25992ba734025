// Where everything is stored. The host reads these constants back from the compiled module.

// A bit plane has a bit for each cell, and a margin of wall so that looking around needs no bounds test.
const MARGIN = max(2u, settings.sensor_range);
const PLANE_ROW_WORDS = (WIDTH + 2u * MARGIN + 31u) / 32u;
const PLANE_WORDS = PLANE_ROW_WORDS * (HEIGHT + 2u * MARGIN) + 1u;
const CELLS = WIDTH * HEIGHT;

// terrain, one for the whole run: the planes of fixed facts, a plane of the cells where agents may
// start, how many of those come before each of its words, the first cell of each fixed fact, and a start
// and a goal for each problem.
const TERRAIN_STARTS = FIXED_PLANES * PLANE_WORDS;
const TERRAIN_RANKS = TERRAIN_STARTS + PLANE_WORDS;
const TERRAIN_LANDMARKS = TERRAIN_RANKS + PLANE_WORDS;
const TERRAIN_PROBLEMS = TERRAIN_LANDMARKS + FACT_COUNT;
const TERRAIN_WORDS = TERRAIN_PROBLEMS + 2u * PROBLEMS;

// headers, a row for each replica. The words from HEADER_TICK on are state.
const HEADER_FAULT = 0u;
const FAULT_LOOP_CUT = 1u;
const FAULT_UNDECIDED = 2u;
const HEADER_STALLED = 1u;
const HEADER_ADVANCED = 2u;
const HEADER_KEY = 3u;
const HEADER_TICK = 5u;
const HEADER_OVER = 6u;
const HEADER_ACTIVE = 7u;
const HEADER_GLOBALS = 8u;
// Two words each, low then high.
const HEADER_METRICS = HEADER_GLOBALS + GLOBAL_WORDS;
const HEADER_WORDS = HEADER_METRICS + 2u * SHARED_METRICS;

// planes, a row for each replica: the facts that can change.
const PLANES_WORDS = CHANGING_PLANES * PLANE_WORDS;

// cells, a row for each replica: a timer for each cell, the wheels that find the due ones, and claims.
const REGION_CELLS = 1024u;
const REGIONS = select(0u, (CELLS + REGION_CELLS - 1u) / REGION_CELLS, TIMERS);
const WHEEL_SLOTS = min(256u, 1u << firstLeadingBit(CELLS));
const TIMER_WORDS = select(0u, CELLS, TIMERS);
// The rest of a timer's word is a link, which depends on scheduling and is not state.
const TIMER_STATE_BITS = 0xfffff800u;
const CELLS_WHEELS = TIMER_WORDS;
const CELLS_CLAIMS = CELLS_WHEELS + REGIONS * WHEEL_SLOTS;
const CELLS_WORDS = CELLS_CLAIMS + select(0u, CELLS, RIVALS);

// agents, a row for each agent of each replica.
const AGENT_CELL = 0u;
const AGENT_STATUS = 1u;
const STATUS_LIFE = 3u;
const STATUS_DECIDED = 4u;
const STATUS_THINKING = 8u;
const STATUS_FACING_SHIFT = 4u;
const STATUS_HELD_SHIFT = 8u;
const AGENT_ACTION = 2u;
const AGENT_TARGET = 3u;
const AGENT_STEPS = 4u;
const AGENT_METRICS = 5u;
// Two words, low then high.
const AGENT_THOUGHT = AGENT_METRICS + OWN_METRICS;
// Ticks, in UNITs, that the agent still owes for its thought.
const AGENT_BUSY = AGENT_THOUGHT + 2u;
// Where there are RETRIES: the tick in which the agent acts next, times 4, plus its refusals in that tick.
const AGENT_TURN = AGENT_BUSY + u32(!STATIC);
const AGENT_WITHIN_CELL = AGENT_TURN + u32(RETRIES > 0u);
const AGENT_OWN = AGENT_WITHIN_CELL + u32(!DISCRETE);
const AGENT_WORDS = AGENT_OWN + OWN_WORDS;

// minds, a row for each agent of one population.
const MIND_WORDS = BELIEF_WORDS + MEMORY_WORDS;

// scratch, a pool of slots that searches borrow. Word 0 names the borrower. The inspector's copy
// of a replica has one slot, which ends with an explanation.
const SLOT_EXPLANATION = select(0u, SCRATCH_WORDS + 1u, SCRATCH_WORDS > 0u);
const SLOT_WORDS = SLOT_EXPLANATION + EXPLANATION_WORDS;

// With fewer agents, handing one replica to several CPU threads costs more than it saves.
const SHARES_REPLICAS = ON_GPU || AGENTS >= 512u;

// How many invocations a pass has for each replica.
const STRIKE_ROW_WORDS = (WIDTH + 31u) / 32u;
const STRIKE_WIDTH = select(0u, STRIKE_ROW_WORDS * HEIGHT, STRIKE_CHANCE > 0u);
const CLEAR_WIDTH = max(PLANES_WORDS, CELLS_CLAIMS);
const GENERATE_WIDTH = select(0u, CELLS, CHANGING_PLANES > 1u);

// What the host tells each dispatch.
struct Params {
    first: u32,
    count: u32,
    first_slot: u32,
    first_replica: u32,
    until: u32,
    round: u32,
    seed_low: u32,
    seed_high: u32,
    sensor_salt: u32,
    transition_salt: u32,
    // Search steps that one dispatch may take.
    slice: u32,
    // Always 2, but no compiler can know.
    two: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
