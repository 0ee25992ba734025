//! Variables, pointers, indexing and atomics.
//!
//! A variable's scalars live in cells, as SSA values, except for the arrays in it that are indexed at run
//! time. Those live on the stack.

use std::ops::Range;

use cranelift_codegen::ir::AtomicRmwOp;
use cranelift_codegen::ir::condcodes::IntCC;
use naga::{Arena, AtomicFunction, Expression, Handle, ScalarKind, Type, TypeInner};

use super::recent::Address;
use super::{Lowerer, Result, Scalars, Site};
use crate::backend::cpu::jit::graph::{Binary, Kind, Op, Place, Space, Term, Unary};
use crate::backend::cpu::jit::layout::{Elements, Packing};
use crate::backend::cpu::jit::{Atomics, MAX_FRAME_BYTES, Unsupported};

/// A variable with more scalars than this lives wholly on the stack.
const MAX_CELLS: u32 = 256;
/// A value with up to this many elements is indexed by selects instead of through memory.
const MAX_SELECTED: u32 = 4;
/// More words than this are zeroed by a call instead of one by one.
const MAX_ZERO_STORES: usize = 32;

pub struct Variable {
    site: Site,
    first_cell: usize,
    first_word: u32,
    on_stack: Vec<Range<u32>>,
}

#[derive(Clone, Copy)]
enum Root {
    Variable(usize),
    Buffer(Space),
}

/// Points `offset + index` words into its root.
#[derive(Clone, Copy)]
pub struct Pointer {
    root: Root,
    offset: u32,
    index: Term,
}

enum Location {
    Cell(usize),
    Memory(Place),
}

impl Pointer {
    pub fn to_buffer(space: Space) -> Self {
        Self { root: Root::Buffer(space), offset: 0, index: Term::ZERO }
    }

    pub fn to_variable(variable: usize) -> Self {
        Self { root: Root::Variable(variable), offset: 0, index: Term::ZERO }
    }

    fn packing(self) -> Packing {
        match self.root {
            Root::Variable(_) => Packing::Tight,
            Root::Buffer(_) => Packing::Padded,
        }
    }
}

fn covers(parts: &[Range<u32>], part: Range<u32>) -> bool {
    parts.iter().any(|known| known.start <= part.start && part.end <= known.end)
}

