//! `tileworld`, against Kinny & Georgeff's findings and van Zee's replication.

use super::{Results, margin, mean};
use crate::common::runs::*;
use crate::common::shared;

const BOLD: &str = "never";
const NORMAL: &str = "4";
const CAUTIOUS: &str = "always";
const REACTIVE: &str = "when-broken";

fn effectiveness(replan: &str, dynamism: u32, planning_cost: u32) -> Vec<f64> {
    let options = format!(
        "--agent goal-based:replan={replan} --set environment.dynamism={dynamism} \
         --set environment.planning_cost={planning_cost}"
    );
    Results::of(&builtin("tileworld", &options), &cpu(2)).metric("effectiveness")
}

#[track_caller]
fn assert_beats(better: &[f64], worse: &[f64]) {
    let lead: Vec<_> = better.iter().zip(worse).map(|(better, worse)| better - worse).collect();
    assert!(mean(&lead) > margin(&lead), "{} does not clearly beat {}", mean(better), mean(worse));
}

#[test]
fn effectiveness_falls_from_near_1_as_change_speeds_up() {
    let curve = [1, 8, 16, 32, 64].map(|dynamism| effectiveness(BOLD, dynamism, 2));
    assert!(mean(&curve[0]) > 0.98 && mean(&curve[4]) < 0.15);
    assert!(curve.iter().flatten().all(|share| (0.0..=1.0).contains(share)));
    curve.windows(2).for_each(|pair| assert_beats(&pair[0], &pair[1]));
}

#[test]
fn with_costly_planning_bold_beats_normal_beats_cautious() {
    for dynamism in [8, 16, 32] {
        let [bold, normal, cautious] =
            [BOLD, NORMAL, CAUTIOUS].map(|replan| effectiveness(replan, dynamism, 4));
        assert_beats(&bold, &normal);
        assert_beats(&normal, &cautious);
    }
}

#[test]
fn replanning_when_the_target_vanishes_beats_blind_commitment() {
    for dynamism in [16, 32, 64] {
        assert_beats(&effectiveness(REACTIVE, dynamism, 2), &effectiveness(BOLD, dynamism, 2));
    }
}

/// His walls and choice of target differ from ours, so the curves are near and not the same.
#[test]
fn the_curves_lie_near_van_zees() {
    let Some(file) = shared("data/findings/tileworld-van-zee.txt") else { return };
    let table = std::fs::read_to_string(file).unwrap();
    for (kind, replan) in [BOLD, REACTIVE].into_iter().enumerate() {
        for dynamism in [1, 8, 16, 32, 64] {
            let key = format!("{dynamism},2,{kind},");
            let his: f64 = table.lines().find_map(|line| line.strip_prefix(&key)).unwrap().parse().unwrap();
            let ours = mean(&effectiveness(replan, dynamism, 2));
            assert!((ours - his).abs() < 0.1, "{replan} at {dynamism}: {ours} against {his}");
        }
    }
}
