//! Reflex agents in the default vacuum environment, in plain Rust: an oracle for the engine's results
//! and a yardstick for its speed. It has only the keyed random draws in common with the engine.

use std::collections::VecDeque;
use std::hint::select_unpredictable;
use std::ops::Range;

use percepta::scenario::{Map, Scenario};
use percepta::sim::Tally;
use percepta::study::Observer;
use rayon::prelude::*;

/// A replica's means for each agent: cleaned, clean squares, time, moves, energy and noise.
pub type Metrics = [f64; 6];

/// Collects the same from the engine.
#[derive(Default)]
pub struct EngineMetrics(pub Vec<Metrics>);

impl Observer for EngineMetrics {
    fn batch(&mut self, replicas: Range<u32>, tally: &Tally) {
        self.0.extend((0..replicas.len()).map(|row| Metrics::try_from(tally.metrics(row)).unwrap()));
    }
}

/// The walls around the map are as thick as the sensors reach.
const BORDER: usize = 2;
const DIRTY: u8 = 1;
const BLOCKED: u8 = 2;

pub fn run(scenario: &Scenario) -> Vec<Metrics> {
    let map = &scenario.map;
    let (width, stride) = (map.width as usize, map.width as usize + 2 * BORDER);
    let floor = (0..map.cells.len()).filter(|&index| map.cells[index] != Map::WALL);
    let task = Task {
        seed: xxhash_rust::xxh3::xxh3_64(&scenario.seed.to_le_bytes()),
        ticks: scenario.ticks,
        agents: scenario.agents(),
        dirt: (scenario.settings.get("dirt").unwrap() * f64::from(1 << 30)).round() as u32,
        returns_after: scenario.settings.get("dirt_returns_after").unwrap() as u32,
        stride,
        size: stride * (map.height as usize + 2 * BORDER),
        floor: floor.map(|at| (at as u32, (at / width + BORDER) * stride + at % width + BORDER)).collect(),
    };
    (0..scenario.replicas).into_par_iter().map(|replica| task.run(replica)).collect()
}

struct Task {
    seed: u64,
    ticks: u32,
    agents: u32,
    dirt: u32,
    returns_after: u32,
    stride: usize,
    size: usize,
    /// Each passable cell's number on the map, and its place in the bordered grid.
    floor: Vec<(u32, usize)>,
}

impl Task {
    fn run(&self, replica: u32) -> Metrics {
        let start = Luck::new(self.seed, replica, 0);
        let mut grid = vec![BLOCKED; self.size];
        // Every clean cell, with the tick at which its dirt returns, the soonest first.
        let mut returning = VecDeque::with_capacity(self.floor.len());
        for &(number, cell) in &self.floor {
            let is_dirty = start.draw(GENERATING, number, 1) >> 2 < self.dirt;
            grid[cell] = u8::from(is_dirty);
            if !is_dirty {
                returning.push_back((1 + below(start.draw(GENERATING, number, 2), self.returns_after), cell));
            }
        }
        returning.make_contiguous().sort_unstable_by_key(|&(due, _)| due);
        let mut agents: Vec<_> =
            (0..self.agents).map(|id| self.floor[start.shuffle(id, self.floor.len() as u32)].1).collect();
        agents.iter().for_each(|&cell| grid[cell] |= BLOCKED);

        let mut targets = agents.clone();
        let mut claims = vec![0; self.size];
        let (mut cleaned, mut clean_squares, mut moves, mut bumps) = (0u64, 0u64, 0u64, 0u64);
        for tick in 0..self.ticks {
            let luck = Luck::new(self.seed, replica, tick);
            for ((id, &at), target) in (0..).zip(&agents).zip(&mut targets) {
                *target = if grid[at] & DIRTY == 0 { self.choose_move(&grid, at, luck, id) } else { at };
                claims[*target] = luck.priority(id).max(claims[*target]);
            }
            for ((id, at), &target) in (0..).zip(&mut agents).zip(&targets) {
                moves += u64::from(target != *at);
                if claims[target] != luck.priority(id) {
                    bumps += 1;
                    continue;
                }
                claims[target] = 0;
                if grid[*at] & DIRTY != 0 {
                    cleaned += 1;
                    returning.push_back((tick + self.returns_after, *at));
                }
                grid[*at] = 0;
                grid[target] |= BLOCKED;
                *at = target;
            }
            clean_squares += returning.len() as u64;
            while let Some((_, cell)) = returning.pop_front_if(|&mut (due, _)| due <= tick + 1) {
                grid[cell] |= DIRTY;
            }
        }
        let mean = |total: u64| total as f64 / f64::from(self.agents);
        let (time, energy, noise) = (moves + cleaned, moves + 2 * cleaned, moves + 3 * cleaned + 2 * bumps);
        [mean(cleaned), clean_squares as f64, mean(time), mean(moves), mean(energy), mean(noise)]
    }

