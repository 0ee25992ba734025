//! The tables and sentences that the terminal and the page share.

use indexmap::IndexSet;
use indicatif::HumanBytes;

use super::names::{self, CLASS_CODE, class_code};
use crate::report::text::{estimate, number};
use crate::study::Estimate;
use crate::study::compare::{Comparison, Environment, GoodEnough, Pair, ProgramResult, Robustness};

pub struct Section {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// These come first, and are aligned left.
    pub text_columns: usize,
    pub note: String,
}

impl Section {
    fn new(title: &str, header: &[&str], text_columns: usize, note: &str) -> Self {
        let header = header.iter().map(|&name| name.to_owned()).collect();
        Self { title: title.into(), header, rows: Vec::new(), text_columns, note: note.into() }
    }

    fn rows(self, rows: impl Iterator<Item = Vec<String>>) -> Self {
        self.first_rows(usize::MAX, rows)
    }

    fn first_rows(mut self, most: usize, mut rows: impl Iterator<Item = Vec<String>>) -> Self {
        self.rows = rows.by_ref().take(most).collect();
        if rows.next().is_some() {
            self.note += &format!(" These are the first {most} rows; the files of --out hold them all.");
        }
        self
    }
}

pub fn headline(comparison: &Comparison) -> String {
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let how = if comparison.mixed { "sharing one world (mixed)" } else { "each alone on the same replicas" };
    let programs = count(comparison.agents.len(), "program");
    match comparison.unchanged().collect::<Vec<_>>()[..] {
        [only] => format!("{}: {programs}, {how}", names::environment(&only.description)),
        ref all => format!("{programs} in {}, {how}", count(all.len(), "environment")),
    }
}

/// The main tables, each of at most `most` rows.
pub fn overview(comparison: &Comparison, most: usize, with_time: bool) -> Vec<Section> {
    let mut sections = match comparison.unchanged().collect::<Vec<_>>()[..] {
        [only] => vec![scores(only), pairs(only)],
        _ => vec![environments(comparison, most), aggregate(comparison)],
    };
    sections.extend([axis_effects(comparison), sensitivity(comparison, most), costs(comparison, with_time)]);
    sections.retain(|section| !section.rows.is_empty());
    sections
}

/// The conclusions, in sentences.
pub fn findings(comparison: &Comparison) -> Vec<String> {
    let (mut findings, margin) = (Vec::new(), 100.0 * comparison.margin);
    let margin = number(margin).parse().unwrap_or(margin);
    let alone = comparison.unchanged().next().filter(|_| comparison.unchanged().count() == 1);
    match &comparison.aggregate {
        Some(aggregate) => {
            let GoodEnough { agent, best, settled } =
                alone.map_or(&aggregate.good_enough, |only| &only.good_enough);
            let reason = match agent == best {
                true => format!("It is the best, and no simpler program comes within {margin}% of it"),
                false => format!("It is the simplest program within {margin}% of the best, {best}"),
            };
            findings.push(format!(
                "Good enough{}: {agent}{}. {reason}, where 100% is the gap from the best to the worst.",
                if alone.is_some() { "" } else { " overall" },
                if *settled { "" } else { " (not settled)" }
            ));
        }
        None if comparison.agents.len() > 1 => findings.push(
            "Not settled: the data tell none of the programs that share every environment apart.".to_owned(),
        ),
        None => {}
    }
    if !comparison.sensitivity.is_empty() {
        let kept = comparison.sensitivity.iter().filter(|variation| variation.survives).count();
        findings.push(format!("The ranking survives {kept} of {} variations.", comparison.sensitivity.len()));
    }
    let descriptions = comparison.environments.iter().map(|environment| &environment.description);
    let contradictions: Vec<_> = descriptions
        .flat_map(|own| own.contradictions().map(move |axis| (&own.scenario, axis, own.class.values()[axis])))
        .collect();
    for found @ &(scenario, axis, holds) in contradictions.iter().collect::<IndexSet<_>>() {
        findings.push(format!(
            "Measurement contradicts the switches: {} is set to be {}, but measures as {} (in {} of the \
             environments).",
            names::printable(scenario),
            names::side(axis, !holds),
            names::side(axis, holds),
            contradictions.iter().filter(|&other| other == found).count()
        ));
    }
    findings
}

