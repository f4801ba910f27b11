//! Derives the built-in functions.

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Extreme, Form, Item, Phrase, Piece, Scope, Shared},
    extremes::{clamped, extreme},
    operators::junction,
    terms::made,
};
use crate::{
    eval::Trace,
    program::{Builtin, Datum, Infix, Term, TermKind},
};

const SIDES_OF: &str = "the sides of ";

impl Reasoner<'_, '_> {
    /// A call of a built-in function, or a field of dice.
    pub(super) fn built_in(
        &mut self,
        function: Builtin,
        terms: &[Term],
        trace: &Trace,
        scope: &mut Scope,
    ) -> Option<Shared> {
        use Piece::{Operand, Whole, Words};
        let arguments = self.each(terms, &mut trace.parts.iter(), scope)?;
        let first = arguments.first()?.clone();
        let of_dice = |words| Form::phrase([Words(words), Operand(first.clone())]);
        let rounded = |words| Form::phrase([Whole(first.clone()), Words(words)]);
        let form = match (function, arguments.as_slice()) {
            (Builtin::Signed, _) => Form::Text(vec![first]),
            (Builtin::Present, _) => {
                Form::List((first.value != Ok(Datum::None)).then(|| Item::unnamed(first)).into_iter().collect())
            }
            (Builtin::Floor | Builtin::Ceil | Builtin::Round | Builtin::Abs(_), _)
                if first.value == trace.outcome && !matches!(first.form, Form::Phrase(_)) =>
            {
                return Some(first);
            }
            (Builtin::Floor, _) => rounded(", rounded down"),
            (Builtin::Ceil, _) => rounded(", rounded up"),
            (Builtin::Round, _) => rounded(", rounded to the nearest whole number"),
            (Builtin::Abs(_), _) => rounded(", without its sign"),
            (Builtin::Mod, [_, divisor]) => {
                Form::phrase([Words("the remainder of "), Operand(first), Words(" ÷ "), Operand(divisor.clone())])
            }
            (Builtin::Min(_) | Builtin::Max(_) | Builtin::Count, [_])
                if let Some(label) = self.label_of_bare_numbers(&first) =>
            {
                let which = match function {
                    Builtin::Min(_) => "the lowest",
                    Builtin::Max(_) => "the highest",
                    _ => "the number",
                };
                Form::Described(format!("{which} of {label}"), vec![first])
            }
            (Builtin::Min(_) | Builtin::Max(_), _) => {
                let keeps = if matches!(function, Builtin::Max(_)) { Extreme::Highest } else { Extreme::Lowest };
                let candidates = match arguments.len() {
                    1 => self.items_of(&first)?.into_iter().map(|item| self.with_its_name(item)).collect(),
                    _ => arguments.clone(),
                };
                return Some(extreme(&candidates, keeps, trace, scope));
            }
            (Builtin::Clamp(_), [_, low, high]) => return Some(clamped(&first, low, high, trace, scope)),
            (Builtin::Sum(_), _) => {
                let sum = made(Form::Sum(self.items_of(&first)?), trace, scope).under(self.conditions_of_list(&first));
                return Some(match self.left_out_of(terms.first()?, trace.parts.first()?, scope) {
                    Some(left_out) => sum.changed(|sum| sum.rivals.extend(left_out)),
                    None => sum,
                });
            }
            (Builtin::Count, _) => Form::Sum(self.counted_items(&first)?),
            (Builtin::Product(_), _) => {
                let factors = self.items_of(&first)?.into_iter().map(|item| Operand(item.derivation));
                match Itertools::intersperse(factors, Words(" × ")).collect_vec() {
                    factors if factors.is_empty() => Form::Described("there is nothing to multiply".into(), Vec::new()),
                    factors => Form::phrase(factors),
                }
            }
            (Builtin::Any | Builtin::Every, _) => {
                let conditions = self.items_of(&first)?.into_iter().map(|item| item.derivation).collect();
                junction(if function == Builtin::Any { Infix::Or } else { Infix::And }, conditions, trace)
            }
            (Builtin::First | Builtin::Last, _) => {
                let items = self.items_of(&first)?;
                match if function == Builtin::First { items.first() } else { items.last() } {
                    Some(item) => return Some(self.with_its_name(item.clone())),
                    None => Form::Constant,
                }
            }
            (Builtin::Sort | Builtin::Distinct, _) => Form::List(self.rearranged(&first, trace)?),
            (Builtin::Join, _) => Form::List(self.items_of(&first)?),
            (Builtin::IndexOf, [_, sought]) => Form::Phrase(Phrase {
                pieces: vec![Words("the place of "), Operand(sought.clone()), Words(" among "), Operand(first)],
                is_mechanical: true,
            }),
            (Builtin::PicksOf, _) => Form::List(self.picks_taken(trace, scope)?),
            (Builtin::Has, _) => Form::Constant,
            _ if function.is_for_pools() => self.dice_function(function, &arguments)?,
            (Builtin::MakeDice, [_, faces]) if matches!(faces.value, Ok(Datum::List(_))) => {
                self.dice_function(function, &arguments)?
            }
            (Builtin::MakeDice, [_, sides]) => return Some(self.dice(&first, sides, trace, scope)),
            _ if first.value == Ok(Datum::None) => return Some(first),
            (Builtin::DiceMin, _) => of_dice("the lowest roll of "),
            (Builtin::DiceMax, _) => of_dice("the highest roll of "),
            (Builtin::DiceMean, _) => of_dice("the average of "),
            (Builtin::DiceCount, _) => of_dice("the number of dice in "),
            (Builtin::DiceSides, _) => of_dice(SIDES_OF),
            (Builtin::DiceAlone, _) => of_dice("the dice of "),
            (Builtin::DiceFlat, _) => of_dice("the flat part of "),
            _ => return None,
        };
        Some(made(form, trace, scope))
    }

