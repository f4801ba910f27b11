//! Looks around a mistake, for what the writer probably had in mind.

use itertools::Itertools;

use super::{Lower, names::Meaning};
use crate::{
    check::{
        finding::{Finding, LikelyCause, NameFinding, OtherSense, Sought, Suggestion},
        resolve::unknown_name,
    },
    program::{DefinitionId, KindId, Owner, Role},
    source::Span,
    syntax::{self, Expr, ExprKind, Name, TokenKind},
};

/// How many bytes of a formula are searched.
const LONGEST_SEARCHED: u32 = 400;

impl Lower<'_, '_> {
    /// A name in this span that means the sheet's value, although the entry has such a field too.
    pub(super) fn hidden_field(&self, span: Span) -> Option<LikelyCause> {
        if self.holder == Owner::Sheet || span.end - span.start > LONGEST_SEARCHED {
            return None;
        }
        let text = self.source(span);
        let tokens = syntax::tokens(text);
        tokens.iter().enumerate().find_map(|(at, token)| {
            let follows_dot = at > 0 && matches!(tokens[at - 1].kind, TokenKind::Dot | TokenKind::QuestionDot);
            let name = token.text(text);
            let (_, Meaning::Value(value)) = *self.meanings(name, None, None).first()? else { return None };
            let has_field = !self.program.nearest(self.book, &self.program.fields_named(self.holder, name)).is_empty();
            let place = Span { start: span.start + token.start, end: span.start + token.end, ..span };
            (has_field && !follows_dot && !self.is_local(name))
                .then_some(LikelyCause::HiddenField { name: place, value })
        })
    }

    /// The error for `max-hp` where there is a `max_hp`, or for `dex_mod` where there is a `Dex.mod`.
    pub(super) fn wrongly_joined(&self, name: &Name) -> Option<Finding> {
        let program = self.program;
        let after = self.checker.sources.file(name.span.file).text.get(name.span.range().end..)?;
        if let Some(rest) = after.strip_prefix('-') {
            let word = rest.split(|letter| !unicode_ident::is_xid_continue(letter)).next()?;
            let meant = format!("{}_{word}", name.text);
            let span = Span { end: name.span.end + 1 + word.len() as u32, ..name.span };
            let exists = self.is_local(&meant) || !self.meanings(&meant, None, None).is_empty();
            return exists.then(|| NameFinding::Hyphenated { meant }.at(span));
        }
        let (owner, field) = name.text.split_once('_')?;
        let entry = program.ids().find(|entry: &crate::program::EntryId| {
            let about = &program[*entry].about;
            about.name.eq_ignore_ascii_case(owner)
                && program.sees(self.book, about.book)
                && !program.fields_named(Owner::Entry(*entry), field).is_empty()
        })?;
        let meant = format!("{}.{field}", program[entry].about.name);
        Some(unknown_name(name, Sought::Anything, Suggestion::likely(meant)))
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
        let sense = match self.other_sense(&name.text) {
            field @ Some(OtherSense::Field { .. }) => field,
            other => self.owned_namesake(&name.text).map(OtherSense::Owned).or(other),
        };
        let rivals = if matches!(sense, Some(OtherSense::Owned(_))) { Vec::new() } else { names.clone() };
        let sought = Sought::Settable { settable: names.into_iter().map_into().collect(), sense };
        self.resolver().unknown(name, sought, rivals);
        self.broken = true;
        true
    }

    /// An input or a choice of a pick that has this name; or its choice of the kind with this name, if the sheet has none.
    fn owned_namesake(&self, name: &str) -> Option<DefinitionId> {
        let program = self.program;
        let fits = |id: &DefinitionId| {
            let it = &program[*id];
            let taken = it.choice().and(it.ty().innermost().kind());
            matches!(it.owner, Owner::Kind(_) | Owner::Entry(_))
                && matches!(it.role, Role::Input | Role::Choice(_))
                && program.sees(self.book, it.about.book)
                && (it.about.name == name
                    || taken
                        .is_some_and(|kind| program[kind].about.name == name && self.choices_taking(kind).is_empty()))
        };
        self.checker.report.worth_suggesting().then(|| program.ids().find(fits))?
    }

    /// Whether this is an entry's name, with or without arguments.
    pub(super) fn names_a_pick(&self, written: &Expr) -> bool {
        let (written, is_call) =
            if let ExprKind::Call { callee, .. } = &written.kind { (&**callee, true) } else { (written, false) };
        let ExprKind::Name(name) = &written.kind else { return false };
        let is_function =
            super::built_in::is_built_in_function(name) || !self.program.names.functions.get(name).is_empty();
        !(self.is_local(name) || is_call && is_function)
            && matches!(self.meanings(name, None, None).first(), Some((_, Meaning::Entry(_))))
    }

    /// The choices that take entries of this kind.
    pub(super) fn choices_taking(&self, kind: KindId) -> Vec<DefinitionId> {
        let program = self.program;
        let takes_it = |id: &DefinitionId| {
            let taken = program[*id].choice().and_then(|_| program[*id].ty().innermost().kind());
            taken.is_some_and(|taken| program.descends(kind, taken)) && program.sees(self.book, program[*id].about.book)
        };
        program.sheet_values().filter(takes_it).collect()
    }
}
