// What every drawing pass is told, and the geometry that they share. src/view/scene.rs fills it in.

struct Look {
    colour: vec4<f32>,
    // Corners, the turn from the top to one, its radius, and the radius half way to the next.
    shape: vec4<f32>,
}

struct Fact {
    look: Look,
    plane: u32,
    bits: u32,
    max: u32,
}

struct Scene {
    populations: array<Look, 16>,
    facts: array<Fact, 8>,
    // The first agent after each population.
    population_ends: array<vec4<u32>, 4>,
    paper: vec4<f32>,
    floor: vec4<f32>,
    wall: vec4<f32>,
    ink: vec4<f32>,
    heat_colours: array<vec4<f32>, 3>,
    map: vec2<u32>,
    centre: vec2<f32>,
    viewport: vec2<f32>,
    // Pixels to a cell.
    scale: f32,
    // In pixels.
    agent_radius: f32,
    agents: u32,
    // From 0, where facts are tints, to 1, where they are shapes.
    closeness: f32,
    // A bit for each.
    shown_facts: u32,
    // From engine/layout.wgsl.
    margin: u32,
    plane_row_words: u32,
    plane_words: u32,
    agent_words: u32,
    cell_word: u32,
    status_word: u32,
    within_word: u32,
    own_word: u32,
    // 0 where agents face no way.
    facing_bit: u32,
    is_continuous: u32,
    draws_goal: u32,
    // The history is a ring of frames with a pose for each agent, and then their goals.
    history_length: u32,
    history_head: u32,
    history_filled: u32,
    // Visits are counted in blocks whose side is 2 to this power, after a word for the greatest count.
    heat_shift: u32,
    counts_visit: u32,
    is_dark: u32,
    shows_heat: u32,
}

@group(0) @binding(0) var<uniform> scene: Scene;

const TAU = 6.2831853;
const CIRCLE_CORNERS = 24.0;
const ACTIVE = 0u;
const FINISHED = 1u;
// An averaged agent adds this much weight to the pixels around it.
const AGENT_WEIGHT = 64.0;

// A place in 4,096ths of a cell. Above it, x holds the life and the facing, and y the population.
alias Pose = vec2<u32>;
const PLACE_BITS = 26u;

fn place_of(pose: Pose) -> vec2<f32> {
    return vec2<f32>(pose & vec2((1u << PLACE_BITS) - 1u)) / 4096.0;
}

fn life_of(pose: Pose) -> u32 {
    return (pose.x >> PLACE_BITS) & 3u;
}

fn facing_of(pose: Pose) -> u32 {
    return pose.x >> (PLACE_BITS + 2u);
}

fn look_of(pose: Pose) -> Look {
    return scene.populations[pose.y >> PLACE_BITS];
}

fn pose_index(agent: u32, frames_ago: u32) -> u32 {
    return (scene.history_head + scene.history_length - frames_ago) % scene.history_length * scene.agents + agent;
}

fn goal_index(agent: u32) -> u32 {
    return scene.history_length * scene.agents + agent;
}

fn visits_index(cell: vec2<u32>) -> u32 {
    let block = min(cell, scene.map - 1u) >> vec2(scene.heat_shift);
    return 1u + block.y * (((scene.map.x - 1u) >> scene.heat_shift) + 1u) + block.x;
}

fn to_pixels(place: vec2<f32>) -> vec2<f32> {
    return (place - scene.centre) * scene.scale + scene.viewport / 2.0;
}

fn to_clip(pixel: vec2<f32>) -> vec4<f32> {
    return vec4((pixel / scene.viewport * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}

// Of the two triangles of a square from -1 to 1.
fn corner_of(vertex: u32) -> vec2<f32> {
    return vec2<f32>((vec2(0x32u, 0x2cu) >> vec2(vertex % 6u)) & vec2(1u)) * 2.0 - 1.0;
}

// Both are premultiplied.
fn over(above: vec4<f32>, below: vec4<f32>) -> vec4<f32> {
    return above + below * (1.0 - above.a);
}

// The share of a pixel that is inside an edge this many pixels away.
fn inside(distance: f32) -> f32 {
    return saturate(0.5 - distance);
}

fn segment_distance(point: vec2<f32>, start: vec2<f32>, end: vec2<f32>) -> f32 {
    let along = end - start;
    return length(point - start - along * saturate(dot(point - start, along) / max(dot(along, along), 1e-9)));
}

// From a point to the outline of a shape of this size; negative inside.
fn shape_distance(point: vec2<f32>, shape: vec4<f32>, size: f32) -> f32 {
    if shape.x >= CIRCLE_CORNERS {
        return length(point) - shape.z * size;
    }
    // Every half of a side is like every other, so the point is folded onto one.
    let sector = TAU / shape.x;
    let turned = atan2(point.x, 1e-6 - point.y) - TAU * shape.y;
    let angle = abs(turned - sector * round(turned / sector));
    let folded = length(point) * vec2(cos(angle), sin(angle));
    let corner = vec2(shape.z * size, 0.0);
    let notch = shape.w * size * vec2(cos(sector / 2.0), sin(sector / 2.0));
    let outward = vec2(notch.y, corner.x - notch.x);
    return segment_distance(folded, corner, notch) * sign(dot(folded - corner, outward));
}
