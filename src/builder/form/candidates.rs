//! What a choice could take at a step, with each candidate's cost and what bars it.

use itertools::Itertools;

use super::{CharacterAtStep, ChoiceControl, EntryFacts, Filter, HeldPick, as_a_sentence};
use crate::{
    builder::{
        Builder, FormValue,
        keys::{InputOrChoice, entry_key, entry_named, with_labels},
        options::Candidate,
        values,
    },
    diagnostic::Code,
    eval::{NOW, Step, Style},
    legality::{Comparison, Refusal},
    number::Number,
    order::{Ordered, Reorder},
    program::{Datum, EntryId, Owner, PickId, Type},
    value::Value,
};

/// A choice with every entry that it might take.
pub(crate) struct CandidateList {
    pub choice: ChoiceControl,
    /// What this step has taken, and then the rest by their standing and their number of obstacles.
    pub rows: Vec<CandidateRow>,
    pub filters: Vec<Filter>,
    /// Why there are no rows, if trying the candidates ran past a limit.
    pub unlisted: Option<String>,
}

/// How near a candidate is to being taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// It can be taken, or this step has taken it.
    Legal,
    /// Only a budget is in the way.
    TooDear,
    /// A requirement or its `max_copies` is in the way, or it is granted anyway.
    Barred,
    /// It is not among what the choice offers.
    NotOffered,
}

/// One entry that a choice might take, or a pick with arguments that the character has.
pub(crate) struct CandidateRow {
    /// The entry's key; for a pick with arguments, that with `#` and the pick.
    pub key: String,
    /// What an edit calls it.
    pub pick: FormValue,
    pub label: String,
    /// The label of its kind, if that is narrower than the choice's.
    pub kind: Option<String>,
    /// The title of the house rule that declares it.
    pub house_rule: Option<String>,
    pub description: Option<String>,
    pub facts: EntryFacts,
    pub standing: Standing,
    /// What the next copy costs, in a choice that has costs; several in rising order if its options decide.
    pub costs: Vec<Number>,
    /// How many copies the character has, through any choice or grant.
    pub copies: i64,
    /// Its copies in this choice.
    pub held: Option<HeldPick>,
    /// Whether it is the one pick that the choice holds.
    pub is_current: bool,
    pub can_take: bool,
    /// Why it is barred. What is taken and only cannot be taken again has no reasons.
    pub reasons: Vec<String>,
    /// Whether its `max_copies` allows no further copy.
    pub is_at_most: bool,
    /// Whether a requirement bars one copy of it, and may yet allow several at once.
    pub may_need_several: bool,
    /// How many copies have to be taken at once, if a requirement asks for a number of them and nothing else does.
    pub least_copies: Option<u16>,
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
        let subject = character.subject.clone();
        let specific = CharacterAtStep::new(character.evaluator(), &subject, step).picks_with_arguments(id);
        let specific =
            if specific.is_empty() { Vec::new() } else { character.picks_tried_at(id.slot(), step, &specific) };
        let tried = character.candidates_at(id.slot(), step);
        let mut at_step = CharacterAtStep::new(character.evaluator(), &subject, step);
        let (program, choice) = (at_step.evaluator.program, at_step.choice(id));
        let mut candidates = match tried {
            Ok(candidates) => candidates,
            Err(limit) => {
                let unlisted = Some(with_labels(program, &limit.message));
                return Some(CandidateList { choice, rows: Vec::new(), filters: Vec::new(), unlisted });
            }
        };
        candidates
            .splice(..0, specific.into_iter().map(|pick| (at_step.evaluator.entry_of(pick.pick), pick)).collect_vec());
        candidates.reorder_by_key(|(entry, _)| *entry);
        candidates.retain(|(entry, _)| entry_named(program, &entry_key(program, *entry), None) == Some(*entry));
        let fields = at_step.plain_fields(&candidates.iter().map(|(entry, _)| *entry).collect_vec());
        let rows = candidates.into_iter().map(|(entry, candidate)| {
            let obstacles = candidate.reasons.iter().filter(|reason| reason.code != Code::OverBudget).count();
            let mut row = at_step.row(id, &choice, entry, candidate);
            if row.standing == Standing::NotOffered && !row.has_options {
                // There may be hundreds, and each would name all that is offered.
                (row.facts, row.reasons) = (EntryFacts::default(), vec!["Not on the list of this choice".into()]);
            } else if row.facts.figures.is_empty() && row.facts.sentences.is_empty() {
                row.facts.figures = at_step.stated_figures(&fields, entry);
            }
            let obstacles = if row.standing == Standing::Legal { 0 } else { obstacles };
            ((row.own_copies() == 0 && !row.is_current, row.standing, obstacles), (entry, row))
        });
        let (entries, rows): (Vec<_>, _) = rows.ordered_by_key(|(order, _)| *order).map(|(_, row)| row).unzip();
        Some(CandidateList { filters: at_step.filters(&fields, &entries), choice, rows, unlisted: None })
    }
}

