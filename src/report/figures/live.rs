//! The figure of a run that is being watched.

use super::Figure;
use super::panel::{self, Panel, Plot};
use super::scale::Scale;
use super::series::Look;
use crate::study::Estimate;

/// One quantity in one replica: for each label, points of a tick and a value.
pub fn over_time(title: &str, quantity: &str, labels: &[String], curves: &[Vec<[f64; 2]>]) -> Figure {
    let plot = |(label, curve): (&String, &Vec<[f64; 2]>)| {
        let points = curve.iter().map(|&[tick, mean]| (tick, Estimate { mean, ci95: None }));
        (Look::of(label, labels), Plot::Curve(points.collect()))
    };
    let points = || curves.iter().flatten();
    let panel = Panel {
        title: title.to_owned(),
        x: Scale::linear("tick", points().map(|point| point[0]), 0.02),
        y: Scale::linear(quantity, points().map(|point| point[1]), 0.04),
        has_rows: false,
        plots: labels.iter().zip(curves).map(plot).collect(),
    };
    let canvas = panel::grid(&[panel], labels, 1, (620.0, 360.0));
    Figure::new("over_time", title, "Means for each agent, in one replica.", canvas)
}
