//! The kinds of token.

use std::ops::Range;

use logos::Logos;

/// A word, a sign, a comment or a line's end, with its bytes in the text as it was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub start: u32,
    pub end: u32,
}

impl Token {
    /// The token that covers these bytes.
    pub fn new(kind: TokenKind, range: Range<usize>) -> Self {
        Self { kind, start: range.start as u32, end: range.end as u32 }
    }

    /// The bytes covered.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// What is written there.
    pub fn text(self, source: &str) -> &str {
        source.get(self.range()).unwrap_or_default()
    }

    /// Whether `next` follows with no space between.
    pub fn touches(self, next: Self) -> bool {
        self.end == next.start
    }
}

/// Whether a character is a space within a line.
pub(crate) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\x0c' | '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' | '\u{feff}')
}

/// What a [`Token`] is. The kinds without a pattern depend on where they stand.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[logos(skip r"[ \t\x0c\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]+")]
#[rustfmt::skip]
pub(crate) enum TokenKind {
    #[regex(r"\r\n|\r|\n")] LineEnd,
    /// From `#` to the end of its line.
    #[token("#")] Comment,
    /// A comment that starts with `##` and has its line to itself.
    Doc,

    #[regex("[A-Za-z_][A-Za-z0-9_]*", priority = 1)] Name,
    /// A word such as `table` or `level`, where it is not a name.
    Keyword,
    #[regex("[0-9]+(_[0-9]+)*")] Integer,
    /// `0.5`, `25%`
    #[regex(r"[0-9]+(_[0-9]+)*(%|\.[0-9]+(_[0-9]+)*%?)")] Fraction,
    #[regex("([0-9]+(_[0-9]+)*)?d([0-9]+(_[0-9]+)*|%)(!?[kd][hl][0-9]*)?", priority = 5)] Dice,
    /// A whole text in quotes, without a formula in it.
    #[regex("[\"“”]")] Text,
    /// A text from its opening quote to the `{` of its first formula.
    TextStart,
    /// A text from one formula's `}` to the next one's `{`.
    TextMiddle,
    /// A text from its last formula's `}` to its closing quote.
    TextEnd,

    #[token("and")] And,
    #[token("or")] Or,
    #[token("not")] Not,
    #[token("if")] If,
    #[token("then")] Then,
    #[token("else")] Else,
    #[token("for")] For,
    #[token("in")] In,
    #[token("is")] Is,
    #[token("let")] Let,
    #[token("true")] True,
    #[token("false")] False,
    #[token("none")] None,
    #[token("this")] This,
    #[token("it")] It,
    #[token("previous")] Previous,
    #[token("when")] When,
    #[token("as")] As,

    #[token("+")] Plus,
    #[regex("[-−–]")] Minus,
    #[regex("[*×]")] Star,
    #[token("/")] Slash,
    #[token("//")] SlashSlash,
    #[token("^")] Caret,
    #[token("..")] DotDot,
    #[token("??")] QuestionQuestion,
    #[token("==")] EqualEqual,
    #[token("!=")] NotEqual,
    #[token("<")] Less,
    #[token("<=")] LessEqual,
    #[token(">")] Greater,
    #[token(">=")] GreaterEqual,

    #[token("=")] Equal,
    #[token(":=")] ColonEqual,
    #[token("+=")] PlusEqual,
    #[regex("[-−–]=")] MinusEqual,
    #[regex("[*×]=")] StarEqual,

    #[token(".")] Dot,
    #[token("?.")] QuestionDot,
    #[token("?")] Question,
    #[token(":")] Colon,
    #[token("::")] ColonColon,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    /// A `|` between the entries of a kind.
    #[token("|")] Bar,
    #[token("(")] OpenParenthesis,
    #[token(")")] CloseParenthesis,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,

    /// A `|` of a table's row.
    RowBar,
    /// A cell of free text, such as an entry's name.
    Words,
    /// A whole `|---|` line.
    Divider,
    /// `—`, which stands for an empty cell.
    #[token("—")] LongDash,

    /// A text whose closing quote is missing.
    OpenText,
    /// `/* … */`
    #[token("/*")] ForeignComment,
    /// Digits with letters right after them.
    NumberedWord,
    /// A `}` that closes nothing.
    StrayBrace,
    /// What stands in for a formula whose error is already reported.
    Invalid,
    /// A character that the language has no use for.
    Unknown,
}

impl TokenKind {
    /// Whether this is a comment or a line's end.
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::LineEnd | Self::Comment | Self::Doc)
    }

    /// Whether this is a word that is never a name.
    pub fn is_reserved(self) -> bool {
        (Self::And as u8..=Self::As as u8).contains(&(self as u8))
    }

    /// Whether this can stand between two operands.
    pub fn is_infix(self) -> bool {
        (Self::Plus as u8..=Self::GreaterEqual as u8).contains(&(self as u8))
            || matches!(self, Self::And | Self::Or | Self::In | Self::Is)
    }

    /// Whether this is `=` or the sign of an effect.
    pub fn is_assignment(self) -> bool {
        self == Self::Equal || self.is_effect()
    }

    /// Whether this is the sign of an effect.
    pub fn is_effect(self) -> bool {
        matches!(self, Self::ColonEqual | Self::PlusEqual | Self::MinusEqual | Self::StarEqual)
    }

    /// Whether this is an operand all by itself.
    pub fn is_atom(self) -> bool {
        matches!(self, Self::Name | Self::Integer | Self::Fraction | Self::Dice | Self::Text | Self::Invalid)
            || matches!(self, Self::True | Self::False | Self::None | Self::This | Self::It | Self::Previous)
    }

    /// Whether an operand can end with this.
    pub fn ends_operand(self) -> bool {
        self.is_atom() || matches!(self, Self::CloseParenthesis | Self::CloseBracket | Self::TextEnd)
    }

    /// Whether this is `(` or `[`.
    pub fn opens_bracket(self) -> bool {
        matches!(self, Self::OpenParenthesis | Self::OpenBracket)
    }

    /// Whether this is `)` or `]`.
    pub fn closes_bracket(self) -> bool {
        matches!(self, Self::CloseParenthesis | Self::CloseBracket)
    }

    /// How a sign is written without pasted characters.
    pub fn sign(self) -> Option<&'static str> {
        Some(match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Star => "*",
            Self::Slash => "/",
            Self::SlashSlash => "//",
            Self::Caret => "^",
            Self::DotDot => "..",
            Self::QuestionQuestion => "??",
            Self::EqualEqual => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::Equal => "=",
            Self::ColonEqual => ":=",
            Self::PlusEqual => "+=",
            Self::MinusEqual => "-=",
            Self::StarEqual => "*=",
            Self::Dot => ".",
            Self::QuestionDot => "?.",
            Self::Question => "?",
            Self::Colon => ":",
            Self::ColonColon => "::",
            Self::Comma => ",",
            Self::Bar => "|",
            Self::OpenParenthesis => "(",
            Self::CloseParenthesis => ")",
            Self::OpenBracket => "[",
            Self::CloseBracket => "]",
            _ => return None,
        })
    }
}