impl CharacterAtStep<'_> {
    /// The picks with arguments that get a row of their own in a list: those that it holds, and those that the
    /// character has otherwise and may have more copies of.
    fn picks_with_arguments(&mut self, choice: InputOrChoice) -> Vec<PickId> {
        let (definition, world) = (&self.evaluator.program[choice.definition], self.world);
        let Some(kind) = definition.ty().item().and_then(Type::kind) else { return Vec::new() };
        let (span, own) = (definition.about.span, self.held_picks(choice));
        let held = self.evaluator.ask(world, span, |evaluator| evaluator.held(world, Owner::Kind(kind), span)).0;
        let mut picks = held.iter().flat_map(|held| held.iter()).map(|holding| holding.pick).collect_vec();
        picks.retain(|&pick| {
            let (entry, canonical) = (self.evaluator.entry_of(pick), values::canonical(&mut self.evaluator, pick));
            !values::given_arguments(&mut self.evaluator, pick).is_empty()
                && (own.iter().any(|own| own.canonical == canonical) || self.is_repeatable(entry))
        });
        picks
    }

    /// The label of what grants a pick, if that leaves no room for another copy.
    fn giver_of(&mut self, pick: PickId) -> Option<String> {
        let (entry, world) = (self.evaluator.entry_of(pick), self.world);
        let span = self.evaluator.program[entry].about.span;
        let grants = self.evaluator.ask(world, span, |evaluator| evaluator.granted(world, span)).0.ok()??;
        let giver = grants.granted_copies.iter().find(|granted| granted.canonical == pick)?.giver;
        (!self.is_repeatable(entry)).then(|| self.evaluator.brief(&Datum::Pick(giver), Style::Words))
    }

    fn row(
        &mut self,
        choice: InputOrChoice,
        control: &ChoiceControl,
        entry: EntryId,
        mut candidate: Candidate,
    ) -> CandidateRow {
        let (program, world) = (self.evaluator.program, self.world);
        let (ty, about, kind) = (program[choice.definition].ty(), &program[entry].about, program[entry].kind);
        let (is_list, has_options) = (ty.item().is_some(), !candidate.options.is_empty());
        let needs_options = candidate.options.iter().any(|option| option.required);
        let is_specific = candidate.pick != PickId::from(entry);
        let (pick, _) = self.evaluator.ask(world, about.span, |evaluator| evaluator.concrete(candidate.pick));
        let pick = values::canonical(&mut self.evaluator, pick.unwrap_or(candidate.pick));
        let held = control.held.iter().find(|held| held.canonical == pick && held.own + held.earlier > 0).cloned();
        if has_options && !needs_options {
            let (copies, _) = self.evaluator.ask(world, about.span, |this| this.copies(world, pick, about.span));
            candidate.copies = copies.unwrap_or(0);
        }
        let (is_current, is_own) = (!is_list && held.is_some() && !has_options, held.iter().any(|held| held.own > 0));
        let is_telling = |reason: &&Refusal| {
            !is_current && (!is_own || !matches!(reason.code, Code::TooManyCopies | Code::OverBudget))
        };
        let reasons = candidate.reasons.iter().filter(is_telling).collect_vec();
        let fails_a_requirement = reasons.iter().any(|reason| reason.code == Code::Requirement);
        let may_need_several = is_list && fails_a_requirement && self.is_repeatable(entry);
        let mut costs = if self.has_costs(choice) { costs(&candidate) } else { Vec::new() };
        let uses_something_up = match is_list {
            true => control.budget.is_some() && costs.iter().any(|cost| *cost > Number::from(0)),
            false => self.step != NOW,
        };
        let giver = (uses_something_up && held.is_none()).then(|| self.giver_of(pick)).flatten();
        let is_spent_later = is_list
            && control.budget.as_ref().zip(costs.first()).is_some_and(|(budget, cost)| {
                budget.spent_later > Number::from(0) && *cost > budget.left && candidate.available
            });
        let is_available = candidate.available && giver.is_none() && !is_spent_later;
        costs.retain(|cost| is_list || *cost != Number::from(1));
        let least_copies =
            least_copies(&candidate).filter(|_| may_need_several && self.requires_copies(choice.definition, entry));
        let price =
            least_copies.zip(costs.first()).and_then(|(copies, cost)| cost.multiply(&i64::from(copies).into()).ok());
        let is_too_dear = price.zip(control.budget.as_ref()).is_some_and(|(price, budget)| price > budget.left);
        let standing = match () {
            () if is_too_dear => Standing::TooDear,
            () if is_available || is_own || is_current || least_copies.is_some() => Standing::Legal,
            () if is_spent_later || candidate.only_costs_too_much() => Standing::TooDear,
            () if reasons.iter().any(|reason| reason.code == Code::NotAllowed) => Standing::NotOffered,
            () => Standing::Barred,
        };
        CandidateRow {
            standing,
            costs,
            least_copies,
            key: entry_key(program, entry) + &if is_specific { format!("#{}", candidate.name) } else { String::new() },
            pick: values::form_value(&mut self.evaluator, &Datum::Pick(pick)),
            label: if is_specific { candidate.label } else { about.label() },
            kind: (Some(kind) != ty.kind()).then(|| program[kind].about.label()),
            house_rule: program[about.book].is_house_rule.then(|| program[about.book].about.label()),
            facts: self.facts(entry, is_specific.then_some(Datum::Pick(pick))),
            copies: candidate.copies,
            held,
            is_current,
            can_take: (is_available && !is_current) || (least_copies.is_some() && !is_too_dear),
            reasons: (giver.map(|giver| format!("{giver} gives this already")).into_iter())
                .chain(reasons.into_iter().filter(|_| least_copies.is_none()).map(in_one_line))
                .chain((is_spent_later && !is_own).then(|| "Later levels have spent what this would cost".into()))
                .unique()
                .collect(),
            is_at_most: candidate.reasons.iter().any(|reason| reason.code == Code::TooManyCopies),
            may_need_several: may_need_several && !has_options && candidate.copies == 0,
            has_options,
            needs_options,
            description: candidate.description.filter(|_| !is_specific),
        }
    }
}

