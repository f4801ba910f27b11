//! What to say when a value is of another type than its place needs.

use super::{Lower, Typed};
use crate::{
    diagnostic::{Code, Problem},
    program::{Term, TermKind, Type},
    source::Span,
    syntax::{Infix, is_name},
};

impl Lower<'_, '_> {
    /// The term, if its type serves as `needed`.
    pub fn coerce(&mut self, typed: Typed, needed: &Type) -> Term {
        self.broken |= *needed == Type::Invalid;
        if self.program.serves(&typed.ty, needed) {
            return typed.term;
        }
        let problem = self.mismatch(&typed, needed);
        self.fail(problem).term
    }

    /// The error for a value that does not serve as `needed`.
    pub fn mismatch(&self, typed: &Typed, needed: &Type) -> Problem {
        let (span, found, program) = (typed.term.span, &typed.ty, self.program);
        if found.is_optional() && *found.required() != Type::Nothing && program.serves(found.required(), needed) {
            return self.maybe_none(span, None, found);
        }
        if *found.innermost() == Type::Number && *needed.innermost() == Type::Int && found.depth() == needed.depth() {
            return self.needs_rounding(&typed.term, found.depth() == 0 && !found.is_optional());
        }
        if let (TermKind::List(items), Some(wanted)) = (&typed.term.kind, needed.required().item())
            && let Some((item, entry)) = items.iter().find_map(|item| Some((item, item.constant_entry()?)))
            && !program.serves(&program.entry_type(entry), wanted)
        {
            return self.mismatch(&Typed::new(item.span, TermKind::Broken, program.entry_type(entry)), wanted);
        }
        let (found_words, needed_words) = (program.type_in_words(found), program.type_in_words(needed.required()));
        let problem = Problem::error(Code::TypeMismatch, span, format!("This should be {needed_words}"));
        let problem = problem.note(format!("this is {found_words}"));
        let text = self.quote(span);
        let help = match (found, needed.required()) {
            (Type::Dice, Type::Int | Type::Number) => {
                "Dice are a roll not yet made. Read their `.min`, `.max` or `.mean`, or give this place the type `Dice`."
                    .into()
            }
            (Type::Event, _) => {
                "Inside `chance(…)`, a comparison of dice can be joined by `and`, `or` and `not`. To use \
                                 what was rolled, name the roll: `chance(… for r in d20)`."
                    .into()
            }
            (Type::Text, Type::Entry(..) | Type::Int | Type::Number | Type::Dice | Type::Bool)
                if text.starts_with('"') =>
            {
                let bare = text.trim_matches('"').replace(' ', "");
                let fits = is_name(&bare) == matches!(needed.required(), Type::Entry(..));
                let problem = problem.help("Only a text stands in quotes. Leave them out.");
                return if fits && !bare.is_empty() { problem.likely_fix(span, bare) } else { problem };
            }
            (Type::Entry(..), Type::Text) => format!("For its label write `{text}.name`. A text stands in quotes."),
            (Type::Entry(..), Type::Bool) => format!("To ask whether it is taken, write `has({text})`."),
            (Type::Entry(kind, _), Type::Int | Type::Number | Type::Dice) => {
                let fields =
                    program.fields_of(crate::program::Owner::Kind(*kind)).into_iter().map(|field| &program[field]);
                let usable = fields.rev().filter(|field| field.ty.get().is_none_or(|ty| program.serves(ty, needed)));
                let usable = usable.filter(|field| field.owner != crate::program::Owner::EveryKind).collect::<Vec<_>>();
                if usable.is_empty() {
                    return problem.help(format!("For how many times it is taken, write `{text}.copies`."));
                }
                let names = usable.into_iter().take(4).map(|field| format!("{text}.{}", field.about.name));
                format!("Read one of its fields, such as {}.", crate::suggest::listing(names, "or"))
            }
            (Type::Int | Type::Number | Type::Dice | Type::Bool, Type::Text) => {
                format!("To show it as a text, write `\"{{{text}}}\"`.")
            }
            (Type::Entry(kind, _), Type::Entry(..)) if let Some(help) = self.where_it_belongs(&text, *kind) => help,
            (Type::Int | Type::Number, Type::Bool) if matches!(typed.term.kind, TermKind::Constant(_)) => {
                "Write `true` or `false`.".into()
            }
            (Type::Int | Type::Number, Type::Bool) => {
                format!("Compare it with something, as in `{text} >= 1`.")
            }
            (Type::Optional(_), Type::Bool) => format!("To ask whether there is one, write `{text} != none`."),
            (Type::Bool, Type::Int | Type::Number) => format!("Write `if {text} then 1 else 0`."),
            (Type::Optional(inner), _) if **inner == Type::Nothing => {
                format!("Only an optional type, such as `{}?`, may be `none`.", program.type_name(needed))
            }
            (_, Type::List(item)) if program.serves(found, item) => {
                return problem
                    .help(format!("A list stands in brackets: `[{text}]`."))
                    .likely_fix(span, format!("[{}]", self.source(span)));
            }
            (Type::List(item), Type::Int | Type::Number | Type::Dice) if program.serves(item, needed) => {
                format!("To add its items up, write `sum({text})`.")
            }
            (Type::List(item), _) if program.serves(item, needed) => "There is room for only one here. Name one, without brackets, or take `first(…)` of the list.".into(),
            _ => return problem,
        };
        problem.help(help)
    }

