//! Formulas and types, as they were written. No tree is deeper than the limit on nesting allows, and a chain of
//! operators or of `else if` is one node, so that walking a tree needs little stack.

use smol_str::SmolStr;

use crate::{dice::Keep, number::Number, source::Span};

/// A name where it stands.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: SmolStr,
    pub span: Span,
}

/// A formula or a part of one.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

impl Expr {
    /// What stands inside the parentheses around it, if it has any.
    pub fn ungrouped(&self) -> &Self {
        if let ExprKind::Group(inner) = &self.kind { inner.ungrouped() } else { self }
    }
}

/// The forms of an [`Expr`].
#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Int(i64),
    /// `0.5`, `25%`
    Number(Number),
    Bool(bool),
    None,
    /// A text in quotes; the empty text has no pieces.
    Text(Vec<Piece>),
    /// `d8`, `d%`, `4d6kh3`, `(level // 10)d6`, `d6!`; a missing count is 1.
    Dice {
        count: Option<Box<Expr>>,
        sides: i64,
        keep: Keep,
        explodes: bool,
    },
    Name(SmolStr),
    /// `spell::Fire`
    Qualified(Box<(Name, Name)>),
    /// `Vivi from gamma`
    From(Box<(Name, NamedBook)>),
    This,
    It,
    Previous,
    /// `(inner)`
    Group(Box<Expr>),
    List(Vec<Expr>),
    /// `item when condition`, which stands only as an item of a list.
    Conditional {
        item: Box<Expr>,
        condition: Box<Expr>,
    },
    /// `[item for … by key]`, with or without its brackets.
    Comprehension {
        item: Box<Expr>,
        clauses: Vec<Clause>,
        key: Option<Box<Expr>>,
    },
    /// `owner.name`, or `owner?.name` if `optional`.
    Field {
        owner: Box<Expr>,
        name: Box<Name>,
        optional: bool,
    },
    /// `owner[a]`, `owner[a, b]`
    Index {
        owner: Box<Expr>,
        keys: Vec<Expr>,
    },
    /// `callee(arguments)`
    Call {
        callee: Box<Expr>,
        arguments: Vec<Argument>,
    },
    Unary(Prefix, Box<Expr>),
    /// Operators of one precedence, applied from the left. `^` and the comparisons have a single link.
    Chain {
        first: Box<Expr>,
        links: Vec<Link>,
    },
    /// `a..b`; either end may be open, and the checker says where that is allowed.
    Range(Option<Box<Expr>>, Option<Box<Expr>>),
    /// `if a then b else if c then d else otherwise`
    If {
        branches: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    /// `let name = value then body`
    Let {
        name: Box<Name>,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    /// A formula whose syntax error is already reported.
    Invalid,
}

/// A part of a text.
#[derive(Clone, Debug)]
pub(crate) enum Piece {
    /// Characters, with their escapes resolved.
    Plain(String),
    /// `{formula}`
    Formula(Expr),
}

/// `for name in list` or `if condition`; the first is always a `for`.
#[derive(Clone, Debug)]
pub(crate) enum Clause {
    For(Name, Expr),
    If(Expr),
}

/// `value` or `name = value` in a call; in `given` the name may be `Entry.field`.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub name: Option<Box<Expr>>,
    pub value: Expr,
}

/// An operator before its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefix {
    Plus,
    Minus,
    Not,
}

/// An operator, where it stands, and its right operand.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub operator: Infix,
    pub span: Span,
    pub operand: Expr,
}

/// An operator between its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infix {
    Power,
    Multiply,
    Divide,
    FloorDivide,
    Add,
    Subtract,
    /// `??`
    Otherwise,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Is,
    And,
    Or,
}

/// A key of a table.
#[derive(Clone, Debug)]
pub(crate) enum Key {
    Value(Expr),
    /// `3..4`, `3-4`, `31..`, `31+`, `..0`
    Range(Option<Expr>, Option<Expr>),
}

/// A type, as it was written.
#[derive(Clone, Debug)]
pub(crate) struct TypeExpr {
    pub span: Span,
    pub kind: TypeKind,
}

/// The forms of a [`TypeExpr`].
#[derive(Clone, Debug)]
pub(crate) enum TypeKind {
    /// `Int`, `weapon`
    Named(SmolStr),
    /// `character(gamma)`
    Character(Box<NamedBook>),
    /// `[T]`
    List(Box<TypeExpr>),
    /// `T?`
    Optional(Box<TypeExpr>),
}

/// The book in `character(BOOK)` or `NAME from BOOK`, written as after `use`.
#[derive(Clone, Debug)]
pub(crate) struct NamedBook {
    pub text: SmolStr,
    pub span: Span,
    /// Whether it stands in quotes.
    pub is_path: bool,
}

/// A place that names a book without using it.
#[derive(Clone, Debug)]
pub(crate) struct Naming {
    pub book: NamedBook,
    /// The name before `from`; nothing in a type.
    pub character: Option<Name>,
}
