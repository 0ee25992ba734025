//! `lake` and `four-by-three`, against exact dynamic programming.

use percepta::scenario::{Map, Scenario};

use super::{COMPASS, Results, assert_mean, margin, mean, read_json, with_file};
use crate::common::runs::*;
use crate::common::workshop::{Workshop, assert_refused};
use crate::common::{is_exhaustive, shared};

fn replicas() -> u32 {
    if is_exhaustive() { 2_000_000 } else { 100_000 }
}

#[test]
fn random_and_utility_based_match_gymnasiums_exact_chances() {
    let Some(folder) = shared("data/mdp") else { return };
    let answers = read_json(&folder.join("frozenlake.json"));
    for name in ["frozenlake-4x4", "frozenlake-8x8"] {
        let lake = answers["lakes"].as_array().unwrap().iter().find(|lake| lake["name"] == name).unwrap();
        for ticks in ["100", "200"] {
            let exact = |key: &str| lake["success_within"][ticks][key].as_f64().unwrap();
            let reached = |program| {
                let options = format!("--agent {program} --ticks {ticks} --replicas {}", replicas());
                let scenario = with_file("lake", "--map", &folder.join(format!("{name}.txt")), &options);
                Results::of(&scenario.unwrap(), &cpu(2)).metric("reached")
            };
            assert_mean(&reached("random"), exact("uniform_random"), &format!("random, {name}, {ticks}"));
            let planned = reached("utility-based");
            let least = exact("stationary_gamma_0_99_policy") - margin(&planned);
            let most = exact("finite_horizon_optimum") + margin(&planned);
            println!("utility-based, {name}, {ticks}: {}", mean(&planned));
            assert!((least..=most).contains(&mean(&planned)), "{name}, {ticks}: {}", mean(&planned));
        }
    }
}

/// The expected arrivals of an agent that is put back on the first S, and whose actions' values `choose` joins.
fn arrivals_with_resets(Scenario { map, ticks, .. }: &Scenario, choose: fn([f64; 4]) -> f64) -> f64 {
    let (start, width) = (map.cells.iter().position(|&cell| cell == b'S').unwrap(), map.width as usize);
    let mut values = vec![0.0; map.cells.len()];
    for _ in 0..*ticks {
        let after = |cell: usize, direction: usize| {
            let [dx, dy] = COMPASS[direction % 4];
            let (x, y) = (
                ((cell % width) as u32).wrapping_add_signed(dx),
                ((cell / width) as u32).wrapping_add_signed(dy),
            );
            match map.cell(x, y) {
                None | Some(Map::WALL) => values[cell],
                Some(b'G') => 1.0 + values[start],
                Some(b'H') => values[start],
                Some(_) => values[y as usize * width + x as usize],
            }
        };
        let value =
            |cell| choose([0, 1, 2, 3].map(|way| (way + 3..way + 6).map(|way| after(cell, way) / 3.0).sum()));
        values = (0..values.len()).map(value).collect();
    }
    values[start]
}

#[test]
fn auto_reset_matches_dynamic_programming() {
    let average: fn([f64; 4]) -> f64 = |values| mean(&values);
    let best = |values: [f64; 4]| values.into_iter().fold(0.0, f64::max);
    for (program, choose) in [("random", average), ("utility-based", best)] {
        let options =
            format!("--agent {program} --ticks 300 --replicas 20000 --set environment.auto_reset=true");
        let scenario = builtin("lake", &options);
        let results = Results::of(&scenario, &cpu(2));
        assert_eq!(mean(&results.metric("steps")), 300.0);
        assert_mean(&results.metric("reached"), arrivals_with_resets(&scenario, choose), program);
    }
}

#[test]
fn auto_reset_goes_to_the_first_start() {
    let options =
        "--set map.text=SFFHSG --set environment.auto_reset=true --set environment.deterministic=true";
    let scenario = super::played_by(builtin("lake", &format!("{options} --replicas 20")), &always("EAST"));
    let mut simulation = percepta::sim::Simulation::new(&scenario, &cpu(1)).unwrap();
    let starts = positions(&mut simulation);
    assert!(starts.contains(&(0, 0)) && starts.contains(&(4, 0)));
    simulation.advance(1).unwrap();
    let expected: Vec<_> = starts.iter().map(|&(x, _)| (u32::from(x == 0), 0)).collect();
    assert_eq!(positions(&mut simulation), expected);
}

#[test]
fn four_by_three_averages_the_textbooks_utility_from_every_square() {
    let Some(file) = shared("data/mdp/aima-4x3.json") else { return };
    let answers = read_json(&file);
    let states: Vec<_> = answers["states"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|state| !state["best_action"].is_null())
        .collect();
    assert_eq!(states.len(), 9);
    for state in states {
        let [x, y] = ["x", "y"].map(|key| state[key].as_u64().unwrap() as usize);
        let mut scenario = builtin("four-by-three", &format!("--replicas {}", replicas()));
        // The scenario starts on (1, 1), and the book counts rows from the bottom.
        std::sync::Arc::make_mut(&mut scenario.map).cells.swap(8, (3 - y) * 4 + x - 1);
        let utility = state["utility"].as_f64().unwrap();
        assert_mean(&Results::of(&scenario, &cpu(2)).scores, utility, &format!("from ({x}, {y})"));
    }
}

#[test]
fn a_bad_lake_is_refused_with_its_line() {
    let workshop = Workshop::new();
    for (rows, place, words) in [
        ("SFFF\nFHFH\nFFH\nHFFG\n", "lake.txt:3", "this row has 3 cells"),
        ("SF\nXG\n", "lake.txt:2", "unknown character 'X'"),
        ("SF\nFH\n", "lake.txt", "needs a cell marked `G`"),
    ] {
        workshop.write("lake.txt", rows);
        assert_refused(with_file("lake", "--map", &workshop.path("lake.txt"), ""), place, words);
    }
}
