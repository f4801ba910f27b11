//! A sum of only the first items of a list, such as `sum(sort(costs)[i] for i in 1..count(costs) - free)`.

use std::rc::Rc;

use super::{
    Reasoner,
    derivation::{Extreme, Form, Rival, Scope},
};
use crate::{
    eval::Trace,
    program::{Builtin, Datum, Generator, Term, TermKind},
};

impl Reasoner<'_, '_> {
    /// The items that such a sum leaves out, each with the reason. `summed` is what stands inside `sum(…)`.
    pub(super) fn left_out_of(&mut self, summed: &Term, trace: &Trace, scope: &mut Scope) -> Option<Vec<Rival>> {
        let TermKind::Comprehension(item, generators) = &summed.kind else { return None };
        let (TermKind::Index(list, position), [Generator::For(range)]) = (&item.kind, &generators[..]) else {
            return None;
        };
        let (TermKind::Range(low, high), [ends, turns @ ..]) = (&range.kind, trace.parts.as_slice()) else {
            return None;
        };
        let whole = turns.first()?.parts.first()?;
        let is_from_the_start = matches!(low.kind, TermKind::Constant(Datum::Int(1)))
            && matches!(position.kind, TermKind::Local(local) if local == scope.locals.len())
            && turns.iter().all(|turn| turn.parts.first().is_some_and(|list| list.outcome == whole.outcome));
        if !is_from_the_start {
            return None;
        }
        let high = self.next(high, &mut ends.parts.get(1..)?.iter(), scope)?;
        scope.bind_constants(&[Datum::Int(1)], range.span);
        let whole = self.next(list, &mut std::slice::from_ref(whole).iter(), scope);
        scope.locals.pop();
        let rest = self.items_of(&whole?)?.into_iter().skip(turns.len());
        let is_sorted = matches!(list.kind, TermKind::Builtin(Builtin::Sort, _));
        let (kept, dropped) = if is_sorted { ("lowest", "highest") } else { ("first", "last") };
        let why: Rc<str> = match &high.form {
            Form::Sum(terms)
                if let [_, fewer] = terms.as_slice()
                    && fewer.is_subtracted
                    && fewer.derivation.value == Ok(Datum::Int(rest.len() as i64)) =>
            {
                format!("the {dropped} are left out, as many as {}", self.words_for(&fewer.derivation)).into()
            }
            _ => format!("only the {kept} count, as many as {}", self.words_for(&high)).into(),
        };
        let rival = |item| {
            let (loser, left_out) = (self.with_its_name(item), Some(why.clone()));
            Rival { winner: loser.clone(), loser, keeps: Extreme::Lowest, met_a_limit: false, left_out }
        };
        Some(rest.map(rival).collect())
    }
}
