//! The built-in functions on numbers, lists and entries.

use itertools::Itertools;

use super::{Lower, Typed, operators::numeric_domain};
use crate::{
    check::finding::{Alternatives, CallFinding, DiceFinding, ForeignFunction},
    program::{Builtin, Domain, Symbol, Term, TermKind, Type},
    source::Span,
    syntax::{Argument, Expr, ExprKind, Name},
};

/// Each built-in function, with how it is called.
pub(crate) const BUILT_IN_FUNCTIONS: [(&str, &str); 37] = [
    ("floor", "floor(number)"),
    ("ceil", "ceil(number)"),
    ("round", "round(number)"),
    ("abs", "abs(number)"),
    ("mod", "mod(number, divisor)"),
    ("min", "min(a, b, …)"),
    ("max", "max(a, b, …)"),
    ("clamp", "clamp(x, low, high)"),
    ("sum", "sum(list)"),
    ("product", "product(list)"),
    ("count", "count(list)"),
    ("any", "any(conditions)"),
    ("every", "every(conditions)"),
    ("first", "first(list)"),
    ("last", "last(list)"),
    ("sort", "sort(list)"),
    ("distinct", "distinct(list)"),
    ("index_of", "index_of(list, x)"),
    ("join", "join(list, separator)"),
    ("signed", "signed(number)"),
    ("has", "has(entry)"),
    ("all", "all(kind)"),
    ("taken", "taken(kind)"),
    ("dice", "dice(count, sides)"),
    ("reroll", "reroll(dice, faces)"),
    ("explode", "explode(dice, faces)"),
    ("successes", "successes(dice, faces, again = faces)"),
    ("pool", "pool(dice)"),
    ("largest_set", "largest_set(list)"),
    ("longest_run", "longest_run(list)"),
    ("roll", "roll(result for r in d20)"),
    ("roll_on", "roll_on(table)"),
    ("chance", "chance(d20 >= 15)"),
    ("base", "base(value)"),
    ("per_level", "per_level(value)"),
    ("before", "before(value)"),
    ("given", "given(value, input = other)"),
];

/// The names of the built-in functions.
pub(super) fn names() -> [&'static str; BUILT_IN_FUNCTIONS.len()] {
    BUILT_IN_FUNCTIONS.map(|(name, _)| name)
}

/// Whether a built-in function has this name.
pub(in crate::check) fn is_built_in_function(name: &str) -> bool {
    names().contains(&name)
}

/// The function of spreadsheets or other languages that has this name.
pub(super) fn foreign_function(name: &str) -> Option<ForeignFunction> {
    Some(match name.to_lowercase().as_str() {
        "len" | "length" | "size" => ForeignFunction::Length,
        "rounddown" | "round_down" | "int" | "trunc" => ForeignFunction::RoundDown,
        "roundup" | "round_up" | "ceiling" => ForeignFunction::RoundUp,
        "pow" | "power" => ForeignFunction::Power,
        "avg" | "average" | "mean" => ForeignFunction::Average,
        "vlookup" | "lookup" => ForeignFunction::LookUp,
        "iif" | "if" => ForeignFunction::If,
        _ => return None,
    })
}

impl Lower<'_, '_> {
    pub(super) fn built_in(&mut self, span: Span, name: &str, arguments: &[Argument], hint: Option<&Type>) -> Typed {
        if let ("given", [value, settings @ ..]) = (name, arguments)
            && value.name.is_none()
            && !settings.is_empty()
        {
            return self.given(span, &value.value, settings, hint);
        }
        let values = arguments.iter().map(|argument| &argument.value).collect_vec();
        match (name, values.as_slice()) {
            _ if super::gives_way(name) => self.pool_function(span, name, arguments),
            _ if arguments.iter().any(|argument| argument.name.is_some()) => self.wrong_arguments(span, name),
            ("floor", [number]) => self.plain(span, Builtin::Floor, &[(number, Type::Number)], Type::Int),
            ("ceil", [number]) => self.plain(span, Builtin::Ceil, &[(number, Type::Number)], Type::Int),
            ("round", [number]) => self.plain(span, Builtin::Round, &[(number, Type::Number)], Type::Int),
            ("dice", [count, sides]) => self.make_dice(span, count, sides),
            ("abs", [_]) | ("mod", [_, _]) | ("signed", [_]) | ("clamp", [_, _, _]) | ("min" | "max", [_, _, ..]) => {
                self.on_values(span, name, &values, hint)
            }
            (
                "min" | "max" | "sum" | "product" | "count" | "any" | "every" | "first" | "last" | "sort" | "distinct",
                [list],
            )
            | ("index_of" | "join", [list, _]) => self.on_list(span, name, list, values.get(1).copied(), hint),
            ("has", [entry]) => self.has(span, entry),
            ("all" | "taken", [kind]) => self.entries_of(span, name, kind),
            ("roll", [roll]) => self.without_throws(|this| this.roll(span, roll)),
            ("roll_on", [table]) => self.roll_on(span, table),
            ("chance", [condition]) => self.without_throws(|this| this.chance(span, condition)),
            ("base", [value]) => self.base(span, value),
            ("per_level", [value]) => self.without_throws(|this| this.per_level(span, value, hint)),
            ("before", [value]) => self.before(span, value, hint),
            _ => self.wrong_arguments(span, name),
        }
    }

