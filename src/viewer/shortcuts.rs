//! The keyboard.

use eframe::egui::{Context, Grid, Key, KeyboardShortcut, Modifiers, Theme};

use super::files::Purpose;
use super::request::{Request, Requests, Tab};
use super::{Preferences, panels, theme, widgets};
use crate::session::{Command, Status};

type Effect = fn(&Context, &Status, &mut Preferences, &mut Requests);

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const SHORTCUTS: [(KeyboardShortcut, &str, Effect); 19] = [
    (plain(Key::Space), "Play or pause", |_, status, _, asks| asks.run(Command::Play(!status.is_playing))),
    (plain(Key::ArrowRight), "Step", |_, _, _, asks| asks.run(Command::Step(1))),
    (plain(Key::ArrowLeft), "Step back", |_, _, _, asks| asks.run(Command::Step(-1))),
    (plain(Key::ArrowUp), "Faster", |_, _, own, _| own.speed = (own.speed + 1).min(panels::FASTEST)),
    (plain(Key::ArrowDown), "Slower", |_, _, own, _| own.speed = own.speed.saturating_sub(1)),
    (plain(Key::R), "Reset", |_, _, _, asks| asks.run(Command::Seek(0))),
    (plain(Key::F), "Show the whole map", |_, _, _, asks| asks.push(Request::FitMap)),
    (plain(Key::T), "Trails", |_, _, own, _| own.trails ^= true),
    (plain(Key::H), "Heat map of visits", |_, _, own, _| own.heat ^= true),
    (plain(Key::Escape), "Let go of the agent", |_, _, _, asks| asks.run(Command::Follow(None))),
    (plain(Key::Num1), "World", |_, _, _, asks| asks.push(Request::Show(Tab::World))),
    (plain(Key::Num2), "Race", |_, _, _, asks| asks.push(Request::Show(Tab::Race))),
    (plain(Key::Num3), "Compare", |_, _, _, asks| asks.push(Request::Show(Tab::Compare))),
    (plain(Key::G), "Gallery", |_, _, _, asks| asks.push(Request::ShowGallery)),
    (plain(Key::P), "Hide or show the settings", |_, _, own, _| own.shows_settings ^= true),
    (plain(Key::D), "Dark or light", |context, _, _, _| switch_theme(context)),
    (command(Key::O), "Open", |_, _, _, asks| asks.push(Request::AskForFile(Purpose::Open))),
    (command(Key::S), "Save the run", |_, _, _, asks| asks.push(Request::AskForFile(Purpose::SaveRun))),
    (plain(Key::F1), "These keys", |_, _, _, asks| asks.push(Request::ShowKeys)),
];

pub fn switch_theme(context: &Context) {
    context.set_theme(if context.theme() == Theme::Dark { Theme::Light } else { Theme::Dark });
}

/// Leaves the keys to a control that has the focus.
pub fn read(context: &Context, status: &Status, preferences: &mut Preferences, requests: &mut Requests) {
    if context.egui_wants_keyboard_input() {
        return;
    }
    for (shortcut, _, effect) in &SHORTCUTS {
        for _ in 0..context
            .input_mut(|input| input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key))
        {
            effect(context, status, preferences, requests);
        }
    }
}

/// Lists the keys. Returns whether the list stays open.
pub fn ui(context: &Context) -> bool {
    let modal = widgets::dialog(context, "keys").show(context, |ui| {
        ui.label(theme::title("Keys"));
        Grid::new("keys").num_columns(4).spacing([18.0, 4.0]).show(ui, |ui| {
            let (left, right) = SHORTCUTS.split_at(SHORTCUTS.len().div_ceil(2));
            for (row, first) in left.iter().enumerate() {
                for (shortcut, meaning, _) in std::iter::once(first).chain(right.get(row)) {
                    ui.label(theme::bold(context.format_shortcut(shortcut)));
                    ui.label(*meaning);
                }
                ui.end_row();
            }
        });
        ui.label(theme::note("Drag to pan, scroll to zoom, and click an agent to see what it thinks."));
        ui.button("Close").clicked()
    });
    !modal.inner && !modal.should_close()
}
