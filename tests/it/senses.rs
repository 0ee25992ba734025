//! What agents see, against brute force.

use percepta::scenario::Map;
use percepta::sim::Simulation;

use crate::common::runs::*;

/// Notes walls and agents in a square one cell wider than its sensors reach: cell by cell, then by rows.
const SURVEYOR: &str = "
    const RANGE = i32(settings.sensor_range);
    const SIDE = 2u * settings.sensor_range + 3u;
    const MEMORY_WORDS = SIDE * SIDE;
    fn decide() -> Action {
        for (var word = 0u; word < MEMORY_WORDS; word++) {
            let offset = Cell(vec2(word % SIDE, word / SIDE)) - RANGE - 1;
            let cell = percept.situation.at + offset;
            let bit = select(0u, 1u << u32(max(offset.x + RANGE, 0)), abs(offset.x) <= RANGE);
            let wall_in_row = (see_row(WALL, 0u, offset.y, u32(RANGE)) & bit) != 0u;
            let agent_in_row = (see_row(AGENT, 0u, offset.y, u32(RANGE)) & bit) != 0u;
            set_memory(word, see(WALL, cell) + 2u * see(AGENT, cell) + 4u * u32(wall_in_row) + 8u * u32(agent_in_row));
        }
        return WAIT;
    }";

#[test]
fn sight_equals_brute_force_on_maps_of_any_size() {
    let mut random = fastrand::Rng::with_seed(1);
    let small = (1..=8).flat_map(|width| [(width, 9 - width), (width + 1, width)]);
    for (width, height) in small.chain([(31, 5), (32, 9), (33, 20), (70, 33)]) {
        let range: i32 = if width > 32 { 15 } else { random.i32(1..=5) };
        let options = format!(
            "--agents 2 --replicas 4 --set map.size={width}x{height} --set environment.sensor_range={range}"
        );
        let mut scenario = scripted(SURVEYOR, &options);
        let cells = &mut std::sync::Arc::make_mut(&mut scenario.map).cells;
        cells.iter_mut().skip(2).filter(|_| random.u8(..4) == 0).for_each(|cell| *cell = Map::WALL);
        scenario.populations[0].count = (scenario.map.passable() as u32 / 8).max(2);

        let mut simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
        simulation.advance(1).unwrap();
        let (positions, memories) = (positions(&mut simulation), memories(&simulation));
        let agents = scenario.agents() as usize;
        for (crowd, memories) in positions.chunks(agents).zip(memories.chunks(agents)) {
            for (&(x, y), memory) in crowd.iter().zip(memories) {
                let around = || -range - 1..=range + 1;
                let expected = around().flat_map(|dy| around().map(move |dx| (dx, dy))).map(|(dx, dy)| {
                    let cell = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                    let is_wall = scenario.map.cell(cell.0, cell.1) != Some(Map::FLOOR);
                    let seen = u32::from(is_wall) + 2 * u32::from(crowd.contains(&cell));
                    if dx.abs().max(dy.abs()) <= range { seen | seen << 2 } else { 0 }
                });
                assert_eq!(*memory, expected.collect::<Vec<_>>(), "from ({x}, {y}) with {options}");
            }
        }
    }
}
