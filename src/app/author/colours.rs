//! What each piece of a text is, for its colour.

use std::ops::Range;

use serde::Deserialize;

use super::{
    Engine, Failure,
    editing::Stretch,
    places::{Positions, byte_at},
};
use crate::{
    ide::Category,
    syntax::{TokenKind, tokens},
};

/// The ends of a piece, and the name of its colour.
type Coloured = (usize, usize, &'static str);

/// A stretch of a file, or a text that is no file.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Lexed {
    Stretch(Stretch),
    Text { text: String },
}

impl Engine {
    /// The colours that need only the lexer.
    pub(super) fn tokens(&mut self, lexed: Lexed) -> Result<Vec<Coloured>, Failure> {
        let (text, from, to) = match lexed {
            Lexed::Stretch(Stretch { file, from, to }) => (self.text_of(&file.0)?, from, to),
            Lexed::Text { text } => (text, 0, usize::MAX),
        };
        let pieces = tokens(&text).into_iter().filter_map(|token| Some((token.range(), colour_of(token.kind)?)));
        Ok(within(&text, from..to, pieces))
    }

    /// The colours of names, by what they mean.
    pub(super) fn names(&mut self, Stretch { file, from, to }: Stretch) -> Result<Vec<Coloured>, Failure> {
        let (text, names) = (self.text_of(&file.0)?, self.workspace().classified_names(&file.0));
        Ok(within(&text, from..to, names.into_iter().map(|(bytes, category, _)| (bytes, name_of(category)))))
    }
}

fn within(
    text: &str,
    wanted: Range<usize>,
    pieces: impl Iterator<Item = (Range<usize>, &'static str)>,
) -> Vec<Coloured> {
    let (positions, start, end) = (Positions::new(text), byte_at(text, wanted.start), byte_at(text, wanted.end));
    let shown = pieces.filter(|(bytes, _)| !bytes.is_empty() && start <= bytes.end && bytes.start <= end);
    shown.map(|(bytes, colour)| (positions.of_byte(bytes.start), positions.of_byte(bytes.end), colour)).collect()
}

fn colour_of(kind: TokenKind) -> Option<&'static str> {
    use TokenKind::*;
    Some(match kind {
        Comment => "comment",
        Doc => "description",
        Integer | Fraction | Dice | True | False | None => "number",
        Text | TextStart | TextMiddle | TextEnd | OpenText => "text",
        RowBar | Divider => "rule",
        _ if kind == Keyword || kind.is_reserved() => "keyword",
        _ => return Option::None,
    })
}

/// What the page calls a category.
pub(super) fn name_of(category: Category) -> &'static str {
    match category {
        Category::Book => "book",
        Category::File => "file",
        Category::Kind => "kind",
        Category::Entry => "entry",
        Category::Value => "value",
        Category::Field => "field",
        Category::Local => "local",
        Category::Function => "function",
        Category::Table => "table",
        Category::Section => "section",
        Category::Character => "character",
        Category::Test => "test",
        Category::Keyword => "keyword",
    }
}
