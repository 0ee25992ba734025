//! A comparison's figures. Each is laid out once, and plotters draws it as SVG or as pixels.

mod canvas;
mod curves;
mod heat_map;
mod intervals;
mod live;
mod panel;
mod render;
mod scale;
mod series;

use crate::study::compare::Comparison;
use canvas::Canvas;
pub(crate) use canvas::{FONT, Lettering};
pub use live::over_time;

pub struct Figure {
    /// Fit for a file's name.
    pub name: String,
    pub title: String,
    pub caption: String,
    canvas: Canvas,
}

/// The figures that this comparison has data for.
pub fn of(comparison: &Comparison) -> Vec<Figure> {
    let mut figures = vec![heat_map::scores(comparison), curves::score_over_time(comparison)];
    figures.extend(curves::sweeps(comparison));
    figures.extend(intervals::axis_effects(comparison));
    figures.extend(intervals::sensitivity(comparison));
    if let Some(aggregate) = &comparison.aggregate {
        figures.push(intervals::aggregate(comparison, aggregate));
        figures.push(curves::profiles(comparison, aggregate));
        figures.push(curves::score_against_cost(comparison, aggregate));
    }
    figures
}

impl Figure {
    fn new(name: &str, title: &str, caption: &str, canvas: Canvas) -> Self {
        Self { name: name.into(), title: title.into(), caption: caption.into(), canvas }
    }

    /// Says so if the figure has room for only some of its parts.
    fn showing(mut self, shown: usize, of: usize) -> Self {
        if shown < of {
            self.caption += &format!(" These are the first {shown} of {of}.");
        }
        self
    }
}
