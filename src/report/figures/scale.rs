//! An axis: its range and its ticks.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::report::text::number;
use crate::study::Estimate;

#[derive(Debug, Clone)]
pub struct Scale {
    pub label: String,
    pub range: [f64; 2],
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Takes in these values, with a margin that is this share of their range.
    pub fn linear(label: &str, values: impl IntoIterator<Item = f64>, margin: f64) -> Self {
        let mut scale = Self::with_ticks(label, values, margin, Vec::new());
        let ticks = RangedCoordf64::from(scale.range[0]..scale.range[1]).key_points(7usize);
        scale.ticks = ticks.into_iter().map(|tick| (tick, tick_label(tick))).collect();
        scale
    }

    /// Takes in these means and their intervals.
    pub fn around(label: &str, estimates: impl IntoIterator<Item = Estimate>) -> Self {
        Self::linear(label, estimates.into_iter().flat_map(bounds), 0.06)
    }

    pub fn with_ticks(
        label: &str,
        values: impl IntoIterator<Item = f64>,
        margin: f64,
        ticks: Vec<(f64, String)>,
    ) -> Self {
        let values: Vec<_> = values.into_iter().filter(|value| value.abs() < 1e300).collect();
        let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(0.0));
        let size = low.abs().max(high.abs());
        let is_point = high - low <= (1e-9 * size).max(1e-300);
        let margin = if is_point { (0.1 * size).max(1.0) } else { margin * (high - low) };
        Self { label: label.into(), range: [low - margin, high + margin], ticks }
    }

    /// Where a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.range[0]) / (self.range[1] - self.range[0])).clamp(0.0, 1.0)
    }
}

pub fn bounds(estimate: Estimate) -> [f64; 2] {
    estimate.ci95.unwrap_or([estimate.mean; 2])
}

pub fn tick_label(value: f64) -> String {
    // Rounding to twelve digits undoes the drift of adding up steps.
    let clean = |value: f64| format!("{value:.11e}").parse().unwrap_or(value) + 0.0;
    let text = match value.abs() {
        size if size >= 1e12 || (1e-12..1e-4).contains(&size) => format!("{:e}", clean(value)),
        size if size >= 1e6 => format!("{}M", clean(value / 1e6)),
        size if size >= 1e4 => format!("{}k", clean(value / 1e3)),
        size if size < 1e-12 => "0".into(),
        _ => clean(value).to_string(),
    };
    text.replace('-', "−")
}

/// A score, for a place with room for about ten letters.
pub fn short(value: f64) -> String {
    if value.abs() >= 1e8 { format!("{value:.2e}") } else { number(value) }.replace('-', "−")
}
