//! The parameters and the lines of actions.

mod clashes;
mod in_tests;
mod loops;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Checker, finding::ActionFinding, lower::Lower, pending::PendingAction};
use crate::{
    order::Ordered,
    program::{ActionBody, ActionLine, ActionLineKind, DefinitionId, Owner, Role, Setting, Term, TermKind, Type},
    syntax::{self, ActionLineKind as Written, Change, Expr, ExprKind, Name},
};

/// The checked body of each version of each action.
type Bodies = IndexMap<(crate::program::ActionId, usize), ActionBody>;

impl<'a> Checker<'a> {
    /// Checks every `action` statement, and gives each its body.
    pub(super) fn check_actions(&mut self, pending: &[PendingAction<'a>]) {
        let program = self.program;
        let mut bodies: Bodies = pending.iter().map(|it| ((it.action, it.version), self.action_body(it))).collect();
        clashes::report(program, &bodies, &mut self.report);
        loops::report(program, &mut bodies, &mut self.report);
        for ((action, version), body) in bodies {
            program[action].versions[version].body.get_or_init(|| body);
        }
    }

    fn action_body(&mut self, &PendingAction { action, version, written }: &PendingAction) -> ActionBody {
        let declared = &self.program[action];
        let mut lower = self.lower(declared.versions[version].about.book, declared.versions[version].owner);
        lower.action = Some((action, version));
        let (mut allowed, mut defaults) = (Vec::new(), Vec::new());
        for (parameter, (about, ty)) in written.parameters.iter().zip(&declared.parameters) {
            allowed.push(parameter.allowed.as_ref().map(|it| lower.scoped(|lower| lower.allowed(it, ty).term)));
            defaults.push(parameter.default.as_ref().map(|default| lower.one_or_many(default, ty)));
            // All versions share their parameters, so that an editor renames them together.
            lower.checker.report.refer_to_local(parameter.name.span, about.span, ty);
            lower.bind_name(&Name { text: about.name.clone(), span: about.span }, ty.clone());
            lower.broken |= *ty == Type::Invalid;
        }
        lower.may_throw = true;
        let lines = lower.action_lines(&written.body);
        ActionBody { allowed, defaults, lines, broken: lower.broken }
    }
}

impl Lower<'_, '_> {
    fn action_lines(&mut self, lines: &[syntax::ActionLine]) -> Vec<ActionLine> {
        let check = |line: &syntax::ActionLine| {
            let was_broken = std::mem::take(&mut self.broken);
            let checked = crate::stack::deeper(|| self.action_line(&line.kind));
            self.broken |= was_broken || checked.is_none();
            let (when, kind) = checked?;
            self.learn_from(&kind, when.is_some());
            Some(ActionLine { span: line.span, when, kind })
        };
        lines.iter().filter_map(check).collect()
    }

    /// A line's `when`, and what it does.
    fn action_line(&mut self, line: &Written) -> Option<(Option<Term>, ActionLineKind)> {
        match line {
            Written::Let { name, annotation, value } => {
                let (term, ty) = match annotation.as_ref().map(|annotation| self.resolver().annotation(annotation)) {
                    Some(ty) => (self.expect(value, &ty), ty),
                    None => {
                        let typed = self.expression(value, None);
                        (typed.term, typed.ty)
                    }
                };
                self.broken |= ty == Type::Invalid;
                self.bind_name(name, ty);
                Some((None, ActionLineKind::Let(term)))
            }
            Written::Set { target, change, value, when } => {
                self.guarded(when, |this| Some(ActionLineKind::Set(*change, this.change(target, *change, value)?)))
            }
            Written::Require { condition, message, when } => self.guarded(when, |this| {
                let condition = this.condition(condition);
                this.assume(&condition, false);
                let message = message.as_ref().map(|message| this.expect(message, &Type::Text));
                Some(ActionLineKind::Require { condition, message })
            }),
            Written::Say { message, when } => {
                self.guarded(when, |this| Some(ActionLineKind::Say(this.expect(message, &Type::Text))))
            }
            Written::Do { call, when } => self.guarded(when, |this| this.action_call(call).map(ActionLineKind::Do)),
            Written::For { clauses, body } => self.scoped(|this| {
                // The second turn sees what the first has changed.
                let changes = changes_the_sheet(body);
                let mut generators = this.generators(&clauses[..1], false);
                for clause in clauses[1..].chunks(1).chain([&[][..]]) {
                    if changes && matches!(generators.last(), Some(crate::program::Generator::For(_))) {
                        this.forget_the_sheet(|_| false);
                    }
                    generators.extend(this.generators(clause, false));
                }
                Some((None, ActionLineKind::For(generators, this.action_lines(body))))
            }),
            Written::Broken(broken) => {
                // It may have been a `let`.
                broken.names.iter().for_each(|name| self.bind(name, Type::Invalid));
                None
            }
        }
    }

