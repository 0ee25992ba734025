//! Sums the agents' totals into metrics and scores for each population of each replica.

use super::{Engine, Life};
use crate::Result;
use crate::kernel::Table;
use crate::scenario::{Metric, MetricKind};

/// Rows are numbered `replica * populations + population`.
#[derive(Debug, Clone)]
pub struct Tally {
    metric_count: usize,
    /// Means for each agent, a row after another.
    metrics: Vec<f64>,
    pub scores: Vec<f64>,
    pub counts: Vec<Counts>,
}

/// Sums over a population's agents.
#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    pub steps: u64,
    pub thought: u64,
    pub finished: u64,
    pub died: u64,
}

impl Tally {
    /// In the manifest's order.
    pub fn metrics(&self, row: usize) -> &[f64] {
        &self.metrics[row * self.metric_count..][..self.metric_count]
    }

    pub(super) fn take(engine: &Engine) -> Result<Self> {
        let (layout, metrics) = (engine.layout(), &engine.scenario.world.manifest.metrics);
        let (populations, width) = (layout.populations.len(), metrics.len());
        let rows = populations * engine.replicas().len();
        let own = indices(metrics, MetricKind::Own);
        let ginis: Vec<_> = (metrics.iter().enumerate())
            .filter_map(|(index, metric)| match metric.kind {
                MetricKind::Gini { of } => Some((index, own.iter().position(|&index| index == of)?)),
                _ => None,
            })
            .collect();

        let mut values = vec![0.0; rows * width];
        let mut counts = vec![Counts::default(); rows];
        let mut sums = vec![0i64; own.len()];
        let mut holdings = vec![Vec::new(); ginis.len()];
        let mut population = 0;
        engine.for_each_row(Table::Agents.into(), layout.agent.words, |replica, id, agent| {
            let (row, members) = (replica * populations + population, &layout.populations[population]);
            let (totals, life) = (&agent[layout.agent.metrics..], Life::of(&layout.agent, agent));
            sums.iter_mut().zip(totals).for_each(|(sum, &total)| *sum += i64::from(total as i32));
            let counts = &mut counts[row];
            counts.steps += u64::from(agent[layout.agent.steps]);
            counts.thought += wide(&agent[layout.agent.thought..]) as u64;
            counts.finished += u64::from(life == Life::Finished);
            counts.died += u64::from(life == Life::Died);
            for (held, &(_, of)) in holdings.iter_mut().zip(&ginis).filter(|_| life != Life::Died) {
                held.push(totals[of] as i32);
            }
            if id + 1 == members.first_agent + members.count {
                for (&index, sum) in own.iter().zip(&mut sums) {
                    values[row * width + index] = std::mem::take(sum) as f64 / members.count as f64;
                }
                for (held, &(index, _)) in holdings.iter_mut().zip(&ginis) {
                    values[row * width + index] = gini(std::mem::take(held));
                }
                population = if population + 1 == populations { 0 } else { population + 1 };
            }
        })?;
        let shared = shared_totals(engine)?;
        let complete =
            |(row, values): (usize, &mut [f64])| complete(engine, &shared, row / populations, values);
        let scores = values.chunks_mut(width).enumerate().map(complete).collect();
        Ok(Self { metric_count: width, metrics: values, scores, counts })
    }
}

pub(super) fn indices(metrics: &[Metric], kind: MetricKind) -> Vec<usize> {
    (0..metrics.len()).filter(|&index| metrics[index].kind == kind).collect()
}

fn wide(words: &[u32]) -> i64 {
    i64::from(words[0]) | i64::from(words[1]) << 32
}

/// The shared metrics of all replicas, one replica's after another's.
pub(super) fn shared_totals(engine: &Engine) -> Result<Vec<f64>> {
    let header = engine.layout().header;
    let mut totals = Vec::new();
    if header.metrics < header.words {
        engine.for_each_row(Table::Headers.into(), header.words, |_, _, row| {
            totals.extend(row[header.metrics..].chunks(2).map(|words| wide(words) as f64));
        })?;
    }
    Ok(totals)
}

/// Fills in the shared metrics and the ratios beside the own ones, and returns the score.
pub(super) fn complete(engine: &Engine, shared: &[f64], replica: usize, values: &mut [f64]) -> f64 {
    let (metrics, header) = (&engine.scenario.world.manifest.metrics, engine.layout().header);
    let slots = values.iter_mut().zip(metrics).filter(|(_, metric)| metric.kind == MetricKind::Shared);
    for ((value, _), total) in slots.zip(&shared[replica * (header.words - header.metrics) / 2..]) {
        *value = *total;
    }
    for (index, metric) in metrics.iter().enumerate() {
        if let MetricKind::Ratio { of, to } = metric.kind {
            values[index] = if values[to] == 0.0 { 0.0 } else { values[of] / values[to] };
        }
    }
    // Adding zero turns a negative zero positive.
    values.iter().zip(&engine.scenario.weights).map(|(value, weight)| value * weight).sum::<f64>() + 0.0
}

/// Half the mean difference between two holdings, as a share of the mean holding.
fn gini(mut holdings: Vec<i32>) -> f64 {
    holdings.sort_unstable();
    let count = holdings.len() as f64;
    let total: f64 = holdings.iter().map(|&held| f64::from(held)).sum();
    let ranked =
        holdings.iter().enumerate().map(|(rank, &held)| (2.0 * rank as f64 + 1.0 - count) * f64::from(held));
    if total == 0.0 { 0.0 } else { ranked.sum::<f64>() / (count * total) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn gini_matches_its_definition() {
        let holdings: [i32; 6] = [7, 0, 3, 3, 40, 1];
        let differences: i32 = holdings.iter().flat_map(|a| holdings.map(|b| (a - b).abs())).sum();
        let expected = f64::from(differences) / (2.0 * 6.0 * 54.0);
        assert!((super::gini(holdings.to_vec()) - expected).abs() < 1e-12);
        assert_eq!(super::gini(Vec::new()), 0.0);
    }
}
