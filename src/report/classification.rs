//! A classification for a terminal.

use super::text;
use crate::study::{Classification, Verdict};

pub fn classification_text(classification: &Classification) -> String {
    let row = |(axis, verdict): (&String, &Verdict)| {
        let evidence = verdict.witness.clone().unwrap_or_else(|| {
            let note = verdict.note.as_ref().map(|note| format!("; {note}")).unwrap_or_default();
            format!("{} probes found nothing against it{note}", verdict.probes)
        });
        vec![
            axis.clone(),
            if verdict.holds { "yes" } else { "no" }.to_owned(),
            format!("{:.3}", verdict.degree),
            evidence,
        ]
    };
    let header = ["axis", "holds", "degree", "evidence"].map(String::from).into();
    let measure: Vec<_> =
        classification.measure.iter().map(|(metric, weight)| format!("{weight} x {metric}")).collect();
    let mut lines = vec![
        format!("{}\n", classification.scenario),
        format!("measure    {}", measure.join(" + ").replace("+ -", "- ")),
        format!("actuators  {}", classification.actuators.join(", ")),
        format!("sensors    {}\n", classification.sensors.join("; ")),
        text::table(header, classification.axes.iter().map(row), 4),
        "\nThe degree is the share of probes that agree with the axis. A yes is evidence, not proof."
            .to_owned(),
    ];
    if classification.axes.values().any(|verdict| verdict.replica.is_some()) {
        lines.push("Add --replay N to probe replica N alone.".to_owned());
    }
    lines.extend(classification.contradictions().map(|(axis, verdict)| {
        format!(
            "Contradiction: the scenario says {axis} = {}, but the measurement says {}.",
            verdict.declared, verdict.holds
        )
    }));
    lines.join("\n")
}
