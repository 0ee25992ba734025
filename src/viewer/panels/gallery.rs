//! The built-in scenarios, as cards with a picture of each.

use std::sync::{Arc, OnceLock};

use eframe::egui::{
    Align, Align2, Color32, ColorImage, Context, Frame, Image, Layout, Role, ScrollArea, Sense,
    TextureHandle, Ui, UiBuilder, Vec2, WidgetInfo,
};

use crate::Result;
use crate::backend::Device;
use crate::backend::gpu::Gpu;
use crate::scenario::builtin::{self, Entry};
use crate::session::Recipe;
use crate::sim::Simulation;
use crate::view::{self, Camera, Renderer, Style};
use crate::viewer::job::Job;
use crate::viewer::request::Requests;
use crate::viewer::{theme, widgets};

const COLUMNS: usize = 3;
const PICTURE: f32 = 92.0;
const TEXT_WIDTH: f32 = 186.0;
/// A picture shows at most this many cells across, after this many ticks.
const PICTURED_CELLS: f32 = 50.0;
const PICTURED_TICKS: u32 = 3;
/// A larger run would take seconds to set up, so its card shows its number of agents.
const MOST_PICTURED_AGENTS: u32 = 20_000;

enum Picture {
    Drawn(TextureHandle),
    Agents(u32),
}

pub struct Gallery {
    pub is_open: bool,
    cards: Arc<Vec<(Entry, OnceLock<Picture>)>>,
    /// Begins when the gallery is first opened.
    drawing: Option<Job<()>>,
}

impl Default for Gallery {
    fn default() -> Self {
        let cards = builtin::scenarios().into_iter().map(|entry| (entry, OnceLock::new()));
        Self { is_open: false, cards: Arc::new(cards.collect()), drawing: None }
    }
}

impl Gallery {
    pub fn ui(&mut self, context: &Context, gpu: &Gpu, requests: &mut Requests) {
        if !self.is_open {
            return;
        }
        self.drawing.get_or_insert_with(|| {
            let (cards, window, gpu) = (Arc::clone(&self.cards), context.clone(), gpu.clone());
            Job::spawn(context, move |observer| {
                let cpu = Device::cpu(Some(1))?;
                cards.iter().enumerate().try_for_each(|(index, (entry, picture))| {
                    let _ = picture.set(draw(&window, &entry.name, &cpu, &gpu)?);
                    observer.progress((index + 1) as f64 / cards.len() as f64)
                })
            })
        });
        let modal = widgets::dialog(context, "gallery").show(context, |ui| {
            ui.set_width(COLUMNS as f32 * (PICTURE + TEXT_WIDTH + 28.0) + 8.0);
            let heading = |ui: &mut Ui| drop(ui.label(theme::title("Choose a scenario")));
            self.is_open = !widgets::row(ui, heading, |ui| ui.button("Close").clicked());
            let height = context.content_rect().height() - 100.0;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for row in self.cards.chunks(COLUMNS) {
                    ui.horizontal_top(|ui| {
                        for (entry, _) in row.iter().filter(|(entry, picture)| card(ui, entry, picture.get()))
                        {
                            requests.open(Recipe::new(&entry.name, Default::default()));
                            self.is_open = false;
                        }
                    });
                }
            });
        });
        self.is_open &= !modal.should_close();
    }
}

fn draw(context: &Context, name: &str, cpu: &Device, gpu: &Gpu) -> Result<Picture> {
    let mut scenario = crate::scenario::load(name, &Default::default())?;
    if scenario.agents() > MOST_PICTURED_AGENTS {
        return Ok(Picture::Agents(scenario.agents()));
    }
    scenario.replicas = 1;
    let (mut simulation, mut renderer) = (Simulation::new(&scenario, cpu)?, Renderer::new(gpu, &scenario)?);
    simulation.advance(PICTURED_TICKS)?;
    renderer.show(&view::Frame::capture(&simulation, 0, gpu)?);
    let side = 2.0 * PICTURE;
    let mut camera = Camera::fit(&scenario.map, [side; 2]);
    if scenario.agents() > 1 {
        camera.pixels_per_cell = camera.pixels_per_cell.max(side / PICTURED_CELLS);
    }
    let image = renderer.image(&camera, &Style::default(), [side as u32; 2])?;
    let image = ColorImage::from_rgba_unmultiplied([side as usize; 2], &image);
    Ok(Picture::Drawn(context.load_texture(name, image, Default::default())))
}

fn card(ui: &mut Ui, entry: &Entry, picture: Option<&Picture>) -> bool {
    let card = ui.scope_builder(UiBuilder::new().id_salt(&entry.name).sense(Sense::click()), |ui| {
        let visuals = ui.visuals();
        let fill = if ui.response().hovered() { visuals.selection.bg_fill } else { visuals.extreme_bg_color };
        Frame::group(ui.style()).fill(fill).inner_margin(7).corner_radius(6).show(ui, |ui| {
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(PICTURE), Sense::hover());
            ui.painter().rect_filled(rect, 4.0, theme::rgb(Style::default().theme().floor));
            match picture {
                Some(Picture::Drawn(texture)) => Image::new(texture).corner_radius(4).paint_at(ui, rect),
                Some(Picture::Agents(count)) => {
                    let (text, font) = (widgets::grouped(*count), theme::bold_font(15.0));
                    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, Color32::BLACK);
                }
                None => {}
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.set_width(TEXT_WIDTH);
                ui.label(theme::bold(&entry.name));
                ui.label(theme::note(&entry.about));
            });
        });
    });
    card.response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {}", entry.name)));
    card.response.clicked()
}
