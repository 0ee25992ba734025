//! What is measured in an environment, in the form in which a results folder stores it.

use std::ops::Range;
use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::plan::Planned;
use crate::Result;
use crate::backend::Device;
use crate::scenario::{Class, Scenario};
use crate::sim::Tally;
use crate::study::{self, Estimate, Moments, Observer, PopulationResult, statistics};

/// Which environment this is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub scenario: String,
    /// As measured.
    pub class: Class,
    /// As the scenario's switches have it.
    pub switches: Class,
    /// The value of each varied key.
    pub varied: IndexMap<String, String>,
    /// What the check of sensitivity changed.
    pub variation: Option<String>,
    pub seed: u64,
    pub ticks: u32,
    pub replicas: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct EnvironmentRecord {
    pub description: Description,
    pub runs: usize,
    pub resolved: serde_json::Value,
}

/// How one program did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub run: PopulationResult,
    /// The name of the program, which a label may hide.
    pub program: String,
    pub metric_ci95: IndexMap<String, Option<[f64; 2]>>,
    /// Of the run that held this population.
    pub digest: String,
}

/// One run, less everything that depends on timing or threads.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct RunRecord {
    pub adapter: String,
    pub portable: bool,
    pub outcomes: Vec<Outcome>,
    /// For each population, by replica.
    pub scores: Vec<Vec<f64>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The label, or `mixed`.
    pub agent: String,
    pub device: String,
    pub agent_steps: u64,
    /// Of stepping, times the number of threads.
    pub seconds: f64,
}

/// An environment whose runs have all ended.
#[derive(Debug, Clone)]
pub struct Finished {
    pub index: u64,
    pub(super) environment: EnvironmentRecord,
    pub(super) runs: Vec<RunRecord>,
    pub timings: Vec<Timing>,
}

impl Finished {
    /// Each program's outcome, and its score in each replica.
    pub fn programs(&self) -> impl Iterator<Item = (&Outcome, &[f64])> {
        self.runs.iter().flat_map(|run| run.outcomes.iter().zip(run.scores.iter().map(Vec::as_slice)))
    }
}

impl Description {
    /// The axes on which measurement contradicts the switches.
    pub fn contradictions(&self) -> impl Iterator<Item = usize> {
        (0..Class::AXES.len()).filter(|&axis| self.class.values()[axis] != self.switches.values()[axis])
    }
}

impl EnvironmentRecord {
    /// `probed` is one of the environment's runs: all its populations together may not fit.
    pub fn measure(planned: &Planned, probed: &Scenario, runs: usize, device: &Device) -> Result<Self> {
        let scenario = &planned.scenario;
        let description = Description {
            scenario: scenario.name.clone(),
            class: study::classify(probed, device)?.class(),
            switches: scenario.class,
            varied: planned.point.clone(),
            variation: planned.variation.clone(),
            seed: scenario.seed,
            ticks: scenario.ticks,
            replicas: scenario.replicas,
        };
        Ok(Self { description, runs, resolved: serde_json::json!(scenario) })
    }
}

impl RunRecord {
    pub fn measure(
        scenario: &Scenario,
        device: &Device,
        progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<(Self, Timing)> {
        let populations = scenario.populations.len();
        let metrics = vec![vec![Moments::default(); scenario.weights.len()]; populations];
        let mut collector = Collector { progress, scores: vec![Vec::new(); populations], metrics };
        let run = study::run(scenario, device, &mut collector)?;

        let outcome = |(index, result): (usize, PopulationResult)| {
            let population = &scenario.populations[index];
            let is_one_trial = population.count == 1 && !scenario.class.episodic;
            let metrics = scenario.world.manifest.metrics.iter().zip(&collector.metrics[index]);
            let intervals = metrics.map(|(metric, moments)| {
                let is_share = metric.yes_or_no && is_one_trial && !moments.has_other_values;
                let Estimate { ci95, .. } = if is_share {
                    statistics::wilson(moments.mean(), run.replicas)
                } else {
                    moments.estimate()
                };
                (metric.name.clone(), ci95)
            });
            let program = Path::new(&population.program.path).file_stem().unwrap_or_default();
            let program = program.to_string_lossy().replace('_', "-");
            Outcome { run: result, program, metric_ci95: intervals.collect(), digest: run.digest.clone() }
        };
        let outcomes: Vec<_> = run.results.iter().cloned().enumerate().map(outcome).collect();
        let (adapter, threads) = match device {
            Device::Cpu(pool) => (run.backend, pool.current_num_threads()),
            Device::Gpu(_) => (run.device.clone(), 1),
        };
        let timing = Timing {
            agent: if populations == 1 { outcomes[0].run.agent.clone() } else { "mixed".into() },
            device: run.device,
            agent_steps: run.agent_steps,
            seconds: run.seconds.step * threads as f64,
        };
        Ok((Self { adapter, portable: run.portable, outcomes, scores: collector.scores }, timing))
    }
}

/// Keeps each population's scores, and the moments of its metrics.
struct Collector<F> {
    progress: F,
    scores: Vec<Vec<f64>>,
    metrics: Vec<Vec<Moments>>,
}

impl<F: FnMut(f64) -> Result<()>> Observer for Collector<F> {
    fn progress(&mut self, done: f64) -> Result<()> {
        (self.progress)(done)
    }

    fn batch(&mut self, _: Range<u32>, tally: &Tally) {
        for (row, &score) in tally.scores.iter().enumerate() {
            let population = row % self.scores.len();
            self.scores[population].push(score);
            self.metrics[population]
                .iter_mut()
                .zip(tally.metrics(row))
                .for_each(|(sum, &value)| sum.add(value));
        }
    }
}
