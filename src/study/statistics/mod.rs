//! Tests and intervals whose unit is the replica. `docs/statistics.md` gives the reasons for each.

mod bootstrap;
mod paired;
#[cfg(test)]
mod tests;

pub use bootstrap::{Bootstrap, Pooled, ProfilePoint};
pub use paired::{Paired, paired};

use super::Estimate;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A share of independent yes-or-no trials, with Wilson's interval.
pub fn wilson(share: f64, trials: u32) -> Estimate {
    let weight = Z * Z / f64::from(trials);
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    let bounds = [(centre - margin).min(share).max(0.0), (centre + margin).max(share).min(1.0)];
    Estimate { mean: share, ci95: (trials > 1).then_some(bounds) }
}

/// Holm's adjusted p-values, in the order given.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut floor) = (vec![0.0; order.len()], 0f64);
    for (rank, &index) in order.iter().enumerate() {
        floor = floor.max(p_values[index] * (order.len() - rank) as f64).min(1.0);
        adjusted[index] = floor;
    }
    adjusted
}
