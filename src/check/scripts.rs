//! The bodies of characters and tests.

use std::sync::Arc;

use super::{
    Checker, Pending,
    declare::needs_levels,
    finding::{ConstantPlace, LevelUse, Sought, StatementFinding},
    follow_on::character_without_book,
    lower::Lower,
};
use crate::{
    program::{
        BookId, Expectation, Owner, Role, Script, ScriptLine, Setting, Symbol, Term, TermKind, Test, Type, When,
    },
    source::Span,
    syntax::{Change, Expr, ExprKind, Line, LineKind, Name},
};

/// A script in the making.
#[derive(Default)]
struct Draft {
    script: Script,
    /// The `expect` lines, if it is a test.
    expectations: Option<Vec<(Span, Expectation)>>,
}

impl<'a> Checker<'a> {
    pub(super) fn check_scripts(&mut self, pending: &Pending<'a>) -> (Vec<Script>, Vec<Test>) {
        let program = self.program;
        let characters = program.characters.iter().zip(&pending.characters);
        let scripts = characters
            .map(|(character, body)| match character_without_book(program, character, body) {
                Some(finding) => {
                    self.report.add(finding);
                    Script { broken: true, has_lost_lines: true, ..Script::default() }
                }
                None => self.draft(character.about.book, body, When::Outside, false).script,
            })
            .collect();
        let tests = pending.tests.iter().map(|test| {
            let reported = self.report.findings.len();
            let mut lower = self.lower(test.book, Owner::Sheet);
            let characters = &program.character_names;
            let character = test
                .character
                .map(|name| lower.resolver().require(characters, name, Symbol::Character, Sought::Character));
            let Draft { script, expectations } = self.draft(test.book, test.body, When::Outside, true);
            let broken = character == Some(None) || script.broken || self.has_error_since(reported);
            let (title, expectations) = (test.title.text.clone(), expectations.unwrap_or_default().into());
            Test {
                title,
                span: test.title.span,
                book: test.book,
                character: character.flatten(),
                script: Arc::new(script),
                expectations,
                broken,
            }
        });
        (scripts, tests.collect())
    }

    /// Checks lines that are added to a character.
    pub(super) fn typed_script(&mut self, lines: &[Line]) -> Script {
        self.draft(self.program.top(), lines, When::Latest, false).script
    }

    fn draft(&mut self, book: BookId, lines: &[Line], when: When, is_test: bool) -> Draft {
        let mut draft = Draft { expectations: is_test.then(Vec::new), ..Draft::default() };
        self.lower(book, Owner::Sheet).lines(lines, &when, &mut draft);
        draft
    }
}

impl Lower<'_, '_> {
    fn lines(&mut self, lines: &[Line], when: &When, draft: &mut Draft) {
        let is_block = matches!(when, When::Levels(_) | When::Now);
        for line in lines {
            self.broken = false;
            self.constant = Some(ConstantPlace::CharacterLine);
            match &line.kind {
                LineKind::Set { target, change, value } => {
                    if let Some(setting) = self.setting(target, *change, value) {
                        self.warn_if_shared(&setting, &draft.script.lets, target.span);
                        let lets = draft.script.lets.len();
                        draft.script.lines.push(ScriptLine {
                            span: line.span,
                            when: when.clone(),
                            change: *change,
                            setting,
                            lets,
                        });
                    } else {
                        draft.script.has_lost_lines = true;
                    }
                }
                LineKind::Let { name, value } => {
                    let typed = self.expression(value, None);
                    draft.script.lets.push(self.unless_broken(typed.term));
                    self.bind_name(name, typed.ty);
                }
                LineKind::Level { .. } | LineKind::Now(_) if is_block => {
                    self.fail(StatementFinding::NestedBlock.at(line.span));
                }
                LineKind::Level { head, first, last, body } => {
                    match needs_levels(self.program, *head, LevelUse::LevelBlock) {
                        Some(finding) => drop(self.fail(finding)),
                        None => draft.script.blocks.push((*head, *first..=*last)),
                    }
                    self.lines(body, &When::Levels(*first..=*last), draft);
                }
                LineKind::Now(body) => self.lines(body, &When::Now, draft),
                LineKind::Do { .. } | LineKind::ExpectSaid(_) | LineKind::ExpectRefused(_) => {
                    self.action_in_test(line, when, draft.script.lets.len(), draft.expectations.as_mut());
                }
                LineKind::Expect(word) if self.lacks_its_text(word) => {}
                LineKind::Expect(_)
                | LineKind::ExpectLegal
                | LineKind::ExpectIllegal(_)
                | LineKind::ExpectWarned(_)
                    if draft.expectations.is_none() =>
                {
                    self.fail(StatementFinding::ExpectOutsideTest.at(line.span));
                }
                LineKind::Expect(_)
                | LineKind::ExpectLegal
                | LineKind::ExpectIllegal(_)
                | LineKind::ExpectWarned(_)
                    if matches!(when, When::Levels(_)) =>
                {
                    self.fail(StatementFinding::ExpectInLevel.at(line.span));
                }
                LineKind::Expect(condition) => {
                    self.constant = None;
                    let condition = self.condition(condition);
                    let expectation = Expectation::Holds(self.unless_broken(condition), draft.script.lets.len());
                    draft.expect(line.span, expectation);
                }
                LineKind::ExpectLegal => draft.expect(line.span, Expectation::Legal),
                LineKind::ExpectIllegal(text) => draft.expect(line.span, Expectation::Illegal(text.clone())),
                LineKind::ExpectWarned(text) => draft.expect(line.span, Expectation::Warned(text.clone())),
                LineKind::Broken => (self.broken, self.has_met_do, draft.script.has_lost_lines) = (true, true, true),
            }
            draft.script.broken |= self.broken;
        }
    }