    /// `dice(count, sides)`. Where the sides are those of another roll, that roll stands for them.
    fn dice(&mut self, count: &Shared, sides: &Shared, trace: &Trace, scope: &Scope) -> Shared {
        use Piece::{Operand, Words};
        let pieces = match (&sides.form, &sides.value) {
            _ if count.is_fixed && sides.is_fixed => return made(Form::Constant, trace, scope),
            (Form::Phrase(phrase), _) if let [Words(SIDES_OF), Operand(die)] = phrase.pieces.as_slice() => {
                if die.value == trace.outcome {
                    return die.clone();
                }
                let times = [Operand(count.clone()), Words(" × ")].into_iter().filter(|_| !count.is_constant(1));
                times.chain([Words("the die of "), Operand(die.clone())]).collect()
            }
            (Form::Constant, Ok(Datum::Int(sides))) => {
                vec![Operand(count.clone()), Piece::Text(format!(" × 1d{sides}"))]
            }
            _ => vec![Operand(count.clone()), Words(" × a die whose sides are "), Operand(sides.clone())],
        };
        made(Form::phrase(pieces), trace, scope)
    }

    /// An item of a list by its position.
    pub(super) fn indexed(&mut self, list: &Term, position: &Term, trace: &Trace, scope: &mut Scope) -> Option<Shared> {
        let parts = &mut trace.parts.iter();
        let (items, place) = (self.next(list, parts, scope)?, self.next(position, parts, scope)?);
        let Ok(Datum::Int(number)) = place.value else { return None };
        let item = self.items_of(&items)?.into_iter().nth(usize::try_from(number).ok()?.checked_sub(1)?)?;
        let is_listed = matches!(item.derivation.form, Form::Constant | Form::Described(..));
        if !is_listed || (place.is_fixed && !matches!(list.kind, TermKind::Local(_))) {
            return Some(self.with_its_name(item));
        }
        let pieces =
            vec![Piece::Words("number "), Piece::Operand(place), Piece::Words(" among "), Piece::Operand(items)];
        Some(made(Form::Phrase(Phrase { pieces, is_mechanical: true }), trace, scope))
    }
}
