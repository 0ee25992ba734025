//! Experiments on simulations, and their statistics.

pub mod compare;
mod estimate;
mod run;
pub mod statistics;

pub use estimate::{Estimate, Moments};
pub use run::{Endings, MapSummary, Observer, PopulationResult, Run, Sample, Seconds, run, run_in_batches};
