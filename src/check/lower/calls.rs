//! `name(arguments)`: a function's result, an entry with its options, or `previous`.

use itertools::Itertools;

use super::{Lower, Typed, built_in, names::Meaning};
use crate::{
    check::{
        finding::{CallFinding, Callee, FormulaFinding, Sought, Suggestion},
        resolve::unknown_name,
    },
    program::{Candidates, DefinitionId, EntryId, Owner, Role, Symbol, Term, TermKind, Type},
    source::Span,
    syntax::{Argument, Expr, ExprKind, Name},
};

impl Lower<'_, '_> {
    pub(super) fn call(&mut self, span: Span, callee: &Expr, arguments: &[Argument], hint: Option<&Type>) -> Typed {
        let name = match &callee.kind {
            ExprKind::Name(text) => Name { text: text.clone(), span: callee.span },
            ExprKind::Previous => return self.previous(span, Some(arguments)),
            ExprKind::Field { owner, name, optional } if let Some(owner) = self.as_character(owner) => {
                return self.call_of_character(span, owner, (name, *optional), arguments, hint);
            }
            ExprKind::Field { name, .. } if self.is_only_an_action(&name.text) => {
                return self
                    .fail(crate::check::finding::ActionFinding::InFormula { name: name.text.clone() }.at(name.span));
            }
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
        if built_in::is_built_in_function(&name.text) && !self.is_hidden_by_entry(&name.text) {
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
            _ if meanings.is_empty() && name.text == "throw" => self.throw(span, arguments),
            _ if meanings.is_empty() => self.unknown_function(&name, hint),
            _ => self.invalid(span),
        }
    }

    fn not_callable(&mut self, span: Span) -> Typed {
        self.fail(CallFinding::NotCallable.at(span))
    }

    fn unknown_function(&mut self, name: &Name, hint: Option<&Type>) -> Typed {
        let (program, text) = (self.program, name.text.as_str());
        if self.resolver().is_excused(name) {
            return self.invalid(name.span);
        }
        if self.has_action_named(text) {
            return self.fail(crate::check::finding::ActionFinding::InFormula { name: text.into() }.at(name.span));
        }
        if self.is_local(text) || !self.meanings(text, None, None).is_empty() {
            return self.not_callable(name.span);
        }
        let table = program.nearest(self.book, program.names.tables.get(text)).first().map(|(_, table)| *table);
        let foreign = built_in::foreign_function(text);
        let sought = Sought::Function { kind: hint.and_then(Type::kind), table, foreign };
        if table.is_some() || foreign.is_some() {
            return self.fail(unknown_name(name, sought, Suggestion::default()));
        }
        let mut resolver = self.resolver();
        let mut known = resolver.visible(&program.names.functions);
        known.extend(built_in::names());
        known.extend(
            program.entries.iter().filter(|entry| !entry.options.is_empty()).map(|entry| entry.about.name.as_str()),
        );
        resolver.unknown(name, sought, known);
        self.invalid(name.span)
    }

    pub(super) fn function_arguments(
        &mut self,
        span: Span,
        function: DefinitionId,
        arguments: &[Argument],
    ) -> Vec<Term> {
        let definition = &self.program[function];
        let Role::Function(parameters) = &definition.role else { return Vec::new() };
        let names = parameters.iter().map(|(about, _)| about.name.as_str()).collect_vec();
        let Some(sorted) = self.sort_arguments(Callee::Function(function), &names, arguments) else {
            return Vec::new();
        };
        for (argument, (parameter, ty)) in sorted.iter().zip(parameters) {
            if let Some(name) = argument.and_then(|argument| argument.name.as_ref())
                && self.program.is_loaded(function)
            {
                self.checker.report.refer_to_local(name.span, parameter.span, ty);
            }
        }
        let missing = names
            .iter()
            .zip(&sorted)
            .filter(|(_, argument)| argument.is_none())
            .map(|(name, _)| (*name).into())
            .collect_vec();
        if !missing.is_empty() {
            self.fail(CallFinding::MissingArguments { function, missing }.at(span));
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
        let Some(sorted) = self.sort_arguments(Callee::Entry(entry), &names, arguments) else {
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
    pub(super) fn sort_arguments<'e>(
        &mut self,
        callee: Callee,
        names: &[&str],
        arguments: &'e [Argument],
    ) -> Option<Vec<Option<&'e Argument>>> {
        let mut sorted = vec![None; names.len()];
        let owned_names = || names.iter().copied().map_into().collect();
        for (position, argument) in arguments.iter().enumerate() {
            let name = argument
                .name
                .as_ref()
                .map(|name| Name { text: crate::text::composed(self.source(name.span)).into(), span: name.span });
            let slot = name.as_ref().map_or(Some(position), |name| names.iter().position(|known| *known == name.text));
            let finding = match (slot.and_then(|slot| sorted.get_mut(slot)), name) {
                (Some(slot @ None), _) => {
                    *slot = Some(argument);
                    continue;
                }
                (Some(_), _) => FormulaFinding::ArgumentTwice { name: names[slot.unwrap_or_default()].into() }
                    .at(argument.value.span),
                (None, Some(name)) => {
                    self.resolver().unknown(
                        &name,
                        Sought::Argument { callee, names: owned_names() },
                        names.iter().copied(),
                    );
                    self.broken = true;
                    return None;
                }
                (None, None) => CallFinding::TooManyArguments { callee, names: owned_names(), given: arguments.len() }
                    .at(argument.value.span),
            };
            self.fail(finding);
            return None;
        }
        Some(sorted)
    }

    /// Checks `previous`, which has the amended formula's own arguments unless it is given others. In a
    /// `name` that amends nothing it is the kind's name, or else the entry's label.
    pub(super) fn previous(&mut self, span: Span, arguments: Option<&[Argument]>) -> Typed {
        let Some((id, parameters)) = self.amends else {
            let name = self.program.built_in.name;
            return match (self.definition == Some(name), arguments) {
                (true, None) => {
                    let inherited = self.program.kind_default(name, self.holder);
                    Typed::new(
                        span,
                        inherited.map_or(TermKind::Previous(Vec::new()), TermKind::KindDefault),
                        Type::Text,
                    )
                }
                (true, Some(_)) => self.not_callable(span),
                (false, _) => self.fail(FormulaFinding::NoPrevious.at(span)),
            };
        };
        let definition = &self.program[id];
        let first_of_all = definition.formula.is_none()
            && definition.amendments().first().is_some_and(|(_, first)| self.program[*first].span.contains(span));
        if first_of_all && matches!(definition.role, Role::Budget) {
            return self.fail(FormulaFinding::NoPreviousBudget.at(span));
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
