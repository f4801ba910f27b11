//! Values, inputs, options and functions.

use itertools::Itertools;
use smol_str::SmolStr;

use super::Declarer;
use crate::{
    check::{
        lower::is_built_in_function,
        pending::Source,
        resolve::{Resolver, declared_twice},
    },
    diagnostic::{Code, Problem},
    program::{DefinitionId, Owner, Role, Symbol, Type},
    source::Span,
    syntax::{self, FunctionDecl, Item, Name, Text, TokenKind, ValueDecl},
};

impl<'a> Declarer<'a> {
    pub(super) fn declare_value(&mut self, item: &Item, value: &'a ValueDecl) {
        if value.role == syntax::Role::Option {
            let help = "What a character gives for the whole sheet is an `input`.";
            self.misplaced(value.name.span, "An `option` belongs in a kind or an entry", help);
            self.program.suspect_names.insert(value.name.text.clone());
            return;
        }
        if self.is_meant_as_change(item, value) {
            return;
        }
        let Some(id) = self.define_value(Owner::Sheet, value, &item.doc) else { return };
        let needs_formula = |ty: &Type| !matches!(ty, Type::Optional(_) | Type::List(_) | Type::Invalid);
        if value.role != syntax::Role::Input && value.formula.is_none() && needs_formula(self.program[id].ty()) {
            let name = &value.name.text;
            let problem = Problem::error(Code::MissingField, value.name.span, format!("`{name}` has no formula"));
            self.report
                .add(problem.help(format!("Write `{name} = …`, or `input {name}: …` if the character gives it.")));
        }
    }

    /// Reports a second formula for a value of the same book, and one that reads `previous` but lacks `amend`.
    fn is_meant_as_change(&mut self, item: &Item, value: &ValueDecl) -> bool {
        let (program, name) = (&self.program, &value.name);
        let earlier = program.nearest(self.book, program.names.values.get(&name.text));
        let (Some(&(book, id)), Some(formula), syntax::Role::Formula) = (earlier.first(), &value.formula, value.role)
        else {
            return false;
        };
        let problem = if book == self.book {
            let effect = self.as_effect(value).unwrap_or_else(|| "+= 1".into());
            declared_twice(name, program[id].about.span).help(format!(
                "Lines are not run from top to bottom: a value has one formula. Keep one of the two, or change the \
                 value with an effect, as in `rule MyRule {{ {} {effect} }}`.",
                name.text
            ))
        } else if syntax::tokens(program.sources.text(formula.span)).iter().any(|it| it.kind == TokenKind::Previous) {
            Problem::error(Code::NotAllowed, name.span, "`previous` stands only in an amendment")
                .note(format!("this would declare a new `{}`", name.text))
                .help(format!("To change the book's rule, start the line with `amend`: `amend {} = …`.", name.text))
                .likely_fix(Span { end: item.span.start, ..item.span }, "amend ")
        } else {
            return false;
        };
        self.report.add(problem);
        true
    }

    /// Declares a value, an input or an option of the sheet, a kind or an entry.
    pub(super) fn define_value(
        &mut self,
        owner: Owner,
        value: &'a ValueDecl,
        doc: &Option<SmolStr>,
    ) -> Option<DefinitionId> {
        let role = match value.role {
            syntax::Role::Formula | syntax::Role::Let => Role::Value,
            syntax::Role::Input => Role::Input,
            syntax::Role::Option => Role::Option,
        };
        let id = self.define_named(&value.name, value.label.as_ref(), doc, owner, role)?;
        self.program[id].private = value.role == syntax::Role::Let;
        if value.each_level && value.role != syntax::Role::Input {
            let help = "For a value at each level, use `per_level(…)` where you read it.";
            self.misplaced(value.name.span, "Only inputs and choices are given at `each level`", help);
        } else {
            self.program[id].each_level = value.each_level;
        }
        if let Some(annotation) = &value.annotation {
            self.program[id].ty = self.resolver().annotation(annotation).into();
        } else if value.formula.is_none() {
            let name = &value.name.text;
            let problem = Problem::error(Code::NeedsType, value.name.span, format!("`{name}` needs a type or a value"));
            let word = match value.role {
                syntax::Role::Input => "input ",
                syntax::Role::Option => "option ",
                syntax::Role::Formula | syntax::Role::Let => "",
            };
            self.report.add(problem.help(format!("Write `{word}{name}: Int`, say, or `{word}{name} = 0`.")));
            self.program[id].ty = Type::Invalid.into();
        }
        if let Some(formula) = &value.formula {
            self.program[id].formula = Some(self.formula(id, owner, false, Source::Expression(formula)));
        }
        if let Some(allowed) = &value.allowed {
            self.allow(id, owner, false, allowed);
        }
        Some(id)
    }

