//! `rules do`

use std::io::IsTerminal;

use serde::Serialize;

use super::{
    Format, Status, output,
    refusal::unreplaced,
    roll::fresh_seed,
    target::{Target, has_errors},
    view::{actions, style},
};
use crate::{
    Action, ActionOutcome, Character, Diagnostic, Error, ErrorKind, disk::atomic, source::Origin, target::do_all,
    text::printable,
};

const EXAMPLES: &str = "Examples:
  rules do vivi.rules
  rules do vivi.rules 'hurt(12)' 'Quake.cast()'
  rules do vivi.rules 'Quake.cast()' --throws 23";

/// Do actions, such as taking damage or casting a spell, and save the character
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Do {
    #[command(flatten)]
    target: Target,
    /// The actions in their order, such as 'hurt(12)'. Without any, list those that can be done
    #[arg(value_name = "ACTION")]
    actions: Vec<String>,
    /// Show what would happen, and save nothing
    #[arg(long)]
    dry_run: bool,
    /// The same seed gives the same throws
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Your own dice: the total of each throw in turn, such as 7,12
    #[arg(long, value_name = "TOTALS", value_delimiter = ',', value_parser = total, allow_hyphen_values = true)]
    #[arg(conflicts_with = "seed")]
    throws: Option<Vec<i64>>,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// One total of `--throws`, which may be written as in a test: `[7, 12]`.
fn total(written: &str) -> Result<i64, &'static str> {
    written.trim_matches(['[', ']', ' ']).parse().map_err(|_| "a total is a whole number, as in `--throws 7,12`")
}

#[derive(Serialize)]
struct Listing<'a> {
    actions: Vec<Action>,
    diagnostics: &'a [Diagnostic],
}

#[derive(Serialize)]
struct Document {
    /// Nothing under `--throws`.
    seed: Option<u64>,
    /// Each action up to the first that is refused.
    outcomes: Vec<ActionOutcome>,
    /// Whether the character's file was written.
    saved: bool,
    diagnostics: Vec<Diagnostic>,
}

impl Do {
    pub fn run(self) -> Status {
        let done = self.target.character_for(&self.actions).and_then(|mut character| match self.actions.is_empty() {
            true => self.list(&mut character),
            false => self.play(&mut character),
        });
        done.unwrap_or_else(|error| output::fail(&error, self.format == Format::Json))
    }

    fn list(&self, character: &mut Character) -> Result<Status, Error> {
        let (actions, diagnostics) = (character.actions()?, character.rulebook().diagnostics());
        if self.format == Format::Json {
            output::print_json(&Listing { actions, diagnostics });
        } else {
            output::draw(diagnostics);
            output::print(&actions::listing(&actions, output::width()));
        }
        Ok(Status::failed_if(has_errors(diagnostics)))
    }

    fn play(&self, character: &mut Character) -> Result<Status, Error> {
        let of_books = character.rulebook().diagnostics().to_vec();
        if has_errors(&of_books) {
            return Err(Error::new(ErrorKind::Invalid, of_books));
        }
        let seed = self.throws.is_none().then(|| self.seed.unwrap_or_else(fresh_seed));
        let outcomes = do_all(character, &self.actions, seed, self.throws.as_deref().unwrap_or_default())?;
        let is_refused = outcomes.iter().any(|outcome| outcome.refusal.is_some());
        let (saved, ending) = match is_refused {
            true => (
                false,
                if self.actions.len() > 1 { "None of the actions was done." } else { "Nothing was changed." }
                    .to_owned(),
            ),
            false => self.save(character)?,
        };
        let shown = &outcomes[if is_refused { outcomes.len() - 1 } else { 0 }..];
        let own = shown.iter().flat_map(|outcome| outcome.diagnostics.iter().cloned());
        if self.format == Format::Json {
            let diagnostics = of_books.into_iter().chain(own).collect();
            output::print_json(&Document { seed, outcomes, saved, diagnostics });
            return Ok(Status::failed_if(is_refused));
        }
        output::draw(&own.collect::<Vec<_>>());
        output::print(&format!("{}\n\n{}", actions::outcomes(shown), style::faint(&printable(&ending))));
        let has_thrown = outcomes.iter().any(|outcome| !outcome.throws.is_empty());
        if let Some(seed) = seed.filter(|_| has_thrown && self.seed.is_none() && std::io::stderr().is_terminal()) {
            output::tell(&style::faint(&format!("--seed {seed} throws the same again")));
        }
        Ok(Status::failed_if(is_refused))
    }

    /// Saves the character where that is wanted. Says whether its file was written, and that in words.
    fn save(&self, character: &mut Character) -> Result<(bool, String), Error> {
        let (options, place) = (&self.target.options, character.place());
        let not_saved = |reason: &str| Ok((false, format!("Nothing was saved: {reason}.")));
        let place = match place {
            _ if self.dry_run => return not_saved("this is a dry run"),
            _ if !options.set.is_empty() || options.at_level.is_some() => {
                return not_saved("with `--set` or `--at-level` an action is only tried out");
            }
            None => return not_saved("this is a blank character"),
            Some(place) => place,
        };
        let Origin::Disk(path) = &place.source.origin else { return not_saved("this character is a bundled example") };
        let (old, new) = (&place.source.text, character.text_after_play()?);
        if *old == new {
            return Ok((false, format!("{} stays as it is.", place.file())));
        }
        atomic::replace(path, old, &new).map_err(|error| unreplaced(place.file(), &error))?;
        Ok((true, format!("Saved {}.", place.file())))
    }
}
