// Draws the agents that are in view, with their goals and trails, each on two triangles.

@group(0) @binding(1) var<storage> history: array<Pose>;
@group(0) @binding(2) var<storage> visible: array<u32>;

// A longer step between two frames is a jump, and leaves no trail.
const LONGEST_STEP = 6.5;

struct Sprite {
    @builtin(position) position: vec4<f32>,
    // In pixels from the middle of the agent, or the start of the step.
    @location(0) point: vec2<f32>,
    @location(1) @interpolate(flat) colour: vec4<f32>,
    // For a trail: where the step ends, and half its width.
    @location(2) @interpolate(flat) shape: vec4<f32>,
    @location(3) @interpolate(flat) pose: Pose,
}

fn sprite(origin: vec2<f32>, point: vec2<f32>, pose: Pose) -> Sprite {
    let look = look_of(pose);
    return Sprite(to_clip(origin + point), point, look.colour, look.shape, pose);
}

fn facing_way(pose: Pose) -> vec2<f32> {
    let angle = TAU * f32(facing_of(pose)) / 4.0;
    return vec2(sin(angle), -cos(angle));
}

@vertex
fn place_agent(@builtin(vertex_index) vertex: u32) -> Sprite {
    let pose = history[pose_index(visible[vertex / 6u], 0u)];
    let reach = select(1.5, 1.9, scene.facing_bit != 0u) * scene.agent_radius + 2.0;
    return sprite(to_pixels(place_of(pose)), corner_of(vertex) * reach, pose);
}

// Eyes tell a large agent from a fact of the same shape. They look the way that it faces.
fn eyes(point: vec2<f32>, pose: Pose) -> vec4<f32> {
    let radius = scene.agent_radius;
    let from_eye = point - radius * vec2(select(-0.29, 0.29, point.x > 0.0), -0.08);
    let gaze = facing_way(pose) * select(0.0, 0.09 * radius, scene.facing_bit != 0u);
    let pupil = inside(length(from_eye - gaze) - 0.11 * radius);
    let cover = inside(length(from_eye) - 0.22 * radius) * smoothstep(12.0, 14.0, radius);
    return vec4(vec3(1.0 - 0.9 * pupil), 1.0) * cover;
}

// A tick for an agent that has finished, and a cross for one that has died.
fn ending(point: vec2<f32>, life: u32) -> vec4<f32> {
    let at = point / scene.agent_radius;
    let knee = vec2(-0.1, 0.33);
    let tick = min(segment_distance(at, vec2(-0.38, 0.05), knee), segment_distance(at, knee, vec2(0.36, -0.25)));
    let cross = segment_distance(abs(at), vec2(0.0), vec2(0.36));
    return scene.ink * inside((select(cross, tick, life == FINISHED) - 0.1) * scene.agent_radius);
}

@fragment
fn paint_agent(agent: Sprite) -> @location(0) vec4<f32> {
    let life = life_of(agent.pose);
    let radius = scene.agent_radius;
    let edge = shape_distance(agent.point, agent.shape, radius);
    let outline = clamp(0.07 * radius, 1.0, 4.0) * smoothstep(2.0, 6.0, radius);
    var fill = agent.colour;
    var line = mix(fill, scene.ink, 0.8 * saturate(outline));
    if life != ACTIVE {
        line = mix(fill, scene.wall, select(0.7, 0.0, life == FINISHED));
        fill = mix(scene.floor, line, select(0.1, 0.3, life == FINISHED));
    }
    // A rim of floor sets the agent off from whatever it stands on.
    let rim = scene.floor * 0.7 * inside(edge - 1.6 * outline) * saturate(outline);
    var paint = over(mix(line, fill, inside(edge + 0.5 * outline)) * inside(edge - 0.5 * outline), rim);
    if life != ACTIVE {
        return over(ending(agent.point, life), paint) * select(0.65, 1.0, life == FINISHED);
    }
    if scene.facing_bit != 0u {
        let arrow = vec4(3.0, f32(facing_of(agent.pose)) / 4.0, 1.0, 0.5);
        let from_arrow = agent.point - 1.5 * radius * facing_way(agent.pose);
        paint = over(scene.ink * inside(shape_distance(from_arrow, arrow, 0.4 * radius)), paint);
    }
    return over(eyes(agent.point, agent.pose), paint);
}

@vertex
fn place_goal(@builtin(vertex_index) vertex: u32) -> Sprite {
    let agent = visible[vertex / 6u];
    let pose = history[pose_index(agent, 0u)];
    let reach = f32(life_of(pose) == ACTIVE) * (1.6 * scene.agent_radius + 1.0);
    return sprite(to_pixels(place_of(history[goal_index(agent)])), corner_of(vertex) * reach, pose);
}

// A target in the agent's colour. In a crowd it is faint until there is room for it.
@fragment
fn paint_goal(goal: Sprite) -> @location(0) vec4<f32> {
    let radius = scene.agent_radius;
    let from_middle = length(goal.point);
    let edge = min(abs(from_middle - radius) - 0.13 * radius, from_middle - 0.35 * radius);
    return goal.colour * inside(edge) * mix(0.2, 1.0, smoothstep(2.0, 6.5, radius));
}

@vertex
fn place_trail(@builtin(vertex_index) vertex: u32, @builtin(instance_index) age: u32) -> Sprite {
    let agent = visible[vertex / 6u];
    let pose = history[pose_index(agent, age)];
    let way = place_of(history[pose_index(agent, age + 1u)]) - place_of(pose);
    let freshness = 1.0 - f32(age) / f32(scene.history_length);
    let half_width = max(min(0.3 * scene.agent_radius, 5.0) * mix(0.4, 1.0, freshness), 0.5);
    let end = way * scene.scale;
    let along = way / max(length(way), 1e-6) * f32(length(way) < LONGEST_STEP);
    let corner = corner_of(vertex);
    let margin = (corner.x * along + corner.y * vec2(-along.y, along.x)) * (half_width + 1.0);
    var step = sprite(to_pixels(place_of(pose)), end * (corner.x + 1.0) / 2.0 + margin, pose);
    step.colour *= 0.75 * freshness;
    step.shape = vec4(end, half_width, 0.0);
    return step;
}

@fragment
fn paint_trail(step: Sprite) -> @location(0) vec4<f32> {
    let body = inside(segment_distance(step.point, vec2(0.0), step.shape.xy) - step.shape.z);
    // The newer step's round end covers this one's start, which would otherwise be painted twice.
    return step.colour * body * (1.0 - inside(length(step.point) - step.shape.z));
}
