//! `percepta list`

use super::Output;
use crate::Result;
use crate::report::{self, text};
use crate::scenario::{World, builtin};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A built-in world or a world's folder, to see its actions, facts, metrics and settings
    world: Option<String>,
}

pub(super) fn execute(options: &Options) -> Result<Output> {
    if let Some(name) = &options.world {
        let world = World::load(name)?;
        return Ok(Output::new(report::world_tables(&world), &report::world_json(&world)));
    }
    let lists = [
        ("scenarios", builtin::scenarios()),
        ("programs", builtin::programs()),
        ("worlds", builtin::worlds()),
    ];
    let tables = lists.iter().map(|(title, entries)| {
        let rows = entries.iter().map(|entry| vec![format!("  {}", entry.name), entry.about.clone()]);
        text::table(vec![(*title).to_owned(), String::new()], rows, 2)
    });
    let text = tables.collect::<Vec<_>>().join("\n\n");
    Ok(Output::new(text, &indexmap::IndexMap::from(lists)))
}
