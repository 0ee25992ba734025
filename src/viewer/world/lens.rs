//! The camera, in points, and how it glides to where it is wanted.

use eframe::egui::{Context, Pos2, Rect, Vec2};

use crate::scenario::Scenario;
use crate::view::Camera;

/// Points to a cell at which a run opens, so that shapes can be told apart, and at which an agent is followed.
const OPENING_SCALE: f32 = 7.0;
const FOLLOWING_SCALE: f32 = 18.0;
/// A run with more agents opens on its whole map: their number is the point.
const MOST_AGENTS_OPENED_CLOSE: u32 = 20_000;
/// The time in which a glide covers 63% of what is left.
const GLIDE_SECONDS: f32 = 0.12;

#[derive(Default, Clone, Copy, PartialEq)]
enum Aim {
    #[default]
    Opening,
    WholeMap,
    Close,
    Free,
}

#[derive(Default)]
pub struct Lens {
    camera: Option<Camera>,
    aim: Aim,
}

/// Between the map's cells and one lane's points.
#[derive(Clone, Copy)]
pub struct Projection {
    camera: Camera,
    rect: Rect,
}

impl Lens {
    pub fn camera(&self) -> Camera {
        self.camera.unwrap_or(Camera { centre: [0.0; 2], pixels_per_cell: 1.0 })
    }

    pub fn onto(&self, rect: Rect) -> Projection {
        Projection { camera: self.camera(), rect }
    }

    pub fn fit(&mut self) {
        self.aim = Aim::WholeMap;
    }

    pub fn close_in(&mut self) {
        self.aim = Aim::Close;
    }

    pub fn pan(&mut self, points: Vec2) {
        self.aim = Aim::Free;
        self.camera.iter_mut().for_each(|camera| camera.pan(points.into()));
    }

    pub fn zoom(&mut self, factor: f32, about: Pos2, rect: Rect) {
        self.aim = Aim::Free;
        self.camera
            .iter_mut()
            .for_each(|camera| camera.zoom(factor, (about - rect.min).into(), rect.size().into()));
    }

    /// Moves one frame's worth towards its aim and the followed agent, and asks for no frame once there.
    pub fn glide(&mut self, context: &Context, scenario: &Scenario, viewport: Vec2, agent: Option<[f32; 2]>) {
        let whole = Camera::fit(&scenario.map, viewport.into());
        let at_least = |camera: Camera, scale: f32| Camera {
            pixels_per_cell: camera.pixels_per_cell.max(scale),
            ..camera
        };
        let is_lost = scenario.agents() > 1
            && scenario.agents() <= MOST_AGENTS_OPENED_CLOSE
            && whole.pixels_per_cell < 3.0;
        let now = self.camera.unwrap_or(whole);
        let mut goal = match self.aim {
            Aim::Opening if is_lost => at_least(whole, OPENING_SCALE),
            Aim::Opening | Aim::WholeMap => whole,
            Aim::Close if whole.pixels_per_cell >= FOLLOWING_SCALE => whole,
            Aim::Close => at_least(now, FOLLOWING_SCALE),
            Aim::Free => now,
        };
        let size = [scenario.map.width as f32, scenario.map.height as f32];
        for axis in 0..2 {
            // Following an agent stops short of showing what lies beyond the map's edge.
            let margin = (0.48 * viewport[axis] / goal.pixels_per_cell).min(size[axis] / 2.0);
            let followed = agent.map(|agent| agent[axis].clamp(margin, size[axis] - margin));
            goal.centre[axis] = followed.unwrap_or(goal.centre[axis]).clamp(0.0, size[axis]);
        }
        goal.pixels_per_cell = goal.pixels_per_cell.max(whole.pixels_per_cell / 2.0);
        let (from, to, zoom) =
            (Vec2::from(now.centre), Vec2::from(goal.centre), goal.pixels_per_cell / now.pixels_per_cell);
        let is_there = (to - from).length() * now.pixels_per_cell < 0.5 && (zoom - 1.0).abs() < 0.005;
        if is_there || self.aim == Aim::Opening {
            self.camera = Some(goal);
            return;
        }
        let share = 1.0 - (-context.input(|input| input.stable_dt).min(0.3) / GLIDE_SECONDS).exp();
        let centre = (from + (to - from) * share).into();
        self.camera = Some(Camera { centre, pixels_per_cell: now.pixels_per_cell * zoom.powf(share) });
        context.request_repaint();
    }
}

impl Projection {
    pub fn cell_side(self) -> f32 {
        self.camera.pixels_per_cell
    }

    pub fn to_cells(self, point: Pos2) -> [f32; 2] {
        self.camera.to_cells((point - self.rect.min).into(), self.rect.size().into())
    }

    pub fn to_point(self, cells: [f32; 2]) -> Pos2 {
        self.rect.min + Vec2::from(self.camera.to_pixels(cells, self.rect.size().into()))
    }

    pub fn cell(self, x: u32, y: u32) -> Rect {
        Rect::from_min_size(self.to_point([x as f32, y as f32]), Vec2::splat(self.cell_side()))
    }
}
