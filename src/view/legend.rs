//! The colour and shape of each population, fact and cue.

use crate::report::palette::{self, Colour};
use crate::scenario::{Manifest, Scenario, Symbol, limits};

/// For facts whose manifest gives none: muted, so that agents stand out.
const FACT_COLOURS: [Colour; limits::FACTS] = [
    [0xb8, 0x9f, 0x80],
    [0x8f, 0xa8, 0xc8],
    [0xc9, 0x8f, 0xa8],
    [0x9d, 0xb8, 0x86],
    [0xd6, 0xc2, 0x6a],
    [0xa8, 0x96, 0xc9],
    [0x7f, 0xb8, 0xb4],
    [0xd0, 0x90, 0x78],
];

#[derive(Debug, Clone, PartialEq)]
pub struct LegendEntry {
    pub label: String,
    /// Red, green and blue. [`Style::legible`](super::Style::legible) adapts it to a dark ground.
    pub colour: Colour,
    pub shape: Shape,
    pub subject: Subject,
}

/// What an entry stands for, with its index in the scenario or the manifest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Population(usize),
    Fact(usize),
    /// Drawn small, in a corner of the cells where it is felt.
    Cue(usize),
}

/// A regular polygon or star.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shape {
    pub corners: u32,
    /// From the top to a corner, clockwise, in whole turns.
    pub turn: f32,
    /// Out to a corner. Shapes look as large as a circle of radius 1.
    pub radius: f32,
    /// How far out the middle of each side is: 1 for a polygon, and less for a star.
    pub waist: f32,
}

impl Shape {
    /// The outline, clockwise around (0, 0) with y down, and within 1.4 of it. A star is not convex, but
    /// any shape can be filled as a fan of triangles from (0, 0).
    pub fn polygon(&self) -> Vec<[f32; 2]> {
        let points = if self.waist < 1.0 { 2 * self.corners } else { self.corners };
        let point = |index: u32| {
            let angle = std::f32::consts::TAU * (self.turn + index as f32 / points as f32);
            let is_notch = self.waist < 1.0 && index % 2 == 1;
            let radius = if is_notch { self.notch_radius() } else { self.radius };
            [radius * angle.sin(), -radius * angle.cos()]
        };
        (0..points).map(point).collect()
    }

    pub(super) fn notch_radius(&self) -> f32 {
        self.radius * self.waist * (std::f32::consts::PI / self.corners as f32).cos()
    }

    fn of(symbol: Symbol) -> Self {
        let (corners, turn, radius, waist) = match symbol {
            Symbol::Tile => (4, 0.125, 1.4, 1.0),
            Symbol::Disc => (24, 0.0, 1.0, 1.0),
            Symbol::Blot => (7, 0.0, 1.05, 0.85),
            Symbol::Star => (5, 0.0, 1.15, 0.58),
            Symbol::Burst => (11, 0.0, 1.12, 0.7),
            Symbol::Hexagon => (6, 0.0, 1.08, 1.0),
        };
        Self { corners, turn, radius, waist }
    }
}

/// The populations, then the facts, then the cues that are felt beside their cause.
pub fn legend(scenario: &Scenario) -> Vec<LegendEntry> {
    let manifest = &scenario.world.manifest;
    let labels: Vec<_> = scenario.populations.iter().map(|population| &population.label).collect();
    let populations = labels.iter().enumerate().map(|(index, &label)| {
        let (corners, turn, radius) = palette::shape(label, &labels);
        LegendEntry {
            label: label.clone(),
            colour: palette::colour(label, &labels),
            shape: Shape { corners, turn: turn as f32, radius: radius as f32, waist: 1.0 },
            subject: Subject::Population(index),
        }
    });
    let facts = (0..manifest.facts.len()).map(|index| fact_entry(manifest, index));
    let cues = manifest.cues.iter().enumerate().filter(|(_, cue)| cue.beside).map(|(index, cue)| {
        let cause = fact_entry(manifest, cue.cause);
        let shape = Shape { radius: cause.shape.radius / 2.0, ..cause.shape };
        LegendEntry { label: cue.name.replace('_', " "), shape, subject: Subject::Cue(index), ..cause }
    });
    populations.chain(facts).chain(cues).collect()
}

fn fact_entry(manifest: &Manifest, index: usize) -> LegendEntry {
    let fact = &manifest.facts[index];
    LegendEntry {
        label: fact.name.replace('_', " "),
        colour: fact.colour.unwrap_or(FACT_COLOURS[index]),
        shape: Shape::of(fact.symbol),
        subject: Subject::Fact(index),
    }
}
