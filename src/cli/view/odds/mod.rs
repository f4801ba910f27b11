//! Odds as a bar chart in the terminal, as CSV and as SVG.

mod bins;

use bins::{bins, span_in_words};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{chart, csv, style};
use crate::{
    Chances, Dice, Number, Odds, TableOdds,
    text::{printable, shorten},
    words::one_line,
};

const MOST_ROWS: usize = 40;
const MOST_BARS: usize = 100;

/// Longer fractions are left to JSON and CSV.
const LONGEST_FRACTION: usize = 15;

/// The odds for a terminal of this width.
pub fn text(formula: &str, chances: &Chances, width: usize) -> String {
    let (heading, lines) = match chances {
        Chances::Probability { chance } => return format!("{chance} ({})", Number::to_percent(chance)),
        Chances::Dice { roll, odds } => ((title(formula, roll), summary(odds)), dice_lines(odds, width)),
        Chances::Table(table) => ((table.label.clone(), table.roll.to_string()), table_lines(table, width)),
    };
    format!("{}\n{}\n\n{}", style::title(&printable(&heading.0)), heading.1, lines.join("\n"))
}

/// Every result with its chance, as a fraction and as a decimal.
pub fn csv(chances: &Chances) -> String {
    let row = |cells: &[&str]| cells.iter().map(ToString::to_string).collect_vec();
    let rows = match chances {
        Chances::Probability { chance } => {
            vec![row(&["chance", "chance_decimal"]), vec![chance.to_string(), csv::decimal(chance)]]
        }
        Chances::Dice { odds, .. } => {
            let rows = odds.outcomes.iter().zip(&odds.at_least).map(|(exactly, at_least)| {
                let chances = [&exactly.chance, &at_least.chance];
                [exactly.value.to_string()]
                    .into_iter()
                    .chain(chances.map(Number::to_string))
                    .chain(chances.map(csv::decimal))
                    .collect()
            });
            [row(&["value", "chance", "at_least", "chance_decimal", "at_least_decimal"])]
                .into_iter()
                .chain(rows)
                .collect()
        }
        Chances::Table(table) => {
            let rows = table.rows.iter().map(|row| {
                let (from, to, chance) = (row.from.to_string(), row.to.to_string(), &row.chance);
                vec![from, to, csv::text(&row.result), chance.to_string(), csv::decimal(chance)]
            });
            [row(&["from", "to", "result", "chance", "chance_decimal"])].into_iter().chain(rows).collect()
        }
    };
    csv::rows(rows)
}

/// The odds as a picture.
pub fn svg(formula: &str, chances: &Chances) -> String {
    let (title, subtitle, axis, bars) = match chances {
        Chances::Probability { chance } => {
            let against = Number::from(1).subtract(chance).unwrap_or_else(|_| 0.into());
            let bars = vec![("yes".to_owned(), chance.clone()), ("no".to_owned(), against)];
            (one_line(formula), text(formula, chances, 0), String::new(), bars)
        }
        Chances::Dice { roll, odds } => {
            let bars = bins(odds, MOST_BARS).into_iter().map(|bin| (span_in_words(bin.from, bin.to), bin.chance));
            (title(formula, roll), summary(odds), "Result".into(), bars.collect())
        }
        Chances::Table(table) => {
            let bars = table.rows.iter().map(|row| (row.result.clone(), row.chance.clone()));
            (table.label.clone(), table.roll.to_string(), String::new(), bars.collect())
        }
    };
    let point = |(position, (label, chance)): (usize, &(String, Number))| chart::Point {
        x: position as f64,
        y: Some(100.0 * chance.to_f64()),
        is_marked: false,
        tip: format!("{label}: {}", percent(chance)),
    };
    let series = vec![chart::Series { label: None, points: bars.iter().enumerate().map(point).collect() }];
    let categories = Some(bars.into_iter().map(|(label, _)| label).collect());
    chart::Chart { title, subtitle, x_label: axis, y_label: "Chance".into(), y_unit: "%", categories, series }.svg()
}

/// The roll, after the formula if that says something else.
fn title(formula: &str, roll: &Dice) -> String {
    if super::rolled::is_unwieldy(roll) {
        return one_line(formula);
    }
    let (formula, roll) = (one_line(formula), roll.to_string());
    let is_plain = !formula.contains(|letter: char| letter.is_alphabetic() && !"dkhl".contains(letter));
    if is_plain || formula == roll { formula } else { format!("{formula} = {}", shorten(&roll, 100)) }
}

