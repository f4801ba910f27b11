//! Finds the book of a `character(BOOK)`, and the file of a `NAME from BOOK`.

use std::sync::OnceLock;

use itertools::Itertools;
use smol_str::SmolStr;

use super::{Bundled, Loaded, Loading, book_folder, characters_in, is_rule_file};
use crate::{
    diagnostic::{Code, Problem},
    source::{Origin, Span},
    suggest,
    syntax::{ItemKind, Name, NamedBook, Text},
};

/// What tells one character from another, however it is reached.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CharacterName {
    pub file: Origin,
    pub name: SmolStr,
}

/// What a `character(BOOK)` or a `NAME from BOOK` leads to.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Named {
    /// The position of its load among all loads.
    pub load: usize,
    /// The first file of its unit.
    pub unit: Origin,
    pub character: Option<CharacterName>,
}

/// What tells one book from another, whoever loads it. A copy of a bundled book counts as that book.
pub(crate) fn book_key(name: Option<&str>, first_file: &Origin) -> Origin {
    static BUNDLED: OnceLock<Vec<String>> = OnceLock::new();
    match name.filter(|name| BUNDLED.get_or_init(Bundled::names).iter().any(|bundled| bundled == name)) {
        Some(name) => Origin::Bundled(name.into()),
        None => first_file.clone(),
    }
}

impl Loading<'_> {
    /// The first file of the book that stands in `character(…)` in the file `user`.
    pub fn book_of_type(&self, user: &Origin, book: &NamedBook) -> Result<Origin, Box<Problem>> {
        match book.is_path {
            true => self.book_at(user, &Text { text: book.text.clone(), span: book.span }),
            false => self.named_book(user, &book.text, book.span),
        }
    }

    /// The character that `name from book` means in the file `user`.
    pub fn character_from(&self, user: &Origin, name: &Name, book: &NamedBook) -> Result<CharacterName, Box<Problem>> {
        let place = self.place_of_characters(user, name, book)?;
        let (book_files, is_folder) = (self.book_files, self.book_files.is_folder(&place));
        let files = if is_folder { book_files.rule_files(&place, false) } else { vec![place.clone()] };
        let mentions = |file: &Origin, word: &str| {
            let bytes = book_files.read(file).unwrap_or_default();
            crate::text::composed(&String::from_utf8_lossy(&bytes)).contains(word)
        };
        let declares_it = |file: &&Origin| {
            (!is_folder || mentions(file, &name.text)) && characters_in(book_files, file).contains(&name.text)
        };
        let mut found = files.iter().filter(declares_it).collect_vec();
        let examples = book_files.inside(&place, "examples").ok().filter(|_| is_folder && found.len() > 1);
        let is_example = |file: &&Origin| examples.as_ref().is_some_and(|it| file.path().starts_with(it.path()));
        if found.iter().any(is_example) {
            found.retain(is_example);
        }
        let shown = if book.is_path { format!("\"{}\"", book.text) } else { format!("`{}`", book.text) };
        match found[..] {
            [file] => Ok(CharacterName { file: file.clone(), name: name.text.clone() }),
            [] => {
                let known = files.iter().filter(|file| mentions(file, "character"));
                let known = known.flat_map(|file| characters_in(book_files, file)).unique().collect_vec();
                Err(no_such_character(name, &shown, &known).into())
            }
            _ => {
                let message = format!("{shown} has several characters with the name `{}`", name.text);
                let files = suggest::listing(found.iter().map(|file| book_files.name(file)), "and");
                let help = format!("They are in {files}. After `from`, write the path of one of these files.");
                Err(Problem::error(Code::AmbiguousName, name.span, message).help(help).into())
            }
        }
    }

    /// The file or the folder that stands after `from`.
    fn place_of_characters(&self, user: &Origin, name: &Name, book: &NamedBook) -> Result<Origin, Box<Problem>> {
        if !book.is_path {
            let first = self.named_book(user, &book.text, book.span).map_err(|problem| {
                let has_field = |(whole, _): &(&str, &str)| self.named_book(user, whole, book.span).is_ok();
                match (&problem.fix, book.text.split_once('.').filter(has_field)) {
                    (None, Some((whole, rest))) => {
                        problem.help(format!("To read a value, write `({} from {whole}).{rest}`.", name.text)).into()
                    }
                    _ => problem,
                }
            })?;
            return Ok(book_folder(&first).unwrap_or(first));
        }
        match self.book_files.beside(user, &book.text) {
            Ok(place) if self.book_files.is_folder(&place) => Ok(place),
            Ok(place) if !is_rule_file(place.path()) => {
                let problem =
                    Problem::error(Code::File, book.span, "A character comes from a `.rules` file or a folder");
                Err(problem.into())
            }
            Ok(place) => self.book_of_type(user, book).map(|_| place),
            Err(_) => self.book_of_type(user, book),
        }
    }
}

fn no_such_character(name: &Name, place: &str, known: &[SmolStr]) -> Problem {
    let problem =
        Problem::error(Code::UnknownName, name.span, format!("There is no character `{}` in {place}", name.text));
    match (suggest::nearest(&name.text, known.iter().map(SmolStr::as_str)), known) {
        (Some(meant), _) => suggest::did_you_mean(problem, name.span, &name.text, meant),
        (None, []) => problem.help("It has no character at all, or none that can be read."),
        (None, [only]) => problem
            .help(format!("Its one character is `{only}`. If that is the new name, write it here too."))
            .likely_fix(name.span, only.as_str()),
        (None, _) => problem.help(suggest::there_are(known)),
    }
}

impl Loaded {
    /// What the books' own declarations name, as opposed to their characters and tests.
    pub fn named_in_rules(&self) -> impl Iterator<Item = (Span, Option<&Named>)> {
        let is_in_script = |span: Span| {
            let mut files =
                self.books.iter().enumerate().flat_map(|(at, book)| book.files.iter().map(move |it| (at, it)));
            files.find(|(_, (id, _))| *id == span.file).is_none_or(|(position, (_, file))| {
                let item = file.items.get(file.items.partition_point(|item| item.span.end < span.end));
                item.is_none_or(|item| matches!(item.kind, ItemKind::Character { .. } | ItemKind::Test { .. }))
                    || self.has_only_characters(position)
            })
        };
        self.named.iter().filter(move |(span, _)| !is_in_script(**span)).map(|(span, named)| (*span, named.as_ref()))
    }

    /// For each unit, whether it declares rules or is used by one that does. Formulas of books can name its characters.
    pub fn seen_by_rules(&self) -> Vec<bool> {
        let mut seen = (0..self.books.len()).map(|position| !self.has_only_characters(position)).collect_vec();
        for (position, book) in self.books.iter().enumerate().rev() {
            if seen[position] {
                book.uses.iter().for_each(|used| seen[*used] = true);
            }
        }
        seen
    }
}
