//! The wgpu back end.

mod adapter;
mod pipelines;
mod storage;

use std::borrow::Cow;
use std::ops::Range;

pub use adapter::{Cuts, Gpu, adapters};
use pipelines::{Dispatch, Pipelines, WORKGROUP_SIZE};
use storage::Storage;

use super::{Backend, Batch, ends_episode, episode_length, memory};
use crate::Result;
use crate::kernel::{Banks, Buffer, Kernels, Params, PassId, Stage, Table, Target};
use crate::scenario::Scenario;

/// wgpu cannot say how much memory a device has, so batches keep to what any has.
const BATCH_BYTES: usize = 1 << 30;
/// Operating systems reset a device whose submission runs for a few seconds.
const SUBMISSION_INVOCATIONS: usize = 1 << 24;
const SUBMISSION_DISPATCHES: usize = 2048;
/// Extra rounds for replicas that are thinking, so that a readback is not needed after each.
/// A software adapter reads back for nothing, and pays for idle invocations in full.
const LEAST_STALLED_ROUNDS: u32 = 4;

pub(super) struct GpuBackend {
    gpu: Gpu,
    kernels: Kernels,
    storage: Storage,
    pipelines: Pipelines,
    /// Scratch slots, for each population.
    slots: Vec<u32>,
    capacity: u32,
    episode_length: u32,
}

impl GpuBackend {
    pub fn new(gpu: &Gpu, scenario: &Scenario, batch: Option<u32>) -> Result<Self> {
        let mut kernels = Kernels::assemble(scenario, &Target { on_gpu: true, ..Target::default() })?;
        let layout = &kernels.layout;
        let shift = (gpu.cuts.binding_bytes / 4).ilog2().min(31);
        let bank_words = 1 << shift;
        let wanted = batch.map_or(BATCH_BYTES / layout.replica_bytes(), |batch| batch as usize);
        let capacity = memory::batch_size(scenario, &kernels, wanted, bank_words);
        let pool_words = (gpu.cuts.scratch_bytes / 4).min(bank_words);
        let slots: Vec<_> = (layout.populations.iter())
            .map(|own| {
                pool_words
                    .checked_div(own.slot_words)
                    .unwrap_or(usize::MAX)
                    .clamp(1, own.count * capacity as usize)
            })
            .collect();
        let words = layout.buffer_words(capacity as usize, |population| slots[population]);
        let available = if gpu.info.device_type == wgpu::DeviceType::DiscreteGpu {
            usize::MAX
        } else {
            memory::available_bytes()
        };
        memory::check_fits(scenario, &words, available)?;

        let banks = Banks { shift, counts: words.iter().map(|words| words.div_ceil(bank_words)).collect() };
        let bindings =
            |population| Table::ALL.iter().map(|table| banks.count(table.of(Some(population)))).sum();
        let needed: usize = (0..slots.len()).map(bindings).max().unwrap_or(0);
        let allowed = gpu.device.limits().max_storage_buffers_per_shader_stage as usize;
        if needed > allowed {
            let how = format!(
                "needs {needed} buffers, and {} binds {allowed} (--backend cpu has no such limit)",
                gpu.info.name
            );
            return Err(memory::too_large(scenario, &how));
        }
        if needed > Table::ALL.len() {
            kernels = Kernels::assemble(scenario, &Target { on_gpu: true, banks, inspects: false })?;
        }
        let storage = Storage::new(gpu, &words, bank_words);
        gpu.finish()
            .map_err(|_| memory::too_large(scenario, &format!("does not fit on {}", gpu.info.name)))?;
        let pipelines = Pipelines::new(gpu, &kernels, &storage);
        gpu.finish()?;
        let slots = slots.into_iter().map(|slots| slots as u32).collect();
        Ok(Self {
            gpu: gpu.clone(),
            kernels,
            storage,
            pipelines,
            slots,
            capacity,
            episode_length: episode_length(scenario),
        })
    }

    /// Cuts passes into dispatches that the device accepts, and in which no two agents share a slot.
    fn dispatches(&self, passes: &[PassId], batch: Batch) -> Vec<Dispatch> {
        let mut dispatches = Vec::new();
        for (&id, pass) in passes.iter().map(|id| (id, &self.kernels.passes[*id])) {
            let invocations = pass.width * if pass.stage == Stage::Prepare { 1 } else { batch.replicas };
            let mut most = self.gpu.cuts.workgroups * WORKGROUP_SIZE;
            if let (Stage::Think, Some(population)) = (pass.stage, pass.population) {
                most = most.min(self.slots[population]);
            }
            let module = &self.kernels.modules[pass.module()];
            let outcomes = module.constant("ACTIONS") * module.find_constant("OUTCOMES").unwrap_or(1);
            let slice = (self.gpu.cuts.slice_outcomes / outcomes.max(1)).max(1);
            for round in 0..pass.rounds {
                dispatches.extend((0..invocations).step_by(most as usize).map(|first| Dispatch {
                    pass: id,
                    params: Params {
                        first,
                        count: most.min(invocations - first),
                        round,
                        slice,
                        ..batch.params
                    },
                }));
            }
        }
        dispatches
    }

