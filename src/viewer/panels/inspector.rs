//! Why the followed agent is about to do what it does.

use eframe::egui::{Grid, RichText, Ui};

use crate::report::text;
use crate::session::{Command, Followed, Status};
use crate::sim::{Inspection, Life};
use crate::viewer::request::Requests;
use crate::viewer::world::Following;
use crate::viewer::{theme, widgets};

const MOST_PLAN_PARTS: usize = 12;

pub struct Inspector<'a> {
    pub status: &'a Status,
    pub followed: &'a Followed,
}

impl Inspector<'_> {
    pub fn ui(&self, ui: &mut Ui, following: &mut Following, requests: &mut Requests) {
        let (labels, Followed { state, inspection, .. }) = (&self.status.cast.labels, self.followed);
        let name = |ui: &mut Ui| {
            widgets::badge(ui, &labels[self.followed.population], labels);
            ui.label(format!("agent {}", state.id));
        };
        if widgets::row(ui, name, |ui| {
            ui.button("Let go").on_hover_text("Back to the scores (Escape)").clicked()
        }) {
            requests.run(Command::Follow(None));
        }
        ui.horizontal(|ui| {
            ui.checkbox(&mut following.keeps_in_view, "Keep in view");
            ui.checkbox(&mut following.shows_belief, "Show its belief");
        });
        let next = match state.life {
            Life::Active => format!("Next: {}", widgets::words(&inspection.action)),
            Life::Finished => "It has finished".to_owned(),
            Life::Died => "It has died".to_owned(),
        };
        let next = theme::title(next).color(theme::pick(ui, theme::ACCENT));
        widgets::row(
            ui,
            |ui| drop(ui.label(next)),
            |ui| ui.label(format!("score {}", text::number(state.score))),
        );
        ui.separator();
        if state.life == Life::Active {
            steady_section(ui, "It senses", |ui| {
                inspection.percept.iter().for_each(|phrase| drop(ui.label(format!("• {phrase}"))))
            });
            steady_section(ui, "It believes", |ui| belief(ui, inspection));
            steady_section(ui, "It decides", |ui| decision(ui, inspection));
        }
        widgets::section(ui, "Recent history", true, |ui| self.history(ui, requests));
    }

    fn history(&self, ui: &mut Ui, requests: &mut Requests) {
        let actions = &self.status.cast.scenario.world.manifest.actions;
        ui.spacing_mut().interact_size.y = 16.0;
        Grid::new("history")
            .num_columns(4)
            .striped(true)
            .min_col_width(ui.available_width() / 4.0 - 6.0)
            .show(ui, |ui| {
                ["tick", "at", "did", "earned"]
                    .into_iter()
                    .for_each(|heading| drop(ui.label(theme::note(heading))));
                ui.end_row();
                for pair in
                    self.followed.history.windows(2).rev().filter(|pair| pair[0].state.life == Life::Active)
                {
                    let (before, after) = (&pair[0].state, &pair[1].state);
                    if ui.link(pair[0].tick.to_string()).on_hover_text("Go back to this decision").clicked() {
                        requests.run(Command::Play(false));
                        requests.run(Command::Seek(pair[0].tick));
                    }
                    ui.label(format!("{}, {}", before.cell.x, before.cell.y));
                    ui.label(
                        after
                            .last_action
                            .map_or("nothing".to_owned(), |index| widgets::words(&actions[index].name)),
                    );
                    let earned =
                        RichText::new(format!("{:+}", ((after.score - before.score) * 1e4).round() / 1e4));
                    ui.label(if after.score > before.score {
                        earned.color(theme::pick(ui, theme::GOOD))
                    } else {
                        earned
                    });
                    ui.end_row();
                }
            });
    }
}

/// A section that grows with its contents but does not shrink, so that what is below keeps still.
fn steady_section(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) {
    widgets::section(ui, title, true, |ui| {
        let id = ui.scope_id().with("height");
        let now = ui.ctx().cumulative_pass_nr();
        let kept = ui.data(|data| data.get_temp::<(u64, f32)>(id)).filter(|(pass, _)| pass + 1 >= now);
        let used = ui.vertical(body).response.rect.height();
        let height = kept.map_or(used, |(_, height)| height.max(used));
        ui.add_space(height - used);
        ui.data_mut(|data| data.insert_temp(id, (now, height)));
    });
}

fn belief(ui: &mut Ui, inspection: &Inspection) {
    let seen = inspection.cells.iter().filter(|cell| cell.is_in_sight).count();
    let remembered = inspection.cells.iter().filter(|cell| !cell.is_in_sight && cell.freshness > 0.0).count();
    ui.label(format!("Cells in sight: {seen}. Others remembered: {remembered}."));
    ui.label(theme::note("Fog hides what it does not know. Rings grow with the chance that it gives a fact out of sight. Point at a cell for the numbers."));
}

fn decision(ui: &mut Ui, inspection: &Inspection) {
    if inspection.action == "think" {
        ui.label("It is still thinking, and the world does not wait.");
    }
    if let Some(advice) = &inspection.advice {
        ui.label(format!("Rule: {}", advice.rule.as_deref().unwrap_or("one of the world's")));
        ui.label(theme::note(format!("It allows: {}", widgets::words(&advice.actions.join(", ")))));
    }
    if let Some(goal) = &inspection.goal {
        ui.label(format!("Goal: {goal}"));
    }
    if !inspection.plan.is_empty() {
        let runs = inspection.plan.chunk_by(|a, b| a.0 == b.0).map(|run| match run.len() {
            1 => widgets::words(&run[0].0),
            times => format!("{} ×{times}", widgets::words(&run[0].0)),
        });
        let mut parts: Vec<_> = runs.collect();
        if parts.len() > MOST_PLAN_PARTS {
            parts.splice(MOST_PLAN_PARTS.., ["…".to_owned()]);
        }
        ui.label(format!("Plan: {}", parts.join(", ")));
    }
    if !inspection.utilities.is_empty() {
        ui.label(theme::note("The expected utility of beginning with each action:"));
    }
    ui.spacing_mut().interact_size.y = 16.0;
    for (action, utility) in &inspection.utilities {
        let is_chosen = *action == inspection.action;
        let colour = if is_chosen { theme::pick(ui, theme::ACCENT) } else { ui.visuals().weak_text_color() };
        ui.horizontal(|ui| {
            for words in [widgets::words(action), text::number(*utility)] {
                let layout = eframe::egui::Layout::left_to_right(eframe::egui::Align::Center);
                ui.allocate_ui_with_layout([72.0, 16.0].into(), layout, |ui| {
                    ui.set_min_width(72.0);
                    ui.label(if is_chosen { theme::bold(words).color(colour) } else { words.into() });
                });
            }
            widgets::bar(ui, *utility, inspection.utilities.iter().map(|own| own.1), colour);
        });
    }
    if inspection.advice.is_none()
        && inspection.plan.is_empty()
        && inspection.utilities.is_empty()
        && inspection.action != "think"
    {
        ui.label(theme::note("It has no rule, plan or utility to show for this choice."));
    }
}
