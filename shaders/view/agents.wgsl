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

fn corner_of(vertex: u32) -> vec2<f32> {
    return vec2<f32>((vec2(0x32u, 0x2cu) >> vec2(vertex % 6u)) & vec2(1u)) * 2.0 - 1.0;
}

fn sprite(origin: vec2<f32>, point: vec2<f32>, pose: Pose) -> Sprite {
    let clip = ((origin + point) / scene.viewport * 2.0 - 1.0) * vec2(1.0, -1.0);
    let look = look_of(pose);
    return Sprite(vec4(clip, 0.0, 1.0), point, look.colour, look.shape, pose);
}

// Both are premultiplied.
fn over(above: vec4<f32>, below: vec4<f32>) -> vec4<f32> {
    return above + below * (1.0 - above.a);
}

@vertex
fn place_agent(@builtin(vertex_index) vertex: u32) -> Sprite {
    let pose = history[pose_index(visible[vertex / 6u], 0u)];
    return sprite(to_pixels(place_of(pose)), corner_of(vertex) * (1.6 * scene.agent_radius + 1.0), pose);
}

@fragment
fn paint_agent(agent: Sprite) -> @location(0) vec4<f32> {
    let life = life_of(agent.pose);
    let has_facing = scene.facing_bit != 0u && life == ACTIVE;
    let radius = scene.agent_radius * select(1.0, 0.8, scene.facing_bit != 0u);
    let point = agent.point;
    let edge = shape_distance(point, agent.shape, radius);
    let outline = max(0.07 * radius, 1.0) * smoothstep(2.0, 6.0, radius);
    var fill = vec4(mix(legible(agent.colour.rgb), agent.colour.rgb, smoothstep(4.0, 9.0, radius)), 1.0);
    var line = mix(agent.colour, scene.ink, 0.8);
    var mark = 1e6;
    if life == FINISHED {
        let knee = radius * vec2(-0.1, 0.33);
        mark = min(
            segment_distance(point, radius * vec2(-0.38, 0.05), knee),
            segment_distance(point, knee, radius * vec2(0.36, -0.25)),
        );
    } else if life != ACTIVE {
        mark = segment_distance(abs(point), vec2(0.0), vec2(0.36 * radius));
    }
    if life != ACTIVE {
        line = fill;
        fill = mix(scene.floor, fill, 0.25);
    }
    // A rim of floor sets the agent off from whatever it stands on.
    var paint = scene.floor * 0.7 * inside(edge - 1.6 * outline) * saturate(outline);
    if has_facing {
        let turn = f32(facing_of(agent.pose)) / 4.0;
        let ahead = 1.45 * radius * vec2(sin(TAU * turn), -cos(TAU * turn));
        let arrow = shape_distance(point - ahead, vec4(3.0, turn, 1.0, 0.5), 0.4 * radius);
        paint = over(scene.ink * inside(arrow), paint);
    }
    paint = over(mix(line, fill, inside(edge + 0.5 * outline - saturate(1.0 - outline))) * inside(edge - 0.5 * outline), paint);
    return over(scene.ink * inside(mark - 0.1 * radius), paint);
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
    return vec4(legible(goal.colour.rgb), 1.0) * inside(edge) * mix(0.2, 1.0, smoothstep(2.0, 6.5, radius));
}

@vertex
fn place_trail(@builtin(vertex_index) vertex: u32, @builtin(instance_index) age: u32) -> Sprite {
    let agent = visible[vertex / 6u];
    let pose = history[pose_index(agent, age)];
    let way = place_of(history[pose_index(agent, age + 1u)]) - place_of(pose);
    let freshness = 1.0 - f32(age) / f32(scene.history_length);
    let half_width = max(0.3 * scene.agent_radius * mix(0.4, 1.0, freshness), 0.5);
    let end = way * scene.scale;
    let along = way / max(length(way), 1e-6) * f32(length(way) < LONGEST_STEP);
    let corner = corner_of(vertex);
    let margin = (corner.x * along + corner.y * vec2(-along.y, along.x)) * (half_width + 1.0);
    var step = sprite(to_pixels(place_of(pose)), end * (corner.x + 1.0) / 2.0 + margin, pose);
    step.colour = vec4(legible(step.colour.rgb), 1.0) * 0.75 * freshness;
    step.shape = vec4(end, half_width, 0.0);
    return step;
}

@fragment
fn paint_trail(step: Sprite) -> @location(0) vec4<f32> {
    let body = inside(segment_distance(step.point, vec2(0.0), step.shape.xy) - step.shape.z);
    // The newer step's round end covers this one's start, which would otherwise be painted twice.
    return step.colour * body * (1.0 - inside(length(step.point) - step.shape.z));
}
