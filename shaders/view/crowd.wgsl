// Keeps the cost of a crowd down: adds tiny agents up by pixel, or lists the larger ones that are in view.

@group(0) @binding(1) var<storage> history: array<Pose>;
@group(0) @binding(2) var<storage, read_write> sums: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> runs: array<u32>;
@group(0) @binding(4) var<storage, read_write> visible: array<u32>;
@group(0) @binding(5) var<storage, read_write> draws: array<vec4<u32>, 2>;

// Whole numbers add up alike in any order, so no population covers another.
@compute @workgroup_size(256)
fn splat(@builtin(global_invocation_id) id: vec3<u32>) {
    let pose = history[pose_index(min(id.x, scene.agents - 1u), 0u)];
    let at = to_pixels(place_of(pose)) - 0.5;
    if id.x >= scene.agents || any(at < vec2(-1.0)) || any(at > scene.viewport) {
        return;
    }
    let own = select(scene.wall.rgb, look_of(pose).colour.rgb, life_of(pose) <= FINISHED);
    let colour = vec4(vec3<u32>(255.0 * own), 1u);
    for (var corner = 0u; corner < 4u; corner++) {
        let pixel = floor(at) + vec2(f32(corner & 1u), f32(corner >> 1u));
        let share = 1.0 - abs(pixel - at);
        let weight = u32(AGENT_WEIGHT * share.x * share.y + 0.5);
        if weight > 0u && all(pixel >= vec2(0.0)) && all(pixel < scene.viewport) {
            let first = 4u * (u32(pixel.y) * u32(scene.viewport.x) + u32(pixel.x));
            for (var part = 0u; part < 4u; part++) {
                atomicAdd(&sums[first + part], colour[part] * weight);
            }
        }
    }
}

// The agents are cut into this many runs, so that the list keeps their order and the picture repeats.
const RUNS = 2048u;

fn run_start(run: u32) -> u32 {
    return min(run * ((scene.agents + RUNS - 1u) / RUNS), scene.agents);
}

fn is_near_view(pose: Pose, cells: f32) -> bool {
    let reach = scene.viewport / 2.0 + 2.0 * scene.agent_radius + 3.0 + cells * scene.scale;
    return all(abs(place_of(pose) - scene.centre) * scene.scale < reach);
}

// An agent out of view may have left its trail, or have its goal, in view.
fn is_visible(agent: u32) -> bool {
    return is_near_view(history[pose_index(agent, 0u)], f32(scene.history_filled))
        || (scene.draws_goal != 0u && is_near_view(history[goal_index(agent)], 0.0));
}

@compute @workgroup_size(256)
fn count_visible(@builtin(global_invocation_id) id: vec3<u32>) {
    var count = 0u;
    let end = run_start(id.x + 1u);
    for (var agent = run_start(id.x); agent < end; agent++) {
        count += u32(is_visible(agent));
    }
    runs[id.x] = count;
}

@compute @workgroup_size(256)
fn list_visible(@builtin(global_invocation_id) id: vec3<u32>) {
    var listed = 0u;
    if runs[id.x] == 0u && id.x != RUNS - 1u {
        return;
    }
    for (var run = 0u; run < id.x; run++) {
        listed += runs[run];
    }
    let end = run_start(id.x + 1u);
    for (var agent = run_start(id.x); agent < end; agent++) {
        if is_visible(agent) {
            visible[listed] = agent;
            listed++;
        }
    }
    if id.x == RUNS - 1u {
        // Two triangles for each agent, and for each step of each trail.
        draws[0] = vec4(6u * listed, 1u, 0u, 0u);
        draws[1] = vec4(6u * listed, max(scene.history_filled, 1u) - 1u, 0u, 0u);
    }
}
