//! What is drawn, and on what colours.

use crate::report::palette::Colour;

const LEAST_LIGHTNESS: f32 = 115.0;

/// The default is light, with hidden facts and without trails or heat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Style {
    pub dark: bool,
    /// A fading line through each agent's places in the last frames shown.
    pub trails: bool,
    /// How often each cell held an active agent in the frames shown.
    pub heat: bool,
    /// Draws the facts that sensors do not show.
    pub show_hidden: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { dark: false, trails: false, heat: false, show_hidden: true }
    }
}

/// The colours that belong to no world.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Theme {
    /// Around the map.
    pub paper: Colour,
    pub floor: Colour,
    pub wall: Colour,
    /// Text, and the outlines of agents.
    pub ink: Colour,
    /// The heat map, from the least visited cells to the most.
    pub heat: [Colour; 3],
}

impl Style {
    /// A legend's colour as it is drawn: deep ones are lightened on a dark ground.
    pub fn legible(&self, colour: Colour) -> Colour {
        let [red, green, blue] = colour.map(f32::from);
        let lightness = 0.3 * red + 0.59 * green + 0.11 * blue;
        let lacking = if self.dark { (LEAST_LIGHTNESS - lightness).max(0.0) } else { 0.0 };
        // Half by gain, which keeps the hue, and half by adding white, which works on black too.
        colour.map(f32::from).map(|part| (part + lacking / 2.0 * (1.0 + part / lightness.max(1.0))) as u8)
    }

    pub fn theme(&self) -> Theme {
        if self.dark {
            Theme {
                paper: [0x12, 0x15, 0x1b],
                floor: [0x1f, 0x24, 0x2e],
                wall: [0x66, 0x72, 0x88],
                ink: [0xf2, 0xf4, 0xf8],
                heat: [[0x3a, 0x24, 0x52], [0xb0, 0x34, 0x6c], [0xff, 0xc8, 0x8a]],
            }
        } else {
            Theme {
                paper: [0xff, 0xff, 0xff],
                floor: [0xf7, 0xf5, 0xf0],
                wall: [0x48, 0x51, 0x63],
                ink: [0x1f, 0x24, 0x30],
                heat: [[0xfd, 0xe4, 0xd2], [0xf4, 0x7c, 0x72], [0x9c, 0x12, 0x4e]],
            }
        }
    }
}
