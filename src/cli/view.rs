//! `percepta view`, which is also `percepta` alone.

use std::path::Path;

use super::{DeviceOptions, Output};
use crate::scenario::Overrides;
use crate::session::{Command, Recipe, SavedRun};
use crate::{Error, Result, viewer};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A built-in scenario (see `percepta list`), a .toml file, or a saved run
    #[arg(default_value = viewer::OPENING_SCENARIO)]
    scenario: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    device: DeviceOptions,
    /// The replica to watch
    #[arg(long, value_name = "N", default_value_t = 0)]
    replica: u32,
    /// Give each population a copy of the world, side by side
    #[arg(long)]
    race: bool,
    /// Close after this long, and print how long frames took
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u16).range(1..))]
    time_frames: Option<u16>,
}

pub(super) fn execute(options: Options) -> Result<Output> {
    let Options { scenario, overrides, device, replica, race, time_frames } = options;
    // Bad input is refused here, before there is a window.
    let (first, headless) = if viewer::is_saved_run(Path::new(&scenario)) {
        if overrides != Overrides::default() || replica != 0 || race {
            return Err(Error::input(scenario, "a saved run holds its own options; remove the others"));
        }
        SavedRun::read(Path::new(&scenario))?.recipe.load()?;
        (Command::OpenSaved(scenario.clone().into()), format!("replay {scenario}"))
    } else {
        let recipe = Recipe { replica, race, ..Recipe::new(&scenario, overrides) };
        recipe.load()?;
        let finite = if scenario == viewer::OPENING_SCENARIO { "vacuum" } else { &scenario };
        (Command::Open(Box::new(recipe)), format!("run {finite}"))
    };
    let limit = time_frames.map(|seconds| std::time::Duration::from_secs(seconds.into()));
    let times = viewer::run(first, device.backend, device.threads(), limit).map_err(|error| match error {
        Error::Backend(cause) => Error::Backend(format!("{cause}\nWithout a window: percepta {headless}")),
        other => other,
    })?;
    Ok(Output::new(limit.map(|_| times.to_string()).unwrap_or_default(), &times))
}
