//! Packs the map and its problems into the terrain buffer.

use super::Layout;
use super::preamble::{ENGINE_FACTS, bits_for};
use crate::scenario::{Map, Scenario};

fn is_start(scenario: &Scenario) -> [bool; 256] {
    let marks = scenario.world.manifest.start_marks.as_bytes();
    std::array::from_fn(|cell| match marks {
        [] => cell as u8 != Map::WALL,
        _ => marks.contains(&(cell as u8)),
    })
}

pub(super) fn start_cells(scenario: &Scenario) -> usize {
    let is_start = is_start(scenario);
    scenario.map.cells.iter().filter(|&&cell| is_start[cell as usize]).count()
}

pub fn terrain(scenario: &Scenario, layout: &Layout) -> Vec<u32> {
    // For each plane, whether each byte of the map sets its bit.
    let mut planes = vec![std::array::from_fn(|cell| cell as u8 == Map::WALL)];
    for fact in scenario.world.manifest.facts.iter().filter(|fact| !fact.marks.is_empty()) {
        let value =
            |cell: usize| fact.marks.bytes().position(|mark| mark == cell as u8).map_or(0, |at| at + 1);
        planes.extend(
            (0..bits_for(fact.max)).map(|bit| std::array::from_fn(|cell| value(cell) >> bit & 1 == 1)),
        );
    }
    planes.push(is_start(scenario));

    let mut words = vec![0; layout.terrain_words];
    // The margin is wall.
    words[..layout.plane_words].fill(u32::MAX);
    for (plane, is_set) in words.chunks_mut(layout.plane_words).zip(&planes) {
        for (y, row) in scenario.map.cells.chunks(scenario.map.width as usize).enumerate() {
            for (x, &cell) in row.iter().enumerate() {
                let (word, bit) = layout.plane_bit(x as isize, y as isize);
                plane[word] = (plane[word] & !bit) | (bit * u32::from(is_set[cell as usize]));
            }
        }
    }
    let mut rank = 0;
    for word in 0..layout.plane_words {
        words[layout.terrain_ranks + word] = rank;
        rank += words[layout.terrain_starts + word].count_ones();
    }
    let landmarks = &mut words[layout.terrain_landmarks..layout.terrain_problems];
    landmarks.fill(u32::MAX);
    for (word, fact) in landmarks[ENGINE_FACTS..].iter_mut().zip(&scenario.world.manifest.facts) {
        let is_marked = |cell: &u8| fact.marks.as_bytes().contains(cell);
        if let Some(index) =
            (!fact.marks.is_empty()).then(|| scenario.map.cells.iter().position(is_marked)).flatten()
        {
            *word = (index as u32 % scenario.map.width) | (index as u32 / scenario.map.width) << 16;
        }
    }
    let cells = scenario.problems.iter().flat_map(|problem| [problem.start, problem.goal]);
    for (word, [x, y]) in words[layout.terrain_problems..].iter_mut().zip(cells) {
        *word = x | y << 16;
    }
    words
}
