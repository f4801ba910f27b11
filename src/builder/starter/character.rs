//! The starter of a character, made from its book's own inputs and choices.

use std::sync::Arc;

use itertools::Itertools;

use super::samples::{entry_in_full, plain_entries, samples, written_value};
use crate::{
    api::{Character, Rulebook},
    builder::{
        form::amount,
        keys::InputOrChoice,
        options::names::{choice_named, open_choices},
        order::{self, Rank, Stage},
    },
    eval::ChoiceSlot,
    legality::{self, Finding, Messages},
    number::Number,
    order::{Ordered, Reorder},
    program::{DefinitionId, EntryId, Owner, Program, Type, When},
    text::{printable, shorten},
    words::one_line,
};

/// How many lines a starter has at most, unless its book needs more than that to be given.
const MOST_LINES: usize = 30;

/// How many inputs and choices that belong to play it names.
const MOST_OF_PLAY: usize = 3;

/// With so many inputs and choices, no further owned one is looked for.
const MOST_ITEMS: usize = 300;

/// How many letters a line with its remark has at most.
const LONGEST_LINE: usize = 110;

/// One input or choice.
struct Item {
    id: DefinitionId,
    stage: Stage,
    /// What stands left of `=`: its name, or one for each entry that has it.
    targets: Vec<String>,
    /// Whose `in` and default count.
    holder: Owner,
    /// The value that each target is set to, if it has to be given.
    given: Vec<String>,
}

/// The file of a character of level 1, about a screen long. What it must give is filled in, where it can be as the
/// book's `examples` have it. Each budget has its line, and other inputs and choices are in comments while there is
/// room.
pub(crate) fn character(
    rulebook: &Rulebook,
    examples: &mut [Character],
    declared: &str,
    use_line: &str,
    file: &str,
) -> String {
    let program = rulebook.program();
    let mut so_far = LinesSoFar { rulebook, lines: Vec::new(), errors: usize::MAX };
    so_far.try_lines(Vec::new());
    let mut items = items(program);
    items.iter_mut().for_each(|item| so_far.fill_in(item, examples));
    // What is given may bring choices of its own, and so may these.
    while let Some(mut owned) = so_far.next_owned(&items).filter(|_| items.len() < MOST_ITEMS) {
        so_far.fill_in(&mut owned, examples);
        items.push(owned);
    }
    items.reorder_by_key(|item| {
        Rank::of(program, item.id, if let Owner::Entry(entry) = item.holder { Some(entry) } else { None })
    });
    let mut character = so_far.character(&[]).unwrap_or_else(|| rulebook.blank_character());

    let has_levels = program.levels.is_some();
    let mut lines = items.iter().filter_map(|item| Some((item, item.line(&mut character)?))).collect_vec();
    let is_comment = |line: &str| line.starts_with('#');
    let frame = if has_levels { 13 } else { 6 };
    let needed: usize = lines.iter().filter(|(_, line)| !is_comment(line)).map(|(_, line)| line.lines().count()).sum();
    let mut room = 0..MOST_LINES.saturating_sub(frame + needed);
    let mut room_for_play = 0..MOST_OF_PLAY;
    lines.retain(|(item, line)| {
        !is_comment(line) || ((!program[item.id].in_play || room_for_play.next().is_some()) && room.next().is_some())
    });

    let part_of = |item: &Item| match () {
        () if !has_levels => 0,
        () if program[item.id].in_play => 2,
        () => usize::from(
            program[item.id].each_level
                || item.is_owned(program)
                || (matches!(item.stage, Stage::Budget | Stage::List) && !program[item.id].ty().is_optional()),
        ),
    };
    let [outside, first, today] = [0, 1, 2].map(|part| {
        lines.iter().filter(|(item, _)| part_of(item) == part).map(|(_, line)| format!("{line}\n")).join("")
    });
    let levels = match has_levels {
        true => format!(
            "\n# To gain a level, add a block like this with what happens there.\nlevel 1 {{\n{first}}}\n\n\
             # What is true only today goes here.\nnow {{\n{today}}}\n"
        ),
        false => String::new(),
    };
    let text = format!(
        "{use_line}\n\n\
         # `rules serve {file}` leads you through the rest in a browser.\n\
         # Or change the values here: `rules options {file}` lists what can be chosen.\n\
         character {declared} {{\n{outside}{levels}}}\n"
    );
    crate::format::format(file, &text).unwrap_or(text)
}

