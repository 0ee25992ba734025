//! Whole scenarios: defaults, options, spelling and the built-in ones.

use percepta::Result;
use percepta::scenario::{self, Overrides, Scenario, Source, World, builtin};
use serde_json::{Value, json};

use crate::common::workshop::{Workshop, assert_refused, mangle};

const FULL: &str = r#"about = "Café frogs"
world = "pond"
seed = 5
ticks = 1_000
replicas = 12
starts = "enumerate"

[map]
text = """
  .H.
  ..#
"""

[environment]
static = true
sensor_range = 3

[[population]]
agent = "model-based"
count = 2
replan = "when-broken"
model.slip = 0.25

[measure]
share = 10
"#;

fn record(scenario: Result<Scenario>) -> Value {
    serde_json::to_value(scenario.unwrap()).unwrap()
}

#[test]
fn defaults_come_from_the_manifest() {
    let scenario = Workshop::new().pond("", &[]).unwrap();
    assert_eq!(
        (scenario.seed, scenario.ticks, scenario.replicas, scenario.enumerate_starts),
        (1, 77, 10_000, false)
    );
    assert_eq!((scenario.map.width, scenario.map.height), (9, 7));
    assert_eq!(scenario.weights, [2.0, -1.0, 0.0, 0.0]);
    assert_eq!([scenario.name, scenario.about], ["s", "A pond"]);
}

#[test]
fn options_take_precedence_and_are_named_as_the_place() {
    let workshop = Workshop::new();
    let plain = workshop.load(FULL, &[]).unwrap();
    assert_eq!((plain.seed, plain.ticks, plain.replicas, plain.enumerate_starts), (5, 1000, 12, true));
    assert!(plain.places.replicas.ends_with("s.toml:5") && plain.places.map.ends_with("s.toml:9"));
    let options = [
        "--seed=18446744073709551615",
        "--ticks=3",
        "--replicas=4",
        "--set=replicas=6",
        "--set= starts = Random",
    ];
    let changed = workshop.load(FULL, &options).unwrap();
    assert_eq!(
        (changed.seed, changed.ticks, changed.replicas, changed.enumerate_starts),
        (u64::MAX, 3, 6, false)
    );
    assert_eq!([changed.places.ticks, changed.places.replicas], ["--ticks", "--set replicas=6"]);
}

#[test]
fn a_measure_replaces_the_weights_and_an_option_changes_one() {
    let (workshop, option) = (Workshop::new(), ["--set=measure.gained=-0.5"]);
    assert_eq!(workshop.pond("", &option).unwrap().weights, [-0.5, -1.0, 0.0, 0.0]);
    let measure = &record(workshop.load(FULL, &option))["measure"];
    assert_eq!(*measure, json!({ "gained": -0.5, "offered": 0.0, "share": 10.0, "unfairness": 0.0 }));
}

#[test]
fn encodings_line_ends_and_spelling_change_nothing() {
    let workshop = Workshop::new();
    let windows = format!("\u{feff}{FULL}\n\n  \n").replace('\n', "\r\n");
    let respelt = FULL
        .replace("sensor_range", "Sensor-Range")
        .replace("model-based", "MODEL_BASED")
        .replace("[map]", "[Map]");
    let expected = record(workshop.load(FULL, &[]));
    for bytes in [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.clone().into_bytes(),
        respelt.replace(".H.", ".h.").into_bytes(),
    ] {
        assert_eq!(record(workshop.load(bytes, &[])), expected);
    }
    let in_memory = Source { path: workshop.path("s.toml").display().to_string(), text: windows };
    assert_eq!(record(scenario::parse(&in_memory, &Overrides::default())), expected);
}

