//! `rules odds`

use super::{
    ChartFormat, Status,
    output::{self, WithDiagnostics},
    rollable::Rollable,
    target::has_errors,
    view,
};
use crate::Character;

const EXAMPLES: &str = "Examples:
  rules odds 4d6kh3
  rules odds gamma 'Fira.damage' -o fira.svg
  rules odds gamma 'chance(d20 + Education.total >= 20)' --character Vivi";

/// Show the exact odds of dice, of a chance, or of a random table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "rules odds [OPTIONS] [TARGET] <EXPR>")]
pub(super) struct Odds {
    #[command(flatten)]
    rollable: Rollable,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: ChartFormat,
}

impl Odds {
    pub fn run(self) -> Status {
        let (chances, diagnostics) = match self.rollable.ask(Character::odds) {
            Ok(answer) => answer,
            Err(error) => return output::fail(&error, self.format == ChartFormat::Json),
        };
        let formula = self.rollable.formula();
        if self.format != ChartFormat::Json {
            output::draw(&diagnostics);
        }
        match self.format {
            ChartFormat::Json => output::print_json(&WithDiagnostics { result: &chances, diagnostics: &diagnostics }),
            ChartFormat::Text => output::print(&view::odds::text(formula, &chances, output::width())),
            ChartFormat::Csv => output::print(&view::odds::csv(&chances)),
            ChartFormat::Svg => output::print(&view::odds::svg(formula, &chances)),
        }
        Status::failed_if(has_errors(&diagnostics))
    }
}
