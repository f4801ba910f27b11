//! What stands left of an effect's operator, or of `=` in a character or a `given`.

use super::{Lower, Typed, names::Meaning};
use crate::{
    check::finding::{NameFinding, StatementFinding},
    program::{DefinitionId, KindId, Owner, Role, Term, TermKind, Type},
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
            && self.program[field].owner != Owner::EveryKind
        {
            self.fail(NameFinding::FieldAndValue { field, value }.at(target.span));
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
        let is_usable = |id: &DefinitionId| {
            let field = &self.program[*id];
            field.owner != Owner::EveryKind && !field.private && (of_effect || matches!(field.role, Role::Input))
        };
        let fields = match typed.ty {
            Type::Entry(kind, _) => {
                Some(self.program.fields_of(Owner::Kind(kind)).into_iter().filter(is_usable).take(4).collect())
            }
            _ => None,
        };
        self.fail(StatementFinding::NoTarget { of_effect, fields }.at(typed.term.span));
    }
}
