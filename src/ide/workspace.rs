//! The open files, the picked characters, and the analyses that still hold.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    rc::Rc,
};

use rustc_hash::FxHashMap;

use super::{
    analysis::{Analysis, Document},
    overlay::Overlay,
};
use crate::{Files, Loader, api::LoadCache, load::BookFiles, source::Origin, syntax::unit_header};

/// Everything that an editor has told.
pub(crate) struct Workspace {
    pub(super) files: Overlay,
    /// For each unit, the picked character and the file in which it was picked.
    pub(super) picks: FxHashMap<Origin, (String, Origin)>,
    /// The character whom every file shows in the place of those.
    pub(super) tried: Option<TriedCharacter>,
    analyses: RefCell<FxHashMap<Load, Rc<Analysis>>>,
    pub(super) cache: LoadCache,
}

/// A character who need not belong to the unit of the file that shows its numbers.
#[derive(PartialEq, Eq)]
pub(crate) struct TriedCharacter {
    pub name: String,
    /// The user's file that declares it; nothing for an example.
    pub home: Option<PathBuf>,
    /// The book that is tried on it.
    pub house_rules: PathBuf,
}

/// A unit, and the example character that is loaded with it.
type Load = (Origin, Option<String>);

impl Workspace {
    /// A workspace without open files.
    pub fn new(saved: Rc<dyn Files>, roots: Vec<PathBuf>) -> Self {
        let (buffers, picks, analyses, cache) = Default::default();
        Self { files: Overlay { saved, buffers, roots }, picks, tried: None, analyses, cache }
    }

    /// Shows this character's numbers in every file.
    #[cfg(feature = "app")]
    pub fn try_on(&mut self, tried: Option<TriedCharacter>) {
        if self.tried != tried {
            self.analyses.get_mut().retain(|(_, character), _| character.is_none());
            self.tried = tried;
        }
    }

    /// Takes the folders that the editor has open now.
    pub fn set_roots(&mut self, roots: Vec<PathBuf>) {
        self.files.roots = roots;
        self.forget();
    }

    /// The one path by which a file is known, saved or not.
    pub fn canonical(&self, path: &Path) -> PathBuf {
        self.files.settle(path)
    }

    /// Takes the text of an open file. A bundled file stays as it is.
    pub fn set_text(&mut self, file: &Origin, text: &str) {
        let Origin::Disk(path) = file else { return };
        let before = self.files.buffers.insert(path.clone(), text.into());
        // The first line says which book a file belongs to.
        if before.is_some_and(|before| unit_header(&before) == unit_header(text)) {
            self.analyses.get_mut().retain(|_, analysis| analysis.is_complete() && !analysis.depends_on(file));
        } else {
            self.forget();
        }
    }

    /// Goes back to what is saved in a file.
    pub fn close(&mut self, file: &Origin) {
        if let Origin::Disk(path) = file {
            self.files.buffers.remove(path);
        }
        self.forget();
    }

    /// Forgets what was read, because saved files have changed.
    pub fn forget(&mut self) {
        self.analyses.get_mut().clear();
    }

    /// The text of a file.
    pub fn text(&self, file: &Origin) -> Option<String> {
        String::from_utf8(self.book_files().read(file).ok()?).ok()
    }

    /// The first file of the unit that a file belongs to.
    pub fn unit_of(&self, file: &Origin) -> Origin {
        self.book_files().unit(file).unwrap_or_else(|_| file.clone())
    }

    pub(super) fn book_files(&self) -> BookFiles<'_> {
        BookFiles(&self.files)
    }

    /// A file within its checked unit.
    pub(super) fn document(&self, file: &Origin) -> Option<Document> {
        Document::new(self.analysis(self.unit_of(file), None)?, file)
    }

    /// A unit, checked together with the example that has this character.
    pub(super) fn analysis(&self, unit: Origin, example: Option<&str>) -> Option<Rc<Analysis>> {
        let load = (unit, example.map(str::to_owned));
        if let Some(known) = self.analyses.borrow().get(&load) {
            return Some(known.clone());
        }
        let analysis = Rc::new(match self.tried.as_ref().filter(|tried| example == Some(tried.name.as_str())) {
            Some(TriedCharacter { name, home, house_rules }) => {
                let loader = Loader::new(&self.files).reusing(&self.cache).with(house_rules);
                Analysis::loaded_by(
                    if let Some(home) = home { loader.with(home) } else { loader.example(name) },
                    &load.0,
                )?
            }
            None => Analysis::new(&self.files, &self.cache, &load.0, example)?,
        });
        self.analyses.borrow_mut().insert(load, analysis.clone());
        Some(analysis)
    }
}
