//! The odds of a formula as markup, beside those without the house rule where they differ.

use itertools::Itertools;
use maud::{Markup, html};
use serde::Deserialize;

use super::{Engine, Failure, house_rule::Trying};
use crate::{
    Chances, Value,
    web::sheet::{cells, odds},
};

/// How many of a sheet's rolls are offered.
const MOST_ROLLS: usize = 200;

#[derive(Deserialize)]
pub(super) struct Wondering {
    #[serde(flatten)]
    trying: Trying,
    formula: String,
}

impl Engine {
    pub(super) fn compared_odds(&mut self, Wondering { trying, formula }: Wondering) -> Result<String, Failure> {
        let after = self.with_the_rule(&trying, std::slice::from_ref(&formula))?.odds(&formula)?;
        // The formula may name what only the house rule declares.
        let before = self.without_the_rule(&trying).ok().flatten().and_then(|mut before| before.odds(&formula).ok());
        let markup = match before.filter(|before| *before != after) {
            Some(before) => html! { h3 { "With your rules" } (markup(&after)) h3 { "Without them" } (markup(&before)) },
            None => markup(&after),
        };
        Ok(markup.into_string())
    }

    /// The label and the formula of each roll on a character's sheet.
    pub(super) fn rolls(&mut self, trying: Trying) -> Result<Vec<(String, String)>, Failure> {
        let sheet = self.with_the_rule(&trying, &[])?.sheet();
        let rolls = cells(&sheet).into_iter().filter(|(_, cell)| matches!(cell.value, Some(Value::Dice(_))));
        Ok(rolls.map(|(_, cell)| (cell.label.clone(), cell.formula.clone())).unique().take(MOST_ROLLS).collect())
    }
}

fn markup(chances: &Chances) -> Markup {
    match chances {
        Chances::Dice { roll, .. } => html! { section.roll { p { b { (roll.in_brief(false)) } } (odds(roll, None)) } },
        Chances::Probability { chance } => html! {
            section.roll {
                p { b.chance { (chance.to_percent()) } span.faint { (crate::text::shorten(&chance.to_string(), 60)) } }
                meter value=(chance.to_f64()) aria-label="The chance" {}
            }
        },
        Chances::Table(table) => html! {
            section.roll {
                p { b { (table.label) } (table.roll) }
                table {
                    tr { th { "Roll" } th { "Result" } th { "Chance" } }
                    @for row in &table.rows {
                        tr {
                            td { (row.from) @if row.to != row.from { "–" (row.to) } }
                            td { (row.result) }
                            td { (row.chance.to_percent()) }
                        }
                    }
                }
            }
        },
    }
}
