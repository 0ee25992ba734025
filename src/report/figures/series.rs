//! How a program looks: its colour, and a shape for print in black and white.

use super::canvas::{Canvas, Lettering, Point};
use crate::report::palette::{self, Colour};

const LEGEND_ROW: f64 = 20.0;

#[derive(Clone, Copy)]
pub struct Look {
    pub colour: Colour,
    shape: (u32, f64, f64),
}

impl Look {
    pub fn of(agent: &str, agents: &[String]) -> Self {
        Self { colour: palette::colour(agent, agents), shape: palette::shape(agent, agents) }
    }

    pub fn mark(self, canvas: &mut Canvas, at: Point, radius: f64) {
        canvas.polygon(at, radius * self.shape.2, (self.shape.0, self.shape.1), self.colour);
    }
}

/// Draws a legend across the top. Returns where it ends.
pub fn legend(canvas: &mut Canvas, agents: &[String]) -> f64 {
    let (mut x, mut y) = (16.0, 16.0);
    for agent in agents {
        let name = Lettering::LABEL.fit(agent, 200.0);
        let width = 24.0 + Lettering::LABEL.width(&name);
        if x + width > canvas.size.0 - 8.0 {
            (x, y) = (16.0, y + LEGEND_ROW);
        }
        let look = Look::of(agent, agents);
        canvas.line([(x, y), (x + 18.0, y)], look.colour, 1.7);
        look.mark(canvas, (x + 9.0, y), 4.0);
        canvas.text(&name, (x + 24.0, y), Lettering::LABEL);
        x += width + 18.0;
    }
    y + LEGEND_ROW - 4.0
}
