//! How switches and numbers settle each other.

use percepta::Result;
use percepta::scenario::{Class, Scenario};

use crate::common::workshop::{Workshop, assert_refused};

/// The pond with these lines under `[environment]`, from line 3 on, and these keys set by options.
fn pond(lines: &str, set: &[&str]) -> Result<Scenario> {
    let set: Vec<_> = set.iter().map(|assignment| format!("--set=environment.{assignment}")).collect();
    Workshop::new()
        .pond(&format!("[environment]\n{lines}"), &set.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Whether the pond is deterministic, and its `slip`, `miss`, `regrows_after` and `regrows_chance`.
fn accidents(lines: &str, set: &[&str]) -> (bool, [f64; 4]) {
    let scenario = pond(lines, set).unwrap();
    let values =
        ["slip", "miss", "regrows_after", "regrows_chance"].map(|name| scenario.settings.get(name).unwrap());
    (scenario.class.deterministic, values)
}

#[test]
fn a_switch_picks_the_defaults_and_a_number_refines_them() {
    assert_eq!(accidents("", &[]), (true, [0.0, 0.0, 200.0, 0.0]));
    assert_eq!(accidents("deterministic = false", &[]), (false, [0.1, 0.2, 0.0, 0.3]));
    assert_eq!(accidents("deterministic = false\nstatic = true", &[]), (false, [0.1, 0.2, 0.0, 0.0]));
    assert_eq!(accidents("deterministic = false\nslip = 0.5", &[]), (false, [0.5, 0.2, 0.0, 0.3]));
    assert_eq!(accidents("deterministic = false", &["slip=0.5"]), (false, [0.5, 0.2, 0.0, 0.3]));
    assert_eq!(accidents("", &["slip=0.5", "deterministic=false"]), (false, [0.5, 0.2, 0.0, 0.3]));
}

#[test]
fn a_switch_in_the_options_discards_the_files_numbers_for_its_axis() {
    let file = "regrows_after = 7\nsensor_range = 9";
    assert_eq!(accidents(file, &["deterministic=false"]), (false, [0.1, 0.2, 0.0, 0.3]));
    assert_eq!(accidents(file, &["deterministic=true"]), (true, [0.0, 0.0, 200.0, 0.0]));
    assert_eq!(accidents(file, &["episodic=true"]), (true, [0.0, 0.0, 7.0, 0.0]));
    assert_eq!(pond(file, &["static=true"]).unwrap().settings.get("sensor_range"), Some(9.0));
    // A discarded number no longer turns its other switch.
    assert_eq!(accidents("regrows_chance = 0.5", &["static=true"]), (true, [0.0; 4]));
}

#[test]
fn a_number_turns_its_switch_and_brings_no_other_accidents() {
    // The pond is dynamic, and must stay so: its food now regrows by chance.
    assert_eq!(accidents("slip = 0.5", &[]), (false, [0.5, 0.0, 0.0, 0.3]));
    assert_eq!(
        accidents("deterministic = true\nregrows_after = 7", &["slip=0.5"]),
        (false, [0.5, 0.0, 0.0, 0.3])
    );
    assert_eq!(accidents("slip = 0.5", &["miss=0.6"]), (false, [0.5, 0.6, 0.0, 0.3]));
    assert_eq!(accidents("slip = 0.5", &["regrows_after=3"]), (true, [0.0, 0.0, 3.0, 0.0]));
    assert_eq!(accidents("slip = 0.5", &["deterministic=false"]), (false, [0.1, 0.2, 0.0, 0.3]));
}

#[test]
fn a_zero_chance_turns_and_contradicts_nothing() {
    assert_eq!(accidents("slip = 0", &[]), (true, [0.0, 0.0, 200.0, 0.0]));
    assert_eq!(accidents("deterministic = true\nslip = 0", &[]), (true, [0.0, 0.0, 200.0, 0.0]));
    assert_eq!(accidents("deterministic = false\nslip = 0", &[]), (false, [0.0, 0.2, 0.0, 0.3]));
}

#[test]
fn contradictions_within_one_source_are_refused() {
    assert_refused(pond("deterministic = true\nslip = 0.5", &[]), "s.toml:4", "s.toml:3");
    assert_refused(
        pond("deterministic = true\nslip = 0.5", &["deterministic=false"]),
        "s.toml:4",
        "contradicts",
    );
    assert_refused(pond("regrows_after = 5\nslip = 0.5", &[]), "s.toml:4", "`regrows_after`");
    assert_refused(
        pond("", &["slip=0.5", "deterministic=true"]),
        "environment.slip=0.5",
        "deterministic = false",
    );
}

#[test]
fn a_world_refuses_with_its_reason() {
    assert_refused(pond("discrete = false", &[]), "s.toml:3", "frogs hop");
    assert_refused(pond("", &["top_speed=0.5"]), "top_speed=0.5", "frogs hop");
    assert_refused(pond("planning_cost = 2", &[]), "s.toml:3", "frogs do not plan");
    assert!(pond("discrete = true\nstatic = true\nplanning_cost = 0", &[]).unwrap().class.r#static);
}

#[test]
fn values_are_checked_by_kind() {
    let settings =
        pond("season = 'Late_Winter'\ndepth = -0.25\nsolid = false", &["most-life=1e1"]).unwrap().settings;
    assert_eq!(
        ["season", "depth", "solid", "most_life"].map(|name| settings.get(name).unwrap()),
        [4.0, -0.25, 0.0, 10.0]
    );
    for (line, words) in [
        ("slip = 1.5", "from 0 to 1"),
        ("slip = nan", "from 0 to 1"),
        ("depth = 2.6", "from -1 to 2.5"),
        ("least_life = 2.5", "whole number from 1 to 99"),
        ("least_life = 10", "at least `least_life`"),
        ("most_life = 4", "at least `least_life`"),
        ("season = 1", "summer, late-winter"),
        ("solid = 'maybe'", "true or false"),
        ("sensor_rnage = 1", "did you mean `sensor_range`?"),
        ("statik = true", "did you mean `static`?"),
    ] {
        assert_refused(pond(line, &[]), "s.toml:3", words);
    }
}

#[test]
fn options_reach_all_32_classes_whatever_the_file_says() {
    let file =
        "world = 'vacuum'\n[environment]\naccessible = false\nsensor_range = 3\ndirt_returns_after = 9";
    let workshop = Workshop::new();
    for bits in 0..32 {
        let class = Class::from_values(std::array::from_fn(|axis| bits >> axis & 1 == 1));
        let set = Class::AXES.map(|axis| format!("--set=environment.{axis}={}", class.get(axis).unwrap()));
        let options: Vec<_> = set.iter().map(String::as_str).chain(["--agent=reflex"]).collect();
        let scenario = workshop.load(file, &options).unwrap();
        assert_eq!(scenario.class, class);
        for declared in &scenario.world.manifest.settings {
            let expected = if declared.applies(class) { declared.default } else { 0.0 };
            assert_eq!(
                scenario.settings.get(&declared.name),
                Some(expected),
                "{} in {class:?}",
                declared.name
            );
        }
    }
}
