// The layers of the map, each a rectangle of premultiplied colour. They are apart, and each fact has its
// own pipelines, because a software adapter pays for every branch of a shader at every pixel.

@group(0) @binding(1) var<storage> planes: array<u32>;
@group(0) @binding(2) var<storage> visits: array<u32>;
@group(0) @binding(3) var<storage> sums: array<vec4<u32>>;

// The fact that a layer draws, or the cause of its cue.
override FACT = 0u;
override IS_TILE = false;
override IS_BLOT = false;
override IS_HIDDEN = false;
// A bit for each other fact that competes for its place in a cell.
override PEERS = 0u;
// Where along the top of the cell a cue stands, from 0 to 1, and whether it is felt on its cause.
override CUE_PLACE = 0.0;
override CUE_HERE = false;

const WALLS = 0u;
// A pixel that spans more cells than this averages the middle ones.
const WIDEST_AVERAGE = 29.0;

// The map, or as much of it as is in view, with a margin in pixels.
fn map_corner(corner: u32, margin: f32) -> vec4<f32> {
    let side = corner_of(corner);
    let pixel = to_pixels(vec2<f32>(scene.map) * (side + 1.0) / 2.0) + side * margin;
    return to_clip(clamp(pixel, vec2(0.0), scene.viewport));
}

@vertex
fn place_map(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return map_corner(corner, 0.0);
}

@vertex
fn place_bordered_map(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return map_corner(corner, border() + 1.0);
}

fn place_at(pixel: vec4<f32>) -> vec2<f32> {
    return scene.centre + (pixel.xy - scene.viewport / 2.0) / scene.scale;
}

fn pixel_side() -> f32 {
    return min(1.0 / scene.scale, WIDEST_AVERAGE);
}

struct Spot {
    cell: vec2<i32>,
    // In pixels from the middle of the cell.
    offset: vec2<f32>,
}

// Whole cells are kept apart, so that edges stay smooth far from the origin.
fn spot_at(pixel: vec2<f32>) -> Spot {
    let near = fract(scene.centre) + (pixel - scene.viewport / 2.0) / scene.scale;
    return Spot(vec2<i32>(floor(scene.centre) + floor(near)), (fract(near) - 0.5) * scene.scale);
}

// The word of a cell, which may be just off the map, and the place of its bit.
fn locate(plane: u32, cell: vec2<i32>) -> vec2<u32> {
    let at = vec2<u32>(clamp(cell, vec2(-1), vec2<i32>(scene.map)) + i32(scene.margin));
    return vec2(plane * scene.plane_words + at.y * scene.plane_row_words + at.x / 32u, at.x % 32u);
}

// The bits of 32 cells, from this one eastward.
fn bits_from(plane: u32, cell: vec2<i32>) -> u32 {
    let at = locate(plane, cell);
    return (planes[at.x] >> at.y) | (planes[at.x + 1u] * (2u << (31u - at.y)));
}

fn value_of(fact: Fact, cell: vec2<i32>) -> u32 {
    var value = 0u;
    let at = locate(fact.plane, cell);
    for (var bit = 0u; bit < fact.bits; bit++) {
        value |= ((planes[at.x + bit * scene.plane_words] >> at.y) & 1u) << bit;
    }
    return value;
}

// The exact share of the map under a pixel whose cells have their bit set.
fn share_set(plane: u32, pixel: vec4<f32>) -> f32 {
    let low = clamp(place_at(pixel) - pixel_side() / 2.0, vec2(0.0), vec2<f32>(scene.map) - 0.01);
    let high = clamp(place_at(pixel) + pixel_side() / 2.0, low + 0.005, vec2<f32>(scene.map));
    let first = floor(low);
    let last = ceil(high) - 1.0;
    let columns = u32(last.x - first.x);
    var area = 0.0;
    for (var y = first.y; y <= last.y; y += 1.0) {
        let bits = bits_from(plane, vec2<i32>(vec2(first.x, y))) & ((2u << columns) - 1u);
        let spill = f32(bits & 1u) * (low.x - first.x) + f32(bits >> columns) * (last.x + 1.0 - high.x);
        area += (f32(countOneBits(bits)) - spill) * (min(high.y, y + 1.0) - max(low.y, y));
    }
    return area / ((high.x - low.x) * (high.y - low.y));
}

