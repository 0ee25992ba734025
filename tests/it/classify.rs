//! `classify` measures a class, whatever the switches say.

use std::path::Path;

use percepta::backend::Device;
use percepta::scenario::{self, Class, Scenario};
use percepta::study::{self, Classification};
use serde_json::{Value, json};

use crate::cli::{command, json_of, text_of};
use crate::common::runs::*;
use crate::common::workshop::{Workshop, assert_refused};
use crate::common::{adapter, shared};
use crate::worlds::with_file;

fn classify(scenario: &Scenario) -> Classification {
    let found = study::classify(scenario, &cpu(2)).unwrap();
    for (axis, verdict) in &found.axes {
        assert_eq!(
            [verdict.witness.is_none(), verdict.degree == 1.0],
            [verdict.holds; 2],
            "{axis}: {verdict:?}"
        );
        assert!((0.0..=1.0).contains(&verdict.degree), "{axis}: {verdict:?}");
    }
    found
}

fn contradicted(found: &Classification) -> Vec<&str> {
    found.contradictions().map(|(axis, _)| axis.as_str()).collect()
}

#[track_caller]
fn assert_as_declared(scenario: &Scenario) {
    let found = classify(scenario);
    assert_eq!(found.class(), scenario.class, "{found:#?}");
    assert!(
        contradicted(&found).is_empty() && found.axes.values().all(|verdict| verdict.probes > 0),
        "{found:#?}"
    );
}

#[test]
fn all_32_vacuum_classes_are_found() {
    for class in all_classes() {
        let scenario = vacuum(&switches(class));
        assert_eq!(scenario.class, class);
        assert_as_declared(&scenario);
    }
}

