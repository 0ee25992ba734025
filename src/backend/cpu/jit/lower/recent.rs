//! The words in memory whose values are at hand, so that they need not be loaded again.

use crate::backend::cpu::jit::graph::{Binary, Graph, Place, Space, Term};

/// Older words would not be in registers any more.
const MAX_WORDS: usize = 16;

/// Word `base + offset` of `space`.
#[derive(Clone, Copy, PartialEq)]
pub struct Address {
    space: Space,
    base: Term,
    offset: u32,
}

impl Address {
    pub fn new(graph: &Graph, place: Place, index: Term) -> Self {
        let (base, offset) = graph.with_constant(index, Binary::Add).unwrap_or((index, 0));
        Self { space: place.space, base, offset: offset.wrapping_add(place.offset) }
    }
}

#[derive(Clone, Default)]
pub struct Recent(Vec<(Address, Term)>);

impl Recent {
    pub fn get(&self, address: Address) -> Option<Term> {
        self.0.iter().find(|(known, _)| *known == address).map(|&(_, word)| word)
    }

    pub fn loaded(&mut self, address: Address, word: Term) {
        if self.0.len() == MAX_WORDS {
            self.0.remove(0);
        }
        self.0.push((address, word));
    }

    pub fn stored(&mut self, address: Address, word: Term) {
        self.0.retain(|(other, _)| {
            other.space != address.space || (other.base == address.base && other.offset != address.offset)
        });
        self.loaded(address, word);
    }

    pub fn forget(&mut self, space: Space) {
        self.0.retain(|(address, _)| address.space != space);
    }

    /// Keeps what `other` knows too.
    pub fn intersect(&mut self, other: &Self) {
        self.0.retain(|word| other.0.contains(word));
    }
}
