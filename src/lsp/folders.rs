//! The editor's folders, at the start and as they change.

use std::path::PathBuf;

use gen_lsp_types::DidChangeWorkspaceFoldersParams;

use super::{Server, server::Change, uris::path_of};
use crate::order::Reorder;

impl Server {
    pub fn folders_changed(&mut self, DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams) {
        for removed in event.removed.iter().filter_map(|folder| path_of(&folder.uri.0)) {
            // A folder that is gone has no canonical path any more.
            let canonical = removed.canonicalize().ok();
            self.roots.retain(|(root, known)| *known != removed && Some(root) != canonical.as_ref());
        }
        self.add_folders(event.added.iter().filter_map(|folder| path_of(&folder.uri.0)));
        self.changed = Some(Change::Anything);
    }

    pub fn add_folders(&mut self, folders: impl Iterator<Item = PathBuf>) {
        self.roots.extend(folders.map(|path| (self.workspace.canonical(&path), path)));
        self.roots.reorder();
        self.roots.dedup();
        self.workspace.set_roots(self.roots.iter().map(|(root, _)| root.clone()).collect());
    }
}
