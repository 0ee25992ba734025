//! The `.map` format of the Moving AI benchmarks.

use super::Map;
use crate::scenario::document::{Node, Place};
use crate::scenario::{Source, names};
use crate::{Error, Result};

const MARKS: &str = ". G S for floor and @ O T W for walls";

pub fn read(source: &Source, file: &Place, max_side: u32) -> Result<Map> {
    let mut lines = source.filled_lines();
    let [width, height] = read_header(&mut lines, file, max_side)?;
    let mut cells = Vec::new();
    for done in 0..height {
        let Some((line, row)) = lines.next() else {
            let message = format!(
                "the file ends after {done} of its {height} rows; get a whole copy, or correct `height`"
            );
            return Err(Error::input(file.line(source.text.trim_end().lines().count()), message));
        };
        let refuse = |message: String| Err(Error::input(file.line(line), message));
        let length = row.chars().count();
        if length != width as usize {
            return refuse(format!(
                "this row has {length} cells, but `width` is {width}; mend the row, or correct `width`"
            ));
        }
        for (column, mark) in (1..).zip(row.chars()) {
            cells.push(match mark.to_ascii_uppercase() {
                '.' | 'G' | 'S' => Map::FLOOR,
                '@' | 'O' | 'T' | 'W' => Map::WALL,
                _ => return refuse(format!("unknown character {mark:?} in column {column}; use {MARKS}")),
            });
        }
    }
    match lines.next() {
        Some((line, _)) => Err(Error::input(
            file.line(line),
            format!("the map goes on after its {height} rows; remove the rest, or correct `height`"),
        )),
        None => Ok(Map { width, height, cells }),
    }
}

/// Reads up to the line `map`, and gives the width and the height.
fn read_header<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
    file: &Place,
    max_side: u32,
) -> Result<[u32; 2]> {
    const FORM: &str = "a Moving AI map starts with the lines `type octile`, `height H`, `width W` and `map`";
    let (mut width, mut height) = (None, None);
    for (line, text) in lines {
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let side = || Node::scalar(key, value, &file.line(line)).whole(1..=max_side).map(Some);
        match (key.to_lowercase().as_str(), width, height) {
            ("type", ..) => {}
            ("width", None, _) => width = side()?,
            ("height", _, None) => height = side()?,
            ("map", Some(width), Some(height)) => return Ok([width, height]),
            _ => {
                let message = format!(
                    "unexpected `{}`; {FORM}, and a map without them goes in a .txt file",
                    names::excerpt(text)
                );
                return Err(Error::input(file.line(line), message));
            }
        }
    }
    Err(Error::input(file, format!("the file ends before its rows; {FORM}")))
}
