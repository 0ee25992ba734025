//! A comparison, with enough of each program's replicas to show their spread.

use std::path::{Path, PathBuf};

use crate::backend::Device;
use crate::study::Observer;
use crate::study::compare::{self, Comparison, Folder, Plan, Study};
use crate::{Error, Result, report};

/// Of many replicas, these are kept from each end, and about as many more evenly between.
const KEPT_AT_EACH_END: usize = 12;
const KEPT_BETWEEN: usize = 60;

/// Replicas with their scores, from the worst to the best.
pub type Ranking = Vec<(u32, f64)>;

pub struct Findings {
    pub study: Study,
    pub comparison: Comparison,
    pub headline: String,
    /// By environment, then in the order of its results.
    pub rankings: Vec<Vec<Ranking>>,
    pub folder: Option<PathBuf>,
}

/// A replica to watch.
pub struct Choice {
    pub environment: usize,
    pub label: String,
    pub replica: u32,
}

impl Findings {
    pub fn measure(
        plan: &Plan,
        device: &Device,
        path: Option<&Path>,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let scratch = tempfile::tempdir().map_err(|cause| Error::input("the temporary folder", cause))?;
        let folder = Folder::create(path.unwrap_or(scratch.path()), plan, false)?;
        let comparison = compare::compare(plan, device, Some(&folder), observer)?;
        if path.is_some() {
            report::write_comparison(&folder, &comparison)?;
        }
        Ok(Self { folder: path.map(Path::to_owned), ..Self::of(&folder, comparison)? })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let folder = Folder::open(path)?;
        Self::of(&folder, compare::open(&folder)?)
    }

    fn of(folder: &Folder, comparison: Comparison) -> Result<Self> {
        let rankings =
            folder.environments().map(|own| Ok(own?.programs().map(|(_, scores)| rank(scores)).collect()));
        Ok(Self {
            study: folder.study().clone(),
            headline: report::headline(&comparison),
            rankings: rankings.collect::<Result<_>>()?,
            comparison,
            folder: Some(folder.path().to_owned()),
        })
    }
}

fn rank(scores: &[f64]) -> Ranking {
    let mut ranking: Ranking = (0..).zip(scores.iter().copied()).collect();
    ranking.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (count, stride) = (scores.len(), scores.len().div_ceil(KEPT_BETWEEN));
    let is_kept =
        |place: usize| place.min(count - 1 - place) < KEPT_AT_EACH_END || place.is_multiple_of(stride);
    ranking.into_iter().enumerate().filter(|(place, _)| is_kept(*place)).map(|(_, own)| own).collect()
}