#[test]
fn wumpus_has_the_textbooks_class() {
    let expected =
        Class { accessible: false, deterministic: true, episodic: false, r#static: true, discrete: true };
    assert_eq!(classify(&builtin("wumpus", "")).class(), expected);
}

#[test]
fn every_scenario_measures_as_its_switches_say_in_every_class_that_it_offers() {
    for entry in scenario::builtin::scenarios().iter().filter(|entry| entry.name != "vacuum-million") {
        let plain = builtin(&entry.name, "");
        assert_as_declared(&plain);
        let is_offered = |class: &Class| {
            let mut switches = plain.world.manifest.switches.iter().zip(class.values());
            switches.all(|(switch, value)| switch.fixed.is_none() || switch.default == value)
        };
        for class in all_classes().into_iter().filter(is_offered).filter(|_| entry.name != "vacuum") {
            assert_as_declared(&builtin(&entry.name, &switches(class)));
        }
    }
}

/// A user's world that is accessible, deterministic, non-episodic, static and discrete, as its manifest says,
/// until `act` and `more` are added to its rules.
fn counter(act: &str, more: &str) -> Workshop {
    let workshop = Workshop::new();
    workshop.write(
        "pond/world.toml",
        "map.default.text = '...'
        actions = { up = 'Count up', down = 'Count down' }
        facts.lamp = {}
        metrics.points.weight = 1
        [switches]
        accessible.default = true
        deterministic.default = true
        episodic.default = false
        static.default = true
        discrete.default = true",
    );
    let rules = format!(
        "const OWN_WORDS = 1u;
        fn act(action: Action, cell: Cell, granted: bool) -> Metrics {{
            body.own.x += i32(action == UP) - i32(action == DOWN);
            {act}
            return Metrics();
        }}
        {more}"
    );
    workshop.write("pond/world.wgsl", rules);
    workshop.write(
        "pond/model.wgsl",
        "const OUTCOMES = 1u;
        fn predict(here: Situation, action: Action, n: u32) -> Outcome { return unchanged(here, CERTAIN); }",
    );
    workshop
}

#[test]
fn a_label_that_lies_is_caught_on_each_axis() {
    assert_as_declared(&counter("", "").pond("", &[]).unwrap());
    let lamplighter =
        "fn end_tick() -> Metrics { put(LAMP, Cell(2, 0), u32(episode_tick() > 300u)); return Metrics(); }";
    let gauge = "fn spawn() -> Metrics { body.own.x = i32(random() >> 8u); return Metrics(); }
        fn sense() { percept.signals.y = body.own.x + i32(percept.tick); }";
    for (axis, act, more, witness) in [
        ("accessible", "", "fn sense() { percept.signals.x = i32(happens(CERTAIN / 20u)); }", "sensor noise"),
        ("deterministic", "body.own.x += i32(action == UP && happens(CERTAIN / 5000u));", "", "other luck"),
        ("episodic", "body.own.x = 0;", "", ""),
        ("static", "", lamplighter, "lamp at (2, 0) changed"),
        ("discrete", "", gauge, "signal 1 took"),
    ] {
        let workshop = counter(act, more);
        let found = classify(&workshop.pond("", &[]).unwrap());
        assert_eq!(contradicted(&found), [axis], "{found:#?}");
        assert!(found.axes[axis].witness.as_deref().unwrap_or_default().contains(witness), "{found:#?}");
        let text = text_of(&workshop, "classify s.toml");
        let declared = axis != "episodic";
        assert!(
            text.contains(&format!("Contradiction: the scenario says {axis} = {declared}, but")),
            "{text}"
        );
    }
}

#[test]
fn a_switch_that_does_nothing_is_caught() {
    for axis in ["accessible", "deterministic", "static"] {
        // Sensors reach over the whole map, and signals give away the count.
        let workshop = counter("", "fn sense() { percept.signals.x = body.own.x; }");
        let found = classify(&workshop.pond(&format!("environment.{axis} = false"), &[]).unwrap());
        assert_eq!(contradicted(&found), [axis], "{found:#?}");
    }
}

#[test]
fn a_replay_finds_the_same_witness() {
    let mut replicas = Vec::new();
    let turned = switches(Class::from_values([false, false, false, false, true]));
    let rare =
        counter("body.own.x += i32(action == UP && happens(CERTAIN / 5000u));", "").pond("", &[]).unwrap();
    let unlucky =
        builtin("wumpus", "--set environment.deterministic=false --set environment.episode_length=1");
    let built_in = ["wumpus", "lake", "tileworld", "inspection", "sugarscape"].map(|name| builtin(name, ""));
    for scenario in built_in.into_iter().chain([vacuum(&turned), builtin("navigate", &turned), rare, unlucky])
    {
        for (axis, verdict) in classify(&scenario).axes.iter().filter(|(_, verdict)| !verdict.holds) {
            let replay = study::classify_replica(&scenario, &cpu(1), verdict.replica.unwrap()).unwrap();
            assert_eq!(replay.axes[axis].witness, verdict.witness, "{} on {axis}", scenario.name);
            replicas.extend(verdict.replica);
        }
    }
    assert!(replicas.iter().any(|&replica| replica > 10), "{replicas:?}");
}

#[test]
fn the_command_prints_one_json_object_and_replays() {
    let workshop = Workshop::new();
    let found = json_of(&workshop, "classify wumpus");
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(keys(&found), ["scenario", "replay", "axes", "measure", "actuators", "sensors"]);
    assert_eq!(keys(&found["axes"]), Class::AXES);
    for (axis, holds) in Class::AXES.into_iter().zip([false, true, false, true, true]) {
        let verdict = &found["axes"][axis];
        assert_eq!(keys(verdict), ["holds", "degree", "probes", "witness", "replica", "note", "declared"]);
        assert_eq!([&verdict["holds"], &verdict["declared"]], [holds; 2]);
        assert!(
            verdict["degree"].is_f64()
                && verdict["probes"].is_u64()
                && verdict["witness"].is_string() != holds
        );
    }
    assert_eq!(
        found["measure"],
        json!({ "gold": 1000.0, "died": -1000.0, "actions": -1.0, "arrows": -10.0 })
    );
    assert_eq!(found["actuators"], json!(["forward", "turn_left", "turn_right", "grab", "shoot", "climb"]));
    assert!(
        ["breeze", "stench", "glitter"]
            .iter()
            .all(|cue| found["sensors"].as_array().unwrap().contains(&json!(cue)))
    );

    let verdict = &found["axes"]["accessible"];
    let text = text_of(&workshop, &format!("classify wumpus --replay {}", verdict["replica"]));
    assert!(
        text.contains(verdict["witness"].as_str().unwrap()) && text.contains("probes found nothing"),
        "{text}"
    );
    assert_eq!(
        command(&workshop, "classify wumpus --replay 100000000").output().unwrap().status.code(),
        Some(2)
    );
}

#[test]
fn a_replay_that_finds_nothing_contradicts_nothing() {
    let scenario = builtin("wumpus", "--set environment.deterministic=false");
    let mut replays = (0..10).map(|replica| study::classify_replica(&scenario, &cpu(1), replica).unwrap());
    let blind = replays.find(|replay| replay.class() != scenario.class).unwrap();
    assert!(contradicted(&blind).is_empty());
}

#[test]
fn the_length_of_the_scenario_changes_nothing() {
    for (name, options) in
        [("vacuum", ""), ("vacuum", "--set environment.episodic=true"), ("lake", ""), ("inspection", "")]
    {
        assert_eq!(
            classify(&builtin(name, &format!("{options} --ticks 1 --replicas 1"))),
            classify(&builtin(name, options))
        );
    }
}

#[test]
fn episodes_of_any_length_are_found() {
    for length in [2, 3, 255, 257, 1025, 5000, 10_000_000] {
        for name in ["vacuum", "tileworld", "wumpus"] {
            assert_as_declared(&builtin(name, &format!("--set environment.episode_length={length}")));
        }
    }
    let note =
        classify(&vacuum("--set environment.episode_length=30")).axes["episodic"].note.clone().unwrap();
    assert!(note.contains("up to 29 ticks, over 2 redraws 30 apart"), "{note}");
}

#[test]
fn a_single_decision_is_episodic_and_static_and_may_still_slip() {
    for name in ["vacuum", "navigate", "lake", "wumpus", "tileworld"] {
        for deterministic in [false, true].into_iter().filter(|&value| !value || name != "tileworld") {
            let options =
                format!("--set environment.episode_length=1 --set environment.deterministic={deterministic}");
            let scenario = builtin(name, &options);
            assert_eq!(
                classify(&scenario).class(),
                Class { r#static: true, ..scenario.class },
                "{name} {options}"
            );
        }
    }
}

#[test]
fn moving_ai_problems_are_classified() {
    let Some(folder) = shared("data/movingai") else { return };
    let load =
        |file: &Path, options: &str| with_file("navigate", "--scen", &folder.join(file), options).unwrap();
    for file in [
        "arena.map.scen",
        "maze-32-32-2-random-1.scen",
        "Berlin_1_256-random-1.scen",
        "maze512-32-9.map.scen",
    ] {
        for options in ["", "--problems 1", "--problems 3 --set environment.sensor_range=2"] {
            assert_as_declared(&load(file.as_ref(), options));
        }
    }
    let two = load("arena.map.scen".as_ref(), "--problems 2");
    assert_refused(study::classify_replica(&two, &cpu(1), 2), "--replay", "only 2 replicas");
}

#[test]
fn both_back_ends_give_one_classification() {
    let Some(gpu) = adapter().map(Device::Gpu) else { return };
    let scenario = builtin("lake", "--set environment.episode_length=4");
    assert_eq!(study::classify(&scenario, &gpu).unwrap(), classify(&scenario));
}
