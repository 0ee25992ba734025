//! `navigate`, against shortest paths that SciPy found on Moving AI's maps.

use std::collections::HashSet;
use std::path::Path;

use percepta::backend::Device;
use percepta::scenario::{Map, Problem, Scenario};
use percepta::sim::Simulation;

use super::{Results, mean, with_file};
use crate::common::runs::*;
use crate::common::workshop::{Workshop, assert_refused};
use crate::common::{adapter, is_exhaustive, shared};

const LARGE_MAZE: &str = "maze512-32-9";

#[derive(serde::Deserialize)]
struct Listed {
    map: String,
    scen: String,
}

#[derive(serde::Deserialize)]
struct Expected {
    index: usize,
    start_x: u32,
    start_y: u32,
    goal_x: u32,
    goal_y: u32,
    length_4: f64,
}

fn rows<T: serde::de::DeserializeOwned>(file: &Path) -> Vec<T> {
    csv::Reader::from_path(file).unwrap().deserialize().map(Result::unwrap).collect()
}

/// A map's problems that have a known answer.
struct Benchmark {
    name: String,
    scenario: Scenario,
    lengths: Vec<f64>,
}

impl Benchmark {
    fn all(folder: &Path, options: &str) -> Vec<Self> {
        let load = |listed: Listed| {
            let name = listed.map.trim_end_matches(".map").to_owned();
            let expected: Vec<Expected> = rows(&folder.join(format!("{name}.expected.csv")));
            let mut scenario = with_file("navigate", "--scen", &folder.join(listed.scen), options).unwrap();
            scenario.problems = expected.iter().map(|row| scenario.problems[row.index]).collect();
            scenario.replicas = expected.len() as u32;
            for (row, problem) in expected.iter().zip(&scenario.problems) {
                assert_eq!(
                    *problem,
                    Problem { start: [row.start_x, row.start_y], goal: [row.goal_x, row.goal_y] }
                );
            }
            Self { name, scenario, lengths: expected.iter().map(|row| row.length_4).collect() }
        };
        let all: Vec<_> = rows(&folder.join("maps.csv")).into_iter().map(load).collect();
        assert_eq!(all.iter().map(|benchmark| benchmark.lengths.len()).sum::<usize>(), 940);
        all
    }

    fn keep_last(&mut self, count: usize) {
        let dropped = self.lengths.len() - count;
        self.lengths.drain(..dropped);
        self.scenario.problems.drain(..dropped);
        self.scenario.replicas = count as u32;
    }

    /// The moves in each problem, all of which must end in arrival.
    fn solve(&self, device: &Device) -> Vec<f64> {
        let results = Results::of(&self.scenario, device);
        assert_eq!(results.metric("arrived"), vec![1.0; self.lengths.len()], "{}", self.name);
        results.metric("moves")
    }
}

#[test]
fn planners_take_a_shortest_path_in_every_problem() {
    let Some(folder) = shared("data/movingai") else { return };
    for program in ["goal-based", "utility-based"] {
        for benchmark in Benchmark::all(&folder, &format!("--agent {program}")) {
            assert_eq!(benchmark.solve(&cpu(2)), benchmark.lengths, "{program} on {}", benchmark.name);
        }
    }
}

#[test]
fn long_searches_give_shortest_paths_on_wgpu() {
    let (Some(folder), Some(gpu)) = (shared("data/movingai"), adapter().map(Device::Gpu)) else { return };
    for mut benchmark in Benchmark::all(&folder, "") {
        if !is_exhaustive() {
            if benchmark.name != LARGE_MAZE {
                continue;
            }
            benchmark.keep_last(3);
        }
        assert_eq!(benchmark.solve(&gpu), benchmark.lengths, "{}", benchmark.name);
    }
}

#[test]
fn short_sensors_and_full_memory_always_arrive() {
    let Some(folder) = shared("data/movingai") else { return };
    let ranges = if is_exhaustive() { &[0, 1, 2, 5][..] } else { &[2] };
    for range in ranges {
        for mut benchmark in Benchmark::all(&folder, &format!("--set environment.sensor_range={range}")) {
            if benchmark.name == LARGE_MAZE && !is_exhaustive() {
                benchmark.keep_last(2);
            }
            let (moves, name) = (benchmark.solve(&cpu(2)), &benchmark.name);
            assert!(moves.iter().zip(&benchmark.lengths).all(|(moves, least)| moves >= least), "{name}");
            assert!(moves != benchmark.lengths || !name.starts_with("maze"), "it saw too far in {name}");
        }
    }
}