    pub(super) fn wrong_arguments(&mut self, span: Span, name: &str) -> Typed {
        self.fail(CallFinding::WrongArguments { built_in: name.into() }.at(span))
    }

    fn plain(&mut self, span: Span, function: Builtin, arguments: &[(&Expr, Type)], ty: Type) -> Typed {
        let arguments = arguments.iter().map(|(argument, ty)| self.expect(argument, ty)).collect();
        Typed::new(span, TermKind::Builtin(function, arguments), ty)
    }

    /// The functions whose arguments are all of one type.
    fn on_values(&mut self, span: Span, name: &str, values: &[&Expr], hint: Option<&Type>) -> Typed {
        let takes_dice = !matches!(name, "abs" | "mod");
        let (mut ty, mut terms) = (Type::Nothing, Vec::with_capacity(values.len()));
        for value in values {
            let mut typed = self.expression(value, hint.or(Some(&ty.widened())));
            let is_ordered =
                matches!(typed.ty, Type::Entry(..) | Type::Text) && matches!(name, "min" | "max" | "clamp");
            if !(is_ordered || (typed.ty == Type::Dice && takes_dice) || self.program.serves(&typed.ty, &Type::Number))
            {
                typed = self.fail(self.mismatch(&typed, &Type::Number));
            }
            ty = self.unite(&ty, &typed, Alternatives::Arguments(name.into()));
            terms.push(typed.term);
        }
        let domain = numeric_domain(&ty).unwrap_or(Domain::Other);
        let (function, ty) = match name {
            "abs" => (Builtin::Abs(domain), ty),
            "mod" => (Builtin::Mod, ty),
            "signed" => (Builtin::Signed, Type::Text),
            "clamp" => (Builtin::Clamp(domain), ty),
            "min" => (Builtin::Min(domain), ty),
            _ => (Builtin::Max(domain), ty),
        };
        Typed::new(span, TermKind::Builtin(function, terms), ty)
    }

