//! Numbers a study's environments, and loads any one of them on demand.

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::Study;
use super::sensitivity::{self, Variation};
use super::sweep::{Point, Sweep};
use crate::scenario::{self, Class, Manifest, Scenario, builtin, names};
use crate::{Error, Result};

/// Pairing holds the scores of one environment's replicas in memory.
const MOST_REPLICAS: u32 = 10_000_000;

/// A checked study. Its size does not depend on the size of its sweep.
#[derive(Debug, Clone)]
pub struct Plan {
    study: Study,
    subjects: Vec<Subject>,
    cases: Vec<Case>,
    sweep: Sweep,
    fingerprint: String,
}

/// A scenario of the study.
#[derive(Debug, Clone)]
struct Subject {
    file: String,
    manifest: Manifest,
    agents: Vec<String>,
}

/// An environment, less its point of the sweep.
#[derive(Debug, Clone)]
struct Case {
    subject: usize,
    /// The switches that the cube sets.
    switches: Vec<(usize, bool)>,
    variation: Option<Variation>,
}

/// An environment, ready to run.
pub(super) struct Planned {
    pub index: u64,
    /// With all the populations.
    pub scenario: Scenario,
    pub point: Point,
    pub variation: Option<String>,
}

impl Plan {
    pub fn new(mut study: Study) -> Result<Self> {
        if !(0.0..=1.0).contains(&study.margin) {
            return Err(Error::input("--margin", "it must be a share from 0 to 1, such as 0.05"));
        }
        if study.sensitivity && !study.vary.is_empty() {
            return Err(Error::input("--sensitivity", "it is a sweep of its own; run it without --vary"));
        }
        if study.scenarios.is_empty() {
            study.scenarios = standard_suite();
        }
        let sweep = Sweep::parse(&study.vary)?;
        let mut plan = Self { study, subjects: vec![], cases: vec![], sweep, fingerprint: String::new() };
        let (mut names, mut hashes) = (Vec::new(), Vec::new());
        for given in plan.study.scenarios.clone() {
            let name = plan.add_subject(&given, &mut hashes)?;
            if names.contains(&name) {
                return Err(Error::input(
                    given,
                    format!("two scenarios are called `{name}`; rename or remove one"),
                ));
            }
            names.push(name);
        }
        let Study { vary, mixed, margin, .. } = &plan.study;
        plan.fingerprint = content_hash(json!([hashes, vary, mixed, margin]));
        Ok(plan)
    }

    /// With the standard suite spelt out.
    pub fn study(&self) -> &Study {
        &self.study
    }

    pub fn environments(&self) -> u64 {
        self.cases.len() as u64 * self.sweep.points
    }

    /// The first environment's first run, by which to choose a device.
    pub fn first_run(&self) -> Result<Scenario> {
        let scenario = self.environment(0)?.scenario;
        Ok(if self.study.mixed { scenario } else { scenario.alone(0) })
    }

    /// Equal for studies that give equal results, wherever their files lie.
    pub(super) fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// The labels that every environment has.
    pub(super) fn common_agents(&self) -> Vec<String> {
        let is_common = |label: &&String| self.subjects.iter().all(|subject| subject.agents.contains(label));
        self.subjects[0].agents.iter().filter(is_common).cloned().collect()
    }

    pub(super) fn environment(&self, index: u64) -> Result<Planned> {
        let case = &self.cases[(index / self.sweep.points) as usize];
        let point = self.sweep.point(index % self.sweep.points);
        let variation = case.variation.as_ref().map(|variation| variation.name.clone());
        Ok(Planned { index, scenario: self.load(case, &point)?, point, variation })
    }

    /// Adds the cases of one scenario, and the hash of each. Returns the scenario's name.
    fn add_subject(&mut self, given: &str, hashes: &mut Vec<String>) -> Result<String> {
        let (file, first) = (self.study.locate(given), self.sweep.point(0));
        let plain = scenario::load(&file, &self.study.overrides(self.study.options.set.clone()))
            // A sweep may supply what the scenario lacks.
            .or_else(|error| {
                let set = self
                    .study
                    .options
                    .set
                    .iter()
                    .cloned()
                    .chain(first.iter().map(|(k, v)| format!("{k}={v}")));
                scenario::load(&file, &self.study.overrides(set.collect())).map_err(|_| error)
            })?;
        let agents = plain.populations.iter().map(|population| population.label.clone()).collect();
        let subject = self.subjects.len();
        self.subjects.push(Subject { file, manifest: plain.world.manifest.clone(), agents });

        for (corner, switches) in self.corners(&plain.world.manifest).into_iter().enumerate() {
            let case = Case { subject, switches, variation: None };
            let scenario = self.load(&case, &first)?;
            hashes.push(content_hash(json!(scenario)));
            if corner == 0 {
                self.sweep.probes().try_for_each(|point| self.load(&case, &point).map(drop))?;
            }
            self.cases.push(case.clone());
            let variations = if self.study.sensitivity { sensitivity::variations(&scenario) } else { vec![] };
            for variation in variations {
                let case = Case { variation: Some(variation), ..case.clone() };
                // A world may rule a variation out, as when one setting may not exceed another.
                if let Ok(scenario) = self.load(&case, &first) {
                    hashes.push(content_hash(json!(scenario)));
                    self.cases.push(case);
                }
            }
        }
        Ok(plain.name)
    }

