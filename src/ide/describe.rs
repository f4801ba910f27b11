//! What a declaration is, in a word and in a line.

use itertools::Itertools;

use crate::program::{Definition, Owner, Program, Role, Symbol};

/// What a name is, for its icon and its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Book,
    File,
    Kind,
    Entry,
    Value,
    Field,
    Local,
    Function,
    Table,
    Section,
    Character,
    Test,
    Keyword,
}

/// What a declaration is.
pub(super) fn category(program: &Program, symbol: Symbol) -> Category {
    match symbol {
        Symbol::Kind(_) => Category::Kind,
        Symbol::Entry(_) => Category::Entry,
        Symbol::Table(_) => Category::Table,
        Symbol::Section(_) => Category::Section,
        Symbol::Action(_) => Category::Function,
        Symbol::Character(_) => Category::Character,
        Symbol::Definition(id) => match (&program[id].role, program[id].owner) {
            (Role::Function(_), _) => Category::Function,
            (Role::Column(..), _) => Category::Field,
            (_, Owner::Sheet) => Category::Value,
            _ => Category::Field,
        },
    }
}

/// The head of a declaration, with its type.
pub(super) fn signature(program: &Program, symbol: Symbol) -> String {
    let name = &program.about(symbol).name;
    match symbol {
        Symbol::Kind(id) => match program[id].parent {
            Some(parent) => format!("kind {name} is {}", program[parent].about.name),
            None => format!("kind {name}"),
        },
        Symbol::Entry(id) => {
            let option = |option: &_| {
                let option: &Definition = &program[*option];
                format!("{}: {}", option.about.name, program.type_name(option.ty()))
            };
            let options = program[id].options.iter().map(option).join(", ");
            let kind = &program[program[id].kind].about.name;
            if options.is_empty() { format!("{kind} {name}") } else { format!("{kind} {name}({options})") }
        }
        Symbol::Table(id) => {
            let keys = program[id].key_types.iter().map(|ty| program.type_name(ty)).join(", ");
            match program[id].columns.first().filter(|_| program[id].is_grid) {
                Some(cells) => format!("grid {name}[{keys}]: {}", program.type_name(program[*cells].ty())),
                None => format!("table {name}[{keys}]"),
            }
        }
        Symbol::Section(_) => format!("section {name}"),
        Symbol::Action(id) => {
            format!("action {}({})", program.action_path(id, program[id].owner), program.parameter_list(id))
        }
        Symbol::Character(_) => format!("character {name}"),
        Symbol::Definition(id) => definition_signature(program, &program[id]),
    }
}

fn definition_signature(program: &Program, definition: &Definition) -> String {
    let (name, ty) = (&definition.about.name, program.type_name(definition.ty()));
    let word = match &definition.role {
        Role::Function(parameters) => {
            let parameters = parameters.iter().map(|(about, ty)| format!("{}: {}", about.name, program.type_name(ty)));
            return format!("fn {name}({}): {ty}", parameters.format(", "));
        }
        Role::Column(table, _) => return format!("{}[…].{name}: {ty}", program[*table].about.name),
        Role::Input => "input ",
        Role::Option => "option ",
        Role::Choice(_) => "choice ",
        _ if definition.private => "let ",
        _ => "",
    };
    let whose = match definition.owner {
        Owner::Kind(kind) => format!("{}.", program[kind].about.name),
        Owner::Entry(entry) => format!("{}.", program[entry].about.name),
        Owner::Sheet | Owner::EveryKind => String::new(),
    };
    let when = match definition {
        _ if definition.each_level => " each level",
        _ if definition.in_play => " now",
        _ => "",
    };
    let for_whom = if definition.each_pick && definition.choice().is_none() { " each pick" } else { "" };
    format!("{word}{whose}{name}: {ty}{for_whom}{when}")
}
