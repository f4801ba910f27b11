//! What the game master's screen shows of one character.

use itertools::Itertools;

use crate::{
    Action, Diagnostic,
    builder::{Builder, play::Glance},
};

/// A character at one moment.
pub(super) struct Card {
    /// That of its session.
    pub revision: u64,
    pub title: String,
    pub level: Option<u16>,
    /// Nothing if the character cannot be opened.
    pub glance: Option<Glance>,
    /// The actions that have a button on its sheet, and belong to no pick.
    pub actions: Vec<Action>,
    /// How many rules it breaks.
    pub problems: usize,
    /// The errors in its files.
    pub errors: Vec<Diagnostic>,
}

impl Card {
    /// The card of a character that is open.
    pub fn of(builder: &mut Builder, revision: u64) -> Self {
        let (glance, sheet, errors) = (builder.glance(), builder.sheet(), builder.file_errors().to_vec());
        let all = glance.actions.iter().chain(sheet.sections.iter().flat_map(|section| &section.actions));
        let actions = all.filter(|action| action.pick.is_none()).unique_by(|action| &action.name).cloned().collect();
        let problems = sheet.diagnostics.iter().filter(|it| it.is_error() && errors.is_empty()).count();
        Self {
            revision,
            title: sheet.title.clone(),
            level: sheet.level,
            glance: Some(glance),
            actions,
            problems,
            errors,
        }
    }

    /// The card of a character that is not open.
    pub fn closed(name: &str, errors: Vec<Diagnostic>) -> Self {
        Self { revision: 0, title: name.into(), level: None, glance: None, actions: Vec::new(), problems: 0, errors }
    }
}
