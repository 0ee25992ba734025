//! Play, step, speed and the timeline.

use eframe::egui::{Button, ComboBox, DragValue, Slider, SliderClamping, Ui, pos2, vec2};

use crate::session::{Command, Status};
use crate::viewer::request::Requests;
use crate::viewer::{Preferences, theme, widgets};

const SPEEDS: [f64; 9] = [1.0, 2.0, 5.0, 10.0, 20.0, 60.0, 200.0, 1000.0, f64::INFINITY];
pub const FASTEST: usize = SPEEDS.len() - 1;

pub fn ticks_a_second(speed: usize) -> f64 {
    SPEEDS[speed.min(FASTEST)]
}

#[derive(Default)]
pub struct Transport {
    /// Where the handle is being held, which the run may not have reached yet.
    held_at: Option<u32>,
}

impl Transport {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        preferences: &mut Preferences,
        requests: &mut Requests,
    ) {
        ui.horizontal(|ui| {
            let play = match (status.is_playing, status.is_over) {
                (true, _) => "❚❚ Pause",
                (_, true) => "▶ Again",
                _ => "▶ Play",
            };
            let buttons = [
                (
                    Button::new(play).selected(true).min_size(vec2(84.0, 0.0)),
                    "Space",
                    Command::Play(!status.is_playing),
                ),
                (Button::new("Reset"), "Back to tick 0, with the same seed (R)", Command::Seek(0)),
                (Button::new("Back"), "One tick back (←)", Command::Step(-1)),
                (Button::new("Step"), "One tick on (→)", Command::Step(1)),
            ];
            for (button, help, command) in buttons {
                if ui.add(button).on_hover_text(help).clicked() {
                    requests.run(command);
                }
            }
            speed(ui, status, &mut preferences.speed);
            ui.separator();
            let (ticks, mut typed) = (status.cast.scenario.ticks, status.tick);
            let label = ui.label("Tick");
            let field = DragValue::new(&mut typed).range(0..=ticks).update_while_editing(false);
            let field =
                ui.add_sized([64.0, 22.0], field).labelled_by(label.id).on_hover_text("Type a tick to go to");
            let scrubbed = self.timeline(ui, status);
            if field.gained_focus() {
                requests.run(Command::Play(false));
            }
            if let Some(tick) = scrubbed.or(field.changed().then_some(typed)) {
                if status.is_playing {
                    requests.run(Command::Play(false));
                }
                requests.run(Command::Seek(tick));
            }
        });
    }

    fn timeline(&mut self, ui: &mut Ui, status: &Status) -> Option<u32> {
        let ticks = status.cast.scenario.ticks;
        // It ends at the next round number beyond what has been run.
        let mut round = (1..8).flat_map(|power| [1, 2, 5].map(|times| times * 10u32.pow(power)));
        let end = round.find(|&end| end >= status.horizon).unwrap_or(ticks).min(ticks);
        let mut tick = self.held_at.unwrap_or(status.tick);
        ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(60.0);
        let slider = Slider::new(&mut tick, 0..=end).show_value(false).smart_aim(false);
        let response = ui.add(slider.clamping(SliderClamping::Edits));
        let track = response.rect.shrink2(vec2(response.rect.height() / 2.5, 0.0));
        let painted = status.recipe.dabs.iter().filter(|dab| !dab.is_wall() && dab.tick <= end);
        let mut marks: Vec<_> =
            painted.map(|dab| (track.width() * dab.tick as f32 / end as f32) as u32).collect();
        marks.dedup();
        for mark in marks {
            let at = pos2(track.left() + mark as f32, track.top() + 1.0);
            ui.painter().circle_filled(at, 2.5, theme::pick(ui, theme::ACCENT));
        }
        let ending = if status.is_over { "Ended".to_owned() } else { widgets::grouped(end) };
        ui.label(theme::note(ending));
        widgets::name_for_readers(&response, "Timeline");
        self.held_at = response.is_pointer_button_down_on().then_some(tick);
        response.changed().then_some(tick)
    }
}

fn speed(ui: &mut Ui, status: &Status, speed: &mut usize) {
    let name = |index| match index {
        0 => "1 tick/s".to_owned(),
        FASTEST.. => "Flat out".to_owned(),
        _ => format!("{} ticks/s", SPEEDS[index]),
    };
    let menu = ComboBox::from_id_salt("speed").width(108.0).height(300.0).selected_text(name(*speed));
    let entries =
        |ui: &mut Ui| (0..=FASTEST).for_each(|index| drop(ui.selectable_value(speed, index, name(index))));
    let response = menu.show_ui(ui, entries).response;
    widgets::name_for_readers(&response, "Speed");
    response.on_hover_text(format!(
        "Last measured: {:.1} ticks a second on the {}",
        status.ticks_a_second, status.cast.device
    ));
}
