//! `name(arguments)`: a function's result, an entry with its options, or `previous`.

use itertools::Itertools;

use super::{Lower, Typed, built_in, names::Meaning};
use crate::{
    diagnostic::{Code, Problem},
    program::{Candidates, DefinitionId, EntryId, Owner, Role, Symbol, Term, TermKind, Type},
    source::Span,
    suggest,
    syntax::{Argument, Expr, ExprKind, Name},
    words::counted,
};

impl Lower<'_, '_> {
    pub(super) fn call(&mut self, span: Span, callee: &Expr, arguments: &[Argument], hint: Option<&Type>) -> Typed {
        let name = match &callee.kind {
            ExprKind::Name(text) => Name { text: text.clone(), span: callee.span },
            ExprKind::Previous => return self.previous(span, Some(arguments)),
            _ => {
                let callee = self.expression(callee, hint);
                return match callee.term.constant_entry() {
                    Some(entry) => self.pick(span, entry, arguments),
                    None if callee.ty == Type::Invalid => callee,
                    None => self.not_callable(callee.term.span),
                };
            }
        };
        let functions = &self.program.names.functions;
        if let Some(function) = self.resolver().find(functions, &name, Symbol::Definition) {
            let arguments = self.function_arguments(span, function, arguments);
            return Typed::new(span, TermKind::Call(function, arguments), self.checker.type_of(function));
        }
        if built_in::is_built_in_function(&name.text) {
            return self.built_in(span, &name.text, arguments, hint);
        }
        let named = arguments.iter().find_map(|argument| Some(self.source(argument.name.as_ref()?.span)));
        let mut entries = self.entries_named(&name.text, hint.and_then(Type::kind), named);
        if entries.iter().any(|(_, entry)| !self.program[*entry].options.is_empty()) {
            entries.retain(|(_, entry)| !self.program[*entry].options.is_empty());
        }
        let nearest = self.program.nearest(self.book, &entries);
        let meanings: Candidates<_> = nearest.into_iter().map(|(book, entry)| (book, Meaning::Entry(entry))).collect();
        match self.settle(&name, &meanings) {
            Some(Meaning::Entry(entry)) => self.pick(span, entry, arguments),
            _ if meanings.is_empty() => self.unknown_function(&name, hint),
            _ => self.invalid(span),
        }
    }

    fn not_callable(&mut self, span: Span) -> Typed {
        let text = self.quote(span);
        let problem = Problem::error(Code::TypeMismatch, span, format!("`{text}` is a value, and takes no arguments"));
        self.fail(problem.help(format!(
            "Leave the parentheses out. To multiply, write `{text} * (…)`; for so many dice, `({text})d6`."
        )))
    }

    fn unknown_function(&mut self, name: &Name, hint: Option<&Type>) -> Typed {
        let (program, text) = (self.program, name.text.as_str());
        if self.resolver().is_excused(name) {
            return self.invalid(name.span);
        }
        if self.is_local(text) || !self.meanings(text, None, None).is_empty() {
            return self.not_callable(name.span);
        }
        let kind = hint.and_then(Type::kind);
        let noun = kind.map_or("function", |kind| &program[kind].about.name);
        let problem = Problem::error(Code::UnknownName, name.span, format!("There is no {noun} `{text}`"));
        if let Some((_, table)) = program.nearest(self.book, program.names.tables.get(text)).first() {
            return self
                .fail(problem.help(format!("A table is looked up with brackets: `{}`.", self.lookup_example(*table))));
        }
        if let Some(advice) = built_in::advice_for_foreign(text) {
            return self.fail(problem.help(advice));
        }
        let mut resolver = self.resolver();
        let mut known = resolver.visible(&program.names.functions);
        known.extend(built_in::names());
        known.extend(
            program.entries.iter().filter(|entry| !entry.options.is_empty()).map(|entry| entry.about.name.as_str()),
        );
        resolver.unknown(
            problem.help(format!("Check the spelling, or declare it: `fn {text}(x: Int) = …`.")),
            name,
            known,
        );
        self.invalid(name.span)
    }

    fn function_arguments(&mut self, span: Span, function: DefinitionId, arguments: &[Argument]) -> Vec<Term> {
        let definition = &self.program[function];
        let Role::Function(parameters) = &definition.role else { return Vec::new() };
        let names = parameters.iter().map(|(about, _)| about.name.as_str()).collect_vec();
        let Some(sorted) = self.sort_arguments(&definition.about.name, "parameter", &names, arguments) else {
            return Vec::new();
        };
        for (argument, (parameter, ty)) in sorted.iter().zip(parameters) {
            if let Some(name) = argument.and_then(|argument| argument.name.as_ref()) {
                self.checker.report.refer_to_local(name.span, parameter.span, ty);
            }
        }
        let missing =
            names.iter().zip(&sorted).filter(|(_, argument)| argument.is_none()).map(|(name, _)| name).collect_vec();
        if !missing.is_empty() {
            let message = format!("`{}` needs {} too", definition.about.name, suggest::listing(missing, "and"));
            let problem =
                Problem::error(Code::TypeMismatch, span, message).related(definition.about.span, "declared here");
            self.fail(problem.help(format!("Write `{}({})`.", definition.about.name, names.join(", "))));
        }
        let given = sorted.into_iter().zip(parameters).filter_map(|(argument, (_, ty))| Some((argument?, ty)));
        given.map(|(argument, ty)| self.outside_chance(|this| this.expect(&argument.value, ty))).collect()
    }

