//! Moving AI `.scen` files: a start and a goal for each replica.

use std::path::Path;

use super::document::{Node, Place};
use super::names::excerpt;
use super::source::Location;
use super::{Map, Overrides, Scenario, World, limits};
use crate::{Error, Result};

const OPTION: &str = "--scen";

/// Cells as `[x, y]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Problem {
    pub start: [u32; 2],
    pub goal: [u32; 2],
}

/// The problems that the options ask for; at least one.
pub(super) struct ProblemFile {
    file: Location,
    lines: Vec<Line>,
}

struct Line {
    place: Place,
    map_name: String,
    map_size: [u32; 2],
    problem: Problem,
}

impl ProblemFile {
    pub fn read(overrides: &Overrides, world: &World) -> Result<Option<Self>> {
        let wanted = overrides.problems.map(|count| count as usize);
        let file = match (&overrides.scen, wanted) {
            (None, None) => return Ok(None),
            (None, Some(_)) => {
                return Err(Error::input(
                    "--problems",
                    "there is no file to take them from; add --scen FILE",
                ));
            }
            (Some(_), Some(0)) => return Err(Error::input("--problems", "give at least 1")),
            (Some(path), _) => Location::on_disk(path),
        };
        if !world.manifest.takes_problems {
            let message = format!(
                "the world `{}` takes no starts and goals; remove {OPTION}, or choose a world that does",
                world.name
            );
            return Err(Error::input(OPTION, message));
        }
        let (source, place) = (file.source(OPTION)?, Place::file(&file));
        let mut lines = source.filled_lines().peekable();
        lines.next_if(|(_, line)| line.to_lowercase().starts_with("version"));
        let lines = lines
            .take(wanted.unwrap_or(usize::MAX))
            .map(|(number, text)| Line::read(text, place.line(number)));
        let lines: Vec<_> = lines.collect::<Result<_>>()?;
        match lines.len() {
            0 => Err(Error::input(place, "the file holds no problems; give a Moving AI .scen file")),
            found if Some(found) < wanted => Err(Error::input(
                "--problems",
                format!("{file} holds only {found} problems; ask for that many or fewer"),
            )),
            _ => Ok(Some(Self { file, lines })),
        }
    }

    /// A `[map]` table for the map that the problems name, which is looked for beside their file.
    pub fn map_table(&self) -> Result<Node> {
        let Line { map_name, place, .. } = &self.lines[0];
        if let Some(other) = self.lines.iter().find(|line| line.map_name != *map_name) {
            return Err(Error::input(
                &other.place,
                "this problem is for another map than the first; \
                 a run has one map, so take fewer with --problems",
            ));
        }
        // The name often has the folders of the original collection, and sometimes no extension.
        let bare = map_name.rsplit(['/', '\\']).next().unwrap_or_default();
        let beside = |name: &&str| self.file.folder().join(Path::new(name)).path.is_file();
        let with_extension = format!("{bare}.map");
        let Some(name) = [bare, &with_extension, map_name].into_iter().find(beside) else {
            return Err(Error::input(
                place,
                format!("the map `{}` is not beside this file; put it there, or give --map", excerpt(bare)),
            ));
        };
        let mut table = Node::empty_table("map", place);
        table.insert(&[], Node::scalar("file", name, place));
        Ok(table)
    }

    /// Gives each replica its problem, and as long as it needs unless `options` set a limit.
    pub fn apply(self, scenario: &mut Scenario, options: &Node) -> Result<()> {
        let (count, places) = (self.lines.len() as u32, &mut scenario.places);
        if options.get("replicas").is_some() && scenario.replicas != count {
            let message = format!(
                "{OPTION} runs one replica for each of its {count} problems; \
                 choose how many with --problems instead"
            );
            return Err(Error::input(&places.replicas, message));
        }
        if scenario.populations.iter().any(|population| population.count > 1) {
            return Err(Error::input(
                &places.agents,
                format!("{OPTION} runs one agent of each population; remove this count"),
            ));
        }
        if scenario.enumerate_starts {
            return Err(Error::input(
                &places.starts,
                format!("{OPTION} gives the starts, so they cannot be enumerated; remove one of the two"),
            ));
        }
        scenario.problems = self.lines.iter().map(|line| line.on(&scenario.map)).collect::<Result<_>>()?;
        (scenario.replicas, places.replicas) = (count, OPTION.into());
        if options.get("ticks").is_none() {
            // Ample for any agent that explores, yet one that is trapped does not run for hours.
            let ample = (100 * scenario.map.passable()).clamp(10_000, limits::TICKS as usize) as u32;
            (scenario.ticks, places.ticks) = (ample, OPTION.into());
        }
        Ok(())
    }
}

impl Line {
    fn read(text: &str, place: Place) -> Result<Self> {
        // Only between tabs may a map's name hold spaces.
        let fields: Vec<_> = if text.contains('\t') {
            text.split('\t').map(str::trim).collect()
        } else {
            text.split_whitespace().collect()
        };
        if !(8..=9).contains(&fields.len()) {
            return Err(Error::input(
                place,
                format!(
                    "a problem has 8 or 9 fields separated by tabs (bucket, map, width, height, start x, \
                     start y, goal x, goal y, length), but this line has {}",
                    fields.len()
                ),
            ));
        }
        let field =
            |index: usize, name| Node::scalar(name, fields[index], &place).whole(0..=limits::MAP_SIDE);
        let map_size = [field(2, "width")?, field(3, "height")?];
        let problem = Problem {
            start: [field(4, "start x")?, field(5, "start y")?],
            goal: [field(6, "goal x")?, field(7, "goal y")?],
        };
        Ok(Self { place, map_name: fields[1].into(), map_size, problem })
    }

    /// The problem, if it makes sense on `map`.
    fn on(&self, map: &Map) -> Result<Problem> {
        let refuse = |message: String| Err(Error::input(&self.place, message));
        let ([stated_width, stated_height], Map { width, height, .. }) = (self.map_size, map);
        if self.map_size != [*width, *height] {
            return refuse(format!(
                "this problem is for a map of {stated_width}x{stated_height}, \
                 but the map is {width}x{height}; give its own map with --map"
            ));
        }
        for (end, [x, y]) in [("start", self.problem.start), ("goal", self.problem.goal)] {
            match map.cell(x, y) {
                None => {
                    return refuse(format!(
                        "the {end} ({x}, {y}) is off the {width}x{height} map; cells count from 0"
                    ));
                }
                Some(Map::WALL) => {
                    return refuse(format!(
                        "the {end} ({x}, {y}) is in a wall; move it, or check that this is the right map"
                    ));
                }
                Some(_) => {}
            }
        }
        Ok(self.problem)
    }
}
