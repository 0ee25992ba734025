//! The CPU back end: the same WGSL, compiled by Cranelift and run under rayon.

pub mod jit;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;

use super::{Backend, Batch, ends_episode, episode_length, memory};
use crate::Result;
use crate::kernel::{Buffer, Kernels, Params, PassId, Stage, Table, Target};
use crate::scenario::Scenario;
use jit::{Atomics, Binding, Compiled};

/// A batch this small stays in the last-level cache between samples of the score.
const BATCH_BYTES: usize = 12 << 20;
/// A tile is the replicas that one thread takes through many ticks. It stays in the core's own cache.
const TILE_BYTES: usize = 24 << 10;
const TILE_AGENTS: usize = 256;
const LEAST_CHUNK: u32 = 128;

pub(super) struct CpuBackend {
    pool: Arc<rayon::ThreadPool>,
    kernels: Kernels,
    code: Vec<Compiled>,
    /// Atomic, because kernels write through shared references.
    buffers: Vec<Box<[AtomicU32]>>,
    atomics: Atomics,
    capacity: u32,
    episode_length: u32,
}

impl CpuBackend {
    pub fn new(
        pool: &Arc<rayon::ThreadPool>,
        scenario: &Scenario,
        batch: Option<u32>,
        target: &Target,
    ) -> Result<Self> {
        let kernels = pool.install(|| Kernels::assemble(scenario, target))?;
        let (threads, layout) = (pool.current_num_threads(), &kernels.layout);
        let (available, replica_bytes) = (memory::available_bytes(), layout.replica_bytes());
        let enough_to_share = (16 * threads).min((available / 4).min(1 << 30) / replica_bytes);
        let wanted = batch.map_or((BATCH_BYTES / replica_bytes).max(enough_to_share), |batch| batch as usize);
        let capacity = memory::batch_size(scenario, &kernels, wanted, usize::MAX);
        let words = layout.buffer_words(capacity as usize, |_| threads);
        memory::check_fits(scenario, &words, available)?;

        let shares = threads > 1
            && kernels.modules[0].constant("SHARES_REPLICAS") != 0
            && (capacity as usize) < 2 * threads;
        let atomics = if shares { Atomics::Shared } else { Atomics::Exclusive };
        let compile = |pass: &crate::kernel::Pass| {
            let kernel = &kernels.modules[pass.module()];
            jit::compile(&kernel.module, &kernel.info, pass.entry, atomics)
                .map_err(|refusal| kernel.error_at(refusal.span, &refusal))
        };
        let code: Vec<_> = pool.install(|| kernels.passes.par_iter().with_max_len(1).map(compile).collect());
        Ok(Self {
            pool: Arc::clone(pool),
            code: code.into_iter().collect::<Result<_>>()?,
            buffers: words.into_iter().map(zeroed).collect(),
            kernels,
            atomics,
            capacity,
            episode_length: episode_length(scenario),
        })
    }

    /// The pass, ready to run on this thread.
    fn bind(&self, id: PassId, params: &Params) -> Bound<'_> {
        let pass = &self.kernels.passes[id];
        let mut bindings = [Binding { words: std::ptr::null_mut(), len: 0 }; 1 + Table::ALL.len()];
        for (binding, table) in bindings[1..].iter_mut().zip(Table::ALL) {
            let buffer = &self.buffers[table.of(pass.population).0];
            *binding = Binding { words: buffer.as_ptr().cast_mut().cast(), len: buffer.len() };
        }
        let first_slot = self.pool.current_thread_index().expect("passes run in the pool") as u32;
        let params = Params { first_slot, count: u32::MAX, ..*params };
        Bound { code: &self.code[id], bindings, params, width: pass.width, is_redraw: pass.stage.is_redraw() }
    }

    /// Spreads one pass over the threads.
    fn share(&self, id: PassId, params: &Params, invocations: u32) {
        let chunk = (invocations / (16 * self.pool.current_num_threads() as u32)).max(LEAST_CHUNK);
        (0..invocations.div_ceil(chunk)).into_par_iter().for_each(|index| {
            self.bind(id, params).run(index * chunk..(index * chunk).saturating_add(chunk).min(invocations));
        });
    }

    fn tiles(&self, replicas: u32) -> impl ParallelIterator<Item = Range<u32>> + use<> {
        let layout = &self.kernels.layout;
        let fitting = (TILE_AGENTS / layout.agents).min(TILE_BYTES / layout.replica_bytes()) as u32;
        let size = fitting.min(replicas / (8 * self.pool.current_num_threads() as u32)).max(1);
        let tile = move |index: u32| index * size..((index + 1) * size).min(replicas);
        (0..replicas.div_ceil(size)).into_par_iter().with_max_len(64).map(tile)
    }

    fn are_over(&self, mut replicas: Range<u32>) -> bool {
        let (headers, header) = (&self.buffers[Buffer::from(Table::Headers).0], self.kernels.layout.header);
        replicas.all(|replica| {
            headers[replica as usize * header.words + header.over].load(Ordering::Relaxed) != 0
        })
    }

    /// Calls `run_tick(is_redraw)` for each tick. Returns whether the replicas are over.
    fn tick_through(
        &self,
        replicas: &Range<u32>,
        ticks: &Range<u32>,
        mut run_tick: impl FnMut(bool),
    ) -> bool {
        for tick in ticks.clone() {
            if self.are_over(replicas.clone()) {
                return true;
            }
            run_tick(ends_episode(self.episode_length, tick));
        }
        self.are_over(replicas.clone())
    }
}

