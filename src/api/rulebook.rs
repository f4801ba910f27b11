//! Loaded and checked books.

use std::sync::Arc;

use itertools::Itertools;
use smol_str::SmolStr;

use super::{Character, Error, ErrorKind};
use crate::{
    diagnostic::{Code, Diagnostic, Problem},
    order::Ordered,
    program::{BookId, CharacterId, Id, Program},
    source::{Origin, Sources, Span},
    suggest,
};

/// A target with all the books that it uses, checked. It is cheap to clone, and can be shared between threads.
#[derive(Clone, Debug)]
pub struct Rulebook(pub(crate) Arc<Checked>);

/// What a [`Rulebook`] holds.
#[derive(Debug)]
pub(crate) struct Checked {
    pub program: Program,
    diagnostics: Vec<Diagnostic>,
    /// The book of the target.
    pub root: BookId,
    /// The file or folder that the target names.
    named: Origin,
    is_whole_book: bool,
    /// The characters in examples that were not loaded.
    other_examples: Vec<SmolStr>,
}

impl Rulebook {
    pub(super) fn new(
        (program, problems): (Program, Vec<Problem>),
        root: usize,
        named: Origin,
        is_whole_book: bool,
        other_examples: Vec<SmolStr>,
    ) -> Self {
        let diagnostics = in_order(problems, &program.sources);
        Self(Arc::new(Checked { program, diagnostics, root: BookId::at(root), named, is_whole_book, other_examples }))
    }

    pub(crate) fn program(&self) -> &Program {
        &self.0.program
    }

    /// The user's files that were loaded, also for the characters that are named.
    #[cfg(feature = "app")]
    pub(crate) fn own_files(&self) -> std::collections::BTreeSet<&std::path::Path> {
        let programs = std::iter::once(self.program()).chain(&self.program().others.programs);
        let origins = programs.flat_map(|program| program.sources.iter()).map(|(_, file)| &file.origin);
        origins.filter(|origin| matches!(origin, Origin::Disk(_))).map(Origin::path).collect()
    }

    /// A problem in these books as a diagnostic.
    #[cfg(feature = "pages")]
    pub(crate) fn locate(&self, problem: &Problem) -> Diagnostic {
        problem.locate(&self.program().sources)
    }

    /// The errors and warnings that are found without computing any character.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// Those diagnostics, and then those of each of the target's own characters: what `rules check` reports.
    pub fn check(&self) -> Vec<Diagnostic> {
        let of_characters = self.own_characters().flat_map(|id| Character::new(self.clone(), Some(id)).diagnostics());
        self.diagnostics().iter().cloned().chain(of_characters).unique().collect()
    }

    /// The names of the characters of all loaded books.
    pub fn characters(&self) -> Vec<&str> {
        self.program().characters.iter().map(|character| character.about.name.as_str()).unique().collect()
    }

    /// The character with this name.
    ///
    /// # Errors
    /// There is none.
    pub fn character(&self, name: &str) -> Result<Character, Error> {
        let program = self.program();
        let nearest = program.nearest(program.top(), program.character_names.get(name));
        if let Some((_, id)) = nearest.iter().find(|(book, _)| *book == self.0.root).or(nearest.first()) {
            return Ok(Character::new(self.clone(), Some(*id)));
        }
        let known =
            self.characters().into_iter().chain(self.0.other_examples.iter().map(SmolStr::as_str)).collect_vec();
        let (sources, span) = Sources::of_typed("--character", name);
        let help = match suggest::nearest(name, known.iter().copied()) {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None if known.is_empty() => "These books have no character. `rules new character` starts one.".into(),
            None => {
                format!("There {} {}.", if known.len() == 1 { "is" } else { "are" }, suggest::listing(known, "and"))
            }
        };
        let problem = Problem::error(Code::UnknownName, span, format!("There is no character `{name}`")).help(help);
        let errors = self.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).cloned();
        Err(Error::new(ErrorKind::NotFound, errors.chain([problem.locate(&sources)])))
    }

    /// A character that has given and chosen nothing.
    pub fn blank_character(&self) -> Character {
        Character::new(self.clone(), None)
    }

    /// The one character of a target that is a file, or else a blank one.
    ///
    /// # Errors
    /// The file has several.
    pub fn default_character(&self) -> Result<Character, Error> {
        let own = self.own_characters().filter(|_| !self.0.is_whole_book).collect_vec();
        let [first, second, ..] = own[..] else { return Ok(Character::new(self.clone(), own.first().copied())) };
        let program = self.program();
        let names = suggest::listing(own.iter().map(|id| &program[*id].about.name), "and");
        let problem = Problem::error(
            Code::AmbiguousName,
            program[second].about.span,
            format!("This file has several characters: {names}"),
        );
        let problem = problem.help(format!("Say which: `--character {}`.", program[first].about.name));
        Err(Error::new(ErrorKind::Ambiguous, [problem.locate(&program.sources)]))
    }

    fn own_characters(&self) -> impl Iterator<Item = CharacterId> {
        self.program()
            .ids()
            .filter(|id: &CharacterId| self.is_own(self.program()[*id].about.book, self.program()[*id].about.span))
    }

    /// Whether a declaration stands in the target itself, and not in a book that it uses.
    pub(crate) fn is_own(&self, book: BookId, span: Span) -> bool {
        book == self.0.root && self.program().sources.file(span.file).origin.path().starts_with(self.0.named.path())
    }

    /// The title of the game, and then those of its house rules.
    pub fn titles(&self) -> Vec<String> {
        let titled = self.program().books.iter().filter(|book| book.about.span.start < book.about.span.end);
        titled.filter(|book| !book.about.name.starts_with("std.")).map(|book| book.about.label()).collect()
    }
}

/// The problems as diagnostics, by file and place, each once.
pub(super) fn in_order(problems: Vec<Problem>, sources: &Sources) -> Vec<Diagnostic> {
    problems.iter().unique().ordered_by_key(|problem| problem.span).map(|problem| problem.locate(sources)).collect()
}
