//! Watched runs, without a window.

use percepta::backend::Device;
use percepta::session::{Dab, Recipe, SavedRun, Timeline};
use percepta::sim::{Position, Simulation};
use percepta::study::compare::{Folder, Plan, Study, compare};

use crate::cli::{command, text_of};
use crate::common::adapter;
use crate::common::runs::{builtin, cpu};
use crate::common::workshop::{Workshop, assert_refused, overrides};

pub const SMALL: &str = "--agents 3 --set map.size=24x20 --set environment.deterministic=false";

pub fn recipe(name: &str, options: &str) -> Recipe {
    Recipe::new(name, overrides(options.split_whitespace()))
}

fn timeline_on(device: &Device, recipe: Recipe, budget_bytes: usize) -> Timeline {
    Timeline::new(recipe.clone(), recipe.load().unwrap(), device, budget_bytes).unwrap()
}

fn timeline(recipe: Recipe) -> Timeline {
    timeline_on(&cpu(1), recipe, 1 << 24)
}

fn dab(fact: &str, value: u8, at: [u16; 2], radius: u8) -> Dab {
    Dab { tick: 0, fact: fact.into(), value, at, radius }
}

#[test]
fn any_tick_is_reached_exactly_within_any_budget() {
    let mut plain = Simulation::compile(&builtin("vacuum", SMALL), &cpu(1), Some(1)).unwrap();
    plain.start(4..5).unwrap();
    let next = |_| (plain.digest().unwrap(), plain.advance(1).unwrap()).0;
    let digests: Vec<_> = (0..=400).map(next).collect();
    let replica_bytes = plain.engine().layout().replica_bytes();
    let mut random = fastrand::Rng::with_seed(5);
    for budget in [0, 4 * replica_bytes, 1 << 24] {
        let mut timeline = timeline_on(&cpu(1), Recipe { replica: 4, ..recipe("vacuum", SMALL) }, budget);
        for tick in std::iter::once(400).chain((0..25).map(|_| random.usize(0..=400))) {
            timeline.seek(tick as u32).unwrap();
            assert_eq!(timeline.digest().unwrap(), digests[tick], "tick {tick}, budget {budget}");
            assert!(timeline.checkpoint_bytes() <= budget);
        }
        assert_eq!(timeline.checkpoint_bytes() > 0, budget > 0);
    }
}

#[test]
fn painted_dirt_is_counted_by_the_world() {
    let options = "--agent reflex --agents 1 --set map.size=9x9 --set map.layout=open \
                   --set environment.static=true --set environment.dirt=0";
    let mut timeline = timeline(recipe("vacuum", options));
    let map = timeline.cast().scenario.map.clone();
    timeline.paint(dab("dirt", 1, [7, 4], 2)).unwrap();
    timeline.paint(dab("dirt", 0, [6, 4], 0)).unwrap();
    let snapshot = timeline.lanes()[0].snapshot().unwrap();
    let mut dirty = 0.0;
    for (x, y) in (0..9).flat_map(|x| (0..9).map(move |y| (x, y))) {
        let expected = x >= 5 && (2..=6).contains(&y) && (x, y) != (6, 4) && map.cell(x, y) == Some(b'.');
        assert_eq!(snapshot.fact(0, "dirt", Position { x, y }) == 1, expected, "({x}, {y})");
        dirty += f64::from(expected);
    }
    timeline.advance(1).unwrap();
    let [_, cleaned, clean_squares, ..] = timeline.measure().unwrap().values[0][..] else { panic!() };
    assert_eq!(clean_squares, map.passable() as f64 - dirty + cleaned);
}

#[test]
fn edits_made_in_any_order_replay_headless_to_the_same_digest() {
    let walled = Recipe { dabs: vec![dab("wall", 1, [5, 5], 1)], ..recipe("vacuum", SMALL) };
    let (mut timeline, mut random) = (timeline(walled.clone()), fastrand::Rng::with_seed(9));
    assert_eq!(timeline.cast().scenario.map.cell(6, 4), Some(b'#'));
    for tick in [64, 150, 0, 31, 64, 97] {
        timeline.seek(tick).unwrap();
        timeline.paint(dab("dirt", random.u8(0..2), [random.u16(0..24), random.u16(0..20)], 3)).unwrap();
    }
    timeline.seek(200).unwrap();
    let (workshop, saved) = (Workshop::new(), SavedRun::of(&timeline).unwrap());
    saved.write(&workshop.path("run.json")).unwrap();
    assert!(
        text_of(&workshop, "replay run.json").contains(&format!("{} at tick 200, as it was", saved.digest))
    );
    if let Some(gpu) = adapter() {
        assert_eq!(SavedRun::of(&saved.replay(&Device::Gpu(gpu)).unwrap()).unwrap(), saved);
    }

    let mut unpainted = saved;
    unpainted.recipe = walled;
    unpainted.write(&workshop.path("run.json")).unwrap();
    assert_eq!(command(&workshop, "replay run.json").output().unwrap().status.code(), Some(1));
}

