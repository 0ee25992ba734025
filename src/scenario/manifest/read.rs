//! Reads `world.toml`.

use super::vocabulary::{self, identifier};
use super::{Exclusive, Manifest, Switch, metrics};
use crate::Result;
use crate::scenario::document::Node;
use crate::scenario::map::{self, Legend};
use crate::scenario::settings::{Declaration, SettingKind};
use crate::scenario::source::Location;
use crate::scenario::{Class, limits};

const KEYS: [&str; 20] = [
    "about",
    "signals",
    "code",
    "ticks",
    "exclusive",
    "can_wait",
    "sight",
    "takes_problems",
    "draws_goal",
    "switches",
    "map",
    "actions",
    "facts",
    "cues",
    "metrics",
    "rules",
    "goals",
    "settings",
    "defaults",
    "refuses",
];
const DEFAULT_TICKS: u32 = 1000;

impl Manifest {
    pub(in crate::scenario) fn read(root: &Node) -> Result<Self> {
        root.allow(&KEYS)?;
        let (actions, facts, cues) = vocabulary::read(root)?;
        let (settings, population_settings) = read_settings(root)?;
        let no_map = Node::empty_table("map", &root.place);
        let map =
            root.get("map").unwrap_or(&no_map).allow(&["default", "floor", "start", "needs", "max_side"])?;
        let legend = Legend::read(map, &facts)?;
        let described = |key| -> Result<Vec<_>> {
            root.section(key)?.iter().map(|node| Ok((identifier(node)?, node.text()?.to_owned()))).collect()
        };
        Ok(Self {
            about: root.text_at("about")?,
            signals: root.text_at("signals")?,
            rules: described("rules")?,
            goals: described("goals")?.into_iter().map(|(_, words)| words).collect(),
            can_wait: root.flag_at("can_wait")?,
            cross_sight: root
                .get("sight")
                .map_or(Ok(0), |sight| sight.one_of("sight", &["square", "cross"]))?
                == 1,
            actions,
            facts,
            cues,
            metrics: metrics::read(root)?,
            start_marks: legend.start.clone(),
            ticks: root.get("ticks").map_or(Ok(DEFAULT_TICKS), |ticks| ticks.whole(1..=limits::TICKS))?,
            takes_problems: root.flag_at("takes_problems")?,
            draws_goal: root.flag_at("draws_goal")?,
            switches: read_switches(root.require("switches")?)?,
            exclusive: root
                .get("exclusive")
                .map_or(Ok(Exclusive::Always(false)), |node| read_exclusive(node, &settings))?,
            settings,
            population_settings,
            legend,
            default_map: map.get("default").map(map::check_table).transpose()?.cloned(),
        })
    }
}

fn read_switches(table: &Node) -> Result<Vec<Switch>> {
    table.allow(&Class::AXES)?;
    let switch = |axis: &&str| {
        let node = table.require(axis)?;
        if !node.is_table() {
            return Ok(Switch { default: node.flag()?, fixed: None });
        }
        node.allow(&["default", "fixed"])?;
        Ok(Switch {
            default: node.require("default")?.flag()?,
            fixed: node.get("fixed").map(reason).transpose()?,
        })
    };
    Class::AXES.iter().map(switch).collect()
}

fn reason(node: &Node) -> Result<String> {
    match node.text()?.trim() {
        text if text.is_empty() || node.flag().is_ok() => Err(node.must_be("the reason, in words")),
        text => Ok(text.trim_end_matches('.').to_owned()),
    }
}

fn read_exclusive(node: &Node, settings: &[Declaration]) -> Result<Exclusive> {
    let flags = settings.iter().filter(|setting| setting.kind == SettingKind::Flag);
    let flags: Vec<_> = flags.map(|setting| setting.name.as_str()).collect();
    let setting =
        |_| node.one_of("flag setting", &flags).map(|index| Exclusive::Setting(flags[index].into()));
    node.flag().map(Exclusive::Always).or_else(setting)
}

/// The environment's settings and a population's, as this world's `[defaults]` and `[refuses]` leave them.
fn read_settings(root: &Node) -> Result<(Vec<Declaration>, Vec<Declaration>)> {
    let mut all = Vec::new();
    declare(&embedded("shaders/agents/settings.toml")?, &mut all)?;
    let of_populations = all.len();
    declare(&embedded("shaders/engine/settings.toml")?, &mut all)?;
    let common = all.len();
    for entry in root.section("defaults")? {
        let index = entry.key_among("setting", &Declaration::names_of(&all[..common]))?;
        all[index].default = all[index].read_value(entry)?;
    }
    for entry in root.section("refuses")? {
        let index = entry.key_among("setting", &Declaration::names_of(&all[..common]))?;
        all[index].refused = Some(reason(entry)?);
    }
    declare(root, &mut all)?;
    Ok((all.split_off(of_populations), all))
}

fn embedded(path: &str) -> Result<Node> {
    let file = Location::embedded(path);
    Node::parse(&file.source(&file)?, &file)
}

/// Adds the `[settings]` of one file to those declared so far.
fn declare(root: &Node, declared: &mut Vec<Declaration>) -> Result<()> {
    let (first, tables) = (declared.len(), vocabulary::at_most(root, "settings", limits::SETTINGS)?);
    for table in tables {
        let name = identifier(table)?;
        if Class::AXES.contains(&name.as_str()) || declared.iter().any(|other| other.name == name) {
            return Err(table.error(format!(
                "every world has `{name}` already; \
                 choose another name, or change its default under [defaults]"
            )));
        }
        declared.push(Declaration::read(name, table)?);
    }
    let own = &declared[first..];
    for (upper, table) in own.iter().zip(tables) {
        let Some(node) = table.get("at_least") else { continue };
        let lower = &own[node.one_of("setting", &Declaration::names_of(own))?];
        if upper.default < lower.default {
            return Err(node.error(format!(
                "the default of `{}` is below that of `{}`; raise it",
                upper.name, lower.name
            )));
        }
    }
    Ok(())
}
