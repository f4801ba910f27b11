//! The statements of a file, as they were written.

use smol_str::SmolStr;

use super::expression::{Expr, Key, Name, TypeExpr};
use crate::source::Span;

/// A parsed file.
#[derive(Clone, Debug, Default)]
pub(crate) struct File {
    pub items: Vec<Item>,
    /// Each `character(BOOK)` and `NAME from BOOK`.
    pub namings: Vec<super::Naming>,
}

impl File {
    /// Each `from "path"` that names a spreadsheet, in their order.
    pub fn spreadsheets(&self) -> Vec<&super::SpreadsheetSource> {
        fn of_members(members: &[Member]) -> Vec<&Rows> {
            let tables = members.iter().filter_map(|member| match &member.kind {
                MemberKind::Columns(rows) => Some(rows),
                _ => None,
            });
            tables.collect()
        }
        let tables = self.items.iter().flat_map(|item| match &item.kind {
            ItemKind::Entries { rows, .. } | ItemKind::Columns(rows) => vec![rows],
            ItemKind::Table(_, table) => vec![&table.rows],
            ItemKind::Kind(_, kind) => of_members(&kind.body),
            ItemKind::Entry(_, entry) => of_members(&entry.body),
            _ => Vec::new(),
        });
        tables.filter_map(|rows| if let Rows::From(source) = rows { Some(&**source) } else { None }).collect()
    }
}

/// A statement of any block, with what stands around it.
#[derive(Clone, Debug)]
pub(crate) struct Statement<T> {
    /// The `##` lines above it, without their marks, joined by line breaks.
    pub doc: Option<SmolStr>,
    /// The whole statement, its block included, without its comments.
    pub span: Span,
    pub kind: T,
}

/// A statement at the top level.
pub(crate) type Item = Statement<ItemKind>;

/// The statements of the top level.
#[derive(Clone, Debug)]
pub(crate) enum ItemKind {
    /// `book std.d20 "Label"`; the name keeps its dots.
    Book {
        name: Name,
        label: Option<Text>,
    },
    /// `use gamma.regulated_hp`; the name keeps its dots.
    UseBook(Name),
    /// `use "path"`
    UsePath(Text),
    /// `levels 1..20`
    Levels {
        mode: Mode,
        first: i64,
        last: Option<i64>,
    },
    /// A value or an input.
    Value(Mode, ValueDecl),
    Function(Mode, Box<FunctionDecl>),
    Kind(Mode, Box<KindDecl>),
    /// `spell Fira { … }`; also `rule` and `bonus`, which are built-in kinds.
    Entry(Mode, Box<EntryDecl>),
    /// `entries spell { … }`
    Entries {
        kind: Name,
        rows: Rows,
    },
    /// `table xp { … }` or `grid handling: heft { … }`
    Table(Mode, Box<TableDecl>),
    /// `table { … }`, which defines one value a column.
    Columns(Rows),
    Choice(Mode, Box<ChoiceDecl>),
    Section(Mode, Box<SectionDecl>),
    Action(Mode, Box<super::ActionDecl>),
    /// `character Vivi "Label" { … }`
    Character {
        name: Name,
        label: Option<Text>,
        body: Vec<Line>,
    },
    /// `test "title" for Vivi { … }`
    Test {
        title: Text,
        character: Option<Name>,
        body: Vec<Line>,
    },
    /// `remove class RedMage`
    Remove {
        kind: Name,
        name: Name,
    },
    Broken(Broken),
}

/// Whether a statement starts with `amend`, with `replace` (entries only) or with neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Declare,
    Amend,
    Replace,
}

/// A statement whose syntax error is already reported.
#[derive(Clone, Debug, Default)]
pub(crate) struct Broken {
    /// Every name that it may have meant to declare or set. None of them is reported as unknown or missing.
    pub names: Vec<SmolStr>,
    /// Whether it may have been a `use`, so that any name at all may be missing because of it.
    pub may_be_use: bool,
}

/// A text without `{…}`: a label, a title or a path, with its escapes resolved.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub text: SmolStr,
    pub span: Span,
}