fn summary(odds: &Odds) -> String {
    let (exact, decimal) = (odds.mean.to_string(), odds.mean.to_decimal(2));
    let mean = match exact.len() {
        _ if exact == decimal => exact,
        0..=LONGEST_FRACTION => format!("{exact} ({decimal})"),
        _ => format!("about {decimal}"),
    };
    format!("mean {mean}, from {} to {}", odds.min, odds.max)
}

fn dice_lines(odds: &Odds, width: usize) -> Vec<String> {
    let bins = bins(odds, MOST_ROWS);
    let mut columns = vec![("roll", bins.iter().map(|bin| span_in_words(bin.from, bin.to)).collect())];
    let chances = bins.iter().map(|bin| &bin.chance).collect_vec();
    columns.extend(chance_columns(&chances));
    columns.push(("at least", bins.iter().map(|bin| percent(&bin.at_least)).collect()));
    let lines = aligned(&columns);
    let room = width.saturating_sub(lines[0].width() + 2).max(10);
    let bars = [String::new()].into_iter().chain(bars(&chances, room));
    with_faint_header(lines.iter().zip(bars).map(|(line, bar)| format!("{line}  {}", style::good(&bar))))
}

fn table_lines(table: &TableOdds, width: usize) -> Vec<String> {
    const BAR: usize = 10;
    let mut columns = vec![("roll", table.rows.iter().map(|row| span_in_words(row.from, row.to)).collect())];
    let chances = table.rows.iter().map(|row| &row.chance).collect_vec();
    columns.extend(chance_columns(&chances));
    let lines = aligned(&columns);
    let indent = lines[0].width() + BAR + 4;
    let results = table.rows.iter().map(|row| {
        let wrapped = textwrap::fill(&printable(&row.result.replace('\n', " ")), width.saturating_sub(indent).max(20));
        wrapped.replace('\n', &format!("\n{:indent$}", ""))
    });
    let rest = bars(&chances, BAR)
        .zip(results)
        .map(|(bar, result)| format!("{}  {result}", style::good(&format!("{bar:BAR$}"))));
    let rest = [format!("{:BAR$}  result", "")].into_iter().chain(rest);
    with_faint_header(lines.iter().zip(rest).map(|(line, rest)| format!("{line}  {rest}")))
}

/// The fractions if they are short, and the percentages.
fn chance_columns(chances: &[&Number]) -> Vec<(&'static str, Vec<String>)> {
    let fractions = chances.iter().map(ToString::to_string).collect_vec();
    let are_short = fractions.iter().all(|fraction| fraction.len() <= LONGEST_FRACTION);
    let percentages = ("chance", chances.iter().map(|chance| percent(chance)).collect());
    are_short.then_some(("exactly", fractions)).into_iter().chain([percentages]).collect()
}

/// Columns of figures, each under its header and to the right.
fn aligned(columns: &[(&str, Vec<String>)]) -> Vec<String> {
    let mut lines = vec![String::new(); 1 + columns.first().map_or(0, |(_, cells)| cells.len())];
    for (header, cells) in columns {
        let cells = [*header].into_iter().chain(cells.iter().map(String::as_str));
        let width = cells.clone().map(str::len).max().unwrap_or_default();
        lines.iter_mut().zip(cells).for_each(|(line, cell)| *line += &format!("  {cell:>width$}"));
    }
    lines
}

fn with_faint_header(lines: impl Iterator<Item = String>) -> Vec<String> {
    let styled = |(number, line): (usize, String)| {
        if number == 0 { style::faint(line.trim_end()) } else { line.trim_end().to_owned() }
    };
    lines.enumerate().map(styled).collect()
}

/// A bar for each chance, in eighths of a character; the longest has `room`.
fn bars(chances: &[&Number], room: usize) -> impl Iterator<Item = String> {
    let highest = chances.iter().map(|chance| chance.to_f64()).fold(f64::MIN_POSITIVE, f64::max);
    chances.iter().map(move |chance| {
        let eighths = (chance.to_f64() / highest * (8 * room) as f64).round() as usize;
        "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
    })
}

/// A percentage with two decimals. It is 0 or 100 only where that is exact.
fn percent(chance: &Number) -> String {
    let written = chance.to_percent();
    let rounded = written.trim_end_matches('%');
    let (whole, part) = rounded.split_once('.').unwrap_or((rounded, ""));
    format!("{whole}.{part:0<2}%")
}
