//! `percepta classify`

use super::{DeviceOptions, Output};
use crate::backend::{Choice, Device};
use crate::scenario::{self, Overrides, limits};
use crate::{Result, report, study};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A built-in scenario (see `percepta list`) or a .toml file
    scenario: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    device: DeviceOptions,
    /// Also write classification.json in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<std::path::PathBuf>,
    /// Probe only this replica, to replay a witness
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..i64::from(limits::REPLICAS)))]
    replay: Option<u32>,
}

pub(super) fn execute(options: &Options) -> Result<Output> {
    let scenario = scenario::load(&options.scenario, &options.overrides)?;
    // Probes are small and go back and forth to the host, which suits no GPU.
    let device = match options.device.backend {
        Choice::Gpu => Device::gpu()?,
        Choice::Auto | Choice::Cpu => Device::cpu(options.device.threads())?,
    };
    let classification = match options.replay {
        Some(replica) => study::classify_replica(&scenario, &device, replica)?,
        None => study::classify(&scenario, &device)?,
    };
    Output::new(report::classification_text(&classification), &classification)
        .saved(options.out.as_deref(), "classification.json")
}
