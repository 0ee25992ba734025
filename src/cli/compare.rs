//! `percepta compare`

use std::path::PathBuf;

use serde_json::json;

use super::progress::Progress;
use super::{DeviceOptions, Output};
use crate::backend::Device;
use crate::study::compare::{self, Comparison, Folder, Plan, Shard, Study};
use crate::{Error, Result, report};

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    study: Study,
    /// Run the study in this file, instead of one that options describe
    #[arg(long = "study", value_name = "FILE")]
    study_file: Option<PathBuf>,
    /// Write the study to this file, and run nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["out", "shard"])]
    save_study: Option<PathBuf>,
    /// Write tables, figures and report.html in this folder; the same command resumes there
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run only the I-th of N shares of the environments, for `percepta merge` to join
    #[arg(long, value_name = "I/N", requires = "out")]
    shard: Option<Shard>,
    #[command(flatten)]
    device: DeviceOptions,
}

pub(super) fn execute(options: Options) -> Result<Output> {
    let plan = Plan::new(match &options.study_file {
        None => options.study,
        Some(file) if options.study == Study::default() => Study::load(file)?,
        Some(_) => {
            return Err(Error::input(
                "--study",
                "the file holds the whole study; put the other options in it",
            ));
        }
    })
    .map_err(|error| match (error, &options.study_file) {
        // The file's values go through the options of the same names.
        (Error::Input { place, message }, Some(file)) if place.starts_with("--") => {
            Error::input(format!("{}, `{}`", file.display(), &place[2..]), message)
        }
        (error, _) => error,
    })?;
    let environments = plan.environments();
    if let Some(file) = &options.save_study {
        plan.study().save(file)?;
        let text = format!("Saved. Run it with: percepta compare --study {}", file.display());
        return Ok(Output::new(text, &json!({ "environments": environments })));
    }
    let device = Device::choose(options.device.backend, options.device.threads(), &plan.first_run()?)?;
    let folder = options.out.map(|path| Folder::create(&path, &plan, options.shard.is_some())).transpose()?;
    let progress = &mut Progress::new("comparing");
    if let (Some(shard), Some(folder)) = (options.shard, &folder) {
        compare::run_shard(&plan, shard, &device, folder, progress)?;
        let finished = shard.size(environments);
        let text = format!(
            "This shard's {finished} of {environments} environments are in {}. Join the shards with \
             `percepta merge`.",
            folder.path().display()
        );
        return Ok(Output::new(text, &json!({ "shard": shard, "finished": finished, "of": environments })));
    }
    present(compare::compare(&plan, &device, folder.as_ref(), progress)?, folder.as_ref())
}

/// Writes the folder's report, if there is a folder, and prints the comparison.
pub(super) fn present(comparison: Comparison, folder: Option<&Folder>) -> Result<Output> {
    let mut text = report::comparison_text(&comparison);
    if let Some(folder) = folder {
        let page = report::write_comparison(folder, &comparison)?;
        text += &format!("\n\nFigures and all pairs: {}", page.display());
    }
    Ok(Output::streamed(text, comparison))
}
