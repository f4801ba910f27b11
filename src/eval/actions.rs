//! What doing an action, and writing its result down, need to know of a character.

use itertools::Itertools;

use super::{Evaluator, Frame, NOW, Outcome, Start, Style};
use crate::{
    program::{Datum, DefinitionId, EntryId, PickId, Term, TermKind, Type},
    source::Span,
};

/// What an `in` allows, as far as that is known.
#[derive(Default)]
pub(crate) struct Allowed {
    pub low: Option<Datum>,
    pub high: Option<Datum>,
    pub list: Option<Datum>,
}

impl Evaluator<'_> {
    /// The value that an input or a choice has now, before any effect.
    pub fn before_effects(&mut self, id: DefinitionId, pick: Option<PickId>, span: Span) -> Outcome {
        let world = self.now();
        self.ask(world, span, |this| {
            let pick = pick.map(|pick| this.concrete(pick)).transpose()?;
            this.start(world, id, pick).1
        })
        .0
    }

    /// The value that an input or a single choice would have without any line for *now*, if that is fixed: by an
    /// earlier line, or by a constant default.
    pub fn without_lines_for_now(&mut self, id: DefinitionId, pick: Option<PickId>, span: Span) -> Option<Datum> {
        let program = self.program;
        let default = program.formula_for(id, self.holder_of(pick)).map(|(_, formula)| program[formula].body.get());
        let is_constant = default.is_none_or(|body| body.is_some_and(|body| is_constant(&body.term)));
        let world = self.at_step(self.history.level);
        let value = self.ask(world, span, |this| {
            let pick = pick.map(|pick| this.concrete(pick)).transpose()?;
            if program[id].choice().is_some() {
                // The line of an owned choice counts here even while it sleeps.
                let (slot, history) = (this.slot(id, pick)?, this.history);
                let mut copies = history.by_choice.get(&slot).into_iter().flatten().map(|it| &history.chosen[*it]);
                let earlier = copies.rfind(|copy| history.now == NOW && copy.is_held_at(history.level));
                return Ok(Some(earlier.map_or(Datum::None, |copy| Datum::Pick(copy.pick))));
            }
            let earlier = (this.history.now == NOW).then(|| this.start(world, id, pick));
            match earlier {
                Some((Start::Set(_), value)) => value.map(Some),
                _ if is_constant => {
                    this.formula_value(Frame { this: pick, ..Frame::of_sheet(world) }, id, &[], span).map(Some)
                }
                _ => Ok(None),
            }
        });
        value.0.ok().flatten()
    }

    /// Whether two values are the same, however their picks are written.
    pub fn is_same(&mut self, left: &Datum, right: &Datum, span: Span) -> bool {
        let world = self.now();
        let same = self.ask(world, span, |this| Ok(this.canonical_datum(left)? == this.canonical_datum(right)?));
        left == right || same.0 == Ok(true)
    }

    /// What a parameter's `in` allows. `locals` are the earlier parameters.
    pub fn allowed_by(&mut self, condition: &Term, frame: Frame, locals: &[Datum]) -> Allowed {
        let locals = [locals, &[Datum::None]].concat();
        let mut value = |term: &Term| self.ask(frame.world, term.span, |this| this.run(term, frame, &locals)).0.ok();
        match &condition.kind {
            TermKind::Within(_, low, high, _) => {
                let [low, high] = [low, high].map(|end| end.as_deref().and_then(&mut value));
                Allowed { low, high, list: None }
            }
            TermKind::Chain(_, steps) => {
                Allowed { list: steps.first().and_then(|step| value(&step.operand)), ..Allowed::default() }
            }
            _ => Allowed::default(),
        }
    }

    /// A value as a character's line writes it where this type is expected.
    pub fn written_as(&mut self, value: &Datum, ty: &Type) -> String {
        let program = self.program;
        match value {
            Datum::List(list) => format!("[{}]", list.items.iter().map(|item| self.written_as(item, ty)).join(", ")),
            Datum::Pick(pick) => self
                .written_pick(*pick, |other| ty.kind().is_none_or(|kind| program.descends(program[other].kind, kind))),
            _ => self.show(value, Style::Code),
        }
    }

    /// A field or an action of a pick, as a formula writes it.
    pub fn written_path(&mut self, pick: Option<PickId>, name: &str) -> String {
        let (program, Some(pick)) = (self.program, pick) else { return name.to_owned() };
        let has_it = |other| {
            let holder = crate::program::Owner::Entry(other);
            !program.fields_named(holder, name).is_empty()
                || !program.actions_named(holder, name).is_empty()
                || !program[other].options.is_empty()
        };
        format!("{}.{name}", self.written_pick(pick, has_it))
    }

    /// A pick, with its kind if its name could also mean a value, or another entry that `fits`.
    fn written_pick(&mut self, pick: PickId, fits: impl Fn(EntryId) -> bool) -> String {
        let (program, entry) = (self.program, self.entry_of(pick));
        let name = &program[entry].about.name;
        let has_rival = program.names.entries.get(name).iter().any(|(_, other)| *other != entry && fits(*other));
        let code = self.show(&Datum::Pick(pick), Style::Code);
        match has_rival || !program.names.values.get(name).is_empty() {
            true => format!("{}::{code}", program[program[entry].kind].about.name),
            false => code,
        }
    }
}

/// Whether a term has the same value for every character, whatever effects there are.
fn is_constant(term: &Term) -> bool {
    use TermKind::{Chain, Constant, Dice, List, Negate, Not, Pick, Range, Repeat, Text};
    let mut so_far = matches!(
        term.kind,
        Constant(_)
            | TermKind::Character(_)
            | List(_)
            | Repeat(..)
            | Range(..)
            | Negate(..)
            | Not(_)
            | Chain(..)
            | Dice(..)
            | Text(_)
            | Pick(..)
    );
    term.for_each_part(|part, _| so_far = so_far && is_constant(part));
    so_far
}
