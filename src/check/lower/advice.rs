//! Advice that looks around a mistake, for what the writer probably had in mind.

use itertools::Itertools;

use super::{Lower, names::Meaning};
use crate::{
    diagnostic::{Code, Problem},
    program::{DefinitionId, KindId, Owner, Role},
    source::Span,
    suggest,
    syntax::{self, Name, TokenKind},
};

/// How many bytes of a formula are searched.
const LONGEST_SEARCHED: u32 = 400;

impl Lower<'_, '_> {
    /// Adds to an error of types that a name in it means the sheet's value, although the entry has such a field too.
    pub(super) fn with_hidden_field(&self, problem: Problem) -> Problem {
        let span = problem.span;
        let is_of_types = matches!(problem.code, Code::TypeMismatch | Code::NeedsRounding | Code::MaybeNone);
        if !is_of_types || self.holder == Owner::Sheet || span.end - span.start > LONGEST_SEARCHED {
            return problem;
        }
        let text = self.source(span);
        let tokens = syntax::tokens(text);
        let hidden = tokens.iter().enumerate().find_map(|(at, token)| {
            let follows_dot = at > 0 && matches!(tokens[at - 1].kind, TokenKind::Dot | TokenKind::QuestionDot);
            let name = token.text(text);
            let (_, Meaning::Value(value)) = *self.meanings(name, None, None).first()? else { return None };
            let has_field = !self.program.nearest(self.book, &self.program.fields_named(self.holder, name)).is_empty();
            (has_field && !follows_dot && !self.is_local(name)).then_some((token, name, value))
        });
        let Some((token, name, value)) = hidden else { return problem };
        let place = Span { start: span.start + token.start, end: span.start + token.end, ..span };
        problem
            .related(self.program[value].about.span, format!("a bare `{name}` means this, because its book is nearer"))
            .help(format!("For the field of that name, write `this.{name}`."))
            .likely_fix(place, format!("this.{name}"))
    }

    /// The error for `max-hp` where there is a `max_hp`, or for `dex_mod` where there is a `Dex.mod`.
    pub(super) fn wrongly_joined(&self, problem: &Problem, name: &Name) -> Option<Problem> {
        let program = self.program;
        let after = self.checker.sources.file(name.span.file).text.get(name.span.range().end..)?;
        if let Some(rest) = after.strip_prefix('-') {
            let word = rest.split(|letter| !unicode_ident::is_xid_continue(letter)).next()?;
            let meant = format!("{}_{word}", name.text);
            let span = Span { end: name.span.end + 1 + word.len() as u32, ..name.span };
            let help = format!("Did you mean `{meant}`? A `-` subtracts, and cannot be part of a name.");
            return (self.is_local(&meant) || !self.meanings(&meant, None, None).is_empty()).then(|| {
                let message = format!("Nothing is called `{}`", self.source(span));
                Problem::error(Code::UnknownName, span, message).help(help).likely_fix(span, meant)
            });
        }
        let (owner, field) = name.text.split_once('_')?;
        let entry = program.ids().find(|entry: &crate::program::EntryId| {
            let about = &program[*entry].about;
            about.name.eq_ignore_ascii_case(owner)
                && program.sees(self.book, about.book)
                && !program.fields_named(Owner::Entry(*entry), field).is_empty()
        })?;
        let meant = format!("{}.{field}", program[entry].about.name);
        Some(suggest::did_you_mean(problem.clone(), name.span, &name.text, &meant))
    }

    /// Reports a character's line that sets a name which nothing has, and says whether this is one.
    pub fn sets_unknown_name(&mut self, name: &Name) -> bool {
        let is_known = self.is_local(&name.text) || !self.meanings(&name.text, None, None).is_empty();
        if is_known || self.checker.report.is_cursor(name) {
            return false;
        }
        let program = self.program;
        let is_given = |id: &DefinitionId| matches!(program[*id].role, Role::Input | Role::Choice(_));
        let given = program.sheet_values().filter(is_given).map(|id| &program[id].about);
        let names = given.filter(|about| program.sees(self.book, about.book)).map(|about| &*about.name).collect_vec();
        let help = match self.other_sense(&name.text) {
            _ if name.text == "level" => "To give characters levels, add `levels 1..20` to the book.".to_owned(),
            Some(whose) if whose.contains("Say whose") => whose,
            _ if names.is_empty() => format!("To let characters give it, declare it: `input {}: Int`.", name.text),
            _ => format!("A character can set {}.", suggest::listing(&names, "and")),
        };
        let message = format!("There is no input or choice `{}`", name.text);
        self.resolver().unknown(Problem::error(Code::UnknownName, name.span, message).help(help), name, names);
        self.broken = true;
        true
    }

    /// Says what an entry is, and which choice takes entries of its kind.
    pub(super) fn where_it_belongs(&self, text: &str, kind: KindId) -> Option<String> {
        let program = self.program;
        let takes_it = |id: &DefinitionId| {
            let taken = program[*id].choice().and_then(|_| program[*id].ty().innermost().kind());
            taken.is_some_and(|taken| program.descends(kind, taken)) && program.sees(self.book, program[*id].about.book)
        };
        let choices = suggest::listing(program.sheet_values().filter(takes_it).map(|id| &program[id].about.name), "or");
        (!choices.is_empty() && self.constant.is_some()).then(|| format!("`{text}` can be chosen in {choices}."))
    }
}
