//! Normalised scores pooled over environments, after Agarwal et al. (2021), with the pairing kept.
//!
//! Each environment is resampled as it arrives, into one histogram for each program and resample. So no
//! replica need be kept, and memory does not depend on the number of environments.

use serde::{Deserialize, Serialize};

use super::paired::win;
use crate::study::{Estimate, Moments};

/// Only a standard error is taken from them, for which this many are plenty.
const RESAMPLES: usize = 200;
const BINS: usize = 384;
/// Bins are this wide at a score of 0.5, and widen slowly with distance from it, to reach ±60.
const BIN_WIDTH: f64 = 1.0 / 40.0;
/// The range of a performance profile.
const THRESHOLDS: std::ops::RangeInclusive<f64> = -0.55..=1.55;

/// One program over all environments, each of which counts the same.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pooled {
    pub mean: Estimate,
    pub interquartile_mean: Estimate,
    pub profile: Vec<ProfilePoint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ProfilePoint {
    pub threshold: f64,
    /// The share of replicas that score at least this.
    pub share: Estimate,
}

#[derive(Clone, Copy, Default)]
struct Bin {
    weight: f64,
    /// Of weight times score.
    sum: f64,
}

/// The data as they are, or one resample of them.
#[derive(Clone)]
struct Sample {
    histograms: Vec<[Bin; BINS]>,
    /// Weighted wins of `a` over a later `b`, at `[a][b]`.
    wins: Vec<Vec<f64>>,
}

/// A bootstrap that is stratified by environment, and draws the same replicas for every program.
pub struct Bootstrap {
    /// The first is the data.
    samples: Vec<Sample>,
    environments: usize,
    fewest_replicas: usize,
    random: fastrand::Rng,
}

impl Bootstrap {
    pub fn new(programs: usize) -> Self {
        let histograms = vec![[Bin::default(); BINS]; programs];
        let sample = Sample { histograms, wins: vec![vec![0.0; programs]; programs] };
        let random = fastrand::Rng::with_seed(0);
        Self { samples: vec![sample; 1 + RESAMPLES], environments: 0, fewest_replicas: usize::MAX, random }
    }

    pub fn environments(&self) -> usize {
        self.environments
    }

    /// Adds an environment: each program's normalised scores, by replica.
    pub fn add(&mut self, scores: &[Vec<f64>]) {
        let replicas = scores[0].len();
        let bins: Vec<Vec<_>> =
            scores.iter().map(|own| own.iter().map(|&score| bin(score)).collect()).collect();
        let mut weights = vec![1.0 / replicas as f64; replicas];
        // Drawing one fewer than there are makes the variance of a mean unbiased (McCarthy and Snowden).
        let draws = (replicas - 1).max(1);
        for sample in &mut self.samples {
            for (a, own) in scores.iter().enumerate() {
                for ((&bin, score), weight) in bins[a].iter().zip(own).zip(&weights) {
                    let bin = &mut sample.histograms[a][usize::from(bin)];
                    (bin.weight, bin.sum) = (bin.weight + weight, bin.sum + weight * score);
                }
                for (b, other) in scores.iter().enumerate().skip(a + 1) {
                    let wins =
                        own.iter().zip(other).zip(&weights).map(|((&a, &b), weight)| weight * win(a, b));
                    sample.wins[a][b] += wins.sum::<f64>();
                }
            }
            weights.fill(0.0);
            (0..draws)
                .for_each(|_| weights[self.random.u32(..replicas as u32) as usize] += 1.0 / draws as f64);
        }
        self.environments += 1;
        self.fewest_replicas = self.fewest_replicas.min(replicas);
    }

    pub fn pooled(&self, program: usize) -> Pooled {
        let point = |first: usize| ProfilePoint {
            threshold: lower_edge(first),
            share: self
                .share(|sample| sample.histograms[program][first..].iter().map(|bin| bin.weight).sum()),
        };
        Pooled {
            mean: self.estimate(|sample| total(sample, program)),
            interquartile_mean: self.estimate(|sample| self.interquartile_total(&sample.histograms[program])),
            profile: (0..BINS).filter(|&bin| THRESHOLDS.contains(&lower_edge(bin))).map(point).collect(),
        }
    }

    /// The mean of `a` less that of `b`.
    pub fn difference(&self, a: usize, b: usize) -> Estimate {
        self.estimate(|sample| total(sample, a) - total(sample, b))
    }

    /// The chance that `a` outscores a later `b` in a replica of a random environment.
    pub fn improvement(&self, a: usize, b: usize) -> Estimate {
        self.share(|sample| sample.wins[a][b])
    }

    /// `total` is a statistic times the number of environments. Percentiles of the resamples cover too
    /// seldom with few replicas, so the interval is Student's.
    fn estimate(&self, total: impl Fn(&Sample) -> f64) -> Estimate {
        let statistic = |sample| total(sample) / self.environments as f64;
        let resampled: Moments = self.samples[1..].iter().map(statistic).collect();
        let deviation = resampled.standard_error() * (RESAMPLES as f64).sqrt();
        Estimate::around(statistic(&self.samples[0]), deviation, self.fewest_replicas)
    }

    fn share(&self, total: impl Fn(&Sample) -> f64) -> Estimate {
        let (Estimate { mean, ci95 }, clamp) = (self.estimate(total), |share: f64| share.clamp(0.0, 1.0));
        Estimate { mean: clamp(mean), ci95: ci95.map(|bounds| bounds.map(clamp)) }
    }

    /// The part of a bin that lies between the quartiles counts at the bin's mean.
    fn interquartile_total(&self, histogram: &[Bin]) -> f64 {
        let [low, high] = [0.25, 0.75].map(|share| share * self.environments as f64);
        let (mut below, mut total) = (0.0, 0.0);
        for bin in histogram.iter().filter(|bin| bin.weight > 0.0) {
            let inside = (below + bin.weight).clamp(low, high) - f64::clamp(below, low, high);
            total += inside * bin.sum / bin.weight;
            below += bin.weight;
        }
        2.0 * total
    }
}

fn total(sample: &Sample, program: usize) -> f64 {
    sample.histograms[program].iter().map(|bin| bin.sum).sum()
}

fn bin(score: f64) -> u16 {
    ((score - 0.5).asinh() / BIN_WIDTH + (BINS / 2) as f64).clamp(0.0, (BINS - 1) as f64) as u16
}

fn lower_edge(bin: usize) -> f64 {
    ((bin as f64 - (BINS / 2) as f64) * BIN_WIDTH).sinh() + 0.5
}
