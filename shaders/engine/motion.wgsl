// Compass moves, and their continuous form. A heading is in UNITs of a turn, clockwise from north.

fn is_move(action: Action) -> bool {
    return FIRST_MOVE > 0u && kind_of(action) - FIRST_MOVE < 4u;
}

// The compass moves that bring one cell nearer to another.
fn moves_toward(here: Cell, there: Cell) -> u32 {
    let way = way_to(here, there);
    let ways = u32(way.y < 0) | (u32(way.x > 0) << 1u) | (u32(way.y > 0) << 2u) | (u32(way.x < 0) << 3u);
    return ways << FIRST_MOVE;
}

// A move in a continuous environment. Its speed, from 1 to UNIT, is a share of the top speed.
fn glide(heading: u32, speed: u32) -> Action {
    let nearest = ((heading + UNIT / 8u) / (UNIT / 4u)) & 3u;
    return (FIRST_MOVE + nearest) | ((heading % UNIT) << 8u) | (clamp(speed, 1u, UNIT - 1u) << 20u);
}

// Bhaskara's formula, good to 0.2%.
fn sine(heading: u32) -> i32 {
    let half = UNIT / 2u;
    let arc = heading % half;
    let product = (arc * (half - arc)) >> 4u;
    let size = i32((4u * UNIT * product) / ((5u * half * half >> 6u) - product));
    return select(size, -size, (heading & half) != 0u);
}

// Good to 0.4 degrees.
fn heading_of(offset: vec2<i32>) -> u32 {
    let size = vec2<u32>(abs(offset));
    let slope = min(size.x, size.y) * UNIT / max(max(size.x, size.y), 1u);
    let shallow = slope * (512u + 178u * (UNIT - slope) / UNIT) / UNIT;
    let from_axis = select(shallow, UNIT / 4u - shallow, size.x > size.y);
    let from_north = select(from_axis, UNIT / 2u - from_axis, offset.y > 0);
    return select(from_north, UNIT - from_north, offset.x < 0) % UNIT;
}

// In UNITs of a cell for each tick.
fn velocity_of(action: Action) -> vec2<i32> {
    let heading = (action >> 8u) % UNIT;
    let speed = i32(((action >> 20u) + 1u) * settings.top_speed / UNIT);
    return vec2(sine(heading), -sine(heading + UNIT / 4u)) * speed / i32(UNIT);
}

// Turns a bare compass move into a glide at top speed toward the middle of the next cell.
fn steer(action: Action, within_cell: vec2<i32>) -> Action {
    if DISCRETE || !is_move(action) {
        return kind_of(action);
    }
    if action >> 20u != 0u {
        return action;
    }
    let offset = compass(kind_of(action) - FIRST_MOVE) * i32(UNIT) + i32(UNIT / 2u) - within_cell;
    return kind_of(action) | (glide(heading_of(offset), UNIT) & ~0xffu);
}
