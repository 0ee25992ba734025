//! The report as one page, which needs no other file and runs no script.

use super::names;
use super::sections::{self, Section};
use crate::report::figures::Figure;
use crate::report::palette;
use crate::study::compare::Comparison;

const STYLE: &str = include_str!("../../../assets/report.css");
const MOST_ROWS: usize = 256;
const METHOD: &str = "The replica is the unit of every interval and test. Programs meet the same maps, starts \
    and world noise, so their scores are paired by replica. A pair is settled when its p-value, with Holm's \
    correction for all the pairs of the comparison, is under 0.05. The intervals themselves are not corrected. \
    manifest.json holds the resolved scenarios and the digests, which percepta reproduce checks, and \
    timings.csv the time that each run took.";

pub fn page(comparison: &Comparison, figures: &[Figure]) -> String {
    let headline = escape(&sections::headline(comparison));
    let table = |section: Section| table(&section, &comparison.agents);
    let findings: String = sections::findings(comparison)
        .iter()
        .map(|finding| format!("<p>{}</p>\n", escape(finding)))
        .collect();
    let overview: String = sections::overview(comparison, MOST_ROWS, false).into_iter().map(table).collect();
    let figures: String = figures.iter().map(figure).collect();
    let details = comparison.environments.iter().take(MOST_ROWS).map(|environment| {
        let own = &environment.description;
        let tables = [sections::scores(environment), sections::pairs(environment)].map(table).concat();
        let (name, class) = (escape(&names::environment(own)), names::class_words(own.class));
        format!("<details><summary>{name} <span>{class}</span></summary>\n{tables}</details>\n")
    });
    let details = match comparison.environments.len() {
        1 => String::new(),
        _ => format!("<h2>Each environment</h2>\n{}", details.collect::<String>()),
    };
    let (version, method) = (env!("CARGO_PKG_VERSION"), escape(METHOD));
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Percepta: {headline}</title>
<style>
{STYLE}</style>
</head>
<body>
<header><p>Percepta {version}</p><h1>{headline}</h1></header>
<div class="findings">
{findings}</div>
<h2>Results</h2>
{overview}<h2>Figures</h2>
{figures}{details}<h2>Method</h2>
<p>{method}</p>
</body>
</html>
"#
    )
}

fn figure(figure: &Figure) -> String {
    let (title, caption) = (escape(&figure.title), escape(&figure.caption));
    format!("<figure>\n{}<figcaption><b>{title}.</b> {caption}</figcaption>\n</figure>\n", figure.svg())
}

fn table(section: &Section, agents: &[String]) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cell = |(index, text): (usize, &String)| {
            let class = if index < section.text_columns { "" } else { r#" class="number""# };
            let agent = text.strip_suffix('?').filter(|_| !agents.contains(text)).unwrap_or(text);
            let swatch = agents.iter().any(|known| known == agent).then(|| {
                let [red, green, blue] = palette::colour(agent, agents);
                format!(r#"<i style="background:#{red:02x}{green:02x}{blue:02x}"></i>"#)
            });
            format!("<{tag}{class}>{}{}</{tag}>", swatch.unwrap_or_default(), escape(text))
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    format!(
        "<h3>{}</h3>\n<div class=\"table\"><table>\n<thead>{}</thead>\n<tbody>\n{}</tbody></table></div>\n\
         <p class=\"note\">{}</p>\n",
        escape(&section.title),
        row("th", &section.header),
        section.rows.iter().map(|cells| row("td", cells)).collect::<String>(),
        escape(&section.note)
    )
}

/// For the content of an element. No user's text goes in an attribute.
fn escape(text: &str) -> String {
    names::printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
