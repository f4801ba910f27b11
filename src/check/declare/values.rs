//! Values, inputs, options and functions.

use smol_str::SmolStr;

use super::{Declarer, fields::as_effect};
use crate::{
    check::{
        finding::{AmendmentFinding, DeclarationFinding, HowToAmend, Sought},
        lower::{gives_way, is_built_in_function},
        pending::Source,
        resolve::{Resolver, declared_twice},
    },
    program::{DefinitionId, Owner, Role, Symbol, Type},
    source::Span,
    syntax::{self, FunctionDecl, Item, Name, Text, TokenKind, ValueDecl},
};

impl<'a> Declarer<'a> {
    pub(super) fn declare_value(&mut self, item: &Item, value: &'a ValueDecl) {
        if value.role == syntax::Role::Option {
            self.report.add(DeclarationFinding::OptionOfSheet.at(value.name.span));
            self.program.suspect_names.insert(value.name.text.clone());
            return;
        }
        if self.is_meant_as_change(item, value) {
            return;
        }
        let Some(id) = self.define_value(Owner::Sheet, value, &item.doc) else { return };
        let needs_formula = |ty: &Type| !matches!(ty, Type::Optional(_) | Type::List(_) | Type::Invalid);
        if value.role != syntax::Role::Input && value.formula.is_none() && needs_formula(self.program[id].ty()) {
            self.report.add(DeclarationFinding::NoFormula { name: value.name.text.clone() }.at(value.name.span));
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
        let finding = if book == self.book {
            DeclarationFinding::SecondFormula {
                name: name.text.clone(),
                first: program[id].about.span,
                effect: as_effect(value),
            }
        } else if syntax::tokens(program.sources.text(formula.span)).iter().any(|it| it.kind == TokenKind::Previous) {
            DeclarationFinding::PreviousWithoutAmend { name: name.text.clone(), statement: item.span }
        } else {
            return false;
        };
        self.report.add(finding.at(name.span));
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
            self.report.add(DeclarationFinding::EachLevelOnComputed.at(value.name.span));
        } else {
            self.program[id].each_level = value.each_level;
        }
        self.give_to_each_pick(id, owner, value.each_pick);
        self.put_in_play(id, owner, value.now);
        if let Some(annotation) = &value.annotation {
            self.program[id].ty = self.resolver().annotation(annotation).into();
        } else if value.formula.is_none() {
            let finding = DeclarationFinding::NoTypeOrValue { name: value.name.text.clone(), role: value.role };
            self.report.add(finding.at(value.name.span));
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

    /// Carries out the `each pick` of an input, if it has one, which stands in the body of `owner`.
    pub(super) fn give_to_each_pick(&mut self, id: DefinitionId, owner: Owner, each_pick: Option<Span>) {
        let (Some(words), definition) = (each_pick, &mut self.program[id]) else { return };
        if owner == Owner::Sheet {
            self.report.add(DeclarationFinding::EachPickOfSheet.at(words));
        } else if definition.each_level {
            self.report.add(DeclarationFinding::EachPickAndEachLevel.at(words));
        } else if definition.owner == owner {
            definition.each_pick = true;
        } else if !definition.each_pick {
            self.report.add(DeclarationFinding::EachPickOnInherited(id).at(words));
        }
    }

    /// Carries out the `now` of an input or a choice, if it has one, which stands in the body of `owner`.
    pub(super) fn put_in_play(&mut self, id: DefinitionId, owner: Owner, now: Option<Span>) {
        let (Some(now), definition) = (now, &mut self.program[id]) else { return };
        if definition.each_level {
            self.report.add(DeclarationFinding::NowAndEachLevel.at(now));
        } else if definition.owner == owner {
            definition.in_play = true;
        } else if !definition.in_play {
            self.report.add(DeclarationFinding::NowOnInherited(id).at(now));
        }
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
            let amend = match (owner, &role) {
                (Owner::Sheet, Role::Input) => HowToAmend::Input,
                (_, Role::Choice(_)) => HowToAmend::Choice,
                (Owner::Sheet, _) => HowToAmend::Value,
                _ => HowToAmend::Field,
            };
            self.is_free(name, earlier.iter().map(|(_, id)| Symbol::Definition(*id)).collect(), amend).then_some(())?;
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
        let field_of = kinds.find(|kind| !program.names.fields[&Owner::Kind(*kind)].get(name).is_empty());
        let (mut resolver, sought) = (Resolver { program, book: *book, report }, Sought::AmendedValue { field_of });
        if let Some(id) = resolver.require(&program.names.values, &value.name, Symbol::Definition, sought) {
            self.change_value(id, Owner::Sheet, true, value, &item.doc);
        }
    }

    pub(super) fn declare_function(&mut self, item: &Item, function: &'a FunctionDecl) {
        let name = &function.name;
        let earlier = self.program.names.functions.get(&name.text).iter().map(|(_, id)| Symbol::Definition(*id));
        if !self.is_free(name, earlier.collect(), HowToAmend::Function) {
            return;
        }
        if is_built_in_function(&name.text) && !gives_way(&name.text) {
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
        let name = &function.name;
        let mut resolver = Resolver { program, book: *book, report };
        let Some(id) = resolver.require(&program.names.functions, name, Symbol::Definition, Sought::AmendedFunction)
        else {
            return;
        };
        let Role::Function(declared) = &program[id].role else { return };
        let agree = |(left, right): (&(_, Type), &(_, Type))| {
            left.1 == right.1 || [&left.1, &right.1].contains(&&Type::Invalid)
        };
        if written.len() != declared.len() || !written.iter().zip(declared).all(agree) {
            return report.add(AmendmentFinding::ChangesParameters(id).at(name.span));
        }
        self.keep_type(id, function.result.as_ref());
        self.give(id, Owner::Sheet, true, name.span, Source::Function(function));
    }
}