#[test]
fn the_first_version_of_the_file_is_read_and_bad_ones_are_refused() {
    let workshop = Workshop::new();
    let good = r#"{"percepta_run": 1, "tick": 3, "digest": "", "recipe": {
        "scenario": "vacuum-two-squares", "options": {"seed": 2}, "replica": 1, "race": false,
        "dabs": [{"tick": 2, "fact": "dirt", "value": 1, "at": [0, 0], "radius": 1}]}}"#;
    let replay = |from: &str, to: &str| {
        workshop.write("run.json", good.replace(from, to));
        SavedRun::read(&workshop.path("run.json"))?.replay(&cpu(1))
    };
    assert_eq!(replay("", "").unwrap().tick(), 3);
    assert_refused(replay("run\": 1", "run\": 2"), "run.json", "version 2");
    assert_refused(replay("race", "pace"), "run.json:2", "no saved run");
    assert_refused(replay("dirt", "gold"), "the dab at tick 2", "no `gold`");
    assert_refused(replay("radius\": 1", "radius\": 200"), "the dab at tick 2", "at most 15");
    assert_refused(replay("replica\": 1", "replica\": 8"), "replica 8", "0 to 7");
}

#[test]
fn a_painted_map_is_checked_like_any_other() {
    let buried = Recipe { dabs: vec![dab("wall", 1, [12, 8], 15)], ..recipe("vacuum", SMALL) };
    assert!(buried.load().is_err_and(|error| error.to_string().contains("all walls")));
}

#[test]
fn a_race_gives_each_type_the_run_that_it_would_have_alone() {
    let mut race = timeline(Recipe { race: true, replica: 2, ..recipe("wumpus", "") });
    race.seek(30).unwrap();
    assert_eq!(race.cast().labels, ["reflex", "model-based", "goal-based", "utility-based"]);
    for (lane, label) in race.lanes().iter().zip(&race.cast().labels) {
        let mut alone =
            Simulation::new(&builtin("wumpus", &format!("--agent {label} --replicas 3")), &cpu(1)).unwrap();
        alone.advance(30).unwrap();
        assert_eq!(lane.digest().unwrap(), alone.replica_digests().unwrap()[2], "{label}");
    }
}

#[test]
fn spelling_out_populations_changes_nothing() {
    let variant = "--agent bold=goal-based:replan=never,memory=full,model.dirt_chance=0.1 --agent reflex";
    let names =
        percepta::scenario::builtin::scenarios().into_iter().filter(|own| own.name != "vacuum-million");
    for mut recipe in
        names.map(|own| recipe(&own.name, "")).chain([recipe("vacuum", &format!("{SMALL} {variant}"))])
    {
        let before = recipe.load().unwrap();
        recipe.set_populations(&before);
        assert_eq!(serde_json::json!(recipe.load().unwrap()), serde_json::json!(before));
    }
}

#[test]
fn a_replica_of_a_comparison_is_watched_to_the_score_that_it_had() {
    let options = overrides(
        "--replicas 4 --ticks 40 --agents 3 --set map.size=16x16 --agent reflex --agent goal-based"
            .split(' '),
    );
    let vary = vec!["environment.sensor_range=1,3".into()];
    let plan =
        Plan::new(Study { scenarios: vec!["vacuum".into()], vary, options, ..Study::default() }).unwrap();
    let workshop = Workshop::new();
    let folder = Folder::create(&workshop.path("out"), &plan, false).unwrap();
    compare(&plan, &cpu(1), Some(&folder), &mut ()).unwrap();
    let second = folder.environments().nth(1).unwrap().unwrap();
    for (outcome, scores) in second.programs() {
        let mut watched = timeline(Recipe::from_comparison(&plan, 1, &outcome.run.agent, 3).unwrap());
        watched.seek(40).unwrap();
        assert_eq!(watched.measure().unwrap().values[0][0], scores[3]);
    }
}
