//! Actions and their statements.

use super::{Builder, line::change_of};
use crate::syntax::{
    ActionDecl, ActionLine, ActionLineKind, Broken, ParameterDecl,
    grammar::{Node, Parts, Rule},
    outline::{Block, StatementTokens},
};

impl Builder<'_> {
    /// An action, from its name on.
    pub(super) fn action(&mut self, parts: &mut Parts<'_>, block: Option<&Block>) -> Box<ActionDecl> {
        let name = self.name(parts.required());
        let parameters = std::iter::from_fn(|| {
            let parts = &mut parts.optional(Rule::action_parameter)?.parts();
            Some(ParameterDecl {
                name: self.name(parts.required()),
                label: self.label(parts),
                annotation: self.annotated_type(parts.required()),
                allowed: self.clause_formula(parts, Rule::allowed),
                default: self.optional_formula(parts),
            })
        });
        let parameters = parameters.collect();
        Box::new(ActionDecl { name, parameters, label: self.label(parts), body: self.body(block, Self::action_line) })
    }

    /// A statement of an action.
    pub(super) fn action_line(&mut self, statement: &StatementTokens) -> ActionLine {
        self.statement(statement, Rule::action_line, Self::action_line_kind, ActionLineKind::Broken)
    }

    fn action_line_kind(&mut self, node: Node<'_>, block: Option<&Block>) -> ActionLineKind {
        let parts = &mut node.parts();
        match node.rule() {
            Rule::change => ActionLineKind::Set {
                target: self.target(parts),
                change: change_of(parts.required()),
                value: self.formula(parts.required()),
                when: self.clause_formula(parts, Rule::condition),
            },
            Rule::named_value => ActionLineKind::Let {
                name: self.name(parts.required()),
                annotation: self.annotation(parts),
                value: self.formula(parts.required()),
            },
            Rule::demand => ActionLineKind::Require {
                condition: self.formula(parts.required()),
                message: self.optional_formula(parts),
                when: self.clause_formula(parts, Rule::condition),
            },
            Rule::saying => ActionLineKind::Say {
                message: self.formula(parts.required()),
                when: self.clause_formula(parts, Rule::condition),
            },
            Rule::doing => ActionLineKind::Do {
                call: self.formula(parts.required()),
                when: self.clause_formula(parts, Rule::condition),
            },
            _ => {
                let clauses =
                    self.clauses(parts.required(), self.depth).map_err(|problem| self.problems.push(*problem));
                let body = self.body(block, Self::action_line);
                clauses
                    .map_or(ActionLineKind::Broken(Broken::default()), |clauses| ActionLineKind::For { clauses, body })
            }
        }
    }
}
