//! Generated maps. Each is one connected region, and a seed gives the same map for ever.

use std::ops::Range;

use super::Map;
use crate::Result;
use crate::scenario::document::Node;

/// A room of 8 cells and its wall.
const ROOM_PITCH: usize = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// No walls.
    Open,
    /// A grid of rooms, with a door of one or two cells in every wall between two.
    Rooms,
    /// Corridors one cell wide, with one route between any two cells.
    Maze,
}

impl Layout {
    pub(super) fn read(node: &Node) -> Result<Self> {
        Ok([Self::Open, Self::Rooms, Self::Maze][node.one_of("layout", &["open", "rooms", "maze"])?])
    }

    /// Both sides must be from 1 to [`MAP_SIDE`](crate::scenario::limits::MAP_SIDE).
    pub fn generate(self, width: u32, height: u32, seed: u64) -> Map {
        let (columns, rows, mut draws) = (width as usize, height as usize, Draws(seed));
        let cells = match self {
            Self::Open => vec![Map::FLOOR; columns * rows],
            Self::Rooms => rooms(columns, rows, &mut draws),
            Self::Maze => maze(columns, rows, &mut draws),
        };
        Map { width, height, cells }
    }
}

/// A hashed counter (SplitMix64). A library's generator could change between versions.
struct Draws(u64);

impl Draws {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((mixed >> 32) * bound as u64) >> 32) as usize
    }
}

fn rooms(width: usize, height: usize, draws: &mut Draws) -> Vec<u8> {
    let (across, down) = (room_spans(width), room_spans(height));
    let mut cells = vec![Map::WALL; width * height];
    let mut door = |wall: &Range<usize>| {
        let length = (1 + draws.below(2)).min(wall.len());
        let start = wall.start + draws.below(wall.len() - length + 1);
        start..start + length
    };
    for rows in &down {
        for columns in &across {
            rows.clone().for_each(|y| cells[y * width..][columns.clone()].fill(Map::FLOOR));
            if columns.end < width {
                door(rows).for_each(|y| cells[y * width + columns.end] = Map::FLOOR);
            }
            if rows.end < height {
                cells[rows.end * width..][door(columns)].fill(Map::FLOOR);
            }
        }
    }
    cells
}

/// Divides a side into rooms of nearly equal length, with one cell between neighbours.
fn room_spans(side: usize) -> Vec<Range<usize>> {
    let count = ((side + 1 + ROOM_PITCH / 2) / ROOM_PITCH).max(1);
    let start = |room: usize| room * (side + 1) / count;
    (0..count).map(|room| start(room)..start(room + 1) - 1).collect()
}

/// A random depth-first walk over the junctions, which are the cells with even coordinates.
fn maze(width: usize, height: usize, draws: &mut Draws) -> Vec<u8> {
    // A margin of floor counts as visited, so the walk needs no test for the edge.
    const MARGIN: usize = 2;
    let stride = width + 2 * MARGIN;
    let row = |y: usize| (y + MARGIN) * stride + MARGIN..(y + MARGIN) * stride + MARGIN + width;
    let mut cells = vec![Map::FLOOR; stride * (height + 2 * MARGIN)];
    (0..height).for_each(|y| cells[row(y)].fill(Map::WALL));

    let mut here = row(0).start;
    let mut trail = Vec::new();
    cells[here] = Map::FLOOR;
    loop {
        let (mut unvisited, mut count) = ([0; 4], 0);
        for next in [here - 2 * stride, here + 2, here + 2 * stride, here - 2] {
            unvisited[count] = next;
            count += usize::from(cells[next] == Map::WALL);
        }
        if count == 0 {
            let Some(fork) = trail.pop() else { break };
            here = fork as usize;
            continue;
        }
        if count > 1 {
            trail.push(here as u32);
        }
        let next = unvisited[draws.below(count)];
        (cells[(here + next) / 2], cells[next]) = (Map::FLOOR, Map::FLOOR);
        here = next;
    }

    // An even side leaves a line beyond the last junctions. Dead ends reach into it, so that the maze
    // fills the map.
    if width.is_multiple_of(2) {
        (0..height).step_by(2).for_each(|y| cells[row(y).end - 1] = Map::FLOOR);
    }
    if height.is_multiple_of(2) {
        row(height - 1).step_by(2).for_each(|cell| cells[cell] = Map::FLOOR);
    }
    (0..height).map(|y| &cells[row(y)]).collect::<Vec<_>>().concat()
}
