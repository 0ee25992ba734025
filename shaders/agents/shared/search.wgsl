// A search over situations within a window centred on the agent: breadth-first, or A* in a GUIDED world.
// All of its state is in scratch, so it can stop after any step and go on in a later dispatch.
// The program declares SEARCH_NOTES and NODE_NOTES: words of its own, for the search and for each node.

const SEARCH_STATES = WINDOW_WIDTH * WINDOW_HEIGHT * FACINGS * HELD_STATES;
// A* may queue a situation twice, and a second search may be stacked on the first.
const SEARCH_NODES = SEARCH_STATES * select(1u, 2u, GUIDED) + 256u;

const SEARCH_THOUGHT = 0u;
const SEARCH_FIRST = 1u;
const SEARCH_END = 2u;
// The next node of a breadth-first search, or the estimate that A* has reached.
const SEARCH_CURSOR = 3u;
// Estimates in the queue span three values, so A* needs four stacks and no heap.
const SEARCH_STACKS = 4u;
const SEARCH_SUCCESSORS = 8u;
const SEARCH_NOTE = 9u;
// For each situation, its node. An entry counts only if that node points back, so it is never cleared.
const SEARCH_INDEX = SEARCH_NOTE + SEARCH_NOTES;
const SEARCH_NODE = SEARCH_INDEX + SEARCH_STATES;

const NODE_STATE = 0u;
const NODE_PARENT = 1u;
// Steps from the start, above the last action in the low byte.
const NODE_ROUTE = 2u;
const NODE_BELOW = 3u;
const NODE_NOTE = NODE_BELOW + u32(GUIDED);
const NODE_WORDS = NODE_NOTE + NODE_NOTES;
const SCRATCH_WORDS = select(0u, SEARCH_NODE + SEARCH_NODES * NODE_WORDS, SEARCHES);

const NO_NODE = 0xffffffffu;
// Marks the state of a node that does not settle its situation: a better way there may still be queued.
const TENTATIVE = 0x80000000u;

// Clamping the node once spares `scratch` a clamp for each of its words.
fn node_start(node: u32) -> u32 {
    return SEARCH_NODE + min(node, SEARCH_NODES - 1u) * NODE_WORDS;
}

fn node_word(node: u32, word: u32) -> u32 {
    return scratch(node_start(node) + word);
}

fn set_node_word(node: u32, word: u32, value: u32) {
    set_scratch(node_start(node) + word, value);
}

fn note(index: u32) -> u32 {
    return scratch(SEARCH_NOTE + index);
}

fn set_note(index: u32, value: u32) {
    set_scratch(SEARCH_NOTE + index, value);
}

var<private> search_origin: Cell;
// Breadth-first, the start's successors are rotated by this many 65,536ths of their number, so that
// a population favours no direction.
var<private> habit: u32;

// Breaks ties between actions from one situation: a number below 65,536, which differs between agents.
fn liking(action: Action) -> u32 {
    let mixed = (habit + action * 0x632be5abu) * 0x9e3779b9u;
    return ((mixed ^ (mixed >> 15u)) * 0x9e3779b9u) >> 16u;
}

// Borrows scratch and says, as `borrow_scratch` does, what is in it.
fn enter_search() -> u32 {
    search_origin = window_around(percept.situation.at);
    let found = borrow_scratch();
    if found == SCRATCH_FRESH {
        set_scratch(SEARCH_THOUGHT, 0u);
    }
    return found;
}

fn in_search_window(cell: Cell) -> bool {
    return in_window(wrapped(cell - search_origin));
}

fn state_of(place: Situation) -> u32 {
    let local = vec2<u32>(wrapped(place.at - search_origin));
    let cell = local.y * WINDOW_WIDTH + local.x;
    return (cell * FACINGS + place.facing % FACINGS) * HELD_STATES + place.held % HELD_STATES;
}

fn situation_of(state: u32) -> Situation {
    let cell = state / (FACINGS * HELD_STATES);
    let at = wrapped(search_origin + Cell(vec2(cell % WINDOW_WIDTH, cell / WINDOW_WIDTH)));
    return Situation(at, state / HELD_STATES % FACINGS, state % HELD_STATES);
}

fn node_situation(node: u32) -> Situation {
    return situation_of(node_word(node, NODE_STATE) & ~TENTATIVE);
}

fn node_steps(node: u32) -> u32 {
    return node_word(node, NODE_ROUTE) >> 8u;
}

// Starts from a situation and returns its node, which is `first`. The nodes below that are left alone.
fn start_search(start: Situation, first: u32) -> u32 {
    set_scratch(SEARCH_FIRST, first);
    set_scratch(SEARCH_END, first);
    set_scratch(SEARCH_CURSOR, select(first, distance_to_goal(start), GUIDED));
    for (var i = 0u; i < 4u && GUIDED; i++) {
        set_scratch(SEARCH_STACKS + i, NO_NODE);
    }
    return reach(NO_NODE, 0u, WAIT, start, false);
}

// Queues a situation unless it has been reached as quickly. Returns the new node, or NO_NODE.
fn reach(parent: u32, steps: u32, action: Action, place: Situation, tentative: bool) -> u32 {
    let state = state_of(place);
    let first = scratch(SEARCH_FIRST);
    let node = scratch(SEARCH_END);
    let known = scratch(SEARCH_INDEX + state);
    let is_known = known - first < node - first && node_word(known, NODE_STATE) == state;
    if (is_known && (!GUIDED || node_steps(known) <= steps)) || node >= SEARCH_NODES {
        return NO_NODE;
    }
    set_scratch(SEARCH_END, node + 1u);
    set_node_word(node, NODE_STATE, state | select(0u, TENTATIVE, tentative));
    set_node_word(node, NODE_PARENT, parent);
    set_node_word(node, NODE_ROUTE, (steps << 8u) | action);
    if !tentative {
        set_scratch(SEARCH_INDEX + state, node);
    }
    if GUIDED {
        let stack = SEARCH_STACKS + ((steps + distance_to_goal(place)) & 3u);
        set_node_word(node, NODE_BELOW, scratch(stack));
        set_scratch(stack, node);
    }
    return node;
}

// The next node to expand, which counts as a step of thought, or NO_NODE when none is left.
fn next_node() -> u32 {
    var node = NO_NODE;
    let cursor = scratch(SEARCH_CURSOR);
    if GUIDED {
        var estimate = cursor;
        for (var i = 0u; i < 3u; i++) {
            estimate += u32(scratch(SEARCH_STACKS + (estimate & 3u)) == NO_NODE);
        }
        node = scratch(SEARCH_STACKS + (estimate & 3u));
        set_scratch(SEARCH_CURSOR, estimate);
        if node != NO_NODE {
            set_scratch(SEARCH_STACKS + (estimate & 3u), node_word(node, NODE_BELOW));
        }
    } else if cursor < scratch(SEARCH_END) {
        node = cursor;
        let successor = cursor - scratch(SEARCH_FIRST) - 1u;
        if successor == 0u {
            set_scratch(SEARCH_SUCCESSORS, scratch(SEARCH_END) - cursor);
        }
        let successors = scratch(SEARCH_SUCCESSORS);
        if successor < successors {
            let rotated = successor + ((habit * successors) >> 16u);
            node += select(rotated, rotated - successors, rotated >= successors) - successor;
        }
        set_scratch(SEARCH_CURSOR, cursor + 1u);
    }
    set_scratch(SEARCH_THOUGHT, scratch(SEARCH_THOUGHT) + u32(node != NO_NODE));
    return node;
}
