//! The book that a file belongs to, and the characters on whom it can be tried.

use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Engine, Failure, editing::OneFile, house_rule::is_house_rule};
use crate::{
    api::declared,
    ide::{TriedCharacter, Workspace},
    load::{BookFiles, book_folder},
    source::Origin,
    words::label_of,
};

/// A character on whom a book can be tried.
#[derive(Serialize)]
struct Candidate {
    name: String,
    label: String,
    /// The user's file that declares the character; nothing for an example of a book.
    home: Option<PathBuf>,
}

/// The character whose numbers the editor shows, and the book that is being written.
#[derive(Deserialize)]
pub(super) struct Whose {
    name: String,
    home: Option<PathBuf>,
    unit: PathBuf,
}

impl Engine {
    /// The target that a file belongs to, and its characters: the file's own, the books' examples, and then the user's
    /// others who play the same game.
    pub(super) fn unit(&mut self, OneFile { file }: OneFile) -> Result<Json, Failure> {
        let (first, known) = (self.workspace().unit_of(&file.0), self.workspace().characters(&file.0));
        let (files, loader) = (BookFiles(&self.store), self.loader());
        let target = book_folder(&first).unwrap_or_else(|| first.clone());
        let game_of = |origin: &Origin| {
            let rulebook = loader.load(origin.path()).ok()?;
            Some((rulebook.titles().into_iter().next(), rulebook.own_files().contains(first.path())))
        };
        let game = game_of(&first).and_then(|(game, _)| game);
        let is_test = |home: &Origin| home.path().iter().any(|part| part == "tests");
        let mut own = Vec::new();
        for home in files.rule_files(&Origin::Disk(PathBuf::new()), false) {
            let characters = if home == file.0 || !is_test(&home) { declared(files, &home, true) } else { Vec::new() };
            let plays_it = |(other, loads_it): (Option<String>, bool)| loads_it || (other.is_some() && other == game);
            if !characters.is_empty() && game_of(&home).is_some_and(plays_it) {
                let whose = |it: crate::BundledPart| Candidate {
                    name: it.name,
                    label: it.label,
                    home: Some(home.path().into()),
                };
                own.extend(characters.into_iter().map(whose));
            }
        }
        let (here, elsewhere): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|it| it.home.as_deref() == Some(file.0.path()));
        let is_example = |name: &String| {
            let is_of_this_book =
                |it: &&Candidate| it.home.as_ref().is_some_and(|home| home.starts_with(target.path()));
            !here.iter().chain(&elsewhere).filter(is_of_this_book).any(|it| it.name == *name)
        };
        let examples =
            known.into_iter().filter(is_example).map(|name| Candidate { label: label_of(&name), name, home: None });
        let examples = examples.collect_vec();
        Ok(json!({
            "target": target.path(),
            "title": declared(files, &first, false).pop().map(|book| book.label),
            "is_house_rule": is_house_rule(files, &first),
            "characters": here.into_iter().chain(examples).chain(elsewhere).collect_vec(),
        }))
    }

    /// The workspace, in which files show the numbers of this character.
    pub(super) fn workspace_for(&mut self, whose: Option<Whose>) -> &Workspace {
        let workspace = self.workspace();
        workspace.try_on(whose.map(|Whose { name, home, unit }| TriedCharacter { name, home, house_rules: unit }));
        workspace
    }
}