    /// Onto dirt; else beside dirt; else any open way; else nowhere.
    fn choose_move(&self, grid: &[u8], at: usize, luck: Luck, id: u32) -> usize {
        let around = |cell: usize| [cell - self.stride, cell + 1, cell + self.stride, cell - 1];
        let (mut open, mut onto, mut beside) = (0u32, 0, 0);
        for (way, next) in around(at).into_iter().enumerate() {
            let further = around(next).into_iter().fold(0, |all, cell| all | grid[cell]);
            open |= u32::from(grid[next] & BLOCKED == 0) << way;
            onto |= u32::from(grid[next] & DIRTY) << way;
            beside |= u32::from(further & DIRTY) << way;
        }
        let prefer = |ways: u32, otherwise| select_unpredictable(ways != 0, ways, otherwise);
        let ways = prefer(open & onto, prefer(open & beside, open));
        if ways == 0 {
            return at;
        }
        let rank = below(luck.draw(DECIDING, id, 1), ways.count_ones());
        // Always three rounds, since a loop of random length is mispredicted.
        let rest = (0..3).fold(ways, |rest, round| rest & (rest - u32::from(round < rank)));
        around(at)[rest.trailing_zeros() as usize % 4]
    }
}

const DECIDING: u32 = 0;
const GENERATING: u32 = 3;
const PLACING: u32 = 6;
const GOLDEN: u32 = 0x9e37_79b9;

/// The random numbers of one tick of one replica.
#[derive(Clone, Copy)]
struct Luck(u32, u32);

impl Luck {
    fn new(seed: u64, replica: u32, tick: u32) -> Self {
        let replica = scramble(replica ^ seed as u32);
        let first = scramble(replica.wrapping_add(tick.wrapping_mul(GOLDEN)) ^ (seed >> 32) as u32);
        Self(first, scramble(first.wrapping_add(replica)))
    }

    fn draw(self, purpose: u32, entity: u32, draw: u32) -> u32 {
        let key = scramble(self.0.wrapping_add(entity.wrapping_mul(GOLDEN)))
            ^ self.1.wrapping_add(purpose.wrapping_mul(0x632b_e5ab));
        scramble(key.wrapping_add(draw.wrapping_mul(GOLDEN)))
    }

    fn priority(self, id: u32) -> u32 {
        let x = (id ^ self.1).wrapping_mul(0x21f0_aaad) & 0x7fff_ffff;
        (x ^ x >> 15).wrapping_mul(0x735a_2d97) | 0x8000_0000
    }

    /// A permutation of `0..count`.
    fn shuffle(self, mut x: u32, count: u32) -> usize {
        let bits = count.ilog2() + 1;
        loop {
            for luck in (1..=4).map(|round| self.draw(PLACING, 0, round)) {
                x = x.wrapping_mul(luck | 1).wrapping_add(luck >> 7) % (1 << bits);
                x ^= x >> bits.div_ceil(2);
            }
            if x < count {
                return ((x + self.draw(PLACING, 0, 0) % count) % count) as usize;
            }
        }
    }
}

fn scramble(x: u32) -> u32 {
    let x = (x ^ x >> 16).wrapping_mul(0x21f0_aaad);
    let x = (x ^ x >> 15).wrapping_mul(0x735a_2d97);
    x ^ x >> 15
}

fn below(bits: u32, bound: u32) -> u32 {
    if bound <= 256 { ((bits >> 8) * bound) >> 24 } else { bits % bound }
}
