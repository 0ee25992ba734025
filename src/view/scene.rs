//! What the shaders are told. `shaders/view/scene.wgsl` has the same fields, and says what they mean.

use bytemuck::{Pod, Zeroable};

use super::{Camera, Frame, LegendEntry, Style, Subject, legend};
use crate::report::palette::Colour;
use crate::scenario::{Scenario, limits};

/// Between these pixels to a cell, the tints of facts give way to their shapes.
const CLOSING: [f32; 2] = [4.0, 6.0];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Look {
    colour: [f32; 4],
    shape: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Fact {
    look: Look,
    plane: u32,
    bits: u32,
    max: u32,
    padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Scene {
    populations: [Look; limits::POPULATIONS],
    facts: [Fact; limits::FACTS],
    population_ends: [u32; limits::POPULATIONS],
    paper: [f32; 4],
    floor: [f32; 4],
    wall: [f32; 4],
    ink: [f32; 4],
    heat_colours: [[f32; 4]; 3],
    map: [u32; 2],
    centre: [f32; 2],
    viewport: [f32; 2],
    pub scale: f32,
    pub agent_radius: f32,
    pub agents: u32,
    pub closeness: f32,
    pub shown_facts: u32,
    margin: u32,
    plane_row_words: u32,
    plane_words: u32,
    agent_words: u32,
    cell_word: u32,
    status_word: u32,
    within_word: u32,
    own_word: u32,
    facing_bit: u32,
    is_continuous: u32,
    pub draws_goal: u32,
    pub history_length: u32,
    pub history_head: u32,
    pub history_filled: u32,
    pub heat_shift: u32,
    pub counts_visit: u32,
    is_dark: u32,
    shows_heat: u32,
    padding: [u32; 3],
}

impl Scene {
    pub fn new(scenario: &Scenario) -> Self {
        let (map, manifest) = (&scenario.map, &scenario.world.manifest);
        let mut scene = Self {
            map: [map.width, map.height],
            agents: scenario.agents(),
            is_continuous: (!scenario.class.discrete).into(),
            draws_goal: manifest.draws_goal.into(),
            population_ends: [u32::MAX; _],
            ..Self::zeroed()
        };
        let mut agents = 0;
        for (end, population) in scene.population_ends.iter_mut().zip(&scenario.populations) {
            agents += population.count;
            *end = agents;
        }
        scene
    }

    /// Notes where things are in a frame's buffers.
    pub fn locate(&mut self, frame: &Frame, scenario: &Scenario) {
        let layout = &frame.layout;
        let planes = || layout.fixed_planes.iter().chain(&layout.changing_planes);
        for (fact, declared) in self.facts.iter_mut().zip(&scenario.world.manifest.facts) {
            let name = &declared.name;
            fact.max = declared.max;
            fact.plane = planes().take_while(|&plane| plane != name).count() as u32;
            fact.bits = planes().filter(|&plane| plane == name).count() as u32;
        }
        self.margin = layout.margin as u32;
        self.plane_row_words = layout.plane_row_words as u32;
        self.plane_words = layout.plane_words as u32;
        self.agent_words = layout.agent.words as u32;
        self.cell_word = layout.agent.cell as u32;
        self.status_word = layout.agent.status as u32;
        self.within_word = layout.agent.within_cell as u32;
        self.own_word = layout.agent.own as u32;
        self.facing_bit = layout.agent.facing_bit.unwrap_or(0);
    }

    pub fn aim(&mut self, scenario: &Scenario, camera: &Camera, style: &Style, size: [u32; 2]) {
        let theme = style.theme();
        [self.paper, self.floor, self.wall, self.ink] =
            [theme.paper, theme.floor, theme.wall, theme.ink].map(rgba);
        self.heat_colours = theme.heat.map(rgba);
        self.centre = camera.centre;
        self.viewport = size.map(|side| side as f32);
        self.scale = camera.pixels_per_cell.max(Camera::ZOOM[0]);
        let spacing = (self.map[0] as f32 * self.map[1] as f32 / self.agents as f32).sqrt();
        self.agent_radius = agent_radius(self.scale, spacing * self.scale);
        self.closeness = ((self.scale - CLOSING[0]) / (CLOSING[1] - CLOSING[0])).clamp(0.0, 1.0);
        self.is_dark = style.dark.into();
        self.shows_heat = style.heat.into();
        let facts = scenario.world.manifest.facts.iter().enumerate();
        self.shown_facts =
            facts.map(|(index, fact)| u32::from(style.show_hidden || !fact.hidden) << index).sum();
        for entry in legend(scenario) {
            match entry.subject {
                Subject::Population(index) => self.populations[index] = Look::of(&entry, style),
                Subject::Fact(index) => self.facts[index].look = Look::of(&entry, style),
                Subject::Cue(_) => {}
            }
        }
    }
}

/// All in pixels. `spacing` is the usual distance between agents.
fn agent_radius(cell: f32, spacing: f32) -> f32 {
    // In a large cell, an agent leaves room to see what it stands on.
    let within_cell = (0.36 * cell).min(0.19 * cell + 6.0);
    // Agents that are far apart stay legible, however small their cells.
    let enlarged = (0.2 * spacing).min(6.5).max((0.02 * spacing).min(10.0));
    within_cell.max(enlarged)
}

impl Look {
    fn of(LegendEntry { colour, shape, .. }: &LegendEntry, style: &Style) -> Self {
        let shape = [shape.corners as f32, shape.turn, shape.radius, shape.notch_radius()];
        Self { colour: rgba(style.legible(*colour)), shape }
    }
}

pub(super) fn rgba([red, green, blue]: Colour) -> [f32; 4] {
    [red, green, blue, u8::MAX].map(|part| f32::from(part) / 255.0)
}
