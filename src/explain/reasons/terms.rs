//! Derives a term from its recorded evaluation. The record of a term has those of its parts in the order in which they
//! were computed, so the two are walked side by side.

use itertools::Itertools;

use super::{
    Reasoner,
    chances::chance_that,
    conditions::Instead,
    derivation::{Condition, Derivation, Form, Item, MOST_NESTED, Piece, Scope, Shared, TOO_LONG, is_nothing},
    lists::in_the_order_of,
    wording::name_in_words,
};
use crate::{
    eval::{Frame, Provenance, Trace},
    limit::Limit,
    program::{Datum, Setting, Term, TermKind},
};

/// How many terms one explanation derives. Past that, each says that it takes too many steps.
const MOST_DERIVED: usize = 1_000_000;

/// The records of a term's parts that are still to be derived.
pub(super) type Parts<'t> = std::slice::Iter<'t, Trace>;

impl Reasoner<'_, '_> {
    /// Runs a term with the recorder, and derives it.
    pub(super) fn run(&mut self, term: &Term, frame: Frame, locals: &[Datum], scope: &mut Scope) -> Shared {
        let trace = self.evaluator.traced_in_full(term, frame, locals);
        self.derive(term, &trace, scope)
    }

    /// Notes that a formula which has a value met a limit when it was run again.
    pub(super) fn note_failed_rerun(&mut self) {
        let is_character = self.evaluator.has_run_out_of_work();
        self.limit.get_or_insert(if is_character { Limit::CharacterWork } else { Limit::ValueWork });
    }

    /// Derives the next of these parts, which is the record of `term`.
    pub(super) fn next(&mut self, term: &Term, parts: &mut Parts, scope: &mut Scope) -> Option<Shared> {
        parts.next().map(|trace| self.derive(term, trace, scope))
    }

    /// Derives as many of these parts as there are terms.
    pub(super) fn each(&mut self, terms: &[Term], parts: &mut Parts, scope: &mut Scope) -> Option<Vec<Shared>> {
        terms.iter().map(|term| self.next(term, parts, scope)).collect()
    }

    fn derive(&mut self, term: &Term, trace: &Trace, scope: &mut Scope) -> Shared {
        self.derived += 1;
        if trace.is_cut_short || self.derived > MOST_DERIVED || self.nesting > MOST_NESTED {
            return made(Form::Described(TOO_LONG.into(), Vec::new()), trace, scope);
        }
        self.nesting += 1;
        let locals = scope.locals.len();
        let derived = crate::stack::deeper(|| match self.read(trace, scope) {
            Some(read) => Some(self.with_its_owner(read, term, trace, scope)),
            None if trace.outcome.is_ok() => self.derive_by_kind(term, trace, scope),
            None => None,
        });
        scope.locals.truncate(locals);
        let derived = derived.unwrap_or_else(|| match self.by_what_it_reads("worked out from these", trace, scope) {
            derived if derived.parts().is_empty() && derived.value.is_ok() => {
                made(Form::Described(TOO_LONG.into(), Vec::new()), trace, scope)
            }
            derived => derived,
        });
        self.nesting -= 1;
        derived
    }

    /// Notes which value named the entry whose field is read, as `handling` does in `handling.multiplier`.
    fn with_its_owner(&mut self, read: Shared, term: &Term, trace: &Trace, scope: &Scope) -> Shared {
        let owner = match (&term.kind, trace.parts.first()) {
            (TermKind::Field(owner, _), Some(recorded)) => match owner.kind {
                TermKind::Local(position) => scope.locals.get(position).cloned(),
                _ => self.read(recorded, scope),
            },
            _ => None,
        };
        match owner.filter(|owner| owner.key().is_some() && read.key().is_some()) {
            Some(owner) => read.changed(|read| read.owner = Some(owner.bare())),
            None => read,
        }
    }

