//! How fast a scenario runs on a device, and in how much memory.

use std::time::Instant;

use serde::Serialize;

use crate::Result;
use crate::backend::Device;
use crate::scenario::{Scenario, limits};
use crate::sim::Simulation;

/// A timing that is sized automatically aims at this, and is accepted from half of it.
const SECONDS: f64 = 0.6;
/// Agents in a batch that are enough to keep a device busy.
const GPU_AGENTS: u32 = 1 << 18;
const CPU_AGENTS: u32 = 1 << 14;

#[derive(Debug, Clone, Serialize)]
pub struct Speed {
    /// In each replica.
    pub agents: u32,
    pub replicas: u32,
    pub ticks: u32,
    pub agent_steps: u64,
    pub step_seconds: f64,
    pub agent_steps_per_second: f64,
    /// A replica's state, the world included, divided among its agents.
    pub bytes_per_agent: f64,
    /// Includes a first tick, because some drivers compile only then.
    pub compile_seconds: f64,
}

/// Times all the scenario's ticks: with `replicas`, or with as many as take a short while.
pub fn speed(scenario: &Scenario, device: &Device, replicas: Option<u32>) -> Result<Speed> {
    let (agents, ticks) = (scenario.agents(), scenario.ticks);
    let (least, batch) = match device {
        Device::Gpu(gpu) if !gpu.is_software() => (GPU_AGENTS.div_ceil(agents), GPU_AGENTS.div_ceil(agents)),
        Device::Gpu(_) => (2, CPU_AGENTS.div_ceil(agents)),
        Device::Cpu(pool) => (2 * pool.current_num_threads() as u32, CPU_AGENTS.div_ceil(agents)),
    };
    let start = Instant::now();
    let sized = Scenario { replicas: replicas.unwrap_or(batch), ..scenario.clone() };
    let mut simulation = Simulation::compile(&sized, device, None)?;
    simulation.start(0..1)?;
    simulation.advance(1)?;
    let compile_seconds = start.elapsed().as_secs_f64();

    let mut count = replicas.unwrap_or(least.min(batch));
    loop {
        let start = Instant::now();
        let (agent_steps, step_seconds) = time(&mut simulation, count, ticks)?;
        let shortfall = SECONDS / start.elapsed().as_secs_f64();
        if replicas.is_some() || shortfall <= 2.0 || count == limits::REPLICAS {
            return Ok(Speed {
                agents,
                replicas: count,
                ticks,
                agent_steps,
                step_seconds,
                agent_steps_per_second: agent_steps as f64 / step_seconds,
                bytes_per_agent: simulation.engine().layout().replica_bytes() as f64 / f64::from(agents),
                compile_seconds,
            });
        }
        count = ((f64::from(count) * shortfall) as u32).min(limits::REPLICAS);
    }
}

/// The agent-steps of `replicas`, and the seconds spent on them.
fn time(simulation: &mut Simulation, replicas: u32, ticks: u32) -> Result<(u64, f64)> {
    let (mut steps, mut seconds, capacity) = (0, 0.0, simulation.capacity());
    for first in (0..replicas).step_by(capacity as usize) {
        simulation.start(first..replicas.min(first + capacity))?;
        let start = Instant::now();
        simulation.advance(ticks)?;
        seconds += start.elapsed().as_secs_f64();
        steps += simulation.tally()?.counts.iter().map(|counts| counts.steps).sum::<u64>();
    }
    Ok((steps, seconds))
}