/// One environment's scores and metrics.
pub fn scores(environment: &Environment) -> Section {
    let (own, first) = (&environment.description, &environment.results[0].outcome.run);
    let note = format!(
        "Measured as {}. Agents: {}; ticks: {}; replicas: {}; seed: {}. Means for each agent; ± is a 95% \
         interval over replicas.",
        names::class_words(own.class),
        first.count,
        own.ticks,
        own.replicas,
        own.seed
    );
    let mut section = Section::new("Scores", &["agent", "score"], 1, &note);
    section.header.extend(first.metrics.keys().cloned());
    section.rows(environment.results.iter().map(|ProgramResult { outcome, .. }| {
        let metrics = outcome.run.metrics.values().map(|&value| number(value));
        [outcome.run.agent.clone(), estimate(&outcome.run.score)].into_iter().chain(metrics).collect()
    }))
}

pub fn pairs(environment: &Environment) -> Section {
    let header = ["a", "b", "better", "a − b", "effect size", "a wins", "p"];
    let note = "Paired by replica. The effect size is in standard deviations of the differences, and p has \
                Holm's correction for all the pairs of the comparison.";
    let row = |Pair { a, b, better, test, p_holm }: &Pair| {
        vec![
            a.clone(),
            b.clone(),
            better.clone().unwrap_or_else(|| "not settled".into()),
            estimate(&test.difference),
            test.effect_size.map_or("-".into(), |size| format!("{size:.2}")),
            format!("{:.0}%", 100.0 * test.wins),
            if *p_holm < 0.001 { "< 0.001".into() } else { format!("{p_holm:.3}") },
        ]
    };
    Section::new("Pairs", &header, 3, note).rows(environment.pairs.iter().map(row))
}

fn environments(comparison: &Comparison, most: usize) -> Section {
    let note = format!(
        "Means for each agent; ± is a 95% interval over replicas. * marks the best and those not shown to be \
         worse. Good enough is the simplest program within the margin of the best; ? means not settled. \
         {CLASS_CODE} Classes are measured, and ! marks one that contradicts the switches."
    );
    let mut section = Section::new("Scores", &["environment", "class", "good enough"], 3, &note);
    section.header.extend(comparison.agents.iter().cloned());
    let row = |environment: &Environment| {
        let (own, verdict) = (&environment.description, &environment.good_enough);
        let score = |agent: &String| {
            let mark = if environment.settles(agent, &verdict.best) { "" } else { "* " };
            let result = environment.result(agent);
            result.map_or("-".into(), |result| format!("{mark}{}", estimate(&result.outcome.run.score)))
        };
        let class = class_code(own.class) + if own.class == own.switches { "" } else { "!" };
        let verdict = format!("{}{}", verdict.agent, if verdict.settled { "" } else { "?" });
        [names::environment(own), class, verdict]
            .into_iter()
            .chain(comparison.agents.iter().map(score))
            .collect()
    };
    section.first_rows(most, comparison.unchanged().map(row))
}

