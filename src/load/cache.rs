//! Remembers parsed files from one load to the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    diagnostic::Problem,
    memory::drop_aside,
    source::{FileId, Origin, SourceFile},
    syntax::{File, parse_file},
};

/// For how many loads a file is remembered after the last that read it.
const LOADS_REMEMBERED: u64 = 64;

/// A file's tree, and its syntax errors.
pub(crate) struct Parsed {
    pub file: File,
    pub problems: Vec<Problem>,
}

/// The trees of the files that recent loads have read. A tree's spans hold its file's number, so that is part of the
/// key.
#[derive(Default)]
pub(crate) struct ParseCache {
    files: FxHashMap<(Origin, FileId), Remembered>,
    loads: u64,
    /// The files of each bundled unit, by its first. They never change, and so are found and read once.
    pub(super) bundled_units: FxHashMap<Origin, Vec<Arc<SourceFile>>>,
}

struct Remembered {
    source: Arc<SourceFile>,
    parsed: Arc<Parsed>,
    last_load: u64,
}

impl Parsed {
    /// Parses a file.
    pub fn new(id: FileId, text: &str) -> Self {
        let (file, problems) = parse_file(id, text);
        Self { file, problems }
    }
}

impl std::ops::Deref for Parsed {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl ParseCache {
    /// Says that a load begins, and forgets the files that no recent one has read.
    pub fn begin_load(&mut self) {
        self.loads += 1;
        self.files.retain(|_, file| file.last_load + LOADS_REMEMBERED >= self.loads);
    }

    /// The trees of these files. Those whose text is new are parsed, side by side where there are threads.
    pub fn parse(&mut self, files: &[(FileId, &Arc<SourceFile>)]) -> Vec<Arc<Parsed>> {
        #[cfg(feature = "parallel")]
        use rayon::prelude::*;
        let known = |&(id, source): &(FileId, &Arc<SourceFile>)| {
            let known = self.files.get(&(source.origin.clone(), id));
            known.filter(|known| known.source.has_the_text_of(source)).map(|known| known.parsed.clone())
        };
        let mut all: Vec<_> = files.iter().map(known).collect();
        let new: Vec<_> = all.iter_mut().zip(files).filter(|(known, _)| known.is_none()).collect();
        let parse = |(parsed, (id, source)): (&mut Option<_>, &(FileId, &Arc<SourceFile>))| {
            *parsed = Some(Arc::new(Parsed::new(*id, &source.text)));
        };
        match new.len() {
            // To start the threads takes longer than a small command's whole work.
            #[cfg(feature = "parallel")]
            2.. => new.into_par_iter().for_each(parse),
            _ => new.into_iter().for_each(parse),
        }
        let all: Vec<_> = all.into_iter().flatten().collect();
        for (&(id, source), parsed) in files.iter().zip(&all) {
            let remembered = Remembered { source: source.clone(), parsed: parsed.clone(), last_load: self.loads };
            let outdated = self.files.insert((source.origin.clone(), id), remembered);
            outdated.filter(|outdated| !Arc::ptr_eq(&outdated.parsed, parsed)).into_iter().for_each(drop_aside);
        }
        all
    }
}