/// The scores, and the sheet's inputs and choices, in the book's order.
fn items(program: &Program) -> Vec<Item> {
    let scores = order::scores(program);
    let item = |(stage, id): (Stage, DefinitionId)| {
        let name = &program[id].about.name;
        let (targets, holder) = match scores.iter().find(|(score, _)| *score == id) {
            Some((_, entries)) => {
                let target = |entry: &EntryId| format!("{}.{name}", entry_in_full(program, *entry));
                (entries.iter().map(target).collect(), Owner::Entry(*entries.first()?))
            }
            None if program[id].owner == Owner::Sheet => (vec![name.to_string()], Owner::Sheet),
            None => return None,
        };
        Some(Item { id, stage, targets, holder, given: Vec::new() })
    };
    order::inputs_and_choices(program).into_iter().filter_map(item).collect()
}

/// The lines so far, and how many errors they leave.
struct LinesSoFar<'r> {
    rulebook: &'r Rulebook,
    lines: Vec<String>,
    errors: usize,
}

impl LinesSoFar<'_> {
    /// Gives an item the first value that brings no error, if it needs one or is a score.
    fn fill_in(&mut self, item: &mut Item, examples: &mut [Character]) {
        let program = self.rulebook.program();
        let (ty, has_default) = (program[item.id].ty(), program.formula_for(item.id, item.holder).is_some());
        if ty.is_optional() || ty.item().is_some() || program[item.id].in_play {
            return;
        }
        let values_of = |character: &mut Character| {
            item.targets.iter().map(|target| written_value(character, target)).collect::<Option<Vec<_>>>()
        };
        let as_in_examples = examples.iter_mut().filter_map(values_of).collect_vec();
        let commonest =
            as_in_examples.iter().ordered_by_key(|one| as_in_examples.iter().filter(|other| other != one).count());
        let candidates = match self.character(&[]) {
            Some(mut character) if has_default && (item.holder != Owner::Sheet || item.stage == Stage::Level) => {
                let of_scores = as_in_examples.iter().filter(|_| item.holder != Owner::Sheet);
                of_scores.cloned().chain(values_of(&mut character)).collect()
            }
            _ if has_default => Vec::new(),
            _ => (commonest.cloned())
                .chain(samples(program, ty).into_iter().map(|sample| vec![sample; item.targets.len()]))
                .collect(),
        };
        let lines = |values: &[String]| {
            item.targets.iter().zip(values).map(|(target, value)| format!("{target} = {value}")).collect()
        };
        item.given = candidates.into_iter().find(|values| self.try_lines(lines(values))).unwrap_or_default();
    }

    /// A choice of a pick that is taken so far, if one is not among the items yet.
    fn next_owned(&self, items: &[Item]) -> Option<Item> {
        let mut character = self.character(&[])?;
        let evaluator = &mut character.evaluator();
        open_choices(evaluator).into_iter().filter(|slot| slot.owner.is_some()).find_map(|slot| {
            let (targets, holder) = (vec![InputOrChoice::from(slot).code(evaluator)], evaluator.holder_of(slot.owner));
            let is_new = !items.iter().any(|item| item.targets == targets);
            is_new.then(|| Item {
                id: slot.choice,
                stage: Stage::of(evaluator.program, slot.choice),
                targets,
                holder,
                given: Vec::new(),
            })
        })
    }

    /// Keeps these lines, unless they make more errors.
    fn try_lines(&mut self, lines: Vec<String>) -> bool {
        let findings = self.character(&lines).map(|mut character| character.contents_and_findings(Messages::Skipped).1);
        let errors = findings.map(|all| all.into_iter().filter(Finding::is_error).count());
        let Some(errors) = errors.filter(|errors| *errors <= self.errors) else { return false };
        self.errors = errors;
        self.lines.extend(lines);
        true
    }

    fn character(&self, more: &[String]) -> Option<Character> {
        let mut character = self.rulebook.blank_character();
        let mut layer = character.layer_of("starter", &[&self.lines, more].concat()).ok()?;
        // As in the file, they hold at level 0 too, which a first class's requirements may ask about.
        Arc::get_mut(&mut layer.script)?.lines.iter_mut().for_each(|line| line.when = When::Outside);
        character.add_layer(layer);
        Some(character)
    }
}