/// What the next copy of a candidate may cost.
fn costs(candidate: &Candidate) -> Vec<Number> {
    let picks = if candidate.picks.is_empty() { std::slice::from_ref(candidate) } else { &candidate.picks };
    picks.iter().filter_map(|pick| pick.price.clone()).ordered().dedup().collect()
}

/// How many copies would meet a candidate's requirements, if all that fails is a minimum for what counts its copies.
fn least_copies(candidate: &Candidate) -> Option<u16> {
    let needed = |reason: &Refusal| match reason.comparisons.as_slice() {
        [Comparison { has: Value::Int(has), operator, needs: Value::Int(needs), .. }]
            if operator == ">=" && *has == candidate.copies + 1 && reason.breaks.is_none() =>
        {
            u16::try_from(needs.checked_sub(candidate.copies)?).ok()
        }
        _ => None,
    };
    let unmet = candidate.reasons.iter().filter(|reason| reason.code != Code::OverBudget);
    unmet.map(needed).collect::<Option<Vec<_>>>()?.into_iter().max()
}

/// A reason as a sentence without code.
fn in_one_line(reason: &Refusal) -> String {
    let message = as_a_sentence(&reason.message);
    let breaks = reason.breaks.as_ref().map(|other| format!("Would break {other}: ")).unwrap_or_default();
    let facts = reason.facts.as_ref().filter(|_| reason.quotes_condition).map(|facts| format!(" ({facts})"));
    format!("{breaks}{message}{}", facts.unwrap_or_default()).replace('`', "")
}
