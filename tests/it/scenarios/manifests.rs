//! A user's `world.toml`.

use percepta::scenario::MetricKind;

use crate::common::workshop::{MANIFEST, Workshop, assert_refused, mangle};

#[test]
fn every_key_is_read() {
    let scenario = Workshop::new().pond("", &[]).unwrap();
    let (world, manifest) = (&scenario.world, &scenario.world.manifest);
    assert_eq!([&world.name, &world.rules.text, &world.model.text], ["pond", "// rules", "// model"]);
    assert!(manifest.can_wait && manifest.cross_sight && manifest.takes_problems);
    let facts: Vec<_> =
        manifest.facts.iter().map(|fact| (&*fact.name, fact.max, fact.hidden, fact.unique)).collect();
    assert_eq!(
        facts,
        [
            ("hole", 1, true, false),
            ("food", 3, false, false),
            ("goal", 9, false, false),
            ("heron", 1, false, true)
        ]
    );
    assert_eq!(manifest.facts[0].colour, Some([0, 128, 255]));
    assert_eq!((manifest.cues[0].cause, manifest.cues[0].here, manifest.cues[0].beside), (3, false, true));
    let kinds: Vec<_> = manifest.metrics.iter().map(|metric| metric.kind).collect();
    assert_eq!(
        kinds,
        [MetricKind::Own, MetricKind::Shared, MetricKind::Ratio { of: 0, to: 1 }, MetricKind::Gini { of: 0 }]
    );
    assert_eq!(scenario.settings.get("sensor_range"), Some(4.0));
}

#[test]
fn mistakes_are_refused_with_their_line() {
    let workshop = Workshop::new();
    for (right, wrong, words) in [
        ("can_wait", "can_wiat", "did you mean `can_wait`?"),
        ("exclusive = \"solid\"", "exclusive = \"slip\"", "unknown flag setting"),
        ("fixed = \"frogs hop\"", "fixed = true", "the reason"),
        ("floor = \"F0\"", "floor = \"H\"", "cannot be plain floor"),
        ("floor = \"F0\"", "needs = \"Z\"", "marks no start and no fact"),
        ("hop =", "Hop =", "snake_case"),
        ("hop =", "wait =", "is taken"),
        ("food =", "hop =", "is taken"),
        ("marks = \"123\"", "marks = \"11\"", "distinct"),
        ("marks = \"123\"", "marks = \"123\", max = 2", "from 3 to 255"),
        ("#0080ff", "blue", "a colour such as"),
        ("cause = \"heron\"", "cause = \"herron\"", "did you mean `heron`?"),
        ("gini = \"gained\"", "gini = \"share\"", "itself derived"),
        ("gini = \"gained\"", "gini = \"gained\", shared = true", "only one of"),
        ("weight = 2", "weight = inf", "must be a number from"),
        ("sensor_range = 4", "sensor_range = 16", "from 0 to 15"),
        ("depth =", "sensor_noise =", "[defaults]"),
        ("range = [-1, 2.5]", "range = [3, 2.5]", "least value first"),
        ("range = [-1, 2.5], ", "", "has no `range`"),
        ("default = 9,", "default = 4,", "is below"),
    ] {
        let line = MANIFEST.lines().position(|line| line.contains(right)).unwrap() + 1;
        workshop.write("pond/world.toml", MANIFEST.replacen(right, wrong, 1));
        assert_refused(workshop.pond("", &[]), &format!("world.toml:{line}"), words);
    }
}

#[test]
fn a_world_has_at_most_31_actions() {
    let workshop = Workshop::new();
    let with_actions = |count| {
        let actions: String = (0..count).map(|n| format!("a{n} = ''\n")).collect();
        workshop.write("pond/world.toml", MANIFEST.replace("hop = \"Jump\"\n", &actions));
        workshop.pond("", &[])
    };
    assert_eq!(with_actions(31).unwrap().world.manifest.actions.len(), 31);
    assert_refused(with_actions(32), "world.toml:52", "at most 31 actions");
    assert_refused(with_actions(0), "world.toml:20", "at least one");
}

#[test]
fn mangled_manifests_never_panic() {
    let (workshop, mut random) = (Workshop::new(), fastrand::Rng::with_seed(1));
    let mut accepted = 0;
    for _ in 0..1000 {
        workshop.write("pond/world.toml", mangle(MANIFEST.as_bytes(), &mut random));
        let Ok(scenario) = workshop.pond("", &[]) else { continue };
        let manifest = &scenario.world.manifest;
        assert!(manifest.cues.iter().all(|cue| cue.cause < manifest.facts.len()));
        assert_eq!(scenario.weights.len(), manifest.metrics.len());
        accepted += 1;
    }
    assert!((1..1000).contains(&accepted), "{accepted}");
}
