//! The programs over all environments.

use serde::{Deserialize, Serialize};

use super::summary::{all_pairs, span};
use super::{Environment, Finished, GoodEnough, verdict};
use crate::study::Estimate;
use crate::study::statistics::{Bootstrap, Pooled};

/// Normalised scores of the programs that every environment has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Aggregate {
    /// How many tell the programs apart. The others are left out.
    pub environments: usize,
    pub results: Vec<AggregateResult>,
    pub pairs: Vec<AggregatePair>,
    pub good_enough: GoodEnough,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AggregateResult {
    pub agent: String,
    #[serde(flatten)]
    pub pooled: Pooled,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AggregatePair {
    pub a: String,
    pub b: String,
    pub difference: Estimate,
    /// The chance that `a` outscores `b` in a replica of a random environment, a tie counting half.
    pub improvement: Estimate,
}

pub(super) struct Pool {
    agents: Vec<String>,
    simplest_first: Vec<usize>,
    bootstrap: Bootstrap,
}

impl Pool {
    pub fn new(agents: Vec<String>) -> Self {
        Self { bootstrap: Bootstrap::new(agents.len()), simplest_first: Vec::new(), agents }
    }

    pub fn add(&mut self, finished: &Finished, environment: &Environment) {
        if self.agents.is_empty() || !environment.tells_apart() {
            return;
        }
        let (worst, gap) = span(&finished.programs().map(|(own, _)| own.run.score.mean).collect::<Vec<_>>());
        let program = |label: &String| finished.programs().find(|(outcome, _)| outcome.run.agent == *label);
        let (outcomes, scores): (Vec<_>, Vec<_>) = self.agents.iter().filter_map(program).unzip();
        let normalise = |scores: &&[f64]| scores.iter().map(|score| (score - worst) / gap).collect();
        self.bootstrap.add(&scores.iter().map(normalise).collect::<Vec<_>>());
        if self.simplest_first.is_empty() {
            self.simplest_first = verdict::by_simplicity(&outcomes);
        }
    }

    pub fn finish(self, margin: f64) -> Option<Aggregate> {
        let (agents, bootstrap) = (&self.agents, &self.bootstrap);
        let environments = Some(bootstrap.environments()).filter(|&count| count > 0)?;
        let result =
            |index: usize| AggregateResult { agent: agents[index].clone(), pooled: bootstrap.pooled(index) };
        let results: Vec<_> = (0..agents.len()).map(result).collect();
        let pair = |(a, b): (usize, usize)| AggregatePair {
            a: agents[a].clone(),
            b: agents[b].clone(),
            difference: bootstrap.difference(a, b),
            improvement: bootstrap.improvement(a, b),
        };
        let means: Vec<_> = results.iter().map(|result| result.pooled.mean.mean).collect();
        let behind = |a, b| bootstrap.difference(a, b);
        let good_enough = verdict::good_enough(agents, &means, &self.simplest_first, margin, behind);
        Some(Aggregate {
            environments,
            results,
            pairs: all_pairs(agents.len()).map(pair).collect(),
            good_enough,
        })
    }
}
