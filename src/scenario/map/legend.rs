//! What a world asks of its maps, and what their characters mean.

use super::Map;
use crate::scenario::document::Node;
use crate::scenario::{Fact, limits};
use crate::{Error, Result};

#[derive(Debug, Clone)]
pub struct Legend {
    /// Other characters that mean plain floor.
    floor: String,
    /// The marks of starts and of facts.
    marks: String,
    pub start: String,
    /// Marks that a map must each have.
    needs: String,
    /// The marks of each fact that holds on exactly one cell.
    unique: Vec<String>,
    pub max_side: u32,
}

impl Legend {
    /// Reads a manifest's `[map]` table.
    pub fn read(table: &Node, facts: &[Fact]) -> Result<Self> {
        let (floor, start, needs) =
            (read_marks(table, "floor")?, read_marks(table, "start")?, read_marks(table, "needs")?);
        let marks = facts.iter().fold(start.clone(), |marks, fact| marks + &fact.marks);
        if let Some(mark) = floor.chars().find(|&mark| marks.contains(mark)) {
            return Err(table
                .require("floor")?
                .error(format!("`{mark}` marks a start or a fact, so it cannot be plain floor; remove it")));
        }
        if let Some(mark) = needs.chars().find(|&mark| !marks.contains(mark)) {
            return Err(table.require("needs")?.error(format!(
                "`{mark}` marks no start and no fact; add it to `start` or to a fact's `marks`"
            )));
        }
        let unique = facts.iter().filter(|fact| fact.unique && !fact.marks.is_empty());
        let max_side =
            table.get("max_side").map_or(Ok(limits::MAP_SIDE), |side| side.whole(1..=limits::MAP_SIDE))?;
        Ok(Self {
            floor,
            marks,
            start,
            needs,
            unique: unique.map(|fact| fact.marks.clone()).collect(),
            max_side,
        })
    }

    /// The cell that each ASCII character stands for. A letter stands for its other case too, unless
    /// that has a meaning of its own.
    pub fn cells(&self) -> [Option<u8>; 128] {
        let mut exact = [None; 128];
        self.floor.bytes().for_each(|floor| exact[usize::from(floor)] = Some(Map::FLOOR));
        self.marks
            .bytes()
            .chain([Map::WALL, Map::FLOOR])
            .for_each(|mark| exact[usize::from(mark)] = Some(mark));
        std::array::from_fn(|code| {
            let code = code as u8;
            [code, code.to_ascii_uppercase(), code.to_ascii_lowercase()]
                .into_iter()
                .find_map(|code| exact[usize::from(code)])
        })
    }

    /// The characters that a text map may hold, for a message.
    pub fn describe(&self) -> String {
        let own: std::collections::BTreeSet<_> = self.floor.chars().chain(self.marks.chars()).collect();
        let own =
            if own.is_empty() { String::new() } else { format!(", or one of {}", String::from_iter(own)) };
        format!("`#` for a wall, `.` for floor{own}")
    }

    /// Checks that `map` has the marks that the world cannot do without.
    pub fn check_marks(&self, map: &Map, place: &str) -> Result<()> {
        let start = Some(self.start.clone()).filter(|start| !start.is_empty());
        for marks in start.into_iter().chain(self.needs.chars().map(String::from)) {
            if map.count(&marks) == 0 {
                let message = format!(
                    "this world needs a cell marked {}; give a text map that has one",
                    either(&marks)
                );
                return Err(Error::input(place, message));
            }
        }
        match self.unique.iter().map(|marks| (marks, map.count(marks))).find(|&(_, count)| count != 1) {
            Some((marks, count)) => Err(Error::input(
                place,
                format!(
                    "this world needs exactly one cell marked {}, but the map has {count}",
                    either(marks)
                ),
            )),
            None => Ok(()),
        }
    }
}

fn either(marks: &str) -> String {
    marks.chars().map(|mark| format!("`{mark}`")).collect::<Vec<_>>().join(" or ")
}

/// The marks under `key`; none if it is missing.
pub fn read_marks(table: &Node, key: &str) -> Result<String> {
    let marks = table.text_at(key)?;
    let usable = |(at, mark): (usize, u8)| {
        mark.is_ascii_graphic()
            && ![Map::WALL, Map::FLOOR].contains(&mark)
            && !marks.as_bytes()[..at].contains(&mark)
    };
    if marks.bytes().enumerate().all(usable) {
        return Ok(marks);
    }
    Err(table.require(key)?.must_be("distinct ASCII letters, digits or signs, other than `#` and `.`"))
}
