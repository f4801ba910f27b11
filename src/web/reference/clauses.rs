//! Requirements, grants, effects and warnings.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::{Reference, code::in_both_forms, fact, with_commas, words::Wording};
use crate::{
    program::{
        Advice, BookId, Clause, Datum, Effect, Generator, Grant, Operation, Owner, Program, Requirement, Symbol,
        TermKind,
    },
    source::Span,
};

/// A clause of any sort.
#[derive(Clone, Copy)]
pub(super) enum AnyClause<'a> {
    Requirement(&'a Requirement),
    Grant(&'a Grant),
    Effect(&'a Effect),
    Advice(&'a Advice),
}

impl<'a> AnyClause<'a> {
    /// What the clauses of its sort are called, and what all sorts share.
    fn parts(self) -> (&'static str, &'a Clause) {
        match self {
            Self::Requirement(it) => ("Requires", &it.clause),
            Self::Grant(it) => ("Grants", &it.clause),
            Self::Effect(it) => ("Effects", &it.clause),
            Self::Advice(it) => ("Warns", &it.clause),
        }
    }
}

/// The clauses that each owner declares, sort by sort, also those that were removed.
pub(super) type ClausesByOwner<'a> = FxHashMap<Owner, Vec<AnyClause<'a>>>;

pub(super) fn by_owner(program: &Program) -> ClausesByOwner<'_> {
    let all = (program.requirements.iter().filter(|it| it.choice.is_none()).map(AnyClause::Requirement))
        .chain(program.grants.iter().map(AnyClause::Grant))
        .chain(program.effects.iter().map(AnyClause::Effect))
        .chain(program.advice.iter().map(AnyClause::Advice));
    let mut by_owner = ClausesByOwner::default();
    all.for_each(|clause| by_owner.entry(clause.parts().1.owner).or_default().push(clause));
    by_owner
}

impl Reference<'_> {
    /// The requirements, grants and effects that an entry or a kind itself declares, as lines of a list of facts.
    pub(super) fn clauses(&self, owner: Owner) -> Markup {
        let all = self.clauses.get(&owner).map_or(&[][..], Vec::as_slice);
        html! {
            @for sort in all.chunk_by(|one, next| one.parts().0 == next.parts().0) {
                (fact(sort[0].parts().0, html! { @for clause in sort { div { (self.clause(*clause, self.book_of(owner))) } } }))
            }
        }
    }

    /// A clause inside its `for` blocks. It is marked if a house rule drops it, or adds it to what `book` says.
    pub(super) fn clause(&self, any: AnyClause, book: BookId) -> Markup {
        let (_, clause) = any.parts();
        let (text, wording) = (self.program.sources.text(clause.span), self.wording(clause.owner));
        let keyword =
            ["require ", "grant ", "warn "].into_iter().find(|keyword| text.starts_with(keyword)).unwrap_or_default();
        let code = html! {
            @for generator in &clause.generators { span.around { @match generator {
                Generator::If(condition) => { "if " (self.code(condition.span)) }
                Generator::For(list) => { "for each " (wording.bound_before(list)) " in " (self.code(list.span)) }
            } } " " }
            (self.code(Span { start: clause.span.start + keyword.len() as u32, ..clause.span }))
        };
        let words = html! {
            @if !clause.generators.is_empty() { span.around { (wording.generators(&clause.generators)) ":" } " " }
            (self.clause_in_words(any, wording))
        };
        let shown = in_both_forms(words, code);
        html! {
            @if let Some(removal) = clause.removed.get() {
                del { (shown) } " removed" (self.mark(self.book_at(*removal)))
            } @else {
                (shown) @if clause.book != book { (self.mark(clause.book)) }
            }
        }
    }

    fn clause_in_words(&self, clause: AnyClause, wording: Wording) -> Markup {
        let (words, when) = match clause {
            AnyClause::Requirement(it) => {
                (html! { (wording.whole(&it.condition)) @if it.each_level { ", at each level" } }, &None)
            }
            AnyClause::Grant(it) => (with_commas(it.picks.iter().map(|pick| wording.whole(pick))), &it.when),
            AnyClause::Effect(it) => (self.effect_in_words(it, wording), &it.when),
            AnyClause::Advice(it) => (wording.whole(&it.message), &it.when),
        };
        html! { (words) @if let Some(when) = when { ", when " (wording.whole(when)) } }
    }

    fn effect_in_words(&self, effect: &Effect, wording: Wording) -> Markup {
        let target = wording.target(effect.target.as_ref().map(|(owner, _)| owner), effect.definition);
        let amount = wording.operand(&effect.amount);
        html! {
            @match (effect.operation, &effect.amount.kind) {
                (Operation::Add, TermKind::Constant(Datum::Int(number @ 0..))) => { "+" (number) " to " (target) }
                (Operation::Subtract, TermKind::Constant(Datum::Int(number @ 0..))) => { "−" (number) " to " (target) }
                (Operation::Add, _) => { "adds " (amount) " to " (target) }
                (Operation::Subtract, _) => { "takes " (amount) " from " (target) }
                (Operation::Replace, _) => { (target) " becomes " (amount) }
                (Operation::RaiseBase, _) => { (target) " starts from " (amount) ", if that is more" }
                (Operation::Multiply, _) => { "multiplies " (target) " by " (amount) }
                (Operation::Raise, _) => { (target) " is at least " (amount) }
                (Operation::Cap, _) => { (target) " is at most " (amount) }
            }
            @if let Some(bonus) = effect.bonus { " (" (self.link(Symbol::Entry(bonus))) ")" }
        }
    }
}
