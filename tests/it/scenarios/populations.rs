//! Populations in files and in options.

use percepta::Result;
use percepta::scenario::Scenario;

use crate::common::workshop::{Workshop, assert_refused};

const TWO: &str = "world = 'pond'
[[population]]
agent = 'Goal_Based'
count = 3
memory = 16
model.slip = 0.4
[[population]]
agent = 'reflex'
count = 5
";

fn two(options: &[&str]) -> Result<Scenario> {
    Workshop::new().load(TWO, options)
}

fn summary(scenario: Result<Scenario>) -> Vec<String> {
    let populations = scenario.unwrap().populations.into_iter();
    populations
        .map(|p| format!("{} x{} memory {}", p.label, p.count, p.settings.get("memory").unwrap()))
        .collect()
}

#[test]
fn a_file_gives_counts_settings_and_a_wrong_model() {
    assert_eq!(summary(two(&[])), ["goal-based x3 memory 16", "reflex x5 memory 0"]);
    let scenario = two(&[]).unwrap();
    assert_eq!(scenario.populations[0].program.path, "shaders/agents/goal_based.wgsl");
    assert_eq!((scenario.replicas, scenario.agents()), (30, 8));
    assert!(scenario.places.agents.ends_with("s.toml:9"));
    assert!(scenario.class.deterministic);
    assert_eq!(scenario.populations[0].assumed.get("slip"), Some(0.4));
    assert_eq!(scenario.populations[1].assumed, scenario.settings);
}

#[test]
fn the_agent_option_keeps_only_the_first_count() {
    assert_eq!(
        summary(two(&["--agent", "RANDOM", "--agent", "goal-based"])),
        ["random x3 memory 0", "goal-based x3 memory 0"]
    );
    let options = [
        "--agent",
        "bold=goal-based:replan=never, memory=8,model.miss=1",
        "--agent",
        "reflex:count=2",
        "--agents",
        "4",
    ];
    assert_eq!(summary(two(&options)), ["bold x4 memory 8", "reflex x2 memory 0"]);
    let bold = two(&options).unwrap().populations.remove(0);
    assert_eq!(bold.settings.get("replan"), Some(1e6));
    assert_eq!((bold.assumed.get("miss"), bold.assumed.get("slip")), (Some(1.0), Some(0.0)));
}

#[test]
fn set_reaches_a_population_by_its_label() {
    let options =
        ["--agents=2", "--set=population.goal_based.memory=full", "--set=Population.Reflex.count=7"];
    assert_eq!(summary(two(&options)), ["goal-based x2 memory 0", "reflex x7 memory 0"]);
    assert_eq!(
        summary(two(&["--agent=v0.5=reflex", "--set=population.v0.5.memory=9"])),
        ["v0.5 x3 memory 9"]
    );
    assert_eq!(summary(two(&["--set=population.reflex.agent=random"]))[1], "random x5 memory 0");
    let assumed = two(&["--set=population.goal-based.model.miss=0.7"]).unwrap().populations.remove(0).assumed;
    assert_eq!((assumed.get("slip"), assumed.get("miss")), (Some(0.4), Some(0.7)));
}

#[test]
fn a_users_program_is_found_beside_the_scenario() {
    let workshop = Workshop::new();
    let path = workshop.write("my_frog.wgsl", "\u{feff}// mine\r\n");
    let from_file = workshop.load("world = 'pond'\n[[population]]\nagent = 'my_frog.wgsl'", &[]);
    for scenario in [
        from_file,
        workshop.pond("", &["--agent", &path]),
        workshop.pond("", &["--agent", &format!("{path}:memory=9")]),
    ] {
        let population = scenario.unwrap().populations.remove(0);
        assert_eq!((&*population.label, &*population.program.text), ("my_frog", "// mine\n"));
    }
    assert_refused(
        workshop.pond("", &["--agent=my_frog.wgsl"]),
        "--agent my_frog.wgsl",
        "cannot read my_frog.wgsl",
    );
}

#[test]
fn bad_populations_are_refused() {
    for (option, at, words) in [
        ("--agent=reflx", "--agent reflx", "did you mean `reflex`?"),
        ("--agent=reflex:memory", "reflex:memory", "KEY=VALUE"),
        ("--agent=reflex:memroy=8", "memroy=8", "did you mean `memory`?"),
        ("--agent=reflex:memory=7", "memory=7", "full or a whole number from 8 to 32"),
        ("--agent=reflex:model.slip=2", "slip=2", "from 0 to 1"),
        ("--agent==reflex", "=reflex", "`label` must be a name"),
        ("--agents=0", "--agents", "from 1 to"),
        ("--agents=200000000", "--agents", "the limit is 268435456"),
        ("--set=population.count=3", "count=3", "population.LABEL.KEY"),
        ("--set=population.reflec.count=3", "count=3", "did you mean `reflex`?"),
        ("--set=population.reflex.label=Goal_based", "Goal_based", "NAME=PROGRAM"),
    ] {
        assert_refused(two(&[option]), at, words);
    }
    assert_refused(two(&["--agent=reflex", "--agent=Reflex"]), "--agent Reflex", "NAME=PROGRAM");
    assert_refused(Workshop::new().load("world = 'pond'", &[]), "s.toml", "give --agent");
    let many: Vec<_> = (1..=17).map(|n| format!("--agent=p{n}=reflex:count=1")).collect();
    let many: Vec<_> = many.iter().map(String::as_str).collect();
    assert_eq!(two(&many[..16]).unwrap().replicas, 10_000);
    assert_refused(two(&many), "p17=reflex:count=1", "at most 16");
}

#[test]
fn agents_that_exclude_each_other_need_a_cell_each() {
    assert!(two(&["--set=map.text=....#...."]).unwrap().exclusive);
    assert_refused(two(&["--set=map.text=....#..."]), "s.toml:9", "7 free cells");
    assert!(!two(&["--set=map.text=.", "--set=environment.solid=off"]).unwrap().exclusive);
}
