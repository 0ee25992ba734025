// Whom an invocation is working for, and its keyed random numbers.

// The replica's place in the batch.
var<private> replica: u32;
var<private> now: u32;
var<private> tick_key: vec2<u32>;
// The agent's id within its replica.
var<private> me: u32;
// Its place in the batch.
var<private> agent_row: u32;

fn header(word: u32) -> u32 {
    return headers_load(replica * HEADER_WORDS + word);
}

fn set_header(word: u32, value: u32) {
    headers_store(replica * HEADER_WORDS + word, value);
}

fn enter_replica(index: u32) {
    replica = index;
    now = header(HEADER_TICK);
    tick_key = vec2(header(HEADER_KEY), header(HEADER_KEY + 1u));
}

// Replicas keep their own clocks where a search may hold one of them up.
fn is_due() -> bool {
    return !CAN_STALL || now < params.until;
}

fn start_tick(tick: u32) {
    let replica_key = scramble((params.first_replica + replica) ^ params.seed_low);
    let first = scramble((replica_key + tick * GOLDEN) ^ params.seed_high);
    set_header(HEADER_TICK, tick);
    set_header(HEADER_KEY, first);
    set_header(HEADER_KEY + 1u, scramble(first + replica_key));
}

const GOLDEN = 0x9e3779b9u;

// The multipliers are those of Chris Wellons's hash prospector.
fn scramble(input: u32) -> u32 {
    var x = input;
    x = (x ^ (x >> 16u)) * 0x21f0aaadu;
    x = (x ^ (x >> 15u)) * 0x735a2d97u;
    return x ^ (x >> 15u);
}

// A stream's purpose keeps its draws apart from every other's.
const FOR_PROGRAM = 0u;
const FOR_SENSOR = 1u;
const FOR_SENSOR_NOISE = 2u;
const FOR_GENERATING_CELL = 3u;
const FOR_GENERATING_AGENT = 4u;
const FOR_GENERATING_REPLICA = 5u;
const FOR_PLACING = 6u;
const FOR_AIMING = 7u;
const FOR_ACTING = 8u;
const FOR_ENDING_TICK = 9u;
const FOR_STRIKING = 10u;
const FOR_EVOLVING = 11u;

fn stream_key(purpose: u32, entity: u32) -> u32 {
    var salt = 0u;
    if purpose == FOR_SENSOR || purpose == FOR_SENSOR_NOISE {
        salt = params.sensor_salt;
    } else if purpose >= FOR_AIMING {
        salt = params.transition_salt;
    }
    return scramble(tick_key.x + entity * GOLDEN) ^ (tick_key.y + salt + purpose * 0x632be5abu);
}

fn keyed_draw(key: u32, draw: u32) -> u32 {
    return scramble(key + draw * GOLDEN);
}

var<private> open_stream_key: u32;
var<private> draws_made: u32;

fn open_stream(purpose: u32, entity: u32) {
    open_stream_key = stream_key(purpose, entity);
    draws_made = 0u;
}

// Software Vulkan ends every loop early once a shader has looped 65,535 times, and says nothing.
// A loop that should go round twice tells whether that has happened.
fn check_loops_ran() {
    if ON_GPU {
        var rounds = 0u;
        for (var i = 0u; i < params.two; i++) {
            rounds = rounds * 3u + 1u;
        }
        if rounds != 4u {
            headers_store(HEADER_FAULT, FAULT_LOOP_CUT);
        }
    }
}

var<private> mind_row: u32;
var<private> scratch_slot: u32;
var<private> is_preparing: bool;

const NO_WORK = 0xffffffffu;

// A GPU counts a dispatch's invocations from 0, and rounds their number up to whole workgroups.
fn in_batch(invocation: u32) -> u32 {
    return select(0u, params.first, ON_GPU) + invocation;
}

// For a pass with `width` invocations a replica: enters the replica, and says which of them this is.
fn enter_pass(invocation: u32, width: u32) -> u32 {
    if ON_GPU && invocation >= params.count {
        return NO_WORK;
    }
    enter_replica(in_batch(invocation) / width);
    return in_batch(invocation) % width;
}

fn enter_agent(invocation: u32) -> bool {
    me = enter_pass(invocation, AGENTS);
    agent_row = in_batch(invocation);
    return !ON_GPU || me != NO_WORK;
}

// The last episode is left as it ended, to be measured.
fn starts_episode() -> bool {
    return episode_tick() == 0u && now != TICKS;
}

fn is_redrawing() -> bool {
    return header(HEADER_ADVANCED) != 0u && starts_episode();
}

fn is_evolving() -> bool {
    return header(HEADER_ADVANCED) != 0u && episode_tick() != 0u;
}
