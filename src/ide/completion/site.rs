//! Where the cursor stands, as far as the tokens tell, and how its line can be finished.

use std::ops::Range;

use crate::{
    program::CURSOR,
    source::FileId,
    syntax::{self, Context, StatementTokens, Token, TokenKind},
};

/// The place of the cursor.
pub(in crate::ide) struct Site {
    /// The bytes of the word that is being typed, which may be none.
    pub word: Range<usize>,
    /// The text with [`CURSOR`] in the place of that word.
    text: String,
    /// The kind of block that the statement stands in.
    pub context: Context,
    /// The first word of the statement of that block, `amend` aside.
    pub block: String,
    /// Whether the statement stands anywhere inside an `amend`.
    pub is_in_amendment: bool,
    /// The tokens of the statement before the cursor.
    before: Vec<Token>,
    /// Where the code of the cursor's line ends.
    line_end: usize,
    /// What closes the brackets and texts that are open there.
    closers: String,
}

/// What may be missing at the end of a statement.
const ENDINGS: [&str; 12] =
    ["", " = 0", " += 0", " {}", " then 0 else 0", " else 0", " then 0", " to 0", " at 0", " x", "() = 0", "() {}"];

/// The widest table whose rows are filled up.
const MOST_COLUMNS: usize = 32;

impl Site {
    /// The site at this byte, unless that is in a comment, a text or a number.
    pub fn find(text: &str, offset: usize) -> Option<Self> {
        let is_letter = unicode_ident::is_xid_continue;
        let start = text.get(..offset)?.trim_end_matches(is_letter).len();
        let end = text.len() - text[offset..].trim_start_matches(is_letter).len();
        if text[start..end].starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let text = format!("{}{CURSOR}{}", &text[..start], &text[end..]);
        let syntax::Outline { tokens, statements } = syntax::outline(&text);
        let cursor = tokens.iter().position(|token| token.kind == TokenKind::Name && token.range().start == start)?;

        let (mut context, mut block, mut statement) = (Context::Top, "", holding(&statements, cursor)?);
        let is_in_amendment = tokens[statement.head.start].text(&text) == "amend";
        while let Some(inside) = statement.block.as_ref().filter(|inside| inside.open < cursor) {
            let mut words = tokens[statement.head.clone()].iter().map(|token| token.text(&text));
            (context, block) = (inside.context, words.find(|word| *word != "amend").unwrap_or_default());
            statement = holding(&inside.statements, cursor)?;
        }
        let code = |range: Range<usize>| tokens[range].iter().copied().filter(|token| !token.kind.is_trivia());
        let on_line =
            tokens[cursor..statement.head.end.max(cursor + 1)].iter().take_while(|token| !token.kind.is_trivia());
        let last = cursor + on_line.count() - 1;
        Some(Self {
            word: start..end,
            context,
            block: block.to_owned(),
            is_in_amendment,
            before: code(statement.head.start..cursor).collect(),
            line_end: tokens[last].range().end,
            closers: open_brackets(code(statement.head.start..last + 1))
                .iter()
                .rev()
                .map(|(_, closer)| closer)
                .collect(),
            text,
        })
    }

    /// The text with the cursor's line finished in the way that leaves the fewest syntax errors.
    pub fn finished_text(&self) -> String {
        if self.awaits_header() {
            let (before, after) = (&self.text[..self.word.start], &self.text[self.word.start + CURSOR.len()..]);
            return format!("{before}\"{CURSOR}\"{after}");
        }
        let endings: Vec<String> = match self.context {
            Context::Rows => (0..MOST_COLUMNS).map(|cells| " |".repeat(cells)).collect(),
            // A field that a kind lacks would be declared by `=`, and so never be looked up.
            Context::Members if self.before.is_empty() => ["", " += 0"].map(String::from).into(),
            _ => ENDINGS.map(String::from).into(),
        };
        let closed = |ending: &String| [format!("{}{ending}", self.closers), format!("{ending}{}", self.closers)];
        let mut best = (usize::MAX, String::new());
        for ending in itertools::Itertools::unique([String::new()].into_iter().chain(endings.iter().flat_map(closed))) {
            let text = format!("{}{ending}{}", &self.text[..self.line_end], &self.text[self.line_end..]);
            let errors = syntax::parse_file(FileId::default(), &text).1.len();
            if errors < best.0 {
                best = (errors, text);
            }
            if errors == 0 {
                break;
            }
        }
        best.1
    }

    /// The words and signs of the statement before the cursor.
    pub fn words_before(&self) -> Vec<&str> {
        self.before.iter().map(|token| token.text(&self.text)).collect()
    }

    /// Whether the header of a spreadsheet's column is to follow, in quotes.
    pub fn awaits_header(&self) -> bool {
        let words = self.words_before();
        self.context == Context::Reading && matches!(words[..], [_, .., "from" | ","]) && words.contains(&"from")
    }

    /// Whether a whole operand stands right before the cursor, so that only a keyword can follow.
    pub fn follows_operand(&self) -> bool {
        self.before.last().is_some_and(|token| token.kind.ends_operand())
    }

    /// Whether the cursor is right of an `=` or an effect's sign.
    pub fn follows_assignment(&self) -> bool {
        self.before.iter().any(|token| token.kind.is_assignment())
    }

    /// The name before the parenthesis, if an argument starts at the cursor.
    pub fn callee(&self) -> Option<&str> {
        self.before.last().filter(|token| matches!(token.kind, TokenKind::OpenParenthesis | TokenKind::Comma))?;
        let (open, _) = open_brackets(self.before.iter().copied()).pop().filter(|(_, closer)| *closer == ')')?;
        Some(self.before[open.checked_sub(1)?].text(&self.text))
    }
}

/// The statement that holds this token.
fn holding(statements: &[StatementTokens], token: usize) -> Option<&StatementTokens> {
    statements.iter().find(|statement| statement.tokens().contains(&token))
}

/// The position and the closer of each bracket that these tokens leave open.
fn open_brackets(tokens: impl Iterator<Item = Token>) -> Vec<(usize, char)> {
    let mut open = Vec::new();
    for (position, token) in tokens.enumerate() {
        match token.kind {
            TokenKind::OpenParenthesis => open.push((position, ')')),
            TokenKind::OpenBracket => open.push((position, ']')),
            TokenKind::CloseParenthesis | TokenKind::CloseBracket => drop(open.pop()),
            _ => {}
        }
    }
    open
}
