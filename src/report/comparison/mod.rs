//! A comparison as text, as a page and as files.

mod files;
mod html;
pub mod names;
mod sections;

use std::io::Write;
use std::path::PathBuf;

use super::{figures, text};
use crate::Result;
use crate::study::compare::{self, Comparison, Folder, Reproduction};
use sections::Section;
pub use sections::headline;

/// A terminal shows this many rows of a table.
const TERMINAL_ROWS: usize = 64;
const PAGE: &str = "report.html";

pub fn comparison_text(comparison: &Comparison) -> String {
    let mut parts = vec![sections::headline(comparison)];
    let shown = sections::overview(comparison, TERMINAL_ROWS, true);
    parts.extend(shown.into_iter().map(|Section { title, header, rows, text_columns, note }| {
        format!("{title}\n{}\n{}", text::table(header, rows, text_columns), wrapped(&note))
    }));
    parts.extend(sections::findings(comparison).iter().map(|finding| wrapped(finding)));
    parts.join("\n\n")
}

fn wrapped(paragraph: &str) -> String {
    const WIDTH: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

/// Writes the folder's tables, figures, page and manifest. Returns the path of the page.
pub fn write_comparison(folder: &Folder, comparison: &Comparison) -> Result<PathBuf> {
    files::write_tables(folder, comparison)?;
    let figures = figures::of(comparison);
    for figure in &figures {
        let path = |ending| format!("figures/{}.{ending}", figure.name);
        folder.write(path("svg"), |file| file.write_all(figure.svg().as_bytes()))?;
        folder.write(path("png"), |file| figure.write_png(file))?;
    }
    folder.write(PAGE, |file| file.write_all(html::page(comparison, &figures).as_bytes()))?;
    compare::write_manifest(folder)?;
    Ok(folder.path().join(PAGE))
}

pub fn reproduction_text(reproduction: &Reproduction) -> String {
    let Reproduction { checked, mismatches, changes, .. } = reproduction;
    let mut parts = changes.clone();
    if mismatches.is_empty() {
        parts.push(format!("Reproduced: all {checked} digests and scores match."));
        return parts.join("\n");
    }
    let rows = mismatches.iter().take(TERMINAL_ROWS).map(|mismatch| {
        let [old, new] = [&mismatch.recorded, &mismatch.found]
            .map(|run| format!("{} {}", run.digest, text::number(run.score)));
        let caveat = if mismatch.recorded.portable {
            String::new()
        } else {
            format!("uses f32, on {}", mismatch.recorded.adapter)
        };
        let environment = format!("{} {}", mismatch.environment, names::printable(&mismatch.scenario));
        vec![environment, mismatch.found.agent.clone(), old, new, caveat]
    });
    let header = ["environment", "agent", "recorded digest and score", "now", ""].map(String::from);
    parts.push(text::table(header.into(), rows, 5));
    parts.push(format!("Not reproduced: {} of {checked} differ.", mismatches.len()));
    parts.join("\n")
}
