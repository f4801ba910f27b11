//! `rules eval`

use itertools::Itertools;
use serde_json::json;

use super::{
    Format, Status, output,
    target::{Target, has_errors, with_the_books},
};
use crate::text::printable;

/// Print one value
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  rules eval gamma 'Fira.mp_cost'\n  rules eval gamma hp --character Vivi --at-level 3"
)]
pub(super) struct Eval {
    #[command(flatten)]
    target: Target,
    /// A formula, such as 'defense' or 'Str.mod + 2'
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    formula: String,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Eval {
    pub fn run(self) -> Status {
        let computed = self.target.character_for(std::slice::from_ref(&self.formula)).and_then(|mut character| {
            let value = character.get(&self.formula).map_err(|error| with_the_books(character.rulebook(), error))?;
            let diagnostics = character.diagnostics_with_those_of(&self.formula);
            std::mem::forget(character);
            Ok((value, diagnostics))
        });
        let (value, diagnostics, status) = match computed {
            // With an error in the books, even a value that could be computed may not be the one that was meant.
            Ok((value, diagnostics)) => (Some(value), diagnostics.clone(), Status::failed_if(has_errors(&diagnostics))),
            Err(error) => (None, error.diagnostics.clone(), output::status_of(&error)),
        };
        match self.format {
            Format::Json => output::print_json(&json!({ "value": value, "diagnostics": diagnostics })),
            Format::Text => {
                output::draw(&diagnostics);
                value.iter().for_each(|value| output::print(&value.to_string().split('\n').map(printable).join("\n")));
            }
        }
        status
    }
}
