//! Times the CPU back end against a reflex vacuum written in plain Rust: `cargo bench --bench oracle`.

#[path = "../tests/it/plain_vacuum.rs"]
mod plain_vacuum;

use std::time::Instant;

use percepta::backend::Device;
use percepta::scenario::{self, Overrides};
use percepta::study;

const ROUNDS: usize = 7;

fn main() -> percepta::Result<()> {
    let overrides = Overrides {
        programs: vec!["reflex".into()],
        agents: Some(16),
        replicas: Some(8192),
        set: vec!["map.size=32x32".into()],
        ..Overrides::default()
    };
    let scenario = scenario::load("vacuum", &overrides)?;
    let device = Device::cpu(None)?;
    println!("8192 replicas of 32x32 with 16 reflex agents, {} ticks, {}", scenario.ticks, device.describe());

    // Taking turns spreads any other load on the machine over both.
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let expected = plain_vacuum::run(&scenario);
        let plain = start.elapsed().as_secs_f64();

        let (start, mut engine) = (Instant::now(), plain_vacuum::EngineMetrics::default());
        let seconds = study::run(&scenario, &device, &mut engine)?.seconds;
        let (simulating, whole) = (seconds.setup + seconds.step, start.elapsed().as_secs_f64());
        assert!(engine.0 == expected, "the engine and the plain vacuum disagree");
        rounds.push([plain, simulating, whole, simulating / plain, whole / plain]);
    }

    println!("Every replica's metrics agree. Median (least to most) of {ROUNDS} rounds:");
    let labels = [
        "plain Rust, seconds",
        "engine set-up and steps, seconds",
        "engine with compiling and measuring, seconds",
        "ratio, set-up and steps",
        "ratio, with compiling and measuring",
    ];
    for (column, label) in labels.iter().enumerate() {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|round| rounds[round][column]);
        println!("{label:46}{median:.3} ({least:.3} to {most:.3})");
    }
    Ok(())
}
