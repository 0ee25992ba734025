//! What the shaders are told. `shaders/view/scene.wgsl` has the same fields, and says what they mean.

use bytemuck::{Pod, Zeroable};

use super::{Camera, Frame, LegendEntry, Style, Subject, legend};
use crate::report::palette::Colour;
use crate::scenario::{Scenario, Symbol, limits};

/// Below this radius in pixels, agents are averaged instead of outlined.
const LEAST_RADIUS: f32 = 1.25;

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
    flags: u32,
}

const TILE: u32 = 1;
const HIDDEN: u32 = 2;
const SCATTERED: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Scene {
    populations: [Look; limits::POPULATIONS],
    facts: [Fact; limits::FACTS],
    cues: [[u32; 4]; limits::CUES],
    population_ends: [u32; limits::POPULATIONS],
    paper: [f32; 4],
    floor: [f32; 4],
    wall: [f32; 4],
    ink: [f32; 4],
    heat_colours: [[f32; 4]; 3],
    map: [u32; 2],
    centre: [f32; 2],
    viewport: [f32; 2],
    scale: f32,
    agent_radius: f32,
    pub agents: u32,
    fact_count: u32,
    cue_count: u32,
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
    shows_hidden: u32,
    pub averages_agents: u32,
    spacing: f32,
}

impl Scene {
    pub fn new(scenario: &Scenario) -> Self {
        let (map, manifest) = (&scenario.map, &scenario.world.manifest);
        let mut scene = Self {
            map: [map.width, map.height],
            agents: scenario.agents(),
            fact_count: manifest.facts.len() as u32,
            is_continuous: (!scenario.class.discrete).into(),
            draws_goal: manifest.draws_goal.into(),
            spacing: (map.width as f32 * map.height as f32 / scenario.agents() as f32).sqrt(),
            population_ends: [u32::MAX; _],
            ..Self::zeroed()
        };
        let mut agents = 0;
        for entry in legend(scenario) {
            match entry.subject {
                Subject::Population(index) => {
                    agents += scenario.populations[index].count;
                    scene.population_ends[index] = agents;
                    scene.populations[index] = Look::of(&entry);
                }
                Subject::Fact(index) => {
                    let fact = &manifest.facts[index];
                    let flags = (TILE * u32::from(fact.symbol == Symbol::Tile))
                        | (SCATTERED * u32::from(fact.symbol == Symbol::Blot))
                        | (HIDDEN * u32::from(fact.hidden));
                    scene.facts[index] =
                        Fact { look: Look::of(&entry), max: fact.max, flags, ..Fact::zeroed() };
                }
                Subject::Cue(index) => {
                    let cue = &manifest.cues[index];
                    scene.cues[scene.cue_count as usize] = [cue.cause as u32, cue.here.into(), 0, 0];
                    scene.cue_count += 1;
                }
            }
        }
        scene
    }

    /// Notes where things are in a frame's buffers.
    pub fn locate(&mut self, frame: &Frame, fact_names: &[String]) {
        let layout = &frame.layout;
        let planes = || layout.fixed_planes.iter().chain(&layout.changing_planes);
        for (fact, name) in self.facts.iter_mut().zip(fact_names) {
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

    pub fn aim(&mut self, camera: &Camera, style: &Style, size: [u32; 2]) {
        let theme = style.theme();
        [self.paper, self.floor, self.wall, self.ink] =
            [theme.paper, theme.floor, theme.wall, theme.ink].map(rgba);
        self.heat_colours = theme.heat.map(rgba);
        self.centre = camera.centre;
        self.viewport = size.map(|side| side as f32);
        self.scale = camera.pixels_per_cell.max(Camera::ZOOM[0]);
        self.agent_radius = agent_radius(self.scale, self.spacing * self.scale);
        self.averages_agents = (self.agent_radius < LEAST_RADIUS).into();
        self.is_dark = style.dark.into();
        self.shows_heat = style.heat.into();
        self.shows_hidden = style.show_hidden.into();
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
    fn of(LegendEntry { colour, shape, .. }: &LegendEntry) -> Self {
        let shape = [shape.corners as f32, shape.turn, shape.radius, shape.notch_radius()];
        Self { colour: rgba(*colour), shape }
    }
}

pub(super) fn rgba([red, green, blue]: Colour) -> [f32; 4] {
    [red, green, blue, u8::MAX].map(|part| f32::from(part) / 255.0)
}
