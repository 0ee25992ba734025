//! A results folder: which study it holds, and the runs that have ended.
//!
//! Every file is written aside and then renamed, so whatever a reader finds is whole.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::record::{EnvironmentRecord, RunRecord};
use super::{Finished, Plan, Study, Timing};
use crate::{Error, Result};

/// Raised whenever a stored file changes its meaning.
const FORMAT: u64 = 1;
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
const IDENTITY: &str = "study.json";
pub(super) const STUDY: &str = "study.toml";
const RUNS: &str = "runs";
const TIMINGS: &str = "timings";
const STAGING: &str = ".writing";
const LOCK: &str = ".lock";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Identity {
    format: u64,
    pub version: String,
    pub fingerprint: String,
    #[serde(rename = "environment_count")]
    pub environments: u64,
    /// The labels that every environment has.
    agents: Vec<String>,
    study: Study,
}

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    pub(super) identity: Identity,
    /// Held by a writer: together with others by a shard, and otherwise alone.
    _lock: Option<File>,
}

/// A file that takes its place in the folder only at [`Staged::commit`].
pub struct Staged {
    file: BufWriter<NamedTempFile>,
    target: PathBuf,
}

impl Folder {
    /// A folder for this plan: a new one, or one that holds the same study. Shards may share one.
    pub fn create(path: &Path, plan: &Plan, is_shard: bool) -> Result<Self> {
        let identity = Identity {
            format: FORMAT,
            version: VERSION.into(),
            fingerprint: plan.fingerprint().into(),
            environments: plan.environments(),
            agents: plan.common_agents(),
            study: plan.study().anchored(),
        };
        Self::claim(path, identity, is_shard)
    }

    /// An existing folder, for reading.
    pub fn open(path: &Path) -> Result<Self> {
        let missing = format!("it has no {IDENTITY}; give a folder that `percepta compare --out` wrote");
        let identity = read_identity(path)?.ok_or_else(|| Error::input(path.display(), missing))?;
        Ok(Self { path: path.into(), identity, _lock: None })
    }

    /// Gathers the runs of one study's shards in `path`, which may be one of them.
    pub fn merge(shards: &[PathBuf], path: &Path) -> Result<Self> {
        let shards: Vec<_> = shards.iter().map(|shard| Self::open(shard)).collect::<Result<_>>()?;
        let first = shards.first().ok_or_else(|| Error::input("merge", "name at least one folder"))?;
        if let Some(other) = shards.iter().find(|shard| !shard.identity.agrees_with(&first.identity)) {
            let message =
                format!("its study or version differs from that of {}; leave one out", first.path.display());
            return Err(Error::input(other.path.display(), message));
        }
        let folder = Self::claim(path, first.identity.clone(), false)?;
        for index in 0..folder.identity.environments {
            let mut found =
                [&folder].into_iter().chain(&shards).map(|shard| shard.finished(index).transpose());
            let finished = found.find_map(|found| found).ok_or_else(|| folder.unfinished(index))??;
            folder.store_environment(index, &finished.environment)?;
            for (number, run) in finished.runs.into_iter().zip(finished.timings).enumerate() {
                folder.store_run(index, number, &run)?;
            }
        }
        Ok(folder)
    }

