//! Actions, as they were written.

use super::{Broken, Change, Clause, Expr, Name, Statement, Text, TypeExpr};
use crate::source::Span;

/// `action hurt(amount: Int in 0..) "Take damage" { … }`
#[derive(Clone, Debug)]
pub(crate) struct ActionDecl {
    pub name: Name,
    pub parameters: Vec<ParameterDecl>,
    pub label: Option<Text>,
    pub body: Vec<ActionLine>,
}

/// `amount "Label": Int in allowed = default`
#[derive(Clone, Debug)]
pub(crate) struct ParameterDecl {
    pub name: Name,
    pub label: Option<Text>,
    pub annotation: TypeExpr,
    pub allowed: Option<Expr>,
    pub default: Option<Expr>,
}

/// A statement in an action.
pub(crate) type ActionLine = Statement<ActionLineKind>;

/// The statements of an action.
#[derive(Clone, Debug)]
pub(crate) enum ActionLineKind {
    /// `let name: Type = value`
    Let {
        name: Name,
        annotation: Option<TypeExpr>,
        value: Expr,
    },
    /// `target = value when condition`, `+=` or `-=`
    Set {
        target: Expr,
        change: Change,
        value: Expr,
        when: Option<Expr>,
    },
    /// `require condition else "message" when condition`
    Require {
        condition: Expr,
        message: Option<Expr>,
        when: Option<Expr>,
    },
    /// `say "message" when condition`
    Say {
        message: Expr,
        when: Option<Expr>,
    },
    /// `do pick.other(arguments) when condition`; the checker says whether the formula has that form.
    Do {
        call: Expr,
        when: Option<Expr>,
    },
    /// `for x in list if condition { … }`
    For {
        clauses: Vec<Clause>,
        body: Vec<ActionLine>,
    },
    Broken(Broken),
}

/// `do rest "Label"`: an item of a section.
#[derive(Clone, Debug)]
pub(crate) struct Button {
    pub span: Span,
    pub action: Expr,
    pub label: Option<Text>,
}
