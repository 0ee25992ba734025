//! `percepta replay`

use std::path::PathBuf;

use serde_json::json;

use super::{DeviceOptions, Output};
use crate::Result;
use crate::backend::Device;
use crate::report::text;
use crate::session::SavedRun;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A run that the visualiser saved
    file: PathBuf,
    #[command(flatten)]
    device: DeviceOptions,
}

pub(super) fn execute(options: &Options) -> Result<Output> {
    let saved = SavedRun::read(&options.file)?;
    let one_replica = crate::scenario::Scenario { replicas: 1, ticks: saved.tick, ..saved.recipe.load()? };
    let mut timeline =
        saved.replay(&Device::choose(options.device.backend, options.device.threads(), &one_replica)?)?;
    let (again, sample) = (SavedRun::of(&timeline)?, timeline.measure()?);
    let scores = || timeline.cast().labels.iter().zip(sample.values.iter().map(|values| values[0]));
    let rows = scores().map(|(label, score)| vec![label.clone(), text::number(score)]);
    let matches = again == saved;
    let verdict = match matches {
        true => "as it was saved".to_owned(),
        false => format!("but {} was saved; the run's files, or Percepta, have changed since", saved.digest),
    };
    let table = text::table(vec!["agent".into(), "score".into()], rows, 1);
    let text = format!("{table}\n\ndigest {} at tick {}, {verdict}", again.digest, again.tick);
    let results: Vec<_> = scores().map(|(agent, score)| json!({ "agent": agent, "score": score })).collect();
    let data = json!({ "tick": again.tick, "digest": again.digest, "matches": matches, "results": results });
    Ok(Output { succeeded: matches, ..Output::new(text, &data) })
}
