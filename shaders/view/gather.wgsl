// Takes what is drawn of each agent from a frame into the history, and counts its visit.

@group(0) @binding(1) var<storage, read_write> history: array<Pose>;
@group(0) @binding(2) var<storage, read_write> visits: array<atomic<u32>>;
@group(0) @binding(3) var<storage> rows: array<u32>;
// The first agent in `rows`, and how many there are.
@group(0) @binding(4) var<uniform> part: vec4<u32>;

fn halves(word: u32) -> vec2<u32> {
    return vec2(word & 0xffffu, word >> 16u);
}

fn place_in(cell: vec2<u32>, within: vec2<u32>) -> vec2<u32> {
    return min(cell, scene.map - 1u) * 4096u + min(within, vec2(4095u));
}

@compute @workgroup_size(256)
fn gather(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= part.y {
        return;
    }
    let agent = part.x + id.x;
    let row = id.x * scene.agent_words;
    let cell = halves(rows[row + scene.cell_word]);
    let status = rows[row + scene.status_word];
    var within = vec2(2048u);
    if scene.is_continuous != 0u {
        within = halves(rows[row + scene.within_word]);
    }
    var population = 0u;
    for (var four = 0u; four < 4u; four++) {
        population += dot(vec4<u32>(vec4(agent) >= scene.population_ends[four]), vec4(1u));
    }
    let life = status & 3u;
    let facing = (status / max(scene.facing_bit, 1u)) & 3u;
    let marks = vec2(life | (facing << 2u), population) << vec2(PLACE_BITS);
    history[pose_index(agent, 0u)] = place_in(cell, within) | marks;
    if scene.draws_goal != 0u {
        let goal = vec2(rows[row + scene.own_word], rows[row + scene.own_word + 1u]);
        history[goal_index(agent)] = place_in(goal, vec2(2048u));
    }
    if scene.counts_visit != 0u && life == ACTIVE {
        let count = atomicAdd(&visits[visits_index(cell)], 1u) + 1u;
        if count > atomicLoad(&visits[0]) {
            atomicMax(&visits[0], count);
        }
    }
}