    fn guarded(
        &mut self,
        when: &Option<Expr>,
        check: impl FnOnce(&mut Self) -> Option<ActionLineKind>,
    ) -> Option<(Option<Term>, ActionLineKind)> {
        self.scoped(|this| {
            let when = when.as_ref().map(|when| this.condition(when));
            when.iter().for_each(|when| this.assume(when, true));
            Some((when, check(this)?))
        })
    }

    /// Learns what holds after a line, and forgets what may no longer.
    fn learn_from(&mut self, line: &ActionLineKind, has_when: bool) {
        let program = self.program;
        match line {
            ActionLineKind::Require { condition, .. } if !has_when => self.assume(condition, true),
            ActionLineKind::Set(_, setting) => self.forget_the_sheet(|id| {
                let follows_nothing = program[id].effects().is_empty()
                    && program.formula_for(id, Owner::Sheet).is_none_or(|(_, formula)| {
                        program[formula].body.get().is_some_and(|body| body.term.is_plain_constant())
                    });
                id != setting.input && matches!(program[id].role, Role::Input | Role::Choice(_)) && follows_nothing
            }),
            ActionLineKind::Do(_) => self.forget_the_sheet(|_| false),
            _ => {}
        }
    }

    fn change(&mut self, written: &Expr, change: Change, value: &Expr) -> Option<Setting> {
        if let ExprKind::Name(text) = &written.kind {
            if self.is_local(text) {
                if self.expression(written, None).ty != Type::Invalid {
                    self.fail(ActionFinding::SetsLocal.at(written.span));
                }
                return None;
            }
            if self.holder == Owner::Sheet && self.sets_unknown_name(&Name { text: text.clone(), span: written.span }) {
                return None;
            }
        }
        let target = self.target(written, false)?;
        let (id, definition) = (target.definition, &self.program[target.definition]);
        let refusal = match (&definition.role, change, &target.ty) {
            (Role::Input | Role::Choice(_), ..) if definition.each_level => Some(ActionFinding::SetsEachLevel(id)),
            (Role::Choice(_), Change::Set, Type::List(_)) => Some(ActionFinding::ReplacesListChoice),
            (Role::Input | Role::Choice(_), Change::Set, _) => None,
            (Role::Input | Role::Choice(_), _, Type::Int | Type::Number | Type::Dice | Type::Invalid) => None,
            (Role::Input | Role::Choice(_), _, ty) if ty.required().item().is_some() => None,
            (Role::Input | Role::Choice(_), _, ty) => Some(ActionFinding::ChangesSingleValue {
                is_optional_number: matches!(ty.required(), Type::Int | Type::Number),
            }),
            _ => Some(ActionFinding::SetsComputed { definition: id, inputs: self.inputs_read_by(id) }),
        };
        if let Some(refusal) = refusal {
            self.fail(refusal.at(written.span));
            return None;
        }
        let value = self.one_or_many(value, if change == Change::Set { &target.ty } else { target.ty.required() });
        let setting = Setting { entry: target.entry.map(|(entry, _)| entry), input: id, value };
        self.warn_if_shared(&setting, &[], written.span);
        Some(setting)
    }

    /// The inputs that a value's own formula reads, those that belong to play first.
    fn inputs_read_by(&self, id: DefinitionId) -> Vec<DefinitionId> {
        let program = self.program;
        let body = program[id].formula.and_then(|formula| program[formula].body.get());
        let (mut waiting, mut inputs) = (Vec::from_iter(body.map(|body| &body.term)), Vec::new());
        while let Some(term) = waiting.pop() {
            if let TermKind::Read(read) | TermKind::Field(_, read) = term.kind {
                inputs.extend((matches!(program[read].role, Role::Input) && !program[read].each_level).then_some(read));
            }
            term.for_each_part(|part, _| waiting.push(part));
        }
        inputs.into_iter().ordered_by_key(|input| (!program[*input].in_play, *input)).dedup().take(4).collect()
    }
}

fn changes_the_sheet(lines: &[syntax::ActionLine]) -> bool {
    lines.iter().any(|line| match &line.kind {
        Written::Set { .. } | Written::Do { .. } => true,
        Written::For { body, .. } => changes_the_sheet(body),
        _ => false,
    })
}
