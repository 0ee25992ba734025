//! Generated maps, map files and Moving AI problems.

mod formats;
mod generated;
mod problems;
mod reference;

use percepta::scenario::Map;

/// The rows of a map, separated by `/`.
fn drawing(map: &Map) -> String {
    map.cells.chunks(map.width as usize).map(String::from_utf8_lossy).collect::<Vec<_>>().join("/")
}

/// The number of 4-connected regions.
fn regions(map: &Map) -> usize {
    let (mut map, mut regions) = (map.clone(), 0);
    for start in 0..map.width * map.height {
        regions += usize::from(map.cells[start as usize] != Map::WALL);
        let mut pending = vec![(start % map.width, start / map.width)];
        while let Some((x, y)) = pending.pop() {
            if map.cell(x, y).is_some_and(|cell| cell != Map::WALL) {
                map.cells[(y * map.width + x) as usize] = Map::WALL;
                pending.extend([(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))]);
            }
        }
    }
    regions
}
