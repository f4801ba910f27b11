//! The sentences about other characters.

use super::Wording;
use crate::{
    check::finding::CharacterFinding,
    diagnostic::{Code, Problem},
    program::Type,
    source::Span,
    suggest::{did_you_mean, listing},
};

impl Wording<'_> {
    pub(super) fn character(&self, span: Span, finding: &CharacterFinding) -> Problem {
        let program = self.program;
        match finding {
            CharacterFinding::NoSuchCharacter { name, suggestion } => {
                let problem = Problem::error(Code::UnknownName, span, format!("There is no character `{name}`"));
                match &suggestion.meant {
                    Some((meant, _)) => did_you_mean(problem, span, name, meant),
                    None => problem.help(format!(
                        "If it is in another file, say which: `{name} from \"{}.rules\"`.",
                        name.to_lowercase()
                    )),
                }
            }
            CharacterFinding::NoSuchMember { name, books, is_call, suggestion } => {
                let what = if *is_call { "function" } else { "value or entry" };
                let whose = program.type_in_words(&Type::Character(books.clone()));
                let problem =
                    Problem::error(Code::UnknownField, span, format!("There is no {what} `{name}` for {whose}"));
                match &suggestion.meant {
                    Some((meant, _)) => did_you_mean(problem, span, name, meant),
                    None => problem.help(
                        "After a character's dot come `name`, and the values, entries and functions of the book in its \
                         type. `character(BOOK)` names another book.",
                    ),
                }
            }
            CharacterFinding::FunctionWithoutArguments { name } => {
                Problem::error(Code::UnknownField, span, format!("`{name}` is a function, and needs its parentheses"))
                    .help(format!("Write `{name}(…)`."))
            }
            CharacterFinding::SeveralEntries { name, entries } => {
                let in_full =
                    entries.iter().map(|entry| format!("{}::{name}", program[program[*entry].kind].about.name));
                Problem::error(Code::AmbiguousName, span, format!("Several kinds have an entry `{name}`"))
                    .help(format!("After the dot, write {}.", listing(in_full, "or")))
            }
            CharacterFinding::TypeUnknown(id) => {
                let (name, book) = (&program[*id].about.name, &program[program[*id].about.book].about.name);
                Problem::error(Code::NeedsType, span, format!("The type of `{name}` in the book `{book}` is not known"))
                    .help(format!(
                        "Write its type there, as in `{name}: Int = …`. If that book has an error, `rules check` on it \
                         shows that."
                    ))
            }
            CharacterFinding::LacksBook { book, has } => {
                let message = format!("This character does not use the book `{}`", program[*book].about.name);
                Problem::error(Code::TypeMismatch, span, message)
                    .note(format!("this is {}", program.type_in_words(&Type::Character(has.clone()))))
                    .help("`character` alone asks for the book in which it stands, and `character(BOOK)` for another.")
            }
            CharacterFinding::Changed => {
                Problem::error(Code::NotAllowed, span, "Another character can be read, but not changed")
                    .help("Effects, lines and actions change only their own sheet. Let the other sheet read this one.")
            }
            CharacterFinding::Taken => foreign_pick_problem(span),
            CharacterFinding::NotLoaded { name } => {
                Problem::error(Code::UnknownName, span, format!("`{name}` is not loaded with this character"))
                    .help("Name it in the character's file. A path starts from that file's folder.")
            }
        }
    }
}

/// The error for another character's pick where only one of this sheet will do.
pub(crate) fn foreign_pick_problem(span: Span) -> Problem {
    Problem::error(Code::NotAllowed, span, "This pick is another character's, so it can only be read here")
        .note("it cannot be chosen, granted, set or aimed at")
        .help("Find this sheet's own, as in `[e for e in all(kind) if e == other.pick]`.")
}
