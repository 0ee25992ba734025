// A plan found by search: keeping it, following it, and the policy for giving it up.
// The program declares PLANNER_WORDS of its own, and `still_serves`.

// A longer route is cut here, and planned again from where the kept part ends.
const PLAN_STEPS = select(32u, min(SEARCH_STATES, 4096u), population.memory == 0u);
const REPLAN_WHEN_BROKEN = 0u;
const REPLAN_NEVER = 1000000u;
const LONGEST_REST = 32u;
const LONG_PLAN = 8u;

// Situations take two words.
const PLAN_LENGTH = PLANNER_WORDS;
const PLAN_DONE = PLAN_LENGTH + 1u;
const PLAN_BEFORE_STEP = PLAN_DONE + 1u;
const PLAN_AFTER_STEP = PLAN_BEFORE_STEP + 2u;
const PLAN_TARGET = PLAN_AFTER_STEP + 2u;
const PLAN_LAST_ACTION = PLAN_TARGET + 2u;
const PLAN_PURPOSE = PLAN_LAST_ACTION + 1u;
const PLAN_IS_STEPPING = PLAN_PURPOSE + 1u;
const PLAN_FAILURES = PLAN_IS_STEPPING + 1u;
const PLAN_REST_UNTIL = PLAN_FAILURES + 1u;
const PLAN_HABIT = PLAN_REST_UNTIL + 1u;
const PLAN_ACTIONS = PLAN_HABIT + 1u;
const MEMORY_WORDS = select(0u, PLAN_ACTIONS + (PLAN_STEPS + 3u) / 4u, SEARCHES);

fn remember_situation(word: u32, place: Situation) {
    set_memory(word, pack_cell(place.at));
    set_memory(word + 1u, place.facing | (place.held << 2u));
}

fn remembered_situation(word: u32) -> Situation {
    let pose = memory(word + 1u);
    return Situation(unpack_cell(memory(word)), (pose & 3u) % FACINGS, (pose >> 2u) % HELD_STATES);
}

fn planned_action(index: u32) -> Action {
    return (memory(PLAN_ACTIONS + index / 4u) >> (8u * (index & 3u))) & 0xffu;
}

fn set_planned_action(index: u32, action: Action) {
    if index < PLAN_STEPS {
        let word = PLAN_ACTIONS + index / 4u;
        let shift = 8u * (index & 3u);
        set_memory(word, (memory(word) & ~(0xffu << shift)) | (action << shift));
    }
}

// Makes the plan the route to a node and one more action. `purpose` is kept for `still_serves`.
// Returns true if the thought has taken world time.
fn adopt_plan(last_node: u32, last_action: Action, purpose: u32) -> bool {
    set_memory(PLAN_DONE, 0u);
    set_memory(PLAN_LENGTH, 0u);
    if last_node == NO_NODE {
        // Searching again at once would mostly fail again, so a long search earns a rest.
        let failures = min(memory(PLAN_FAILURES) + 1u, min(scratch(SEARCH_THOUGHT) / 16u, LONGEST_REST));
        set_memory(PLAN_FAILURES, failures);
        set_memory(PLAN_REST_UNTIL, percept.tick + failures);
    } else {
        set_memory(PLAN_FAILURES, 0u);
        set_memory(PLAN_REST_UNTIL, 0u);
        set_memory(PLAN_LENGTH, node_steps(last_node) + 1u);
        set_memory(PLAN_LAST_ACTION, last_action);
        set_memory(PLAN_PURPOSE, purpose);
        remember_situation(PLAN_TARGET, node_situation(last_node));
        set_planned_action(node_steps(last_node), last_action);
        for (var node = last_node; node != 0u; node = node_word(node, NODE_PARENT)) {
            set_planned_action(node_steps(node) - 1u, kind_of(node_word(node, NODE_ROUTE)));
        }
    }
    return spend_thought(scratch(SEARCH_THOUGHT), last_node != NO_NODE);
}

// Counts the last step if it worked. One that went nowhere is tried again; one that strayed ends the plan.
fn review_step() {
    if memory(PLAN_IS_STEPPING) != 0u {
        set_memory(PLAN_IS_STEPPING, 0u);
        if same_situation(situation(), remembered_situation(PLAN_AFTER_STEP)) {
            set_memory(PLAN_DONE, memory(PLAN_DONE) + 1u);
        } else if !same_situation(situation(), remembered_situation(PLAN_BEFORE_STEP)) {
            set_memory(PLAN_LENGTH, 0u);
        }
    }
}

var<private> is_yielding: bool;

fn must_plan(news: bool) -> bool {
    // An agent keeps its habit, because breaking ties the same way each time sweeps an area tidily.
    // The draw is made in every call, so that later ones do not depend on how the search was sliced.
    let luck = random();
    habit = select(memory(PLAN_HABIT), (luck >> 16u) | 1u, memory(PLAN_HABIT) == 0u);
    set_memory(PLAN_HABIT, habit);
    if is_resuming() {
        return true;
    }
    // A plan that was paid for in world time gets its first step, or a slow thinker would never move.
    let is_untried = memory(PLAN_IS_STEPPING) == 0u;
    review_step();
    let done = memory(PLAN_DONE);
    let length = memory(PLAN_LENGTH);
    if done >= min(length, PLAN_STEPS) {
        return news || percept.tick >= memory(PLAN_REST_UNTIL);
    }
    let action = planned_action(done);
    let is_stuck = done + 1u < length && same_situation(predict(situation(), action, 0u).next, situation());
    if RIVALS && is_stuck && length - done > LONG_PLAN && (nearby(AGENT) & PATCH_BESIDE) != 0u {
        // The rival may move on, and then a long search has been saved.
        is_yielding = luck % 4u != 0u;
        return !is_yielding;
    }
    if is_stuck || population.replan == REPLAN_NEVER {
        return is_stuck;
    }
    if population.replan != REPLAN_WHEN_BROKEN {
        return done >= population.replan;
    }
    let is_news = news && !is_untried;
    let last = remembered_situation(PLAN_TARGET);
    let serves = still_serves(last, memory(PLAN_LAST_ACTION), memory(PLAN_PURPOSE), is_news);
    return !serves || (is_news && done + 2u < length);
}

fn next_step() -> Action {
    if is_yielding {
        return WAIT;
    }
    if memory(PLAN_DONE) >= memory(PLAN_LENGTH) {
        return without_plan();
    }
    let action = planned_action(memory(PLAN_DONE));
    remember_situation(PLAN_BEFORE_STEP, situation());
    remember_situation(PLAN_AFTER_STEP, predict(situation(), action, 0u).next);
    set_memory(PLAN_IS_STEPPING, 1u);
    return intend(action);
}

fn without_plan() -> Action {
    if RIVALS && FIRST_MOVE > 0u && (nearby(AGENT) & PATCH_BESIDE) != 0u && open_moves() != 0u {
        // Two agents that block each other would otherwise both wait for ever.
        return one_of(open_moves(), random());
    }
    return select(WAIT, GIVE_UP, STATIC && !RIVALS);
}

fn steps_ahead() -> u32 {
    if !SEARCHES {
        return 0u;
    }
    return max(min(memory(PLAN_LENGTH), PLAN_STEPS), memory(PLAN_DONE)) - memory(PLAN_DONE);
}

fn step_ahead(index: u32) -> Action {
    return planned_action(memory(PLAN_DONE) + index);
}
