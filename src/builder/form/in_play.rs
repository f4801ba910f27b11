//! What a character has at present of the inputs and choices that belong to play.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CharacterAtStep, ChoiceControl, causes::causes};
use crate::{
    builder::{Builder, keys::InputOrChoice},
    eval::Style,
    order::Ordered,
    program::{Datum, DefinitionId, KindId, Owner, Part, Program, Shown, Term, TermKind, Type},
    sheet::{Cell, Piece, Position},
};

/// The inputs and choices of play, as they are *now*.
pub(in crate::builder) struct InPlay {
    /// The key and the label of each yes-or-no input that is set to yes.
    pub switched_on: Vec<(String, String)>,
    /// The choices of the sheet, each with whether it holds states, such as conditions, and not things, such as gear.
    pub choices: Vec<(ChoiceControl, bool)>,
    /// The labels of the picks that inputs name.
    pub named_picks: FxHashSet<String>,
}

impl Builder {
    /// The inputs and choices of play.
    pub(in crate::builder) fn in_play(&mut self) -> InPlay {
        let (step, character) = (self.step_of(None), &mut self.built.character);
        let subject = character.subject.clone();
        let mut at_step = CharacterAtStep::new(character.evaluator(), &subject, step);
        let (program, history) = (at_step.evaluator.program, at_step.evaluator.history);
        let (mut switched_on, mut named_picks) = (Vec::new(), FxHashSet::default());
        let inputs = history.inputs.keys().filter(|(id, _)| program[*id].in_play);
        for &(definition, whose) in inputs.ordered_by_key(|(id, whose)| (*id, whose.map(|pick| pick.0))) {
            let (target, evaluator) = (InputOrChoice { definition, whose }, &mut at_step.evaluator);
            match history.input(definition, whose, step, false).map(|set| &set.value) {
                Some(Ok(Datum::Bool(true))) => switched_on.push((target.key(evaluator), target.label(evaluator))),
                Some(Ok(value)) => {
                    let picks = value.items().iter().filter(|item| item.pick().is_some());
                    named_picks.extend(picks.map(|pick| evaluator.brief(pick, Style::Words)));
                }
                _ => {}
            }
        }
        let choices =
            program.choices().filter(|id| program[*id].in_play && program[*id].owner == Owner::Sheet).collect_vec();
        let states = choices.iter().filter(|id| is_had_or_not(program, **id));
        let states = states.map(|id| (*id, first_section_with(program, *id))).collect_vec();
        // What a book lists long after its first states, such as mounts, is not looked for in a fight.
        let first = states.iter().filter_map(|(_, section)| *section).min().unwrap_or(0);
        let holds_states =
            |id| states.iter().any(|(own, section)| *own == id && section.is_none_or(|at| at <= first + 1));
        let control = |id| (at_step.choice(InputOrChoice { definition: id, whose: None }), holds_states(id));
        InPlay { switched_on, choices: choices.into_iter().map(control).collect(), named_picks }
    }
}

/// The position of the first section with a table whose list names a choice, or what is taken of its kind.
fn first_section_with(program: &Program, choice: DefinitionId) -> Option<usize> {
    fn names(term: &Term, choice: DefinitionId, kind: Option<KindId>) -> bool {
        let mut found = matches!(term.kind, TermKind::Read(id) if id == choice)
            || matches!(term.kind, TermKind::Taken(taken) if Some(taken) == kind);
        term.for_each_part(|part, _| found = found || crate::stack::deeper(|| names(part, choice, kind)));
        found
    }
    let lists =
        |part: &Part| matches!(part, Part::Table(list, _) if names(&list.term, choice, program[choice].ty().kind()));
    program.sections.iter().position(|section| section.parts.iter().any(lists))
}

/// Whether a choice is of a kind whose entries a character either has or has not, but for a few.
fn is_had_or_not(program: &Program, choice: DefinitionId) -> bool {
    let entries = program[choice].ty().kind().map_or(&[][..], |kind| &program[kind].entries);
    let limit = |holder| program.formula_for(program.built_in.max_copies, holder).map(|(_, formula)| formula);
    let counted = entries.iter().filter(|id| limit(Owner::Entry(**id)) != program[program.built_in.max_copies].formula);
    2 * counted.count() < entries.len()
}

/// Tells how a cell follows from the inputs of play. It looks at each formula once.
pub(in crate::builder) struct CellsOfPlay<'a> {
    program: &'a Program,
    spendable: FxHashMap<*const Shown, bool>,
}

impl<'a> CellsOfPlay<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, spendable: FxHashMap::default() }
    }

    /// Whether the cell merely shows an input of play.
    pub fn is_input(&self, cell: &Cell) -> bool {
        self.shown(cell).and_then(|shown| shown.definition).is_some_and(|id| self.program[id].in_play)
    }

    /// Whether the cell is a number that play sets, or a value whose own formula reads one.
    pub fn is_spendable(&mut self, cell: &Cell) -> bool {
        let (Some(shown), program) = (self.shown(cell), self.program) else { return false };
        *self.spendable.entry(shown).or_insert_with(|| {
            causes(program, &shown.term, Owner::Sheet, None).iter().any(|cause| {
                let input = &program[cause.definition];
                let is_number = matches!(input.ty(), Type::Int | Type::Number);
                input.in_play && is_number && cause.depth <= 1 && !cause.is_through_effect
            })
        })
    }

    fn shown(&self, cell: &Cell) -> Option<&'a Shown> {
        let Position::Shown(section, part, Piece::Item(item), _) = &cell.position else { return None };
        let (Part::Values(items) | Part::Table(_, items)) = self.program[*section].parts.get(*part)?;
        items.get(*item)
    }
}
