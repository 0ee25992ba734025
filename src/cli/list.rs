//! `percepta list`

use super::Output;
use crate::Result;
use crate::report::text;
use crate::scenario::builtin;

#[derive(clap::Args)]
pub(super) struct Options {}

pub(super) fn execute(_: &Options) -> Result<Output> {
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
