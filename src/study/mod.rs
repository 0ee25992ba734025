//! Experiments on simulations, and their statistics.

mod classify;
pub mod compare;
mod estimate;
mod run;
mod self_test;
mod speed;
pub mod statistics;

pub use classify::{Classification, Verdict, classify, classify_replica};
pub use estimate::{Estimate, Moments};
pub use run::{Endings, MapSummary, Observer, PopulationResult, Run, Sample, Seconds, run, run_in_batches};
pub use self_test::{Check, SelfTest};
pub use speed::{Speed, speed};
