//! Requirements, grants, effects and warnings.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::{Reference, fact};
use crate::program::{Clause, Generator, Owner, Program};

/// The requirements, the grants, the effects and the warnings that each owner declares, also those that were removed.
pub(super) type ClausesByOwner<'a> = FxHashMap<Owner, [Vec<&'a Clause>; 4]>;

pub(super) fn by_owner(program: &Program) -> ClausesByOwner<'_> {
    let all = (program
        .requirements
        .iter()
        .filter(|requirement| requirement.choice.is_none())
        .map(|requirement| (0, &requirement.clause)))
    .chain(program.grants.iter().map(|grant| (1, &grant.clause)))
    .chain(program.effects.iter().map(|effect| (2, &effect.clause)))
    .chain(program.advice.iter().map(|advice| (3, &advice.clause)));
    let mut by_owner = ClausesByOwner::default();
    all.for_each(|(sort, clause)| by_owner.entry(clause.owner).or_default()[sort].push(clause));
    by_owner
}

impl Reference<'_> {
    /// The requirements, grants and effects that an entry or a kind itself declares, as lines of a list of facts.
    pub(super) fn clauses(&self, owner: Owner) -> Markup {
        let Some([requirements, grants, effects, advice]) = self.clauses.get(&owner) else { return html! {} };
        html! {
            @for (label, clauses) in [("Requires", requirements), ("Grants", grants), ("Effects", effects), ("Warns", advice)] {
                (fact(label, html! { @for clause in clauses { div { (self.clause(clause, self.book_of(owner))) } } }))
            }
        }
    }

    /// A clause inside its `for` blocks. It is marked if a house rule drops it, or adds it to what `book` says.
    pub(super) fn clause(&self, clause: &Clause, book: crate::program::BookId) -> Markup {
        let text = self.program.sources.text(clause.span);
        let keyword =
            ["require ", "grant ", "warn "].into_iter().find(|keyword| text.starts_with(keyword)).unwrap_or_default();
        let code = html! {
            @for generator in &clause.generators { span.around { (self.generator(generator)) } " " }
            (self.code(crate::source::Span { start: clause.span.start + keyword.len() as u32, ..clause.span }))
        };
        html! {
            @if let Some(removal) = clause.removed.get() {
                del { (code) } " removed" (self.mark(self.book_at(*removal)))
            } @else {
                (code) @if clause.book != book { (self.mark(clause.book)) }
            }
        }
    }

    fn generator(&self, generator: &Generator) -> Markup {
        match generator {
            Generator::If(condition) => html! { "if " (self.code(condition.span)) },
            Generator::For(list) => {
                // A checked formula has no names for its locals, so this one is read from `for NAME in`.
                let before =
                    self.program.sources.text(crate::source::Span { start: 0, end: list.span.start, ..list.span });
                let name = before.trim_end_matches(['(', ' ']).split_whitespace().nth_back(1).unwrap_or_default();
                html! { "for each " code { (name) } " in " (self.code(list.span)) }
            }
        }
    }
}
