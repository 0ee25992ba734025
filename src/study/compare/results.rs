//! What a comparison finds. Its JSON is what `percepta compare --json` prints.

use serde::{Deserialize, Serialize};

use super::{Aggregate, AxisEffect, Description, GoodEnough, Outcome, Robustness};
use crate::study::statistics::Paired;
use crate::study::{Moments, PopulationResult};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Whether the programs shared a world.
    pub mixed: bool,
    pub margin: f64,
    /// Every label, in order of first appearance.
    pub agents: Vec<String>,
    pub environments: Vec<Environment>,
    /// `None` if no environment tells the programs apart.
    pub aggregate: Option<Aggregate>,
    pub axis_effects: Vec<AxisEffect>,
    pub sensitivity: Vec<Robustness>,
    /// The only part that differs from one time to the next.
    pub timings: Vec<TimeSpent>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Environment {
    #[serde(flatten)]
    pub description: Description,
    pub results: Vec<ProgramResult>,
    pub pairs: Vec<Pair>,
    pub good_enough: GoodEnough,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProgramResult {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The mean score, where the worst program's is 0 and the best's 1; `None` if they are not told apart.
    pub normalised: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub a: String,
    pub b: String,
    /// `None` when the data do not settle it.
    pub better: Option<String>,
    #[serde(flatten)]
    pub test: Paired,
    /// Corrected for all the pairs of the comparison.
    pub p_holm: f64,
}

/// The time that one program's runs spent stepping, times their threads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TimeSpent {
    pub agent: String,
    pub agent_steps: u64,
    pub seconds: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cost {
    /// Search steps for each tick lived.
    pub thought: f64,
    pub mind_bytes: f64,
    /// A share of the agents.
    pub died: f64,
}

impl Comparison {
    /// The environments that are not variations for the check of sensitivity.
    pub fn unchanged(&self) -> impl Iterator<Item = &Environment> + Clone {
        self.environments.iter().filter(|environment| environment.description.variation.is_none())
    }

    /// A program's means over those environments.
    pub fn cost(&self, agent: &str) -> Cost {
        let results = self.unchanged().filter_map(|environment| environment.result(agent));
        let mean = |value: fn(&PopulationResult) -> f64| {
            results.clone().map(|result| value(&result.outcome.run)).collect::<Moments>().mean()
        };
        Cost {
            thought: mean(|run| run.thought),
            mind_bytes: mean(|run| run.mind_bytes as f64),
            died: mean(|run| run.endings.died),
        }
    }
}

impl Environment {
    pub fn result(&self, agent: &str) -> Option<&ProgramResult> {
        self.results.iter().find(|result| result.outcome.run.agent == agent)
    }

    /// Whether the gap from the worst program to the best is more than noise.
    pub fn tells_apart(&self) -> bool {
        self.results.iter().all(|result| result.normalised.is_some())
    }

    /// Whether one of these is shown to be better than the other.
    pub fn settles(&self, a: &str, b: &str) -> bool {
        let is_theirs = |pair: &&Pair| [[a, b], [b, a]].contains(&[&pair.a, &pair.b]);
        self.pairs.iter().filter(is_theirs).any(|pair| pair.better.is_some())
    }
}