impl Lowerer<'_> {
    pub(super) fn declare(
        &mut self,
        site: Site,
        ty: Handle<Type>,
        arena: &Arena<Expression>,
        init: Option<Handle<Expression>>,
    ) -> Result<Pointer> {
        let value = match init {
            Some(init) => self.constant(arena, init)?,
            None => self.zero(ty)?,
        };
        let (size, first_cell) = (value.len() as u32, self.cells.len());
        let on_stack = if size > MAX_CELLS {
            std::iter::once(0..size).collect()
        } else {
            self.cells.extend(value.iter());
            self.notes.indexed.get(&site).cloned().unwrap_or_default()
        };
        let first_word = self.reserve_stack(if on_stack.is_empty() { 0 } else { size })?;
        let pointer = Pointer::to_variable(self.variables.len());
        self.variables.push(Variable { site, first_cell, first_word, on_stack });
        self.store(pointer, self.layout.inner(ty), &value)?;
        Ok(pointer)
    }

    fn reserve_stack(&mut self, words: u32) -> Result<u32> {
        let first = self.stack_top;
        self.stack_top += words;
        self.graph.stack_words = self.graph.stack_words.max(self.stack_top);
        self.check_fits(self.stack_top).map(|()| first)
    }

    fn check_fits(&self, words: u32) -> Result<()> {
        if words > MAX_FRAME_BYTES / 4 { Err(Unsupported::large_frame(self.span)) } else { Ok(()) }
    }

    /// The offsets and kinds of the scalars in a value of type `ty`.
    pub(super) fn scalars_of(&mut self, ty: &TypeInner, packing: Packing) -> Result<Vec<(u32, Kind)>> {
        let size = self.layout.size(ty);
        self.check_fits(size)?;
        self.spend(size as usize)?;
        Ok(self.layout.scalars(ty, packing))
    }

    fn locate(&self, pointer: Pointer, offset: u32) -> Location {
        let offset = pointer.offset.wrapping_add(offset);
        match pointer.root {
            Root::Buffer(space) => Location::Memory(Place { space, offset }),
            Root::Variable(variable) => {
                let variable = &self.variables[variable];
                if pointer.index == Term::ZERO && !covers(&variable.on_stack, offset..offset + 1) {
                    return Location::Cell(variable.first_cell + offset as usize);
                }
                Location::Memory(Place { space: Space::Stack, offset: variable.first_word + offset })
            }
        }
    }

    fn load_word(&mut self, place: Place, index: Term, kind: Kind) -> Term {
        let word = match place.space {
            Space::Tables | Space::Uniform(_) => self.graph.pure(Op::Load(place), Kind::Int, &[index]),
            Space::Stack | Space::Storage(_) => {
                let address = Address::new(&self.graph, place, index);
                self.recent.get(address).unwrap_or_else(|| {
                    let word = self.graph.pinned(Op::Load(place), Kind::Int, &[index]);
                    self.recent.loaded(address, word);
                    word
                })
            }
        };
        self.graph.reinterpret(word, kind)
    }

    fn store_word(&mut self, place: Place, index: Term, value: Term) {
        let word = self.graph.unary(Unary::ToBits, value);
        self.graph.pinned(Op::Store(place), Kind::Int, &[index, word]);
        self.recent.stored(Address::new(&self.graph, place, index), word);
    }

    pub(super) fn load(&mut self, pointer: Pointer, ty: &TypeInner) -> Result<Scalars> {
        let shared = self.atomics == Atomics::Shared && matches!(ty, TypeInner::Atomic(_));
        let scalars = self.scalars_of(ty, pointer.packing())?;
        let load = |(offset, kind)| match self.locate(pointer, offset) {
            Location::Cell(cell) => self.cells[cell],
            Location::Memory(place) if shared => {
                self.graph.pinned(Op::AtomicLoad(place), kind, &[pointer.index])
            }
            Location::Memory(place) => self.load_word(place, pointer.index, kind),
        };
        Ok(scalars.into_iter().map(load).collect())
    }

    /// Also serves `atomicStore`: WGSL's atomics are relaxed, which an aligned store already is.
    pub(super) fn store(&mut self, pointer: Pointer, ty: &TypeInner, value: &[Term]) -> Result<()> {
        if value.len() > MAX_ZERO_STORES
            && let Root::Variable(variable) = pointer.root
            && covers(&self.variables[variable].on_stack, pointer.offset..pointer.offset + value.len() as u32)
            && value.iter().all(|scalar| scalar.known() == Some(0))
            && let Location::Memory(place) = self.locate(pointer, 0)
        {
            self.recent.forget(place.space);
            self.graph.pinned(Op::Clear(place), Kind::Int, &[pointer.index, Term::int(value.len() as u32)]);
            return Ok(());
        }
        for ((offset, _), &scalar) in self.scalars_of(ty, pointer.packing())?.into_iter().zip(value) {
            match self.locate(pointer, offset) {
                Location::Cell(cell) => self.cells[cell] = scalar,
                Location::Memory(place) => self.store_word(place, pointer.index, scalar),
            }
        }
        Ok(())
    }

    /// Keeps `index` within `ty`. A negative index counts as a large one, as in naga's own clamping.
    pub(super) fn clamp_index(&mut self, ty: &TypeInner, index: Term) -> Term {
        match self.layout.elements(ty, Packing::Tight).and_then(|elements| elements.count) {
            Some(count) => self.graph.binary(Binary::Min { signed: false }, index, Term::int(count - 1)),
            None => index,
        }
    }

    fn elements(&self, ty: &TypeInner, packing: Packing) -> Elements {
        self.layout.elements(ty, packing).expect("naga only lets arrays and vectors be indexed at run time")
    }

    /// A pointer to part `index` of the `ty` that `base` points to.
    pub(super) fn index_pointer(&mut self, base: Pointer, ty: &TypeInner, index: Term) -> Pointer {
        if let Some(index) = index.known() {
            let offset = base.offset.wrapping_add(self.layout.offset(ty, index, base.packing()));
            return Pointer { offset, ..base };
        }
        if let Root::Variable(variable) = base.root {
            let variable = &self.variables[variable];
            let part = base.offset..base.offset + self.layout.size(ty);
            if !covers(&variable.on_stack, part.clone()) {
                self.stale = true;
                let indexed = self.notes.indexed.entry(variable.site).or_default();
                if !covers(indexed, part.clone()) {
                    indexed.push(part);
                }
            }
        }
        let words =
            self.graph.binary(Binary::Multiply, index, Term::int(self.elements(ty, base.packing()).stride));
        Pointer { index: self.graph.binary(Binary::Add, base.index, words), ..base }
    }

    /// Part `index`, which has `size` scalars, of a value of type `ty`.
    pub(super) fn index_value(
        &mut self,
        base: &Scalars,
        ty: &TypeInner,
        index: Term,
        size: u32,
    ) -> Result<Scalars> {
        if let Some(index) = index.known() {
            return Ok(base[self.layout.offset(ty, index, Packing::Tight) as usize..][..size as usize].into());
        }
        self.spend(base.len() / 16)?;
        let start = if let Some(offset) = self.table(base) {
            Place { space: Space::Tables, offset }
        } else if base.len() as u32 <= MAX_SELECTED * size {
            return Ok(self.select_element(base, index, size as usize));
        } else {
            let offset = self.reserve_stack(base.len() as u32)?;
            for (offset, &scalar) in (offset..).zip(base.iter()) {
                self.store_word(Place { space: Space::Stack, offset }, Term::ZERO, scalar);
            }
            // The copy is read at once, so its room is free again.
            self.stack_top = offset;
            Place { space: Space::Stack, offset }
        };
        let words = self.graph.binary(Binary::Multiply, index, Term::int(size));
        let load = |scalar: u32| {
            let kind = self.graph.kind(base[scalar as usize]);
            self.load_word(Place { offset: start.offset + scalar, ..start }, words, kind)
        };
        Ok((0..size).map(load).collect())
    }

    fn select_element(&mut self, base: &[Term], index: Term, size: usize) -> Scalars {
        let mut chosen = base[..size].to_vec();
        for (position, element) in (0..).zip(base.chunks(size)).skip(1) {
            let here = self.graph.equals(index, position);
            for (chosen, &scalar) in chosen.iter_mut().zip(element) {
                *chosen = self.graph.select(here, scalar, *chosen);
            }
        }
        chosen.into()
    }

    /// Where `value` is in the constant tables, if all of it is known.
    fn table(&mut self, value: &Scalars) -> Option<u32> {
        let words: Vec<u32> = value.iter().map(|scalar| scalar.known()).collect::<Option<_>>()?;
        Some(*self.table_offsets.entry(value.clone()).or_insert_with(|| {
            self.notes.steps += words.len();
            self.graph.tables.extend(words);
            (self.graph.tables.len() - value.len()) as u32
        }))
    }

    pub(super) fn array_length(&mut self, array: Pointer, ty: &TypeInner) -> Result<Term> {
        let Root::Buffer(Space::Storage(binding)) = array.root else {
            return self.refuse("this arrayLength");
        };
        let words = self.graph.pure(Op::BufferLength(binding), Kind::Int, &[]);
        let words = self.graph.binary(Binary::Subtract, words, Term::int(array.offset));
        let stride = Term::int(self.elements(ty, Packing::Padded).stride);
        Ok(self.graph.binary(Binary::Divide { signed: false }, words, stride))
    }

    /// Gives the old value, and for a compare-and-exchange whether it was exchanged.
    pub(super) fn atomic(
        &mut self,
        pointer: Handle<Expression>,
        function: AtomicFunction,
        value: Handle<Expression>,
    ) -> Result<Scalars> {
        let signed = match self.scalar_kind(value) {
            ScalarKind::Float => return self.refuse("atomic<f32>"),
            kind => kind == ScalarKind::Sint,
        };
        let (pointer, value) = (self.pointer(pointer)?, self.scalar(value)?);
        let (Location::Memory(place), index) = (self.locate(pointer, 0), pointer.index) else {
            return self.refuse("atomics outside storage");
        };
        let (shared_op, plain_op) = match function {
            AtomicFunction::Add => (AtomicRmwOp::Add, Some(Binary::Add)),
            AtomicFunction::Subtract => (AtomicRmwOp::Sub, Some(Binary::Subtract)),
            AtomicFunction::And => (AtomicRmwOp::And, Some(Binary::And)),
            AtomicFunction::InclusiveOr => (AtomicRmwOp::Or, Some(Binary::Or)),
            AtomicFunction::ExclusiveOr => (AtomicRmwOp::Xor, Some(Binary::Xor)),
            AtomicFunction::Min if signed => (AtomicRmwOp::Smin, Some(Binary::Min { signed })),
            AtomicFunction::Min => (AtomicRmwOp::Umin, Some(Binary::Min { signed })),
            AtomicFunction::Max if signed => (AtomicRmwOp::Smax, Some(Binary::Max { signed })),
            AtomicFunction::Max => (AtomicRmwOp::Umax, Some(Binary::Max { signed })),
            AtomicFunction::Exchange { compare: None } => (AtomicRmwOp::Xchg, None),
            AtomicFunction::Exchange { compare: Some(expected) } => {
                let expected = self.scalar(expected)?;
                return Ok(self.compare_exchange(place, index, expected, value));
            }
        };
        if self.atomics == Atomics::Shared {
            return Ok([self.graph.pinned(Op::Atomic(place, shared_op), Kind::Int, &[index, value])].into());
        }
        let old = self.load_word(place, index, Kind::Int);
        let new = plain_op.map_or(value, |op| self.graph.binary(op, old, value));
        if new != old {
            self.store_word(place, index, new);
        }
        Ok([old].into())
    }

    fn compare_exchange(&mut self, place: Place, index: Term, expected: Term, value: Term) -> Scalars {
        let old = match self.atomics {
            Atomics::Shared => {
                self.graph.pinned(Op::CompareExchange(place), Kind::Int, &[index, expected, value])
            }
            Atomics::Exclusive => self.load_word(place, index, Kind::Int),
        };
        let exchanged = self.graph.binary(Binary::Compare(IntCC::Equal), old, expected);
        if self.atomics == Atomics::Exclusive {
            let new = self.graph.select(exchanged, value, old);
            self.store_word(place, index, new);
        }
        [old, exchanged].into()
    }
}
