//! `WRAPS`: sight, belief and search across the edge, against brute force.

use std::collections::HashSet;
use std::sync::Arc;

use percepta::scenario::{Map, Problem, Scenario};
use percepta::sim::Simulation;

use super::{Results, cells, distances, played_by, rewritten};
use crate::common::runs::*;

const SIZES: [[i32; 2]; 8] = [[1, 4], [2, 3], [5, 5], [6, 7], [13, 10], [12, 17], [32, 9], [37, 12]];

/// `navigate` with its edges joined, and about one cell in `sparsity` a wall.
fn torus([width, height]: [i32; 2], sparsity: u32, options: &str) -> Scenario {
    let options = format!("--set map.layout=open --set map.size={width}x{height} {options}");
    let mut scenario =
        rewritten(builtin("navigate", &options), "const OWN_WORDS", "const WRAPS = true;\nconst OWN_WORDS");
    let mut random = fastrand::Rng::with_seed(width as u64);
    let cells = Arc::make_mut(&mut scenario.map).cells.iter_mut().skip(3);
    cells.filter(|_| random.u32(..sparsity) == 0).for_each(|cell| *cell = Map::WALL);
    scenario
}

fn wrapped(map: &Map, [x, y]: [i32; 2]) -> [i32; 2] {
    [x.rem_euclid(map.width as i32), y.rem_euclid(map.height as i32)]
}

fn is_wall(map: &Map, cell: [i32; 2]) -> bool {
    let [x, y] = wrapped(map, cell);
    map.cell(x as u32, y as u32) == Some(Map::WALL)
}

fn square([x, y]: [i32; 2], radius: i32) -> impl Iterator<Item = [i32; 2]> {
    (-radius..=radius).flat_map(move |dy| (-radius..=radius).map(move |dx| [x + dx, y + dy]))
}

fn places(simulation: &mut Simulation) -> Vec<[i32; 2]> {
    positions(simulation).into_iter().map(|(x, y)| [x as i32, y as i32]).collect()
}

/// Notes walls and agents within two cells, one by one and by rows.
const SURVEYOR: &str = "
    const MEMORY_WORDS = 25u;
    fn decide() -> Action {
        for (var word = 0u; word < MEMORY_WORDS; word++) {
            let cell = percept.situation.at + Cell(vec2(word % 5u, word / 5u)) - 2;
            let in_rows = ((nearby(WALL) >> word) & 1u) + 2u * ((nearby(AGENT) >> word) & 1u);
            set_memory(word, see(WALL, cell) + 2u * see(AGENT, cell) + 4u * in_rows);
        }
        return WAIT;
    }";

#[test]
fn sight_reaches_across_the_edge() {
    for size @ [width, height] in SIZES {
        let agents = (width * height / 5).max(2) as usize;
        let options = format!(
            "--agents {agents} --replicas 9 --ticks 1 --set environment.lifelong=true --set environment.sensor_range=2"
        );
        let scenario = played_by(torus(size, 4, &options), SURVEYOR);
        let (mut simulation, map) = (finish(&scenario, &cpu(1)), &scenario.map);
        for (crowd, memories) in
            places(&mut simulation).chunks(agents).zip(memories(&simulation).chunks(agents))
        {
            for (&at, memory) in crowd.iter().zip(memories) {
                let seen = |cell| {
                    5 * (u32::from(is_wall(map, cell)) + 2 * u32::from(crowd.contains(&wrapped(map, cell))))
                };
                assert_eq!(*memory, square(at, 2).map(seen).collect::<Vec<_>>(), "from {at:?} on {size:?}");
            }
        }
    }
}

/// Drifts over the map, and writes out its belief of each cell, of the patch around it, and of its trail.
const DRIFTER: &str = "
    const BELIEVES = true;
    const KEEPS_TRAIL = true;
    const MEMORY_WORDS = WIDTH * HEIGHT + 2u;
    fn decide() -> Action {
        update_belief();
        for (var word = 0u; word < WIDTH * HEIGHT; word++) {
            let cell = Cell(vec2(word % WIDTH, word / WIDTH));
            set_memory(word, believed(WALL, cell) + 2u * u32(!is_new(cell)));
        }
        set_memory(WIDTH * HEIGHT, nearby(WALL));
        set_memory(WIDTH * HEIGHT + 1u, fresh_moves() >> FIRST_MOVE);
        return NORTH + (percept.tick / 30u * 2u + random_below(5u) / 2u) % 4u;
    }";