/// `name "Label": Type = formula`, an `input` or an `option`. Only the name is certain to be there.
#[derive(Clone, Debug)]
pub(crate) struct ValueDecl {
    pub role: Role,
    pub name: Name,
    pub label: Option<Text>,
    pub annotation: Option<Box<TypeExpr>>,
    pub each_level: bool,
    /// Its `each pick`.
    pub each_pick: Option<Span>,
    /// Its `now`, if it belongs to play.
    pub now: Option<Span>,
    pub allowed: Option<Box<Expr>>,
    pub formula: Option<Expr>,
}

/// The word that a [`ValueDecl`] starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// No word.
    Formula,
    Input,
    Option,
    /// `let`, a private helper.
    Let,
}

/// `fn name(a: Int): Int = body`
#[derive(Clone, Debug)]
pub(crate) struct FunctionDecl {
    pub name: Name,
    pub label: Option<Text>,
    pub parameters: Vec<(Name, TypeExpr)>,
    pub result: Option<TypeExpr>,
    pub body: Expr,
}

/// `kind weapon "Label" is item { … }` or `kind size = Tiny | Small "Label"`.
#[derive(Clone, Debug)]
pub(crate) struct KindDecl {
    pub name: Name,
    pub label: Option<Text>,
    pub parent: Option<Name>,
    pub entries: Vec<(Name, Option<Text>)>,
    pub body: Vec<Member>,
}

/// `weapon Katana "Label" { … }`
#[derive(Clone, Debug)]
pub(crate) struct EntryDecl {
    pub kind: Name,
    pub name: Name,
    pub label: Option<Text>,
    pub body: Vec<Member>,
}

/// A statement in a kind, an entry, a choice or a `for` block.
pub(crate) type Member = Statement<MemberKind>;

/// The statements of a kind, an entry, a choice or a `for` block. The checker says which may not stand where.
#[derive(Clone, Debug)]
pub(crate) enum MemberKind {
    Value(ValueDecl),
    /// `table { … }`
    Columns(Rows),
    /// A choice that each pick has, or an amendment of one.
    Choice(Mode, Box<ChoiceDecl>),
    Effect(Box<EffectDecl>),
    /// `grant A, B * 2 when condition`
    Grant {
        picks: Vec<Expr>,
        when: Option<Expr>,
    },
    /// `require each level condition else "message"`
    Require {
        each_level: bool,
        condition: Expr,
        message: Option<Expr>,
    },
    /// `warn "message" when condition`
    Warn {
        message: Expr,
        when: Option<Expr>,
    },
    /// `for s in xs if c { … }`
    For {
        clauses: Vec<super::Clause>,
        body: Vec<Member>,
    },
    /// `remove require`
    RemoveRequire,
    /// `remove effect Str.score`
    RemoveEffect(Expr),
    Action(Mode, Box<super::ActionDecl>),
    Broken(Broken),
}

/// `target += amount as Bonus when condition`, and the other effects on a value.
#[derive(Clone, Debug)]
pub(crate) struct EffectDecl {
    pub operation: Operation,
    /// For [`Operation::RaiseBase`], what stands inside `base(…)`.
    pub target: Expr,
    pub amount: Expr,
    pub bonus: Option<Name>,
    pub when: Option<Expr>,
}

/// What an effect does, in the order of the stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operation {
    Replace,
    RaiseBase,
    Add,
    Subtract,
    Multiply,
    Raise,
    Cap,
}

/// A named `table` or `grid`.
#[derive(Clone, Debug)]
pub(crate) struct TableDecl {
    pub is_grid: bool,
    pub name: Name,
    pub label: Option<Text>,
    /// The type of a grid's cells.
    pub annotation: Option<TypeExpr>,
    pub rows: Rows,
}

/// The rows of a table, or the spreadsheet that has them.
#[derive(Clone, Debug)]
pub(crate) enum Rows {
    /// The header and then the other rows, without `|---|` lines. Every row is as long as the header.
    /// It is empty only after a syntax error.
    Written(Vec<Row>),
    From(Box<super::SpreadsheetSource>),
}

/// One line of a table.
pub(crate) type Row = Statement<Vec<Cell>>;

