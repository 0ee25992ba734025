//! The built-in scenarios, as cards.

use eframe::egui::{
    Align, Context, Frame, Id, Layout, Modal, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, vec2,
};

use crate::scenario::builtin::{self, Entry};
use crate::session::Recipe;
use crate::viewer::request::Requests;
use crate::viewer::{theme, widgets};

const COLUMNS: usize = 3;
const CARD: [f32; 2] = [270.0, 66.0];

pub struct Gallery {
    entries: Vec<Entry>,
}

impl Gallery {
    pub fn new() -> Self {
        Self { entries: builtin::scenarios() }
    }

    /// Returns whether it stays open.
    pub fn ui(&self, context: &Context, requests: &mut Requests) -> bool {
        let modal = Modal::new(Id::unique("gallery")).show(context, |ui| {
            ui.set_width(COLUMNS as f32 * (CARD[0] + 28.0));
            let heading = |ui: &mut Ui| drop(ui.label(theme::title("Choose a scenario")));
            let mut is_done = widgets::row(ui, heading, |ui| ui.button("Close").clicked());
            let height = context.content_rect().height() - 120.0;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for row in self.entries.chunks(COLUMNS) {
                    ui.horizontal_top(|ui| {
                        for entry in row.iter().filter(|entry| card(ui, entry)) {
                            requests.open(Recipe::new(&entry.name, Default::default()));
                            is_done = true;
                        }
                    });
                }
            });
            is_done
        });
        !modal.inner && !modal.should_close()
    }
}

fn card(ui: &mut Ui, entry: &Entry) -> bool {
    let builder =
        UiBuilder::new().id_salt(&entry.name).sense(Sense::click()).layout(Layout::top_down(Align::Min));
    let card = ui.scope_builder(builder, |ui| {
        let visuals = ui.visuals();
        let fill = if ui.response().hovered() { visuals.selection.bg_fill } else { visuals.extreme_bg_color };
        Frame::group(ui.style()).fill(fill).inner_margin(10).corner_radius(6).show(ui, |ui| {
            ui.set_width(CARD[0]);
            ui.set_min_size(vec2(CARD[0], CARD[1]));
            ui.label(theme::bold(&entry.name));
            ui.label(theme::note(&entry.about));
        });
    });
    card.response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {}", entry.name)));
    card.response.clicked()
}
