//! Doing an action, as one change of the character's file.

use itertools::Itertools;

use super::{Arguments, OwnThrow, Report, arguments};
use crate::{
    api::Error,
    builder::{Builder, Deed, EditError, Version, keys::with_labels},
    eval::Throws,
    load::Files,
    sheet::Action,
    text::shorten,
    value::Value,
};

/// The most throws of one action that a player is asked for.
const MOST_OWN_THROWS: usize = 40;

/// Where an action's throws get their results.
#[derive(Clone, Copy)]
pub(crate) enum DiceSource<'a> {
    Seed(u64),
    /// What the player's own dice have come to so far, each time without the arithmetic around them.
    Own(&'a [i64]),
}

/// What came of trying an action.
pub(crate) enum Attempt {
    /// It was done, or refused.
    Over(Report),
    /// Nothing has happened yet. It is to be tried again, with the result of this throw too.
    Waiting(OwnThrow),
}

impl Builder {
    /// Every action of the sheet and of the picks that the character has; none if they are past a limit.
    pub fn actions(&mut self) -> Vec<Action> {
        self.built.character.actions().unwrap_or_default()
    }

    /// The action that is written like this before its parentheses.
    pub fn action(&mut self, name: &str) -> Result<Action, EditError> {
        let found = self.sheet().buttons().find(|action| action.name == name).cloned();
        let found = found.or_else(|| self.actions().into_iter().find(|action| action.name == name));
        found.ok_or_else(|| EditError::invalid("That can no longer be done."))
    }

    /// Does an action whole or not at all, as one change that can be undone.
    pub fn act(
        &mut self,
        files: &dyn Files,
        name: &str,
        sent: &Arguments,
        dice: DiceSource,
    ) -> Result<Attempt, EditError> {
        self.demand_sound_files()?;
        let (action, rulebook) = (self.action(name)?, self.built.character.rulebook().clone());
        let read = action.parameters.iter().map(|it| arguments::read(&self.built.character, it, sent.get(&it.name)));
        let given: Vec<_> = read.try_collect()?;
        let (call, title) = (action.call(&given), title_with(&action, &given));
        let worded = |words: &str| with_labels(rulebook.program(), words);
        let failed = |error: Error| {
            let parts = error.diagnostics.first().map(|it| [Some(&it.message), it.help.as_ref()]).unwrap_or_default();
            EditError::invalid(worded(&parts.into_iter().flatten().join(". ")))
        };
        let (mut character, mut totals) = (self.built.character.clone(), Vec::new());
        let mut own = if let DiceSource::Own(shown) = dice { shown.iter() } else { [].iter() };
        let mut outcome = loop {
            let mut throws =
                if let DiceSource::Seed(seed) = dice { Throws::seeded(seed) } else { Throws::given(totals.clone()) };
            let done = character.do_action_alone(&call, &mut throws);
            let Some(missing) = throws.missing() else { break done.map_err(failed)? };
            if totals.len() == MOST_OWN_THROWS {
                return Err(EditError::invalid(format!(
                    "This throws more than {MOST_OWN_THROWS} times. Let the page throw."
                )));
            }
            match missing.as_constant().map(Ok).or_else(|| own.next().map(|shown| OwnThrow::total(missing, *shown))) {
                Some(total) => totals.push(total?),
                None => return Ok(Attempt::Waiting(OwnThrow::of(missing))),
            }
        };
        if outcome.refusal.is_none() {
            let version = Version { text: character.text_after_play().map_err(failed)?, name: self.name().into() };
            drop(character);
            if version != *self.versions.current() {
                let (character, deed) = (self.try_out(files, &version)?, Deed::of_the_whole(format!("“{title}”")));
                let before = self.adopt(files, version, character, deed.in_play())?;
                outcome.add_what_follows(&before, self.sheet());
            }
        }
        let mut report = Report::of_action(title, &outcome);
        report.refusal.iter_mut().chain(&mut report.problems).for_each(|words| *words = worded(words));
        Ok(Attempt::Over(report))
    }
}

/// Such as "Take damage (12, Fire)".
fn title_with(action: &Action, given: &[Option<Value>]) -> String {
    let words = action.parameters.iter().zip(given).filter_map(|(parameter, value)| match value.as_ref()? {
        Value::None | Value::Bool(false) => None,
        Value::Bool(true) => Some(parameter.label.to_lowercase()),
        value => Some(shorten(&value.to_words(false), 40).into_owned()),
    });
    match words.collect_vec().join(", ") {
        nothing if nothing.is_empty() => action.title(),
        words => format!("{} ({words})", action.title()),
    }
}
