//! `percepta reproduce`

use std::path::PathBuf;

use super::progress::Progress;
use super::{DeviceOptions, Output};
use crate::backend::Device;
use crate::study::compare::{self, Folder};
use crate::{Result, report};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A folder that `percepta compare --out` or `percepta merge` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    device: DeviceOptions,
}

pub(super) fn execute(Options { folder, device }: &Options) -> Result<Output> {
    let choose = |scenario: &_| Device::choose(device.backend, device.threads(), scenario);
    let found = compare::reproduce(&Folder::open(folder)?, choose, &mut Progress::new("reproducing"))?;
    Ok(Output { succeeded: found.reproduced, ..Output::new(report::reproduction_text(&found), &found) })
}