    fn claim(path: &Path, identity: Identity, is_shard: bool) -> Result<Self> {
        let mut folder = Self { path: path.into(), identity, _lock: None };
        // In this order, because another shard may be claiming the folder too.
        let (stray, held) = (stray_results(path), read_identity(path)?);
        match (held, stray) {
            (Some(held), _) if !held.agrees_with(&folder.identity) => {
                return Err(folder.holds_another_study());
            }
            (None, Some(name)) => {
                let message = format!("it already holds {name}, but no study; choose another --out folder");
                return Err(Error::input(path.display(), message));
            }
            _ => {}
        }
        folder._lock = Some(lock(path, is_shard)?);
        if !path.join(IDENTITY).exists() {
            let mut staged = folder.stage(IDENTITY)?;
            serde_json::to_writer_pretty(&mut staged, &folder.identity)
                .map_err(|cause| staged.failed(cause))?;
            staged.finish(false)?;
        }
        let held = Self::open(path)?.identity;
        if !held.agrees_with(&folder.identity) {
            return Err(folder.holds_another_study());
        }
        folder.identity = held;
        if !path.join(STUDY).exists() {
            let text = folder.study().to_toml()?;
            folder.write(STUDY, |file| file.write_all(text.as_bytes()))?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn study(&self) -> &Study {
        &self.identity.study
    }

    pub(super) fn common_agents(&self) -> Vec<String> {
        self.identity.agents.clone()
    }

    /// Every environment in order, read one at a time. An unfinished one is an error.
    pub fn environments(&self) -> impl Iterator<Item = Result<Finished>> {
        (0..self.identity.environments)
            .map(|index| self.finished(index)?.ok_or_else(|| self.unfinished(index)))
    }

    fn finished(&self, index: u64) -> Result<Option<Finished>> {
        let Some(environment) = self.environment(index)? else { return Ok(None) };
        let runs = (0..environment.runs).map(|number| self.run(index, number));
        let Some((runs, timings)) = runs.collect::<Result<Option<(Vec<_>, Vec<_>)>>>()? else {
            return Ok(None);
        };
        self.check(Finished { index, environment, runs, timings }).map(Some)
    }

    /// Refuses records that were edited into a shape that no run gives.
    pub(super) fn check(&self, finished: Finished) -> Result<Finished> {
        let replicas = finished.environment.description.replicas as usize;
        let has = |label: &String| finished.programs().any(|(outcome, _)| outcome.run.agent == *label);
        let is_whole = finished.programs().count() * replicas > 0
            && finished.programs().all(|(_, scores)| scores.len() == replicas)
            && self.identity.agents.iter().all(has);
        let path = self.path.join(part(RUNS, finished.index, ""));
        if is_whole { Ok(finished) } else { Err(damaged(&path, "its runs do not fit together")) }
    }

    pub(super) fn environment(&self, index: u64) -> Result<Option<EnvironmentRecord>> {
        self.read(part(RUNS, index, "environment.json"))
    }

    pub(super) fn store_environment(&self, index: u64, record: &EnvironmentRecord) -> Result<()> {
        self.store(part(RUNS, index, "environment.json"), record)
    }

    pub(super) fn run(&self, index: u64, number: usize) -> Result<Option<(RunRecord, Timing)>> {
        let [run, timing] = [RUNS, TIMINGS].map(|kind| part(kind, index, &format!("{number}.json")));
        Ok(self.read(run)?.zip(self.read(timing)?))
    }

    pub(super) fn store_run(&self, index: u64, number: usize, run: &(RunRecord, Timing)) -> Result<()> {
        self.store(part(TIMINGS, index, &format!("{number}.json")), &run.1)?;
        self.store(part(RUNS, index, &format!("{number}.json")), &run.0)
    }

    pub(super) fn read<T: DeserializeOwned>(&self, name: impl AsRef<Path>) -> Result<Option<T>> {
        read(&self.path.join(name))
    }

    fn store(&self, name: PathBuf, record: &impl Serialize) -> Result<()> {
        self.write(name, |file| Ok(serde_json::to_writer(file, record)?))
    }

    pub fn write(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut Staged) -> io::Result<()>,
    ) -> Result<()> {
        let mut staged = self.stage(name)?;
        fill(&mut staged).map_err(|cause| staged.failed(cause))?;
        staged.commit()
    }

    pub fn stage(&self, name: impl AsRef<Path>) -> Result<Staged> {
        let target = self.path.join(name);
        // A plain file, because a temporary one would be private to its owner.
        let file = tempfile::Builder::new().make_in(self.path.join(STAGING), |path| File::create_new(path));
        Ok(Staged { file: BufWriter::new(file.map_err(|cause| cannot_write(&target, cause))?), target })
    }

    pub(super) fn holds_another_study(&self) -> Error {
        let message = format!(
            "it holds a different study (see its {STUDY}), or one made from other files or by another \
             version; choose another --out folder"
        );
        Error::input(self.path.display(), message)
    }

    fn unfinished(&self, index: u64) -> Error {
        let message = format!(
            "environment {} of {} is not finished; run its `percepta compare` again, or merge in its shard",
            index + 1,
            self.identity.environments
        );
        Error::input(self.path.display(), message)
    }
}

impl Identity {
    fn agrees_with(&self, other: &Self) -> bool {
        (&self.version, &self.fingerprint) == (&other.version, &other.fingerprint)
    }
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        self.finish(true)
    }

