//! Finds the character again after another program has changed its file.

use std::path::PathBuf;

use itertools::Itertools;

use super::{Builder, Version, Versions};
use crate::{
    load::Files,
    source::Origin,
    syntax::{self, ItemKind},
};

/// What has become of a character in a new text of its file.
pub(crate) enum Whereabouts {
    /// The text has it under this name, as far as can be told.
    Here(String),
    /// Another file of its book has it.
    Elsewhere(PathBuf),
    /// It is gone. The text has the characters with these names.
    Gone(Vec<String>),
}

impl Builder {
    /// Where the character is if its file, which had the text `old`, has the text `new`. The one new name that has
    /// come with its going is taken for its own.
    pub fn whereabouts(&self, files: &dyn Files, old: &str, new: &str) -> Whereabouts {
        let ((declared, is_sound), name) = (declarations(new), self.name());
        let names = declared.into_iter().map(|(name, _)| name).collect_vec();
        if names.iter().any(|other| other == name) || !is_sound {
            return Whereabouts::Here(name.into());
        }
        let known = [old, &self.shown_text].into_iter().flat_map(|text| declarations(text).0).collect_vec();
        if let Ok(renamed) = names.iter().filter(|name| known.iter().all(|(old, _)| old != *name)).exactly_one() {
            return Whereabouts::Here(renamed.clone());
        }
        let loaded = self.source.load(files, &Version { text: new.into(), name: name.into() }).ok();
        match loaded.and_then(|character| Some(character.place()?.source.origin.clone())) {
            Some(Origin::Disk(path)) if path != self.source.path => Whereabouts::Elsewhere(path),
            _ => Whereabouts::Gone(names),
        }
    }

    /// Starts afresh with the character of this name in a text, with nothing to undo.
    pub fn restart_from(&mut self, files: &dyn Files, text: String, name: String) {
        self.versions = Versions::new(Version { text, name });
        self.reload(files);
    }

    /// Says that another file of the same book is now the character's.
    pub fn follow_to(&mut self, path: PathBuf) {
        self.source.path = path;
    }

    /// Another text of the file, with the character's declaration at its end.
    pub fn added_to(&self, text: &str) -> String {
        let own = declarations(self.text()).0.into_iter().find(|(name, _)| name == self.name());
        match own.filter(|_| !text.trim().is_empty()) {
            Some((_, declaration)) => format!("{}\n\n{}\n", text.trim_end(), declaration.trim_end()),
            None => self.text().into(),
        }
    }
}

/// The name and the text of each character that a text declares, and whether it is free of syntax errors.
fn declarations(text: &str) -> (Vec<(String, &str)>, bool) {
    let (file, errors) = syntax::parse_file(Default::default(), text);
    let characters = file.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Character { name, .. } => Some((text[name.span.range()].to_owned(), &text[item.span.range()])),
        _ => None,
    });
    (characters.collect(), errors.is_empty())
}