@fragment
fn paint_floor() -> @location(0) vec4<f32> {
    return scene.floor;
}

// The scale is compressed, since an agent that is stuck would put all else in the shade.
@fragment
fn paint_heat(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let samples = u32(clamp(ceil(2.0 * pixel_side()), 1.0, 6.0));
    var total = 0.0;
    for (var sample = 0u; sample < samples * samples; sample++) {
        let within = (vec2<f32>(vec2(sample % samples, sample / samples)) + 0.5) / f32(samples) - 0.5;
        total += f32(visits[visits_index(vec2<u32>(max(place_at(pixel) + pixel_side() * within, vec2(0.0))))]);
    }
    let mean = total / f32(samples * samples);
    let share = log(max(mean, 1.0)) / log(f32(max(visits[0], 2u)));
    let level = 2.0 * share * share;
    let warm = mix(scene.heat_colours[0], scene.heat_colours[1], saturate(level));
    return mix(warm, scene.heat_colours[2], saturate(level - 1.0)) * saturate(mean);
}

// Facts give way to the heat map. A hidden tile is only a backdrop, and blots would glare in the dark.
fn opacity() -> f32 {
    let is_faint = scene.shows_heat != 0u || (IS_TILE && IS_HIDDEN) || (IS_BLOT && scene.is_dark != 0u);
    return select(1.0, 0.5, is_faint);
}

// From afar, a fact tints the floor by its mean value.
@fragment
fn paint_tint(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let fact = scene.facts[FACT];
    var mean = 0.0;
    for (var bit = 0u; bit < fact.bits; bit++) {
        mean += f32(1u << bit) * share_set(fact.plane + bit, pixel);
    }
    let cover = select(0.55, 1.0, IS_TILE) * saturate(mean / f32(fact.max));
    return fact.look.colour * cover * opacity() * (1.0 - scene.closeness);
}

// From close by, it is its shape. Tiles on one cell nest, and the other shapes stand in a ring.
@fragment
fn paint_fact(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let spot = spot_at(pixel.xy);
    let fact = scene.facts[FACT];
    let value = value_of(fact, spot.cell);
    let level = saturate(f32(value) / f32(fact.max));
    var rank = 0.0;
    var count = 1.0;
    if PEERS != 0u {
        for (var left = PEERS & scene.shown_facts; left != 0u; left &= left - 1u) {
            let is_here = value_of(scene.facts[firstTrailingBit(left)], spot.cell) != 0u;
            count += f32(is_here);
            rank += f32(is_here && firstTrailingBit(left) < FACT);
        }
    }
    let strength = f32(value != 0u) * opacity() * scene.closeness;
    if IS_TILE {
        let half = scene.scale * select(0.5 - 0.4 * rank / count, 1.0, rank == 0.0);
        let cover = inside(max(abs(spot.offset.x), abs(spot.offset.y)) - half);
        return fact.look.colour * cover * mix(0.08, 1.0, level) * strength;
    }
    var size = 0.39 * scene.scale * mix(0.4, 1.0, level);
    var point = spot.offset;
    if PEERS != 0u && count > 1.0 {
        let angle = TAU * (rank / count - 0.125);
        point -= 0.25 * scene.scale * vec2(sin(angle), -cos(angle));
        size *= min(0.6, 1.9 / count);
    }
    if IS_BLOT {
        return fact.look.colour * inside(blot_distance(point, size, spot.cell)) * mix(0.4, 1.0, level) * strength;
    }
    let distance = shape_distance(point, fact.look.shape, size);
    let rim = mix(fact.look.colour, scene.ink, 0.35);
    let paint = mix(rim, fact.look.colour, inside(distance + 0.05 * size));
    return paint * inside(distance) * mix(0.4, 1.0, level) * strength;
}