#[test]
fn mistakes_are_refused_with_their_place() {
    let workshop = Workshop::new();
    for (right, wrong, line, words) in [
        ("world", "wrold", 2, "did you mean `world`?"),
        ("\"pond\"", "\"vacum\"", 2, "did you mean `vacuum`?"),
        ("\"pond\"", "\"./lost\"", 2, "cannot read"),
        ("\"pond\"", "''", 2, "not empty"),
        ("\"pond\"", "pond", 2, "not valid TOML"),
        ("seed = 5", "seed = -1", 3, "whole number"),
        ("seed = 5", "seed = 5\nSeed = 6", 4, "given twice"),
        ("seed = 5", "slip = 0.5", 3, "`environment.slip`"),
        ("1_000", "10_000_001", 4, "from 1 to 10000000"),
        ("12", "0", 5, "from 1 to 100000000"),
        ("enumerate", "all", 6, "random, enumerate"),
        ("..#", "..", 11, "this row has 2 cells"),
        (".H.", ".?.", 10, "unknown character '?'"),
        ("[environment]", "[enviroment]", 14, "did you mean `environment`?"),
        ("count", "cuont", 20, "did you mean `count`?"),
        ("share = 10", "shares = 10", 25, "did you mean `share`?"),
        ("share = 10", "share = inf", 25, "must be a number from"),
    ] {
        assert_refused(workshop.load(FULL.replacen(right, wrong, 1), &[]), &format!("s.toml:{line}"), words);
    }
    for (option, at, words) in [
        ("--replicas=100000001", "--replicas", "from 1 to 100000000"),
        ("--set=ticks", "--set ticks", "KEY=VALUE"),
        ("--set=ticks=", "--set ticks=", "not empty"),
        ("--set=ticks.x=1", "--set ticks.x=1", "not a table"),
        ("--set=environment=1", "--set environment=1", "a table"),
        ("--set=static=false", "--set static=false", "`environment.static`"),
        ("--set=a.b.c.d.e.f.g.h.i=1", "i=1", "at most 8 parts"),
    ] {
        assert_refused(workshop.load(FULL, &[option]), at, words);
    }
    assert_refused(workshop.load("", &[]), "s.toml", "names no world");
    assert_refused(workshop.load(format!("a = {}", "[".repeat(100_000)), &[]), "s.toml:1", "not valid TOML");
    assert_refused(
        workshop.load(format!("{}a = 1", "a.".repeat(100_000)), &[]),
        "s.toml:1",
        "not valid TOML",
    );
    assert_refused(workshop.load(vec![b' '; (16 << 20) + 1], &[]), "s.toml", "16 MiB");
    assert_refused(scenario::load("nowhere.toml", &Overrides::default()), "nowhere.toml", "cannot read");
    assert_refused(scenario::load("nowhere", &Overrides::default()), "nowhere", "unknown scenario");
}

#[test]
fn everything_built_in_loads() {
    let programs: Vec<_> = builtin::programs().into_iter().map(|program| program.name).collect();
    assert_eq!(programs[..5], ["random", "reflex", "model-based", "goal-based", "utility-based"]);
    assert!(builtin::worlds().iter().any(|world| world.name == "vacuum"));
    for world in builtin::worlds() {
        assert_eq!(World::load(&world.name.to_uppercase()).unwrap().manifest.about, world.about);
    }
    for entry in builtin::scenarios() {
        assert_eq!(scenario::load(&entry.name, &Overrides::default()).unwrap().name, entry.name);
    }
    for entry in [builtin::programs(), builtin::worlds(), builtin::scenarios()].concat() {
        assert!(!entry.about.is_empty(), "{} does not say what it is", entry.name);
    }
    assert_eq!(builtin::shader("agents/reflex.wgsl").unwrap().path, "shaders/agents/reflex.wgsl");
    assert_eq!(builtin::shader("agents/absent.wgsl"), None);
}

#[test]
fn mangled_scenarios_and_options_never_panic() {
    let (workshop, mut random) = (Workshop::new(), fastrand::Rng::with_seed(2));
    let options = [
        "--set=map.size=[8,8]",
        "--set=population.model-based.model.miss=0.5",
        "--agent=a=reflex:memory=9,count=2",
    ];
    let mut accepted = 0;
    for round in 0..1500 {
        let (name, value) = options[round % 3].split_once('=').unwrap();
        let option = format!("{name}={}", String::from_utf8_lossy(&mangle(value.as_bytes(), &mut random)));
        let result = if round % 2 == 0 {
            workshop.load(mangle(FULL.as_bytes(), &mut random), &[])
        } else {
            workshop.load(FULL, &[&option])
        };
        let Ok(scenario) = result else { continue };
        assert!(scenario.ticks > 0 && scenario.replicas > 0 && scenario.agents() > 0);
        assert!(scenario.agents() as usize <= scenario.map.passable());
        assert!(scenario.weights.iter().all(|weight| weight.is_finite()));
        accepted += 1;
    }
    assert!((1..1500).contains(&accepted), "{accepted}");
}
