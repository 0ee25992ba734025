// Searches its belief for the shortest safe plan to the first goal that has one, and follows it.
// use: search plan

const BELIEVES = true;
const SEARCHES = true;
const PLANNER_WORDS = 0u;

// The best plan so far ends with this action from this node, and meets this goal.
const FOUND_GOAL = 0u;
const FOUND_NODE = 1u;
const FOUND_ACTION = 2u;
// The search is over once it has a plan for this goal.
const HOPED_GOAL = 3u;
const SEARCH_NOTES = 4u;
const NODE_NOTES = 0u;

// A goal may lie beyond the window, so leaving it is the last resort.
const LEAVE_WINDOW = GOALS;

fn decide() -> Action {
    let news = update_belief();
    if must_plan(news) {
        if !search() {
            return THINKING;
        }
        if adopt_plan(note(FOUND_NODE), note(FOUND_ACTION), note(FOUND_GOAL)) {
            return WAIT;
        }
    }
    return next_step();
}

// Returns false if it has to go on in a later slice. One search serves all the goals.
fn search() -> bool {
    let scratch_state = enter_search();
    if scratch_state == SCRATCH_TAKEN {
        return false;
    }
    if scratch_state == SCRATCH_FRESH {
        start_search(situation(), 0u);
        set_note(FOUND_GOAL, LEAVE_WINDOW + 1u);
        set_note(FOUND_NODE, NO_NODE);
        set_note(HOPED_GOAL, first_conceivable_goal());
    }
    if note(HOPED_GOAL) == LEAVE_WINDOW && !WINDOW_MOVES {
        return true;
    }
    for (var i = 0u; i < slice_steps(); i++) {
        let node = next_node();
        if node == NO_NODE {
            return true;
        }
        expand(node);
        let found = note(FOUND_GOAL);
        if found <= note(HOPED_GOAL) || (GUIDED && found == LEAVE_WINDOW) {
            return true;
        }
    }
    return false;
}

fn first_conceivable_goal() -> u32 {
    for (var goal = 0u; goal < GOALS; goal++) {
        if is_conceivable(goal) {
            return goal;
        }
    }
    return LEAVE_WINDOW;
}

fn expand(node: u32) {
    let here = node_situation(node);
    for (var action = FIRST_ACTION; action < ACTIONS; action++) {
        if !is_available(action) {
            continue;
        }
        let outcome = predict(here, action, 0u);
        if outcome.chance == 0u || !is_safe(here, action) {
            continue;
        }
        let goal = first_goal_met(action, outcome);
        let ties = goal == note(FOUND_GOAL) && node == note(FOUND_NODE);
        if goal < note(FOUND_GOAL) || (ties && liking(action) > liking(note(FOUND_ACTION))) {
            set_note(FOUND_GOAL, goal);
            set_note(FOUND_NODE, node);
            set_note(FOUND_ACTION, action);
        }
        let leads_on = outcome.life == ACTIVE && !same_situation(outcome.next, here) && is_sure(here, action);
        if leads_on && in_search_window(outcome.next.at) {
            reach(node, node_steps(node) + 1u, action, outcome.next, false);
        }
    }
}

fn first_goal_met(action: Action, outcome: Outcome) -> u32 {
    var first = LEAVE_WINDOW + u32(!WINDOW_MOVES || in_search_window(outcome.next.at));
    for (var goal = GOALS; goal > 0u; goal--) {
        first = select(first, goal - 1u, meets(goal - 1u, action, outcome));
    }
    return first;
}

// A plan for a lesser goal is kept until there is news, since another search would find nothing better.
fn still_serves(last_situation: Situation, last_action: Action, goal: u32, news: bool) -> bool {
    if goal > 0u {
        return !news;
    }
    let outcome = predict(last_situation, last_action, 0u);
    return outcome.chance > 0u && meets(goal, last_action, outcome);
}

fn goal_pursued() -> u32 {
    return memory(PLAN_PURPOSE);
}
