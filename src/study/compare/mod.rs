//! Comparisons: each program alone on the same replicas, over many environments.
//!
//! A [`Study`] says what to compare, a [`Plan`] numbers its environments, and [`compare`] runs them. With a
//! [`Folder`], each run is stored as it ends and is never run twice; [`open`] reads one back.
//!
//! ```
//! use percepta::backend::Device;
//! use percepta::study::compare::{Plan, Study, compare};
//!
//! let plan = Plan::new(Study { scenarios: vec!["vacuum-two-squares".into()], ..Study::default() })?;
//! let comparison = compare(&plan, &Device::cpu(None)?, None, &mut ())?;
//! assert_eq!(comparison.environments[0].results.len(), 5);
//! # Ok::<(), percepta::Error>(())
//! ```

mod aggregate;
mod axes;
mod execute;
mod folder;
mod manifest;
mod plan;
mod record;
mod results;
mod sensitivity;
mod shard;
mod study;
mod summary;
mod sweep;
mod verdict;

pub use aggregate::{Aggregate, AggregatePair, AggregateResult};
pub use axes::AxisEffect;
pub use folder::{Folder, Staged};
pub use manifest::{Fingerprint, Mismatch, Reproduction, reproduce, write_manifest};
pub use plan::Plan;
pub use record::{Description, Finished, Outcome, Timing};
pub use results::{Comparison, Cost, Environment, Pair, ProgramResult, TimeSpent};
pub use sensitivity::Robustness;
pub use shard::Shard;
pub use study::Study;
pub use verdict::GoodEnough;

use super::Observer;
use crate::Result;
use crate::backend::Device;
use summary::Summary;

/// Runs what the folder lacks, or everything. An error from `observer` cancels the comparison.
pub fn compare(
    plan: &Plan,
    device: &Device,
    folder: Option<&Folder>,
    observer: &mut dyn Observer,
) -> Result<Comparison> {
    let mut summary = Summary::new(plan.study(), plan.common_agents());
    execute::each(plan, Shard::WHOLE, device, folder, observer, |finished| {
        summary.add(finished);
        Ok(())
    })?;
    Ok(summary.finish())
}

/// Runs one shard into a folder, for [`Folder::merge`] to join with the others.
pub fn run_shard(
    plan: &Plan,
    shard: Shard,
    device: &Device,
    folder: &Folder,
    observer: &mut dyn Observer,
) -> Result<()> {
    execute::each(plan, shard, device, Some(folder), observer, |_| Ok(()))
}

/// The comparison in a finished folder. Nothing is run, and no scenario file is read.
pub fn open(folder: &Folder) -> Result<Comparison> {
    let mut summary = Summary::new(folder.study(), folder.common_agents());
    for finished in folder.environments() {
        summary.add(finished?);
    }
    Ok(summary.finish())
}
