//! One headless run: all replicas, a batch at a time, summed up as they go.

use std::ops::Range;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Estimate, Moments};
use crate::Result;
use crate::backend::Device;
use crate::scenario::Scenario;
use crate::sim::{Simulation, Tally};

/// How often the score is recorded in a run.
const SAMPLES: u32 = 20;
/// How long to go between reports of progress.
const SPAN: Duration = Duration::from_millis(200);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    pub scenario: String,
    pub backend: String,
    pub device: String,
    pub seed: u64,
    pub ticks: u32,
    pub replicas: u32,
    /// How many there are, if the replicas go through them in turn.
    pub starting_states: Option<u32>,
    pub digest: String,
    /// False if a world or program uses `f32`: the digest then repeats on this device only.
    pub portable: bool,
    pub agent_steps: u64,
    pub seconds: Seconds,
    /// The size of the buffers.
    pub bytes: usize,
    /// How many replicas the buffers hold at once.
    pub batch: u32,
    pub map: MapSummary,
    pub results: Vec<PopulationResult>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Seconds {
    pub compile: f64,
    pub setup: f64,
    pub step: f64,
    /// Recording scores and taking the digest.
    pub measure: f64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct MapSummary {
    pub width: u32,
    pub height: u32,
    pub passable: usize,
}

/// Means for each agent, with intervals over replicas.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PopulationResult {
    /// The population's label.
    pub agent: String,
    pub count: u32,
    pub score: Estimate,
    pub metrics: IndexMap<String, f64>,
    pub endings: Endings,
    /// Search steps for each tick lived.
    pub thought: f64,
    /// What each agent remembers.
    pub mind_bytes: usize,
    pub score_over_time: Vec<Sample>,
}

/// Shares of the agents, at the last tick.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Endings {
    pub finished: f64,
    pub died: f64,
    pub cut_off: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub tick: u32,
    #[serde(flatten)]
    pub score: Estimate,
}

/// Hears how a run is going. `()` ignores it.
pub trait Observer {
    /// `done` goes from 0 to 1. An error stops the run.
    fn progress(&mut self, _done: f64) -> Result<()> {
        Ok(())
    }

    /// These replicas have ended, with this tally.
    fn batch(&mut self, _replicas: Range<u32>, _tally: &Tally) {}
}

impl Observer for () {}

pub fn run(scenario: &Scenario, device: &Device, observer: &mut dyn Observer) -> Result<Run> {
    run_in_batches(scenario, device, None, observer)
}

/// As [`run`], with at most `batch` replicas at a time. The results are the same.
pub fn run_in_batches(
    scenario: &Scenario,
    device: &Device,
    batch: Option<u32>,
    observer: &mut dyn Observer,
) -> Result<Run> {
    let mut seconds = Seconds::default();
    let mut simulation = timed(&mut seconds.compile, || Simulation::compile(scenario, device, batch))?;
    let samples = SAMPLES.min(scenario.ticks);
    let sample_ticks: Vec<_> = (1..=samples).map(|sample| scenario.ticks * sample / samples).collect();
    let mut totals = vec![Totals::new(scenario, sample_ticks.len()); scenario.populations.len()];
    let (mut digest, mut span) = (0u64, 1);
    let capacity = simulation.capacity();
    for first in (0..scenario.replicas).step_by(capacity as usize) {
        let replicas = first..scenario.replicas.min(first + capacity);
        timed(&mut seconds.setup, || simulation.start(replicas.clone()))?;
        let mut report = |tick: u32| {
            let within = replicas.len() as f64 * f64::from(tick) / f64::from(scenario.ticks);
            observer.progress((f64::from(first) + within) / f64::from(scenario.replicas))
        };
        let mut latest = None;
        for (sample, &tick) in sample_ticks.iter().enumerate() {
            if !simulation.clock().is_over {
                timed(&mut seconds.step, || advance_to(&mut simulation, tick, &mut span, &mut report))?;
                latest = Some(timed(&mut seconds.measure, || simulation.tally())?);
            }
            for scores in latest.iter().flat_map(|tally| tally.scores.chunks(scenario.populations.len())) {
                totals.iter_mut().zip(scores).for_each(|(totals, &score)| totals.scores[sample].add(score));
            }
        }
        let tally = latest.expect("a run has at least one tick");
        (0..tally.scores.len()).for_each(|row| totals[row % scenario.populations.len()].add(&tally, row));
        observer.batch(replicas, &tally);
        digest = digest.wrapping_add(timed(&mut seconds.measure, || simulation.digest())?);
    }
    let (engine, map) = (simulation.engine(), &scenario.map);
    Ok(Run {
        scenario: scenario.name.clone(),
        backend: device.backend().to_owned(),
        device: device.describe(),
        seed: scenario.seed,
        ticks: scenario.ticks,
        replicas: scenario.replicas,
        starting_states: engine.layout().starting_states,
        digest: format!("{digest:016x}"),
        portable: !engine.uses_floats(),
        agent_steps: totals.iter().map(|totals| totals.steps).sum(),
        seconds,
        bytes: engine.bytes(),
        batch: capacity,
        map: MapSummary { width: map.width, height: map.height, passable: map.passable() },
        results: totals
            .iter()
            .enumerate()
            .map(|(index, own)| own.result(&simulation, index, &sample_ticks))
            .collect(),
    })
}

fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *seconds += start.elapsed().as_secs_f64();
    result
}

/// Advances `span` ticks at a time, adjusting that so that reports come steadily.
fn advance_to(
    simulation: &mut Simulation,
    tick: u32,
    span: &mut u32,
    report: &mut impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    while simulation.clock().tick < tick && !simulation.clock().is_over {
        let (start, ticks) = (Instant::now(), (*span).min(tick - simulation.clock().tick));
        simulation.advance(ticks)?;
        let fitting = f64::from(ticks) * SPAN.as_secs_f64() / start.elapsed().as_secs_f64();
        *span = (fitting as u32).clamp(1, span.saturating_mul(8));
        report(simulation.clock().tick)?;
    }
    Ok(())
}

/// One population's sums over the replicas so far.
#[derive(Clone)]
struct Totals {
    scores: Vec<Moments>,
    metrics: Vec<f64>,
    steps: u64,
    thought: u64,
    finished: u64,
    died: u64,
}

impl Totals {
    fn new(scenario: &Scenario, samples: usize) -> Self {
        let (scores, metrics) = (vec![Moments::default(); samples], vec![0.0; scenario.weights.len()]);
        Self { scores, metrics, steps: 0, thought: 0, finished: 0, died: 0 }
    }

    fn add(&mut self, tally: &Tally, row: usize) {
        self.metrics.iter_mut().zip(tally.metrics(row)).for_each(|(sum, value)| *sum += value);
        self.steps += tally.counts[row].steps;
        self.thought += tally.counts[row].thought;
        self.finished += tally.counts[row].finished;
        self.died += tally.counts[row].died;
    }

    fn result(&self, simulation: &Simulation, index: usize, sample_ticks: &[u32]) -> PopulationResult {
        let scenario = &simulation.engine().scenario;
        let population = &scenario.populations[index];
        let agents = u64::from(population.count) * u64::from(scenario.replicas);
        let share = |count: u64| count as f64 / agents as f64;
        let names = scenario.world.manifest.metrics.iter().map(|metric| metric.name.clone());
        let score_over_time: Vec<_> = sample_ticks
            .iter()
            .zip(&self.scores)
            .map(|(&tick, scores)| Sample { tick, score: scores.estimate() })
            .collect();
        PopulationResult {
            agent: population.label.clone(),
            count: population.count,
            score: score_over_time[score_over_time.len() - 1].score,
            metrics: names.zip(self.metrics.iter().map(|sum| sum / f64::from(scenario.replicas))).collect(),
            endings: Endings {
                finished: share(self.finished),
                died: share(self.died),
                cut_off: share(agents - self.finished - self.died),
            },
            thought: self.thought as f64 / self.steps.max(1) as f64,
            mind_bytes: 4 * simulation.engine().layout().populations[index].mind_words,
            score_over_time,
        }
    }
}
