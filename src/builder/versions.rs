//! The text of the character's file, with undo and redo.

use std::collections::VecDeque;

use super::Deed;
use crate::edit::CharacterText;

/// How many changes can be undone, and how many bytes their texts may take together.
const MOST_UNDONE: (usize, usize) = (1000, 16 << 20);

/// The file at one time.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Version {
    pub text: String,
    /// The character's name in that text.
    pub name: String,
}

impl Version {
    /// The character, to edit.
    pub fn character(&self) -> CharacterText<'_> {
        CharacterText { text: &self.text, name: &self.name }
    }
}

/// The current version, with those that undo and redo lead to.
pub(super) struct Versions {
    current: Version,
    /// Each with the change that followed it.
    earlier: VecDeque<(Version, Deed)>,
    /// Each with the change that led to it.
    later: Vec<(Version, Deed)>,
    /// Who is making changes at present. Undo and redo stop at those of anybody else.
    pub author: String,
}

impl Versions {
    /// A version with nothing to undo.
    pub fn new(current: Version) -> Self {
        Self { current, earlier: VecDeque::new(), later: Vec::new(), author: String::new() }
    }

    /// The version that is shown and edited.
    pub fn current(&self) -> &Version {
        &self.current
    }

    /// Says what the character turned out to be called in the current text.
    pub fn set_name(&mut self, name: &str) {
        self.current.name = name.into();
    }

    /// Whether there is a change to take back.
    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Whether there is an undone change to make again.
    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    /// The change that an undo would take back, and the one that a redo would make again.
    pub fn nearest_deeds(&self) -> [Option<&Deed>; 2] {
        [self.earlier.back(), self.later.last()].map(|step| step.map(|(_, deed)| deed))
    }

    /// Makes a change that can be undone.
    pub fn change_to(&mut self, version: Version, deed: Deed) {
        if version == self.current {
            return;
        }
        self.later.clear();
        let deed = Deed { author: self.author.clone(), ..deed };
        self.earlier.push_back((std::mem::replace(&mut self.current, version), deed));
        let bytes =
            |all: &VecDeque<(Version, Deed)>| all.iter().skip(1).map(|(version, _)| version.text.len()).sum::<usize>();
        while self.earlier.len() > MOST_UNDONE.0 || bytes(&self.earlier) > MOST_UNDONE.1 {
            self.earlier.pop_front();
        }
    }

    /// Takes the last change back, if there is one, and gives it.
    pub fn undo(&mut self) -> Option<Deed> {
        let (version, deed) = self.earlier.pop_back_if(|(_, deed)| deed.author == self.author)?;
        self.later.push((std::mem::replace(&mut self.current, version), deed.clone()));
        Some(deed)
    }

    /// Makes the last undone change again, if there is one, and gives it.
    pub fn redo(&mut self) -> Option<Deed> {
        let (version, deed) = self.later.pop_if(|(_, deed)| deed.author == self.author)?;
        self.earlier.push_back((std::mem::replace(&mut self.current, version), deed.clone()));
        Some(deed)
    }
}
