//! The resource that owns the back end, and reads its buffers row by row.

use std::ops::Range;

use bevy_ecs::prelude::*;

use crate::Result;
use crate::backend::gpu::Gpu;
use crate::backend::{Backend, Batch};
use crate::kernel::{self, Buffer, Layout, Params, PassId, Stage, Table};
use crate::scenario::Scenario;

/// Buffers are read in pieces, so that a GPU's state is never on the host a second time.
const READ_WORDS: usize = 4 << 20;

#[derive(Resource)]
pub struct Engine {
    pub scenario: Scenario,
    pub(super) backend: Box<dyn Backend>,
    pub(super) batch: Batch,
    is_used: bool,
}

impl Engine {
    pub(super) fn new(scenario: &Scenario, backend: Box<dyn Backend>) -> Self {
        let batch = Batch { replicas: 0, params: Params::new(scenario.seed, 0) };
        Self { scenario: scenario.clone(), backend, batch, is_used: false }
    }

    pub(super) fn start(&mut self, replicas: Range<u32>) -> Result<()> {
        self.batch = Batch {
            replicas: replicas.len() as u32,
            params: Params::new(self.scenario.seed, replicas.start),
        };
        let mut passes = Vec::new();
        if self.is_used {
            self.backend.clear();
        } else {
            self.backend.write(Table::Terrain.into(), 0, &kernel::terrain(&self.scenario, self.layout()));
            passes.extend(self.passes(Stage::Prepare));
            self.is_used = true;
        }
        passes.extend(self.passes(Stage::Open).chain(self.passes(Stage::Generate)));
        self.backend.execute(&passes, self.batch)
    }

    pub(super) fn passes(&self, stage: Stage) -> impl Iterator<Item = PassId> {
        self.backend.kernels().stage(stage)
    }

    /// Has every agent perceive and choose, without the tick going on. Restore a snapshot afterwards.
    pub(crate) fn only_think(&mut self) -> Result<()> {
        let passes: Vec<_> = self.passes(Stage::Think).collect();
        self.backend.execute(&passes, self.batch)
    }

    /// Runs a tick as far as its measuring, so that no redraw hides what the actions did. Restore a snapshot
    /// afterwards.
    pub(crate) fn only_act(&mut self) -> Result<()> {
        let turn = [Stage::Think, Stage::Claim, Stage::Commit].repeat(1 + self.backend.kernels().retries());
        let stages = turn.into_iter().chain([Stage::Measure]);
        let passes: Vec<_> = stages.flat_map(|stage| self.passes(stage)).collect();
        self.backend.execute(&passes, self.batch)
    }

    /// Swaps the sensor stream and the transition stream for others. Zero is the scenario's own.
    pub(crate) fn salt_streams(&mut self, sensor: u32, transition: u32) {
        (self.batch.params.sensor_salt, self.batch.params.transition_salt) = (sensor, transition);
    }

    /// A constant of a population's program.
    pub(crate) fn constant(&self, population: usize, name: &str) -> usize {
        self.backend.kernels().modules[population + 1].constant(name) as usize
    }

    pub fn layout(&self) -> &Layout {
        &self.backend.kernels().layout
    }

    /// The numbers of the replicas in the batch.
    pub fn replicas(&self) -> Range<u32> {
        self.batch.params.first_replica..self.batch.params.first_replica + self.batch.replicas
    }

    /// The size of all buffers.
    pub fn bytes(&self) -> usize {
        self.backend.bytes()
    }

    /// Whether a world or program computes with `f32`, so that another device may give other results.
    pub fn uses_floats(&self) -> bool {
        self.backend.kernels().uses_floats()
    }

    /// Copies words into `target` from `first_word` on. They pass through the host only if the
    /// simulation does not run on `gpu`.
    pub(crate) fn copy_to(
        &self,
        gpu: &Gpu,
        (buffer, words): (Buffer, Range<usize>),
        (target, first_word): (&wgpu::Buffer, usize),
    ) -> Result<()> {
        let mut offset = 4 * first_word as u64;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if let Some(pieces) = self.backend.resident(gpu, buffer, words.clone()) {
            for piece in pieces {
                let size = piece.size();
                encoder.copy_buffer_to_buffer(piece.buffer(), piece.offset(), target, offset, size);
                offset += size;
            }
        } else {
            gpu.queue.write_buffer(target, offset, bytemuck::cast_slice(&self.backend.read(buffer, words)?));
        }
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Calls `visit(replica in the batch, row within the replica, words)` for all the rows of a buffer.
    pub fn for_each_row(
        &self,
        buffer: Buffer,
        row_words: usize,
        mut visit: impl FnMut(usize, usize, &[u32]),
    ) -> Result<()> {
        let Some(replica_rows) = self.layout().replica_words(buffer).checked_div(row_words) else {
            return Ok(());
        };
        let rows = replica_rows * self.batch.replicas as usize;
        let piece = (READ_WORDS / row_words).max(1);
        let (mut replica, mut index) = (0, 0);
        for first in (0..rows).step_by(piece) {
            let words = self.backend.read(buffer, first * row_words..rows.min(first + piece) * row_words)?;
            for row in words.chunks_exact(row_words) {
                visit(replica, index, row);
                (replica, index) =
                    if index + 1 == replica_rows { (replica + 1, 0) } else { (replica, index + 1) };
            }
        }
        Ok(())
    }
}
