//! One replica's drawable state, copied out of a simulation.

use std::sync::Arc;

use wgpu::BufferUsages;

use crate::backend::gpu::Gpu;
use crate::kernel::{Layout, Table};
use crate::sim::Simulation;
use crate::{Error, Result};

/// One replica's walls, facts and agents at a tick, in GPU buffers of its own. Clones share them.
#[derive(Debug, Clone)]
pub struct Frame {
    pub tick: u32,
    /// Counted from the start of the run, not of the batch.
    pub replica: u32,
    pub(super) layout: Arc<Layout>,
    /// The fixed planes, then the changing ones.
    pub(super) planes: wgpu::Buffer,
    /// The agents' rows, in parts that each fit a binding and a dispatch.
    pub(super) agents: Arc<[wgpu::Buffer]>,
}

impl Frame {
    /// Copies a replica as it is now, and leaves the simulation as it was. If that runs on a clone of
    /// `gpu` the copy stays on the device; otherwise it is an upload.
    pub fn capture(simulation: &Simulation, replica_in_batch: usize, gpu: &Gpu) -> Result<Self> {
        let engine = simulation.engine();
        let layout = engine.layout();
        let replica = engine.replicas().nth(replica_in_batch).ok_or_else(|| {
            let message = format!("the batch holds only {}; choose one of them", engine.replicas().len());
            Error::input(format!("replica {replica_in_batch}"), message)
        })?;
        let buffer = |words| gpu.buffer(words, BufferUsages::STORAGE | BufferUsages::COPY_DST);

        let fixed_words = layout.fixed_planes.len() * layout.plane_words;
        if fixed_words + layout.planes_words > binding_words(gpu) {
            let message = format!("the map is too large for {} to draw; use a smaller one", gpu.info.name);
            return Err(Error::input(&engine.scenario.places.map, message));
        }
        let planes = buffer(fixed_words + layout.planes_words);
        engine.copy_to(gpu, (Table::Terrain.into(), 0..fixed_words), (&planes, 0))?;
        let changing = replica_in_batch * layout.planes_words..(replica_in_batch + 1) * layout.planes_words;
        engine.copy_to(gpu, (Table::Planes.into(), changing), (&planes, fixed_words))?;

        let row_words = layout.agent.words;
        let most_rows = (gpu.cuts.binding_bytes / 4 / row_words).clamp(1, 1 << 20);
        let part = |first: usize| {
            let start = (replica_in_batch * layout.agents + first) * row_words;
            let words = most_rows.min(layout.agents - first) * row_words;
            let rows = buffer(words);
            engine.copy_to(gpu, (Table::Agents.into(), start..start + words), (&rows, 0)).map(|()| rows)
        };
        let agents = (0..layout.agents).step_by(most_rows).map(part).collect::<Result<_>>()?;
        Ok(Self { tick: simulation.clock().tick, replica, layout: Arc::new(layout.clone()), planes, agents })
    }
}

pub(super) fn binding_words(gpu: &Gpu) -> usize {
    let limits = gpu.device.limits();
    (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / 4) as usize
}
