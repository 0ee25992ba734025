//! A copy of a batch's buffers, whose world state can be read, compared and changed field by field.

use std::sync::Arc;

use super::{Clock, Engine, Position};
use crate::Result;
use crate::kernel::{Buffer, Layout, Table};

#[derive(Debug, Clone)]
pub struct Snapshot {
    pub clock: Clock,
    layout: Arc<Layout>,
    width: u32,
    buffers: Vec<Vec<u32>>,
}

/// One piece of a world's state. Minds, scores and the clock are not state of the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// A bit of a fact that the map gives, which all replicas share.
    Fixed {
        plane: usize,
        cell: Position,
    },
    Changing {
        plane: usize,
        cell: Position,
    },
    Timer {
        cell: Position,
    },
    Global {
        index: usize,
    },
    /// `bit` is the lowest that differs, or the one to change.
    Body {
        agent: usize,
        word: usize,
        bit: u32,
    },
}

impl Snapshot {
    pub(super) fn take(engine: &Engine, clock: Clock) -> Result<Self> {
        let layout = engine.layout();
        let copy = |buffer: Buffer| {
            let words = match buffer.table().0 {
                Table::Terrain => layout.terrain_words,
                _ => layout.replica_words(buffer) * engine.replicas().len(),
            };
            Ok(engine.backend.read(buffer, 0..words)?.into_owned())
        };
        let buffers = layout.buffers().map(copy).collect::<Result<_>>()?;
        Ok(Self { clock, layout: Arc::new(layout.clone()), width: engine.scenario.map.width, buffers })
    }

    pub(super) fn restore(&self, engine: &mut Engine) {
        self.layout
            .buffers()
            .zip(&self.buffers)
            .for_each(|(buffer, words)| engine.backend.write(buffer, 0, words));
    }

    /// A replica's part of a buffer. Replicas are counted within the batch.
    pub fn words(&self, buffer: impl Into<Buffer>, replica: usize) -> &[u32] {
        let buffer = buffer.into();
        let length = self.layout.replica_words(buffer);
        &self.buffers[buffer.0][replica * length..][..length]
    }

    pub(crate) fn words_mut(&mut self, buffer: impl Into<Buffer>, replica: usize) -> &mut [u32] {
        let buffer = buffer.into();
        let length = self.layout.replica_words(buffer);
        &mut self.buffers[buffer.0][replica * length..][..length]
    }

    /// The value on a cell of a fact that can change.
    pub fn fact(&self, replica: usize, name: &str, cell: Position) -> u32 {
        let (word, bit) = self.layout.plane_bit(cell.x as isize, cell.y as isize);
        let planes = self.words(Table::Planes, replica).chunks(self.layout.plane_words);
        let own = planes.zip(&self.layout.changing_planes).filter(|(_, fact)| *fact == name);
        own.rev().fold(0, |value, (plane, _)| 2 * value + u32::from(plane[word] & bit != 0))
    }

    /// Changes a field by one bit. Returns false if it is a timer that is not running.
    pub(crate) fn perturb(&mut self, replica: usize, field: Field) -> bool {
        let layout = Arc::clone(&self.layout);
        let in_plane = |plane: usize, cell: Position| {
            let (word, bit) = layout.plane_bit(cell.x as isize, cell.y as isize);
            (plane * layout.plane_words + word, bit)
        };
        let (words, (word, bit)) = match field {
            Field::Fixed { plane, cell } => {
                (&mut self.buffers[Table::Terrain as usize][..], in_plane(plane, cell))
            }
            Field::Changing { plane, cell } => {
                (self.words_mut(Table::Planes, replica), in_plane(plane, cell))
            }
            Field::Timer { cell } => {
                let index = (cell.y * self.width + cell.x) as usize;
                if self.words(Table::Cells, replica)[index] == 0 {
                    return false;
                }
                (
                    self.words_mut(Table::Cells, replica),
                    (index, 1 << layout.timer_state_bits.trailing_zeros()),
                )
            }
            Field::Global { index } => {
                (self.words_mut(Table::Headers, replica), (layout.header.globals + index, 1))
            }
            Field::Body { agent, word, bit } => {
                (self.words_mut(Table::Agents, replica), (agent * layout.agent.words + word, bit))
            }
        };
        words[word] ^= bit;
        true
    }

