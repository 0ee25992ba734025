//! Populations, from `[[population]]` tables or `--agent`.

use super::builtin::{self, Catalogue};
use super::document::{Node, Place, Value};
use super::overrides::Assignment;
use super::settings::{Declaration, Given};
use super::source::{Location, looks_like_path};
use super::{Class, Manifest, Overrides, Settings, Source, limits, names};
use crate::{Error, Result};

const KEYS: [&str; 4] = ["agent", "label", "count", "model"];

/// Agents that share a program and its settings.
#[derive(Debug, Clone)]
pub struct Population {
    pub label: String,
    pub program: Source,
    /// Agents in each replica.
    pub count: u32,
    /// The settings of `shaders/agents/settings.toml`.
    pub settings: Settings,
    /// The environment's settings as these agents believe them to be (`model.KEY`).
    pub assumed: Settings,
}

/// The keys of a `[[population]]` table.
pub(super) fn keys(manifest: &Manifest) -> Vec<&str> {
    [KEYS.to_vec(), Declaration::names_of(&manifest.population_settings)].concat()
}

/// One table for each population, with the options applied.
pub(super) fn tables(
    file: &Node,
    overrides: &Overrides,
    assignments: &[Assignment],
    manifest: &Manifest,
) -> Result<Vec<Node>> {
    let keys = keys(manifest);
    let mut tables = match file.get("population") {
        None => Vec::new(),
        Some(Node { value: Value::List(tables), .. }) => tables.clone(),
        Some(table) => vec![table.clone()],
    };
    tables.iter().try_for_each(|table| table.allow(&keys).map(drop))?;

    let forced_count = match (overrides.agents, &overrides.scen) {
        (Some(count), _) => Some(Node::scalar("count", count, &Place::option("--agents"))),
        (None, Some(_)) => Some(Node::scalar("count", 1, &Place::option("--scen"))),
        (None, None) => None,
    };
    if !overrides.programs.is_empty() {
        let count = forced_count.as_ref().or_else(|| tables.first()?.get("count"));
        tables = overrides.programs.iter().map(|text| from_option(text, count)).collect::<Result<_>>()?;
    } else if overrides.every_program {
        let count = forced_count.or_else(|| tables.first()?.get("count").cloned());
        tables = with_every_program(tables, count)?;
    } else if let Some(count) = forced_count {
        tables.iter_mut().for_each(|table| table.insert(&[], count.clone()));
    }
    if tables.is_empty() {
        return Err(file
            .error("there are no agents; add a [[population]] with `agent = \"reflex\"`, or give --agent"));
    }
    if let Some(extra) = tables.get(limits::POPULATIONS) {
        return Err(
            extra.error(format!("a scenario has at most {} populations; remove some", limits::POPULATIONS))
        );
    }

    let labels = distinct_labels(&tables)?;
    for assignment in assignments {
        let (index, depth) = addressee(assignment, &labels)?;
        assignment.apply(&mut tables[index], depth)?;
    }
    distinct_labels(&tables)?;
    tables.iter().try_for_each(|table| table.allow(&keys).map(drop))?;
    Ok(tables)
}

/// The built-in programs in their order, each as the file has it if it does, then the file's others.
fn with_every_program(mut own: Vec<Node>, count: Option<Node>) -> Result<Vec<Node>> {
    let mut tables = Vec::new();
    for program in builtin::programs() {
        tables.push(match names::position(&program.name, &distinct_labels(&own)?) {
            Some(index) => own.remove(index),
            None => from_option(&program.name, None)?,
        });
    }
    tables.extend(own);
    let count = count.unwrap_or_else(|| Node::scalar("count", 1, &tables[0].place));
    tables.iter_mut().for_each(|table| table.insert(&[], count.clone()));
    Ok(tables)
}

