//! What a comparison finds.

use percepta::scenario::{self, Class, Overrides};
use percepta::study::{self, statistics};
use serde_json::{Value, json};

use super::*;

#[test]
fn the_json_has_five_programs_that_score_as_they_do_alone_and_all_pairs() {
    let workshop = Workshop::new();
    let json = |arguments: String| serde_json::from_str::<Value>(&text_of(&workshop, &arguments)).unwrap();
    let found = json(format!("compare {SMALL} --json"));
    let environment = &found["environments"][0];
    assert_eq!(environment["scenario"], "vacuum");
    assert_eq!(
        environment["class"],
        json!({ "accessible": false, "deterministic": true, "episodic": false, "static": false, "discrete": true })
    );
    let (results, pairs) =
        (environment["results"].as_array().unwrap(), environment["pairs"].as_array().unwrap());
    assert!(results.iter().map(|own| &own["agent"]).eq(&[
        "random",
        "reflex",
        "model-based",
        "goal-based",
        "utility-based"
    ]));
    let alone = json(format!("run {SMALL} --agent goal-based --json"));
    assert_eq!(results[3]["digest"], alone["digest"]);
    alone["results"][0]
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(&results[3][key], value));

    let mean =
        |label: &Value| results.iter().find(|own| own["agent"] == *label).unwrap()["score"]["mean"].as_f64();
    assert_eq!(pairs.len(), 10);
    for pair in pairs {
        let expected = mean(&pair["a"]).unwrap() - mean(&pair["b"]).unwrap();
        assert!((pair["difference"]["mean"].as_f64().unwrap() - expected).abs() < 1e-9);
        assert!(pair["a"] != "random" || pair["better"] == pair["b"], "{pair}");
    }
}

#[test]
fn a_program_against_itself_differs_by_exactly_zero() {
    let comparison = compared(&format!("{SMALL} --agent one=reflex --agent two=reflex"));
    let environment = &comparison.environments[0];
    let pair = &environment.pairs[0];
    assert_eq!(
        (pair.test.difference.mean, pair.test.difference.ci95, &pair.better),
        (0.0, Some([0.0; 2]), &None)
    );
    assert!(comparison.aggregate.is_none() && !environment.good_enough.settled);
}

#[test]
fn a_program_against_itself_on_independent_replicas_is_seldom_called_different() {
    struct Scores(Vec<f64>);
    impl study::Observer for Scores {
        fn batch(&mut self, _: std::ops::Range<u32>, tally: &percepta::sim::Tally) {
            self.0.extend(&tally.scores);
        }
    }
    let set = ["map.size=12x12", "ticks=40", "replicas=60000"].map(String::from).into();
    let options = Overrides { programs: vec!["reflex".into()], agents: Some(2), set, ..Default::default() };
    let mut scores = Scores(Vec::new());
    study::run(&scenario::load("vacuum", &options).unwrap(), &cpu(2), &mut scores).unwrap();
    let different =
        scores.0.chunks(60).filter(|both| statistics::paired(&both[..30], &both[30..]).p < 0.05).count();
    assert!((30..=70).contains(&different), "{different} of 1000");
}

#[test]
fn few_replicas_settle_nothing_and_one_has_no_interval() {
    let comparison = compared(&format!("vacuum-two-squares {QUICK} --replicas 1 --vary ticks=10,20"));
    for environment in &comparison.environments {
        assert_eq!((environment.pairs[0].test.difference.ci95, &environment.pairs[0].better), (None, &None));
    }
    assert!(percepta::report::comparison_text(&comparison).contains("Not settled"));
    assert_eq!(percepta::report::figures::of(&comparison).len(), 3);
}

#[test]
fn mixed_programs_share_one_run() {
    let (workshop, comparison) = (Workshop::new(), compared(&format!("{SMALL} {QUICK} --mixed")));
    let together: study::Run =
        serde_json::from_str(&text_of(&workshop, &format!("run {SMALL} {QUICK} --json"))).unwrap();
    assert!(comparison.environments[0].results.iter().map(|own| &own.outcome.run).eq(&together.results));
    assert!(comparison.mixed && percepta::report::comparison_text(&comparison).contains("mixed"));
}

