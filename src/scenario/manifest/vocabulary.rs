//! Reads a world's actions, facts and cues, whose names become WGSL names.

use super::{Action, Cue, Fact, Symbol};
use crate::Result;
use crate::scenario::document::Node;
use crate::scenario::map::read_marks;
use crate::scenario::{limits, names};

/// Names that the engine gives a meaning in every world.
const RESERVED: [&str; 3] = ["wait", "wall", "agent"];

pub fn read(root: &Node) -> Result<(Vec<Action>, Vec<Fact>, Vec<Cue>)> {
    let actions = at_least_one(root, "actions", limits::ACTIONS)?;
    let facts = at_most(root, "facts", limits::FACTS)?;
    let cues = at_most(root, "cues", limits::CUES)?;
    let mut taken = RESERVED.to_vec();
    for entry in [actions, facts, cues].into_iter().flatten() {
        let name = identifier(entry)?;
        if taken.contains(&name.as_str()) {
            return Err(entry.error(format!(
                "the name `{name}` is taken; actions, facts and cues need names of their own, other than {}",
                RESERVED.join(", ")
            )));
        }
        taken.push(&entry.key);
    }
    let action = |entry: &Node| Ok(Action { name: entry.key.clone(), help: entry.text()?.into() });
    let fact_names: Vec<_> = facts.iter().map(|fact| &fact.key).collect();
    Ok((
        actions.iter().map(action).collect::<Result<_>>()?,
        facts.iter().map(read_fact).collect::<Result<_>>()?,
        cues.iter().map(|cue| read_cue(cue, &fact_names)).collect::<Result<_>>()?,
    ))
}

/// The entries of a section that may hold `limit` of them.
pub fn at_most<'a>(root: &'a Node, section: &str, limit: usize) -> Result<&'a [Node]> {
    let entries = root.section(section)?;
    match entries.get(limit) {
        Some(extra) => Err(extra.error(format!("a world has at most {limit} {section}; remove some"))),
        None => Ok(entries),
    }
}

/// As [`at_most`], for a section that may not be empty.
pub fn at_least_one<'a>(root: &'a Node, section: &str, limit: usize) -> Result<&'a [Node]> {
    match at_most(root, section, limit)? {
        [] => Err(root.require(section)?.error(format!("[{section}] is empty; add at least one"))),
        entries => Ok(entries),
    }
}

/// The entry's key, which must be in snake_case.
pub fn identifier(entry: &Node) -> Result<String> {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    if entry.key.starts_with(|c: char| c.is_ascii_lowercase()) && entry.key.split('_').all(is_word) {
        return Ok(entry.key.clone());
    }
    Err(entry.error(format!(
        "`{}` becomes a WGSL name; start it with a letter, and write it in snake_case, as in `clean_squares`",
        names::excerpt(&entry.key)
    )))
}

fn read_fact(table: &Node) -> Result<Fact> {
    table.allow(&["help", "max", "marks", "hidden", "unique", "colour", "shape"])?;
    let marks = read_marks(table, "marks")?;
    let least = marks.len().max(1) as u32;
    Ok(Fact {
        name: table.key.clone(),
        help: table.text_at("help")?,
        max: table.get("max").map_or(Ok(least), |max| max.whole(least..=u8::MAX.into()))?,
        marks,
        hidden: table.flag_at("hidden")?,
        unique: table.flag_at("unique")?,
        colour: table.get("colour").map(read_colour).transpose()?,
        symbol: Symbol::ALL
            [table.get("shape").map_or(Ok(0), |shape| shape.one_of("shape", &Symbol::NAMES))?],
    })
}

fn read_colour(node: &Node) -> Result<[u8; 3]> {
    let digits = node.text().ok().and_then(|text| text.strip_prefix('#'));
    let digits = digits.filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
    let colour = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, rgb @ ..] = colour.ok_or_else(|| node.must_be("a colour such as \"#8c6d31\""))?.to_be_bytes();
    Ok(rgb)
}

fn read_cue(table: &Node, facts: &[&String]) -> Result<Cue> {
    table.allow(&["help", "cause", "here", "beside"])?;
    let cue = Cue {
        name: table.key.clone(),
        help: table.text_at("help")?,
        cause: table.require("cause")?.one_of("fact", facts)?,
        here: table.flag_at("here")?,
        beside: table.flag_at("beside")?,
    };
    if !cue.here && !cue.beside {
        return Err(table.error(format!("`{}` is felt nowhere; set `here` or `beside` to true", cue.name)));
    }
    Ok(cue)
}
