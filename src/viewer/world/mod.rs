//! The picture of the world: one lane, or in a race several that share a camera.

mod belief;
mod brush;
mod canvas;
mod legend;
mod lens;
mod toolbar;

use std::sync::{Arc, PoisonError};

use eframe::egui::{
    self, Align2, Context, CursorIcon, Panel, PointerButton, Rect, Response, Sense, Ui, Vec2, vec2,
};
use eframe::egui_wgpu::RenderState;

use super::request::Requests;
use super::{Preferences, theme, widgets};
use crate::report::text;
use crate::session::{Cast, Command, Status};
use crate::view::{Camera, Style};
use brush::Brush;
use canvas::Canvases;
use lens::Lens;

const GAP: f32 = 4.0;
/// The strip above each lane of a race.
const CAPTION: f32 = 24.0;
/// How near, in points, a click must be to an agent.
const REACH: f32 = 14.0;
/// For each agent. A more crowded map opens without trails, which would cover it.
const LEAST_CELLS_FOR_TRAILS: u32 = 20;

pub struct Following {
    pub keeps_in_view: bool,
    pub shows_belief: bool,
}

pub struct WorldView {
    pub following: Following,
    cast: Option<Arc<Cast>>,
    /// The lane and id of the agent on which the lens has closed in.
    agent: Option<(usize, u32)>,
    lens: Lens,
    brush: Brush,
    canvases: Canvases,
    lanes: Vec<Rect>,
}

/// What is on show in each lane, in pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Framing {
    pub camera: Camera,
    pub style: Style,
    pub size: [u32; 2],
}

impl WorldView {
    pub fn new(screen: Option<RenderState>) -> Self {
        Self {
            following: Following { keeps_in_view: true, shows_belief: true },
            cast: None,
            agent: None,
            lens: Lens::default(),
            brush: Brush::default(),
            canvases: Canvases::new(screen),
            lanes: Vec::new(),
        }
    }

    /// Takes in a new status, once.
    pub fn show(&mut self, status: &Status, preferences: &mut Preferences) {
        let before = self.cast.replace(Arc::clone(&status.cast));
        let place = |cast: &Cast| {
            (cast.scenario.name.clone(), cast.scenario.map.width, cast.scenario.map.height, cast.lanes.len())
        };
        if before.is_none_or(|before| place(&before) != place(&status.cast)) {
            (self.lens, self.brush) = (Lens::default(), Brush::default());
            let lane = &status.cast.lanes[0];
            let (agents, cells) = (lane.agents(), lane.map.width * lane.map.height);
            preferences.trails = agents == 1 || cells / agents >= LEAST_CELLS_FOR_TRAILS;
        }
        let agent = status.followed.as_ref().map(|followed| (followed.lane, followed.state.id));
        if std::mem::replace(&mut self.agent, agent) != agent && agent.is_some() {
            self.following.keeps_in_view = true;
            self.lens.close_in();
        }
        let mut renderers = status.renderers.lock().unwrap_or_else(PoisonError::into_inner);
        renderers.iter_mut().zip(&status.frames).for_each(|(renderer, frame)| renderer.show(frame));
        self.canvases.outdate();
    }

    pub fn fit(&mut self) {
        self.following.keeps_in_view = false;
        self.lens.fit();
    }

    pub fn framing(&self, context: &Context, preferences: &Preferences) -> Framing {
        let (scale, first) = (context.pixels_per_point(), self.lanes.first().copied().unwrap_or(Rect::ZERO));

        let camera = self.lens.camera();
        Framing {
            camera: Camera { pixels_per_cell: camera.pixels_per_cell * scale, ..camera },
            style: Style {
                dark: context.theme() == egui::Theme::Dark,
                trails: preferences.trails,
                heat: preferences.heat,
                show_hidden: preferences.shows_hidden,
            },
            size: [first.width(), first.height()].map(|side| ((side * scale).round() as u32).max(1)),
        }
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        preferences: &mut Preferences,
        requests: &mut Requests,
    ) {
        let strip = egui::Frame::side_top_panel(ui.style()).inner_margin([10, 5]);
        let tools = toolbar::Toolbar { status, brush: &mut self.brush };
        Panel::top("tools").frame(strip).show(ui, |ui| tools.ui(ui, preferences, requests));
        Panel::bottom("legend").frame(strip).show(ui, |ui| legend::Legend(status).ui(ui, preferences));
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0.0, ui.visuals().panel_fill);
        self.lanes = lanes(area, status.cast.lanes.len());

