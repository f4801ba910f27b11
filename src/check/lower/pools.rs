//! The built-in functions on dice and their faces, and `for p in pool(…)`.

use super::{Lower, Typed};
use crate::{
    check::finding::DiceFinding,
    program::{Builtin, Datum, Symbol, Term, TermKind, Type},
    source::Span,
    syntax::{Argument, Expr, ExprKind, Name},
};

/// The built-in functions that give way to anything of a book's with their name, without a warning.
const GIVING_WAY: [&str; 6] = ["reroll", "explode", "successes", "pool", "largest_set", "longest_run"];

/// Whether a book may use the name of this built-in function for something of its own.
pub(in crate::check) fn gives_way(name: &str) -> bool {
    GIVING_WAY.contains(&name)
}

impl Lower<'_, '_> {
    /// Whether a call of this name means an entry, and not the built-in function.
    pub(super) fn is_hidden_by_entry(&self, name: &str) -> bool {
        gives_way(name) && !self.entries_named(name, None, None).is_empty()
    }

    /// Checks a call of one of the functions that [`gives_way`] knows.
    pub(super) fn pool_function(&mut self, span: Span, name: &str, arguments: &[Argument]) -> Typed {
        let is_misnamed = |(position, argument): (usize, &Argument)| {
            argument.name.as_ref().is_some_and(|own| position != 2 || self.source(own.span) != "again")
        };
        let (function, terms, ty) = match (name, arguments) {
            ("pool", _) => return self.fail(DiceFinding::MisplacedPool.at(span)),
            _ if arguments.iter().enumerate().any(is_misnamed) => return self.wrong_arguments(span, name),
            ("reroll" | "explode", [dice, faces]) => {
                let function = if name == "reroll" { Builtin::Reroll } else { Builtin::Explode };
                (function, vec![self.expect(&dice.value, &Type::Dice), self.faces(&faces.value)], Type::Dice)
            }
            ("successes", [dice, faces @ ..]) if matches!(faces.len(), 1 | 2) => {
                self.doubt_exploded_successes(&dice.value, &faces[0].value);
                let mut terms = vec![self.handful(&dice.value)];
                terms.extend(faces.iter().map(|faces| self.faces(&faces.value)));
                (Builtin::Successes, terms, Type::Dice)
            }
            ("largest_set", [list]) => {
                let list = self.expression(&list.value, None);
                self.item_type(&list);
                (Builtin::LargestSet, vec![list.term], Type::Int)
            }
            ("longest_run", [list]) => {
                (Builtin::LongestRun, vec![self.expect(&list.value, &Type::Int.list())], Type::Int)
            }
            _ => return self.wrong_arguments(span, name),
        };
        Typed::new(span, TermKind::Builtin(function, terms), ty)
    }

    /// Checks `dice(count, sides)` or `dice(count, faces)`.
    pub(super) fn make_dice(&mut self, span: Span, count: &Expr, sides: &Expr) -> Typed {
        let (count, sides) = (self.expect(count, &Type::Int), self.expression(sides, Some(&Type::Int)));
        let needed = if sides.ty.required().item().is_some() { Type::Int.list() } else { Type::Int };
        let terms = vec![count, self.coerce(sides, &needed)];
        Typed::new(span, TermKind::Builtin(Builtin::MakeDice, terms), Type::Dice)
    }

    /// Checks what follows `in` inside `chance` or `roll`, if that is `pool(…)`.
    pub(super) fn pool(&mut self, written: &Expr) -> Option<Term> {
        let ExprKind::Call { callee, arguments } = &ungrouped(written).kind else { return None };
        let ExprKind::Name(text) = &callee.kind else { return None };
        let (functions, name) = (&self.program.names.functions, Name { text: text.clone(), span: callee.span });
        if text != "pool" || self.is_hidden_by_entry(text) {
            return None;
        }
        if self.resolver().find(functions, &name, Symbol::Definition).is_some() {
            return None;
        }
        Some(match &arguments[..] {
            [Argument { name: None, value }] => {
                let dice = self.outside_chance(|this| this.handful(value));
                Term::new(written.span, TermKind::Builtin(Builtin::Pool, vec![dice]))
            }
            _ => self.wrong_arguments(written.span, "pool").term,
        })
    }

    /// Checks a sum of dice. What is wrong with one that is written out is known without a character.
    fn handful(&mut self, written: &Expr) -> Term {
        let term = self.expect(written, &Type::Dice);
        match term.folded().and_then(|sum| sum.dice()).map(|sum| sum.as_handful()) {
            Some(Err(reason)) => self.fail(DiceFinding::NoPool(reason).at(written.span)).term,
            _ => term,
        }
    }

    /// Checks a list of whole numbers, or a range whose ends may be open.
    fn faces(&mut self, written: &Expr) -> Term {
        if let ExprKind::Range(low, high) = &ungrouped(written).kind {
            let open = || Term::new(written.span, TermKind::Constant(Datum::None));
            let ends = [low, high].map(|end| end.as_ref().map_or_else(open, |end| self.expect(end, &Type::Int)));
            return Term::new(written.span, TermKind::Builtin(Builtin::FaceRange, ends.into()));
        }
        match self.expression(written, Some(&Type::Int.list())) {
            Typed { ty: Type::Int, .. } => self.fail(DiceFinding::LoneFace.at(written.span)).term,
            faces => self.coerce(faces, &Type::Int.list()),
        }
    }
}

fn ungrouped(mut written: &Expr) -> &Expr {
    while let ExprKind::Group(inner) = &written.kind {
        written = inner;
    }
    written
}
