//! Agents that want the same cell, and choices among equals.

use std::collections::HashSet;

use percepta::scenario::Map;
use percepta::sim::{LastAction, Simulation};

use crate::common::runs::*;

/// Every agent asks for the middle cell in every tick. The winner scores, and stays where it is.
const CONTEST: &str = "
    fn aim(action: Action) -> Cell { return Cell(vec2(WIDTH, HEIGHT) / 2u); }
    fn act(action: Action, cell: Cell, granted: bool) -> Metrics { return Metrics(i32(granted)); }";

#[track_caller]
fn assert_even(counts: [f64; 4], what: &str) {
    let expected = counts.iter().sum::<f64>() / 4.0;
    let chi_square: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    // With three degrees of freedom, chance exceeds this once in a thousand.
    assert!(chi_square < 16.27, "{what}: {counts:?} gives a chi-square of {chi_square:.1}");
}

/// How many of all the contests each rival won.
fn wins(map: &str, rivals: usize, options: &str) -> Vec<f64> {
    let run = run(&users_world(CONTEST, map, rivals, options), &cpu(2));
    let wins: Vec<_> =
        run.results.iter().map(|own| (own.score.mean * f64::from(run.replicas)).round()).collect();
    assert_eq!(wins.iter().sum::<f64>(), f64::from(run.replicas * run.ticks), "a contest has one winner");
    wins
}

#[test]
fn two_rivals_each_win_half_of_100_000_contests() {
    for options in ["--replicas 1 --ticks 100000", "--replicas 100000 --ticks 1"] {
        let wins = wins("S.S", 2, options);
        assert!((49_000.0..=51_000.0).contains(&wins[0]), "{options}: {wins:?}");
    }
}

#[test]
fn four_rivals_win_equally_often() {
    let wins = wins(".S.\nS.S\n.S.", 4, "--replicas 100 --ticks 1000");
    assert_even(wins.try_into().unwrap(), "wins");
}

/// From the middle of a dirty floor, an agent cleans its square and then has four equal ones to go to.
fn assert_no_favourite_direction(program: &str) {
    let options =
        "--agents 1 --replicas 4000 --set map.layout=open --set map.size=9 --set environment.dirt=1";
    let scenario = vacuum(&format!("--agent {program} {options} --set environment.static=true"));
    let mut simulation = Simulation::new(&scenario, &cpu(2)).unwrap();
    place(&mut simulation, &[(4, 4)]);
    simulation.advance(2).unwrap();
    let actions = components::<LastAction>(&mut simulation);
    let count = |way| actions.iter().filter(|action| action.0 == Some(way)).count() as f64;
    assert_even([0, 1, 2, 3].map(count), &format!("{program} going north, east, south and west"));
}

#[test]
fn rule_followers_favour_none_of_four_equal_targets() {
    ["random", "reflex", "model-based"].into_iter().for_each(assert_no_favourite_direction);
}

#[test]
fn goal_based_favours_none_of_four_equal_targets() {
    assert_no_favourite_direction("goal-based");
}

#[test]
fn utility_based_favours_none_of_four_equal_targets() {
    assert_no_favourite_direction("utility-based");
}

#[test]
fn one_mover_wins_a_cell_and_the_others_stay() {
    let inward = always(
        "select(select(NORTH, SOUTH, percept.situation.at.y == 0), \
                         select(WEST, EAST, percept.situation.at.x == 0), percept.situation.at.y == 1)",
    );
    let scenario = scripted(&inward, "--agents 4 --replicas 64 --set map.size=3");
    let starts = [(1, 0), (2, 1), (1, 2), (0, 1)];
    for device in both_back_ends() {
        let mut simulation = Simulation::new(&scenario, &device).unwrap();
        place(&mut simulation, &starts);
        simulation.advance(1).unwrap();
        for ends in positions(&mut simulation).chunks(4) {
            let moved: Vec<_> = ends.iter().zip(starts).filter(|&(&end, start)| end != start).collect();
            assert!(matches!(moved[..], [(&(1, 1), _)]), "{ends:?}");
        }
    }
}

#[test]
fn agents_cannot_swap_places() {
    let program = always("select(WEST, EAST, percept.situation.at.x == 0)");
    let scenario = scripted(&program, "--agents 2 --replicas 8 --set map.size=2x1");
    for device in both_back_ends() {
        let mut simulation = Simulation::new(&scenario, &device).unwrap();
        for order in [[(0, 0), (1, 0)], [(1, 0), (0, 0)]] {
            place(&mut simulation, &order);
            simulation.advance(1).unwrap();
            assert_eq!(positions(&mut simulation), order.repeat(8));
        }
    }
}

#[test]
fn a_convoy_moves_off_from_the_front_in_every_id_order() {
    let scenario = scripted(&always("EAST"), "--agents 3 --replicas 8 --set map.size=6x1");
    for device in both_back_ends() {
        let mut simulation = Simulation::new(&scenario, &device).unwrap();
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            place(&mut simulation, &order.map(|rank| (rank as u32, 0)));
            for columns in [[0, 1, 3], [0, 2, 4], [1, 3, 5], [2, 4, 5], [3, 4, 5]] {
                simulation.advance(1).unwrap();
                assert_eq!(positions(&mut simulation), order.map(|rank| (columns[rank], 0)).repeat(8));
            }
        }
    }
}

#[test]
fn a_crowd_never_overlaps_jumps_or_enters_a_wall() {
    for discrete in [true, false] {
        let options = "--agent random --agents 600 --replicas 1 --set map.size=33x29";
        let scenario = vacuum(&format!("{options} --set environment.discrete={discrete}"));
        let mut simulation = Simulation::new(&scenario, &cpu(7)).unwrap();
        let start = positions(&mut simulation);
        let mut before = start.clone();
        for _ in 0..40 {
            simulation.advance(1).unwrap();
            let after = positions(&mut simulation);
            assert_eq!(after.iter().collect::<HashSet<_>>().len(), 600);
            for (&(x, y), from) in after.iter().zip(&before) {
                assert_eq!(scenario.map.cell(x, y), Some(Map::FLOOR));
                assert!(x.abs_diff(from.0) + y.abs_diff(from.1) <= 1);
            }
            before = after;
        }
        assert_ne!(before, start);
    }
}