/// One cell; its span leaves out the padding.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub span: Span,
    pub content: Content,
}

/// What a cell holds, which depends on where it stands.
#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// Nothing, or a lone dash.
    Empty,
    /// Free text: the first column of `entries` (without quotes around it, if any), and the first header of
    /// `entries`, of a grid, and of a named table unless that header is dice.
    Words(SmolStr),
    /// A header, other than the first, of `entries` or a `table`: `heft "Label": heft?`.
    Column { name: Name, label: Option<Text>, annotation: Option<TypeExpr> },
    /// The first column of a `table` or grid, and the other headers of a grid.
    Key(Key),
    /// Any other cell, the first header of an unnamed table, and dice as the first header of a named one.
    /// After a syntax error, any cell is this with [`super::ExprKind::Invalid`].
    Formula(Expr),
}

/// `choice name "Label": Type each level in allowed { … }`. An amendment may leave out the type.
#[derive(Clone, Debug)]
pub(crate) struct ChoiceDecl {
    pub name: Name,
    pub label: Option<Text>,
    pub annotation: Option<TypeExpr>,
    pub each_level: bool,
    /// Its `now`, if it belongs to play.
    pub now: Option<Span>,
    pub allowed: Option<Expr>,
    pub body: Vec<Member>,
}

/// `section Name "Label" apart when condition { show … }`
#[derive(Clone, Debug)]
pub(crate) struct SectionDecl {
    pub name: Name,
    pub label: Option<Text>,
    pub is_apart: bool,
    pub when: Option<Expr>,
    pub body: Vec<Statement<Show>>,
}

/// The statements of a section.
#[derive(Clone, Debug)]
pub(crate) enum Show {
    /// `show a, b signed when condition`
    Values {
        values: Vec<Shown>,
        buttons: Vec<super::Button>,
        when: Option<Expr>,
    },
    /// `show list "Label": field, field signed when condition`
    Table {
        list: Expr,
        label: Option<Box<Expr>>,
        columns: Vec<Shown>,
        buttons: Vec<super::Button>,
        when: Option<Expr>,
    },
    /// `for c in xs if condition { … }`
    For {
        clauses: Vec<super::Clause>,
        body: Vec<Statement<Show>>,
    },
    Broken,
}

/// `expression "Label" signed of maximum rolls dice`: one value or column of a section.
#[derive(Clone, Debug)]
pub(crate) struct Shown {
    pub formula: Expr,
    pub label: Option<Text>,
    pub notation: Notation,
    pub maximum: Option<Expr>,
    pub rolls: Option<Expr>,
}

/// How a section writes a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    /// `3`, `1/4`
    #[default]
    Plain,
    /// `+3`
    Signed,
    /// `25%`
    Percent,
    /// `0.25`
    Decimal,
}

/// A statement in a character or a test.
pub(crate) type Line = Statement<LineKind>;

/// The statements of a character or a test. The checker says which may not stand where.
#[derive(Clone, Debug)]
pub(crate) enum LineKind {
    /// `target = value`, `+=` or `-=`; the target is a name or `Entry.field`.
    Set {
        target: Expr,
        change: Change,
        value: Expr,
    },
    /// `let name = value`
    Let {
        name: Name,
        value: Expr,
    },
    /// `level 3 { … }` or `level 1..4 { … }`; `head` is the span before the brace.
    Level {
        head: Span,
        first: i64,
        last: i64,
        body: Vec<Line>,
    },
    /// `now { … }`
    Now(Vec<Line>),
    /// `expect condition`
    Expect(Expr),
    /// `expect legal`
    ExpectLegal,
    /// `expect illegal "text"`; the text is empty if it is left out.
    ExpectIllegal(SmolStr),
    /// `expect warned "text"`
    ExpectWarned(SmolStr),
    /// `do Fire.cast() throws [7]`
    Do {
        call: Expr,
        throws: Option<Expr>,
    },
    /// `expect said "text"`
    ExpectSaid(SmolStr),
    /// `expect refused "text"`
    ExpectRefused(SmolStr),
    Broken,
}

/// The sign of a character's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Set,
    Add,
    Remove,
}
