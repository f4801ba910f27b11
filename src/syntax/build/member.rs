//! The statements of a kind, an entry, a choice or a `for` block.

use super::Builder;
use crate::syntax::{
    Argument, Broken, EffectDecl, Expr, ExprKind, Member, MemberKind, Mode, Operation, Role,
    grammar::{Node, Parts, Rule},
    lexer::TokenKind,
    outline::{Block, StatementTokens},
};

impl Builder<'_> {
    /// A statement of a kind, an entry, a choice or a `for` block.
    pub(super) fn member(&mut self, statement: &StatementTokens) -> Member {
        self.statement(statement, Rule::member, Self::member_kind, MemberKind::Broken)
    }

    fn member_kind(&mut self, node: Node<'_>, block: Option<&Block>) -> MemberKind {
        let parts = &mut node.parts();
        match node.rule() {
            Rule::value => MemberKind::Value(self.value(Role::Formula, node)),
            Rule::input => MemberKind::Value(self.value(Role::Input, node)),
            Rule::option => MemberKind::Value(self.value(Role::Option, node)),
            Rule::helper => MemberKind::Value(self.value(Role::Let, node)),
            Rule::columns => MemberKind::Columns(self.rows(Rule::columns, parts, block)),
            Rule::choice => MemberKind::Choice(Mode::Declare, Box::new(self.choice(parts, block))),
            Rule::amended_choice => {
                MemberKind::Choice(Mode::Amend, Box::new(self.choice(&mut parts.required().parts(), block)))
            }
            Rule::effect => {
                let target = self.target(parts);
                let operation = match parts.required().token().kind {
                    TokenKind::PlusEqual => Operation::Add,
                    TokenKind::MinusEqual => Operation::Subtract,
                    TokenKind::StarEqual => Operation::Multiply,
                    _ => Operation::Replace,
                };
                self.effect(operation, target, parts)
            }
            Rule::bound => {
                let (operation, target) = match (node.token().text(self.text), self.formula(parts.required())) {
                    ("cap", target) => (Operation::Cap, target),
                    (_, target) => match inside_base(&target) {
                        Some(inner) => (Operation::RaiseBase, inner.clone()),
                        None => (Operation::Raise, target),
                    },
                };
                self.effect(operation, target, parts)
            }
            Rule::grant => {
                let picks = std::iter::from_fn(|| self.optional_formula(parts)).collect();
                MemberKind::Grant { picks, when: self.clause_formula(parts, Rule::condition) }
            }
            Rule::requirement => MemberKind::Require {
                each_level: parts.optional(Rule::each_level).is_some(),
                condition: self.formula(parts.required()),
                message: self.optional_formula(parts),
            },
            Rule::warning => MemberKind::Warn {
                message: self.formula(parts.required()),
                when: self.clause_formula(parts, Rule::condition),
            },
            Rule::repetition => match self.clauses(parts.required(), self.depth) {
                Ok(clauses) => MemberKind::For { clauses, body: self.body(block, Self::member) },
                Err(problem) => {
                    self.problems.push(*problem);
                    self.body(block, Self::member);
                    MemberKind::Broken(Broken::default())
                }
            },
            Rule::action => MemberKind::Action(Mode::Declare, self.action(parts, block)),
            Rule::amended_action => MemberKind::Action(Mode::Amend, self.action(&mut parts.required().parts(), block)),
            Rule::remove_require => MemberKind::RemoveRequire,
            _ => MemberKind::RemoveEffect(self.formula(parts.required())),
        }
    }

    /// An effect, of which the amount and what follows it are still to be read.
    fn effect(&mut self, operation: Operation, target: Expr, parts: &mut Parts<'_>) -> MemberKind {
        let amount = self.formula(parts.required());
        let bonus = parts.optional(Rule::stacking).map(|stacking| self.name(stacking.parts().required()));
        let when = self.clause_formula(parts, Rule::condition);
        MemberKind::Effect(Box::new(EffectDecl { operation, target, amount, bonus, when }))
    }
}

/// The `x` of `base(x)`.
fn inside_base(target: &Expr) -> Option<&Expr> {
    let ExprKind::Call { callee, arguments } = &target.kind else { return None };
    match (&callee.kind, arguments.as_slice()) {
        (ExprKind::Name(name), [Argument { name: None, value }]) if name == "base" => Some(value),
        _ => None,
    }
}
