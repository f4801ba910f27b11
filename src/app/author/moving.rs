//! Keeps the paths in rule files right when a file or a folder moves.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;

use super::{Engine, Failure};
use crate::{
    load::{BOOK_FILE, BookFiles, tidy, way_between},
    order::Ordered,
    source::{FileId, Origin, Span},
    syntax::{File, ItemKind, parse_file, quoted},
};

/// The move of a file or a folder, which has not been made yet.
#[derive(Deserialize)]
pub(super) struct Move {
    from: PathBuf,
    to: PathBuf,
}

impl Engine {
    /// Each rule file that needs another text after a move, by its new path. Nothing is written.
    pub(super) fn texts_after_moving(&mut self, moving: Move) -> Result<Vec<(PathBuf, String)>, Failure> {
        let files = BookFiles(&self.store);
        let rewritten = |file: Origin| {
            let old = String::from_utf8(files.read(&file).ok()?).ok()?;
            let (parsed, path, mut text) = (parse_file(FileId::default(), &old).0, moving.of(file.path()), old.clone());
            for (span, written) in paths_in(&parsed).into_iter().rev() {
                let Ok(named) = files.beside(&file, written) else { continue };
                let is_first_file_leaving = named.path().join(BOOK_FILE) == moving.from;
                let named = if is_first_file_leaving { moving.to.clone() } else { moving.of(named.path()) };
                let folder = path.parent()?;
                if tidy(&folder.join(written.replace('\\', "/"))) != named {
                    text.replace_range(span.range(), &quoted(&way_between(folder, &named)));
                }
            }
            (text != old).then_some((path, text))
        };
        Ok(files.rule_files(&Origin::Disk(PathBuf::new()), false).into_iter().filter_map(rewritten).collect())
    }
}

impl Move {
    /// Where a file or a folder is after the move.
    fn of(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.from).map_or_else(|_| path.to_owned(), |rest| tidy(&self.to.join(rest)))
    }
}

/// The paths after `use` and `from` and in `character(…)`, each once and in their order.
fn paths_in(file: &File) -> Vec<(Span, &str)> {
    let used = file.items.iter().filter_map(|item| match &item.kind {
        ItemKind::UsePath(path) => Some(path),
        _ => None,
    });
    let spreadsheets = file.spreadsheets().into_iter().map(|source| &source.path);
    let named = file.namings.iter().map(|naming| &naming.book).filter(|book| book.is_path);
    let paths = used.chain(spreadsheets).map(|path| (path.span, path.text.as_str()));
    paths.chain(named.map(|book| (book.span, book.text.as_str()))).ordered().dedup().collect()
}
