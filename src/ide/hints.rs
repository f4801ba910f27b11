//! The value of each formula, to be shown beside it.

use std::ops::Range;

use super::{
    Workspace,
    analysis::Document,
    numbers::{Numbers, figure, holder_of},
};
use crate::{
    Depth, Explanation,
    program::{DefinitionId, EntryId, Expectation, Owner, Symbol, Type},
    source::{Origin, Span},
    syntax::{Expr, ExprKind, Item, ItemKind, Member, MemberKind, Name, Role, ValueDecl},
};

/// A few words to show within a line.
pub(crate) struct Hint {
    pub offset: usize,
    pub text: String,
    /// Whose number it is, and why there is none.
    pub tooltip: String,
}

/// How many picks a formula of a kind is shown for.
const SAMPLES: usize = 3;

impl Workspace {
    /// The hints within these bytes of a file.
    pub fn hints(&self, file: &Origin, range: Range<usize>) -> Vec<Hint> {
        let Some((document, numbers)) = self.with_numbers(file) else { return Vec::new() };
        let is_broken = |formula: &&crate::program::Formula| formula.body.get().is_none_or(|body| body.broken);
        let broken = document.program().formulas.iter().filter(is_broken).map(|formula| formula.span).collect();
        let mut hinter = Hinter { document: &document, numbers, range, broken, hints: Vec::new() };
        document.items().iter().for_each(|item| hinter.item(item));
        hinter.hints
    }
}

struct Hinter<'a> {
    document: &'a Document,
    numbers: Numbers,
    range: Range<usize>,
    /// The formulas that have an error, and so no hint.
    broken: rustc_hash::FxHashSet<Span>,
    hints: Vec<Hint>,
}

