//! How much each axis changes each program's score, in scenarios that are run on both sides of it.

use serde::{Deserialize, Serialize};

use super::Finished;
use crate::scenario::Class;
use crate::study::{Estimate, Moments};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AxisEffect {
    pub scenario: String,
    pub axis: String,
    pub agent: String,
    /// The score with the switch off, less that with it on, averaged over everything else.
    pub change: Estimate,
}

/// A scenario's environments come one after another, so only one scenario's sums are held.
#[derive(Default)]
pub(super) struct Contrasts {
    current: Option<Sums>,
    effects: Vec<AxisEffect>,
}

struct Sums {
    scenario: String,
    agents: Vec<String>,
    replicas: usize,
    /// False once the number of replicas has changed, after which they cannot be paired.
    are_paired: bool,
    /// For each axis, the environments with the switch off and on.
    sides: [[usize; 2]; 5],
    /// Total scores by axis, program, replica and side. Replica k has one seed in every class, so it is
    /// still the unit.
    contrasts: [Vec<Vec<[f64; 2]>>; 5],
}

impl Contrasts {
    pub fn add(&mut self, finished: &Finished) {
        let description = &finished.environment.description;
        let replicas = description.replicas as usize;
        if let Some(ended) = self.current.take_if(|sums| sums.scenario != description.scenario) {
            self.effects.extend(ended.effects());
        }
        let sums = self.current.get_or_insert_with(|| Sums {
            scenario: description.scenario.clone(),
            agents: finished.programs().map(|(outcome, _)| outcome.run.agent.clone()).collect(),
            replicas,
            are_paired: true,
            sides: Default::default(),
            contrasts: std::array::from_fn(|_| {
                finished.programs().map(|_| vec![[0.0; 2]; replicas]).collect()
            }),
        });
        sums.are_paired &= sums.replicas == replicas;
        for (axis, is_on) in description.switches.values().into_iter().enumerate() {
            sums.sides[axis][usize::from(is_on)] += 1;
            for (totals, (_, scores)) in sums.contrasts[axis].iter_mut().zip(finished.programs()) {
                totals.iter_mut().zip(scores).for_each(|(total, &score)| total[usize::from(is_on)] += score);
            }
        }
    }

    pub fn finish(mut self) -> Vec<AxisEffect> {
        self.effects.extend(self.current.iter().flat_map(Sums::effects));
        self.effects
    }
}

impl Sums {
    fn effects(&self) -> Vec<AxisEffect> {
        let is_balanced = |&axis: &usize| self.are_paired && self.sides[axis][0] == self.sides[axis][1];
        let effects = (0..Class::AXES.len()).filter(is_balanced).flat_map(|axis| {
            self.agents.iter().zip(&self.contrasts[axis]).map(move |(agent, totals)| AxisEffect {
                scenario: self.scenario.clone(),
                axis: Class::AXES[axis].into(),
                agent: agent.clone(),
                change: Moments::from_iter(
                    totals.iter().map(|[off, on]| (off - on) / self.sides[axis][0] as f64),
                )
                .estimate(),
            })
        });
        effects.collect()
    }
}
