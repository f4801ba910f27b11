//! What follows `do`, and `throw`.

use itertools::Itertools;

use super::{Lower, Typed};
use crate::{
    check::finding::{ActionFinding, Callee, Sought},
    program::{ActionCall, ActionId, Builtin, Button, Owner, Symbol, Term, TermKind, Type},
    source::Span,
    syntax::{self, Argument, Expr, ExprKind, Name},
};

/// The function that only actions have, with how it is called. A book's own `throw` hides it.
pub(crate) const THROW: (&str, &str) = ("throw", "throw(dice)");

/// The action that a formula names, before it is looked up.
struct NamedAction {
    name: Name,
    /// The pick before the dot; without one, the action may be that of `this` or the sheet's.
    owner: Option<Term>,
    /// Whose actions may be meant, the nearest first.
    holders: Vec<Owner>,
}

impl Lower<'_, '_> {
    pub(super) fn throw(&mut self, span: Span, arguments: &[Argument]) -> Typed {
        match arguments {
            _ if self.action.is_none() && !self.may_throw => self.fail(ActionFinding::ThrowOutsideAction.at(span)),
            _ if !self.may_throw => self.fail(ActionFinding::ThrowNotOnce.at(span)),
            [Argument { name: None, value }] => {
                let dice = self.expect(value, &Type::Dice);
                Typed::new(span, TermKind::Builtin(Builtin::Throw, vec![dice]), Type::Int)
            }
            _ => self.wrong_arguments(span, THROW.0),
        }
    }

