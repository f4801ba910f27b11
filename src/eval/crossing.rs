//! Reads another character: finds the same declaration in its program, asks there, and brings the outcome back.

use std::sync::Arc;

use itertools::Itertools;

use super::{Evaluator, Fault, Frame, Outcome, WorldId};
use crate::{
    diagnostic::{Code, Problem},
    program::{About, Datum, DefinitionId, EntryId, Layer, Member, PickId, Program, SheetId},
    source::Span,
};

/// The steps of work that going to another sheet and back counts as.
const CROSSING_WORK: usize = 24;

impl Evaluator<'_> {
    /// What follows the dot after a character.
    pub(super) fn of_character(&mut self, sheet: SheetId, member: &Member, frame: Frame, span: Span) -> Outcome {
        let (here, world, arguments) = (self.sheet, frame.world, self.terms(member.arguments(), frame)?);
        match *member {
            Member::Name => Ok(Datum::text(self.character_label(sheet))),
            Member::Value(id) | Member::Base(id) => {
                let id = self.definition_on(sheet, id, span)?;
                self.across(world, sheet, Some(id), span, |this, world, span| match member {
                    Member::Base(_) => this.base_value(world, id, None, span),
                    _ => this.value(world, id, None, span),
                })
            }
            Member::Entry(entry, ref given) => {
                let entry = self.entry_on(sheet, entry, span)?;
                let options =
                    given.iter().flat_map(|(options, _)| options).map(|it| self.definition_on(sheet, *it, span));
                let options: Vec<_> = options.try_collect()?;
                self.across(world, sheet, None, span, |this, _, span| {
                    let all = this.program[entry].options.iter().filter(|_| given.is_some());
                    let argument = |option| Some(&arguments[options.iter().position(|given| given == option)?]);
                    let adopted = all.map(argument).map(|it| it.map(|it| this.adopt(here, it, span)).transpose());
                    let adopted = adopted.try_collect()?;
                    this.make_pick(entry, adopted, span).map(Datum::Pick)
                })
            }
            Member::Call(id, _) => {
                let (name, id) = (&self.program[id].about.name, self.definition_on(sheet, id, span)?);
                let call = (self.graph.active.len(), sheet, id);
                if self.graph.sheets.calls.iter().rev().take_while(|earlier| earlier.0 == call.0).contains(&call) {
                    return Err(loop_between_sheets(vec![format!("{}.{name}", self.character_name(sheet))], span));
                }
                self.spend(self.graph.sheets.calls.len() / 8, span)?;
                self.graph.sheets.calls.push(call);
                let outcome = self.across(world, sheet, Some(id), span, |this, world, span| {
                    let arguments = arguments.iter().map(|argument| this.adopt(here, argument, span)).try_collect()?;
                    this.call(Frame::of_sheet(world), id, Layer::MAX, arguments, span)
                });
                self.graph.sheets.calls.pop();
                outcome
            }
        }
    }

    /// A field of another character's pick, or one that only another character's books declare.
    #[cold]
    pub(super) fn field_elsewhere(
        &mut self,
        world: WorldId,
        id: DefinitionId,
        pick: PickId,
        base: bool,
        span: Span,
    ) -> Outcome {
        let id = self.definition_on(self.home_of(pick).0, id, span)?;
        self.across_with(world, pick, span, |this, world, pick, span| match base {
            true => this.base_value(world, id, Some(pick), span),
            false => this.value(world, id, Some(pick), span),
        })
    }

    /// Asks about another character's pick on that character's sheet.
    pub(super) fn across_with(
        &mut self,
        world: WorldId,
        pick: PickId,
        span: Span,
        question: impl FnOnce(&mut Self, WorldId, PickId, Span) -> Outcome,
    ) -> Outcome {
        let (home, pick) = self.home_of(pick);
        self.across(world, home, None, span, |this, world, span| question(this, world, pick, span))
    }

    /// Asks on a character's sheet for a formula that runs in `world`. The question is given its world, and a place in
    /// its own program: that of the formula if it has it, or else that of the `subject`.
    fn across(
        &mut self,
        world: WorldId,
        sheet: SheetId,
        subject: Option<DefinitionId>,
        span: Span,
        question: impl FnOnce(&mut Self, WorldId, Span) -> Outcome,
    ) -> Outcome {
        self.demand_character(world, span)?;
        self.spend(CROSSING_WORK, span)?;
        if self.own.2.company.is_too_large {
            return Err(Fault::Broken);
        }
        let there = self.program_of(sheet);
        let is_shared = std::ptr::eq(there, self.program) && there.sources.has(span.file);
        let place = if is_shared { span } else { subject.map(|id| there[id].about.span).unwrap_or_default() };
        // A function may be handed any character, or a pick of this one.
        let may_lead_back = there.reads_others || !self.graph.sheets.calls.is_empty();
        self.depend_on_marks(if may_lead_back { u64::MAX } else { 0 });
        let outcome = self.in_world_of(sheet, (world, may_lead_back), |this, world| {
            let outcome = question(this, world, place);
            this.note_as_elsewhere(world, place, &outcome);
            outcome
        });
        outcome.map_err(|fault| self.fault_from(sheet, fault, span)).and_then(|value| self.bring(sheet, &value, span))
    }

    fn definition_on(&self, sheet: SheetId, id: DefinitionId, span: Span) -> Outcome<DefinitionId> {
        let there = self.program_of(sheet);
        let found = there.same_definition(self.program, id).filter(|id| there.is_loaded(*id));
        found.ok_or_else(|| self.lacks(sheet, &self.program[id].about, span))
    }

    fn entry_on(&self, sheet: SheetId, id: EntryId, span: Span) -> Outcome<EntryId> {
        let there = self.program_of(sheet);
        let found = there.same_entry(self.program, id).filter(|id| there.is_loaded(*id));
        found.ok_or_else(|| self.lacks(sheet, &self.program[id].about, span))
    }

    /// The error for a declaration that a character's books do not have.
    fn lacks(&self, sheet: SheetId, about: &About, span: Span) -> Fault {
        let (whose, book) = (self.character_label(sheet), &self.program[about.book].about.name);
        let problem = Problem::error(Code::UnknownField, span, format!("{whose}'s sheet has no `{}`", about.name));
        Fault::rising(problem.help(format!("The book `{book}` declares it, and {whose} does not use that book.")))
    }

    /// A fault of another sheet as one of this sheet's formula at `span`.
    pub(super) fn fault_from(&mut self, sheet: SheetId, fault: Fault, span: Span) -> Fault {
        let (there, whose) = (self.program_of(sheet), self.character_label(sheet));
        match &fault {
            _ if sheet == self.sheet => fault,
            Fault::Unknown(awaited) => {
                Fault::Unknown(Arc::new(awaited.iter().map(|awaited| self.awaited_from(sheet, *awaited)).collect()))
            }
            Fault::Rising(problem) | Fault::Error(problem) if self.are_others_private() => {
                let message = format!("This has no value, since {whose}'s sheet has an error");
                Fault::rising(Problem { limit: problem.limit, ..Problem::error(problem.code, span, message) })
            }
            // The characters of one file have one loop, whichever of them is computed.
            Fault::Error(problem) if problem.code == Code::Loop && self.has_every_place_of(problem, there) => fault,
            Fault::Rising(problem) | Fault::Error(problem) => {
                let sources = if sheet == SheetId::default() { self.own.1 } else { &there.sources };
                let has_a_place = problem.span != Span::default() && sources.has(problem.span.file);
                let place = if has_a_place { format!(", at {}", sources.place(problem.span)) } else { String::new() };
                let (note, help) = (format!("that is on {whose}'s sheet{place}"), problem.help.clone());
                Fault::rising(Problem {
                    note,
                    help,
                    limit: problem.limit,
                    ..Problem::error(problem.code, span, &problem.message)
                })
            }
            Fault::Broken => {
                let (is_broken, has_mistakes) =
                    self.on_sheet(sheet, |it| (it.history.broken, !it.history.mistakes.is_empty()));
                let is_reported =
                    std::ptr::eq(there, self.program) || (there.has_the_books_of(self.program) && !is_broken);
                if (is_reported && !has_mistakes) || sheet == SheetId::default() || self.own.2.company.is_too_large {
                    return fault;
                }
                let problem =
                    Problem::error(Code::File, span, format!("This has no value, since {whose}'s sheet has an error"));
                Fault::rising(problem.help(format!("`rules check` on {} shows it.", self.file_of_character(sheet))))
            }
        }
    }

    /// Whether a problem of that program can stand as it is in this one.
    fn has_every_place_of(&self, problem: &Problem, there: &Program) -> bool {
        let mut places = problem.related.iter().map(|(span, _)| span).chain([&problem.span]);
        std::ptr::eq(there, self.program) && places.all(|span| there.sources.has(span.file))
    }
}

/// The error for values or functions of several characters that need each other. Each name says whose it is.
pub(super) fn loop_between_sheets(names: Vec<String>, span: Span) -> Fault {
    const MOST_SHOWN: usize = 12;
    let Some(first) = names.first() else {
        return Fault::Error(Arc::new(Problem::error(Code::Loop, span, "This depends on itself")));
    };
    let circle = names.iter().take(MOST_SHOWN).chain([first]).join(" → ");
    let help =
        format!("{circle}\nCharacters may read each other, but one of these has to be worked out without the next.");
    Fault::Error(Arc::new(Problem::error(Code::Loop, span, format!("`{first}` depends on itself")).help(help)))
}
