//! Reduces each finished environment to what the comparison keeps of it, which is nothing by replica.

use super::aggregate::Pool;
use super::axes::Contrasts;
use super::{Comparison, Environment, Finished, Pair, ProgramResult, Study, TimeSpent, sensitivity, verdict};
use crate::study::statistics::{holm, paired};

const LEVEL: f64 = 0.05;

pub(super) struct Summary {
    comparison: Comparison,
    pool: Pool,
    /// `None` if no scenario is run in more than one class.
    contrasts: Option<Contrasts>,
}

impl Summary {
    pub fn new(study: &Study, common_agents: Vec<String>) -> Self {
        let comparison = Comparison {
            mixed: study.mixed,
            margin: study.margin,
            agents: Vec::new(),
            environments: Vec::new(),
            aggregate: None,
            axis_effects: Vec::new(),
            sensitivity: Vec::new(),
            timings: Vec::new(),
        };
        let contrasts = (study.cube || !study.vary.is_empty()).then(Contrasts::default);
        Self { comparison, pool: Pool::new(common_agents), contrasts }
    }

    pub fn add(&mut self, finished: Finished) {
        let environment = summarise(&finished, self.comparison.margin);
        if environment.description.variation.is_none() {
            self.pool.add(&finished, &environment);
            self.contrasts.iter_mut().for_each(|contrasts| contrasts.add(&finished));
        }
        let Comparison { agents, timings, environments, .. } = &mut self.comparison;
        for (outcome, _) in finished.programs() {
            if !agents.contains(&outcome.run.agent) {
                agents.push(outcome.run.agent.clone());
            }
        }
        for timing in finished.timings {
            let (agent, agent_steps, seconds) = (timing.agent, timing.agent_steps, timing.seconds);
            match timings.iter_mut().find(|spent| spent.agent == agent) {
                Some(sum) => {
                    (sum.agent_steps, sum.seconds) = (sum.agent_steps + agent_steps, sum.seconds + seconds)
                }
                None => timings.push(TimeSpent { agent, agent_steps, seconds }),
            }
        }
        environments.push(environment);
    }

    pub fn finish(self) -> Comparison {
        let mut comparison = self.comparison;
        let mut pairs: Vec<_> = comparison.environments.iter_mut().flat_map(|own| &mut own.pairs).collect();
        let corrected = holm(&pairs.iter().map(|pair| pair.test.p).collect::<Vec<_>>());
        for (pair, p_holm) in pairs.iter_mut().zip(corrected) {
            let leader = if pair.test.difference.mean > 0.0 { &pair.a } else { &pair.b };
            (pair.better, pair.p_holm) = ((p_holm < LEVEL).then(|| leader.clone()), p_holm);
        }
        comparison.aggregate = self.pool.finish(comparison.margin);
        comparison.axis_effects = self.contrasts.map(Contrasts::finish).unwrap_or_default();
        comparison.sensitivity = sensitivity::robustness(&comparison.environments);
        comparison
    }
}

/// Pairs stay unsettled here: their correction needs all the environments.
fn summarise(finished: &Finished, margin: f64) -> Environment {
    let (outcomes, scores): (Vec<_>, Vec<_>) = finished.programs().unzip();
    let labels: Vec<_> = outcomes.iter().map(|outcome| outcome.run.agent.clone()).collect();
    let means: Vec<_> = outcomes.iter().map(|outcome| outcome.run.score.mean).collect();
    let pair = |(a, b): (usize, usize)| {
        let test = paired(scores[a], scores[b]);
        Pair { a: labels[a].clone(), b: labels[b].clone(), better: None, test, p_holm: 1.0 }
    };
    let pairs: Vec<_> = all_pairs(labels.len()).map(pair).collect();

    // Where the gap from worst to best may be noise, it is no unit in which to measure anything.
    let (worst, gap) = span(&means);
    let are_apart = gap > 0.0 && pairs.iter().any(|pair| pair.test.p * (pairs.len() as f64) < LEVEL);
    let allowance = margin * gap;
    let order = verdict::by_simplicity(&outcomes);
    let behind = |a: usize, b: usize| paired(scores[a], scores[b]).difference;
    let mut good_enough = verdict::good_enough(&labels, &means, &order, allowance, behind);
    good_enough.settled &= are_apart;

    let result = |outcome: &&super::Outcome| ProgramResult {
        outcome: (*outcome).clone(),
        normalised: are_apart.then(|| (outcome.run.score.mean - worst) / gap),
    };
    let description = finished.environment.description.clone();
    Environment { description, results: outcomes.iter().map(result).collect(), pairs, good_enough }
}

pub(super) fn all_pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

/// The worst of these means, and the gap from it to the best.
pub(super) fn span(means: &[f64]) -> (f64, f64) {
    let worst = means.iter().copied().fold(f64::INFINITY, f64::min);
    (worst, means.iter().copied().fold(worst, f64::max) - worst)
}
