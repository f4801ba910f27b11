//! The odds of a roll of dice, as a chart and a table.

use maud::{Markup, html};

use crate::{Dice, Odds};

/// The most bars of a chart. With more results than this, a bar stands for several.
const MOST_BARS: usize = 120;

/// The odds of some dice, with the `total` that they showed if they were thrown.
pub(crate) fn odds(dice: &Dice, total: Option<i64>) -> Markup {
    match dice.odds() {
        Ok(odds) => chart(&odds, total),
        Err(error) => html! { p.faint { "The odds are not worked out: " (error) } },
    }
}

fn chart(odds: &Odds, total: Option<i64>) -> Markup {
    let bars: Vec<_> = odds.outcomes.chunks(odds.outcomes.len().div_ceil(MOST_BARS).max(1)).collect();
    let heights: Vec<f64> = bars.iter().map(|bar| bar.iter().map(|outcome| outcome.chance.to_f64()).sum()).collect();
    let tallest = heights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let as_high = odds.at_least.iter().find(|outcome| Some(outcome.value) == total);
    html! {
        svg viewBox={ "0 0 " (bars.len()) " 100" } preserveAspectRatio="none" role="img"
            aria-label="The chance of each result" {
            @for (position, (bar, height)) in bars.iter().zip(&heights).enumerate() {
                @let height = (height / tallest * 100.0).max(1.0);
                rect.hit[bar.iter().any(|outcome| Some(outcome.value) == total)] x={ (position) ".06" } width="0.88"
                    y=(format!("{:.1}", 100.0 - height)) height=(format!("{height:.1}")) {}
            }
        }
        p.axis { span { (odds.min) } span { "mean " (odds.mean.to_decimal(2)) } span { (odds.max) } }
        @if let Some(outcome) = as_high {
            p { "The chance of " (outcome.value) " or more is " b { (outcome.chance.to_percent()) } "." }
        }
        @if odds.outcomes.len() <= MOST_BARS {
            details {
                summary { "All odds" }
                table {
                    tr { th { "Result" } th { "Exactly" } th { "Or more" } }
                    @for (exactly, or_more) in odds.outcomes.iter().zip(&odds.at_least) {
                        tr {
                            td { (exactly.value) } td { (exactly.chance.to_percent()) } td {
                                (or_more.chance.to_percent())
                            }
                        }
                    }
                }
            }
        }
    }
}
