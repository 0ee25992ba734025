//! `percepta run`

use std::path::PathBuf;

use super::progress::Progress;
use super::{DeviceOptions, Output};
use crate::backend::Device;
use crate::scenario::{self, Overrides};
use crate::{Result, report, study};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A built-in scenario (see `percepta list`) or a .toml file
    scenario: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    device: DeviceOptions,
    /// Also write run.json and score_over_time.csv in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn execute(options: &Options) -> Result<Output> {
    let scenario = scenario::load(&options.scenario, &options.overrides)?;
    let device = Device::choose(options.device.backend, options.device.threads(), &scenario)?;
    let write = options.out.as_deref().map(report::write_run).transpose()?;
    let run = study::run(&scenario, &device, &mut Progress::new(&scenario.name))?;
    write.map_or(Ok(()), |write| write(&run))?;
    Ok(Output::new(report::run_table(&run), &run))
}
