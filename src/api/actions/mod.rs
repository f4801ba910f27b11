//! Doing actions: `run` follows their lines, `state` holds what they have set, `verdict` says whether that may stand,
//! `changes` tells the player, and `saving` puts it into the character's own lines.

mod changes;
mod list_state;
mod not_taken;
mod run;
mod saving;
mod state;
mod verdict;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use changes::ActionChange;
pub(super) use run::Performed;
pub(crate) use saving::StateEdit;
pub(super) use state::Play;

use super::{Character, Error};
use crate::{
    check,
    diagnostic::{Code, Diagnostic, Problem},
    dice::Rolled,
    eval::Throws,
    sheet::{self, Action, Sheet},
};

/// What came of doing an action.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActionOutcome {
    /// The action with its arguments, as it was given.
    pub call: String,
    /// Its label, after that of its pick: "Take damage", "Fire: Cast".
    pub label: String,
    /// Why it was refused, if it was. Nothing has then been said or changed.
    pub refusal: Option<String>,
    /// What it told the player.
    pub said: Vec<String>,
    /// Each `throw` in turn. One whose result was given has no single dice.
    pub throws: Vec<Rolled>,
    /// The inputs and choices that it changed, and then all else that the sheet now shows differently.
    pub changes: Vec<ActionChange>,
    /// The refusal at its place; or else the errors and the advice that the character did not have before.
    pub diagnostics: Vec<Diagnostic>,
}

impl Character {
    /// The actions of its sheet, and then those of each pick that it has. Whether one would be refused shows only by
    /// doing it, which a clone of the character can try.
    ///
    /// # Errors
    /// The work that is allowed for a character runs out.
    pub fn actions(&mut self) -> Result<Vec<Action>, Error> {
        let mut evaluator = self.evaluator();
        let actions = sheet::actions(&mut evaluator);
        evaluator.limited(actions).whole().map_err(|limit| self.invalid(vec![*limit]))
    }

    /// Does an action, such as `hurt(12)` or `Fire.cast()`, whole or not at all. [`Self::text_after_play`] gives the
    /// file to save. That of a pick which is not taken is refused if another pick of its entry is, and else gets a
    /// warning if a choice could take it.
    ///
    /// # Errors
    /// The call or the action has an error in its text, or `throws` lacks a result or has an impossible one. The
    /// character is then unchanged, as it is after a refusal, which is an outcome and no error.
    pub fn do_action(&mut self, call: &str, throws: &mut Throws) -> Result<ActionOutcome, Error> {
        let before = self.sheet();
        let mut outcome = self.do_action_alone(call, throws)?;
        if outcome.refusal.is_none() {
            outcome.add_what_follows(&before, &self.sheet());
        }
        Ok(outcome)
    }

    /// The same, with an outcome that has only the changes and the diagnostics of the action's own lines.
    pub(crate) fn do_action_alone(&mut self, call: &str, throws: &mut Throws) -> Result<ActionOutcome, Error> {
        let span = self.sources.add_typed("action", call);
        let checked = check::typed_call(self.rulebook().program(), &self.sources, span.file).map_err(|problems| {
            if problems.is_empty() { self.failure(&crate::eval::Fault::Broken, span) } else { self.invalid(problems) }
        })?;
        let (Performed { pick, said, refusal, set }, not_taken) = self.perform_typed(&checked, throws)?;
        let label = sheet::action_of(&mut self.evaluator(), checked.action, pick)
            .map_or_else(|_| call.to_owned(), |it| it.title());
        Ok(ActionOutcome {
            call: call.to_owned(),
            label,
            refusal: refusal.as_ref().map(in_one_sentence),
            said,
            throws: throws.take_made(),
            changes: changes::set_by(&mut self.evaluator(), &set),
            diagnostics: refusal.or(not_taken).iter().map(|problem| problem.locate(&self.sources)).collect(),
        })
    }
}

impl ActionOutcome {
    /// Adds what the sheet shows differently after the action, and its new diagnostics.
    pub(crate) fn add_what_follows(&mut self, before: &Sheet, after: &Sheet) {
        let known: FxHashSet<_> = before.diagnostics.iter().map(|it| (it.code, &it.message)).collect();
        let is_new = |it: &&Diagnostic| it.code != Code::OpenChoice && !known.contains(&(it.code, &it.message));
        self.diagnostics.splice(..0, after.diagnostics.iter().filter(is_new).cloned());
        changes::add_shown(&mut self.changes, [before, after]);
    }
}

fn in_one_sentence(refusal: &Problem) -> String {
    [&refusal.message, &refusal.note].into_iter().filter(|part| !part.is_empty()).join(": ")
}