    /// Runs `check` where no dice may be thrown.
    pub(super) fn without_throws<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let might = std::mem::take(&mut self.may_throw);
        let result = check(self);
        self.may_throw = might;
        result
    }

    /// Whether a bare name could be that of an action here.
    pub(super) fn has_action_named(&self, name: &str) -> bool {
        let program = self.program;
        [self.holder, Owner::Sheet]
            .iter()
            .any(|it| !program.nearest(self.book, &program.actions_named(*it, name)).is_empty())
    }

    /// Whether some pick has an action of this name, and none a field.
    pub(super) fn is_only_an_action(&self, name: &str) -> bool {
        let names = &self.program.names;
        names.actions.values().any(|actions| !actions.get(name).is_empty())
            && names.fields.values().all(|fields| fields.get(name).is_empty())
    }

    /// Checks `other(…)`, `pick.other(…)` or `previous(…)`.
    pub fn action_call(&mut self, written: &Expr) -> Option<ActionCall> {
        let call = self.call_unless_wrong(written);
        self.broken |= call.is_none();
        call
    }

    fn call_unless_wrong(&mut self, written: &Expr) -> Option<ActionCall> {
        let (span, program) = (written.span, self.program);
        let (callee, arguments) = parts_of_call(written);
        let mut call = match callee.kind {
            ExprKind::Previous => self.previous_action(span)?,
            _ => {
                let named = self.named_action(callee)?;
                let Some((action, holder)) = self.look_up_action(&named) else { return self.lacks_action(&named) };
                let owner = named.owner.or_else(|| (holder != Owner::Sheet).then(|| Term::new(span, TermKind::This)));
                ActionCall { span, action, owner, holder, is_previous: false, arguments: Vec::new() }
            }
        };
        let (action, parameters) = (call.action, &program[call.action].parameters);
        let names = parameters.iter().map(|(about, _)| about.name.as_str()).collect_vec();
        let sorted = self.sort_arguments(Callee::Action(action), &names, arguments.unwrap_or_default())?;
        let versions = program.versions_for(action, call.holder);
        let may_be_left_out = |position: usize| {
            call.is_previous || versions.iter().any(|it| program[action].versions[*it].parameters[position].1)
        };
        let missing = (0..names.len()).filter(|position| sorted[*position].is_none() && !may_be_left_out(*position));
        let missing = missing.map(|position| names[position].into()).collect_vec();
        if arguments.is_none() {
            self.fail(ActionFinding::WithoutParentheses { needed: missing }.at(span));
        } else if !missing.is_empty() {
            self.fail(ActionFinding::MissingArguments { action, missing }.at(span));
        }
        // The arguments of a typed call, and of a test's, are computed once, as an action's own lines are.
        let might_throw = self.may_throw;
        self.may_throw |= self.action.is_none();
        for (argument, (parameter, ty)) in sorted.into_iter().zip(parameters) {
            if let Some(name) = argument.and_then(|argument| argument.name.as_ref()) {
                self.checker.report.refer_to_local(name.span, parameter.span, ty);
            }
            call.arguments.push(argument.map(|argument| self.one_or_many(&argument.value, ty)));
        }
        self.may_throw = might_throw;
        Some(call)
    }

    fn previous_action(&mut self, span: Span) -> Option<ActionCall> {
        let Some((action, _)) = self.action.filter(|(_, version)| *version > 0) else {
            self.fail(ActionFinding::NoPrevious.at(span));
            return None;
        };
        Some(ActionCall { span, action, owner: None, holder: self.holder, is_previous: true, arguments: Vec::new() })
    }

    fn named_action(&mut self, callee: &Expr) -> Option<NamedAction> {
        let (owner, name, optional) = match &callee.kind {
            ExprKind::Name(text) => {
                let holders = [self.holder, Owner::Sheet].into_iter().dedup().collect();
                return Some(NamedAction {
                    name: Name { text: text.clone(), span: callee.span },
                    owner: None,
                    holders,
                });
            }
            ExprKind::Field { owner, name, optional } => (owner, Name::clone(name), *optional),
            ExprKind::Invalid => return None,
            _ => {
                self.fail(ActionFinding::NoCall.at(callee.span));
                return None;
            }
        };
        let owner = match &owner.kind {
            ExprKind::Name(word)
                if word == "sheet" && !self.is_local(word) && self.meanings(word, None, None).is_empty() =>
            {
                return Some(NamedAction { name, owner: None, holders: vec![Owner::Sheet] });
            }
            ExprKind::Name(word) => {
                let typed = self.name(&Name { text: word.clone(), span: owner.span }, None, Some(&name.text));
                self.narrowed(typed)
            }
            _ => self.expression(owner, None),
        };
        let finding = match *owner.ty.required() {
            Type::Invalid => return None,
            _ if matches!(owner.ty.required(), Type::Character(_)) || self.is_of_another_character(&owner.term) => {
                self.fail(crate::check::finding::CharacterFinding::Changed.at(callee.span));
                return None;
            }
            Type::Entry(..) if owner.ty.is_optional() && !optional => {
                ActionFinding::OfOptionalPick { action: name.text }
            }
            Type::Entry(kind, entry) => {
                let holders = vec![entry.map_or(Owner::Kind(kind), Owner::Entry)];
                return Some(NamedAction { name, owner: Some(owner.term), holders });
            }
            _ => ActionFinding::OfNoPick { action: name.text },
        };
        self.fail(finding.at(owner.term.span));
        None
    }

    fn look_up_action(&mut self, named: &NamedAction) -> Option<(ActionId, Owner)> {
        named.holders.iter().find_map(|holder| Some((self.resolver().find_action(*holder, &named.name)?, *holder)))
    }

    fn lacks_action<T>(&mut self, named: &NamedAction) -> Option<T> {
        let sought = Sought::Action { holder: named.holders[named.holders.len() - 1], viewer: self.book };
        self.resolver().unknown_action(&named.holders, &named.name, sought);
        None
    }

    /// Checks a section's `do` item. It may name an action that only some entries of a kind have.
    pub fn button(&mut self, written: &syntax::Button) -> Option<Button> {
        let (program, span) = (self.program, written.action.span);
        let (callee, arguments) = parts_of_call(&written.action);
        if let Some([first, ..]) = arguments {
            self.fail(ActionFinding::ButtonWithArguments.at(first.value.span));
            return None;
        }
        self.broken = false;
        let named = self.named_action(callee).filter(|_| !self.broken)?;
        let (actions, holder) = match self.look_up_action(&named) {
            Some((action, holder)) => (vec![action], holder),
            None => {
                let is_of_some = |action: &ActionId| {
                    let (about, owner) = (&program[*action].about, program[*action].owner);
                    about.name == named.name.text
                        && program.sees(self.book, about.book)
                        && program.reaches(named.holders[0], owner)
                };
                (program.ids().filter(is_of_some).collect_vec(), named.holders[0])
            }
        };
        let Some(first) = actions.first() else { return self.lacks_action(&named) };
        self.checker.report.refer(named.name.span, Symbol::Action(*first));
        let owner = named.owner.or_else(|| (holder != Owner::Sheet).then(|| Term::new(span, TermKind::This)));
        Some(Button {
            span: written.span,
            owner,
            actions,
            label: written.label.as_ref().map(|label| label.text.clone()),
        })
    }
}

/// What stands before the parentheses, and in them if there are any.
fn parts_of_call(written: &Expr) -> (&Expr, Option<&[Argument]>) {
    match &written.kind {
        ExprKind::Call { callee, arguments } => (callee, Some(arguments)),
        _ => (written, None),
    }
}
