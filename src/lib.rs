//! Percepta runs agent programs through worlds, on a GPU or the CPU, with the same bits on each.

pub mod backend;
mod error;
pub mod scenario;

pub use error::{Error, Result};
