//! The `use` lines that a character's file gets for the books that it is played with.

use std::path::{Path, PathBuf};

use super::{CharacterSource, Version};
use crate::{
    edit::quoted,
    load::{BookFiles, Files, Loading, way_between},
    source::Origin,
    syntax::{self, ItemKind},
};

impl CharacterSource {
    /// For each house rule on top, the version that uses it. A file can name only what its own books declare.
    pub fn versions_using_a_house_rule(&self, files: &dyn Files, version: &Version) -> Vec<Version> {
        let line = |book: &PathBuf| {
            let way =
                files.canonical(book).ok().zip(self.path.parent()).map(|(book, folder)| way_between(folder, &book));
            use_line(files, book, way.as_deref().map_or(book.as_path(), Path::new), true)
        };
        self.house_rules.iter().filter_map(line).map(|line| with_use_line(version.clone(), &line)).collect()
    }
}

/// The line that uses a book, which is reached by this `way` unless it is bundled. House rules that name no book of
/// their own work only with `--with`, and have none.
pub(super) fn use_line(files: &dyn Files, book: &Path, way: &Path, is_on_top: bool) -> Option<String> {
    let (_, first) = Loading::new(files).target(book).ok()?;
    let text = String::from_utf8(BookFiles(files).read(&first).ok()?).ok()?;
    let items = syntax::parse_file(Default::default(), &text).0.items;
    if is_on_top && !items.iter().any(|item| matches!(item.kind, ItemKind::UseBook(_) | ItemKind::UsePath(_))) {
        return None;
    }
    Some(match first {
        Origin::Bundled(_) => format!("use {}", book.display()),
        _ => format!("use {}", quoted(&way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))),
    })
}

/// The version with this line after its other `use` lines, unless it is among them.
pub(super) fn with_use_line(mut version: Version, line: &str) -> Version {
    let items = syntax::parse_file(Default::default(), &version.text).0.items;
    let uses = items.iter().filter(|item| matches!(item.kind, ItemKind::UseBook(_) | ItemKind::UsePath(_)));
    let (text, uses): (_, Vec<_>) = (&mut version.text, uses.map(|item| item.span.range()).collect());
    if uses.iter().all(|written| text[written.clone()] != *line) {
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        match uses.last().and_then(|last| Some(last.end + text[last.end..].find(line_break)?)) {
            Some(end) => text.insert_str(end, &format!("{line_break}{line}")),
            None => {
                text.insert_str(text.len() - text.trim_start_matches('\u{feff}').len(), &format!("{line}{line_break}"))
            }
        }
    }
    version
}
