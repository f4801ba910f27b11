//! Values that have a label: where each starts, which effects on it are shown, and which only hand another on.

use std::rc::Rc;

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Condition, Derivation, Form, Scope, Shared, ValueKey},
    terms::made,
};
use crate::{
    eval::{Fault, Frame, Ledger, Outcome, Provenance, Start, Trace, at_step},
    explain::house_rules,
    program::{BookId, Role},
    source::Span,
};

/// A value is not looked through where that would give one line more conditions and rivals than this.
const MOST_NOTES: usize = 12;

/// The words for an input that the character leaves as it is.
pub(super) const BY_DEFAULT: &str = "by default";

/// How a value with a label came about.
pub(super) struct Account {
    /// Where it starts; nothing if an effect replaces that.
    pub start: Option<Shared>,
    pub ledger: Ledger,
    /// The positions of the ledger's lines that are worth showing.
    pub shown: Vec<usize>,
    /// Where its formula stands, or the line that sets it.
    pub span: Span,
    pub house_rule: Option<BookId>,
    /// Words for a value that the character gives or could give: "set by the character".
    pub origin: Option<String>,
}

impl Reasoner<'_, '_> {
    /// The derivation of a term that reads a value or asks whether a pick is taken.
    pub(super) fn read(&mut self, trace: &Trace, scope: &Scope) -> Option<Shared> {
        let form = match *trace.provenance.as_ref()? {
            Provenance::Value { world, definition, pick, base } => {
                let step = self.evaluator.step_of(world);
                let circumstance = if step == scope.step { String::new() } else { format!(" {}", at_step(step)) };
                match self.evaluator.program[definition].role {
                    Role::Name | Role::Entry => Form::Constant,
                    _ => Form::Named(ValueKey { world, definition, pick, base }, circumstance),
                }
            }
            Provenance::Has { world, pick } => Form::Has(world, pick),
            Provenance::Elsewhere(ref elsewhere) => return self.read_elsewhere(elsewhere, trace, scope),
            _ => return None,
        };
        Some(made(form, trace, scope))
    }

    /// The account of a value, which is known to be `value`.
    pub(super) fn account(&mut self, key: ValueKey, value: &Outcome) -> Rc<Account> {
        if let Some(known) = self.accounts.get(&key) {
            return known.clone();
        }
        let nesting = std::mem::take(&mut self.nesting);
        let account = Rc::new(crate::stack::deeper(|| self.work_out_account(key, value)));
        self.nesting = nesting;
        if value.is_ok() && account.start.as_ref().is_some_and(|start| start.value.is_err()) {
            self.note_failed_rerun();
        }
        self.accounts.insert(key, account.clone());
        account
    }

    fn work_out_account(&mut self, key: ValueKey, value: &Outcome) -> Account {
        let ValueKey { world, definition: id, pick, base } = key;
        let (program, definition) = (self.evaluator.program, &self.evaluator.program[id]);
        let (ledger, shown, house_rule, origin) = Default::default();
        let mut account = Account { start: None, ledger, shown, span: definition.about.span, house_rule, origin };
        let start = match definition.role {
            Role::Copies | Role::Option => Some((Start::History, value.clone())),
            Role::Value | Role::Budget if definition.effects().is_empty() => Some((Start::Formula, value.clone())),
            _ => {
                account.ledger = self.evaluator.ledger(world, id, pick, base);
                account.ledger.start.clone()
            }
        };
        let Some((start, outcome)) = start else {
            account.shown = self.effects_worth_showing(&account.ledger);
            return account;
        };
        let given = |account: &mut Account, words: &str| {
            account.origin = Some(words.into());
            Derivation::new(outcome.clone(), Form::Constant, account.span, None)
        };
        let start = match (start, program.formula_for(id, self.evaluator.holder_of(pick))) {
            (Start::Formula, Some((layer, formula))) => {
                account.span = program[formula].span;
                account.house_rule = house_rules::of_formula(self.evaluator, id, formula, pick);
                account.origin = matches!(definition.role, Role::Input).then(|| BY_DEFAULT.into());
                let mut scope = Scope::new(self.evaluator.step_of(world), account.house_rule);
                match program[formula].body.get().filter(|body| !body.broken) {
                    Some(body) => self.run(&body.term, Frame::of_layer(world, pick, id, layer), &[], &mut scope),
                    None => Derivation::new(Err(Fault::Broken), Form::Constant, account.span, None),
                }
            }
            (Start::Formula, None) if matches!(definition.role, Role::Input) => given(&mut account, "not given"),
            (Start::Formula, None) => Derivation::new(outcome, Form::Constant, account.span, None),
            (Start::Set(span), _) => {
                account.span = span;
                given(&mut account, "set by the character")
            }
            (Start::Given, _) => given(&mut account, "as supposed"),
            (Start::History, _) => self.start_in_history(key, outcome, &mut account),
        };
        account.start = Some(start);
        account.shown = self.effects_worth_showing(&account.ledger);
        account
    }