    /// The error for a failure to write this file.
    pub fn failed(&self, cause: impl Display) -> Error {
        cannot_write(&self.target, cause)
    }

    fn finish(self, replace: bool) -> Result<()> {
        let Self { file, target } = self;
        let place = || -> io::Result<()> {
            let file = file.into_inner()?;
            file.as_file().sync_data()?;
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            match if replace { file.persist(&target) } else { file.persist_noclobber(&target) } {
                Err(failure) if replace || !target.exists() => Err(failure.error),
                _ => Ok(()),
            }
        };
        place().map_err(|cause| cannot_write(&target, cause))
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Environments count from 1 in files, as in tables.
fn part(kind: &str, index: u64, name: &str) -> PathBuf {
    [kind, &format!("{:06}", index + 1), name].iter().collect()
}

/// Makes the folder, locks it, and clears away what a killed writer left.
fn lock(path: &Path, is_shard: bool) -> Result<File> {
    let failed = |cause| cannot_write(path, cause);
    fs::create_dir_all(path).map_err(failed)?;
    let file = File::options().read(true).append(true).create(true).open(path.join(LOCK)).map_err(failed)?;
    match if is_shard { file.try_lock_shared() } else { file.try_lock() } {
        Err(TryLockError::WouldBlock) => {
            return Err(Error::input(
                path.display(),
                "another comparison is writing here; wait for it to end",
            ));
        }
        Ok(()) if !is_shard => drop(fs::remove_dir_all(path.join(STAGING))),
        // Some network file systems have no locks. Renaming keeps the files whole without them.
        _ => {}
    }
    fs::create_dir_all(path.join(STAGING)).map_err(failed)?;
    Ok(file)
}

/// The name of something in the folder that results could overwrite, or be mistaken for.
fn stray_results(path: &Path) -> Option<String> {
    let mut names = fs::read_dir(path).ok()?.flatten().map(|entry| entry.file_name().display().to_string());
    names.find(|name| {
        [STUDY, RUNS, TIMINGS, "figures"].contains(&name.as_str())
            || [".json", ".csv", ".parquet", ".html"].iter().any(|ending| name.ends_with(ending))
    })
}

fn read_identity(folder: &Path) -> Result<Option<Identity>> {
    let path = folder.join(IDENTITY);
    let Some(value) = read::<serde_json::Value>(&path)? else { return Ok(None) };
    if value["format"] != FORMAT {
        let message = format!(
            "it has format {}, and this version reads format {FORMAT}; use the version that wrote it",
            value["format"]
        );
        return Err(Error::input(path.display(), message));
    }
    serde_json::from_value(value).map_err(|cause| damaged(&path, cause))
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match File::open(path) {
        Ok(file) => {
            serde_json::from_reader(BufReader::new(file)).map(Some).map_err(|cause| damaged(path, cause))
        }
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(cause) => Err(Error::input(path.display(), format!("cannot read it: {cause}"))),
    }
}

fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::input(path.display(), format!("it is damaged: {cause}; delete it and run the comparison again"))
}

pub(super) fn cannot_write(path: &Path, cause: impl Display) -> Error {
    let remedy = "make room or allow writing, and run the same command again; finished runs are kept";
    Error::input(path.display(), format!("cannot write here: {cause}; {remedy}"))
}
