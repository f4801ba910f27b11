//! The session of one character of a party. The party writes its file, and keeps its log.

use std::{path::Path, sync::Arc};

use super::Session;
use crate::{
    Diagnostic,
    builder::{Builder, PartyOptions},
    limit::Limit,
    web::live::Host,
};

/// Who looks at the sheet of one of a party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    GameMaster,
    /// Whoever has the character's link.
    Player,
}

impl Session {
    /// The session of the character with this name in this file, or the errors that keep it from being opened.
    pub(crate) fn of_a_party(
        host: Arc<dyn Host>,
        path: &Path,
        name: &str,
        options: &PartyOptions,
    ) -> Result<Self, Vec<Diagnostic>> {
        let files = host.files();
        // Loading the file by itself says why it cannot be read.
        let unread = || crate::Loader::new(&*files).load(path).map_or_else(|it| it.diagnostics, |it| it.check());
        let text = files.read(path, Limit::FileBytes.maximum() + 1).ok().and_then(|it| String::from_utf8(it).ok());
        let text = text.ok_or_else(unread)?;
        let builder = Builder::of_a_party(&*files, (path, text.clone()), name, options).map_err(|it| it.diagnostics)?;
        Ok(Self { role: Some(Role::Player), ..Self::of(host, files, builder, Some(text), "") })
    }

    /// Says who is asking from here on, and under which name her changes go.
    pub(crate) fn turn_to(&mut self, role: Role, author: &str) {
        self.role = Some(role);
        self.builder.sign_as(author);
        self.builder.explain_others(role == Role::GameMaster);
    }

    /// Whether Redo is offered. A player cannot make another's change again.
    pub(in crate::web::live) fn offers_redo(&self) -> bool {
        if self.role == Some(Role::Player) { self.builder.can_redo_own_change() } else { self.builder.can_redo() }
    }

    /// Whether it still is the character with this name, as this file has it.
    pub(crate) fn is_in_step_with(&self, path: &Path, name: &str) -> bool {
        !self.is_outdated && self.builder.path() == path && self.builder.shows(path, name)
    }

    /// The file's text and the one that is to replace it, if the character has changed.
    pub(crate) fn text_to_save(&self) -> Option<(&str, &str)> {
        self.saved.as_deref().map(|saved| (saved, self.builder.text())).filter(|(saved, text)| saved != text)
    }

    /// Says that the character's file has been written.
    pub(crate) fn note_as_saved(&mut self) {
        self.saved = Some(self.builder.text().into());
        self.watch_the_saved_file();
    }
}