    fn derive_by_kind(&mut self, term: &Term, trace: &Trace, scope: &mut Scope) -> Option<Shared> {
        if let Some(words) = self.reading_of_the_dice(term, trace, scope) {
            return Some(self.by_what_it_reads(&words, trace, scope));
        }
        let (program, parts) = (self.evaluator.program, &mut trace.parts.iter());
        let form = match &term.kind {
            TermKind::OfCharacter(character, _) if trace.outcome == Ok(Datum::None) => {
                return self.next(character, parts, scope);
            }
            TermKind::Character(_) | TermKind::OfCharacter(..) => Form::Constant,
            TermKind::Constant(_) | TermKind::This | TermKind::Pick(..) | TermKind::RollOn(_) => Form::Constant,
            TermKind::Local(position) => return scope.locals.get(*position).cloned(),
            // What has no field to read is `none`, and so is the field.
            TermKind::Field(owner, _) | TermKind::Base(Some(owner), _) => return self.next(owner, parts, scope),
            TermKind::KindDefault(formula) => return self.next(&program[*formula].body.get()?.term, parts, scope),
            TermKind::Call(_, arguments) => return self.call(arguments, false, trace, scope),
            TermKind::Previous(arguments) => return self.call(arguments, true, trace, scope),
            TermKind::Lookup(_, keys) => return self.cell(keys, trace, scope),
            TermKind::Match(key, cases) => return self.row(key, cases, trace, scope),
            TermKind::Builtin(function, arguments) => return self.built_in(*function, arguments, trace, scope),
            TermKind::Chain(first, steps) => return self.chain(first, steps, trace, scope),
            TermKind::If(branches, otherwise) => return self.way_taken(branches, otherwise, parts, scope),
            TermKind::Given(body, settings) => return self.given(body, settings, parts, scope),
            TermKind::Before(body) => return self.next(body, parts, scope),
            TermKind::Index(list, position) => return self.indexed(list, position, trace, scope),
            TermKind::Let(value, body) => {
                let name = self.evaluator.sources.text(term.span).split([' ', '=', ':']).nth(1).and_then(name_in_words);
                let value = self.next(value, parts, scope)?;
                scope.locals.push(called(value, name));
                return self.next(body, parts, scope);
            }
            TermKind::All(kind) => Form::Described(format!("every {}", self.kind_in_words(*kind)), Vec::new()),
            TermKind::Taken(_) => Form::List(self.picks_taken(trace, scope)?),
            TermKind::List(items) => {
                let items = items.iter().map(|item| self.written_items(item, parts, scope));
                Form::List(items.collect::<Option<Vec<_>>>()?.concat())
            }
            TermKind::Repeat(..) | TermKind::Conditional(..) | TermKind::Keyed(..) => {
                Form::List(self.written_items(term, parts, scope)?)
            }
            TermKind::Comprehension(item, generators) if matches!(item.kind, TermKind::Keyed(..)) => {
                Form::List(in_the_order_of(self.turns(item, generators, parts, scope)?, trace)?)
            }
            TermKind::Comprehension(item, generators) => Form::List(self.turns(item, generators, parts, scope)?),
            TermKind::PerLevel(_) => Form::List(self.levels(trace, scope)?),
            TermKind::Text(pieces) => Form::Text(self.each(pieces, parts, scope)?),
            TermKind::Negate(_, operand) => match self.next(operand, parts, scope)? {
                _ if matches!(operand.kind, TermKind::Constant(_)) => Form::Constant,
                operand => Form::Sum(vec![Item { is_subtracted: true, ..Item::unnamed(operand) }]),
            },
            TermKind::Not(condition) => Form::Not(self.next(condition, parts, scope)?),
            TermKind::IsKind(value, kind) => {
                Form::Claim(self.next(value, parts, scope)?, crate::words::with_article(&self.kind_in_words(*kind)))
            }
            TermKind::Within(value, low, high, _) => {
                let value = self.next(value, parts, scope)?;
                let mut end = |end: &Option<Box<Term>>| {
                    let end = self.next(end.as_ref()?, parts, scope)?;
                    Some(self.words_for(&end))
                };
                let range = match (end(low), end(high)) {
                    (Some(low), Some(high)) => format!("between {low} and {high}"),
                    (Some(low), None) => format!("at least {low}"),
                    (None, high) => format!("at most {}", high?),
                };
                Form::Claim(value, range)
            }
            TermKind::Range(low, high) => {
                let (low, high) = (self.next(low, parts, scope)?, self.next(high, parts, scope)?);
                Form::phrase([Piece::Operand(low), Piece::Words(" to "), Piece::Operand(high)])
            }
            TermKind::Dice(count, sides, ..) => match self.next(count, parts, scope)? {
                count if count.is_fixed => Form::Constant,
                count => Form::phrase([Piece::Operand(count), Piece::Text(format!(" × 1d{sides}"))]),
            },
            TermKind::Chance(condition, generators) if generators.is_empty() => {
                chance_that(self.next(condition, parts, scope)?)
            }
            TermKind::Chance(body, generators) | TermKind::Roll(body, generators) => {
                return self.roll_by_roll(body, generators, trace, scope);
            }
            TermKind::Read(_) | TermKind::Base(None, _) | TermKind::Broken => return None,
        };
        Some(made(form, trace, scope))
    }