impl Backend for CpuBackend {
    fn kernels(&self) -> &Kernels {
        &self.kernels
    }

    fn capacity(&self) -> u32 {
        self.capacity
    }

    fn bytes(&self) -> usize {
        self.buffers.iter().map(|buffer| 4 * buffer.len()).sum()
    }

    fn clear(&mut self) {
        for (buffer, words) in self.kernels.layout.buffers().zip(&mut self.buffers) {
            if self.kernels.layout.replica_words(buffer) > 0 {
                words.fill_with(AtomicU32::default);
            }
        }
    }

    fn execute(&mut self, passes: &[PassId], batch: Batch) -> Result<()> {
        assert!(batch.replicas <= self.capacity);
        self.pool.install(|| {
            for (&id, pass) in passes.iter().map(|id| (id, &self.kernels.passes[*id])) {
                if pass.stage == Stage::Prepare {
                    (0..pass.rounds)
                        .for_each(|round| self.share(id, &Params { round, ..batch.params }, pass.width));
                } else if self.atomics == Atomics::Shared {
                    self.share(id, &batch.params, pass.width * batch.replicas);
                } else {
                    self.tiles(batch.replicas)
                        .for_each(|tile| self.bind(id, &batch.params).run_replicas(&tile));
                }
            }
        });
        Ok(())
    }

    fn advance(&mut self, passes: &[PassId], batch: Batch, ticks: Range<u32>) -> Result<bool> {
        assert!(batch.replicas <= self.capacity);
        let together = || {
            self.tick_through(&(0..batch.replicas), &ticks, |is_redraw| {
                for (&id, pass) in passes.iter().map(|id| (id, &self.kernels.passes[*id])) {
                    if is_redraw || !pass.stage.is_redraw() {
                        self.share(id, &batch.params, pass.width * batch.replicas);
                    }
                }
            })
        };
        let alone = |tile: Range<u32>| {
            let mut bound: Vec<_> = passes.iter().map(|&id| self.bind(id, &batch.params)).collect();
            self.tick_through(&tile, &ticks, |is_redraw| {
                bound
                    .iter_mut()
                    .filter(|pass| is_redraw || !pass.is_redraw)
                    .for_each(|pass| pass.run_replicas(&tile));
            })
        };
        let are_over = self.pool.install(|| match self.atomics {
            Atomics::Shared => together(),
            Atomics::Exclusive => self.tiles(batch.replicas).map(alone).reduce(|| true, |a, b| a & b),
        });
        let fault = self.kernels.layout.header.fault;
        if self.read(Table::Headers.into(), fault..fault + 1)?[0] != 0 {
            let message = "a program returned THINKING with steps left in its slice; \
                           return it only after `slice_steps()` steps, or when the scratch is taken";
            return Err(crate::Error::input("--agent", message));
        }
        Ok(are_over)
    }

    fn read(&self, buffer: Buffer, words: Range<usize>) -> Result<Cow<'_, [u32]>> {
        let words = &self.buffers[buffer.0][words];
        // SAFETY: `AtomicU32` is laid out as `u32`, and kernels run only under `&mut self`, so nothing
        // writes while this borrow lasts.
        Ok(Cow::Borrowed(unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), words.len()) }))
    }

    fn write(&mut self, buffer: Buffer, first_word: usize, words: &[u32]) {
        for (stored, &word) in self.buffers[buffer.0][first_word..][..words.len()].iter_mut().zip(words) {
            *stored.get_mut() = word;
        }
    }
}

/// Untouched pages of a zeroed allocation cost nothing, which matters for scratch.
fn zeroed(words: usize) -> Box<[AtomicU32]> {
    // SAFETY: zero is a valid `AtomicU32`.
    unsafe { Box::new_zeroed_slice(words).assume_init() }
}

struct Bound<'a> {
    code: &'a Compiled,
    bindings: [Binding; 1 + Table::ALL.len()],
    params: Params,
    width: u32,
    is_redraw: bool,
}

impl Bound<'_> {
    fn run_replicas(&mut self, replicas: &Range<u32>) {
        self.run(replicas.start * self.width..replicas.end * self.width);
    }

    fn run(&mut self, invocations: Range<u32>) {
        self.bindings[0] = Binding { words: (&raw mut self.params).cast(), len: size_of::<Params>() / 4 };
        // SAFETY: the buffers are sized from the kernels' own layout for at least these replicas, and only
        // the engine's accessors, which keep to that layout, can index them (`kernel::access`). A thread
        // has its own scratch slot, and either its own replicas or real atomics.
        unsafe { self.code.run(&self.bindings, invocations) }
    }
}
