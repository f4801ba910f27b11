//! `warn`, which tells of something in the finished character and never makes it illegal.

use itertools::Itertools;

use super::{Finding, Judge, Messages};
use crate::{
    eval::{Fault, Frame, Outcome},
    program::{Advice, Datum, PickId},
    source::Span,
    text::shorten,
};

/// How many turns of the `for` blocks around one `warn` are told.
const MOST_TURNS_TOLD: usize = 20;

/// How many letters of a warning are kept.
const LONGEST_ADVICE: usize = 1_000;

impl Judge<'_, '_> {
    /// Asks each `warn` of every pick that is taken now. One that is unknown says nothing.
    pub(super) fn give_advice(&mut self) {
        if self.messages == Messages::Skipped || self.evaluator.history.broken || self.evaluator.has_run_out_of_work() {
            return;
        }
        let (program, world) = (self.evaluator.program, self.evaluator.now());
        for advice in program.advice.iter() {
            let (owner, line) = (advice.clause.owner, advice.clause.span);
            let (held, _) = self.evaluator.ask(world, line, |evaluator| evaluator.held(world, owner, line));
            for pick in held.iter().flat_map(|held| held.iter()).map(|holding| holding.pick) {
                let (texts, outcome) = self.texts_of(advice, pick);
                for text in texts.into_iter().unique() {
                    let place = self.place_of(pick).unwrap_or(line);
                    self.findings.push(Finding::Advice { text, pick, line, place });
                }
                if let Some(problem) = outcome.as_ref().err().and_then(Fault::problem) {
                    self.report(Finding::AdviceNotComputed(problem.clone()), None);
                }
            }
        }
    }

    /// What a `warn` says of a pick, and why it could not say more.
    fn texts_of(&mut self, advice: &Advice, pick: PickId) -> (Vec<String>, Outcome<()>) {
        let (frame, mut texts) = (Frame { this: Some(pick), ..Frame::of_sheet(self.evaluator.now()) }, Vec::new());
        let (outcome, _) = self.evaluator.ask(frame.world, advice.clause.span, |evaluator| {
            evaluator.for_each_turn(&advice.clause.generators, frame, &[], &mut |evaluator, locals| {
                let holds = advice.when.as_ref().map(|when| evaluator.run(when, frame, locals)).transpose()?;
                if texts.len() < MOST_TURNS_TOLD
                    && holds != Some(Datum::Bool(false))
                    && let Datum::Text(text) = evaluator.run(&advice.message, frame, locals)?
                {
                    texts.push(shorten(text.as_str(), LONGEST_ADVICE).into_owned());
                }
                Ok(())
            })
        });
        (texts, outcome)
    }

    /// The line that chose a pick, or else the character's name.
    fn place_of(&self, pick: PickId) -> Option<Span> {
        let history = self.evaluator.history;
        let positions = history.by_entry.get(&self.evaluator.entry_of(pick)).into_iter().flatten();
        let mut copies = positions.map(|position| &history.chosen[*position]);
        let chosen = copies.find(|copy| [copy.pick, copy.canonical].contains(&pick) && copy.is_held_at(history.now));
        chosen.map(|copy| copy.span).or(self.subject.span)
    }
}