    /// Every combination of the switches that the world offers and the options leave open.
    fn corners(&self, manifest: &Manifest) -> Vec<Vec<(usize, bool)>> {
        let options = || self.study.options.set.iter().chain(&self.study.vary);
        let is_given = |axis: &str| options().filter_map(|text| environment_key(text)).any(|key| key == axis);
        let open = (0..Class::AXES.len())
            .filter(|&axis| self.study.cube && manifest.switches[axis].fixed.is_none())
            .filter(|&axis| !is_given(Class::AXES[axis]));
        open.fold(vec![Vec::new()], |corners, axis| {
            let both = |corner: Vec<_>| [true, false].map(|value| [&corner[..], &[(axis, value)]].concat());
            corners.into_iter().flat_map(both).collect()
        })
    }

    /// The scenario's file and the options that load an environment, with all its populations.
    pub fn source_of(&self, index: u64) -> Result<(String, scenario::Overrides)> {
        let Some(case) = self.cases.get((index / self.sweep.points) as usize) else {
            return Err(Error::input(
                "the study",
                "its scenarios have changed since it was run; run it again",
            ));
        };
        let (options, _) = self.options(case, &self.sweep.point(index % self.sweep.points))?;
        Ok((self.subjects[case.subject].file.clone(), options))
    }

    /// Also returns those of its assignments that are varied.
    fn options(&self, case: &Case, point: &Point) -> Result<(scenario::Overrides, Vec<String>)> {
        let subject = &self.subjects[case.subject];
        let (mut set, mut agents) = (self.study.options.set.clone(), self.study.options.agents);
        let mut varied = Vec::new();
        let variation = case.variation.iter().map(|variation| (&variation.key, &variation.value));
        for (key, value) in point.iter().chain(variation) {
            if names::same(key, "agents") {
                let not_whole =
                    |_| Error::input("--vary agents", format!("`{value}` must be a whole number"));
                agents = Some(value.parse().map_err(not_whole)?);
            } else if let Some(key) = key.strip_prefix("population.*.") {
                varied.extend(subject.agents.iter().map(|label| format!("population.{label}.{key}={value}")));
            } else {
                varied.push(format!("{key}={value}"));
            }
        }
        set.extend(varied.iter().cloned());
        set.retain(|text| has_a_place(text, case, &subject.manifest));
        set.extend(case.switches.iter().map(|&(axis, on)| format!("environment.{}={on}", Class::AXES[axis])));
        Ok((scenario::Overrides { agents, ..self.study.overrides(set) }, varied))
    }

    fn load(&self, case: &Case, point: &Point) -> Result<Scenario> {
        let (subject, (overrides, varied)) = (&self.subjects[case.subject], self.options(case, point)?);
        let scenario = scenario::load(&subject.file, &overrides).map_err(|error| blame(error, &varied))?;
        if scenario.replicas > MOST_REPLICAS {
            let message = format!("a comparison takes at most {MOST_REPLICAS} replicas; use fewer");
            return Err(Error::input(&scenario.places.replicas, message));
        }
        if !scenario.populations.iter().map(|population| &population.label).eq(&subject.agents) {
            return Err(Error::input(
                "--vary",
                "labels may not change in a sweep; name each program with --agent",
            ));
        }
        Ok(scenario)
    }
}

/// Each built-in world's scenario of the same name.
fn standard_suite() -> Vec<String> {
    let scenarios = builtin::scenarios();
    let worlds = builtin::worlds().into_iter().map(|world| world.name);
    worlds.filter(|world| scenarios.iter().any(|scenario| scenario.name == *world)).collect()
}

/// The KEY of `environment.KEY=...`.
fn environment_key(assignment: &str) -> Option<String> {
    Some(names::canonical(assignment.split_once('=')?.0).strip_prefix("environment.")?.to_owned())
}

/// A number for one side of an axis, such as a sensor range, applies to that half of the cube.
fn has_a_place(assignment: &str, case: &Case, manifest: &Manifest) -> bool {
    let key = environment_key(assignment);
    let setting = manifest.settings.iter().find(|setting| Some(&setting.name) == key.as_ref());
    setting.is_none_or(|setting| setting.when.iter().all(|&(axis, on)| !case.switches.contains(&(axis, !on))))
}

/// A varied value reaches the scenario as `--set`, which is not what the user typed.
fn blame(error: Error, varied: &[String]) -> Error {
    match error {
        Error::Input { place, message } if varied.iter().any(|text| place == format!("--set {text}")) => {
            Error::input(place.replacen("--set", "--vary", 1), message)
        }
        other => other,
    }
}

/// A hash of resolved scenarios that leaves out where their files lie.
pub(super) fn content_hash(mut record: Value) -> String {
    fn forget_paths(value: &mut Value) {
        match value {
            Value::Object(file) if file.contains_key("hash") => drop(file.shift_remove("path")),
            Value::Object(fields) => fields.values_mut().for_each(forget_paths),
            Value::Array(items) => items.iter_mut().for_each(forget_paths),
            _ => {}
        }
    }
    forget_paths(&mut record);
    format!("{:016x}", xxh3_64(record.to_string().as_bytes()))
}