impl Item {
    fn is_owned(&self, program: &Program) -> bool {
        self.holder != Owner::Sheet && program[self.id].choice().is_some()
    }

    /// Its line with a remark; as a comment, unless it is given or has something to spend. A budget of 0 has none.
    fn line(&self, character: &mut Character) -> Option<String> {
        let rulebook = character.rulebook().clone();
        let (program, target) = (rulebook.program(), self.targets.first()?);
        let (definition, value) = (&program[self.id], written_value(character, target));
        let slot = definition.choice().and_then(|_| choice_named(character, target).ok());
        let what = self.what_it_may_be(character, slot, value.as_deref());
        let label = Some(definition.about.label())
            .filter(|label| !label.eq_ignore_ascii_case(&definition.about.name.replace('_', " ")));
        let left = slot.and_then(|slot| legality::balance(&mut character.evaluator(), 1, slot)?.left());
        let (code, to_spend) = match left.filter(|_| !definition.in_play) {
            _ if !self.given.is_empty() => {
                let given = self.targets.iter().zip(&self.given).map(|(target, value)| format!("{target} = {value}"));
                (given.chunks(6).into_iter().map(|mut together| together.join("; ")).join("\n"), None)
            }
            Some(left) if left <= Number::from(0) => return None,
            Some(left) => {
                let nothing = if definition.ty().is_optional() { "none" } else { "[]" };
                (format!("{target} = {nothing}"), Some(format!("{} to spend", amount(&left))))
            }
            None => {
                let sample = || samples(program, definition.ty()).into_iter().next();
                (format!("# {target} = {}", value.or_else(sample)?), None)
            }
        };
        let remark = [label, to_spend, what].into_iter().flatten().filter(|_| self.targets.len() == 1).join(", ");
        let room = LONGEST_LINE.saturating_sub(code.lines().last().map_or(0, str::len) + 8);
        Some(match printable(&shorten(&remark.replace(['\n', '\r'], " "), room)) {
            remark if remark.is_empty() || room < 12 => code,
            remark => format!("{code} # {remark}"),
        })
    }

    /// "from 3 to 18", or a few entries besides its `value` that could be taken.
    fn what_it_may_be(&self, character: &Character, slot: Option<ChoiceSlot>, value: Option<&str>) -> Option<String> {
        const MOST_NAMED: usize = 3;
        let program = character.rulebook().program();
        let Some(kind) = program[self.id].ty().kind() else {
            let allowed = one_line(program.sources.text(program[program.allowed_for(self.id, self.holder)?].span));
            return match allowed.split_once("..").filter(|_| !allowed.contains(char::is_alphabetic))? {
                (low, "") => Some(format!("{low} or more")),
                ("", high) => Some(format!("{high} or less")),
                (low, high) => Some(format!("from {low} to {high}")),
            };
        };
        let mut entries = plain_entries(program, kind).collect_vec();
        if let Some(slot) = slot {
            let tried = character.candidates_at(slot, 1).ok()?;
            entries.retain(|entry| {
                tried.iter().any(|(tried, candidate)| tried == entry && candidate.available && candidate.copies == 0)
            });
        }
        let names = entries.iter().map(|entry| program[*entry].about.name.as_str());
        let names = names.filter(|name| Some(*name) != value).collect_vec();
        let lead = if matches!(program[self.id].ty(), Type::Entry(..)) { "or" } else { "such as" };
        let more = if names.len() > MOST_NAMED && lead == "or" { ", …" } else { "" };
        (!names.is_empty()).then(|| format!("{lead} {}{more}", names.iter().take(MOST_NAMED).join(", ")))
    }
}