    /// The derivation of the formula of the value that `read` reads, unless effects change it.
    pub(super) fn formula_alone(&mut self, key: ValueKey, read: &Derivation) -> Option<Shared> {
        let account = self.account(key, &read.value);
        account
            .start
            .clone()
            .filter(|start| account.shown.is_empty() && read.value.is_ok() && start.value == read.value)
    }

    /// The derivation without what only hands a value on: a sum of one term, and a value that is just another.
    pub(super) fn plain(&mut self, derivation: &Shared) -> Shared {
        let inner = crate::stack::deeper(|| match &derivation.form {
            Form::Sum(items) => {
                let (counting, empty): (Vec<_>, Vec<_>) = items.iter().partition(|item| !item.derivation.is_nothing());
                let only = counting
                    .into_iter()
                    .exactly_one()
                    .ok()
                    .filter(|only| !only.is_subtracted && only.name.is_none())?;
                empty
                    .iter()
                    .all(|item| self.rivals_of_nothing(&item.derivation).is_empty())
                    .then(|| self.plain(&only.derivation))
            }
            Form::Named(key, circumstance) => {
                let other = self.value_handed_on(*key, derivation)?;

                Some(other.changed(|other| {
                    if let Form::Named(_, own) = &mut other.form
                        && own.is_empty()
                    {
                        own.clone_from(circumstance);
                    }
                    if let (None, Some(outer)) = (other.house_rule, derivation.house_rule) {
                        (other.house_rule, other.span) = (Some(outer), derivation.span);
                    }
                }))
            }
            _ => None,
        });
        inner.map_or_else(|| derivation.clone(), |inner| inner.in_place_of(derivation))
    }

    /// Like [`Self::plain`], but stops before it would gain rivals, for which its line has no room.
    pub(super) fn plain_without_rivals(&mut self, derivation: &Shared) -> Shared {
        let plain = self.plain(derivation);
        let is_new = plain.rivals.iter().filter(|rival| !rival.loser.is_nothing()).count() > derivation.rivals.len();
        if is_new && derivation.key().is_some() { derivation.clone() } else { plain }
    }

    /// The other value that a value only hands on, where that other's label says more.
    fn value_handed_on(&mut self, key: ValueKey, read: &Derivation) -> Option<Shared> {
        if let Some(known) = self.handed_on.get(&key) {
            return known.clone();
        }
        let program = self.evaluator.program;
        let formula = self.formula_alone(key, read).filter(|formula| other_name_for(key, formula).is_none());
        let other = formula.map(|formula| self.plain(&formula)).filter(|other| {
            let says_less = |inner: ValueKey| {
                inner.pick == key.pick
                    && key.pick.is_some()
                    && matches!(program[inner.definition].role, Role::Copies | Role::Input)
            };
            other.key().is_some_and(|inner| !says_less(inner))
                && !matches!(program[key.definition].role, Role::Input)
                && !other.conditions.iter().any(|condition| matches!(condition, Condition::Remark(_)))
                && other.conditions.len() + other.rivals.len() <= MOST_NOTES
        });
        self.handed_on.insert(key, other.clone());
        other
    }

    /// Whether this is an input or a choice, or only hands one on.
    pub(super) fn is_given_by_the_character(&mut self, derivation: &Shared) -> bool {
        let program = self.evaluator.program;
        let key = self.plain(derivation).key();
        key.is_some_and(|key| matches!(program[key.definition].role, Role::Input | Role::Choice(_)))
    }
}

/// The other field of the same pick that a field's formula merely reads, as `score = base` does.
pub(super) fn other_name_for(key: ValueKey, formula: &Shared) -> Option<ValueKey> {
    let is_plain = formula.conditions.is_empty() && formula.rivals.is_empty() && formula.house_rule.is_none();
    formula.key().filter(|inner| is_plain && key.pick.is_some() && (inner.pick, inner.world) == (key.pick, key.world))
}
