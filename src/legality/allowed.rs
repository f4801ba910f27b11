//! `in`, bans and `max_copies`.

use itertools::Itertools;

use super::Judge;
use crate::{
    diagnostic::{Code, Problem},
    eval::{Awaited, Chosen, Frame, Style, WorldId},
    program::{Datum, DefinitionId, PickId, Term, TermKind},
    source::Span,
    suggest::enumeration,
    words::counted,
};

impl Judge<'_, '_> {
    /// Reports a copy that is banned, or outside its choice's `in`, or has an argument outside its option's.
    /// Says whether its requirements are still worth asking.
    pub fn judge_choosing(&mut self, world: WorldId, copy: &Chosen) -> bool {
        if let Some(ban) = self.evaluator.program[copy.entry].removed {
            let problem = self.cannot_take(Code::NotAllowed, copy).note("it is banned").related(ban, "removed here");
            self.report(problem, None);
            return false;
        }
        if let Some((allowed, place)) = self.outside(world, copy.choice, None, &Datum::Pick(copy.pick)) {
            let note = format!("`{}` takes {allowed}", self.evaluator.program[copy.choice].about.name);
            let problem = self.cannot_take(Code::NotAllowed, copy).note(note).related(place, "what is allowed");
            self.report(problem, None);
        }
        self.judge_arguments(world, copy.pick, copy.span);
        true
    }

    fn judge_arguments(&mut self, world: WorldId, pick: PickId, span: Span) {
        let entry = self.evaluator.entry_of(pick);
        let arguments = self.evaluator.arguments_of(pick).to_vec();
        for (&option, argument) in self.evaluator.program[entry].options.iter().zip(arguments) {
            match argument {
                Some(argument) => self.judge_value(world, option, Some(pick), &argument, span),
                None => drop(self.awaited.insert(Awaited::Value(option, Some(entry.into()), None))),
            }
        }
    }

    /// Reports each input that is set to something outside its `in`, or to a banned entry.
    pub(super) fn judge_inputs(&mut self) {
        let inputs = self.evaluator.history.inputs.iter().sorted_by_key(|(target, _)| **target);
        for (&(input, entry), sets) in inputs {
            // A line outside any block that gives way to one of level 1 is judged where it holds.
            let gives_way = sets.get(1).is_some_and(|next| next.step == 1);
            for set in sets {
                let world = self.evaluator.at_step(if gives_way { set.step } else { set.step.max(1) });
                match &set.value {
                    Ok(value) => self.judge_value(world, input, entry.map(PickId::from), value, set.span),
                    Err(fault) => self.note_fault(fault),
                }
            }
        }
    }

    fn judge_value(&mut self, world: WorldId, id: DefinitionId, whose: Option<PickId>, value: &Datum, span: Span) {
        let program = self.evaluator.program;
        for item in value.items().iter().filter(|item| **item != Datum::None).unique() {
            let ban = item.pick().and_then(|pick| program[self.evaluator.entry_of(pick)].removed);
            let refusal = match ban {
                Some(ban) => Some(("it is banned".to_owned(), ban, "removed here")),
                None => self
                    .outside(world, id, whose, item)
                    .map(|(allowed, place)| (format!("it takes {allowed}"), place, "what is allowed")),
            };
            if let Some((note, place, what)) = refusal {
                let name = self.evaluator.awaited_name(Awaited::Value(id, whose, None));
                let message = format!("`{name}` cannot be {}", self.evaluator.brief(item, Style::Words));
                return self.report(
                    Problem::error(Code::NotAllowed, span, message).note(note).related(place, what),
                    Some(place),
                );
            }
            if let Some(pick) = item.pick().filter(|pick| !self.evaluator.is_bare(*pick)) {
                self.judge_arguments(world, pick, span);
            }
        }
    }

    /// If an item is outside a definition's `in`: what is allowed, in words, and where that stands.
    fn outside(
        &mut self,
        world: WorldId,
        id: DefinitionId,
        whose: Option<PickId>,
        item: &Datum,
    ) -> Option<(String, Span)> {
        let program = self.evaluator.program;
        let formula = program.allowed_for(id, self.evaluator.holder_of(whose))?;
        let (frame, span, item) =
            (Frame { this: whose, ..Frame::of_sheet(world) }, program[formula].span, std::slice::from_ref(item));
        match self.evaluator.ask(world, span, |evaluator| evaluator.run_formula(formula, frame, item)).0 {
            Ok(Datum::Bool(false)) => {}
            outcome => return outcome.map_err(|fault| self.note_fault(&fault)).ok().and(None),
        }
        let mut value_of = |term: &Term| {
            let value = self.evaluator.ask(world, span, |evaluator| evaluator.run(term, frame, item)).0.ok()?;
            Some(value.items().iter().take(1000).map(|item| self.evaluator.brief(item, Style::Words)).collect_vec())
        };
        let allowed = match &program[formula].body.get()?.term.kind {
            TermKind::Within(_, low, high, _) => {
                match [low, high].map(|end| end.as_deref().and_then(&mut value_of).map(|end| end.concat())) {
                    [Some(low), Some(high)] => format!("{low} to {high}"),
                    [Some(low), None] => format!("{low} or more"),
                    [None, high] => format!("{} or less", high.unwrap_or_default()),
                }
            }
            TermKind::Chain(_, steps) => match value_of(&steps.first()?.operand)? {
                items if items.is_empty() => "nothing at present".into(),
                items => format!("only {}", enumeration(items, "or")),
            },
            _ => return None,
        };
        Some((allowed, span))
    }

    /// Reports the first copy beyond its pick's `max_copies`.
    pub fn judge_copies(&mut self, world: WorldId, copy: &Chosen) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let max_copies = program.built_in.max_copies;
        if program.suspect_names.contains("max_copies") {
            return;
        }
        let most = match self
            .evaluator
            .ask(world, copy.span, |evaluator| evaluator.value(world, max_copies, Some(copy.pick), copy.span))
            .0
        {
            Ok(Datum::Int(most)) if copy.nth > most && program[copy.entry].removed.is_none() => most,
            Ok(_) => return,
            Err(fault) => return self.note_fault(&fault),
        };
        let declared = program
            .formula_for(max_copies, self.evaluator.holder_of(Some(copy.pick)))
            .map(|(_, formula)| program[formula].span);
        let cause = (
            Code::TooManyCopies,
            program[copy.entry].about.span,
            Some(Span { start: copy.canonical.0, ..Span::default() }),
        );
        let same = history.by_entry.get(&copy.entry).into_iter().flatten().map(|position| &history.chosen[*position]);
        let others = same.filter(|other| {
            other.canonical == copy.canonical && other.is_held_at(copy.step()) && other.nth != copy.nth
        });
        if self.reported.contains(&cause) || (others.count() as i64) < most {
            return;
        }
        self.reported.insert(cause);
        let times = if most == 1 { "once".into() } else { counted(most.max(0), "time", "times") };
        let note =
            format!("`{}` may be taken only {times}", self.evaluator.brief(&Datum::Pick(copy.pick), Style::Code));
        let message =
            format!("{} has too many copies of {}{}", self.subject.name, self.label(copy.pick), self.when(copy.step()));
        let problem = Problem::error(Code::TooManyCopies, copy.span, message).note(note);
        let problem = match declared.filter(|span| span.start < span.end) {
            Some(declared) => problem.related(declared, "its `max_copies`"),
            None => problem.help("An entry that may be taken again says so: `max_copies = 3`, or `max_copies = none`."),
        };
        self.report(problem, None);
    }
}
