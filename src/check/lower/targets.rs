//! What stands left of an effect's operator, or of `=` in a character or a `given`.

use super::{Lower, Typed, names::Meaning};
use crate::{
    diagnostic::{Code, Problem},
    program::{DefinitionId, KindId, Term, TermKind, Type},
    syntax::{Expr, ExprKind},
};

/// A value of the sheet, or a field of an entry.
pub(in crate::check) struct Target {
    pub definition: DefinitionId,
    /// The entry, and the kind that it is known to be of.
    pub entry: Option<(Term, KindId)>,
    /// The declared type of the value or field.
    pub ty: Type,
}

impl Lower<'_, '_> {
    /// Checks a target. For an effect, a bare name may not be both a field and a value of the sheet.
    pub fn target(&mut self, target: &Expr, of_effect: bool) -> Option<Target> {
        if of_effect
            && let ExprKind::Name(name) = &target.kind
            && !self.is_local(name)
            && let [(_, Meaning::Field(field)), (_, Meaning::Value(value)), ..] = self.meanings(name, None, None)[..]
            && self.program[field].owner != crate::program::Owner::EveryKind
        {
            let message = format!("`{name}` is both a field and a value of the sheet");
            let problem = Problem::error(Code::AmbiguousName, target.span, message)
                .related(self.program[field].about.span, "the field")
                .related(self.program[value].about.span, "the value");
            self.fail(problem.help(format!("Say which: `this.{name}` or `sheet.{name}`.")));
            return None;
        }
        let constant = self.constant.take();
        let typed = self.expression(target, None);
        self.constant = constant;
        let (definition, entry) = match typed.term.kind {
            TermKind::Read(id) => (id, None),
            TermKind::Field(owner, id) => {
                let kind = self.kind_of_owner(target)?;
                (id, Some((*owner, kind)))
            }
            TermKind::Broken => return None,
            _ => {
                self.no_target(&typed, of_effect);
                return None;
            }
        };
        Some(Target { definition, entry, ty: self.checker.type_of(definition) })
    }

    /// The kind of the entry whose field a target is.
    fn kind_of_owner(&mut self, target: &Expr) -> Option<KindId> {
        // The owner is checked a second time for its type alone, so nothing is reported of it.
        let (report, constant) = (std::mem::take(&mut self.checker.report), self.constant.take());
        let owner = match &target.kind {
            ExprKind::Field { owner, name, .. } => match &owner.kind {
                ExprKind::Name(text) => {
                    let typed = self.name(
                        &crate::syntax::Name { text: text.clone(), span: owner.span },
                        None,
                        Some(&name.text),
                    );
                    self.narrowed(typed).ty.kind()
                }
                _ => self.expression(owner, None).ty.kind(),
            },
            ExprKind::Group(inner) => self.kind_of_owner(inner),
            _ => self.this(target.span).ty.kind(),
        };
        (self.checker.report, self.constant) = (report, constant);
        owner
    }

    fn no_target(&mut self, typed: &Typed, of_effect: bool) {
        let text = self.quote(typed.term.span);
        let message = format!("`{text}` cannot be {}", if of_effect { "changed" } else { "set" });
        let help = match typed.ty {
            Type::Entry(kind, _) => {
                let fields = self
                    .program
                    .fields_of(crate::program::Owner::Kind(kind))
                    .into_iter()
                    .map(|field| &self.program[field]);
                let own = fields.filter(|field| field.owner != crate::program::Owner::EveryKind && !field.private);
                let own = own.filter(|field| of_effect || matches!(field.role, crate::program::Role::Input));
                let names = own.take(4).map(|field| format!("{text}.{}", field.about.name)).collect::<Vec<_>>();
                format!(
                    "It is an entry. Name one of its {}{}{}.",
                    if of_effect { "fields" } else { "inputs" },
                    if names.is_empty() { "" } else { ": " },
                    crate::suggest::listing(names, "or")
                )
            }
            _ => "Name a value, such as `defense`, or a field of an entry, such as `Str.score`.".to_owned(),
        };
        self.fail(Problem::error(Code::NotAllowed, typed.term.span, message).help(help));
    }
}
