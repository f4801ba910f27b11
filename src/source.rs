//! Source files, and places in them.

use std::{ops::Range, path::PathBuf, sync::Arc, sync::OnceLock};

use serde::{Serialize, ser::SerializeStruct};

/// The number of a file among the [`Sources`] of one program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FileId(pub u32);

/// A run of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of these bytes. Files are far smaller than 4 GB, so the offsets fit.
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `other`.
    pub fn to(self, other: Self) -> Self {
        Self { end: other.end.max(self.start), ..self }
    }

    /// The bytes covered.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether `other` lies within this span.
    pub fn contains(self, other: Self) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// Where a file's text came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// A file or folder of the user's, by its canonical path.
    Disk(PathBuf),
    /// A file or folder inside the binary, such as `gamma/book.rules` or `std/d20.rules`.
    Bundled(PathBuf),
    /// Text that is no file, such as a formula on the command line.
    Typed,
}

/// The text of one file.
#[derive(Debug)]
pub(crate) struct SourceFile {
    /// The name that messages show.
    pub name: String,
    pub origin: Origin,
    /// The text as it was saved, a byte-order mark included.
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// A file with this name and text.
    pub fn new(name: String, origin: Origin, text: String) -> Self {
        Self { name, origin, text, line_starts: OnceLock::new() }
    }

    /// Whether the two texts are the same.
    pub fn has_the_text_of(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }

    /// The line and column of a byte, both from 1, the column in characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.text));
        let line = starts.partition_point(|&start| start <= offset).max(1);
        let before = self.text.get(starts[line - 1]..offset).unwrap_or_default();
        (line, before.chars().count() + 1)
    }
}

/// Where each line starts. Lines end in LF, CRLF or CR, and a byte-order mark takes no column.
fn line_starts(text: &str) -> Vec<usize> {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    let bytes = text.as_bytes();
    let ends =
        (0..bytes.len()).filter(|&at| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')));
    std::iter::once(first).chain(ends.map(|at| at + 1)).collect()
}

/// All the files of one program.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Arc<SourceFile>>);

impl Sources {
    /// Adds a file.
    pub fn add(&mut self, file: Arc<SourceFile>) -> FileId {
        self.0.push(file);
        FileId(self.0.len() as u32 - 1)
    }

    /// Adds text that is no file, under the name that messages show for it, and gives its whole span.
    pub fn add_typed(&mut self, name: &str, text: &str) -> Span {
        Span::new(self.add(Arc::new(SourceFile::new(name.into(), Origin::Typed, text.into()))), 0..text.len())
    }

    /// Such a text as the only source.
    pub fn of_typed(name: &str, text: &str) -> (Self, Span) {
        let mut sources = Self::default();
        let span = sources.add_typed(name, text);
        (sources, span)
    }

    /// The file with this number.
    pub fn file(&self, id: FileId) -> &Arc<SourceFile> {
        &self.0[id.0 as usize]
    }

    /// Whether a file is among these. A typed one is not among those of a program.
    pub fn has(&self, id: FileId) -> bool {
        (id.0 as usize) < self.0.len()
    }

    /// Every file with its number.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Arc<SourceFile>)> {
        (0..).map(FileId).zip(&self.0)
    }

    /// The text that a span covers.
    pub fn text(&self, span: Span) -> &str {
        self.file(span.file).text.get(span.range()).unwrap_or_default()
    }

    /// The span of a place, if it lies in one of these files.
    pub fn span_of(&self, place: &Place) -> Option<Span> {
        let (file, _) = self.iter().find(|(_, source)| Arc::ptr_eq(source, &place.source))?;
        Some(Span::new(file, place.range.clone()))
    }

    /// A span together with its file.
    pub fn place(&self, span: Span) -> Place {
        Place { source: self.file(span.file).clone(), range: span.range() }
    }
}

/// A piece of a file. It is serialized as `file`, `line` and `column`.
#[derive(Clone)]
pub struct Place {
    pub(crate) source: Arc<SourceFile>,
    pub(crate) range: Range<usize>,
}

impl Place {
    /// The file's name, as messages show it.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The line on which the piece starts, from 1.
    pub fn line(&self) -> usize {
        self.source.line_and_column(self.range.start).0
    }

    /// The column at which the piece starts, from 1, in characters.
    pub fn column(&self) -> usize {
        self.source.line_and_column(self.range.start).1
    }

    /// The text of the piece.
    pub fn text(&self) -> &str {
        self.source.text.get(self.range.clone()).unwrap_or_default()
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range && self.source.name == other.source.name
    }
}

impl Eq for Place {}

impl std::hash::Hash for Place {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.source.name, &self.range).hash(state);
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}", self.file(), self.line())
    }
}

impl std::fmt::Debug for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{self}:{}", self.column())
    }
}

impl Serialize for Place {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut place = serializer.serialize_struct("Place", 3)?;
        place.serialize_field("file", self.file())?;
        place.serialize_field("line", &self.line())?;
        place.serialize_field("column", &self.column())?;
        place.end()
    }
}
