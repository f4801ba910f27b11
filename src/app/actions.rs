//! The calls that answer as `rules do` does.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Engine, Failure};
use crate::{
    Character, Error, ErrorKind,
    source::Origin,
    target::{Target, do_all, has_errors},
    web::live::Host,
};

#[derive(Deserialize)]
pub(super) struct Doing {
    #[serde(flatten)]
    of: Target,
    actions: Vec<String>,
    seed: Option<u64>,
    throws: Option<Vec<i64>>,
    #[serde(default)]
    dry_run: bool,
}

impl Engine {
    pub(super) fn actions(&mut self, of: Target) -> Result<Json, Failure> {
        let mut character = self.character(&of, &[])?;
        Ok(json!({ "actions": character.actions()?, "diagnostics": character.rulebook().diagnostics() }))
    }

    pub(super) fn act(&mut self, Doing { of, actions, seed, throws, dry_run }: Doing) -> Result<Json, Failure> {
        let mut character = self.character(&of, &actions)?;
        let of_books = character.rulebook().diagnostics().to_vec();
        if has_errors(&of_books) {
            return Err(Error::new(ErrorKind::Invalid, of_books).into());
        }
        let seed = throws.is_none().then(|| seed.unwrap_or_else(|| self.store.seed()));
        let outcomes = do_all(&mut character, &actions, seed, &throws.unwrap_or_default())?;
        let refused = outcomes.iter().position(|outcome| outcome.refusal.is_some());
        let is_trial = dry_run || !of.options.set.is_empty() || of.options.at_level.is_some();
        let saved = refused.is_none() && !is_trial && self.save_play(&mut character)?;
        let own = outcomes[refused.unwrap_or(0)..].iter().flat_map(|outcome| &outcome.diagnostics);
        let diagnostics = of_books.iter().chain(own).collect_vec();
        Ok(json!({ "seed": seed, "outcomes": outcomes, "saved": saved, "diagnostics": diagnostics }))
    }

    /// Writes the character's file if it has one and play has changed it, and says whether it has.
    fn save_play(&self, character: &mut Character) -> Result<bool, Failure> {
        let Some(file) = character.place().map(|place| place.source) else { return Ok(false) };
        let Origin::Disk(path) = &file.origin else { return Ok(false) };
        let text = character.text_after_play()?;
        if text != file.text {
            self.store.replace(path, &file.text, &text).map_err(|error| Failure::new(error.to_string()))?;
        }
        Ok(text != file.text)
    }
}