    fn submit(&self, dispatches: &[Dispatch], order: impl Iterator<Item = usize>) -> Result<()> {
        let mut order = order.peekable();
        while order.peek().is_some() {
            let mut invocations = 0;
            let part = std::iter::from_fn(|| {
                let index = order.next_if(|_| invocations < SUBMISSION_INVOCATIONS)?;
                invocations += dispatches[index].params.count as usize;
                Some(index)
            });
            self.pipelines.submit(&self.gpu, &self.storage, dispatches, part.take(SUBMISSION_DISPATCHES));
            // Unbounded, the queue would hold every command of a long run.
            self.gpu.finish()?;
        }
        Ok(())
    }

    /// The tick of the replica that is furthest behind, or `None` if all are over.
    fn slowest_tick(&self, replicas: u32) -> Result<Option<u32>> {
        let header = self.kernels.layout.header;
        let headers = self.read(Table::Headers.into(), 0..replicas as usize * header.words)?;
        if headers[header.fault] != 0 {
            return Err(self
                .gpu
                .failed("its driver cut a loop short, as software Vulkan does after 65,535 turns"));
        }
        Ok(headers.chunks(header.words).filter(|row| row[header.over] == 0).map(|row| row[header.tick]).min())
    }
}

impl Backend for GpuBackend {
    fn kernels(&self) -> &Kernels {
        &self.kernels
    }

    fn capacity(&self) -> u32 {
        self.capacity
    }

    fn bytes(&self) -> usize {
        self.storage.bytes()
    }

    fn clear(&mut self) {
        let layout = &self.kernels.layout;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for buffer in layout.buffers().filter(|&buffer| layout.replica_words(buffer) > 0) {
            self.storage.banks(buffer).iter().for_each(|bank| encoder.clear_buffer(bank, 0, None));
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn execute(&mut self, passes: &[PassId], batch: Batch) -> Result<()> {
        let dispatches = self.dispatches(passes, batch);
        self.submit(&dispatches, 0..dispatches.len())?;
        self.slowest_tick(1).map(drop)
    }

    fn advance(&mut self, passes: &[PassId], mut batch: Batch, ticks: Range<u32>) -> Result<bool> {
        batch.params.until = ticks.end;
        let dispatches = self.dispatches(passes, batch);
        let can_stall = self.kernels.can_stall;
        let (mut slowest, mut rounds) = (ticks.start, ticks.len() as u32);
        loop {
            // Where replicas keep their own clocks, only they know when a redraw is due.
            let is_needed = |tick, dispatch: &Dispatch| {
                can_stall
                    || ends_episode(self.episode_length, tick)
                    || !self.kernels.passes[dispatch.pass].stage.is_redraw()
            };
            let order = (slowest..slowest + rounds).flat_map(|tick| {
                dispatches
                    .iter()
                    .enumerate()
                    .filter(move |(_, dispatch)| is_needed(tick, dispatch))
                    .map(|(index, _)| index)
            });
            self.submit(&dispatches, order)?;
            match self.slowest_tick(batch.replicas)? {
                None => return Ok(true),
                Some(tick) if tick == ticks.end => return Ok(false),
                Some(tick) if can_stall && tick < ticks.end => slowest = tick,
                Some(tick) => {
                    return Err(self.gpu.failed(&format!("it reached tick {tick}, not {}", ticks.end)));
                }
            }
            rounds = (ticks.end - slowest).max(if self.gpu.is_software() { 1 } else { LEAST_STALLED_ROUNDS });
        }
    }

    fn read(&self, buffer: Buffer, words: Range<usize>) -> Result<Cow<'_, [u32]>> {
        self.storage.read(&self.gpu, buffer, words).map(Cow::Owned)
    }

    fn write(&mut self, buffer: Buffer, first_word: usize, words: &[u32]) {
        self.storage.write(&self.gpu, buffer, first_word, words);
    }

    fn resident(&self, gpu: &Gpu, buffer: Buffer, words: Range<usize>) -> Option<Vec<wgpu::BufferSlice<'_>>> {
        let pieces = self.storage.pieces(buffer, words);
        let slices = pieces.map(|(bank, words)| bank.slice(4 * words.start as u64..4 * words.end as u64));
        self.gpu.is_same(gpu).then(|| slices.collect())
    }
}
