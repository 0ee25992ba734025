//! The binary, as a script sees it.

use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::common::adapter;
use crate::common::runs::{builtin, cpu, run, vacuum};
use crate::common::workshop::Workshop;

/// Runs in the workshop's folder, far from the source tree.
pub fn command(workshop: &Workshop, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_percepta"));
    command.current_dir(workshop.path("")).args(arguments.split_whitespace());
    command
}

/// This back end of wgpu is not compiled in, so no adapter is found.
fn without_adapter(arguments: &str) -> Output {
    command(&Workshop::new(), arguments).env("WGPU_BACKEND", "gl").output().unwrap()
}

#[track_caller]
fn text(output: Output) -> String {
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{}\n{out}{error}", output.status);
    out
}

#[track_caller]
pub fn text_of(workshop: &Workshop, arguments: &str) -> String {
    text(command(workshop, arguments).output().unwrap())
}

#[track_caller]
pub fn json_of(workshop: &Workshop, arguments: &str) -> Value {
    serde_json::from_str(&text_of(workshop, &format!("{arguments} --json"))).unwrap()
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn run_prints_one_json_object() {
    let options = "--agent reflex --agent bold=goal-based:replan=never --agents 3 --replicas 4 --ticks 50";
    let found = json_of(&Workshop::new(), &format!("run vacuum {options} --backend CPU --threads 3"));
    let (scenario, results) = (vacuum(options), &found["results"]);
    let expected = run(&scenario, &cpu(1));
    assert_eq!([&found["backend"], &found["digest"]], ["cpu", &expected.digest]);
    assert_eq!(found["agent_steps"], 2 * 3 * 4 * 50);
    assert!(["compile", "setup", "step"].iter().all(|key| found["seconds"][key].as_f64().unwrap() > 0.0));
    assert_eq!(found["map"], json!({ "width": 64, "height": 64, "passable": scenario.map.passable() }));
    assert_eq!(column(results, "agent"), json!(["reflex", "bold"]));
    for result in results.as_array().unwrap() {
        let (score, metrics) = (&result["score"], result["metrics"].as_object().unwrap());
        let [low, mean, high, cleaned, energy] =
            [&score["ci95"][0], &score["mean"], &score["ci95"][1], &metrics["cleaned"], &metrics["energy"]]
                .map(|number| number.as_f64().unwrap());
        assert!(low < mean && mean < high && (mean - (10.0 * cleaned - 0.1 * energy)).abs() < 1e-9);
        assert!(metrics.keys().eq(["cleaned", "clean_squares", "time", "moves", "energy", "noise"]));
        let last = result["score_over_time"].as_array().unwrap().last().unwrap();
        assert_eq!((&last["tick"], &last["mean"]), (&json!(50), &score["mean"]));
    }
}

#[test]
fn a_single_replica_has_no_interval() {
    let found = json_of(&Workshop::new(), "run vacuum-two-squares --replicas 1");
    assert_eq!(found["results"][0]["score"], json!({ "mean": 2000.0, "ci95": null }));
}

#[test]
fn run_prints_a_table_and_writes_files_only_once() {
    let (workshop, arguments) = (Workshop::new(), "run vacuum-two-squares --out results");
    let table = text_of(&workshop, arguments);
    let read = |name| std::fs::read_to_string(workshop.path("results").join(name)).unwrap();
    let saved: Value = serde_json::from_str(&read("run.json")).unwrap();
    assert!(table.contains("1999.25") && table.contains(saved["digest"].as_str().unwrap()), "{table}");
    assert!(read("score_over_time.csv").lines().last().unwrap().starts_with("reflex,1000,1999.25,"));
    assert_bad_input(&workshop, arguments, &["results", "another --out"]);
}

#[test]
fn both_back_ends_print_the_same_digest() {
    let Some(_) = adapter() else { return };
    let [cpu, gpu] = ["cpu", "gpu"].map(|backend| {
        json_of(&Workshop::new(), &format!("run vacuum-unreliable --replicas 50 --backend {backend}"))
    });
    assert_eq!((&gpu["backend"], &gpu["digest"]), (&json!("gpu"), &cpu["digest"]));
}

#[test]
fn without_an_adapter_auto_runs_and_gpu_fails() {
    let large = "run vacuum --agent random --replicas 3200 --set map.size=8 --set map.layout=open --json";
    assert!(text(without_adapter(large)).contains(r#""backend": "cpu""#));
    let output = without_adapter("run vacuum-two-squares --backend gpu");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--backend cpu"));
}

#[track_caller]
fn assert_bad_input(workshop: &Workshop, arguments: &str, words: &[&str]) {
    let output = command(workshop, &format!("{arguments} --json")).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}: {message}");
    assert!(words.iter().all(|word| message.contains(word)), "{arguments}: expected {words:?} in {message}");
}

#[test]
fn bad_input_exits_with_2_and_names_the_place_and_the_remedy() {
    let workshop = Workshop::new();
    workshop.write(
        "typo.toml",
        "world = 'vacuum'\n[environment]\nsensor_rang = 3\n[[population]]\nagent = 'reflex'",
    );
    workshop.write("cut.map", "type octile\nheight 3\nwidth 2\nmap\n..\n..\n");
    workshop.write("ragged.txt", "...\n..\n");
    workshop.write("broken.png", b"\x89PNG\r\n\x1a\n");
    workshop.write("cheat.wgsl", "fn decide() -> Action {\nreturn fact_at(DIRT, Cell());\n}");
    let cases: [(&str, &[&str]); 17] = [
        ("run typo.toml", &["typo.toml:3", "did you mean `sensor_range`"]),
        ("run vacum", &["did you mean `vacuum`"]),
        ("run missing.toml", &["missing.toml", "check the path"]),
        ("run vacuum --agent reflx", &["--agent", "did you mean `reflex`"]),
        ("run vacuum --agent cheat.wgsl", &["cheat.wgsl:2", "hidden state"]),
        ("run vacuum --set environment.dirt=1.5", &["--set environment.dirt", "0 to 1"]),
        ("run vacuum --set measure.clened=1", &["did you mean `cleaned`"]),
        ("run vacuum --ticks 0", &["--ticks", "from 1"]),
        ("run vacuum --replicas 100000001", &["--replicas", "100000000"]),
        ("run vacuum --threads 0", &["--threads"]),
        ("run vacuum --backend tpu", &["--backend", "cpu"]),
        ("run vacuum --map cut.map", &["cut.map"]),
        ("run vacuum --map ragged.txt", &["ragged.txt:2"]),
        ("run vacuum --map broken.png", &["broken.png"]),
        ("run vacuum --agents 1000", &["--agents", "4000"]),
        ("list vacum", &["did you mean `vacuum`"]),
        ("bench vacuum vacum", &["did you mean `vacuum`"]),
    ];
    for (arguments, words) in cases {
        assert_bad_input(&workshop, arguments, words);
    }
}

#[test]
fn a_run_too_large_for_memory_exits_with_2() {
    let backends = ["cpu"].into_iter().chain(adapter().map(|_| "gpu"));
    for backend in backends {
        // Each asks for terabytes.
        for (side, agents) in [(2048, 1_000_000), (4096, 16_000_000)] {
            let arguments = format!(
                "run vacuum --agent model-based:memory=full --agents {agents} --set map.size={side} \
                 --set map.layout=open --backend {backend}"
            );
            assert_bad_input(&Workshop::new(), &arguments, &["--agents", "fewer agents"]);
        }
    }
}

#[test]
fn marks_line_ends_blank_lines_and_letter_case_change_nothing() {
    let digest = |dress: fn(&str) -> String, world: &str, key: &str| {
        let workshop = Workshop::new();
        let scenario =
            format!("world = '{world}'\n{key} = 20\nmap.file = 'a.map'\n[[population]]\nagent = 'a.wgsl'\n");
        workshop.write("a.toml", dress(&scenario));
        workshop.write("a.map", dress("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"));
        workshop.write(
            "a.wgsl",
            dress("// Anything goes.\nfn decide() -> Action {\nreturn random_below(ACTIONS);\n}\n"),
        );
        json_of(&workshop, "run a.toml --replicas 5")["digest"].clone()
    };
    let from_windows = |text: &str| format!("\u{feff}{text}\n\n").replace('\n', "\r\n");
    assert_eq!(digest(from_windows, "Vacuum", "TICKS"), digest(str::to_owned, "vacuum", "ticks"));
}

#[test]
fn list_names_what_is_built_in_and_describes_a_world() {
    let workshop = Workshop::new();
    let programs = column(&json_of(&workshop, "list")["programs"], "name");
    assert_eq!(programs, json!(["random", "reflex", "model-based", "goal-based", "utility-based"]));
    assert!(text_of(&workshop, "list").contains("vacuum-two-squares"));

    let actions = column(&json_of(&workshop, "list Vacuum")["actions"], "name");
    assert_eq!(actions, json!(["north", "east", "south", "west", "suck"]));
    let pond = json_of(&workshop, "list pond");
    let setting =
        |name: &str| pond["settings"].as_array().unwrap().iter().find(|it| it["name"] == name).cloned();
    let regrowth = setting("regrows_after").unwrap();
    assert_eq!((&regrowth["default"], &regrowth["range"]), (&json!(200), &json!([1.0, 999.0])));
    assert_eq!(regrowth["when"], json!({ "static": false, "deterministic": true }));
    assert_eq!((&setting("season").unwrap()["default"], setting("planning_cost")), (&json!("summer"), None));
    let table = text_of(&workshop, "list pond");
    for words in ["frogs hop", "No ice", "shadow", "gained / offered", "summer, late-winter", "-1 to 2.5"] {
        assert!(table.contains(words), "{words} is not in\n{table}");
    }
}

#[test]
fn doctor_passes_on_the_cpu_alone_and_says_what_to_install() {
    let report = text(without_adapter("doctor"));
    assert!(report.contains("mesa-vulkan-drivers") && report.contains("Every check passed"), "{report}");
}

#[test]
fn doctor_tests_the_adapter() {
    let Some(gpu) = adapter() else { return };
    let report = json_of(&Workshop::new(), "doctor");
    let first = &report["adapters"][0];
    assert_eq!((&first["name"], &first["software"]), (&json!(gpu.info.name), &json!(gpu.is_software())));
    assert_eq!(first["limits"]["storage_buffers"], gpu.device.limits().max_storage_buffers_per_shader_stage);
    assert_eq!(
        (column(&first["checks"], "fault"), &report["passed"]),
        (json!([null, null, null]), &json!(true))
    );
}

#[test]
fn bench_times_each_program_alone() {
    let arguments =
        "bench vacuum --backend cpu --replicas 3 --ticks 10 --agents 2 --set population.reflex.count=5";
    let results = &json_of(&Workshop::new(), arguments)["devices"][0]["results"];
    assert_eq!(
        column(results, "agent"),
        json!(["random", "reflex", "model-based", "goal-based", "utility-based"])
    );
    assert_eq!(column(results, "agent_steps"), json!([60, 150, 60, 60, 60]));
    let bytes = |row: usize| results[row]["bytes_per_agent"].as_f64().unwrap();
    assert!(bytes(2) > bytes(0), "a belief takes room");
}

#[test]
fn bench_covers_every_world_once() {
    let found = json_of(&Workshop::new(), "bench --agent reflex --backend cpu --replicas 1 --ticks 2");
    let names: Vec<String> =
        serde_json::from_value(column(&found["devices"][0]["results"], "scenario")).unwrap();
    let mut worlds: Vec<_> = names.iter().map(|name| builtin(name, "").world.name.clone()).collect();
    worlds.sort();
    assert_eq!(json!(worlds), column(&json_of(&Workshop::new(), "list")["worlds"], "name"));
}

#[test]
fn bench_never_presents_software_as_a_gpu() {
    let Some(gpu) = adapter() else { return };
    let (workshop, arguments) = (Workshop::new(), "bench vacuum-two-squares --agent reflex --ticks 20");
    let automatic = json_of(&workshop, arguments);
    let expected = if gpu.is_software() { json!([false]) } else { json!([false, true]) };
    assert_eq!(column(&automatic["devices"], "hardware_gpu"), expected);
    let timing = &automatic["devices"][0]["results"][0];
    assert_eq!(timing["agent_steps"], 20 * timing["replicas"].as_u64().unwrap());
    let table = text_of(&workshop, &format!("{arguments} --backend gpu --replicas 8"));
    assert_eq!(table.starts_with("Software adapter, not a GPU"), gpu.is_software(), "{table}");
}
