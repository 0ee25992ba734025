//! Numbers and tables for a terminal, and names made safe for spreadsheets.

use comfy_table::{CellAlignment, Table, presets};

use crate::study::Estimate;

/// A number with about four significant digits.
pub fn number(value: f64) -> String {
    format!("{value:.*}", decimals(value))
}

fn decimals(value: f64) -> usize {
    if value == 0.0 { 0 } else { (3.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize }
}

/// `mean ± margin`, with enough digits to show the margin.
pub fn estimate(estimate: &Estimate) -> String {
    let margin = estimate.ci95.map(|[low, high]| (high - low) / 2.0);
    let decimals = decimals(estimate.mean).max(margin.map_or(0, |margin| decimals(margin).saturating_sub(2)));
    // A mean far inside its margin has no digits worth showing.
    let decimals = margin.filter(|margin| *margin > estimate.mean.abs()).map_or(decimals, self::decimals);
    match margin {
        Some(margin) => format!("{:.decimals$} ± {margin:.decimals$}", estimate.mean),
        None => format!("{:.decimals$}", estimate.mean),
    }
}

/// As in `12.3M`.
pub fn large(value: f64) -> String {
    match [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(unit, _)| value >= unit) {
        Some((unit, suffix)) => {
            format!("{:.*}{suffix}", decimals(value / unit).saturating_sub(1), value / unit)
        }
        None => format!("{value:.0}"),
    }
}

/// A table without borders. The first `text_columns` are aligned left, and the others right.
pub fn table(
    header: Vec<String>,
    rows: impl IntoIterator<Item = Vec<String>>,
    text_columns: usize,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index >= text_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// A user's text as a CSV field that no spreadsheet takes for a formula.
pub fn inert(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}
