//! Two programs on the same replicas.

use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF};

use crate::study::estimate::student;
use crate::study::{Estimate, Moments};

/// Differences within this share of each other are the same but for rounding.
const ROUNDING: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Paired {
    /// The first program's score less the second's.
    pub difference: Estimate,
    /// The mean difference in standard deviations of the differences; `None` if they do not vary.
    pub effect_size: Option<f64>,
    /// The share of replicas in which the first scores higher, a tie counting half.
    pub wins: f64,
    /// Two-sided, and not corrected.
    pub p: f64,
}

pub fn paired(a: &[f64], b: &[f64]) -> Paired {
    let differences = || a.iter().zip(b).map(|(a, b)| a - b);
    let (moments, count) = (differences().collect::<Moments>(), a.len() as f64);
    let largest = differences().fold(0.0, |largest, difference| difference.abs().max(largest));
    let rounding = ROUNDING * largest;
    let one_size = differences().all(|d| d.abs() <= rounding || d.abs() >= largest - rounding);
    let t = moments.mean() / moments.standard_error();
    let p = match student(a.len()) {
        Some(student) if !one_size && t.is_finite() => 2.0 * student.sf(t.abs()),
        // Only the signs carry evidence, and Student's test would take three equal values for proof.
        _ => sign_test([1.0, -1.0].map(|sign| differences().filter(|d| sign * d > rounding).count() as u64)),
    };
    Paired {
        difference: moments.estimate(),
        effect_size: (moments.standard_error() > rounding).then(|| t / count.sqrt()),
        wins: a.iter().zip(b).map(|(&a, &b)| win(a, b)).sum::<f64>() / count,
        p,
    }
}

pub(super) fn win(a: f64, b: f64) -> f64 {
    if a == b { 0.5 } else { f64::from(a > b) }
}

fn sign_test([above, below]: [u64; 2]) -> f64 {
    let coins = Binomial::new(0.5, above + below).expect("a half is a probability");
    (2.0 * coins.cdf(above.min(below))).min(1.0)
}
