//! Scores over time, and their spread among the agents.

use crate::Result;
use crate::sim::Simulation;

/// A larger population's spread is that of evenly spaced agents.
const MOST_SPREAD_AGENTS: usize = 2048;
const MOST_SAMPLES: usize = 400;

/// Means for each agent, at one tick.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sample {
    pub tick: u32,
    /// For each population: the score, then each metric.
    pub values: Vec<Vec<f64>>,
}

impl Sample {
    pub(super) fn take(tick: u32, lanes: &[Simulation]) -> Result<Self> {
        let mut values = Vec::new();
        for lane in lanes {
            let tally = lane.tally()?;
            values.extend(
                tally.scores.iter().enumerate().map(|(row, &score)| [&[score], tally.metrics(row)].concat()),
            );
        }
        Ok(Self { tick, values })
    }
}

/// Samples in constant memory: when they are too many, every other one goes.
#[derive(Debug, Clone)]
pub(super) struct Samples {
    pub kept: Vec<Sample>,
    /// The fewest ticks between two.
    pub stride: u32,
}

impl Samples {
    pub fn is_due(&self, tick: u32) -> bool {
        self.kept.last().is_none_or(|last| tick >= last.tick + self.stride)
    }

    pub fn add(&mut self, sample: &Sample) {
        if self.is_due(sample.tick) {
            self.kept.push(sample.clone());
        }
        if self.kept.len() > MOST_SAMPLES {
            self.kept = self.kept.iter().step_by(2).cloned().collect();
            self.stride = (sample.tick / self.kept.len() as u32).max(1);
        }
    }
}

/// How one population's scores are spread.
#[derive(Debug, Clone, PartialEq)]
pub struct Spread {
    /// The least, the three quartiles and the greatest.
    pub quantiles: [f64; 5],
    pub lane: usize,
    /// The agents with the least and the greatest.
    pub extremes: [u32; 2],
}

impl Spread {
    pub(super) fn take(lanes: &[Simulation]) -> Result<Vec<Self>> {
        let mut spreads = Vec::new();
        for (lane, simulation) in lanes.iter().enumerate() {
            for members in &simulation.engine().layout().populations {
                let ids = members.first_agent as u32..(members.first_agent + members.count) as u32;
                let mut agents =
                    simulation.agent_states(ids.step_by(members.count.div_ceil(MOST_SPREAD_AGENTS)))?;
                agents.sort_by(|a, b| a.score.total_cmp(&b.score));
                let at = |quarter: usize| &agents[(agents.len() - 1) * quarter / 4];
                let quantiles = std::array::from_fn(|quarter| at(quarter).score);
                spreads.push(Self { quantiles, lane, extremes: [at(0).id, at(4).id] });
            }
        }
        Ok(spreads)
    }
}
