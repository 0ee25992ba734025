//! `inspection`, against the Bayes-optimal cost.

use percepta::scenario::Scenario;

use super::{Results, assert_mean, margin, mean};
use crate::common::runs::*;

/// The least expected cost of one part. `faulty` and `good` are the chances of each case together with the
/// readings so far.
fn least_cost(scenario: &Scenario, faulty: f64, good: f64, readings_left: u32) -> f64 {
    let [passed_faulty, scrapped_good, retest] = scenario.weights[..] else { panic!("three metrics") };
    let error = scenario.settings.get("reading_error").unwrap();
    let after_reading = |(faulty, good): (f64, f64)| {
        let verdict = (-passed_faulty * faulty).min(-scrapped_good * good);
        match readings_left - 1 {
            0 => verdict,
            left => verdict.min(-retest * (faulty + good) + least_cost(scenario, faulty, good, left)),
        }
    };
    after_reading((faulty * (1.0 - error), good * error))
        + after_reading((faulty * error, good * (1.0 - error)))
}

/// The cost of a part in each replica, and the least that can be expected.
fn costs(options: &str) -> (Vec<f64>, f64) {
    let scenario = builtin("inspection", &format!("--replicas 50000 {options}"));
    let [readings, faulty] =
        ["episode_length", "fault_chance"].map(|name| scenario.settings.get(name).unwrap());
    let parts = f64::from(scenario.ticks) / readings;
    let costs = Results::of(&scenario, &cpu(2)).scores.iter().map(|score| -score / parts).collect();
    (costs, least_cost(&scenario, faulty, 1.0 - faulty, readings as u32))
}

#[test]
fn utility_based_meets_the_bayes_optimal_cost() {
    for options in [
        "",
        "--set environment.episode_length=1",
        "--set environment.episode_length=2",
        "--set environment.episode_length=12 --set environment.reading_error=0.3 --set measure.retests=-0.05",
        "--set environment.fault_chance=0.6 --set measure.scrapped_good=-30",
        "--set environment.fault_chance=0.01",
        "--set environment.reading_error=0.8",
        "--set environment.accessible=true",
    ] {
        let (costs, least) = costs(options);
        assert_mean(&costs, least, &format!("inspection {options}"));
    }
}

#[test]
fn programs_that_weigh_no_costs_pay_more() {
    for program in ["random", "reflex", "model-based", "goal-based"] {
        let (costs, least) = costs(&format!("--agent {program}"));
        assert!(mean(&costs) > least + margin(&costs), "{program}: {} against {least}", mean(&costs));
    }
}
