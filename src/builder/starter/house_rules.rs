//! The starter of house rules, with examples made from the book that they change.

use itertools::Itertools;

use super::{
    Reader, comment,
    samples::{plain_entries, samples},
};
use crate::{
    api::Rulebook,
    program::{DefinitionId, KindId, Owner, Part, Program, Role, Type},
};

/// A book of examples, each of which works once its `#` is gone.
pub(crate) fn house_rules(rulebook: &Rulebook, declared: &str, use_line: &str, reader: Reader) -> String {
    let program = rulebook.program();
    let (value, kind) = (value_to_change(program), kind_to_change(program));
    let name = |id: DefinitionId| &program[id].about.name;
    let mut examples = Vec::new();
    if let Some(value) = value.map(name) {
        let advice = "Give a value a new formula. `previous` is the one that it had.";
        examples.push((advice, format!("amend {value} = previous + 1")));
    }
    let first_to_try = examples.len();
    if let Some(kind) = kind {
        let (kind_name, fields) = (&program[kind].about.name, program.fields_of(Owner::Kind(kind)));
        if let Some(field) = fields.iter().find(|field| is_plain_number(program, **field)) {
            let advice = "Change a field of every entry of a kind.";
            examples.push((advice, format!("amend kind {kind_name} {{ {} = previous + 1 }}", name(*field))));
        }
        let given = fields.iter().filter(|field| must_be_given(program, kind, **field)).map(|&field| {
            format!(
                "{} = {}",
                name(field),
                samples(program, program[field].ty()).into_iter().next().unwrap_or_default()
            )
        });
        let effect = value.map(|value| format!("sheet.{} += 2", name(value)));
        let advice = "Add an entry. Its effects apply while a character has it.";
        examples.push((advice, format!("{kind_name} MyOwn \"My own\" {{ {} }}", given.chain(effect).join("; "))));
        if let Some(last) = plain_entries(program, kind).last() {
            let (kind, last) = (&program[program[last].kind].about.name, &program[last].about.name);
            examples.push(("Ban an entry.", format!("remove {kind} {last}")));
        }
    }
    let to_try = first_to_try..examples.len();
    let (description, of_tests, of_all) = match reader {
        Reader::Terminal => (
            "## One sentence about these rules. Lines with two marks, like this one, show in explanations and in editors.",
            "Hold a rule to what you meant. `rules test` runs this.",
            "Take the # from an example to try it.\n\
             # Any command takes this folder after `--with`, and `rules diff` shows what it changes.",
        ),
        Reader::App => (
            "# A line with two marks describes what follows it. The next one shows on the first screen.\n\
             ## Our table's own rules.",
            "Hold a rule to what you meant. The Tests pane runs this. If you delete Luck, delete this too.",
            "Change these, or delete them.\n# A line that starts with # does nothing. Take the # from an example to try it.",
        ),
    };
    examples.push(("Add something that characters can set.", "input my_luck \"Luck\": Int in 0..3 = 0".into()));
    examples.push(("Show it on the sheet.", "section MyHouseRules \"House rules\" { show my_luck }".into()));
    examples.push((of_tests, "test \"luck is at most 3\" { my_luck = 4; expect illegal \"my_luck\" }".into()));
    // The app shows at once what a rule does, so there those that make no character illegal are in force.
    let example = |(position, (advice, line)): (usize, &(&str, String))| {
        let mark = if reader == Reader::App && !to_try.contains(&position) { "" } else { "# " };
        format!("{}\n{mark}{line}", comment(advice, ""))
    };
    let examples = examples.iter().enumerate().map(example).join("\n\n");
    format!(
        "{description}\nbook {declared}\n{use_line}\n\n\
         # House rules say only what differs from the book. {of_all}\n\n\
         {examples}\n"
    )
}

fn is_plain_number(program: &Program, id: DefinitionId) -> bool {
    let definition = &program[id];
    matches!(definition.role, Role::Value) && !definition.private && *definition.ty() == Type::Int
}

/// The whole number of the sheet that the most effects aim at, and else the first that it shows.
fn value_to_change(program: &Program) -> Option<DefinitionId> {
    let shown = program.sections.iter().flat_map(|section| &section.parts).flat_map(|part| match part {
        Part::Values(values) => &values[..],
        Part::Table(..) => &[],
    });
    let shown = shown.filter_map(|shown| shown.definition).collect_vec();
    let rank = |id: &DefinitionId| (!shown.contains(id), std::cmp::Reverse(program[*id].effects().len()));
    program.sheet_values().filter(|id| is_plain_number(program, *id)).min_by_key(rank)
}

/// The kind that characters choose from whose entries have the most effects, and a number to change if any has.
fn kind_to_change(program: &Program) -> Option<KindId> {
    let chosen =
        program.sheet_values().filter(|id| program[*id].choice().is_some()).filter_map(|id| program[id].ty().kind());
    chosen.max_by_key(|&kind| {
        let fields = program.fields_of(Owner::Kind(kind));
        let is_short = fields.iter().filter(|field| must_be_given(program, kind, **field)).count() <= 4;
        let effects: usize = program[kind].entries.iter().map(|entry| program[*entry].effects.len()).sum();
        (is_short, fields.iter().any(|field| is_plain_number(program, *field)), effects)
    })
}

fn must_be_given(program: &Program, kind: KindId, field: DefinitionId) -> bool {
    let ty = program[field].ty();
    matches!(program[field].role, Role::Value)
        && !ty.is_optional()
        && ty.item().is_none()
        && program.formula_for(field, Owner::Kind(kind)).is_none()
}
