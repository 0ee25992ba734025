//! `percepta merge`

use std::path::PathBuf;

use super::Output;
use crate::study::compare::{self, Folder};
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The folders that the shards wrote
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// Write the whole in this folder [default: the shards' own, if they shared one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn execute(options: &Options) -> Result<Output> {
    let ((Some(out), _) | (None, [out])) = (&options.out, options.shards.as_slice()) else {
        return Err(Error::input("--out", "it is missing; name a folder for the merged results"));
    };
    let folder = Folder::merge(&options.shards, out)?;
    super::compare::present(compare::open(&folder)?, Some(&folder))
}