        let target =
            status.followed.as_ref().filter(|_| self.following.keeps_in_view).map(|own| own.state.centre);
        self.lens.glide(ui.ctx(), &status.cast.scenario, self.lanes[0].size(), target);
        let responses: Vec<_> =
            (0..self.lanes.len()).map(|lane| self.interact(ui, lane, status, requests)).collect();
        let framing = self.framing(ui.ctx(), preferences);
        for (lane, response) in responses.iter().enumerate() {
            let (painter, projection) = (ui.painter_at(response.rect), self.lens.onto(response.rect));
            self.canvases.paint(&painter, response.rect, lane, status, &framing);
            if let Some(followed) = status.followed.as_ref().filter(|followed| followed.lane == lane) {
                let overlay = belief::Overlay { scenario: &status.cast.lanes[lane], followed, projection };
                overlay.ui(ui, &painter, response, self.following.shows_belief);
            }
            self.brush.paint(ui, &painter, projection, response.hover_pos(), status.revision);
            if self.lanes.len() > 1 {
                caption(ui, response.rect, lane, status);
            }
        }
    }

    fn interact(&mut self, ui: &Ui, lane: usize, status: &Status, requests: &mut Requests) -> Response {
        let rect = self.lanes[lane];
        let response = ui.interact(rect, ui.scope_id().with(lane), Sense::CLICK | Sense::DRAG);
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, format!("Map {}", lane + 1)));
        let projection = self.lens.onto(rect);
        let is_painting = self.brush.fact.is_some();
        if is_painting {
            self.brush.stroke(&response, projection, status, requests);
        } else if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let reach = (REACH / projection.cell_side()).max(0.75);
            requests.run(Command::Pick { lane, point: projection.to_cells(pointer), reach });
        }
        if response.dragged() && !(is_painting && response.dragged_by(PointerButton::Primary)) {
            self.following.keeps_in_view = false;
            self.lens.pan(response.drag_delta());
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 160.0).exp());
            let is_locked = self.agent.is_some() && self.following.keeps_in_view;
            if factor != 1.0 {
                self.lens.zoom(factor, if is_locked { rect.center() } else { pointer }, rect);
            }
        }
        response
    }
}

/// Equal rectangles in a grid, each with room above for a caption if there are several.
fn lanes(area: Rect, count: usize) -> Vec<Rect> {
    let columns = (count as f32).sqrt().ceil() as usize;
    let counts = vec2(columns as f32, count.div_ceil(columns) as f32);
    let step = ((area.size() + Vec2::splat(GAP)) / counts).floor();
    let above = vec2(0.0, if count > 1 { CAPTION } else { 0.0 });
    let size = (step - Vec2::splat(GAP) - above).max(Vec2::splat(1.0));
    let corner = |lane: usize| {
        area.min.round() + above + step * vec2((lane % columns) as f32, (lane / columns) as f32)
    };
    (0..count).map(|lane| Rect::from_min_size(corner(lane), size)).collect()
}

fn caption(ui: &Ui, lane: Rect, index: usize, status: &Status) {
    let (labels, painter, y) = (&status.cast.labels, ui.painter(), lane.top() - CAPTION / 2.0);
    let (label, ink, font) = (&labels[index], ui.visuals().text_color(), theme::bold_font(14.0));
    let colour = widgets::colour_of(ui, label, labels);
    widgets::paint_shape(
        painter,
        [lane.left() + 14.0, y].into(),
        5.0,
        widgets::shape_of(label, labels),
        colour,
    );
    painter.text([lane.left() + 26.0, y].into(), Align2::LEFT_CENTER, label, font.clone(), ink);
    let score = text::number(status.scores.values[index][0]);
    painter.text([lane.right() - 8.0, y].into(), Align2::RIGHT_CENTER, score, font, ink);
    painter.hline(lane.x_range(), lane.top() - 1.0, (2.0, colour));
}