    /// Adds a definition under its name, unless this book has that name already.
    pub(super) fn define_named(
        &mut self,
        name: &Name,
        label: Option<&Text>,
        doc: &Option<SmolStr>,
        owner: Owner,
        role: Role,
    ) -> Option<DefinitionId> {
        let earlier = match owner {
            Owner::Sheet => self.program.names.values.get(&name.text).into(),
            _ => self.program.fields_named(owner, &name.text),
        };
        if !earlier.is_empty() {
            let advice = match (owner, &role) {
                (Owner::Sheet, Role::Input) => format!("write `amend input {}`", name.text),
                (Owner::Sheet, Role::Choice(_)) => format!("write `amend choice {}`", name.text),
                (Owner::Sheet, _) => format!("write `amend {} = …`", name.text),
                _ => format!("amend it without a type: `{} = …`", name.text),
            };
            self.is_free(name, earlier.iter().map(|(_, id)| Symbol::Definition(*id)).collect(), &advice)
                .then_some(())?;
        }
        let id = self.define(self.about(name, label, doc), owner, role);
        let names = &mut self.program.names;
        let namespace = if owner == Owner::Sheet { &mut names.values } else { names.fields.entry(owner).or_default() };
        namespace.declare(&name.text, self.book, id);
        Some(id)
    }

    pub(super) fn amend_value(&mut self, item: &Item, value: &'a ValueDecl) {
        let Self { program, report, book, .. } = self;
        let mut kinds = program.ids().filter(|kind| program.names.fields.contains_key(&Owner::Kind(*kind)));
        let name = &value.name.text;
        let help = match kinds.find(|kind| !program.names.fields[&Owner::Kind(*kind)].get(name).is_empty()) {
            Some(kind) => format!("It is a field. Write `amend kind {} {{ {name} = … }}`.", program[kind].about.name),
            None => "To declare a new value, leave out `amend`.".to_owned(),
        };
        let mut resolver = Resolver { program, book: *book, report };
        if let Some(id) = resolver.require(&program.names.values, &value.name, Symbol::Definition, "value", &help) {
            self.change_value(id, Owner::Sheet, true, value, &item.doc);
        }
    }

    pub(super) fn declare_function(&mut self, item: &Item, function: &'a FunctionDecl) {
        let name = &function.name;
        let earlier = self.program.names.functions.get(&name.text).iter().map(|(_, id)| Symbol::Definition(*id));
        if !self.is_free(name, earlier.collect(), &format!("write `amend fn {}`", name.text)) {
            return;
        }
        if is_built_in_function(&name.text) {
            self.resolver().hides_built_in(name);
        }
        let parameters = self.parameters(function);
        let id =
            self.define(self.about(name, function.label.as_ref(), &item.doc), Owner::Sheet, Role::Function(parameters));
        self.program.names.functions.declare(&name.text, self.book, id);
        if let Some(result) = &function.result {
            self.program[id].ty = self.resolver().annotation(result).into();
        }
        self.program[id].formula = Some(self.formula(id, Owner::Sheet, false, Source::Function(function)));
    }

    fn parameters(&mut self, function: &FunctionDecl) -> Vec<(crate::program::About, Type)> {
        let mut seen = rustc_hash::FxHashMap::default();
        let parameters = function.parameters.iter().map(|(name, annotation)| {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.report.add(declared_twice(name, first));
            }
            (self.about(name, None, &None), self.resolver().annotation(annotation))
        });
        parameters.collect()
    }

    pub(super) fn amend_function(&mut self, function: &'a FunctionDecl) {
        let written = self.parameters(function);
        let Self { program, report, book, .. } = self;
        let (name, help) = (&function.name, "To declare a new function, leave out `amend`.");
        let mut resolver = Resolver { program, book: *book, report };
        let Some(id) = resolver.require(&program.names.functions, name, Symbol::Definition, "function", help) else {
            return;
        };
        let Role::Function(declared) = &program[id].role else { return };
        let agree = |(left, right): (&(_, Type), &(_, Type))| {
            left.1 == right.1 || [&left.1, &right.1].contains(&&Type::Invalid)
        };
        if written.len() != declared.len() || !written.iter().zip(declared).all(agree) {
            let list =
                declared.iter().map(|(about, ty)| format!("{}: {}", about.name, program.type_name(ty))).join(", ");
            let message = format!("An amendment keeps the parameters of `{}`", name.text);
            let problem =
                Problem::error(Code::TypeMismatch, name.span, message).related(program[id].about.span, "declared here");
            return report.add(problem.help(format!("Write `amend fn {}({list}) = …`.", name.text)));
        }
        self.keep_type(id, function.result.as_ref());
        self.give(id, Owner::Sheet, true, name.span, Source::Function(function));
    }
}
