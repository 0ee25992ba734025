//! Command-line options that change a scenario.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::document::{Node, Place};
use super::{limits, names};
use crate::{Error, Result};

/// Changes to a scenario.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
pub struct Overrides {
    /// Run this program instead of the scenario's populations: a built-in name, a .wgsl file, or a
    /// variant such as bold=goal-based:replan=never (repeatable)
    #[arg(long = "agent", value_name = "[LABEL=]PROGRAM[:KEY=VALUE,...]")]
    pub programs: Vec<String>,
    /// Agents of each population in each replica
    #[arg(long, value_name = "N")]
    pub agents: Option<u32>,
    /// Independent copies of the environment
    #[arg(long, value_name = "N")]
    pub replicas: Option<u64>,
    /// The length of the run
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
    /// The seed of every random draw, a generated map's included
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Use this map: Moving AI .map, ROS .yaml, .png, .pgm, .bmp or .txt
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// Change any key of the scenario, as in environment.static=false, map.size=32x32,
    /// measure.moves=-1 or population.reflex.count=8 (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Take each replica's start and goal from a Moving AI .scen file
    #[arg(long, value_name = "FILE")]
    pub scen: Option<PathBuf>,
    /// Take only the first N problems of --scen [default: all]
    #[arg(long, value_name = "N")]
    pub problems: Option<u32>,
    /// Unless `programs` names some, add the built-in programs that the scenario lacks, and give every
    /// population the first one's count.
    #[arg(skip)]
    #[serde(skip)]
    pub every_program: bool,
    /// The caller will run each population alone, so they need not fit in a replica together.
    #[arg(skip)]
    #[serde(skip)]
    pub apart: bool,
}

/// `KEY=VALUE`, with a dotted key.
pub(super) struct Assignment<'a> {
    pub path: Vec<&'a str>,
    value: &'a str,
    pub place: Place,
}

impl<'a> Assignment<'a> {
    pub fn parse(text: &'a str, place: Place) -> Result<Self> {
        let malformed =
            || Error::input(&place, format!("`{}` must have the form KEY=VALUE", names::excerpt(text)));
        let (key, value) = text.split_once('=').ok_or_else(malformed)?;
        let path: Vec<_> = key.split('.').map(str::trim).collect();
        if path.contains(&"") {
            return Err(malformed());
        }
        if path.len() > limits::KEY_DEPTH {
            return Err(Error::input(place, format!("a key has at most {} parts", limits::KEY_DEPTH)));
        }
        Ok(Self { path, value: value.trim(), place })
    }

    /// Stores the value in `table`, for which the first `depth` parts of the key stand.
    pub fn apply(&self, table: &mut Node, depth: usize) -> Result<()> {
        if let [parents @ .., key] = &self.path[depth..] {
            table.insert(parents, Node::typed(key, self.value, &self.place)?);
        }
        Ok(())
    }
}

impl Overrides {
    /// The options as a table in the shape of a scenario file, where the last value of a key wins, and
    /// the assignments to populations, which must wait until the labels are known.
    pub(super) fn document(&self) -> Result<(Node, Vec<Assignment<'_>>)> {
        let mut table = Node::empty_table("", &Place::option("the options"));
        for (key, value) in
            [("replicas", self.replicas), ("ticks", self.ticks.map(u64::from)), ("seed", self.seed)]
        {
            if let Some(value) = value {
                table.insert(&[], Node::scalar(key, value, &Place::option(format!("--{key}"))));
            }
        }
        if let Some(file) = &self.map {
            table.insert(&["map"], Node::scalar("file", file.display(), &Place::option("--map")));
        }
        let mut to_populations = Vec::new();
        for text in &self.set {
            let assignment =
                Assignment::parse(text, Place::option(format!("--set {}", names::excerpt(text))))?;
            if names::same(assignment.path[0], "population") {
                to_populations.push(assignment);
            } else {
                assignment.apply(&mut table, 0)?;
            }
        }
        Ok((table, to_populations))
    }
}
