//! What the five programs achieve, and what each depends on.

use std::sync::{Arc, LazyLock};

use percepta::study::Moments;
use serde_json::Value;

use crate::common::runs::*;
use crate::common::shared;

#[test]
fn two_squares_give_the_textbooks_averages() {
    for device in both_back_ends() {
        for (program, moves, expected) in [
            ("reflex", 0, 1999.25),
            ("model-based", 0, 1999.25),
            ("reflex", -1, 1000.25),
            ("model-based", -1, 1998.25),
        ] {
            let scenario =
                builtin("vacuum-two-squares", &format!("--agent {program} --set measure.moves={moves}"));
            assert_eq!(run(&scenario, &device).results[0].score.mean, expected, "{program}, {moves} a move");
        }
    }
}

#[test]
fn each_start_of_two_squares_scores_as_in_the_reference() {
    let Some(file) = shared("data/mdp/vacuum.json") else { return };
    let reference: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let cases: Vec<_> = reference["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| case["scored"] == "after_action")
        .collect();
    assert_eq!(cases.len(), 4);
    for case in cases {
        let options = format!(
            "--agent {} --set measure.moves=-{}",
            case["agent"].as_str().unwrap(),
            case["move_penalty"]
        );
        let scores = finish(&builtin("vacuum-two-squares", &options), &cpu(1)).tally().unwrap().scores;
        for start in case["initial_states"].as_array().unwrap() {
            let bit = |key: &str, value: Value| usize::from(start[key] == value);
            let replica = bit("a_dirty", true.into())
                + 2 * bit("b_dirty", true.into())
                + 4 * bit("agent_at", "B".into());
            assert_eq!(Some(scores[replica]), start["score"].as_f64(), "{options}: {start}");
        }
    }
}

/// Each program's score in each of 64 replicas, alone in the default vacuum environment.
fn scores(program: &str) -> &'static [f64] {
    const PROGRAMS: [&str; 5] = ["random", "reflex", "model-based", "goal-based", "utility-based"];
    static SCORES: LazyLock<[Vec<f64>; 5]> = LazyLock::new(|| {
        PROGRAMS.map(|name| {
            finish(&vacuum(&format!("--agent {name} --replicas 64")), &cpu(2)).tally().unwrap().scores
        })
    });
    &SCORES[PROGRAMS.iter().position(|&name| name == program).unwrap()]
}

#[track_caller]
fn assert_intervals_apart(better: &str, worse: &str) {
    let [high, low] =
        [better, worse].map(|program| scores(program).iter().copied().collect::<Moments>().estimate());
    assert!(high.ci95.unwrap()[0] > low.ci95.unwrap()[1], "{better} scores {high:?}, and {worse} {low:?}");
}

#[test]
fn reflex_beats_random() {
    assert_intervals_apart("reflex", "random");
}

#[test]
fn model_based_beats_reflex() {
    assert_intervals_apart("model-based", "reflex");
}

#[test]
fn goal_based_beats_model_based() {
    assert_intervals_apart("goal-based", "model-based");
}

#[test]
fn utility_based_beats_model_based() {
    assert_intervals_apart("utility-based", "model-based");
}

#[test]
fn scrambled_rules_change_only_the_programs_that_follow_rules() {
    for (program, follows_rules) in
        [("reflex", true), ("model-based", true), ("goal-based", false), ("utility-based", false)]
    {
        let mut scenario =
            vacuum(&format!("--agent {program} --agents 8 --replicas 2 --ticks 150 --set map.size=24"));
        let before = digest(&scenario, &cpu(2));
        let model = &mut Arc::make_mut(&mut scenario.world).model;
        model.text = model.text.replace("fn rules(", "fn unused_rules(")
            + "\nfn rules() -> Advice { return Advice(only(WEST), only(SUCK)); }";
        assert_eq!(digest(&scenario, &cpu(2)) != before, follows_rules, "{program}");
    }
}

#[test]
fn no_program_names_a_world() {
    let agents = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders/agents");
    let files = [agents.join("shared"), agents].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    for file in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let text = std::fs::read_to_string(&file).unwrap().to_lowercase();
        for world in percepta::scenario::builtin::worlds() {
            assert!(!text.contains(&world.name), "{} names {}", file.display(), world.name);
        }
    }
}