// Ripples of two sizes make each cell's blot its own.
fn blot_distance(point: vec2<f32>, size: f32, cell: vec2<i32>) -> f32 {
    var bits = u32(cell.x) * 0x9e3779b9u + u32(cell.y) * 0x632be5abu;
    bits = (bits ^ (bits >> 15u)) * 0x735a2d97u;
    let random = unpack4x8unorm(bits ^ (bits >> 16u));
    let angle = atan2(point.x, point.y + 1e-6);
    let ripple = 0.1 * sin(3.0 * angle + TAU * random.x) + 0.08 * sin(7.0 * angle + TAU * random.y);
    return length(point) - size * (mix(0.8, 1.0, random.z) + ripple);
}

// A cue is a small copy of its cause.
@fragment
fn paint_cue(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let spot = spot_at(pixel.xy);
    let cause = scene.facts[FACT];
    let felt = u32(CUE_HERE) * value_of(cause, spot.cell)
        + value_of(cause, spot.cell + vec2(1, 0)) + value_of(cause, spot.cell - vec2(1, 0))
        + value_of(cause, spot.cell + vec2(0, 1)) + value_of(cause, spot.cell - vec2(0, 1));
    let point = spot.offset - scene.scale * vec2(mix(-0.37, 0.37, CUE_PLACE), -0.37);
    let cover = inside(shape_distance(point, cause.look.shape, 0.075 * scene.scale));
    return cause.look.colour * cover * f32(felt != 0u) * scene.closeness;
}

// In pixels.
fn border() -> f32 {
    return clamp(0.2 * scene.scale, 1.5, 5.0);
}

fn with_border(paint: vec4<f32>, pixel: vec4<f32>) -> vec4<f32> {
    let beyond = max(to_pixels(vec2(0.0)) - pixel.xy, pixel.xy - to_pixels(vec2<f32>(scene.map)));
    let edge = scene.wall * inside(length(max(beyond, vec2(0.0))) - border());
    return mix(edge, paint, inside(max(beyond.x, beyond.y)));
}

@fragment
fn paint_far_walls(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    return with_border(scene.wall * share_set(WALLS, pixel), pixel);
}

// With their shadows and the grid, from the four cells around the nearest corner.
@fragment
fn paint_near_walls(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let corner = spot_at(pixel.xy - scene.scale / 2.0);
    let rows = vec2(bits_from(WALLS, corner.cell), bits_from(WALLS, corner.cell + vec2(0, 1)));
    let west = vec2<f32>(rows & vec2(1u));
    let east = vec2<f32>((rows >> vec2(1u)) & vec2(1u));
    let sharp = saturate(0.5 + corner.offset);
    let soft = saturate(0.5 + (corner.offset / scene.scale - vec2(0.03, 0.05)) / 0.16);
    let wall = dot(mix(west, east, sharp.x), vec2(1.0 - sharp.y, sharp.y));
    let shadow = dot(mix(west, east, soft.x), vec2(1.0 - soft.y, soft.y));
    let line = inside(min(abs(corner.offset.x), abs(corner.offset.y)) - clamp(0.006 * scene.scale, 0.5, 1.0));
    let grid = scene.wall * 0.22 * line * smoothstep(6.0, 48.0, scene.scale);
    let floor = over(vec4(0.0, 0.0, 0.0, 0.2 * shadow * scene.closeness), grid);
    return with_border(over(scene.wall * wall, floor), pixel);
}

// The agents that are too small to outline.
@fragment
fn paint_crowd(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let sum = vec4<f32>(sums[u32(pixel.y) * u32(scene.viewport.x) + u32(pixel.x)]);
    let area = 4.0 * scene.agent_radius * scene.agent_radius * sum.a / AGENT_WEIGHT;
    return vec4(sum.rgb / (255.0 * max(sum.a, 1.0)), 1.0) * (1.0 - exp(-2.0 * area));
}
