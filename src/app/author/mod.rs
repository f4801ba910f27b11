//! The calls of the author's screen: what its editor asks, and what the panes beside that show.

mod changes;
mod characters;
mod colours;
mod editing;
mod house_rule;
mod markup;
mod moving;
mod odds;
mod places;
mod problems;
mod reference;
mod spreadsheets;
mod starting;
mod test_results;

use std::{path::PathBuf, rc::Rc};

use serde_json::Value as Json;

use self::reference::BuiltReference;
use super::{Engine, Failure};
use crate::{api::LoadCache, ide::Workspace};

/// What the author's calls keep, so as not to work it out again.
#[derive(Default)]
pub(super) struct Author {
    /// The workspace, and the revision of the files that it has last seen.
    workspace: Option<(Workspace, u64)>,
    /// The books as they are without the house rule, which typing does not change.
    cache_without: LoadCache,
    reference: Option<BuiltReference>,
}

impl Engine {
    /// The calls whose names start with `author.`. `app/src/author/calls.ts` has their types.
    pub(super) fn dispatch_for_author(&mut self, call: &str, arguments: Json) -> Result<Json, Failure> {
        match call {
            "source" => self.run(Self::source, arguments),
            "tokens" => self.run(Self::tokens, arguments),
            "names" => self.run(Self::names, arguments),
            "hints" => self.run(Self::hints, arguments),
            "problems" => self.run(Self::problems, arguments),
            "completions" => self.run(Self::completions, arguments),
            "hover" => self.run(Self::hover, arguments),
            "signature" => self.run(Self::signature, arguments),
            "definition" => self.run(Self::definition, arguments),
            "uses" => self.run(Self::uses, arguments),
            "search" => self.run(Self::search, arguments),
            "renamable" => self.run(Self::renamable, arguments),
            "rename" => self.run(Self::rename, arguments),
            "format" => self.run(Self::format, arguments),
            "unit" => self.run(Self::unit, arguments),
            "changes" => self.run(Self::changes, arguments),
            "tests" => self.run(Self::test_results, arguments),
            "odds" => self.run(Self::compared_odds, arguments),
            "rolls" => self.run(Self::rolls, arguments),
            "reference" => self.run(Self::reference, arguments),
            "spreadsheet" => self.run(Self::spreadsheet, arguments),
            "move" => self.run(Self::texts_after_moving, arguments),
            "start" => self.run(Self::start_book, arguments),
            _ => Err(Failure::new(format!("There is no call `author.{call}`."))),
        }
    }

    /// The workspace of the files as they are now. The editor writes each change into them, so it has no buffers.
    fn workspace(&mut self) -> &mut Workspace {
        let revision = self.store.revision();
        let start = || (Workspace::new(Rc::new(self.store.clone()), vec![PathBuf::new()]), revision);
        let (workspace, seen) = self.author.workspace.get_or_insert_with(start);
        if std::mem::replace(seen, revision) != revision {
            workspace.forget();
        }
        workspace
    }
}