    fn pick(&mut self, span: Span, entry: EntryId, arguments: &[Argument]) -> Typed {
        let program = self.program;
        let options = &program[entry].options;
        // An option that this book does not see, or that a nearer one hides, cannot be given here.
        let is_seen = |option: &&DefinitionId| {
            let named = program.fields_named(Owner::Entry(entry), &program[**option].about.name);
            program.nearest(self.book, &named).iter().any(|(_, nearest)| nearest == *option)
        };
        let seen = options.iter().filter(is_seen).copied().collect_vec();
        let names = seen.iter().map(|option| program[*option].about.name.as_str()).collect_vec();
        let Some(sorted) = self.sort_arguments(&program[entry].about.name, "option", &names, arguments) else {
            return self.invalid(span);
        };
        let argument = |option: &DefinitionId| {
            let argument = sorted[seen.iter().position(|seen| seen == option)?]?;
            if let Some(name) = &argument.name {
                self.checker.report.refer(name.span, Symbol::Definition(*option));
            }
            let ty = self.checker.type_of(*option);
            Some(self.outside_chance(|this| this.expect(&argument.value, &ty)))
        };
        Typed::new(span, TermKind::Pick(entry, options.iter().map(argument).collect()), program.entry_type(entry))
    }

    /// The argument for each of `names`, by position or by name; none at all after an error.
    fn sort_arguments<'e>(
        &mut self,
        callee: &str,
        noun: &str,
        names: &[&str],
        arguments: &'e [Argument],
    ) -> Option<Vec<Option<&'e Argument>>> {
        let mut sorted = vec![None; names.len()];
        let has = if names.is_empty() {
            format!("It has no {noun}s.")
        } else {
            format!("It takes {}.", suggest::listing(names, "and"))
        };
        for (position, argument) in arguments.iter().enumerate() {
            let name = argument
                .name
                .as_ref()
                .map(|name| Name { text: crate::text::composed(self.source(name.span)).into(), span: name.span });
            let slot = name.as_ref().map_or(Some(position), |name| names.iter().position(|known| *known == name.text));
            let problem = match (slot.and_then(|slot| sorted.get_mut(slot)), name) {
                (Some(slot @ None), _) => {
                    *slot = Some(argument);
                    continue;
                }
                (Some(_), _) => {
                    let message = format!("`{}` is given twice", names[slot.unwrap_or_default()]);
                    Problem::error(Code::Duplicate, argument.value.span, message)
                        .help("Arguments without a name come first.")
                }
                (None, Some(name)) => {
                    let problem = Problem::error(
                        Code::UnknownField,
                        name.span,
                        format!("`{callee}` has no {noun} `{}`", name.text),
                    );
                    self.resolver().unknown(problem.help(has), &name, names.iter().copied());
                    self.broken = true;
                    return None;
                }
                (None, None) => {
                    let takes = counted(names.len() as u64, "argument", "arguments").replace("0 a", "no a");
                    let message = format!("`{callee}` takes {takes}, not {}", arguments.len());
                    Problem::error(Code::TypeMismatch, argument.value.span, message).note("one too many").help(has)
                }
            };
            self.fail(problem);
            return None;
        }
        Some(sorted)
    }

    /// Checks `previous`, which has the amended formula's own arguments unless it is given others.
    pub(super) fn previous(&mut self, span: Span, arguments: Option<&[Argument]>) -> Typed {
        let Some((id, parameters)) = self.amends else {
            let problem = Problem::error(Code::NotAllowed, span, "There is no `previous` formula here");
            return self.fail(
                problem.help("It stands in an amendment of a value that exists: `amend defense = previous + 1`."),
            );
        };
        let definition = &self.program[id];
        let first_of_all = definition.formula.is_none()
            && definition.amendments().first().is_some_and(|(_, first)| self.program[*first].span.contains(span));
        if first_of_all && matches!(definition.role, Role::Budget) {
            let problem = Problem::error(Code::NotAllowed, span, "This choice had no budget before");
            return self.fail(problem.help("Write the whole budget, without `previous`."));
        }
        self.reads_previous = true;
        let arguments = match arguments {
            Some(arguments) if matches!(definition.role, Role::Function(_)) => {
                self.function_arguments(span, id, arguments)
            }
            Some(_) => return self.not_callable(span),
            None => {
                (0..parameters).map(|position| self.local_at(Span { end: span.start, ..span }, position).term).collect()
            }
        };
        Typed::new(span, TermKind::Previous(arguments), self.checker.type_of(id))
    }
}
