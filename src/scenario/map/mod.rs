//! Maps: generated, read from a file, or typed into a scenario.

mod generate;
mod legend;
mod movingai;
mod picture;
mod ros;
mod text;

use std::fmt::Display;

pub use generate::Layout;
pub(super) use legend::{Legend, read_marks};

use super::document::{Node, Place, Value};
use super::limits;
use crate::{Error, Result};

/// The keys of a `[map]` table.
pub(super) const KEYS: [&str; 4] = ["layout", "size", "file", "text"];
const DEFAULT_SIDE: u32 = 64;
const KINDS: &str = ".map, .yaml, .png, .pgm, .bmp or .txt";

/// A grid of cells; (0, 0) is the upper left.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Map {
    pub width: u32,
    pub height: u32,
    /// Row by row: [`Map::WALL`], [`Map::FLOOR`], or one of the world's own marks, which are passable.
    pub cells: Vec<u8>,
}

impl Map {
    pub const WALL: u8 = b'#';
    pub const FLOOR: u8 = b'.';

    pub fn passable(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != Self::WALL).count()
    }

    /// How many cells bear one of `marks`.
    pub fn count(&self, marks: &str) -> usize {
        self.cells.iter().filter(|cell| marks.as_bytes().contains(cell)).count()
    }

    /// `None` off the map.
    pub fn cell(&self, x: u32, y: u32) -> Option<u8> {
        (x < self.width && y < self.height).then(|| self.cells[y as usize * self.width as usize + x as usize])
    }
}

/// Checks that a `[map]` table describes its map in one way only.
pub(super) fn check_table(table: &Node) -> Result<&Node> {
    if !table.is_table() {
        return Err(
            table.must_be("a table with `layout` and `size`, `file` or `text`, as in map.file=office.map")
        );
    }
    table.allow(&KEYS)?;
    let mut ways = [table.get("layout").or(table.get("size")), table.get("file"), table.get("text")]
        .into_iter()
        .flatten();
    match (ways.next(), ways.next()) {
        (Some(one), Some(other)) => Err(other.error(format!(
            "the map has both `{}` and `{}` ({}); \
             keep a layout with its size, a file or a text, and remove the rest",
            other.key, one.key, one.place
        ))),
        _ => Ok(table),
    }
}

/// The map that the first of `tables` to have any key describes, and the place that describes it. A
/// generated map takes a missing layout or size from the later tables.
pub(super) fn load<'a>(
    tables: impl Iterator<Item = &'a Node>,
    legend: &Legend,
    seed: u64,
) -> Result<Option<(Map, String)>> {
    let tables: Vec<_> = tables.map(check_table).collect::<Result<_>>()?;
    let Some(first) = tables.iter().find_map(|table| {
        ["file", "text", "size", "layout"].iter().find_map(|key| Some((*key, table.get(key)?)))
    }) else {
        return Ok(None);
    };
    let map = match first {
        ("file", file) => read_file(file, legend)?,
        ("text", rows) => text::read_inline(rows, legend)?,
        _ => {
            let given = |key| tables.iter().find_map(|table| table.get(key));
            let layout = given("layout").map_or(Ok(Layout::Open), Layout::read)?;
            let default_size = [DEFAULT_SIDE.min(legend.max_side); 2];
            let [width, height] =
                given("size").map_or(Ok(default_size), |size| read_size(size, legend.max_side))?;
            layout.generate(width, height, seed)
        }
    };
    let (_, node) = first;
    if map.cells.iter().all(|&cell| cell == Map::WALL) {
        return Err(node.error("the map is all walls; it needs at least one passable cell"));
    }
    let place = if first.0 == "file" { node.location()?.to_string() } else { node.place.to_string() };
    Ok(Some((map, place)))
}

/// Reads `[64, 32]`, `64x32`, or the side of a square.
fn read_size(node: &Node, max_side: u32) -> Result<[u32; 2]> {
    let side = |side: &Node| side.whole(1..=max_side);
    let size = if let Value::Scalar(text) = &node.value {
        let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
        [width, height].map(|text| side(&Node::scalar(&node.key, text, &node.place)))
    } else {
        node.pair("[64, 32]")?.each_ref().map(side)
    };
    let [width, height] = size;
    Ok([width?, height?])
}

fn read_file(node: &Node, legend: &Legend) -> Result<Map> {
    let file = node.location()?;
    let source = || file.text(limits::MAP_BYTES, &node.place);
    match file.extension().as_str() {
        "map" => movingai::read(&source()?, &Place::file(&file), legend.max_side),
        "txt" => text::read_file(&source()?, &Place::file(&file), legend),
        "yaml" | "yml" => ros::read(&file, &node.place, legend.max_side),
        "png" | "bmp" | "pgm" | "pbm" | "ppm" => {
            picture::read(&file, &node.place, legend.max_side, picture::is_light)
        }
        _ => Err(node.error(format!("{file} is no kind of map; its name must end in {KINDS}"))),
    }
}

fn check_size(width: usize, height: usize, max_side: u32, place: impl Display) -> Result<()> {
    if width.max(height) > max_side as usize {
        return Err(Error::input(
            place,
            format!("a map of this world has at most {max_side} cells a side; use a smaller one"),
        ));
    }
    Ok(())
}
