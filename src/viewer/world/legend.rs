//! What each colour and shape in the picture stands for.

use eframe::egui::{Label, RichText, Ui};

use crate::report::palette::Colour;
use crate::session::Status;
use crate::view::{self, Shape, Style, Subject};
use crate::viewer::{Preferences, widgets};

const TILE: Shape = Shape { corners: 4, turn: 0.125, radius: 1.4, waist: 1.0 };

pub struct Legend<'a>(pub &'a Status);

impl Legend<'_> {
    pub fn ui(&self, ui: &mut Ui, preferences: &Preferences) {
        let (scenario, is_race) = (&self.0.cast.scenario, self.0.cast.lanes.len() > 1);
        let colours = Style { dark: ui.visuals().dark_mode, ..Style::default() }.theme();
        let manifest = &scenario.world.manifest;
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal_wrapped(|ui| {
            for entry in view::legend(scenario) {
                let help = match entry.subject {
                    // Each lane has a caption.
                    Subject::Population(_) if is_race => continue,
                    Subject::Fact(index) if manifest.facts[index].hidden && !preferences.shows_hidden => {
                        continue;
                    }
                    Subject::Population(index) => {
                        format!("{} agents", widgets::grouped(scenario.populations[index].count))
                    }
                    Subject::Fact(index) => manifest.facts[index].help.clone(),
                    Subject::Cue(index) => manifest.cues[index].help.clone(),
                };
                item(ui, &entry.label, &help, entry.shape, entry.colour);
            }
            item(ui, "wall", "No agent can enter it", TILE, colours.wall);
            if preferences.heat {
                item(ui, "rarely visited", "In the frames shown", TILE, colours.heat[0]);
                item(ui, "often", "In the frames shown", TILE, colours.heat[2]);
            }
        });
    }
}

fn item(ui: &mut Ui, name: &str, help: &str, shape: Shape, colour: Colour) {
    // The symbol stands in the spaces, so that the two never part at the end of a line.
    let label =
        ui.add(Label::new(RichText::new(format!("     {name}")).size(13.0)).extend()).on_hover_text(help);
    let colour = if shape == TILE {
        crate::viewer::theme::rgb(colour)
    } else {
        crate::viewer::theme::legible(ui, colour)
    };
    widgets::paint_shape(ui.painter(), label.rect.left_center() + [8.0, 0.0].into(), 5.0, shape, colour);
}
