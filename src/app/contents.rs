//! What the user's files hold, and which of them belong together.

use std::path::PathBuf;

use serde::{Serialize, de::IgnoredAny};

use super::{Engine, Failure, store::RECORDS};
use crate::{
    BundledPart, api::declared, load::BookFiles, source::Origin, target::Target, web::live::folder_of_records,
};

/// What one rule file declares.
#[derive(Serialize)]
pub(super) struct Contents {
    path: PathBuf,
    /// The first file of the book that it belongs to, or the file itself.
    unit: PathBuf,
    book: Option<BundledPart>,
    characters: Vec<OwnCharacter>,
}

#[derive(Serialize)]
struct OwnCharacter {
    #[serde(flatten)]
    declared: BundledPart,
    /// The folder of its log.
    records: String,
}

impl Engine {
    pub(super) fn contents(&mut self, _: IgnoredAny) -> Result<Vec<Contents>, Failure> {
        let files = BookFiles(&self.store);
        let of_file = |file: Origin| {
            let unit = files.unit(&file).unwrap_or_else(|_| file.clone());
            // Most files of a large book need not be parsed.
            let may_have_characters =
                String::from_utf8_lossy(&files.read(&file).unwrap_or_default()).contains("character");
            let characters = if may_have_characters { declared(files, &file, true) } else { Vec::new() };
            let with_records = |declared: BundledPart| OwnCharacter {
                records: format!("{RECORDS}/{}", folder_of_records(file.path(), &declared.name, "")),
                declared,
            };
            Contents {
                book: (unit == file).then(|| declared(files, &file, false).pop()).flatten(),
                characters: characters.into_iter().map(with_records).collect(),
                path: file.path().into(),
                unit: unit.path().into(),
            }
        };
        Ok(files.rule_files(&Origin::Disk(PathBuf::new()), false).into_iter().map(of_file).collect())
    }

    /// The user's files that a target loads.
    pub(super) fn needs(&mut self, of: Target) -> Result<Vec<PathBuf>, Failure> {
        Ok(of.load(self.loader(), &[])?.own_files().into_iter().map(PathBuf::from).collect())
    }
}
