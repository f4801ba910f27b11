//! The starter of a character, made from its book's own inputs and choices.

use itertools::Itertools;

use super::{
    comment,
    samples::{entry_in_full, plain_entries, samples, written_value},
};
use crate::{
    api::{Character, Rulebook},
    legality::Messages,
    program::{DefinitionId, EntryId, Id, Owner, Program, Role, TermKind, Type},
    words::one_line,
};

/// An input of more entries than this is shown for the first of them only.
const MOST_ENTRIES: usize = 10;

/// One input or choice.
struct Item {
    id: DefinitionId,
    /// What stands left of `=`: its name, or one for each entry that has it.
    targets: Vec<String>,
    /// Whose `in` and default count.
    holder: Owner,
    /// The value that each target is set to. Without any, its line is a comment.
    given: Vec<String>,
}

/// The file of a character of level 1. What it must give is filled in, and all that it may give is in comments.
pub(crate) fn character(rulebook: &Rulebook, declared: &str, use_line: &str, file: &str) -> String {
    let program = rulebook.program();
    let mut so_far = LinesSoFar { rulebook, lines: Vec::new(), errors: usize::MAX };
    so_far.try_lines(Vec::new());
    let mut items = items(program);
    items.iter_mut().for_each(|item| so_far.fill_in(item));

    let mut character = so_far.character(&[]).unwrap_or_else(|| rulebook.blank_character());
    let has_levels = program.levels.is_some();
    let (each_level, once): (Vec<_>, Vec<_>) = items.iter().partition(|item| has_levels && program[item.id].each_level);
    let (in_play, once): (Vec<_>, Vec<_>) = once.into_iter().partition(|item| has_levels && program[item.id].in_play);
    let once = once
        .into_iter()
        .sorted_by_key(|item| (item.targets.len() == 1, item.given.is_empty(), program[item.id].choice().is_none()));
    let mut blocks = once.map(|item| item.block(&mut character, "  ")).collect_vec();
    if has_levels {
        let [inside, today] = [each_level, in_play]
            .map(|items| items.iter().map(|item| item.block(&mut character, "    ") + "\n").join("\n"));
        let levels = "Lines outside a block count for level 1. To gain a level, add a block with what happens there.";
        let now = "What is true today and never touched the past, such as gear or wounds, goes here.";
        blocks.push(format!("{}\n  level 1 {{\n{inside}  }}", comment(levels, "  ")));
        blocks.push(format!("{}\n  now {{\n{today}  }}", comment(now, "  ")));
    }
    let advice = format!(
        "# Change the values below, and take the # from a line to use it.\n\
         # `rules sheet {file}` prints the sheet, and `rules options {file}` lists what can be chosen next."
    );
    let text = format!("{use_line}\n\n{advice}\ncharacter {declared} {{\n{}\n}}\n", blocks.join("\n\n"));
    crate::format::format(file, &text).unwrap_or(text)
}

/// The inputs that a few entries share, such as ability scores; the sheet's inputs and choices; and the other inputs.
fn items(program: &Program) -> Vec<Item> {
    let is_given = |id: &DefinitionId| matches!(program[*id].role, Role::Input | Role::Choice(_));
    let of_entries = |id: DefinitionId| {
        let entries: Vec<EntryId> = match program[id].owner {
            Owner::Kind(kind) => plain_entries(program, kind).collect(),
            Owner::Entry(entry) if program[entry].removed.is_none() => vec![entry],
            _ => return None,
        };
        // To write out a default that is computed would freeze it.
        let default = program[id].formula.and_then(|formula| program[formula].body.get());
        let is_computed = default.is_some_and(|body| !matches!(body.term.kind, TermKind::Constant(_)));
        let shown =
            if entries.len() > MOST_ENTRIES || (is_computed && !entries.is_empty()) { &entries[..1] } else { &entries };
        let target = |entry: &EntryId| format!("{}.{}", entry_in_full(program, *entry), program[id].about.name);
        Some(Item {
            id,
            targets: shown.iter().map(target).collect(),
            holder: Owner::Entry(*entries.first()?),
            given: Vec::new(),
        })
    };
    let of_sheet = |id: DefinitionId| Item {
        id,
        targets: vec![program[id].about.name.to_string()],
        holder: Owner::Sheet,
        given: Vec::new(),
    };
    let of_entries = program.ids().filter(is_given).filter_map(of_entries).unique_by(|item| item.targets.clone());
    let (shared, others): (Vec<_>, Vec<_>) = of_entries.partition(|item| item.targets.len() > 1);
    let others = others.into_iter().unique_by(|item| &program[item.id].about.name);
    let own = program.sheet_values().filter(is_given).sorted_by_key(|id| id.position()).map(of_sheet);
    shared.into_iter().chain(own).chain(others).collect()
}

