//! The files of the reference that `rules doc` would write.

use std::path::PathBuf;

use serde::Deserialize;

use super::{Engine, Failure};
use crate::{
    Error, ErrorKind,
    target::has_errors,
    web::reference::{self, File},
};

/// A reference, with the target and the revision of the files that it was made from.
pub(super) struct BuiltReference {
    of: (PathBuf, u64),
    files: Vec<File>,
}

#[derive(Deserialize)]
pub(super) struct Reading {
    target: PathBuf,
    name: String,
}

impl Engine {
    /// The text of one file, if there is one of that name.
    pub(super) fn reference(&mut self, Reading { target, name }: Reading) -> Result<Option<String>, Failure> {
        let of = (target, self.store.revision());
        let built = self.author.reference.take().filter(|built| built.of == of);
        let built = built.map_or_else(|| self.build_reference(of), Ok)?;
        let files = &self.author.reference.insert(built).files;
        Ok(files.iter().find(|file| file.name == name).map(|file| file.text.clone()))
    }

    fn build_reference(&self, of: (PathBuf, u64)) -> Result<BuiltReference, Error> {
        let mut loader = self.loader();
        loader.references = true;
        let rulebook = loader.load(&of.0)?;
        if has_errors(rulebook.diagnostics()) {
            return Err(Error::new(ErrorKind::Invalid, rulebook.diagnostics().iter().cloned()));
        }
        let files = reference::files(&rulebook).whole();
        Ok(BuiltReference {
            of,
            files: files.map_err(|limit| Error::new(ErrorKind::Invalid, [rulebook.locate(&limit)]))?,
        })
    }
}