    fn on_list(&mut self, span: Span, name: &str, list: &Expr, second: Option<&Expr>, hint: Option<&Type>) -> Typed {
        let list = self.expression(list, hint.filter(|_| !matches!(name, "count" | "index_of" | "join")));
        let item = self.item_type(&list);
        let domain = numeric_domain(&item);
        let total = if item == Type::Nothing { Type::Int } else { item.clone() };
        let is_ordered = matches!(item, Type::Entry(..) | Type::Text) || domain.is_some();
        let mut terms = Vec::new();
        let (function, ty) = match (name, domain) {
            ("count", _) if item == Type::Bool => {
                return self.fail(CallFinding::CountsConditions.at(list.term.span));
            }
            ("count", _) => {
                if item == Type::Event {
                    self.checker.report.add(DiceFinding::CountsConditionsOnDice.at(list.term.span));
                }
                (Builtin::Count, Type::Int)
            }
            ("sum", Some(domain)) => (Builtin::Sum(domain), total),
            ("product", Some(domain)) => (Builtin::Product(domain), total),
            ("min", _) if is_ordered => (Builtin::Min(domain.unwrap_or(Domain::Other)), item.optional()),
            ("max", _) if is_ordered => (Builtin::Max(domain.unwrap_or(Domain::Other)), item.optional()),
            ("sort", _) if is_ordered && item != Type::Dice => (Builtin::Sort, item.list()),
            ("any" | "every", _) if self.program.serves(&item, &Type::Event) => (
                if name == "any" { Builtin::Any } else { Builtin::Every },
                if item == Type::Event { item } else { Type::Bool },
            ),
            ("any" | "every", _) => return self.wrong_items(&list, name),
            _ if *item.innermost() == Type::Event => {
                return self.fail(self.mismatch(&Typed { ty: Type::Event, ..list }, &Type::Bool));
            }
            ("first", _) => (Builtin::First, item.optional()),
            ("last", _) => (Builtin::Last, item.optional()),
            ("distinct", _) => (Builtin::Distinct, item.list()),
            ("join", _) if let Some(separator) = second => {
                terms.push(self.expect(separator, &Type::Text));
                (Builtin::Join, Type::Text)
            }
            ("index_of", _) if let Some(sought) = second.filter(|_| item == Type::Int) => {
                let sought = self.expression(sought, Some(&Type::Number));
                terms.push(if sought.ty == Type::Dice { sought.term } else { self.coerce(sought, &Type::Number) });
                (Builtin::IndexOf, Type::Int.optional())
            }
            ("index_of", _) if let Some(sought) = second => {
                terms.push(self.key(sought, &item));
                (Builtin::IndexOf, Type::Int.optional())
            }
            _ => return self.wrong_items(&list, name),
        };
        terms.insert(0, list.term);
        Typed::new(span, TermKind::Builtin(function, terms), ty)
    }

    fn wrong_items(&mut self, list: &Typed, name: &str) -> Typed {
        let (built_in, found) = (name.into(), list.ty.clone());
        let finding = match name {
            _ if found.item().is_some_and(|item| item.is_optional() && item.kind().is_none()) => {
                CallFinding::ItemsMaybeNone
            }
            "any" | "every" => CallFinding::NeedsConditions { built_in, found },
            _ => CallFinding::NeedsNumbers { built_in, found },
        };
        self.fail(finding.at(list.term.span))
    }

    fn has(&mut self, span: Span, entry: &Expr) -> Typed {
        let entry = self.expression(entry, None);
        if !matches!(entry.ty.required(), Type::Entry(..) | Type::Invalid | Type::Nothing) {
            return self.fail(CallFinding::HasOfNoEntry(entry.ty).at(entry.term.span));
        }
        self.of_the_character(span, TermKind::Builtin(Builtin::Has, vec![entry.term]), Type::Bool)
    }

    fn entries_of(&mut self, span: Span, function: &str, argument: &Expr) -> Typed {
        let name = match &argument.kind {
            ExprKind::Name(text) => Name { text: text.clone(), span: argument.span },
            ExprKind::Field { .. } if function == "taken" => {
                return self.picks_of_character(span, argument);
            }
            ExprKind::Comprehension { .. } if function == "all" => {
                return self.fail(CallFinding::AllOfConditions.at(span));
            }
            _ => return self.wrong_arguments(span, function),
        };
        let kinds = &self.program.names.kinds;
        let is_entry = function == "taken" && !self.entries_named(&name.text, None, None).is_empty();
        let kind =
            if is_entry { self.resolver().find(kinds, &name, Symbol::Kind) } else { self.resolver().kind(&name) };
        match kind {
            Some(kind) if function == "all" => Typed::new(span, TermKind::All(kind), Type::Entry(kind, None).list()),
            Some(kind) => self.of_the_character(span, TermKind::Taken(kind), Type::Entry(kind, None).list()),
            None if is_entry => match self.expression(argument, None) {
                Typed { term, ty: ty @ Type::Entry(..) } => {
                    self.of_the_character(span, TermKind::Builtin(Builtin::PicksOf, vec![term]), ty.list())
                }
                Typed { ty: Type::Invalid, .. } => self.invalid(span),
                _ => self.wrong_arguments(span, function),
            },
            None => self.invalid(span),
        }
    }

    /// A term that reads the character.
    pub(super) fn of_the_character(&mut self, span: Span, kind: TermKind, ty: Type) -> Typed {
        if self.may_read_sheet(span) { Typed { term: Term::new(span, kind), ty } } else { self.invalid(span) }
    }
}