/// The lines so far, and how many errors they leave.
struct LinesSoFar<'r> {
    rulebook: &'r Rulebook,
    lines: Vec<String>,
    errors: usize,
}

impl LinesSoFar<'_> {
    /// Gives an item the first value that brings no error, if it needs one or is shared by a few entries.
    fn fill_in(&mut self, item: &mut Item) {
        let program = self.rulebook.program();
        let (ty, has_default) = (program[item.id].ty(), program.formula_for(item.id, item.holder).is_some());
        let is_shown = item.holder == Owner::Sheet || item.targets.len() > 1;
        let candidates = match self.character(&[]) {
            _ if ty.is_optional() || ty.item().is_some() || !is_shown || program[item.id].in_play => Vec::new(),
            Some(mut character) if has_default && item.targets.len() > 1 => Vec::from_iter(
                item.targets.iter().map(|target| written_value(&mut character, target)).collect::<Option<Vec<_>>>(),
            ),
            _ if has_default => Vec::new(),
            _ => samples(program, ty).into_iter().map(|sample| vec![sample; item.targets.len()]).collect(),
        };
        let in_block = |line: String| match program.levels.is_some() {
            true => format!("level 1 {{ {line} }}"),
            false => line,
        };
        let lines = |values: &[String]| {
            item.targets.iter().zip(values).map(|(target, value)| in_block(format!("{target} = {value}"))).collect()
        };
        item.given = candidates.into_iter().find(|values| self.try_lines(lines(values))).unwrap_or_default();
    }

    /// Keeps these lines, unless they make more errors.
    fn try_lines(&mut self, lines: Vec<String>) -> bool {
        let findings = self.character(&lines).map(|mut character| character.contents_and_findings(Messages::Skipped).1);
        let errors = findings.map(|all| all.iter().filter(|finding| finding.is_error()).count());
        let Some(errors) = errors.filter(|errors| *errors <= self.errors) else { return false };
        self.errors = errors;
        self.lines.extend(lines);
        true
    }

    fn character(&self, more: &[String]) -> Option<Character> {
        let mut character = self.rulebook.blank_character();
        character.set_all(&[&self.lines, more].concat()).ok().map(|()| character)
    }
}

impl Item {
    /// Its description, and then its lines.
    fn block(&self, character: &mut Character, indent: &str) -> String {
        let rulebook = character.rulebook().clone();
        let program = rulebook.program();
        let line = |(position, target): (usize, &String)| match self.given.get(position) {
            Some(value) => format!("{indent}{target} = {value}"),
            None => {
                let sample = || samples(program, program[self.id].ty()).into_iter().next();
                let value = written_value(character, target).or_else(sample).unwrap_or_else(|| "none".into());
                format!("{indent}# {target} = {value}")
            }
        };
        let lines = self.targets.iter().enumerate().map(line).join("\n");
        format!("{}\n{lines}", comment(&self.description(program), indent))
    }

    /// Its label, what its book says of it, and what it may be.
    fn description(&self, program: &Program) -> String {
        const MOST_NAMED: usize = 6;
        let definition = &program[self.id];
        let entries = definition.ty().kind().map(|kind| {
            let named =
                plain_entries(program, kind).take(MOST_NAMED).map(|entry| &program[entry].about.name).collect_vec();
            let names = named.iter().join(", ");
            match program[kind].entries.len() - named.len() {
                0 => names,
                more if named.is_empty() => format!("{more} entries"),
                more => format!("{names} and {more} more"),
            }
        });
        let allowed = program
            .allowed_for(self.id, self.holder)
            .map(|allowed| one_line(program.sources.text(program[allowed].span)));
        let what = match (allowed, entries.filter(|entries| !entries.is_empty()), definition.ty()) {
            (Some(allowed), ..) => match allowed.split_once("..") {
                Some((low, "")) => format!(", {low} or more"),
                Some(("", high)) => format!(", {high} or less"),
                Some((low, high)) if !allowed.contains('[') => format!(", from {low} to {high}"),
                _ => format!(", from `{allowed}`"),
            },
            (None, Some(entries), Type::List(_)) => format!(", a list from {entries}"),
            (None, Some(entries), _) => format!(", one of {entries}"),
            (None, None, _) => String::new(),
        };
        let stop = if what.ends_with('.') { "" } else { "." };
        format!("{}{what}{stop} {}", definition.about.label(), definition.about.doc.as_deref().unwrap_or_default())
    }
}
