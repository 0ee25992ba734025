//! Percepta runs agent programs through worlds, on a GPU or the CPU, with the same bits on each.
//!
//! Load a [`scenario`], open a [`backend::Device`], and either hand both to [`study::run`] or step a
//! [`sim::Simulation`] yourself.
//!
//! ```
//! use percepta::{backend::Device, scenario, study};
//!
//! let scenario = scenario::load("vacuum-two-squares", &Default::default())?;
//! let run = study::run(&scenario, &Device::cpu(None)?, &mut ())?;
//! assert_eq!(run.results[0].score.mean, 1999.25);
//! # Ok::<(), percepta::Error>(())
//! ```

pub mod backend;
pub mod cli;
mod error;
pub mod kernel;
pub mod report;
pub mod scenario;
pub mod session;
pub mod sim;
pub mod study;
pub mod view;
#[cfg(feature = "viewer")]
pub mod viewer;

pub use bevy_ecs;
pub use error::{Error, Result};
