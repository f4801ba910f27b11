//! Values that a starter can show for a type.

use crate::{
    api::Character,
    eval::{Frame, Style},
    program::{DefinitionId, EntryId, KindId, Owner, Program, Type},
    text::printable,
};

/// The entries of a kind that can be written without arguments, in declared order.
pub(super) fn plain_entries(program: &Program, kind: KindId) -> impl Iterator<Item = EntryId> {
    program[kind].entries.iter().copied().filter(|&entry| {
        let has_default = |&option: &DefinitionId| {
            let ty = program[option].ty();
            let holder = Owner::Entry(entry);
            ty.is_optional() || ty.item().is_some() || program.formula_for(option, holder).is_some()
        };
        program[entry].options.iter().all(has_default)
    })
}

/// An entry's name, after its kind if another entry has that name too.
pub(super) fn entry_in_full(program: &Program, entry: EntryId) -> String {
    let name = &program[entry].about.name;
    match program.names.entries.get(name).len() + program.names.values.get(name).len() {
        1 => name.to_string(),
        _ => format!("{}::{name}", program[program[entry].kind].about.name),
    }
}

/// Some values of a type as a file writes them, the likeliest first.
pub(super) fn samples(program: &Program, ty: &Type) -> Vec<String> {
    let written = |all: &[&str]| all.iter().map(ToString::to_string).collect();
    match ty.required() {
        Type::Int | Type::Number => written(&["1", "10", "0", "3", "5", "20", "50", "100"]),
        Type::Bool => written(&["false", "true"]),
        Type::Dice => written(&["d6"]),
        Type::Text => written(&["\"\""]),
        Type::Entry(kind, _) => {
            plain_entries(program, *kind).take(100).map(|entry| program[entry].about.name.to_string()).collect()
        }
        Type::Character(_) => Vec::new(),
        _ => written(&["[]"]),
    }
}

/// What a formula is for this character, as a file writes it, unless that is `none` or too long for a starter.
pub(super) fn written_value(character: &mut Character, formula: &str) -> Option<String> {
    let checked = character.formula(formula).ok()?;
    let (term, mut evaluator) = (&checked.0, character.evaluator());
    let world = evaluator.now();
    let datum = evaluator.ask(world, term.span, |this| this.run(term, Frame::of_sheet(world), &[])).0.ok()?;
    let text = evaluator.show(&datum, Style::Code);
    (text != "none" && text.len() <= 80 && printable(&text) == text).then_some(text)
}