    pub(super) fn unless_broken(&mut self, term: Term) -> Term {
        if self.broken { self.broken_term(term.span) } else { term }
    }

    fn setting(&mut self, written: &Expr, change: Change, value: &Expr) -> Option<Setting> {
        if let ExprKind::Name(text) = &written.kind
            && self.sets_unknown_name(&Name { text: text.clone(), span: written.span })
        {
            return None;
        }
        let target = self.target(written, false)?;
        let definition = &self.program[target.definition];
        let refusal = match (&definition.role, change, target.ty.required()) {
            (Role::Input | Role::Choice(_), Change::Set, _)
            | (Role::Input | Role::Choice(_), _, Type::List(_) | Type::Invalid) => None,
            (Role::Input, _, Type::Int | Type::Number) if !target.ty.is_optional() => None,
            (Role::Input | Role::Choice(_), ..) => Some(StatementFinding::ChangesSingleValue),
            (Role::Level, ..) => Some(StatementFinding::SetsLevel),
            (Role::Option, ..) => Some(StatementFinding::SetsOption(target.definition)),
            _ => {
                let mut inputs = self.program.fields_of(definition.owner);
                inputs.retain(|field| matches!(self.program[*field].role, Role::Input | Role::Choice(_)));
                Some(StatementFinding::SetsComputed { inputs })
            }
        };
        if let Some(refusal) = refusal {
            self.fail(refusal.at(written.span));
            return None;
        }
        let value = self.one_or_many(value, if change == Change::Set { &target.ty } else { target.ty.required() });
        let value = if self.broken { self.sound_items(value, &target.ty) } else { value };
        Some(Setting { entry: target.entry.map(|(entry, _)| entry), input: target.definition, value })
    }

    /// What is left of a value with an error: the plain entries of a list, so that one typo does not lose them all.
    fn sound_items(&mut self, value: Term, ty: &Type) -> Term {
        let TermKind::List(items) = value.kind else { return self.broken_term(value.span) };
        let is_sound = |item: &Term| {
            let entry = match &item.kind {
                TermKind::Repeat(entry, times) if matches!(times.kind, TermKind::Constant(_)) => entry,
                _ => item,
            };
            entry
                .constant_entry()
                .zip(ty.item())
                .is_some_and(|(entry, ty)| self.program.serves(&self.program.entry_type(entry), ty))
        };
        let items = items.into_iter().filter(is_sound).chain([Term::new(value.span, TermKind::Broken)]);
        Term::new(value.span, TermKind::List(items.collect()))
    }
}

impl Draft {
    fn expect(&mut self, span: Span, expectation: Expectation) {
        self.expectations.get_or_insert_default().push((span, expectation));
    }
}
