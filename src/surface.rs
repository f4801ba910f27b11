//! Guards the parts of the public surface that only the crate itself can list. See `tests/surface/README.md`.

#[path = "../tests/surface/guard.rs"]
mod guard;

use clap::CommandFactory;
use guard::guard;
use itertools::Itertools;

use crate::{
    Code, Loader, MemoryFiles, bundled_books,
    program::{About, EntryId, Owner, Program, Role, Type},
};

#[test]
fn diagnostic_codes() {
    guard("codes.txt", Code::ALL.iter().map(Code::to_string));
}

#[test]
fn commands_and_flags() {
    let mut lines = Vec::new();
    for command in crate::cli::Arguments::command().get_subcommands() {
        let mut positions = 1..;
        for argument in command.get_arguments() {
            let flags = argument.get_long().map(|long| format!("--{long}")).into_iter();
            let flags = flags.chain(argument.get_short().map(|short| format!("-{short}")));
            let position = argument.is_positional().then(|| format!("argument {}", positions.next().unwrap()));
            for name in flags.chain(position) {
                let values =
                    argument.get_possible_values().into_iter().filter(|_| argument.get_action().takes_values());
                lines.extend(values.map(|value| format!("{} {name} {}", command.get_name(), value.get_name())));
                lines.push(format!("{} {name}", command.get_name()));
            }
        }
        lines.push(command.get_name().to_owned());
    }
    guard("commands.txt", lines);
}

#[test]
fn names_of_bundled_books() {
    let (files, mut lines) = (MemoryFiles::new(), Vec::new());
    for book in bundled_books() {
        lines.extend(book.examples.iter().map(|example| format!("{} example {}", book.book.name, example.name)));
        for part in book.options.iter().chain([&book.book]) {
            let rulebook = Loader::new(&files).load(&part.name).unwrap();
            let own = declarations(rulebook.program()).into_iter().filter(|(_, about)| about.book == rulebook.0.root);
            lines.extend(own.map(|(what, _)| format!("{} {what}", part.name)).chain([part.name.clone()]));
        }
    }
    guard("names.txt", lines);
}

/// Each public declaration, with its type where it has one.
fn declarations(program: &Program) -> Vec<(String, &About)> {
    let entry = |id: EntryId| format!("{}::{}", program[program[id].kind].about.name, program[id].about.name);
    let holder = |owner| match owner {
        Owner::Kind(kind) => Some(format!("{}.", program[kind].about.name)),
        Owner::Entry(id) => Some(format!("{}.", entry(id))),
        _ => None,
    };
    let typed = |all: &[(About, Type)]| {
        format!("({})", all.iter().map(|(about, ty)| format!("{}: {}", about.name, program.type_name(ty))).join(", "))
    };
    let definitions = program.definitions.iter().filter(|definition| !definition.private).filter_map(|definition| {
        let of_table = || definition.table().map(|table| format!("{}[].", program[table].about.name));
        let owner = holder(definition.owner).or_else(of_table).unwrap_or_default();
        let (role, parameters) = match &definition.role {
            Role::Budget | Role::Spent(_) | Role::Cost(_) => return None,
            Role::Input => ("input", String::new()),
            Role::Option => ("option", String::new()),
            Role::Choice(_) => ("choice", String::new()),
            Role::Function(all) => ("fn", typed(all)),
            _ => ("value", String::new()),
        };
        Some((
            format!("{role} {owner}{}{parameters}: {}", definition.about.name, program.type_name(definition.ty())),
            &definition.about,
        ))
    });
    let kinds = program.kinds.iter().map(|kind| (format!("kind {}", kind.about.name), &kind.about));
    let sections = program.sections.iter().map(|section| (format!("section {}", section.about.name), &section.about));
    let actions = program.actions.iter().map(|action| {
        let owner = holder(action.owner).unwrap_or_default();
        (format!("action {owner}{}{}", action.about.name, typed(&action.parameters)), &action.about)
    });
    definitions
        .chain(actions)
        .chain(kinds)
        .chain(sections)
        .chain(program.ids().map(|id| (entry(id), &program[id].about)))
        .collect()
}

#[test]
fn routes() {
    guard("routes.txt", crate::web::live::routes::listed().chain(crate::web::party::routes::listed()));
}
