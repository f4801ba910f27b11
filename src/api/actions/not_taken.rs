//! A typed action of a pick that the character does not have, which is most often a slip.

use itertools::Itertools;

use super::Performed;
use crate::{
    api::{Character, Error},
    diagnostic::{Code, Problem},
    eval::{Frame, Style, Throws},
    program::{ActionCall, Datum, DefinitionId, Owner, PickId},
    source::Span,
    suggest::listing,
};

impl Character {
    /// Does a typed action, and gives the warning if its pick is not taken. It is refused if another pick of that entry
    /// is taken instead. An action that takes its own pick, as buying does, is neither.
    pub(super) fn perform_typed(
        &mut self,
        call: &ActionCall,
        throws: &mut Throws,
    ) -> Result<(Performed, Option<Problem>), Error> {
        self.resume_play();
        let before = self.play.clone();
        let doubt = self.owner_of(call).and_then(|(pick, span)| Some((pick, self.not_taken(pick, span)?)));
        let mut done = self.perform(call, &[], throws)?;
        let Some((_, doubt)) = doubt.filter(|(pick, doubt)| self.not_taken(*pick, doubt.span).is_some()) else {
            return Ok((done, None));
        };
        match &mut done.refusal {
            _ if !doubt.is_error() => return Ok((done, Some(doubt))),
            Some(own) if own.code == Code::Requirement => own.help = Some(format!("{}.", doubt.message)),
            _ => {
                self.replace_play(before);
                throws.begin();
                done = Performed { pick: done.pick, said: Vec::new(), refusal: Some(doubt), set: Default::default() };
            }
        }
        Ok((done, None))
    }

    /// The pick whose action is called, and where it is written.
    fn owner_of(&mut self, call: &ActionCall) -> Option<(PickId, Span)> {
        let (owner, mut evaluator) = (call.owner.as_ref()?, self.evaluator());
        let frame = Frame::of_sheet(evaluator.now());
        let pick = evaluator.ask(frame.world, owner.span, |this| this.run(owner, frame, &[])).0.ok()?.pick()?;
        Some((pick, owner.span))
    }

    /// What is said of a pick that is not taken, unless nothing could take it or the sheet has a button for it.
    fn not_taken(&mut self, pick: PickId, span: Span) -> Option<Problem> {
        let who = self.subject.name.clone();
        let mut evaluator = self.evaluator();
        let (world, entry) = (evaluator.now(), evaluator.entry_of(pick));
        let found = evaluator
            .ask(world, span, |this| Ok((this.canonical(pick)?, this.held(world, Owner::Entry(entry), span)?)));
        let (canonical, held) = found.0.ok()?;
        if held.iter().any(|holding| holding.canonical == canonical) {
            return None;
        }
        let mut code = |pick: PickId| evaluator.brief(&Datum::Pick(pick), Style::Code);
        let (written, others) = (code(pick), held.iter().take(100).map(|holding| code(holding.pick)).collect_vec());
        let rulebook = self.rulebook().clone();
        let program = rulebook.program();
        let could_take = |id: DefinitionId| {
            let taken = program[id].choice().and(program[id].ty().innermost().kind());
            taken.is_some_and(|kind| program.descends(program[entry].kind, kind))
        };
        if (others.is_empty() && !program.ids().any(could_take))
            || self.sheet().buttons().any(|action| action.pick.as_ref().is_some_and(|it| it.name == written))
        {
            return None;
        }
        if let Some(first) = others.first() {
            let message = format!("{who} does not have `{written}`, but has {}", listing(&others, "and"));
            let problem = Problem::error(Code::NotTaken, span, message);
            return Some(problem.help(format!("Name the pick as it is taken: `{first}`.")).likely_fix(span, first));
        }
        let help = "Its action was done all the same. To refuse that, the book begins it with `require has(this)`.";
        Some(Problem::warning(Code::NotTaken, span, format!("{who} does not have `{written}`")).help(help))
    }
}
