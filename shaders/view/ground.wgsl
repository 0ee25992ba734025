// Paints each pixel's floor, heat, facts and walls, and the agents that are too small to outline.

@group(0) @binding(1) var<storage> planes: array<u32>;
@group(0) @binding(2) var<storage> visits: array<u32>;
@group(0) @binding(3) var<storage> sums: array<vec4<u32>>;

const WALLS = 0u;
// A pixel that spans more cells than this averages the middle ones.
const WIDEST_AVERAGE = 29.0;

// The bits of a plane for 32 cells, from this one eastward.
fn bits_from(plane: u32, cell: vec2<i32>) -> u32 {
    let at = vec2<u32>(clamp(cell, vec2(-1), vec2<i32>(scene.map)) + i32(scene.margin));
    let word = plane * scene.plane_words + at.y * scene.plane_row_words + at.x / 32u;
    let shift = at.x % 32u;
    return (planes[word] >> shift) | (planes[word + 1u] * (2u << (31u - shift)));
}

// The exact share of a square, within the map, whose cells have their bit set.
fn share_set(plane: u32, middle: vec2<f32>, side: f32) -> f32 {
    let low = clamp(middle - side / 2.0, vec2(0.0), vec2<f32>(scene.map) - 0.002);
    let high = clamp(middle + side / 2.0, low + 0.002, vec2<f32>(scene.map));
    let first = floor(low);
    let last = max(ceil(high) - 1.0, first);
    let columns = u32(last.x - first.x);
    var area = 0.0;
    for (var y = first.y; y <= last.y; y += 1.0) {
        let bits = bits_from(plane, vec2<i32>(vec2(first.x, y))) & ((2u << columns) - 1u);
        let spill = f32(bits & 1u) * (low.x - first.x) + f32(bits >> columns) * (last.x + 1.0 - high.x);
        area += (f32(countOneBits(bits)) - spill) * (min(high.y, y + 1.0) - max(low.y, y));
    }
    return area / max((high.x - low.x) * (high.y - low.y), 1e-7);
}

fn value_of(fact: Fact, cell: vec2<i32>) -> u32 {
    var value = 0u;
    for (var bit = 0u; bit < fact.bits; bit++) {
        value |= (bits_from(fact.plane + bit, cell) & 1u) << bit;
    }
    return value;
}

fn is_shown(fact: Fact) -> bool {
    return (fact.flags & HIDDEN) == 0u || scene.shows_hidden != 0u;
}

// Facts give way to the heat map. A hidden tile is only a backdrop, and a light blot would glare in the dark.
fn opacity_of(fact: Fact) -> f32 {
    let is_backdrop = (fact.flags & (TILE | HIDDEN)) == (TILE | HIDDEN);
    let would_glare = (fact.flags & SCATTERED) != 0u && scene.is_dark != 0u;
    return select(1.0, 0.45, scene.shows_heat != 0u || is_backdrop || would_glare);
}

// From afar, each fact tints the floor by its mean value.
fn with_tints(below: vec3<f32>, place: vec2<f32>, side: f32) -> vec3<f32> {
    var colour = below;
    for (var index = 0u; index < scene.fact_count; index++) {
        let fact = scene.facts[index];
        var mean = 0.0;
        for (var bit = 0u; bit < fact.bits && is_shown(fact); bit++) {
            mean += f32(1u << bit) * share_set(fact.plane + bit, place, side);
        }
        let cover = select(0.55, 1.0, (fact.flags & TILE) != 0u);
        colour = mix(colour, fact.look.colour.rgb, opacity_of(fact) * cover * saturate(mean / f32(fact.max)));
    }
    return colour;
}

fn scatter(cell: vec2<i32>) -> vec4<f32> {
    var bits = u32(cell.x) * 0x9e3779b9u + u32(cell.y) * 0x632be5abu;
    bits = (bits ^ (bits >> 15u)) * 0x735a2d97u;
    return unpack4x8unorm(bits ^ (bits >> 16u));
}

// `order` is the symbol's rank among those on its cell, and their number.
fn with_symbol(
    below: vec3<f32>, fact: Fact, level: f32, order: vec2<f32>, offset: vec2<f32>, random: vec4<f32>,
) -> vec3<f32> {
    var size = 0.39 * scene.scale * mix(0.4, 1.0, level);
    var point = offset;
    if order.y > 1.0 {
        let angle = TAU * (order.x / order.y - 0.125);
        point -= 0.25 * scene.scale * vec2(sin(angle), -cos(angle));
        size *= min(0.6, 1.9 / order.y);
    }
    var paint = fact.look.colour.rgb;
    var distance: f32;
    if (fact.flags & SCATTERED) != 0u {
        // Ripples of two sizes make each blot its own.
        let angle = atan2(point.x, point.y + 1e-6);
        let ripple = 0.1 * sin(3.0 * angle + TAU * random.x) + 0.09 * sin(fact.look.shape.x * angle + TAU * random.y);
        distance = length(point) - size * (mix(0.8, 1.0, random.z) + ripple);
    } else {
        distance = shape_distance(point, fact.look.shape, size);
        paint = mix(mix(paint, scene.ink.rgb, 0.35), paint, inside(distance + 0.05 * size));
    }
    return mix(below, paint, inside(distance) * mix(0.4, 1.0, level) * opacity_of(fact));
}

