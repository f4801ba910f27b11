//! The characters of a folder, for the commands that take all of them at once.

use std::path::Path;

use super::target::{TargetOptions, with_the_books};
use crate::{Character, Diagnostic, DiskFiles, Error, Files, Loader, api::Party};

/// The party that a target names, unless the options name one of its characters.
pub(super) fn of(target: &Path, options: &TargetOptions) -> Option<Party> {
    options.character.is_none().then(|| Party::in_folder(&DiskFiles::new(), target))?
}

/// Each member as the options describe it, with the name of its file. House rules reach those who play their game.
pub(super) fn characters(party: &Party, options: &TargetOptions) -> Vec<(String, Result<Character, Error>)> {
    let files = DiskFiles::new();
    let loader = options.with.iter().fold(Loader::new(&files), Loader::with).for_typed(&options.set).for_a_party();
    let load = |path: &Path, name: &str| {
        let rulebook = loader.load(path)?;
        let options = TargetOptions { character: Some(name.into()), ..options.clone() };
        options.character_of(&rulebook).map_err(|error| with_the_books(&rulebook, error))
    };
    party.members.iter().map(|member| (files.name(&member.path), load(&member.path, &member.name))).collect()
}

/// The result for one member, with the name of its file.
#[derive(serde::Serialize)]
pub(super) struct OfMember<T> {
    pub file: String,
    #[serde(flatten)]
    pub result: T,
}

/// The JSON document of a party.
#[derive(serde::Serialize)]
pub(super) struct OfParty<'a, T> {
    pub characters: &'a [OfMember<T>],
    pub diagnostics: &'a [Diagnostic],
}
