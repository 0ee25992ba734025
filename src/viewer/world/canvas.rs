//! Hands each lane's picture to egui, and draws it again only when something in it has changed.

use std::sync::PoisonError;

use eframe::egui::{Color32, Painter, Rect, TextureId, pos2};
use eframe::egui_wgpu::RenderState;

use super::Framing;
use crate::session::Status;

pub struct Canvases {
    screen: Option<RenderState>,
    lanes: Vec<Canvas>,
}

#[derive(Default)]
struct Canvas {
    texture: Option<(TextureId, wgpu::TextureView)>,
    drawn: Option<Framing>,
}

impl Canvases {
    pub fn new(screen: Option<RenderState>) -> Self {
        Self { screen, lanes: Vec::new() }
    }

    pub fn outdate(&mut self) {
        self.lanes.iter_mut().for_each(|canvas| canvas.drawn = None);
    }

    pub fn paint(&mut self, painter: &Painter, rect: Rect, lane: usize, status: &Status, framing: &Framing) {
        let Some(screen) = &self.screen else { return };
        self.lanes.resize_with(self.lanes.len().max(lane + 1), Canvas::default);
        let (canvas, wanted) = (&mut self.lanes[lane], *framing);
        if canvas.drawn.replace(wanted) != Some(wanted) {
            let mut renderers = status.renderers.lock().unwrap_or_else(PoisonError::into_inner);
            let view = renderers[lane].draw(&framing.camera, &framing.style, framing.size);
            if canvas.texture.as_ref().is_none_or(|(_, known)| known != view) {
                let mut egui = screen.renderer.write();
                canvas.texture.iter().for_each(|(id, _)| egui.free_texture(id));
                let id = egui.register_native_texture(&screen.device, view, wgpu::FilterMode::Nearest);
                canvas.texture = Some((id, view.clone()));
            }
        }
        if let Some((id, _)) = canvas.texture {
            painter.image(id, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
    }
}