    /// A term of which only this is said: these words, and the values that it reads.
    pub(super) fn by_what_it_reads(&mut self, words: &str, trace: &Trace, scope: &Scope) -> Shared {
        let mut reads = Vec::new();
        self.collect_reads(trace, scope, &mut reads);
        let reads = reads
            .into_iter()
            .unique_by(|read| (read.key(), read.elsewhere.as_ref().map(|it| it.words.clone())))
            .collect();
        made(Form::Described(words.into(), reads), trace, scope)
    }

    fn collect_reads(&mut self, trace: &Trace, scope: &Scope, reads: &mut Vec<Shared>) {
        if let Some(read) = self.read(trace, scope).filter(|read| read.key().is_some() || read.elsewhere.is_some()) {
            return reads.push(read);
        }
        crate::stack::deeper(|| trace.parts.iter().for_each(|part| self.collect_reads(part, scope, reads)));
        if let Some(Provenance::Levels { .. }) = trace.provenance {
            let levels = self.levels(trace, &mut scope.clone()).unwrap_or_default();
            reads.extend(levels.into_iter().map(|level| level.derivation).find(|level| level.value.is_err()));
        }
    }

    /// The branch of an `if` that was taken, under the tests that led to it.
    fn way_taken(
        &mut self,
        branches: &[(Term, Term)],
        otherwise: &Term,
        parts: &mut Parts,
        scope: &mut Scope,
    ) -> Option<Shared> {
        let (mut tests, mut way) = (Vec::new(), otherwise);
        for (condition, value) in branches {
            let test = self.next(condition, parts, scope).filter(|test| matches!(test.value, Ok(Datum::Bool(_))))?;
            let holds = test.holds();
            tests.push((test, if holds { otherwise } else { value }));
            if holds {
                way = value;
                break;
            }
        }
        let taken = self.next(way, parts, scope)?;
        let is_constant = matches!(taken.form, Form::Constant) && !matches!(way.kind, TermKind::Local(_));
        // A test that only picks the wording of a text, or lets a parameter through as it is, explains nothing.
        let is_dressing = matches!(taken.form, Form::Text(_)) || matches!(way.kind, TermKind::Local(_));
        let conditions = tests.into_iter().map(|(test, other_way)| {
            let is_routine = is_dressing || (!is_constant && self.goes_without_saying(&test, instead(other_way)));
            Condition::Test { test, is_routine }
        });
        Some(taken.under(conditions.collect()))
    }

    fn given(&mut self, body: &Term, settings: &[Setting], parts: &mut Parts, scope: &mut Scope) -> Option<Shared> {
        let mut suppositions = Vec::new();
        for setting in settings {
            let pick = setting.entry.as_ref().and_then(|_| parts.next()?.outcome.as_ref().ok()?.pick());
            suppositions.push(match parts.next()?.outcome.as_ref().ok()? {
                Datum::Bool(truth) => self.flag_in_words(setting.input, pick, *truth),
                value => format!("{} is {}", self.label_of(setting.input, pick), self.value_in_words(value)),
            });
        }
        let remark = Condition::Remark(format!("supposing that {}", suppositions.join(" and ")));
        Some(self.next(body, parts, scope)?.under(vec![remark]))
    }
}

/// The derivation of a recorded term that has this form.
pub(super) fn made(form: Form, trace: &Trace, scope: &Scope) -> Shared {
    Derivation::new(trace.outcome.clone(), form, trace.span, scope.house_rule)
}

/// A derivation with the name that a formula gives it, unless it has a better one.
pub(super) fn called(derivation: Shared, name: Option<String>) -> Shared {
    if name.is_none() || derivation.telling_name().is_some() || derivation.key().is_some() {
        return derivation;
    }
    derivation.changed(|copy| copy.name = name)
}

/// What the way that was not taken would have given.
fn instead(term: &Term) -> Instead {
    match &term.kind {
        TermKind::Constant(Datum::Int(0)) => Instead::Zero,
        TermKind::Constant(value) if is_nothing(value) => Instead::NoValue,
        TermKind::List(items) if items.is_empty() => Instead::NoValue,
        _ => Instead::Something,
    }
}
