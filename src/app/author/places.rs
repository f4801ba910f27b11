//! Files and places as the editor names them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Place, ide::Edit, source::Origin};

/// What the name of a bundled book's file starts with. No path of the user's has a colon.
const BUNDLED: &str = "bundled:";

/// A path of the user's, or [`BUNDLED`] and a path inside the engine.
#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub(super) struct FileName(pub Origin);

impl From<String> for FileName {
    fn from(name: String) -> Self {
        Self(name.strip_prefix(BUNDLED).map_or_else(|| Origin::Disk((&name).into()), |it| Origin::Bundled(it.into())))
    }
}

/// A piece of a file. Its ends are [`Positions`].
#[derive(Serialize)]
pub(super) struct Location {
    pub file: String,
    pub from: usize,
    pub to: usize,
    pub line: usize,
}

impl Location {
    /// Where a place is, unless it is in no file.
    pub fn of(place: &Place) -> Option<Self> {
        let file = match &place.source.origin {
            Origin::Disk(path) => path.display().to_string(),
            Origin::Bundled(path) => format!("{BUNDLED}{}", path.display()),
            Origin::Typed => return None,
        };
        let [from, to] = Positions::new(&place.source.text).of_range(place.range.clone());
        Some(Self { file, from, to, line: place.line() })
    }
}

/// Text to put in the place of other text.
#[derive(Serialize)]
pub(super) struct Replacement {
    #[serde(flatten)]
    location: Location,
    insert: String,
}

/// All of these edits, or nothing.
pub(super) fn replacements(edits: Vec<Edit>) -> Option<Vec<Replacement>> {
    edits
        .into_iter()
        .map(|edit| Some(Replacement { location: Location::of(&edit.place)?, insert: edit.text }))
        .collect()
}

/// From the bytes of a text to the editor's positions. Those count units of UTF-16, any line end as one, and no
/// byte-order mark.
pub(super) struct Positions {
    /// The byte and the position after each character that is not one of each, after those of the start.
    steps: Vec<(usize, usize)>,
}

impl Positions {
    pub fn new(text: &str) -> Self {
        let mut steps = vec![(0, 0)];
        for (start, found) in text.match_indices(|letter: char| !letter.is_ascii() || letter == '\r') {
            let is_hidden = text[start..].starts_with("\r\n") || (start == 0 && found == "\u{feff}");
            let (byte, position) = steps[steps.len() - 1];
            let width = if is_hidden { 0 } else { found.encode_utf16().count() };
            steps.push((start + found.len(), position + (start - byte) + width));
        }
        Self { steps }
    }

    pub fn of_byte(&self, wanted: usize) -> usize {
        let (byte, position) = self.steps[self.steps.partition_point(|step| step.0 <= wanted) - 1];
        position + (wanted - byte)
    }

    pub fn of_range(&self, bytes: Range<usize>) -> [usize; 2] {
        [self.of_byte(bytes.start), self.of_byte(bytes.end)]
    }
}

/// The byte of a text at one of the editor's positions. The end of a line is before its carriage return.
pub(super) fn byte_at(text: &str, position: usize) -> usize {
    let mut passed = 0;
    let is_reached = |&(byte, letter): &(usize, char)| {
        let is_hidden = (letter == '\n' && text[..byte].ends_with('\r')) || (byte == 0 && letter == '\u{feff}');
        passed += if is_hidden { 0 } else { letter.len_utf16() };
        passed > position
    };
    text.char_indices().find(is_reached).map_or(text.len(), |(byte, _)| byte)
}
