//! `percepta bench`

use serde::Serialize;

use super::progress::Progress;
use super::{DeviceOptions, Output};
use crate::Result;
use crate::backend::gpu::Gpu;
use crate::backend::{Choice, Device};
use crate::report::text::{self, large};
use crate::scenario::{self, Overrides, Scenario, builtin};
use crate::study::{self, Observer, Speed};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Built-in scenarios or .toml files [default: a built-in scenario for each world]
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<String>,
    /// Time the drawing of frames instead [default scenarios: 10,000 and a million agents]
    #[arg(long)]
    frames: bool,
    /// Also write bench.json in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<std::path::PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    device: DeviceOptions,
}

#[derive(Serialize)]
struct Timings {
    backend: &'static str,
    device: String,
    hardware_gpu: bool,
    results: Vec<Timing>,
}

#[derive(Serialize)]
struct Timing {
    scenario: String,
    agent: String,
    #[serde(flatten)]
    speed: Speed,
}

pub(super) fn execute(options: &Options) -> Result<Output> {
    measure(options)?.saved(options.out.as_deref(), "bench.json")
}

fn measure(options: &Options) -> Result<Output> {
    if options.frames {
        return super::bench_frames::execute(&options.scenarios, &options.overrides, &options.device);
    }
    let names = if options.scenarios.is_empty() { one_for_each_world()? } else { options.scenarios.clone() };
    let cases: Result<Vec<_>> =
        names.iter().map(|name| each_program_alone(name, &options.overrides)).collect();
    let (cases, devices) = (cases?.concat(), devices(&options.device)?);
    let mut progress = Progress::new("bench");
    let mut all = Vec::new();
    for device in &devices {
        let mut results = Vec::new();
        for case in &cases {
            let speed = study::speed(case, device, chosen_replicas(case, &options.overrides))?;
            results.push(Timing {
                scenario: case.name.clone(),
                agent: case.populations[0].label.clone(),
                speed,
            });
            let done = all.len() * cases.len() + results.len();
            progress.progress(done as f64 / (devices.len() * cases.len()) as f64)?;
        }
        let hardware_gpu = matches!(device, Device::Gpu(gpu) if !gpu.is_software());
        all.push(Timings { backend: device.backend(), device: device.describe(), hardware_gpu, results });
    }
    let tables: Vec<_> = all.iter().map(table).collect();
    Ok(Output::new(tables.join("\n\n"), &serde_json::json!({ "devices": all })))
}

/// Left to itself, a benchmark takes the CPU and, if there is one, a hardware GPU as well.
fn devices(options: &DeviceOptions) -> Result<Vec<Device>> {
    if options.backend == Choice::Gpu {
        return Ok(vec![Device::gpu()?]);
    }
    let mut devices = vec![Device::cpu(options.threads())?];
    if options.backend == Choice::Auto {
        devices.extend(Gpu::open(true).map(Device::Gpu));
    }
    Ok(devices)
}

/// Scenarios are listed by name, so `vacuum` stands for its world rather than a variant of it.
fn one_for_each_world() -> Result<Vec<String>> {
    let mut first_of_world = indexmap::IndexMap::new();
    for entry in builtin::scenarios() {
        let world = scenario::load(&entry.name, &Overrides::default())?.world.name.clone();
        first_of_world.entry(world).or_insert(entry.name);
    }
    Ok(first_of_world.into_values().collect())
}

/// The scenario's populations and, unless `--agent` chose them, the built-in programs that it lacks.
fn each_program_alone(name: &str, overrides: &Overrides) -> Result<Vec<Scenario>> {
    let scenario = scenario::load(name, overrides)?;
    let mut populations = scenario.populations.clone();
    if overrides.programs.is_empty() {
        let programs: Vec<_> = builtin::programs().into_iter().map(|program| program.name).collect();
        let mut general = overrides.clone();
        general.set.retain(|assignment| !sets(assignment, "population"));
        for program in &programs {
            if populations.iter().all(|population| population.label != *program) {
                general.programs = vec![program.clone()];
                populations.extend(scenario::load(name, &general)?.populations);
            }
        }
        populations
            .sort_by_key(|own| programs.iter().position(|name| *name == own.label).unwrap_or(usize::MAX));
    }
    Ok(populations.into_iter().map(|own| Scenario { populations: vec![own], ..scenario.clone() }).collect())
}

fn chosen_replicas(scenario: &Scenario, overrides: &Overrides) -> Option<u32> {
    let is_set =
        overrides.replicas.is_some() || overrides.set.iter().any(|assignment| sets(assignment, "replicas"));
    (is_set || !scenario.problems.is_empty()).then_some(scenario.replicas)
}

/// Whether the key of a `--set` begins with `part`.
fn sets(assignment: &str, part: &str) -> bool {
    assignment.split(['.', '=']).next().is_some_and(|first| first.trim().eq_ignore_ascii_case(part))
}

fn table(timings: &Timings) -> String {
    let kind = match (timings.backend, timings.hardware_gpu) {
        ("cpu", _) => "CPU",
        (_, true) => "GPU",
        (_, false) => "Software adapter, not a GPU",
    };
    let header =
        ["scenario", "agent", "agents", "replicas", "ticks", "agent-steps/s", "bytes/agent", "compile"];
    let row = |Timing { scenario, agent, speed }: &Timing| {
        vec![
            scenario.clone(),
            agent.clone(),
            speed.agents.to_string(),
            speed.replicas.to_string(),
            speed.ticks.to_string(),
            large(speed.agent_steps_per_second),
            format!("{:.0}", speed.bytes_per_agent),
            format!("{:.2} s", speed.compile_seconds),
        ]
    };
    let table = text::table(header.map(String::from).into(), timings.results.iter().map(row), 2);
    format!("{kind}: {}\n\n{table}", timings.device)
}
