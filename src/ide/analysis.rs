//! One unit, checked, and one of its files.

use std::{cell::OnceCell, ops::Range, rc::Rc};

use itertools::Itertools;

use super::names::{Occurrence, occurrences};
use crate::{
    Diagnostic, Files, Loader, Rulebook,
    api::LoadCache,
    load::{BookFiles, book_folder, characters_in},
    program::Program,
    source::{FileId, Origin, Span},
    syntax::{Item, parse_file},
};

/// A checked unit, and what is worked out from it on demand.
pub(super) struct Analysis {
    pub rulebook: Rulebook,
    occurrences: OnceCell<Vec<Occurrence>>,
    diagnostics: OnceCell<Vec<Diagnostic>>,
    characters: OnceCell<Vec<String>>,
}

impl Analysis {
    /// Checks the unit that starts with this file.
    pub fn new(files: &dyn Files, cache: &LoadCache, unit: &Origin, example: Option<&str>) -> Option<Self> {
        Self::loaded_by(example.into_iter().fold(Loader::new(files).reusing(cache), Loader::example), unit)
    }

    /// Checks the unit together with all else that the loader is told to load.
    pub fn loaded_by(mut loader: Loader, unit: &Origin) -> Option<Self> {
        loader.references = true;
        let rulebook = loader.load_unit(book_folder(unit).unwrap_or_else(|| unit.clone()), unit).ok()?;
        let (occurrences, diagnostics, characters) = Default::default();
        Some(Self { rulebook, occurrences, diagnostics, characters })
    }

    pub fn program(&self) -> &Program {
        self.rulebook.program()
    }

    /// Whether every file that it needs could be read.
    pub fn is_complete(&self) -> bool {
        self.program().books.iter().all(|book| !book.incomplete) && !self.program().others.is_incomplete
    }

    /// Whether a file is loaded, or belongs to a character or a book that is named.
    pub fn depends_on(&self, origin: &Origin) -> bool {
        let mut programs = self.program().others.programs.iter().chain([self.program()]);
        programs.any(|program| program.sources.iter().any(|(_, file)| file.origin == *origin))
    }

    /// The number of a file, if it is loaded.
    pub fn file(&self, origin: &Origin) -> Option<FileId> {
        self.program().sources.iter().find(|(_, file)| file.origin == *origin).map(|(id, _)| id)
    }

    /// Every name of every file, by place.
    pub fn occurrences(&self) -> &[Occurrence] {
        self.occurrences.get_or_init(|| occurrences(self.program()))
    }

    /// What `rules check` reports.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.diagnostics.get_or_init(|| self.rulebook.check())
    }

    /// The characters of the books, and then those of their examples.
    pub fn characters(&self, book_files: BookFiles) -> &[String] {
        self.characters.get_or_init(|| {
            let folders = self.program().books.iter().filter_map(|book| book_folder(&book.origin));
            let folders = folders.filter_map(|folder| book_files.inside(&folder, "examples").ok());
            let examples = folders.flat_map(|folder| book_files.rule_files(&folder, true));
            let of_examples = examples.flat_map(|file| characters_in(book_files, &file)).map(String::from);
            self.rulebook.characters().into_iter().map(String::from).chain(of_examples).unique().collect()
        })
    }
}

/// A file of a checked unit.
pub(super) struct Document {
    pub analysis: Rc<Analysis>,
    pub file: FileId,
}

impl Document {
    /// The file, if the unit has it.
    pub fn new(analysis: Rc<Analysis>, origin: &Origin) -> Option<Self> {
        Some(Self { file: analysis.file(origin)?, analysis })
    }

    pub fn program(&self) -> &Program {
        self.analysis.program()
    }

    pub fn text(&self) -> &str {
        &self.program().sources.file(self.file).text
    }

    /// Its statements.
    pub fn items(&self) -> Vec<Item> {
        parse_file(self.file, self.text()).0.items
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    /// Its names, in order.
    pub fn occurrences(&self) -> &[Occurrence] {
        let all = self.analysis.occurrences();
        &all[all.partition_point(|name| name.span.file < self.file)
            ..all.partition_point(|name| name.span.file <= self.file)]
    }

    /// The position, among its names, of the one that holds or touches this byte.
    pub fn position_at(&self, offset: usize) -> Option<usize> {
        let names = self.occurrences();
        let position = names.partition_point(|name| name.span.range().start <= offset).checked_sub(1)?;
        (offset <= names[position].span.range().end).then_some(position)
    }

    /// The name that holds or touches this byte.
    pub fn name_at(&self, offset: usize) -> Option<&Occurrence> {
        Some(&self.occurrences()[self.position_at(offset)?])
    }
}
