//! Experiments on simulations, and their statistics.

mod estimate;
mod run;

pub use estimate::{Estimate, Moments};
pub use run::{Endings, MapSummary, Observer, PopulationResult, Run, Sample, Seconds, run, run_in_batches};
