//! What stands left of an effect's operator, or of `=` in a character or a `given`.

use super::{Lower, Typed, names::Meaning};
use crate::{
    check::finding::{NameFinding, StatementFinding},
    program::{DefinitionId, KindId, Owner, Role, Setting, Term, TermKind, Type},
    source::Span,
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
        if self.is_of_another_character(&typed.term) {
            self.fail(crate::check::finding::CharacterFinding::Changed.at(target.span));
            return None;
        }
        let (definition, entry) = match typed.term.kind {
            TermKind::Read(id) => (id, None),
            TermKind::Field(owner, id) => {
                let is_part_of_choice = matches!(self.program[id].role, Role::Budget | Role::Spent(_));
                let kind = self.kind_of_owner(match &target.ungrouped().kind {
                    ExprKind::Field { owner: choice, .. } if is_part_of_choice => choice,
                    _ => target,
                })?;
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

    /// Warns if a setting names a pick with arguments, itself or by one of these `let` names, for an input that all
    /// picks share.
    pub fn warn_if_shared(&mut self, setting: &Setting, lets: &[Term], span: Span) {
        let pick = setting.entry.as_ref().and_then(|entry| match entry.kind {
            TermKind::Local(position) => lets.get(position),
            _ => Some(entry),
        });
        if let Some(TermKind::Pick(_, arguments)) = pick.map(|pick| &pick.kind)
            && arguments.iter().any(Option::is_some)
            && !self.program[setting.input].each_pick
        {
            self.checker.report.add(StatementFinding::SetsSharedInput(setting.input).at(span));
        }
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
            field.owner != Owner::EveryKind
                && !field.private
                && (of_effect || matches!(field.role, Role::Input | Role::Choice(_)))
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
