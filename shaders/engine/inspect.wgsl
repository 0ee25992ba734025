// Makes one agent's next decision on a copy of its replica, and has it explain itself.

@compute @workgroup_size(64)
fn inspect() {
    me = params.round;
    if me - FIRST_AGENT >= POPULATION {
        return;
    }
    enter_replica(0u);
    agent_row = me;
    mind_row = me - FIRST_AGENT;
    body = body_of(agent_row);
    let was_busy = is_busy();
    perceive();
    open_stream(FOR_PROGRAM, me);
    let decision = decide();
    explain(select(kind_of(decision), THINKING, was_busy || is_busy()));
}
