//! Draws values for options and inputs, and picks with their arguments.

use super::{draft::Draft, space::is_number};
use crate::{
    builder::options::allowed_values,
    eval::{ChoiceSlot, Frame, Step},
    program::{Datum, DefinitionId, EntryId, Infix, Owner, PickId, Program, Term, TermKind, Type},
};

/// The most numbers that an `in` may name for them to be listed.
const MOST_LISTED: usize = 200;

/// How deep picks stand in each other's arguments.
const DEEPEST: usize = 3;

/// How far from its usual value a number without an end is drawn.
const SPREAD: i64 = 8;

/// An option or an input, of one pick or of the sheet, at a step.
#[derive(Clone, Copy)]
pub(super) struct Blank {
    pub definition: DefinitionId,
    pub this: Option<PickId>,
    pub step: Step,
}

impl Draft<'_> {
    /// The value of a formula of a definition's `in`.
    fn part_of_allowed(&mut self, term: &Term, Blank { this, step, .. }: Blank) -> Option<Datum> {
        let mut evaluator = self.evaluator();
        let frame = Frame { this, ..Frame::of_sheet(evaluator.at_step(step)) };
        evaluator.ask(frame.world, term.span, |evaluator| evaluator.run(term, frame, &[Datum::None])).0.ok()
    }

    /// The ends of the range that a number has to lie in, as far as it has any.
    pub fn ends_of(&mut self, blank: Blank) -> [Option<i64>; 2] {
        let (program, holder) = (self.program, self.evaluator().holder_of(blank.this));
        let Some(TermKind::Within(_, low, high, _)) = allowed_term(program, blank.definition, holder) else {
            return [None, None];
        };
        let mut end = |end: &Option<Box<Term>>| self.part_of_allowed(end.as_deref()?, blank)?.number();
        [end(low).and_then(|low| low.ceil().ok()), end(high).and_then(|high| high.floor().ok())]
    }

    /// The values that an option or an input allows, or its items, if they can be listed.
    pub fn listed_values(&mut self, Blank { definition, this, step }: Blank) -> Option<Vec<Datum>> {
        let mut evaluator = self.evaluator();
        let frame = Frame { this, ..Frame::of_sheet(evaluator.at_step(step)) };
        let values = allowed_values(&mut evaluator, frame, definition, MOST_LISTED);
        self.work += 1 + values.as_ref().map_or(0, Vec::len) as u64 / 16;
        values
    }

    /// What a choice offers at a step: the picks that its `in` lists, or else each entry of its kind.
    pub fn offered_by(&mut self, slot: ChoiceSlot, step: Step) -> Vec<PickId> {
        let (program, blank) = (self.program, Blank { definition: slot.choice, this: slot.owner, step });
        let listed = match allowed_term(program, slot.choice, self.evaluator().holder_of(slot.owner)) {
            Some(TermKind::Chain(_, steps))
                if let [step] = &steps[..]
                    && step.operator == Infix::In =>
            {
                self.part_of_allowed(&step.operand, blank)
            }
            _ => None,
        };
        match listed {
            Some(list) => list.items().iter().filter_map(Datum::pick).filter(|pick| !pick.is_foreign()).collect(),
            None => super::space::entries_of(program, slot.choice).iter().map(|entry| PickId::from(*entry)).collect(),
        }
    }

    /// A pick as it is, or for a bare entry one of its picks. A bold one strays further from the defaults.
    pub fn draw_pick(&mut self, pick: PickId, step: Step, is_bold: bool) -> Option<PickId> {
        self.draw_pick_within(pick, step, is_bold, DEEPEST)
    }

    fn draw_pick_within(&mut self, pick: PickId, step: Step, is_bold: bool, depth: usize) -> Option<PickId> {
        let Some(entry) = self.program.entries.get(pick.0 as usize).filter(|entry| !entry.options.is_empty()) else {
            return Some(pick);
        };
        let (id, depth) = (EntryId(pick.0), depth.checked_sub(1)?);
        let mut arguments = vec![None; entry.options.len()];
        for (position, &definition) in entry.options.iter().enumerate() {
            let so_far = self.make_pick(id, arguments.clone())?;
            let (blank, ty) = (Blank { definition, this: Some(so_far), step }, self.program[definition].ty());
            let default = self.evaluator().arguments_of(so_far)[position].clone();
            let strays = match &default {
                None => true,
                Some(Datum::Text(_)) => is_bold && self.has_copy_of(so_far),
                Some(_) if is_bold => self.random.percent(60) && self.has_ends(blank),
                Some(_) => matches!(ty, Type::Entry(..) | Type::Int) && self.random.percent(25) && self.has_ends(blank),
            };
            if strays {
                arguments[position] = Some(self.draw_value_within(blank, ty, default.as_ref(), depth).or(default)?);
            }
        }
        self.make_pick(id, arguments)
    }

    /// The pick with these arguments, in its canonical form.
    pub fn make_pick(&mut self, entry: EntryId, arguments: Vec<Option<Datum>>) -> Option<PickId> {
        let (span, mut evaluator) = (self.program[entry].about.span, self.evaluator());
        let world = evaluator.now();
        let (pick, _) = evaluator.ask(world, span, |evaluator| {
            let pick = evaluator.make_pick(entry, arguments, span)?;
            evaluator.canonical(pick)
        });
        pick.ok()
    }

    fn has_copy_of(&mut self, pick: PickId) -> bool {
        self.evaluator().history.chosen.iter().any(|copy| copy.canonical == pick)
    }

    /// Whether the book says how far an option may go. A number without ends stays as it is, except in a playtest.
    fn has_ends(&mut self, blank: Blank) -> bool {
        !is_number(self.program[blank.definition].ty().innermost())
            || self.space.is_playtest
            || self.listed_values(blank).is_some()
    }

    /// Any value of an option or an input. A number without ends lies near `usual`.
    pub fn draw_value(&mut self, blank: Blank, ty: &Type, usual: Option<&Datum>) -> Option<Datum> {
        self.draw_value_within(blank, ty, usual, DEEPEST)
    }

    fn draw_value_within(&mut self, blank: Blank, ty: &Type, usual: Option<&Datum>, depth: usize) -> Option<Datum> {
        match ty {
            Type::Optional(inner) => return self.draw_value_within(blank, inner, usual, depth),
            Type::List(item) => {
                let count = 1 + self.random.below(if is_number(item) { 8 } else { 2 });
                let mut items: Vec<_> =
                    (0..count).filter_map(|_| self.draw_value_within(blank, item, None, depth)).collect();
                items.dedup();
                return Datum::list(items).ok();
            }
            _ => {}
        }
        if let Some(values) = self.listed_values(blank) {
            let weights: Vec<_> =
                values.iter().map(|value| value.pick().map_or(1.0, |pick| self.weight_of(pick))).collect();
            return match values[self.random.weighted(&weights, |weight| *weight)?].clone() {
                Datum::Pick(pick) => self.draw_pick_within(pick, blank.step, false, depth).map(Datum::Pick),
                plain => Some(plain),
            };
        }
        match ty {
            Type::Int | Type::Number | Type::Dice => {
                let usual = usual.and_then(Datum::number).and_then(|usual| usual.floor().ok());
                let [low, high] = window(self.ends_of(blank), usual, SPREAD);
                Some(Datum::Int(self.random.between(low, high)))
            }
            Type::Text => {
                let label = self.program[blank.definition].about.label();
                Some(Datum::text(format!("{label} {}", 1 + self.random.below(9))))
            }
            _ => None,
        }
    }

    /// How likely a pick or a bare entry is to be drawn. One that needs words or numbers made up is rare.
    pub fn weight_of(&mut self, pick: PickId) -> f64 {
        let (program, entry) = (self.program, self.evaluator().entry_of(pick));
        let holder = Owner::Entry(entry);
        let is_made_up = |option: &DefinitionId| {
            !matches!(program[*option].ty(), Type::Entry(..) | Type::Bool)
                && program.formula_for(*option, holder).is_none()
                && !matches!(
                    allowed_term(program, *option, holder),
                    Some(TermKind::Chain(..) | TermKind::Within(_, Some(_), Some(_), _))
                )
        };
        let is_rare = !self.taste.is_bold && program[entry].options.iter().any(is_made_up);
        self.liking(entry) * if is_rare { 0.02 } else { 1.0 }
    }
}

/// The form of the `in` that counts for a holder.
fn allowed_term(program: &Program, id: DefinitionId, holder: Owner) -> Option<&TermKind> {
    Some(&program[program.allowed_for(id, holder)?].body.get().filter(|body| !body.broken)?.term.kind)
}

/// The ends of a range, with each that is open put so far from the usual value. It stays clear of negative numbers if
/// that value does.
pub(super) fn window([low, high]: [Option<i64>; 2], usual: Option<i64>, spread: i64) -> [i64; 2] {
    let usual = usual.or(low).or(high).unwrap_or(1);
    let lowest = usual.saturating_sub(spread);
    let is_positive = usual >= 0 && high.is_none_or(|high| high > 0);
    [low.unwrap_or(if is_positive { lowest.max(0) } else { lowest }), high.unwrap_or(usual.saturating_add(spread))]
}
