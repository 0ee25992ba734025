//! What a world's manifest declares.

use serde_json::{Value, json};

use super::text;
use crate::scenario::{Class, Declaration, Manifest, Metric, MetricKind, SettingKind, World};

pub fn world_tables(world: &World) -> String {
    let manifest = &world.manifest;
    let switches = Class::AXES.iter().zip(&manifest.switches).map(|(axis, switch)| {
        let fixed = switch.fixed.as_ref().map_or(String::new(), |reason| format!("Fixed: {reason}"));
        vec![(*axis).to_owned(), switch.default.to_string(), fixed]
    });
    let actions = manifest.actions.iter().map(|action| vec![action.name.clone(), action.help.clone()]);
    let facts = manifest.facts.iter().map(|fact| {
        let values = format!("0 to {}{}", fact.max, if fact.hidden { ", hidden" } else { "" });
        vec![fact.name.clone(), values, fact.help.clone()]
    });
    let cues = (manifest.cues.iter())
        .map(|cue| vec![cue.name.clone(), manifest.facts[cue.cause].name.clone(), cue.help.clone()]);
    let metrics = manifest.metrics.iter().map(|metric| {
        vec![
            metric.name.clone(),
            metric_kind(metric, manifest),
            metric.weight.to_string(),
            metric.help.clone(),
        ]
    });
    let settings = |declared: &[Declaration]| offered(declared).map(setting_row).collect();
    let sections = [
        section(&["switches", "default", ""], switches.collect()),
        section(&["actions", ""], actions.collect()),
        section(&["facts", "values", ""], facts.collect()),
        section(&["cues", "cause", ""], cues.collect()),
        section(&["metrics", "kind", "weight", ""], metrics.collect()),
        section(&["environment settings", "default", "values", ""], settings(&manifest.settings)),
        section(&["population settings", "default", "values", ""], settings(&manifest.population_settings)),
    ];
    format!("{}: {}{}", world.name, manifest.about, sections.concat())
}

pub fn world_json(world: &World) -> Value {
    let manifest = &world.manifest;
    let switches = (Class::AXES.iter().zip(&manifest.switches))
        .map(|(axis, switch)| json!({ "name": axis, "default": switch.default, "fixed": switch.fixed }));
    let actions = manifest.actions.iter().map(|action| json!({ "name": action.name, "help": action.help }));
    let facts = (manifest.facts.iter())
        .map(|fact| json!({ "name": fact.name, "help": fact.help, "max": fact.max, "hidden": fact.hidden }));
    let cues = (manifest.cues.iter())
        .map(|cue| json!({ "name": cue.name, "help": cue.help, "cause": manifest.facts[cue.cause].name }));
    let metrics = manifest.metrics.iter().map(|metric| {
        let kind = metric_kind(metric, manifest);
        json!({ "name": metric.name, "help": metric.help, "kind": kind, "weight": metric.weight })
    });
    json!({
        "name": world.name,
        "about": manifest.about,
        "switches": switches.collect::<Value>(),
        "actions": actions.collect::<Value>(),
        "facts": facts.collect::<Value>(),
        "cues": cues.collect::<Value>(),
        "metrics": metrics.collect::<Value>(),
        "settings": offered(&manifest.settings).map(setting_json).collect::<Value>(),
        "population_settings": offered(&manifest.population_settings).map(setting_json).collect::<Value>(),
    })
}

fn section(header: &[&str], mut rows: Vec<Vec<String>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    rows.iter_mut().for_each(|row| row[0].insert_str(0, "  "));
    format!("\n\n{}", text::table(header.iter().map(|&title| title.to_owned()).collect(), rows, header.len()))
}

fn metric_kind(metric: &Metric, manifest: &Manifest) -> String {
    let name = |index: usize| &manifest.metrics[index].name;
    match metric.kind {
        MetricKind::Own => "own".to_owned(),
        MetricKind::Shared => "shared".to_owned(),
        MetricKind::Ratio { of, to } => format!("{} / {}", name(of), name(to)),
        MetricKind::Gini { of } => format!("Gini of {}", name(of)),
    }
}

fn offered(declared: &[Declaration]) -> impl Iterator<Item = &Declaration> {
    declared.iter().filter(|setting| setting.refused.is_none())
}

/// As a scenario would write it.
fn default(setting: &Declaration) -> Value {
    match (setting.names.iter().find(|(_, value)| f64::from(*value) == setting.default), setting.kind) {
        (Some((name, _)), _) => json!(name),
        (None, SettingKind::Flag) => json!(setting.default != 0.0),
        (None, _) if setting.default.fract() == 0.0 => json!(setting.default as i64),
        (None, _) => json!(setting.default),
    }
}

fn setting_row(setting: &Declaration) -> Vec<String> {
    let range = setting.range.map(|[least, most]| match setting.kind {
        SettingKind::Flag => "true, false".to_owned(),
        _ => format!("{least} to {most}"),
    });
    let values: Vec<_> =
        range.into_iter().chain(setting.names.iter().map(|(name, _)| name.clone())).collect();
    let when: Vec<_> =
        setting.when.iter().map(|&(axis, on)| format!("{} = {on}", Class::AXES[axis])).collect();
    let when = if when.is_empty() { String::new() } else { format!("\n(when {})", when.join(" and ")) };
    let default = default(setting).to_string().replace('"', "");
    vec![setting.name.clone(), default, values.join(", "), setting.help.clone() + &when]
}

fn setting_json(setting: &Declaration) -> Value {
    json!({
        "name": setting.name,
        "help": setting.help,
        "kind": format!("{:?}", setting.kind).to_lowercase(),
        "default": default(setting),
        "range": setting.range,
        "names": setting.names.iter().map(|(name, _)| name.as_str()).collect::<Value>(),
        "when": setting.when.iter().map(|&(axis, on)| (Class::AXES[axis], on)).collect::<Value>(),
    })
}
