//! `rules roll`

use std::{
    hash::{BuildHasher, RandomState},
    io::IsTerminal,
};

use itertools::Itertools;
use serde::Serialize;

use super::{
    Format, Status, output,
    rollable::Rollable,
    target::has_errors,
    view::{self, style},
};
use crate::{Diagnostic, RollStep, Roller, text::printable};

const EXAMPLES: &str = "Examples:
  rules roll 4d6kh3 --times 6
  rules roll gamma 'Fira.damage' --seed 7
  rules roll mcs treasure --character Ghoul";

/// Deeper steps are not indented further.
const MOST_INDENTS: usize = 12;

/// Roll dice or a random table, showing each die
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "rules roll [OPTIONS] [TARGET] <EXPR>")]
pub(super) struct Roll {
    #[command(flatten)]
    rollable: Rollable,
    /// The same seed gives the same rolls
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Roll so many times, at most 100,000
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    times: u64,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Document {
    seed: u64,
    rolls: Vec<crate::Roll>,
    diagnostics: Vec<Diagnostic>,
}

impl Roll {
    pub fn run(self) -> Status {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let times = self.times.try_into().unwrap_or(usize::MAX);
        let rolled = self.rollable.ask(|character, formula| character.roll(formula, times, &mut Roller::new(seed)));
        let (rolls, diagnostics) = match rolled {
            Ok(answer) => answer,
            Err(error) => return output::fail(&error, self.format == Format::Json),
        };
        let status = Status::failed_if(has_errors(&diagnostics));
        if self.format == Format::Json {
            output::print_json(&Document { seed, rolls, diagnostics });
            return status;
        }
        output::draw(&diagnostics);
        let blocks = rolls.iter().map(|roll| in_words(roll, self.rollable.formula())).collect_vec();
        output::print(&blocks.join(if blocks.iter().any(|block| block.contains('\n')) { "\n\n" } else { "\n" }));
        if self.seed.is_none() && std::io::stderr().is_terminal() {
            output::tell(&style::faint(&format!("--seed {seed} rolls the same again")));
        }
        status
    }
}

/// A seed that is short enough to type again.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

/// A line for each throw, and then the result unless the one throw says it all.
fn in_words(roll: &crate::Roll, typed: &str) -> String {
    let line = |RollStep { label, depth, rolled, .. }: &RollStep| {
        let label = label.as_ref().map(|label| format!("{}, ", printable(label))).unwrap_or_default();
        format!("{}{label}{}", "  ".repeat(MOST_INDENTS.min(*depth)), view::rolled::line(rolled, None))
    };
    match (&roll.steps[..], &roll.value) {
        ([only], crate::Value::Int(_)) if only.table.is_none() => view::rolled::line(&only.rolled, Some(typed)),
        (steps, _) => {
            steps.iter().map(line).chain(roll.text.split('\n').map(|line| style::title(&printable(line)))).join("\n")
        }
    }
}