#[test]
fn yes_or_no_metrics_of_a_lone_agent_get_wilson_intervals() {
    let comparison = compared("wumpus --agent random --replicas 8");
    let outcome = &comparison.environments[0].results[0].outcome;
    // With no success in n trials, the upper end is z² / (n + z²).
    let [low, high] = outcome.metric_ci95["gold"].unwrap();
    assert_eq!((outcome.run.metrics["gold"], low), (0.0, 0.0));
    assert!((high - 3.841459 / 11.841459).abs() < 1e-6);

    // With resets, a replica can reach the goal twice, and Student's symmetric interval applies.
    let repeated =
        compared("lake --agent random --replicas 200 --ticks 300 --set environment.auto_reset=true");
    let outcome = &repeated.environments[0].results[0].outcome;
    let ([low, high], mean) = (outcome.metric_ci95["reached"].unwrap(), outcome.run.metrics["reached"]);
    assert!(mean < 1.0 && (low + high - 2.0 * mean).abs() < 1e-9);
}

#[test]
fn the_cube_measures_its_classes_and_averages_each_axis_over_the_others() {
    let pinned = "--set environment.discrete=true --set environment.episodic=false";
    let comparison = compared(&format!("{SMALL} {QUICK} --cube {pinned} --set environment.sensor_range=0"));
    let classes: Vec<_> = comparison.environments.iter().map(|own| own.description.class.values()).collect();
    let expected = (0..8).map(|n| [n & 4 == 0, n & 2 == 0, false, n & 1 == 0, true]);
    assert_eq!(classes, expected.collect::<Vec<_>>());

    assert_eq!(comparison.axis_effects.len(), 3 * 2);
    for effect in &comparison.axis_effects {
        let signed = comparison.environments.iter().map(|own| {
            let score = own.result(&effect.agent).unwrap().outcome.run.score.mean;
            if own.description.class.get(&effect.axis).unwrap() { -score } else { score }
        });
        assert!((effect.change.mean - signed.sum::<f64>() / 4.0).abs() < 1e-9, "{effect:?}");
    }
    // A random agent ignores what it senses, and a reflex agent misses the range.
    let [random, reflex] = [0, 1].map(|index| comparison.axis_effects[index].change.ci95.unwrap());
    assert!(random == [0.0; 2] && reflex[1] < 0.0, "{random:?} {reflex:?}");

    let pairs: Vec<_> = comparison.environments.iter().flat_map(|own| &own.pairs).collect();
    let least = pairs.iter().min_by(|a, b| a.test.p.total_cmp(&b.test.p)).unwrap();
    assert_eq!(least.p_holm, 8.0 * least.test.p);
    let means: Vec<_> =
        comparison.aggregate.unwrap().results.iter().map(|own| own.pooled.mean.mean).collect();
    assert!(means[0].abs() < 1e-9 && (means[1] - 1.0).abs() < 1e-9, "{means:?}");
}

#[test]
fn a_class_that_contradicts_the_switches_is_reported() {
    let steady = "--set environment.deterministic=false --set environment.static=true \
                  --set environment.move_fails=0 --set environment.suck_fails=0";
    let comparison = compared(&format!("{SMALL} {QUICK} {steady}"));
    let own = &comparison.environments[0].description;
    assert_eq!(own.class, Class { deterministic: true, ..own.switches });
    assert!(!own.switches.deterministic);
    assert!(percepta::report::comparison_text(&comparison).contains("contradicts the switches: vacuum"));
}

#[test]
fn sensitivity_finds_a_ranking_that_less_thought_reverses() {
    let agents = "--agent random --agent utility-based --set environment.thought_per_tick=8";
    let comparison = compared(&format!("{SMALL} {agents} --sensitivity"));
    let name = |index: usize| comparison.environments[index].description.variation.as_deref().unwrap();
    assert!(comparison.sensitivity.iter().map(|found| name(found.environment)).eq([
        "memory=8",
        "memory=16",
        "memory=full",
        "thought_per_tick=1",
        "thought_per_tick=64",
        "model.dirt=0.25",
        "model.dirt=1",
        "model.dirt_returns_after=100",
        "model.dirt_returns_after=400"
    ]));
    let score = |index: usize| comparison.environments[index].results[1].outcome.run.score.mean;
    assert!(score(4) < score(0) && score(0) < score(5));
    let reversed: Vec<_> = comparison.sensitivity.iter().filter(|found| !found.survives).collect();
    assert_eq!(reversed.len(), 1, "{}", percepta::report::comparison_text(&comparison));
    assert_eq!(reversed[0].reversed, [["random", "utility-based"]]);
    assert_eq!(comparison.aggregate.unwrap().environments, 1);
}
