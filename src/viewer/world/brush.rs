//! Turns a drag into dabs. Facts are sent as they are painted; walls when the stroke ends, because
//! they restart the run.

use eframe::egui::{Painter, Pos2, Response, StrokeKind, Ui, Vec2};

use super::lens::Projection;
use crate::session::{Command, Dab, Status};
use crate::viewer::request::Requests;
use crate::viewer::theme;

#[derive(Default)]
pub struct Brush {
    /// What it paints, and the value that it gives. With `None`, the pointer pans and picks.
    pub fact: Option<(String, u8)>,
    pub erases: bool,
    pub radius: u8,
    last: Option<Vec2>,
    /// Walls that the run does not have yet, and once they are sent, its revision then.
    walls: Vec<Dab>,
    sent_at: Option<u64>,
}

impl Brush {
    pub fn stroke(
        &mut self,
        response: &Response,
        projection: Projection,
        status: &Status,
        requests: &mut Requests,
    ) {
        let Some((fact, value)) = self.fact.clone() else { return };
        let is_down =
            response.is_pointer_button_down_on() && response.ctx.input(|input| input.pointer.primary_down());
        let pointer = response.interact_pointer_pos().filter(|_| is_down || response.clicked());
        if let Some(to) = pointer.map(|pointer| Vec2::from(projection.to_cells(pointer)).floor())
            && self.last != Some(to)
        {
            let (from, map) = (self.last.replace(to).unwrap_or(to), &status.cast.scenario.map);
            let steps = ((to - from).abs().max_elem() / f32::from(self.radius.max(1))).ceil().max(1.0);
            let cells = (1..=steps as u32).map(|step| (from + (to - from) * step as f32 / steps).round());
            let on_map =
                cells.filter(|at| at.min_elem() >= 0.0 && map.cell(at.x as u32, at.y as u32).is_some());
            let (value, radius) = (if self.erases { 0 } else { value }, self.radius);
            let dabs = on_map.map(|at| Dab {
                tick: 0,
                fact: fact.clone(),
                value,
                at: [at.x as u16, at.y as u16],
                radius,
            });
            if fact != Dab::WALL {
                requests.run(Command::Paint(dabs.collect()));
            } else {
                if self.sent_at.take().is_some() {
                    self.walls.clear();
                }
                self.walls.extend(dabs);
            }
        }
        let has_ended = response.clicked() || !response.ctx.input(|input| input.pointer.primary_down());
        if has_ended && self.last.take().is_some() && self.sent_at.is_none() && !self.walls.is_empty() {
            let walls = self.walls.clone();
            self.sent_at = Some(status.revision);
            requests.change(move |recipe| {
                let end = recipe.dabs.partition_point(|dab| dab.tick == 0);
                recipe.dabs.splice(end..end, walls);
            });
        }
    }

    pub fn paint(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        projection: Projection,
        pointer: Option<Pos2>,
        revision: u64,
    ) {
        if self.sent_at.take_if(|sent_at| *sent_at != revision).is_some() {
            self.walls.clear();
        }
        let accent = theme::pick(ui, theme::ACCENT);
        let square =
            |x, y, radius: u8| projection.cell(x, y).expand(f32::from(radius) * projection.cell_side());
        for dab in &self.walls {
            painter.rect_filled(square(dab.at[0].into(), dab.at[1].into(), dab.radius), 0.0, accent);
        }
        if let Some([x, y]) =
            pointer.filter(|_| self.fact.is_some()).map(|pointer| projection.to_cells(pointer))
        {
            painter.rect_stroke(
                square(x as u32, y as u32, self.radius),
                0.0,
                (2.0, accent),
                StrokeKind::Outside,
            );
        }
    }
}
