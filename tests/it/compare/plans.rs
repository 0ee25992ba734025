//! Which environments and programs a study has.

use percepta::Error;
use percepta::scenario::builtin;
use percepta::study::Observer;

use super::*;

#[test]
fn the_suite_has_every_world_and_the_cube_every_class() {
    let suite = plan("").unwrap();
    assert!(suite.study().scenarios.iter().eq(builtin::worlds().iter().map(|world| &world.name)));
    assert_eq!(plan("vacuum --cube").unwrap().environments(), 32);
    let switches = percepta::scenario::World::load("wumpus").unwrap().manifest.switches;
    let open = switches.iter().filter(|switch| switch.fixed.is_none()).count();
    assert_eq!(plan("wumpus --cube").unwrap().environments(), 1 << open);
}

#[test]
fn a_scenario_keeps_its_own_populations_and_their_settings() {
    let workshop = Workshop::new();
    workshop.write("idle.wgsl", "fn decide() -> Action { return WAIT; }");
    // Two agents fill this map, so the programs fit only alone.
    let file = workshop.write(
        "own.toml",
        "world = 'vacuum'\nticks = 5\nreplicas = 2\nmap.text = '..'\n\
         [[population]]\nagent = 'idle.wgsl'\ncount = 2\n[[population]]\nagent = 'model-based'\nmemory = 8\n",
    );
    text_of(&workshop, &format!("compare {file} --out out"));
    let manifest: serde_json::Value =
        serde_json::from_slice(&std::fs::read(workshop.path("out/manifest.json")).unwrap()).unwrap();
    let populations = manifest["environments"][0]["scenario"]["populations"].as_array().unwrap();
    let labels = ["random", "reflex", "model-based", "goal-based", "utility-based", "idle"];
    assert!(populations.iter().map(|own| &own["label"]).eq(&labels));
    assert!(populations.iter().all(|own| own["count"] == 2) && populations[2]["settings"]["memory"] == 8);
}

#[test]
fn a_sweep_runs_every_combination_and_reaches_labelled_variants() {
    let sweep = "--vary population.few.count=1,2 --vary map.size=[8,8],10x10";
    let comparison = compared(&format!("{SMALL} --agent few=random --agent reflex {sweep}"));
    let found = comparison.environments.iter().map(|own| {
        let counts = [0, 1].map(|index| own.results[index].outcome.run.count);
        (counts, own.description.varied["map.size"].as_str())
    });
    assert!(found.eq([([1, 3], "[8,8]"), ([1, 3], "10x10"), ([2, 3], "[8,8]"), ([2, 3], "10x10")]));
}

#[test]
fn a_sweep_of_millions_starts_and_can_be_cancelled() {
    struct Impatient;
    impl Observer for Impatient {
        fn progress(&mut self, done: f64) -> percepta::Result<()> {
            if done > 0.0 { Err(Error::Backend("cancelled".into())) } else { Ok(()) }
        }
    }
    let values = (1..=200).map(|value| value.to_string()).collect::<Vec<_>>().join(",");
    let sweep = ["seed", "ticks", "measure.moves"].map(|key| format!("--vary {key}={values}")).join(" ");
    let plan = plan(&format!("vacuum-two-squares {QUICK} {sweep}")).unwrap();
    assert_eq!(plan.environments(), 8_000_000);
    assert_eq!(compare(&plan, &cpu(2), None, &mut Impatient).unwrap_err().to_string(), "cancelled");
}

#[test]
fn a_saved_study_gives_the_same_results_from_another_directory() {
    let workshop = Workshop::new();
    workshop.write("room.txt", "....\n....\n");
    workshop.write("idle.wgsl", "fn decide() -> Action { return WAIT; }");
    workshop.write("mine.toml", "world = 'vacuum'\nticks = 9\nreplicas = 3\n");
    let study =
        "compare mine.toml --agent a=idle.wgsl:memory=8 --agent random --map room.txt --vary seed=1,2";
    text_of(&workshop, &format!("{study} --out direct"));
    text_of(&workshop, &format!("{study} --save-study saved.toml"));
    for arguments in ["compare --study ../saved.toml --out ../direct", "reproduce ../direct"] {
        let output = command(&workshop, arguments).current_dir(workshop.path("pond")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    refuse(&workshop, "compare vacuum --save-study mine.toml", "already holds");
}

#[test]
fn mistakes_are_refused_before_anything_runs() {
    let workshop = Workshop::new();
    workshop.write("study.toml", "scenarios = ['vacuum']\ncueb = true\n");
    for (arguments, words) in [
        ("vacuum --vary environment.sensor_range=1,99", "--vary environment.sensor_range=99"),
        ("vacuum --vary environment.sensor_rnage=1,2", "did you mean `sensor_range`"),
        ("vacuum --vary ticks", "KEY=A,B,C"),
        ("vacuum --vary ticks=1,,2", "no empty value"),
        ("vacuum --vary ticks=1,1", "given twice"),
        ("vacuum --vary ticks=1,2 --vary TICKS=3", "varied twice"),
        ("vacuum --vary agents=1,many", "whole number"),
        ("vacuum --vary population.reflex.label=a,b", "labels may not change"),
        ("vacuum --vary ticks=1,2 --sensitivity", "without --vary"),
        ("vacuum --margin NaN", "from 0 to 1"),
        ("vacuum --replicas 20000000", "at most 10000000"),
        ("vacuum vacuum", "two scenarios"),
        ("vacuum --shard 0/2", "from 1 to N"),
        ("--study study.toml", "study.toml:2"),
        ("--study study.toml --ticks 5", "whole study"),
    ] {
        refuse(&workshop, &format!("compare {arguments} --out out"), words);
    }
    assert!(!workshop.path("out").exists());
}

#[test]
fn scores_too_large_for_statistics_are_refused() {
    let arguments = format!("compare vacuum-two-squares {QUICK} --set measure.moves=1e308");
    refuse(&Workshop::new(), &arguments, "to 1000000000000");
}
