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
use serde::Serialize;

pub use changes::ActionChange;
pub(super) use run::Performed;
pub(crate) use saving::StateEdit;
pub(super) use state::Play;

use super::{Character, Error, rulebook::in_order};
use crate::{
    check,
    diagnostic::{Code, Diagnostic, Problem},
    dice::Rolled,
    eval::Throws,
    sheet::{self, Action},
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
        let span = self.sources.add_typed("action", call);
        let checked = check::typed_call(self.rulebook().program(), &self.sources, span.file).map_err(|problems| {
            if problems.is_empty() { self.failure(&crate::eval::Fault::Broken, span) } else { self.invalid(problems) }
        })?;
        let (shown_before, problems_before) = self.judged();
        let (Performed { pick, said, refusal, set }, not_taken) = self.perform_typed(&checked, throws)?;
        let label = sheet::action_of(&mut self.evaluator(), checked.action, pick)
            .map_or_else(|_| call.to_owned(), |it| it.title());
        let mut outcome = ActionOutcome {
            call: call.to_owned(),
            label,
            refusal: refusal.as_ref().map(in_one_sentence),
            said,
            throws: throws.take_made(),
            changes: Vec::new(),
            diagnostics: refusal.iter().map(|problem| problem.locate(&self.sources)).collect(),
        };
        if refusal.is_none() {
            let (shown, mut problems) = self.judged();
            let known: rustc_hash::FxHashSet<_> = problems_before.iter().map(|it| (it.code, &it.message)).collect();
            problems.retain(|problem| {
                problem.code != Code::OpenChoice && !known.contains(&(problem.code, &problem.message))
            });
            problems.extend(not_taken);
            outcome.diagnostics = in_order(problems, &self.sources);
            outcome.changes = changes::of(&mut self.evaluator(), &set, [&shown_before, &shown]);
        }
        Ok(outcome)
    }
}

fn in_one_sentence(refusal: &Problem) -> String {
    [&refusal.message, &refusal.note].into_iter().filter(|part| !part.is_empty()).join(": ")
}
