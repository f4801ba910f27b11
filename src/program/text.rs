//! Texts as the evaluator holds them.

use std::{
    fmt,
    ops::{Deref, Range},
};

use super::TableId;

/// A text. It remembers where `roll_on(table)` put a table's label, so that a roll can go on in that table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text {
    words: String,
    /// The bytes of each such label, in order.
    rolls: Vec<(Range<usize>, TableId)>,
}

/// A part of a [`Text`].
pub(crate) enum Piece<'t> {
    Words(&'t str),
    RollOn(TableId),
}

impl Text {
    /// The text of `roll_on(table)`.
    pub fn roll_on(table: TableId, label: String) -> Self {
        Self { rolls: vec![(0..label.len(), table)], words: label }
    }

    /// Appends plain words.
    pub fn push_str(&mut self, words: &str) {
        self.words.push_str(words);
    }

    /// Appends another text, with the tables that it leads to.
    pub fn append(&mut self, other: &Self) {
        let shift = self.words.len();
        self.rolls.extend(other.rolls.iter().map(|(label, table)| (label.start + shift..label.end + shift, *table)));
        self.words.push_str(&other.words);
    }

    /// How many times it leads to a table.
    pub fn roll_count(&self) -> usize {
        self.rolls.len()
    }

    /// Its words, and the tables between them.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (label, table) in &self.rolls {
            pieces.extend([Piece::Words(&self.words[start..label.start]), Piece::RollOn(*table)]);
            start = label.end;
        }
        pieces.push(Piece::Words(&self.words[start..]));
        pieces.retain(|piece| !matches!(piece, Piece::Words("")));
        pieces
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self { words, rolls: Vec::new() }
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.words
    }
}

impl Deref for Text {
    type Target = String;

    fn deref(&self) -> &String {
        &self.words
    }
}

impl fmt::Write for Text {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        self.push_str(words);
        Ok(())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.words)
    }
}
