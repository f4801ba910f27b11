//! What files hold, and which of them belong together.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{Engine, Failure, store::RECORDS};
use crate::{
    BundledPart,
    api::declared,
    load::{BookFiles, Loading, parse_alone},
    source::Origin,
    syntax::ItemKind,
    target::Target,
    web::live::folder_of_records,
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

/// What a file among a bundled book's options is good for.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Purpose {
    /// It changes the book's own characters.
    Rule,
    /// It is a sheet of another sort, such as a companion's.
    Sheet,
    /// It has such a sheet filled in.
    Example,
    /// Only other files use it.
    Part,
}

#[derive(Deserialize)]
pub(super) struct BundledOptions {
    names: Vec<String>,
}

impl Engine {
    /// The purpose of each of these options, such as `gamma.encounter`.
    pub(super) fn purposes(&mut self, BundledOptions { names }: BundledOptions) -> Result<Vec<Purpose>, Failure> {
        let purpose = |name: &String| {
            let found = Loading::new(&self.store).target(Path::new(name));
            let items = found.map(|(_, file)| parse_alone(BookFiles(&self.store), &file).items).unwrap_or_default();
            let has = |is_it: &dyn Fn(&ItemKind) -> bool| items.iter().any(|item| is_it(&item.kind));
            if has(&|item| matches!(item, ItemKind::UseBook(used) if name.split('.').next() == Some(&used.text))) {
                Purpose::Rule
            } else if has(&|item| matches!(item, ItemKind::Character { .. })) {
                Purpose::Example
            } else if has(&|item| matches!(item, ItemKind::Section(..))) {
                Purpose::Sheet
            } else {
                Purpose::Part
            }
        };
        Ok(names.iter().map(purpose).collect())
    }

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
