//! Maps drawn with characters, in a `.txt` file or in the scenario.

use super::{Legend, Map, check_size};
use crate::scenario::Source;
use crate::scenario::document::{Node, Place, Value};
use crate::scenario::names::excerpt;
use crate::{Error, Result};

pub fn read_file(source: &Source, file: &Place, legend: &Legend) -> Result<Map> {
    read(source.filled_lines().map(|(line, row)| (file.line(line), row)), file, legend)
}

/// Reads `map.text`: one string, or a list with a string for each row.
pub fn read_inline(node: &Node, legend: &Legend) -> Result<Map> {
    let rows: Vec<_> = if let Value::List(rows) = &node.value {
        rows.iter().map(|row| Ok((row.place.clone(), row.text()?))).collect::<Result<_>>()?
    } else {
        // TOML drops a line break after the opening quotes, so lines are counted from the closing ones.
        let rows = node.text()?.rsplit('\n').enumerate().map(|(up, row)| (node.place.above_end(up), row));
        rows.collect::<Vec<_>>().into_iter().rev().collect()
    };
    read(
        rows.into_iter().map(|(place, row)| (place, row.trim())).filter(|(_, row)| !row.is_empty()),
        &node.place,
        legend,
    )
}

fn read<'a>(rows: impl Iterator<Item = (Place, &'a str)>, whole: &Place, legend: &Legend) -> Result<Map> {
    let mut rows = rows.peekable();
    let Some(&(_, first)) = rows.peek() else {
        return Err(Error::input(
            whole,
            format!("the map is empty; draw its rows with {}", legend.describe()),
        ));
    };
    // The first row decides, so that spaces drawn as floor inside a wall are refused, not dropped.
    let spaced = first.contains(char::is_whitespace);
    let marks = |row: &'a str| row.chars().filter(move |mark| !(spaced && mark.is_whitespace()));
    let (width, meaning) = (marks(first).count(), legend.cells());
    let (mut cells, mut height) = (Vec::new(), 0);
    for (place, row) in rows {
        height += 1;
        let length = marks(row).count();
        check_size(length, height, legend.max_side, &place)?;
        let refuse = |message: String| Error::input(&place, message);
        if let Some(word) =
            spaced.then(|| row.split_whitespace().find(|word| word.chars().nth(1).is_some())).flatten()
        {
            return Err(refuse(format!(
                "`{}` is not one cell; put spaces between all cells or none, and use {}",
                excerpt(word),
                legend.describe()
            )));
        }
        for (column, mark) in (1..).zip(marks(row)) {
            let unknown = || {
                refuse(format!(
                    "unknown character {mark:?} in cell {column} of this row; use {}",
                    legend.describe()
                ))
            };
            cells.push(meaning.get(mark as usize).copied().flatten().ok_or_else(unknown)?);
        }
        if length != width {
            return Err(refuse(format!(
                "this row has {length} cells, but the first has {width}; make all rows the same length"
            )));
        }
    }
    Ok(Map { width: width as u32, height: height as u32, cells })
}
