//! Who is ahead, what each type can do, and where the lead comes from.

use eframe::egui::Ui;

use crate::report::text;
use crate::session::Status;
use crate::viewer::{theme, widgets};

/// What each type adds to the one before.
const ABILITIES: [(&str, &str); 5] = [
    ("random", "Acts at random"),
    ("reflex", "Reacts to what it senses now"),
    ("model-based", "Also remembers what it has seen"),
    ("goal-based", "Also plans a way to a goal"),
    ("utility-based", "Also weighs costs, chances and rivals"),
];

pub struct Scoreboard<'a>(pub &'a Status);

impl Scoreboard<'_> {
    pub fn ui(&self, ui: &mut Ui) {
        let status = self.0;
        let (labels, values) = (&status.cast.labels, &status.scores.values);
        ui.scope(|ui| {
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 18.0);
            widgets::row(
                ui,
                |ui| drop(ui.label(theme::bold("Score"))),
                |ui| ui.label(theme::note("mean for each agent")),
            );
            for (label, own) in labels.iter().zip(values) {
                ui.add_space(3.0);
                widgets::row(
                    ui,
                    |ui| widgets::badge(ui, label, labels),
                    |ui| ui.label(theme::bold(text::number(own[0]))),
                );
                widgets::bar(
                    ui,
                    own[0],
                    values.iter().map(|own| own[0]),
                    widgets::colour_of(ui, label, labels),
                );
                if let Some((_, ability)) = ABILITIES.iter().find(|(name, _)| name == label) {
                    ui.label(theme::note(*ability));
                }
            }
        });
        if labels.len() > 1 {
            ui.add_space(2.0);
            // Always two lines, so that the plots below keep still.
            ui.vertical(|ui| {
                ui.set_min_height(34.0);
                ui.label(lead(status));
            });
        }
        ui.separator();
    }
}

/// The gap from first to last, split among the two metrics that matter most to it.
fn lead(status: &Status) -> String {
    let (scenario, ranked) = (&status.cast.scenario, status.cast.labels.iter().zip(&status.scores.values));
    let first = ranked.clone().max_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    let last = ranked.min_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    let Some(((leader, ahead), (laggard, behind))) = first.zip(last).filter(|(a, b)| a.1[0] > b.1[0]) else {
        return "All are level.".to_owned();
    };
    let gaps = scenario
        .weights
        .iter()
        .zip(ahead[1..].iter().zip(&behind[1..]))
        .map(|(weight, (a, b))| weight * (a - b));
    let mut parts: Vec<_> =
        gaps.zip(&scenario.world.manifest.metrics).filter(|(gap, _)| *gap != 0.0).collect();
    parts.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let phrases = parts.iter().take(2).map(|(gap, metric)| {
        format!(
            "{}{} from {}",
            if *gap > 0.0 { "+" } else { "−" },
            text::number(gap.abs()),
            widgets::words(&metric.name)
        )
    });
    let gap = text::number(ahead[0] - behind[0]);
    format!("{leader} leads {laggard} by {gap}:\n{}", phrases.collect::<Vec<_>>().join(", "))
}
