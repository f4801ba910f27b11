//! Requirements, grants and effects.

use maud::{Markup, html};

use super::{Reference, fact};
use crate::program::{Clause, Generator, Owner};

impl Reference<'_> {
    /// The requirements, grants and effects that an entry or a kind itself declares, as lines of a list of facts.
    pub(super) fn clauses(&self, owner: Owner) -> Markup {
        let program = self.program;
        let is_own = |clause: &&Clause| clause.owner == owner;
        let [requirements, grants, effects]: [Vec<_>; 3] = match owner {
            Owner::Entry(entry) => [
                program[entry].requirements.iter().map(|id| &program[*id].clause).filter(is_own).collect(),
                program[entry].grants.iter().map(|id| &program[*id].clause).filter(is_own).collect(),
                program[entry].effects.iter().map(|id| &program[*id].clause).filter(is_own).collect(),
            ],
            _ => [
                program.requirements.iter().map(|requirement| &requirement.clause).filter(is_own).collect(),
                program.grants.iter().map(|grant| &grant.clause).filter(is_own).collect(),
                program.effects.iter().map(|effect| &effect.clause).filter(is_own).collect(),
            ],
        };
        html! {
            @for (label, clauses) in [("Requires", requirements), ("Grants", grants), ("Effects", effects)] {
                (fact(label, html! { @for clause in clauses { div { (self.clause(clause, self.book_of(owner))) } } }))
            }
        }
    }

    /// A clause inside its `for` blocks. It is marked if a house rule drops it, or adds it to what `book` says.
    pub(super) fn clause(&self, clause: &Clause, book: crate::program::BookId) -> Markup {
        let text = self.program.sources.text(clause.span);
        let keyword = ["require ", "grant "].into_iter().find(|keyword| text.starts_with(keyword)).unwrap_or_default();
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
