//! How long frames take.

use std::time::Instant;

use serde::Serialize;

use super::{Camera, Frame, Renderer, Style};
use crate::Result;
use crate::backend::Device;
use crate::backend::gpu::Gpu;
use crate::scenario::Scenario;
use crate::sim::Simulation;

const FRAMES: usize = 9;
const CLOSE_PIXELS_PER_CELL: f32 = 16.0;

/// Medians, in milliseconds of wall time until the adapter has finished.
#[derive(Debug, Clone, Serialize)]
pub struct FrameTimes {
    pub world: String,
    pub agents: u32,
    /// Capturing a frame and showing it, which is needed once for each new state.
    pub take_ms: f64,
    pub whole_map_ms: f64,
    pub close_up_ms: f64,
    /// The part of drawing the whole map for which the caller waits.
    pub host_ms: f64,
}

/// Times pictures of `size`, drawn on `gpu`, of the first ticks of a replica that runs on `device`.
pub fn frame_times(scenario: &Scenario, device: &Device, gpu: &Gpu, size: [u32; 2]) -> Result<FrameTimes> {
    let mut simulation = Simulation::compile(scenario, device, Some(1))?;
    simulation.start(0..1)?;
    let mut renderer = Renderer::new(gpu, scenario)?;
    let whole = Camera::fit(&scenario.map, size.map(|side| side as f32));
    let close = Camera { pixels_per_cell: CLOSE_PIXELS_PER_CELL, ..whole };
    let milliseconds = |start: Instant| 1e3 * start.elapsed().as_secs_f64();
    let mut samples = Vec::new();
    for _ in 0..FRAMES {
        simulation.advance(1)?;
        let start = Instant::now();
        renderer.show(&Frame::capture(&simulation, 0, gpu)?);
        gpu.finish()?;
        let take = milliseconds(start);
        let mut draw = |camera| {
            let start = Instant::now();
            renderer.draw(camera, &Style::default(), size);
            let host = milliseconds(start);
            gpu.finish().map(|()| (milliseconds(start), host))
        };
        let ((whole_map, host), (close_up, _)) = (draw(&whole)?, draw(&close)?);
        samples.push([take, whole_map, close_up, host]);
    }
    let [take_ms, whole_map_ms, close_up_ms, host_ms] = std::array::from_fn(|column| {
        samples.sort_by(|a, b| a[column].total_cmp(&b[column]));
        samples[FRAMES / 2][column]
    });
    Ok(FrameTimes {
        world: scenario.world.name.clone(),
        agents: scenario.agents(),
        take_ms,
        whole_map_ms,
        close_up_ms,
        host_ms,
    })
}