fn aggregate(comparison: &Comparison) -> Section {
    let header = ["agent", "mean", "interquartile mean", "beats the one above", "good enough in"];
    let note = format!(
        "In each environment the worst program's mean is 0 and the best's is 1. Over the {} of {} \
         environments that tell the programs apart, with 95% intervals from a stratified bootstrap.",
        comparison.aggregate.as_ref().map_or(0, |aggregate| aggregate.environments),
        comparison.unchanged().count()
    );
    let fixed = |Estimate { mean, ci95 }: Estimate| {
        // Adding zero keeps a rounded speck from showing as -0.000.
        let mean = (mean * 1e3).round() / 1e3 + 0.0;
        format!(
            "{mean:.3}{}",
            ci95.map_or(String::new(), |[low, high]| format!(" ± {:.3}", (high - low) / 2.0))
        )
    };
    let rows = comparison.aggregate.iter().flat_map(|aggregate| {
        aggregate.results.iter().map(|result| {
            let above = aggregate.pairs.iter().rfind(|pair| pair.b == result.agent);
            let chosen = comparison
                .unchanged()
                .filter(|own| own.tells_apart() && own.good_enough.agent == result.agent);
            vec![
                result.agent.clone(),
                fixed(result.pooled.mean),
                fixed(result.pooled.interquartile_mean),
                above.map_or("-".into(), |pair| format!("{:.0}%", 100.0 * (1.0 - pair.improvement.mean))),
                chosen.count().to_string(),
            ]
        })
    });
    Section::new("Normalised scores", &header, 1, &note).rows(rows)
}

fn axis_effects(comparison: &Comparison) -> Section {
    let note = "The change in score, averaged over the other axes and paired by replica.";
    let mut section = Section::new("What each axis changes", &["scenario", "when made"], 2, note);
    section.header.extend(comparison.agents.iter().cloned());
    let groups = comparison.axis_effects.chunk_by(|a, b| (&a.scenario, &a.axis) == (&b.scenario, &b.axis));
    section.rows(groups.map(|effects| {
        let change = |agent: &String| {
            let effect = effects.iter().find(|effect| effect.agent == *agent);
            effect.map_or("-".into(), |effect| estimate(&effect.change))
        };
        let names = [names::printable(&effects[0].scenario), names::opposite(&effects[0].axis).to_owned()];
        names.into_iter().chain(comparison.agents.iter().map(change)).collect()
    }))
}

fn sensitivity(comparison: &Comparison, most: usize) -> Section {
    let note = "A ranking survives unless a settled pair is settled the other way. model.KEY gives the agents \
                a wrong idea of that setting; ≈ joins neighbours whose order is not settled.";
    let row = |variation: &Robustness| {
        let environment = &comparison.environments[variation.environment];
        let mut ranking = variation.ranking[0].clone();
        for pair in variation.ranking.windows(2) {
            ranking.extend([if environment.settles(&pair[0], &pair[1]) { " > " } else { " ≈ " }, &pair[1]]);
        }
        let overtaken = variation.reversed.iter().map(|[new, old]| format!("{new} passes {old}"));
        let verdict = if variation.survives {
            "yes".into()
        } else {
            format!("no: {}", overtaken.collect::<Vec<_>>().join(", "))
        };
        let own = &environment.description;
        vec![names::environment(own), class_code(own.class), ranking, verdict]
    };
    Section::new("Sensitivity", &["variation", "class", "ranking", "survives"], 4, note)
        .first_rows(most, comparison.sensitivity.iter().map(row))
}

fn costs(comparison: &Comparison, with_time: bool) -> Section {
    let note = "Means over environments. Thought is in search steps a tick, and memory is for each agent.";
    let mut section = Section::new("Costs", &["agent", "thought", "memory", "died"], 1, note);
    // Programs that share a world share their time too.
    let with_time = with_time && !comparison.mixed;
    if with_time {
        section.header.push("time".into());
        section.note += " Time is one thread's, or the GPU's, for an agent's step.";
    }
    section.rows(comparison.agents.iter().map(|agent| {
        let cost = comparison.cost(agent);
        let spent = comparison.timings.iter().find(|spent| with_time && spent.agent == *agent);
        let time =
            spent.map(|spent| format!("{:.0} ns", 1e9 * spent.seconds / spent.agent_steps.max(1) as f64));
        let memory = HumanBytes(cost.mind_bytes.round() as u64).to_string();
        let cells =
            [agent.clone(), format!("{:.1}", cost.thought), memory, format!("{:.1}%", 100.0 * cost.died)];
        cells.into_iter().chain(time).collect()
    }))
}