// From close by, each fact is its shape. Tiles on one cell nest, and the other shapes stand in a ring.
// `offset` is in pixels from the middle of the cell.
fn with_shapes(below: vec3<f32>, cell: vec2<i32>, offset: vec2<f32>) -> vec3<f32> {
    var present = 0u;
    var tiles = 0u;
    for (var index = 0u; index < scene.fact_count; index++) {
        let fact = scene.facts[index];
        present |= u32(is_shown(fact) && value_of(fact, cell) != 0u) << index;
        tiles |= (fact.flags & TILE) << index;
    }
    var colour = below;
    // The tiles come first, in the low byte.
    for (var left = (present & tiles) | ((present & ~tiles) << 8u); left != 0u; left &= left - 1u) {
        let index = firstTrailingBit(left) % 8u;
        let fact = scene.facts[index];
        let is_tile = (fact.flags & TILE) != 0u;
        let peers = present & select(~tiles, tiles, is_tile);
        let count = f32(countOneBits(peers));
        let rank = f32(countOneBits(peers & ((1u << index) - 1u)));
        let level = saturate(f32(value_of(fact, cell)) / f32(fact.max));
        if is_tile {
            let half = select(scene.scale * (0.5 - 0.4 * rank / count), scene.scale, rank == 0.0);
            let cover = inside(max(abs(offset.x), abs(offset.y)) - half);
            colour = mix(colour, fact.look.colour.rgb, cover * mix(0.08, 1.0, level) * opacity_of(fact));
        } else {
            colour = with_symbol(colour, fact, level, vec2(rank, count), offset, scatter(cell));
        }
    }
    return colour;
}

// A cue is a small copy of its cause, along the top of the cell.
fn with_cues(below: vec3<f32>, cell: vec2<i32>, offset: vec2<f32>) -> vec3<f32> {
    var colour = below;
    for (var index = 0u; index < scene.cue_count; index++) {
        let cause = scene.facts[scene.cues[index].x];
        let across = f32(index) / f32(max(scene.cue_count, 2u) - 1u);
        let point = offset - scene.scale * vec2(mix(-0.37, 0.37, across), -0.37);
        if length(point) < 0.11 * scene.scale + 1.0 {
            let felt = scene.cues[index].y * value_of(cause, cell)
                + value_of(cause, cell + vec2(1, 0)) + value_of(cause, cell - vec2(1, 0))
                + value_of(cause, cell + vec2(0, 1)) + value_of(cause, cell - vec2(0, 1));
            let cover = inside(shape_distance(point, cause.look.shape, 0.075 * scene.scale));
            colour = mix(colour, legible(cause.look.colour.rgb), cover * f32(felt != 0u));
        }
    }
    return colour;
}

// On a logarithmic scale, since an agent that is stuck would put all else in the shade.
fn with_heat(below: vec3<f32>, place: vec2<f32>, side: f32) -> vec3<f32> {
    let samples = u32(clamp(ceil(2.0 * side), 1.0, 6.0));
    var total = 0.0;
    for (var sample = 0u; sample < samples * samples; sample++) {
        let within = (vec2<f32>(vec2(sample % samples, sample / samples)) + 0.5) / f32(samples) - 0.5;
        total += f32(visits[visits_index(vec2<u32>(max(place + side * within, vec2(0.0))))]);
    }
    let mean = total / f32(samples * samples);
    let share = log(max(mean, 1.0)) / log(f32(max(visits[0], 2u)));
    let level = 2.0 * share * share;
    let warm = mix(scene.heat_colours[0], scene.heat_colours[1], saturate(level));
    return mix(below, mix(warm, scene.heat_colours[2], saturate(level - 1.0)).rgb, saturate(mean));
}

fn with_crowd(below: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let sum = vec4<f32>(sums[u32(pixel.y) * u32(scene.viewport.x) + u32(pixel.x)]);
    let area = 4.0 * scene.agent_radius * scene.agent_radius * sum.a / AGENT_WEIGHT;
    return mix(below, sum.rgb / (255.0 * max(sum.a, 1.0)), 1.0 - exp(-2.0 * area));
}

@vertex
fn place_ground(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn paint_ground(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let from_centre = (pixel.xy - scene.viewport / 2.0) / scene.scale;
    let place = scene.centre + from_centre;
    let beyond = max(-place, place - vec2<f32>(scene.map)) * scene.scale;
    let off_map = max(beyond.x, beyond.y);
    let border = clamp(0.2 * scene.scale, 1.5, 5.0);
    if off_map > 0.5 {
        return scene.wall * inside(length(max(beyond, vec2(0.0))) - border);
    }
    let side = min(1.0 / scene.scale, WIDEST_AVERAGE);
    var colour = scene.floor.rgb;
    if scene.shows_heat != 0u {
        colour = with_heat(colour, place, side);
    }
    let closeness = smoothstep(4.0, 7.0, scene.scale);
    var far = colour;
    if closeness < 1.0 {
        far = with_tints(colour, place, side);
    }
    if closeness > 0.0 {
        // Apart from the whole cells, so that edges stay smooth far from the origin.
        let near = fract(scene.centre) + from_centre;
        let cell = vec2<i32>(floor(scene.centre) + floor(near));
        let offset = (fract(near) - 0.5) * scene.scale;
        colour = with_cues(with_shapes(colour, cell, offset), cell, offset);
        let to_line = 0.5 * scene.scale - max(abs(offset.x), abs(offset.y));
        let line = inside(to_line - clamp(0.006 * scene.scale, 0.5, 1.0));
        colour = mix(colour, scene.wall.rgb, 0.22 * line * smoothstep(6.0, 48.0, scene.scale));
        colour *= 1.0 - 0.2 * share_set(WALLS, place - vec2(0.03, 0.05), 0.16);
    }
    colour = mix(far, colour, closeness);
    colour = mix(colour, scene.wall.rgb, max(share_set(WALLS, place, side), 1.0 - inside(off_map)));
    if scene.averages_agents != 0u {
        colour = with_crowd(colour, pixel.xy);
    }
    return vec4(colour, 1.0);
}
