//! What a choice could take at a step, with each candidate's cost and what bars it.

use itertools::Itertools;

use super::{CharacterAtStep, ChoiceControl, EntryFacts, HeldPick};
use crate::{
    builder::{
        Builder,
        keys::{entry_key, entry_named, with_labels},
        options::Candidate,
    },
    diagnostic::Code,
    eval::Step,
    legality::Refusal,
    program::{DefinitionId, EntryId},
    value::Value,
};

/// A choice with every entry that it might take.
pub(crate) struct CandidateList {
    pub choice: ChoiceControl,
    /// Those with the fewest obstacles first.
    pub rows: Vec<CandidateRow>,
    /// Why there are no rows, if trying the candidates ran past a limit.
    pub unlisted: Option<String>,
}

/// One entry that a choice might take.
pub(crate) struct CandidateRow {
    /// What an edit calls the entry.
    pub key: String,
    pub label: String,
    /// The label of its kind, if that is narrower than the choice's.
    pub kind: Option<String>,
    /// The title of the house rule that declares it.
    pub house_rule: Option<String>,
    pub description: Option<String>,
    pub facts: EntryFacts,
    /// What the next copy costs, unless every candidate costs 1.
    pub cost: Option<Value>,
    /// How many copies the character has, through any choice or grant.
    pub copies: i64,
    /// Its picks that this choice holds.
    pub held: Vec<HeldPick>,
    /// Whether it is the one pick that the choice holds.
    pub is_current: bool,
    pub can_take: bool,
    /// Why it is barred. What is taken and only cannot be taken again has no reasons.
    pub reasons: Vec<String>,
    /// Whether its `max_copies` allows no further copy.
    pub is_at_most: bool,
    /// Whether a requirement bars one copy of it, and may yet allow several at once.
    pub may_need_several: bool,
    pub has_options: bool,
    /// Whether one of its options has no default.
    pub needs_options: bool,
}

impl CandidateRow {
    /// How many copies this step chose.
    pub fn own_copies(&self) -> usize {
        self.held.iter().map(|held| held.own).sum()
    }
}

impl Builder {
    /// The candidates of the choice with this key; nothing if it cannot be made at this step.
    pub fn candidates(&mut self, key: &str, step: Step) -> Option<CandidateList> {
        let (id, character) = (self.choice_at(key, step)?, &mut self.built.character);
        let (tried, subject) = (character.candidates_at(id, step), character.subject.clone());
        let mut at_step = CharacterAtStep::new(character.evaluator(), &subject, step);
        let (program, choice) = (at_step.evaluator.program, at_step.choice(id));
        let mut candidates = match tried {
            Ok(candidates) => candidates,
            Err(limit) => {
                return Some(CandidateList {
                    choice,
                    rows: Vec::new(),
                    unlisted: Some(with_labels(program, &limit.message)),
                });
            }
        };
        if candidates.iter().all(|(_, candidate)| matches!(candidate.cost, None | Some(Value::Int(1)))) {
            candidates.iter_mut().for_each(|(_, candidate)| candidate.cost = None);
        }
        candidates.retain(|(entry, _)| entry_named(program, &entry_key(program, *entry), None) == Some(*entry));
        let mut held =
            choice.held.iter().filter(|held| held.own + held.earlier > 0).cloned().into_group_map_by(|held| held.entry);
        let rows = candidates.into_iter().map(|(entry, candidate)| {
            let obstacles = candidate.reasons.iter().filter(|reason| reason.code != Code::OverBudget).count();
            let row = at_step.row(id, entry, candidate, held.remove(&entry).unwrap_or_default());
            (if row.own_copies() > 0 { 0 } else { obstacles }, row)
        });
        let rows = rows.sorted_by_key(|(obstacles, _)| *obstacles).map(|(_, row)| row).collect();
        Some(CandidateList { choice, rows, unlisted: None })
    }
}

impl CharacterAtStep<'_> {
    fn row(&mut self, choice: DefinitionId, entry: EntryId, candidate: Candidate, held: Vec<HeldPick>) -> CandidateRow {
        let program = self.evaluator.program;
        let (ty, about, kind) = (program[choice].ty(), &program[entry].about, program[entry].kind);
        let (is_list, has_options) = (ty.item().is_some(), !candidate.options.is_empty());
        let (is_current, is_own) = (!is_list && !held.is_empty() && !has_options, held.iter().any(|held| held.own > 0));
        let is_telling = |reason: &&Refusal| {
            !is_current && (!is_own || !matches!(reason.code, Code::TooManyCopies | Code::OverBudget))
        };
        let reasons = candidate.reasons.iter().filter(is_telling).collect_vec();
        let fails_a_requirement = reasons.iter().any(|reason| reason.code == Code::Requirement);
        CandidateRow {
            key: entry_key(program, entry),
            label: about.label(),
            kind: (Some(kind) != ty.kind()).then(|| program[kind].about.label()),
            house_rule: program[about.book].is_house_rule.then(|| program[about.book].about.label()),
            facts: self.facts(entry, None),
            copies: candidate.copies,
            held,
            is_current,
            can_take: candidate.available && !is_current,
            reasons: reasons.into_iter().map(in_one_line).collect(),
            is_at_most: candidate.reasons.iter().any(|reason| reason.code == Code::TooManyCopies),
            may_need_several: is_list && !has_options && fails_a_requirement && self.is_repeatable(entry),
            has_options,
            needs_options: candidate.options.iter().any(|option| option.required),
            description: candidate.description,
            cost: candidate.cost,
        }
    }
}

/// A reason as a sentence without code.
fn in_one_line(reason: &Refusal) -> String {
    let mut letters = reason.message.chars();
    let message = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>();
    let breaks = reason.breaks.as_ref().map(|other| format!("Would break {other}: ")).unwrap_or_default();
    let facts = reason.facts.as_ref().filter(|_| reason.quotes_condition).map(|facts| format!(" ({facts})"));
    format!("{breaks}{message}{}", facts.unwrap_or_default()).replace('`', "")
}
