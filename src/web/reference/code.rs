//! Formulas in words and as they are written, with a link on each name.

use maud::{Markup, html};

use super::{Reference, words::Wording};
use crate::{
    program::{DefinitionId, FormulaId, Layer, Owner, Symbol, Term, TermKind},
    source::Span,
};

/// Words, and what they stand for, which the page shows in their place on request.
pub(super) fn in_both_forms(words: Markup, written: Markup) -> Markup {
    html! { span.words { (words) } " " span.formula { (written) } }
}

impl<'a> Reference<'a> {
    /// What puts the formulas of a holder into words.
    pub(super) fn wording(&self, holder: Owner) -> Wording<'_, 'a> {
        Wording { reference: self, holder }
    }

    /// A term of a holder, in both forms.
    pub(super) fn said(&self, term: &Term, holder: Owner) -> Markup {
        in_both_forms(self.wording(holder).whole(term), self.code(term.span))
    }

    /// A declaration's label, as a link.
    pub(super) fn link(&self, symbol: Symbol) -> Markup {
        self.linked(symbol, &self.program.about(symbol).label())
    }

    /// Words as a link to a declaration, if the reference shows that.
    pub(super) fn linked(&self, symbol: Symbol, words: &str) -> Markup {
        html! { @if let Some(address) = self.addresses.of(symbol) { a href=(address) { (words) } } @else { (words) } }
    }

    /// A piece of a file.
    pub(super) fn code(&self, span: Span) -> Markup {
        let first = self.names.partition_point(|(name, _)| (name.file, name.start) < (span.file, span.start));
        let names = self.names[first..].iter().take_while(|(name, _)| name.file == span.file && name.start < span.end);
        let text = |start, end| self.program.sources.text(Span { start, end, ..span });
        let (mut pieces, mut done) = (Vec::new(), span.start);
        for (name, symbol) in names {
            if name.start >= done && name.end <= span.end {
                pieces.push(html! { (text(done, name.start)) (self.linked(*symbol, text(name.start, name.end))) });
                done = name.end;
            }
        }
        html! { code { @for piece in pieces { (piece) } (text(done, span.end)) } }
    }

    /// The term of a formula.
    pub(super) fn term(&self, formula: FormulaId) -> Option<&Term> {
        self.program[formula].body.get().map(|body| &body.term)
    }

    /// A formula; for a column of an unnamed table, that column.
    pub(super) fn formula(&self, id: DefinitionId, holder: Owner, formula: FormulaId) -> Markup {
        let (Some(term), span) = (self.term(formula), self.program[formula].span) else { return html! {} };
        match &term.kind {
            TermKind::Match(key, cases) => self.column(id, holder, key, cases),
            TermKind::KindDefault(_) => self.wording(holder).whole(term),
            _ => in_both_forms(self.wording(holder).whole(term), self.code(span)),
        }
    }

    /// The formula that counts for `holder`, and under an amendment the formulas that came before it.
    pub(super) fn formulas(&self, id: DefinitionId, holder: Owner) -> Markup {
        html! {
            @if let Some((layer, formula)) = self.program.formula_for(id, holder) {
                div { (self.marked_formula(id, holder, formula)) }
                (self.earlier_formulas(id, holder, layer))
            }
        }
    }

    /// The formulas that the one of this layer amends, the latest first.
    pub(super) fn earlier_formulas(&self, id: DefinitionId, holder: Owner, layer: Layer) -> Markup {
        let under = |layer| self.program.formula_under(id, holder, layer);
        html! {
            @for (_, formula) in std::iter::successors(under(layer), |(layer, _)| under(*layer)) {
                div.earlier { "before that: " (self.marked_formula(id, holder, formula)) }
            }
        }
    }

    fn marked_formula(&self, id: DefinitionId, holder: Owner, formula: FormulaId) -> Markup {
        let book = self.program[formula].book;
        let is_added = book != self.book_of(holder).max(self.program[id].about.book);
        html! { (self.formula(id, holder, formula)) @if is_added { (self.mark(book)) } }
    }

    /// The book that declares a holder.
    pub(super) fn book_of(&self, holder: Owner) -> crate::program::BookId {
        match holder {
            Owner::Entry(entry) => self.program[entry].about.book,
            Owner::Kind(kind) => self.program[kind].about.book,
            Owner::Sheet | Owner::EveryKind => Default::default(),
        }
    }
}
