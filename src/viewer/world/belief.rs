//! The followed agent's mind, laid over the true map.

use std::collections::HashSet;

use eframe::egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Response, Ui, vec2};

use super::lens::Projection;
use crate::scenario::Scenario;
use crate::session::Followed;
use crate::sim::{CellBelief, Life, Position};
use crate::view::{self, Subject};
use crate::viewer::{theme, widgets};

/// How much of an unknown cell the fog hides.
const FOG: f32 = 0.62;
/// `wall` and `agent` come before the world's own facts.
const FIRST_FACT: usize = 2;
const LEAST_CHANCE: f32 = 0.02;
/// In points. Smaller cells have no room for a ring, or for its chance in words.
const LEAST_WORDED_CELL: f32 = 90.0;
const LEAST_RINGED_CELL: f32 = 9.0;

pub struct Overlay<'a> {
    pub scenario: &'a Scenario,
    pub followed: &'a Followed,
    pub projection: Projection,
}

impl Overlay<'_> {
    pub fn ui(&self, ui: &Ui, painter: &Painter, response: &Response, shows_belief: bool) {
        let (accent, side) = (theme::pick(ui, theme::ACCENT), self.projection.cell_side());
        let (Followed { state, inspection, .. }, width) = (self.followed, (side / 8.0).clamp(1.5, 4.0));
        let at = self.projection.to_point(state.centre);
        if state.life == Life::Active {
            if shows_belief {
                self.fog(ui, painter);
                self.expectations(ui, painter);
                self.tooltip(response);
            }
            self.sight(painter, accent);
            let steps = inspection.plan.iter().map(|(_, cell)| self.rect(*cell).center());
            let mut route: Vec<Pos2> = std::iter::once(at).chain(steps).collect();
            route.dedup();
            // A longer leg is a way round the map's edge.
            for leg in route.windows(2).filter(|leg| (leg[1] - leg[0]).length() < 2.5 * side) {
                painter.line_segment([leg[0], leg[1]], (width, accent));
            }
            if let [_, .., end] = route[..] {
                painter.circle_filled(end, 1.8 * width, accent);
            }
        }
        painter.circle_stroke(at, (0.62 * side).min(0.36 * side + 10.0).max(10.0), (width, accent));
    }

    fn rect(&self, cell: Position) -> Rect {
        self.projection.cell(cell.x, cell.y)
    }

    fn visible<'a>(&'a self, painter: &'a Painter) -> impl Iterator<Item = (&'a CellBelief, Rect)> {
        let cells = self.followed.inspection.cells.iter().map(|own| (own, self.rect(own.cell)));
        cells.filter(|(_, rect)| painter.clip_rect().intersects(*rect))
    }

    /// Thick where nothing is known, and thinner the fresher a memory is.
    fn fog(&self, ui: &Ui, painter: &Painter) {
        let (map, cells) = (&self.scenario.map, &self.followed.inspection.cells);
        let tone = theme::pick(ui, [Color32::from_rgb(0x9a, 0xa1, 0xb0), Color32::BLACK]);
        let whole = self.projection.cell(0, 0).union(self.projection.cell(map.width - 1, map.height - 1));
        let mut mesh = Mesh::default();
        for (cell, rect) in self.visible(painter).filter(|(cell, _)| !cell.is_in_sight) {
            mesh.add_colored_rect(rect, tone.gamma_multiply(FOG * (1.0 - 0.85 * cell.freshness)));
        }
        // The window is all of some columns crossed with all of some rows, even where it wraps.
        let gaps = |along: fn(&CellBelief) -> u32, length: u32| {
            let mut known: Vec<_> = cells.iter().map(along).collect();
            known.sort_unstable();
            known.dedup();
            let starts = std::iter::once(0).chain(known.iter().map(|line| line + 1));
            starts
                .zip(known.iter().copied().chain([length]))
                .filter(|(start, end)| start < end)
                .collect::<Vec<_>>()
        };
        let point = |x: u32, y: u32| self.projection.to_point([x as f32, y as f32]);
        let (columns, mut from) = (gaps(|own| own.cell.x, map.width), 0);
        for (top, bottom) in gaps(|own| own.cell.y, map.height).into_iter().chain([(map.height, map.height)])
        {
            let beside =
                columns.iter().map(|&(left, right)| Rect::from_min_max(point(left, from), point(right, top)));
            for rect in
                beside.chain([Rect::from_x_y_ranges(whole.x_range(), point(0, top).y..=point(0, bottom).y)])
            {
                mesh.add_colored_rect(rect, tone.gamma_multiply(FOG));
            }
            from = bottom;
        }
        painter.add(mesh);
    }

    /// A ring for each fact that it expects where it cannot see, unless it expects the same everywhere.
    fn expectations(&self, ui: &Ui, painter: &Painter) {
        let (side, facts) = (self.projection.cell_side(), &self.scenario.world.manifest.facts);
        let is_small = self.followed.inspection.cells.len() <= 100;
        let legend = view::legend(self.scenario);
        let unseen = |(cell, _): &(&CellBelief, Rect)| side >= LEAST_RINGED_CELL && cell.chances[0] < 0.5;
        for (cell, rect) in self.visible(painter).filter(unseen) {
            let mut corner = rect.left_bottom() + vec2(5.0, -3.0);
            for entry in &legend {
                let Subject::Fact(index) = entry.subject else { continue };
                let (is_hidden, chance) = (
                    facts[index].hidden && !self.scenario.class.accessible,
                    cell.chances[FIRST_FACT + index],
                );
                let is_telling = is_hidden || !cell.is_in_sight && (cell.freshness > 0.0 || is_small);
                if chance < LEAST_CHANCE || !is_telling {
                    continue;
                }
                let colour = theme::legible(ui, entry.colour).lerp_to_gamma(ui.visuals().text_color(), 0.3);
                painter.circle_stroke(
                    rect.center(),
                    0.46 * side * chance.sqrt(),
                    ((side / 40.0).clamp(1.2, 2.0), colour),
                );
                if side >= LEAST_WORDED_CELL {
                    let words = format!("{} {:.0}%", entry.label, 100.0 * chance);
                    corner.y = painter
                        .text(
                            corner,
                            Align2::LEFT_BOTTOM,
                            words,
                            theme::bold_font(12.0),
                            ui.visuals().text_color(),
                        )
                        .top();
                }
            }
        }
    }

    /// Outlines what its sensors reach.
    fn sight(&self, painter: &Painter, colour: Color32) {
        if self.scenario.class.accessible {
            return;
        }
        let cells = self.followed.inspection.cells.iter().filter(|cell| cell.is_in_sight);
        let seen: HashSet<_> = cells.map(|own| (own.cell.x as i32, own.cell.y as i32)).collect();
        for &(x, y) in &seen {
            let rect = self.projection.cell(x as u32, y as u32);
            for (across, down) in [(0, -1), (1, 0), (0, 1), (-1, 0)] {
                let out = vec2(across as f32, down as f32) * rect.width() / 2.0;
                if !seen.contains(&(x + across, y + down)) {
                    painter.line_segment(
                        [rect.center() + out - out.rot90(), rect.center() + out + out.rot90()],
                        (1.2, colour),
                    );
                }
            }
        }
    }

    fn tooltip(&self, response: &Response) {
        let inspection = &self.followed.inspection;
        let under = |pointer| inspection.cells.iter().find(|own| self.rect(own.cell).contains(pointer));
        let Some(cell) = response.hover_pos().and_then(under) else { return };
        response.clone().on_hover_ui_at_pointer(|ui| {
            let state = match cell.freshness {
                _ if cell.is_in_sight => "in sight",
                0.0 => "not seen lately",
                _ => "remembered",
            };
            ui.label(theme::bold(format!("({}, {}), {state}", cell.cell.x, cell.cell.y)));
            for (fact, chance) in inspection.facts.iter().zip(&cell.chances) {
                ui.label(format!("{}: {:.0}%", widgets::words(fact), 100.0 * chance));
            }
        });
    }
}