#[test]
fn a_belief_holds_what_was_seen_across_the_edge() {
    for (size, memory) in SIZES.into_iter().flat_map(|size| [(size, "full"), (size, "8")]) {
        let options = format!(
            "--agent random:memory={memory} --replicas 4 --set environment.lifelong=true --set environment.sensor_range=1"
        );
        let scenario = played_by(torus(size, 6, &options), DRIFTER);
        let (mut simulation, map) = (Simulation::new(&scenario, &cpu(1)).unwrap(), &scenario.map);
        let (mut seen, mut earlier) = (vec![HashSet::<[i32; 2]>::new(); 4], places(&mut simulation));
        for tick in 0..60 {
            let now = places(&mut simulation);
            simulation.advance(1).unwrap();
            for (replica, words) in memories(&simulation).iter().enumerate() {
                let (at, seen) = (now[replica], &mut seen[replica]);
                let what = format!("from {at:?} at tick {tick}, on {size:?} with memory {memory}");
                let in_view: Vec<_> = square(at, 1).map(|cell| wrapped(map, cell)).collect();
                seen.extend(&in_view);
                let belief = |[x, y]: [i32; 2]| words[(y * size[0] + x) as usize];
                for cell in cells(map).map(|cell| [cell.x as i32, cell.y as i32]) {
                    let truth = if seen.contains(&cell) { 2 + u32::from(is_wall(map, cell)) } else { 0 };
                    let may_be_forgotten = memory != "full" && !in_view.contains(&cell);
                    assert!(
                        belief(cell) == truth || (may_be_forgotten && belief(cell) == 0),
                        "{cell:?} {what}"
                    );
                }
                let [patch, fresh_moves] = words[map.cells.len()..] else { panic!("two more words") };
                let walls = square(at, 2).zip(0..).map(|(cell, bit)| (belief(wrapped(map, cell)) & 1) << bit);
                assert_eq!(patch, walls.sum::<u32>(), "the patch {what}");
                for (direction, [dx, dy]) in super::COMPASS.into_iter().enumerate() {
                    let leads_back = wrapped(map, [at[0] + dx, at[1] + dy]) == earlier[replica];
                    assert!(!leads_back || fresh_moves >> direction & 1 == 0, "the trail {what}");
                }
            }
            earlier = now;
        }
    }
}

/// Gives each replica a problem that can be solved, and returns the fewest moves.
fn pose_problems(scenario: &mut Scenario) -> Vec<f64> {
    let (map, mut random, mut lengths) = (&scenario.map, fastrand::Rng::with_seed(3), Vec::new());
    let floor: Vec<_> =
        cells(map).map(|cell| [cell.x as i32, cell.y as i32]).filter(|&cell| !is_wall(map, cell)).collect();
    while lengths.len() < scenario.replicas as usize {
        let [start, goal] = [(); 2].map(|()| floor[random.usize(..floor.len())]);
        if let Some(&length) =
            distances(start, |cell| (!is_wall(map, cell)).then(|| wrapped(map, cell))).get(&goal)
        {
            let [start, goal] = [start, goal].map(|cell| cell.map(|at| at as u32));
            scenario.problems.push(Problem { start, goal });
            lengths.push(f64::from(length));
        }
    }
    lengths
}

#[test]
fn searches_find_the_way_across_the_edge() {
    for (index, size) in SIZES.into_iter().enumerate() {
        let program = ["goal-based", "utility-based"][index / 2 % 2];
        // A search ends at the first way out of its window, which may be one cell too far on each axis.
        for (sparsity, options, detour) in [
            (4, "", 0.0),
            (4, " --set environment.sensor_range=1", f64::INFINITY),
            (u32::MAX, " --set environment.sensor_range=1", 0.0),
            (u32::MAX, ":memory=8", 4.0),
            (u32::MAX, ":memory=8 --set environment.sensor_range=1", 4.0),
        ] {
            let mut scenario = torus(size, sparsity, &format!("--replicas 40 --agent {program}{options}"));
            let (lengths, what) = (pose_problems(&mut scenario), format!("{program}{options} on {size:?}"));
            let results = Results::of(&scenario, &cpu(1));
            assert_eq!(results.metric("arrived"), [1.0; 40], "{what}");
            for (moves, least) in results.metric("moves").into_iter().zip(lengths) {
                assert!((least..=least + detour).contains(&moves), "{what}: {moves} moves for {least}");
            }
        }
    }
}
