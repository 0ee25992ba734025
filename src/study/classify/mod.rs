//! Measures an environment's class by probing it. The probes never read its switches.

mod dynamics;
mod percepts;
mod rig;

use std::ops::Range;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::backend::Device;
use crate::scenario::{Class, Scenario, limits};
use crate::{Error, Result};
use rig::Rig;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Classification {
    pub scenario: String,
    /// The replica, if only one was probed to replay a witness.
    pub replay: Option<u32>,
    /// In the order of [`Class::AXES`].
    pub axes: IndexMap<String, Verdict>,
    /// The weights that are not zero.
    pub measure: IndexMap<String, f64>,
    pub actuators: Vec<String>,
    pub sensors: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub holds: bool,
    /// The share of probes that agree with the axis, from 0 to 1.
    pub degree: f64,
    pub probes: u64,
    /// Where it fails, what showed that.
    pub witness: Option<String>,
    /// The replica in which [`classify_replica`] finds the witness again.
    pub replica: Option<u32>,
    /// Anything else that was measured.
    pub note: Option<String>,
    /// What the scenario's switch says.
    pub declared: bool,
}

impl Classification {
    pub fn class(&self) -> Class {
        Class::from_values(Class::AXES.map(|axis| self.axes[axis].holds))
    }

    /// The axes on which the measurement and the scenario's switch disagree. A replay sees too little
    /// to dispute a switch without a witness.
    pub fn contradictions(&self) -> impl Iterator<Item = (&String, &Verdict)> {
        let is_credible = |verdict: &Verdict| self.replay.is_none() || !verdict.holds;
        self.axes.iter().filter(move |(_, verdict)| verdict.holds != verdict.declared && is_credible(verdict))
    }
}

pub fn classify(scenario: &Scenario, device: &Device) -> Result<Classification> {
    probe(scenario, device, 0..rig::usual_replicas(scenario).min(possible_replicas(scenario)))
}

/// Makes the probes of one replica only, which replays a witness found there.
pub fn classify_replica(scenario: &Scenario, device: &Device, replica: u32) -> Result<Classification> {
    let count = possible_replicas(scenario);
    if replica >= count {
        let message = format!("there are only {count} replicas, counted from 0; give a lower number");
        return Err(Error::input("--replay", message));
    }
    Ok(Classification { replay: Some(replica), ..probe(scenario, device, replica..replica + 1)? })
}

/// Probes may use more replicas than the scenario runs, unless each needs a problem.
fn possible_replicas(scenario: &Scenario) -> u32 {
    if scenario.problems.is_empty() { limits::REPLICAS } else { scenario.problems.len() as u32 }
}

fn probe(scenario: &Scenario, device: &Device, replicas: Range<u32>) -> Result<Classification> {
    let rig = &mut Rig::new(scenario, device, replicas)?;
    let verdicts = [
        percepts::accessible(rig)?,
        dynamics::deterministic(rig)?,
        dynamics::episodic(rig)?,
        dynamics::r#static(rig)?,
        percepts::discrete(rig)?,
    ];
    let axes = Class::AXES.into_iter().zip(verdicts).zip(scenario.class.values());
    let manifest = &scenario.world.manifest;
    let weights = manifest.metrics.iter().zip(&scenario.weights).filter(|(_, weight)| **weight != 0.0);
    let actions = manifest.actions.iter().map(|action| action.name.clone());
    Ok(Classification {
        scenario: scenario.name.clone(),
        replay: None,
        axes: axes
            .map(|((axis, verdict), declared)| (axis.to_owned(), Verdict { declared, ..verdict }))
            .collect(),
        measure: weights.map(|(metric, &weight)| (metric.name.clone(), weight)).collect(),
        actuators: manifest.can_wait.then(|| "wait".to_owned()).into_iter().chain(actions).collect(),
        sensors: sensors(scenario),
    })
}

/// The sensors as the scenario sets them up.
fn sensors(scenario: &Scenario) -> Vec<String> {
    let manifest = &scenario.world.manifest;
    let shown = manifest.facts.iter().filter(|fact| scenario.class.accessible || !fact.hidden);
    let facts: Vec<_> = shown.map(|fact| fact.name.as_str()).collect();
    let things =
        [if scenario.exclusive { &["walls", "agents"][..] } else { &["walls"] }, &facts].concat().join(", ");
    let sight = match scenario.settings.get("sensor_range").unwrap_or(0.0) {
        _ if scenario.class.accessible => format!("{things} everywhere"),
        0.0 if facts.is_empty() => "walls next door".to_owned(),
        0.0 => format!("{} on its own cell, and walls next door", facts.join(", ")),
        range if manifest.cross_sight => format!("{things} up to {range} cells away in a straight line"),
        range => format!("{things} up to {range} cells away"),
    };
    let mut sensors = vec!["its own pose and inventory".to_owned(), sight];
    sensors.extend(manifest.cues.iter().map(|cue| cue.name.clone()));
    sensors.extend(Some(manifest.signals.clone()).filter(|signals| !signals.is_empty()));
    sensors
}

/// Counts probes, and keeps the first that went against the axis.
#[derive(Default)]
struct Evidence {
    probes: u64,
    failures: u64,
    witness: Option<(u32, String)>,
}

impl Evidence {
    fn add(&mut self, replica: u32, failure: Option<impl FnOnce() -> String>) {
        self.probes += 1;
        if let Some(describe) = failure {
            self.failures += 1;
            self.witness.get_or_insert_with(|| (replica, format!("replica {replica}, {}", describe())));
        }
    }

    fn degree(&self) -> f64 {
        1.0 - self.failures as f64 / self.probes.max(1) as f64
    }

    fn verdict(self) -> Verdict {
        let (degree, (replica, witness)) = (self.degree(), self.witness.unzip());
        Verdict {
            holds: witness.is_none(),
            degree,
            probes: self.probes,
            witness,
            replica,
            ..Verdict::default()
        }
    }
}
