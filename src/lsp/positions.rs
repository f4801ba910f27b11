//! Between bytes and the protocol's lines and columns.

use gen_lsp_types::{Position, Range};

/// What a column counts.
#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// The encoding with this name in the protocol.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|encoding| encoding.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// A text, and where its lines start. They end in LF, CRLF or CR.
pub(super) struct Lines {
    pub text: String,
    starts: Vec<usize>,
    /// The end of each character outside ASCII, and by how much bytes and columns differ up to there.
    surplus: Vec<(usize, usize)>,
    encoding: Encoding,
}

impl Lines {
    pub fn new(text: String, encoding: Encoding) -> Self {
        let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let starts = [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect();
        let wide = text.char_indices().filter(|(_, character)| !character.is_ascii());
        let surplus = wide.scan(0, |surplus, (at, character)| {
            *surplus += character.len_utf8() - encoding.width(character);
            Some((at + character.len_utf8(), *surplus))
        });
        Self { starts, surplus: surplus.collect(), text, encoding }
    }

    /// The byte at a position. A column past the end of its line means that end, and a line past the last the text's end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let (mut offset, mut column) = (start, 0);
        for character in self.text[start..].chars().take_while(|character| !matches!(character, '\n' | '\r')) {
            column += self.encoding.width(character);
            if column > position.character as usize {
                break;
            }
            offset += character.len_utf8();
        }
        offset
    }

    /// The bytes of a range, whichever of its ends comes first.
    pub fn bytes(&self, range: Range) -> std::ops::Range<usize> {
        self.offset(range.start.min(range.end))..self.offset(range.start.max(range.end))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let columns = |offset: usize| {
            let wide = self.surplus.partition_point(|(end, _)| *end <= offset);
            offset - wide.checked_sub(1).map_or(0, |last| self.surplus[last].1)
        };
        Position::new(line as u32, (columns(offset) - columns(self.starts[line])) as u32)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }
}
