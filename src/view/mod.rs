//! Draws any world from its manifest, with wgpu and no window.
//!
//! The thread that owns a [`Simulation`](crate::sim::Simulation) captures a [`Frame`], and may send it to
//! another. A [`Renderer`] is shown each new frame once, and draws the latest as often as the
//! [`Camera`] or the [`Style`] changes.
//!
//! ```no_run
//! use percepta::backend::{Device, gpu::Gpu};
//! use percepta::view::{Camera, Frame, Renderer, Style};
//!
//! let scenario = percepta::scenario::load("vacuum", &Default::default())?;
//! let gpu = Gpu::open(false)?;
//! let mut simulation = percepta::sim::Simulation::new(&scenario, &Device::Gpu(gpu.clone()))?;
//! let mut renderer = Renderer::new(&gpu, &scenario)?;
//! simulation.advance(100)?;
//! renderer.show(&Frame::capture(&simulation, 0, &gpu)?);
//! let camera = Camera::fit(&scenario.map, [800.0, 600.0]);
//! let image = renderer.image(&camera, &Style::default(), [800, 600])?;
//! # Ok::<(), percepta::Error>(())
//! ```

mod camera;
mod caption;
mod files;
mod frame;
mod legend;
mod pipelines;
mod renderer;
mod scene;
mod style;
mod timing;

pub use camera::Camera;
pub use caption::Caption;
pub use files::{GifWriter, write_png};
pub use frame::Frame;
pub use legend::{LegendEntry, Shape, Subject, legend};
pub use renderer::Renderer;
pub use style::{Style, Theme};
pub use timing::{FrameTimes, frame_times};