impl Hinter<'_> {
    fn item(&mut self, item: &Item) {
        if item.span.range().end < self.range.start || self.range.end < item.span.range().start {
            return;
        }
        let holder = holder_of(self.document, item);
        match &item.kind {
            ItemKind::Value(_, value) => self.value(value, holder),
            ItemKind::Kind(_, kind) => kind.body.iter().for_each(|member| self.member(member, holder)),
            ItemKind::Entry(_, entry) => entry.body.iter().for_each(|member| self.member(member, holder)),
            ItemKind::Choice(_, choice) => choice.body.iter().for_each(|member| _ = self.budget(&choice.name, member)),
            ItemKind::Test { title, .. } => _ = self.expectations(title.span),
            _ => {}
        }
    }

    fn member(&mut self, member: &Member, holder: Owner) {
        match (&member.kind, holder) {
            (MemberKind::Value(value), _) => self.value(value, holder),
            (MemberKind::Effect(effect), Owner::Entry(entry)) if self.is_wanted(&effect.amount) => {
                self.amount(member.span, effect.amount.span, entry);
            }
            _ => {}
        }
    }

    fn value(&mut self, value: &ValueDecl, holder: Owner) {
        let is_computed = matches!(value.role, Role::Formula | Role::Let);
        let Some(formula) = value.formula.as_ref().filter(|formula| is_computed && self.is_wanted(formula)) else {
            return;
        };
        let (Some(id), span) = (self.definition(&value.name), value.name.span) else { return };
        let pick = match holder {
            Owner::Kind(_) if is_literal(formula) => return,
            Owner::Kind(kind) => {
                let samples = self.numbers.samples(span, kind, id, SAMPLES);
                return samples.into_iter().for_each(|samples| self.add(formula.span, samples, None));
            }
            Owner::Entry(entry) => Some(self.numbers.pick_of(span, entry)),
            _ if self.document.program()[id].owner != Owner::Sheet => return,
            _ => None,
        };
        let (program, result) = (self.document.program(), self.numbers.read(span, pick, id));
        if program.formula_for(id, holder).is_some_and(|(_, counting)| program[counting].span != formula.span) {
            self.add(formula.span, format!("amended to {}", figure(result.value.as_ref())), Some(&result));
        } else if !is_literal(formula) || result.base.is_some() && result.base != result.value {
            self.add_result(formula.span, &result);
        }
    }

    fn budget(&mut self, choice: &Name, member: &Member) -> Option<()> {
        let MemberKind::Value(ValueDecl { name, formula: Some(formula), .. }) = &member.kind else { return None };
        let budget = self.document.program()[self.definition(choice)?].choice()?.budget;
        (name.text == "budget" && self.is_wanted(formula)).then(|| {
            let result = self.numbers.read(name.span, None, budget);
            self.add_result(formula.span, &result);
        })
    }

    /// The amount of an effect, unless it stands in a `for` block or is a constant.
    fn amount(&mut self, statement: Span, written: Span, entry: EntryId) {
        let program = self.document.program();
        let mut effects = program[entry].effects.iter().map(|effect| &program[*effect]);
        let effect = effects.find(|effect| statement.contains(effect.amount.span));
        if let Some(effect) = effect.filter(|effect| !effect.amount.is_plain_constant()) {
            let pick = self.numbers.pick_of(written, entry);
            let result = self.numbers.explain(&effect.amount, &Type::Invalid, Some(pick), Depth::Levels(0));
            self.add(written, format!("= {}", figure(result.value.as_ref())), Some(&result));
        }
    }

    /// Whether each `expect` of a test holds, and if not what the left side of its comparison is.
    fn expectations(&mut self, title: Span) -> Option<()> {
        let test = self.document.program().tests.iter().find(|test| test.span == title)?;
        let failures = self.document.analysis.rulebook.run(test);
        let failure_at = |span: Span| {
            failures.iter().find(|failure| {
                let place = &failure.diagnostics[0].place;
                span.contains(self.document.span(place.range.clone()))
            })
        };
        // A failure at the title says that the test cannot run.
        failure_at(title).is_none().then_some(())?;
        // A `do` that fails stops the test.
        let goes_on =
            |(span, line): &&(Span, _)| !matches!(line, Expectation::Done { .. }) || failure_at(*span).is_none();
        let run = itertools::Itertools::take_while_inclusive(test.expectations.iter(), goes_on);
        let hints = run.filter(|(span, _)| self.shows(*span)).map(|(span, _)| {
            let failure = failure_at(*span);
            let text = match failure.map(|failure| &failure.explanation) {
                None => "✓".to_owned(),
                Some(None) => "✗".to_owned(),
                Some(Some(left)) => format!("✗ left side: {}", figure(left.value.as_ref())),
            };
            let tooltip = failure.map_or("This holds", |failure| &failure.diagnostics[0].message).to_owned();
            Hint { offset: span.range().end, text, tooltip }
        });
        let hints: Vec<_> = hints.collect();
        self.hints.extend(hints);
        Some(())
    }

    fn definition(&self, name: &Name) -> Option<DefinitionId> {
        let symbol = self.document.name_at(name.span.range().start)?.symbol()?;
        if let Symbol::Definition(id) = symbol { Some(id) } else { None }
    }

    fn shows(&self, span: Span) -> bool {
        (self.range.start..=self.range.end).contains(&span.range().end)
    }

    fn is_wanted(&self, formula: &Expr) -> bool {
        self.shows(formula.span) && !self.broken.contains(&formula.span) && !matches!(formula.kind, ExprKind::Invalid)
    }

    fn add_result(&mut self, formula: Span, result: &Explanation) {
        let value = figure(result.value.as_ref());
        let written = self.document.program().sources.text(formula);
        let text = match result.base.as_ref().map(|base| figure(Some(base))).filter(|base| *base != value) {
            Some(base) if base == written => format!("with effects {value}"),
            Some(base) => format!("= {base}, with effects {value}"),
            None if value == written || result.value.as_ref().is_some_and(|value| value.to_string() == written) => {
                return;
            }
            None => format!("= {value}"),
        };
        self.add(formula, text, Some(result));
    }

    fn add(&mut self, formula: Span, text: String, result: Option<&Explanation>) {
        let tooltip = match result.filter(|result| result.value.is_none()).and_then(|result| result.note.as_ref()) {
            Some(why) => format!("For {}: {why}", self.numbers.whose),
            None => format!("For {}", self.numbers.whose),
        };
        self.hints.push(Hint { offset: formula.range().end, text, tooltip });
    }
}

/// Whether a formula says its own value.
fn is_literal(formula: &Expr) -> bool {
    match &formula.kind {
        ExprKind::Int(_) | ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::None => true,
        ExprKind::Text(pieces) => pieces.iter().all(|piece| matches!(piece, crate::syntax::Piece::Plain(_))),
        ExprKind::Dice { count, .. } => count.as_deref().is_none_or(is_literal),
        ExprKind::Unary(_, operand) => is_literal(operand),
        ExprKind::List(items) => items.iter().all(is_literal),
        _ => false,
    }
}
