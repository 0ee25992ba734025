//! The file that holds a watched run.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Recipe, Timeline};
use crate::backend::Device;
use crate::{Error, Result, scenario};

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedRun {
    /// The version of this format.
    percepta_run: u32,
    pub tick: u32,
    /// Of the state at that tick.
    pub digest: String,
    pub recipe: Recipe,
}

/// The part that every version has.
#[derive(Deserialize)]
struct Version {
    percepta_run: u32,
}

impl SavedRun {
    pub fn of(timeline: &Timeline) -> Result<Self> {
        let digest = format!("{:016x}", timeline.digest()?);
        Ok(Self {
            percepta_run: VERSION,
            tick: timeline.tick(),
            digest,
            recipe: Recipe::clone(timeline.recipe()),
        })
    }

    pub fn read(path: &Path) -> Result<Self> {
        let source = scenario::read_source(path)?;
        let malformed = |error: serde_json::Error| {
            let message = format!("this is no saved run: {error}; give a file that the visualiser saved");
            Error::input(source.place(error.line().max(1)), message)
        };
        let Version { percepta_run: version } = serde_json::from_str(&source.text).map_err(malformed)?;
        if version != VERSION {
            let message = format!(
                "it is of version {version}, and this Percepta reads {VERSION}; use the one that saved it"
            );
            return Err(Error::input(&source.path, message));
        }
        serde_json::from_str(&source.text).map_err(malformed)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let text = serde_json::to_string(self).map_err(|cause| Error::input(path.display(), cause))?;
        if text.len() as u64 >= scenario::limits::SOURCE_BYTES {
            return Err(Error::input(path.display(), "a saved run is at most 16 MiB; forget some painting"));
        }
        std::fs::write(path, text + "\n").map_err(|cause| {
            Error::input(path.display(), format!("cannot write it: {cause}; choose another place"))
        })
    }

    /// Runs it again, as far as it was saved.
    pub fn replay(&self, device: &Device) -> Result<Timeline> {
        let mut timeline = Timeline::new(self.recipe.clone(), self.recipe.load()?, device, 0)?;
        timeline.seek(self.tick)?;
        Ok(timeline)
    }
}
