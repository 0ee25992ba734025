//! Does a ranking survive other budgets of memory and thought, and a wrong model?

use serde::{Deserialize, Serialize};

use super::Environment;
use crate::scenario::{Declaration, Scenario, SettingKind};

const MEMORIES: [(&str, f64); 3] = [("8", 8.0), ("16", 16.0), ("full", 0.0)];
const THOUGHT_FACTOR: f64 = 8.0;
const MODEL_FACTOR: f64 = 2.0;

/// One change to an environment, in the form of a varied key.
#[derive(Debug, Clone)]
pub(super) struct Variation {
    pub name: String,
    pub key: String,
    pub value: String,
}

/// How one variation's ranking compares with the unchanged environment's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Robustness {
    /// Indices into the comparison's environments.
    pub environment: usize,
    pub base: usize,
    /// Best first.
    pub ranking: Vec<String>,
    /// Pairs that both settle, in opposite ways: the new winner, then the old.
    pub reversed: Vec<[String; 2]>,
    /// Pairs that only the unchanged environment settles.
    pub unsettled: usize,
    /// No settled pair is reversed.
    pub survives: bool,
}

pub(super) fn variations(scenario: &Scenario) -> Vec<Variation> {
    let variation = |table: &str, key: &str, value: String| Variation {
        name: format!("{key}={value}"),
        key: format!("{table}.{key}"),
        value,
    };
    let is_new = |size: f64| scenario.populations.iter().any(|own| own.settings.get("memory") != Some(size));
    let memories = MEMORIES.iter().filter(|(_, size)| is_new(*size));
    let mut found: Vec<_> =
        memories.map(|(name, _)| variation("population.*", "memory", (*name).into())).collect();
    let settings = scenario.world.manifest.settings.iter().zip(&scenario.settings.0);
    for (declared, setting) in settings.filter(|(declared, _)| declared.applies(scenario.class)) {
        let name = &declared.name;
        if name == "thought_per_tick" {
            let values = either_side(declared, setting.value, THOUGHT_FACTOR);
            found.extend(values.map(|value| variation("environment", name, value)));
        } else if declared.kind != SettingKind::Flag && is_assumed(name, &scenario.world.model.text) {
            let values = either_side(declared, setting.value, MODEL_FACTOR);
            found.extend(values.map(|value| variation("population.*", &format!("model.{name}"), value)));
        }
    }
    found
}

/// Whether the world's model reads this setting, so that a wrong idea of it can matter.
fn is_assumed(setting: &str, model: &str) -> bool {
    let mut words = model.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    words.any(|word| word.strip_prefix("assumed.") == Some(setting))
}

fn either_side(declared: &Declaration, value: f64, factor: f64) -> impl Iterator<Item = String> {
    let [least, most] = declared.range.unwrap_or([value, value]);
    let is_whole = declared.kind == SettingKind::Count;
    let others = [value / factor, value * factor].map(|other| if is_whole { other.round() } else { other });
    let others = others.into_iter().map(move |other| other.clamp(least, most));
    others.filter(move |&other| other != value).map(|other| other.to_string())
}

/// Each variation follows its unchanged environment.
pub(super) fn robustness(environments: &[Environment]) -> Vec<Robustness> {
    let (mut found, mut base) = (Vec::new(), 0);
    for (index, environment) in environments.iter().enumerate() {
        if environment.description.variation.is_none() {
            base = index;
            continue;
        }
        let (mut reversed, mut unsettled) = (Vec::new(), 0);
        for (old, new) in environments[base].pairs.iter().zip(&environment.pairs) {
            match (&old.better, &new.better) {
                (Some(old), Some(new)) if old != new => reversed.push([new.clone(), old.clone()]),
                (Some(_), None) => unsettled += 1,
                _ => {}
            }
        }
        let mut ranked: Vec<_> = environment.results.iter().map(|result| &result.outcome.run).collect();
        ranked.sort_by(|a, b| b.score.mean.total_cmp(&a.score.mean));
        let ranking = ranked.iter().map(|result| result.agent.clone()).collect();
        let survives = reversed.is_empty();
        found.push(Robustness { environment: index, base, ranking, reversed, unsettled, survives });
    }
    found
}