    /// A field in which a replica's world differs between two snapshots, which may be of different ticks.
    pub fn difference(&self, other: &Self, replica: usize) -> Option<Field> {
        let layout = &*self.layout;
        let pairs =
            |table: Table| self.words(table, replica).iter().zip(other.words(table, replica)).enumerate();
        let lowest_bit =
            |(index, (a, b)): (usize, (&u32, &u32))| (a != b).then(|| (index, (a ^ b).trailing_zeros()));
        let body = || {
            let is_body = |word| {
                [layout.agent.cell, layout.agent.status].contains(&word) || word >= layout.agent.within_cell
            };
            let (index, bit) = pairs(Table::Agents)
                .filter_map(lowest_bit)
                .find(|(index, _)| is_body(index % layout.agent.words))?;
            Some(Field::Body {
                agent: index / layout.agent.words,
                word: index % layout.agent.words,
                bit: 1 << bit,
            })
        };
        let fact = || {
            let (index, bit) = pairs(Table::Planes).find_map(lowest_bit)?;
            let (row, column) = (
                index % layout.plane_words / layout.plane_row_words,
                index % layout.plane_words % layout.plane_row_words,
            );
            let cell = Position {
                x: 32 * column as u32 + bit - layout.margin as u32,
                y: (row - layout.margin) as u32,
            };
            Some(Field::Changing { plane: index / layout.plane_words, cell })
        };
        let timer = || {
            let (own, others) = (self.ticks_left(replica), other.ticks_left(replica));
            let index = own.zip(others).position(|(a, b)| a != b)? as u32;
            Some(Field::Timer { cell: Position { x: index % self.width, y: index / self.width } })
        };
        let global = || {
            let globals = layout.header.globals..layout.header.metrics;
            let (index, _) =
                pairs(Table::Headers).filter_map(lowest_bit).find(|(index, _)| globals.contains(index))?;
            Some(Field::Global { index: index - globals.start })
        };
        body().or_else(fact).or_else(timer).or_else(global)
    }

    /// For each cell's timer that is running.
    fn ticks_left(&self, replica: usize) -> impl Iterator<Item = Option<u32>> {
        let (state, tick) =
            (self.layout.timer_state_bits, self.words(Table::Headers, replica)[self.layout.header.tick]);
        // Shifting left drops the bit that marks a timer as running.
        let left = move |timer: u32| (timer & state).wrapping_sub(tick << state.trailing_zeros()) << 1;
        self.words(Table::Cells, replica)[..self.layout.timer_words]
            .iter()
            .map(move |&timer| (timer != 0).then(|| left(timer)))
    }

    /// The first agent whose metrics differ between two snapshots.
    pub fn scored_differently(&self, other: &Self, replica: usize) -> Option<usize> {
        let agent = self.layout.agent;
        let rows = [self, other].map(|snapshot| snapshot.words(Table::Agents, replica).chunks(agent.words));
        let [own, others] = rows;
        own.zip(others).position(|(a, b)| a[agent.metrics..agent.thought] != b[agent.metrics..agent.thought])
    }

    pub fn describe(&self, field: Field) -> String {
        let (layout, body) = (&*self.layout, self.layout.agent);
        let on = |name: &str, cell: Position| format!("{name} at ({}, {})", cell.x, cell.y);
        match field {
            Field::Fixed { plane, cell } => on(&layout.fixed_planes[plane], cell),
            Field::Changing { plane, cell } => on(&layout.changing_planes[plane], cell),
            Field::Timer { cell } => on("the timer", cell),
            Field::Global { index } => format!("global {index}"),
            Field::Body { agent, word, bit } => {
                let part = match word {
                    _ if word >= body.own => &format!("own[{}]", word - body.own),
                    _ if word != body.status => "position",
                    _ if bit & body.life_bits != 0 => "life",
                    _ if body.held_bit.is_some_and(|held| bit >= held) => "inventory",
                    _ => "facing",
                };
                format!("agent {agent}'s {part}")
            }
        }
    }
}