/// Reads `[LABEL=]PROGRAM[:key=value,...]`.
fn from_option(text: &str, count: Option<&Node>) -> Result<Node> {
    let place = Place::option(format!("--agent {}", names::excerpt(text)));
    // A colon in the path of a program, as after a drive letter, starts no settings.
    let is_file = Location::on_disk(text).extension() == "wgsl";
    let (head, settings) = text.rsplit_once(':').filter(|_| !is_file).unwrap_or((text, ""));
    let mut table = Node::empty_table("population", &place);
    let program = match head.split_once('=') {
        Some((label, program)) => {
            table.insert(&[], Node::scalar("label", label, &place));
            program
        }
        None => head,
    };
    table.insert(&[], Node::scalar("agent", program.trim(), &place));
    if let Some(count) = count {
        table.insert(&[], count.clone());
    }
    for setting in settings.split(',').filter(|setting| !setting.trim().is_empty()) {
        Assignment::parse(setting, place.clone())?.apply(&mut table, 0)?;
    }
    Ok(table)
}

/// The population that `population.LABEL.KEY` reaches, and how many parts of the key say so: a label
/// may itself hold dots.
fn addressee(assignment: &Assignment, labels: &[String]) -> Result<(usize, usize)> {
    let path = &assignment.path;
    if path.len() < 3 {
        let labels = labels.join(", ");
        return Err(Error::input(
            &assignment.place,
            format!("write population.LABEL.KEY=VALUE; the labels are {labels}"),
        ));
    }
    let dotted = (3..path.len())
        .rev()
        .find_map(|depth| Some((names::position(&path[1..depth].join("."), labels)?, depth)));
    let plain = || names::find("population", path[1], labels).map(|index| (index, 2));
    dotted.map_or_else(plain, Ok).map_err(|unknown| Error::input(&assignment.place, unknown))
}

fn distinct_labels(tables: &[Node]) -> Result<Vec<String>> {
    let mut labels: Vec<String> = Vec::new();
    for table in tables {
        let label = label(table)?;
        if names::position(&label, &labels).is_some() {
            return Err(table.get("label").unwrap_or(table).error(format!(
                "two populations have the label `{label}`; \
                 give one its own, with `label = \"NAME\"` or --agent NAME=PROGRAM"
            )));
        }
        labels.push(label);
    }
    Ok(labels)
}

fn label(table: &Node) -> Result<String> {
    let Some(node) = table.get("label") else { return Ok(program(table.require("agent")?)?.0) };
    match node.text()?.trim() {
        label if label.is_empty() || label.contains(char::is_control) => {
            Err(node.must_be("a name on one line"))
        }
        label => Ok(label.to_owned()),
    }
}

/// The name and the file of the program that `agent` names.
fn program(agent: &Node) -> Result<(String, Location)> {
    match builtin::PROGRAMS.find(agent.text()?) {
        Ok(file) => Ok((Catalogue::name(&file), file)),
        Err(_) if looks_like_path(agent.text()?) => agent.location().map(|file| (file.stem(), file)),
        Err(unknown) => Err(agent.error(unknown)),
    }
}

impl Population {
    /// Reads one of the [`tables`], for an environment of this class and these settings.
    pub(super) fn read(table: &Node, manifest: &Manifest, class: Class, actual: &Settings) -> Result<Self> {
        let own = table.entries()?.iter().filter(|entry| names::position(&entry.key, &KEYS).is_none());
        let (agent, declared) = (table.require("agent")?, &manifest.population_settings);
        Ok(Self {
            label: label(table)?,
            program: program(agent)?.1.source(&agent.place)?,
            count: table.get("count").map_or(Ok(1), |count| count.whole(1..=limits::AGENTS))?,
            settings: read_settings(own, declared, class, |index| declared[index].default)?,
            assumed: read_settings(table.section("model")?.iter(), &manifest.settings, class, |index| {
                actual.0[index].value
            })?,
        })
    }
}

fn read_settings<'a>(
    entries: impl Iterator<Item = &'a Node>,
    declared: &[Declaration],
    class: Class,
    otherwise: impl Fn(usize) -> f64,
) -> Result<Settings> {
    let given: Vec<_> = entries.map(|entry| Given::read(entry, declared)).collect::<Result<_>>()?;
    let settings =
        Settings::new(declared, |index, _| Given::last(&given, index).unwrap_or_else(|| otherwise(index)));
    settings.check_order(declared, class, &given)?;
    Ok(settings)
}
