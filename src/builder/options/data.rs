//! What can be chosen, as plain data.

use serde::Serialize;

use crate::{
    diagnostic::Code,
    legality::Refusal,
    number::Number,
    program::{PickId, Type},
    value::Value,
};

/// A choice, and what it could take next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChoiceOptions {
    /// Its name; for a choice that a pick owns, after that pick: `Wizard.spellbook`.
    pub name: String,
    /// Its label.
    pub label: String,
    /// Its `##` lines.
    pub description: Option<String>,
    /// How many picks it holds.
    pub shape: ChoiceShape,
    /// Whether it starts afresh at every level.
    pub each_level: bool,
    /// The level at which the candidates are tried, in a book that has levels.
    pub level: Option<u16>,
    /// Whether they are tried in `now` instead, because the choice belongs to play or the character changes it there.
    pub now: bool,
    /// Whether it is made at each level and no level is left. It then has no candidates.
    pub finished: bool,
    /// What may be spent, if there is a budget and it is known.
    pub budget: Option<Value>,
    /// What is spent of it.
    pub spent: Option<Value>,
    /// What is left of it.
    pub left: Option<Value>,
    /// For an `each level` choice, the earlier levels whose budgets are not used up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unspent_levels: Vec<u16>,
    /// What it has taken, in order and with repeats; for an `each level` choice, at all levels.
    pub chosen: Vec<Value>,
    /// Every entry of its kind that is not banned, in declared order.
    pub candidates: Vec<Candidate>,
}

/// How many picks a choice holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChoiceShape {
    /// Exactly one. A new one takes the place of the old.
    Single,
    /// At most one.
    Optional,
    /// Any number.
    List,
}

impl ChoiceShape {
    /// The shape of a choice of this type.
    pub(crate) fn of(ty: &Type) -> Self {
        match ty {
            Type::List(_) => Self::List,
            Type::Optional(_) => Self::Optional,
            _ => Self::Single,
        }
    }
}

/// An entry or a pick, and whether a choice can take one more copy of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// As a formula writes it: `Dodge`, `WeaponFocus(Axes)`.
    pub name: String,
    /// As a sheet shows it.
    pub label: String,
    /// The entry's `##` lines.
    pub description: Option<String>,
    /// The name of the entry's kind.
    pub kind: String,
    /// How many copies the character has already, chosen or granted.
    pub copies: i64,
    /// What the next copy costs, if the choice has a budget and the cost is known. With `picks`, if all agree.
    pub cost: Option<Value>,
    /// Whether it can be taken; with `picks`, whether any of them can.
    pub available: bool,
    /// Why not. With `picks`: the reasons that all share, or else those of the one with the fewest.
    pub reasons: Vec<Refusal>,
    /// What the character has to give before all its requirements can be asked.
    pub waits_for: Vec<String>,
    /// The character's line that takes it, as [`crate::Character::set`] reads it.
    pub line: String,
    /// The arguments that the entry takes.
    pub options: Vec<EntryOption>,
    /// If it has options without a default and they allow few arguments: the entry with each of these. If they allow
    /// many, of which few are legal: the legal picks, or else the one with the fewest reasons.
    pub picks: Vec<Candidate>,
    #[serde(skip)]
    pub(crate) pick: PickId,
    /// What the next copy costs, also in a choice without a budget.
    #[serde(skip)]
    pub(crate) price: Option<Number>,
}

/// An `option` of an entry.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntryOption {
    /// Its name.
    pub name: String,
    /// Its label.
    pub label: String,
    /// Its type as it is written, such as `[enhancement]`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Whether it has no default.
    pub required: bool,
    /// Its default.
    pub default: Option<Value>,
    /// The values that it allows, if they can be listed; for a list, those of each item.
    pub allowed: Option<Vec<Value>>,
}

impl Candidate {
    /// Whether it cannot be taken, and could if its choice had more to spend.
    pub fn only_costs_too_much(&self) -> bool {
        let is_budget = |reason: &Refusal| reason.code == Code::OverBudget && reason.breaks.is_none();
        match self.picks.as_slice() {
            [] => !self.available && self.reasons.iter().all(is_budget),
            picks => !self.available && picks.iter().any(Self::only_costs_too_much),
        }
    }
}