    /// The error for using something that may be `none`, perhaps to read its `field`. `ty` is the type of what is used.
    pub fn maybe_none(&self, span: Span, field: Option<&str>, ty: &Type) -> Problem {
        let text = self.quote(span);
        let instead = match ty.required() {
            Type::Bool => "false",
            Type::Text => "\"\"",
            Type::List(_) => "[]",
            Type::Entry(kind, _) => {
                self.program[*kind].entries.first().map_or("…", |entry| self.program[*entry].about.name.as_str())
            }
            _ => "0",
        };
        let field = field.map(|field| format!("?.{field}")).unwrap_or_default();
        let fallback = format!("({text}{field} ?? {instead})");
        Problem::error(Code::MaybeNone, span, format!("`{text}` may be `none`"))
            .note("there may be nothing here")
            .help(format!("Say what counts then, as in `{fallback}`, or ask first: `if {text} != none then … else …`."))
    }

    fn needs_rounding(&self, term: &Term, single: bool) -> Problem {
        let (span, text) = (term.span, self.quote(term.span));
        let problem = Problem::error(Code::NeedsRounding, span, "This may be a fraction, but a whole number is needed");
        if !single {
            return problem.help("Round each number with `floor(…)`, `ceil(…)` or `round(…)`.");
        }
        if text.ends_with('%') && matches!(term.kind, TermKind::Constant(_)) {
            return problem.note("a percentage is a plain fraction: 50% is 1/2").help(
                "Multiply by it and say how to round, as in `floor(speed * 50%)`. An effect that gives half as much \
                 again is `speed *= 150%`.",
            );
        }
        let divides =
            matches!(&term.kind, TermKind::Chain(_, steps) if steps.iter().any(|step| step.operator == Infix::Divide));
        let also = if divides { " `//` divides and rounds down in one step." } else { "" };
        (problem.note("say how to round this"))
            .help(format!("`floor({text})` rounds down, `ceil(…)` up, and `round(…)` to the nearest.{also}"))
            .likely_fix(span, format!("floor({})", self.source(span)))
    }

    /// The nearest type that `so_far` and one more branch or item both serve as.
    pub fn unite(&mut self, so_far: &Type, next: &Typed, what: &str) -> Type {
        self.program.common_type(so_far, &next.ty).unwrap_or_else(|| {
            let [earlier, this] = [so_far, &next.ty].map(|ty| self.program.type_in_words(ty));
            let problem =
                Problem::error(Code::TypeMismatch, next.term.span, format!("The {what} are of different types"))
                    .note(format!("this is {this}"))
                    .help(format!("What comes before it is {earlier}. All must be of one type."));
            self.fail(problem).ty
        })
    }
}
