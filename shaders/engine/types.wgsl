// The words that worlds, models and programs share.

// (0, 0) is the upper left; x grows east and y south.
alias Cell = vec2<i32>;
const NOWHERE = Cell(-1, -1);

const MAP_SIZE = vec2(i32(WIDTH), i32(HEIGHT));

// Where the map WRAPS, its opposite edges are joined, and every cell is on it.
fn on_map(cell: Cell) -> bool {
    return WRAPS || (u32(cell.x) < WIDTH && u32(cell.y) < HEIGHT);
}

fn wrapped(cell: Cell) -> Cell {
    if WRAPS {
        return Cell(vec2<u32>(cell + 64 * MAP_SIZE) % vec2<u32>(MAP_SIZE));
    }
    return cell;
}

// The shortest way from one cell to another.
fn way_to(here: Cell, there: Cell) -> vec2<i32> {
    let half = select(vec2(0), MAP_SIZE / 2, WRAPS);
    return wrapped(there - here + half) - half;
}

fn same_cell(a: Cell, b: Cell) -> bool {
    return ((a.x ^ b.x) | (a.y ^ b.y)) == 0;
}

fn cells_apart(a: Cell, b: Cell) -> u32 {
    let way = abs(way_to(a, b));
    return u32(way.x + way.y);
}

fn pack_cell(cell: Cell) -> u32 {
    return (u32(cell.x) & 0xffffu) | (u32(cell.y) << 16u);
}

fn unpack_cell(word: u32) -> Cell {
    return Cell(i32(word << 16u) >> 16u, i32(word) >> 16u);
}

// Directions 0 to 3 are north, east, south and west.
fn compass(direction: u32) -> vec2<i32> {
    // Each byte holds four offsets plus one, in two bits each.
    let shift = 2u * (direction & 3u);
    return vec2(i32((0x19u >> shift) & 3u), i32((0x64u >> shift) & 3u)) - 1;
}

// A probability, as a share of CERTAIN.
alias Chance = u32;
const CERTAIN = 1u << 30u;

// Exact to 1 part in 32,768 of the value.
fn scaled(value: i32, chance: Chance) -> i32 {
    let share = i32((chance + 0x4000u) >> 15u);
    return (value >> 15u) * share + (((value & 0x7fff) * share) >> 15u);
}

fn both(a: Chance, b: Chance) -> Chance {
    return u32(scaled(i32(a), b));
}

fn either(a: Chance, b: Chance) -> Chance {
    return min(a + b - both(a, b), CERTAIN);
}

// The chance of the first of two exclusive cases, given their weights.
fn share_of(first: u32, second: u32) -> Chance {
    let total = first + second;
    let spare = max(countLeadingZeros(total), 15u) - countLeadingZeros(total);
    return (((first >> spare) << 15u) / max(total >> spare, 1u)) << 15u;
}

// Settings of the kind "fraction", positions within a cell, speeds and turns count in 4,096ths.
const UNIT = 4096u;

// The low byte is the kind: WAIT, or one of the manifest's actions. Continuous moves add a heading and a speed.
alias Action = u32;
const WAIT = 0u;
// Ends the agent's run where the world allows that, and otherwise waits.
const GIVE_UP = 254u;
// A program with scratch returns this when its slice is used up or the scratch is taken, and only then.
// It is called again in the same tick.
const THINKING = 255u;
const FIRST_ACTION = select(1u, WAIT, CAN_WAIT);

fn kind_of(action: Action) -> u32 {
    return action & 0xffu;
}

const ACTIVE = 0u;
const FINISHED = 1u;
const DIED = 2u;

// All that planning needs to know about an agent itself.
struct Situation {
    at: Cell,
    facing: u32,
    held: u32,
}

fn same_situation(a: Situation, b: Situation) -> bool {
    return same_cell(a.at, b.at) && ((a.facing ^ b.facing) | (a.held ^ b.held)) == 0u;
}

// Cells are seen through `see` and `see_row`; this is the rest of what an agent senses.
struct Percept {
    situation: Situation,
    within_cell: vec2<i32>,
    range: u32,
    // Bit n is set where the manifest's cue n is felt.
    cues: u32,
    // Whatever else the world tells the agent.
    signals: vec4<i32>,
    // Both count within the episode, or the run if there are no episodes.
    tick: u32,
    ticks_left: u32,
}

var<private> percept: Percept;

struct Fact {
    // The first of its bit planes: in the terrain if it is fixed, else in the replica.
    plane: u32,
    // The same, in an agent's belief.
    belief_plane: u32,
    bits: u32,
    fixed: bool,
    hidden: bool,
    unique: bool,
}

const WALL = 0u;
const AGENT = 1u;

struct Cue {
    cause: u32,
    here: bool,
    beside: bool,
}

// Agents are in each other's way.
const RIVALS = EXCLUSIVE && AGENTS > 1u;

fn low_bits(count: u32) -> u32 {
    return select((1u << (count & 31u)) - 1u, 0xffffffffu, count >= 32u);
}

// The 32 bits that start `shift` bits into a pair of words.
fn funnel(low: u32, high: u32, shift: u32) -> u32 {
    return (low >> shift) | (high * (2u << (31u - shift)));
}