#[test]
fn reflex_agents_are_trapped_in_a_maze_but_cross_an_empty_map() {
    let Some(folder) = shared("data/movingai") else { return };
    let arrivals = |map: &str, ticks: u32| {
        let options = format!("--agent reflex --problems 100 --ticks {ticks}");
        let scenario =
            with_file("navigate", "--scen", &folder.join(format!("{map}-random-1.scen")), &options);
        mean(&Results::of(&scenario.unwrap(), &cpu(2)).metric("arrived"))
    };
    assert_eq!(arrivals("empty-16-16", 30), 1.0);
    let [soon, late] = [1000, 20_000].map(|ticks| arrivals("maze-32-32-2", ticks));
    assert!(late < 0.25 && late - soon < 0.05, "{soon} arrive soon, and {late} in twenty times as long");
}

/// The right-hand column is walled off.
fn in_yard(problem: &str, options: &str) -> percepta::Result<Scenario> {
    let workshop = Workshop::new();
    workshop.write("yard.map", "height 3\nwidth 5\nmap\n...@.\n.@.@.\n...@.\n");
    workshop.write("yard.scen", format!("version 1\n0 yard.map 5 3 0 0 2 2 4\n0 yard.map 5 3 {problem} 0\n"));
    with_file("navigate", "--scen", &workshop.path("yard.scen"), options)
}

#[test]
fn an_unreachable_goal_soon_ends_as_not_arrived() {
    for program in ["goal-based", "utility-based"] {
        for (sensors, ticks) in [("accessible=true", 5), ("sensor_range=0", 20)] {
            let scenario =
                in_yard("0 0 4 1", &format!("--agent {program} --set environment.{sensors}")).unwrap();
            let mut simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
            simulation.advance(ticks).unwrap();
            assert!(simulation.clock().is_over, "{program} with {sensors} is still trying");
            assert_eq!(Results::of(&scenario, &cpu(1)).metric("arrived"), [1.0, 0.0]);
        }
    }
    let wanderer = in_yard("0 0 4 1", "--agent random --ticks 2000").unwrap();
    assert_eq!(Results::of(&wanderer, &cpu(1)).metric("arrived"), [1.0, 0.0]);
}

#[test]
fn an_agent_that_starts_on_its_goal_has_arrived() {
    let results = Results::of(&in_yard("4 1 4 1", "").unwrap(), &cpu(1));
    assert_eq!([results.metric("arrived"), results.metric("moves")], [[1.0, 1.0], [4.0, 0.0]]);
}

#[test]
fn a_problem_in_a_wall_or_off_the_map_is_refused_with_its_line() {
    assert_refused(in_yard("1 1 0 0", ""), "yard.scen:3", "start (1, 1) is in a wall");
    assert_refused(in_yard("0 0 5 0", ""), "yard.scen:3", "goal (5, 0) is off the 5x3 map");
}

#[test]
fn lifelong_agents_block_each_other_and_keep_arriving() {
    let options = if is_exhaustive() { "" } else { "--set map.size=128 --agents 1000" };
    let scenario = builtin("navigate-lifelong", options);
    let mut simulation = Simulation::new(&scenario, &cpu(2)).unwrap();
    let (mut before, mut arrivals) = (positions(&mut simulation), vec![0.0]);
    for _ in 0..4 {
        simulation.advance(150).unwrap();
        arrivals.push(simulation.tally().unwrap().metrics(0)[0]);
        let now = positions(&mut simulation);
        assert_eq!(now.iter().collect::<HashSet<_>>().len(), scenario.agents() as usize);
        assert!(now.iter().all(|&(x, y)| scenario.map.cell(x, y) == Some(Map::FLOOR)));
        let stuck = now.iter().zip(&before).filter(|(now, before)| now == before).count();
        assert!(stuck < now.len() / 20, "{stuck} agents are stuck");
        before = now;
    }
    assert!(arrivals[4] > 1.0, "{arrivals:?}");
    assert!(arrivals[4] - arrivals[3] > (arrivals[2] - arrivals[1]) / 2.0, "it jams: {arrivals:?}");
    assert_eq!(simulation.tally().unwrap().counts[0].finished, 0);
}
