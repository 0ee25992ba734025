//! Settings: how they are declared, and their values.

use super::document::Node;
use super::{Class, names};
use crate::Result;

/// Values for every declared setting, in the order of declaration.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings(pub Vec<Setting>);

#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub name: String,
    pub kind: SettingKind,
    /// Flags are 0 or 1, and a named value is its number.
    pub value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SettingKind {
    Count,
    Chance,
    Fraction,
    Flag,
}

/// A `[settings.NAME]` table of a manifest.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub name: String,
    pub help: String,
    pub kind: SettingKind,
    /// The least and the greatest value; `None` for a count that takes only names.
    pub range: Option<[f64; 2]>,
    pub names: Vec<(String, u32)>,
    pub default: f64,
    /// The switches under which it applies, as indices into [`Class::AXES`] with their values.
    pub when: Vec<(usize, bool)>,
    /// A setting that this one may not fall below.
    pub at_least: Option<String>,
    /// Why this world takes no value but the default, if it does not.
    pub refused: Option<String>,
}

impl Settings {
    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.iter().find(|setting| names::same(&setting.name, name)).map(|setting| setting.value)
    }

    /// Each setting with the value that `value` gives for its index and declaration.
    pub(super) fn new(declared: &[Declaration], value: impl Fn(usize, &Declaration) -> f64) -> Self {
        let setting = |(index, d): (usize, &Declaration)| Setting {
            name: d.name.clone(),
            kind: d.kind,
            value: value(index, d),
        };
        Self(declared.iter().enumerate().map(setting).collect())
    }

    /// Checks each `at_least` that involves a given value, and blames the last such value.
    pub(super) fn check_order(&self, declared: &[Declaration], class: Class, given: &[Given]) -> Result<()> {
        for (high, upper) in declared.iter().enumerate().filter(|(_, upper)| upper.applies(class)) {
            let Some(low) = declared.iter().position(|lower| upper.at_least.as_ref() == Some(&lower.name))
            else {
                continue;
            };
            let culprit = given.iter().rfind(|given| given.index == low || given.index == high);
            let (low, high) = (&self.0[low], &self.0[high]);
            if let Some(culprit) = culprit.filter(|_| high.value < low.value) {
                return Err(culprit.node.error(format!(
                    "`{}` is {}, but must be at least `{}`, which is {}; change one of them",
                    high.name, high.value, low.name, low.value
                )));
            }
        }
        Ok(())
    }
}

/// A value that a file or an option gives to a setting.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    /// Index into the declarations.
    pub index: usize,
    pub value: f64,
    pub node: &'a Node,
}

impl<'a> Given<'a> {
    pub fn read(node: &'a Node, declared: &[Declaration]) -> Result<Self> {
        let index = node.key_among("setting", &Declaration::names_of(declared))?;
        let declaration = &declared[index];
        match (&declaration.refused, declaration.read_value(node)) {
            (Some(reason), value) if value.as_ref().ok() != Some(&declaration.default) => {
                Err(node
                    .error(format!("this world has no use for `{}`: {reason}; remove it", declaration.name)))
            }
            (_, value) => Ok(Self { index, value: value?, node }),
        }
    }

    /// The last value in `given` for the setting at `index`.
    pub fn last(given: &[Self], index: usize) -> Option<f64> {
        given.iter().rfind(|given| given.index == index).map(|given| given.value)
    }
}

impl Declaration {
    pub fn applies(&self, class: Class) -> bool {
        self.when.iter().all(|&(axis, value)| class.values()[axis] == value)
    }

    pub(super) fn names_of(declared: &[Self]) -> Vec<&str> {
        declared.iter().map(|declaration| declaration.name.as_str()).collect()
    }

    pub(super) fn read(name: String, table: &Node) -> Result<Self> {
        use SettingKind::*;
        let kind = table.require("kind")?.one_of("kind", &["count", "chance", "fraction", "flag"])?;
        let kind = [Count, Chance, Fraction, Flag][kind];
        let own_keys: &[&str] = match kind {
            Count => &["range", "names", "at_least"],
            Fraction => &["range", "at_least"],
            Chance => &["at_least"],
            Flag => &[],
        };
        table.allow(&[&["help", "kind", "default", "when"], own_keys].concat())?;

        let named = |entry: &Node| Ok((entry.key.clone(), entry.whole(0..=u32::MAX)?));
        let names: Vec<_> = table.section("names")?.iter().map(named).collect::<Result<_>>()?;
        let range = match kind {
            Chance | Flag => Some([0.0, 1.0]),
            Count if !names.is_empty() && table.get("range").is_none() => None,
            Count => Some(read_range(table.require("range")?, |end| end.whole(0..=u32::MAX).map(f64::from))?),
            Fraction => Some(read_range(table.require("range")?, Node::finite)?),
        };
        let condition = |entry: &Node| Ok((entry.key_among("switch", &Class::AXES)?, entry.flag()?));
        let mut declaration = Self {
            name,
            help: table.text_at("help")?,
            kind,
            range,
            names,
            default: 0.0,
            when: table.section("when")?.iter().map(condition).collect::<Result<_>>()?,
            at_least: table.get("at_least").map(Node::text).transpose()?.map(names::canonical),
            refused: None,
        };
        declaration.default = declaration.read_value(table.require("default")?)?;
        Ok(declaration)
    }

    pub(super) fn read_value(&self, node: &Node) -> Result<f64> {
        let names: Vec<&str> = self.names.iter().map(|(name, _)| name.as_str()).collect();
        let named = || node.one_of(&self.name, &names).map(|index| f64::from(self.names[index].1));
        let Some([least, most]) = self.range else { return named() };
        let whole = || node.whole(least as u32..=most as u32).map(f64::from);
        match self.kind {
            SettingKind::Flag => node.flag().map(f64::from),
            SettingKind::Chance | SettingKind::Fraction => node.number(least..=most),
            SettingKind::Count if names.is_empty() => whole(),
            SettingKind::Count => named().or_else(|_| whole()).map_err(|_| {
                node.must_be(format!("{} or a whole number from {least} to {most}", names.join(", ")))
            }),
        }
    }
}

fn read_range(node: &Node, end: impl Fn(&Node) -> Result<f64>) -> Result<[f64; 2]> {
    let [least, most] = node.pair("[1, 100]")?;
    let range = [end(least)?, end(most)?];
    if range[0] <= range[1] { Ok(range) } else { Err(node.error("`range` must give its least value first")) }
}
