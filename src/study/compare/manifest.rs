//! The record of a finished study, and the check of it by running again.

use serde::ser::{Error as _, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use super::folder::{Identity, STUDY, VERSION};
use super::{Finished, Folder, Plan, Shard, Study, execute};
use crate::backend::Device;
use crate::scenario::Scenario;
use crate::study::Observer;
use crate::{Error, Result};

const MANIFEST: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
struct Manifest<E> {
    #[serde(flatten)]
    identity: Identity,
    environments: E,
}

/// The part of an environment's entry that is checked.
#[derive(Deserialize)]
struct Entry {
    results: Vec<Fingerprint>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub agent: String,
    pub digest: String,
    pub score: f64,
    pub adapter: String,
    /// False if the digest repeats on that adapter only.
    pub portable: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Reproduction {
    pub reproduced: bool,
    /// How many digests were checked.
    pub checked: usize,
    pub mismatches: Vec<Mismatch>,
    /// What is known to differ from the first time.
    pub changes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Mismatch {
    /// Counting from 1.
    pub environment: u64,
    pub scenario: String,
    pub recorded: Fingerprint,
    pub found: Fingerprint,
}

/// Serialises a folder's environments as they are read.
struct Entries<'a>(&'a Folder);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for finished in self.0.environments() {
            let finished = finished.map_err(S::Error::custom)?;
            list.serialize_element(&json!({
                "environment": finished.index + 1,
                "scenario": finished.environment.resolved,
                "results": fingerprints(&finished),
            }))?;
        }
        list.end()
    }
}

fn fingerprints(finished: &Finished) -> Vec<Fingerprint> {
    let outcomes =
        finished.runs.iter().flat_map(|run| run.outcomes.iter().map(move |outcome| (run, outcome)));
    let fingerprints = outcomes.map(|(run, outcome)| Fingerprint {
        agent: outcome.run.agent.clone(),
        digest: outcome.digest.clone(),
        score: outcome.run.score.mean,
        adapter: run.adapter.clone(),
        portable: run.portable,
    });
    fingerprints.collect()
}

pub fn write_manifest(folder: &Folder) -> Result<()> {
    let manifest = Manifest { identity: folder.identity.clone(), environments: Entries(folder) };
    folder.write(MANIFEST, |file| Ok(serde_json::to_writer_pretty(file, &manifest)?))
}

/// Runs the folder's study again on the device that `choose` picks for its first run. Writes nothing.
pub fn reproduce(
    folder: &Folder,
    choose: impl FnOnce(&Scenario) -> Result<Device>,
    observer: &mut dyn Observer,
) -> Result<Reproduction> {
    let refuse = |why: &str| Error::input(folder.path().display(), why);
    let manifest: Manifest<Vec<Entry>> = folder.read(MANIFEST)?.ok_or_else(|| {
        refuse("its study is not finished; run its `percepta compare` again, or merge its shards")
    })?;
    let plan = Plan::new(Study::load(&folder.path().join(STUDY))?)?;
    let another =
        || refuse("its study now has other environments or programs than its manifest; restore its files");
    if plan.environments() != manifest.environments.len() as u64 {
        return Err(another());
    }
    let Identity { version, fingerprint, .. } = &manifest.identity;
    let changes = [
        (version != VERSION).then(|| format!("It was made by version {version}, and this is {VERSION}.")),
        (fingerprint != plan.fingerprint()).then(|| "Its scenarios, worlds or programs have changed.".into()),
    ];
    let (mut checked, mut mismatches) = (0, Vec::new());
    execute::each(&plan, Shard::WHOLE, &choose(&plan.first_run()?)?, None, observer, |finished| {
        let (recorded, found) =
            (&manifest.environments[finished.index as usize].results, fingerprints(&finished));
        if recorded.len() != found.len() {
            return Err(another());
        }
        checked += found.len();
        let differ =
            |(old, new): &(Fingerprint, Fingerprint)| (&old.digest, old.score) != (&new.digest, new.score);
        mismatches.extend(recorded.iter().cloned().zip(found).filter(differ).map(|(recorded, found)| {
            let scenario = finished.environment.description.scenario.clone();
            Mismatch { environment: finished.index + 1, scenario, recorded, found }
        }));
        Ok(())
    })?;
    let changes = changes.into_iter().flatten().collect();
    Ok(Reproduction { reproduced: mismatches.is_empty(), checked, mismatches, changes })
}
