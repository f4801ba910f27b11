//! Formulas in a player's words, with a link on each name. They are the words of explanations, without the numbers of
//! any character.

mod built_in;
mod conditions;
mod names;
mod operators;

use maud::{Markup, html};

use super::Reference;
use crate::{
    dice::Keep,
    program::{Datum, Generator, Owner, Setting, Symbol, Term, TermKind},
};

/// Puts the formulas of one holder into words.
#[derive(Clone, Copy)]
pub(super) struct Wording<'r, 'a> {
    pub reference: &'r Reference<'a>,
    pub holder: Owner,
}

/// How closely some words hold together, the loosest first. Words get parentheses in a place that needs more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grip {
    /// They have commas or an "otherwise" of their own.
    Sentence,
    Junction,
    /// They end in an operand that would take in what follows, as "the sum of …" does.
    Phrase,
    Sum,
    Product,
    Name,
}

type Words = (Markup, Grip);

impl Wording<'_, '_> {
    /// A whole formula.
    pub fn whole(&self, term: &Term) -> Markup {
        self.part(term, Grip::Sentence)
    }

    /// A formula inside a sentence.
    pub fn operand(&self, term: &Term) -> Markup {
        self.part(term, Grip::Phrase)
    }

    /// `for` and `if`, as "for each s in Spells, if …".
    pub fn generators(&self, generators: &[Generator]) -> Markup {
        super::with_commas(generators.iter().map(|generator| match generator {
            Generator::For(list) => {
                html! { "for each " (self.bound_before(list)) " in " (self.part(list, Grip::Phrase)) }
            }
            Generator::If(condition) => html! { "if " (self.part(condition, Grip::Junction)) },
        }))
    }

    /// The input that a line sets.
    pub fn setting(&self, setting: &Setting) -> Markup {
        self.target(setting.entry.as_ref(), setting.input)
    }

    fn part(&self, term: &Term, needed: Grip) -> Markup {
        enclosed(crate::stack::deeper(|| self.words(term)), needed)
    }

    /// "A, B and C".
    fn listed<'t>(&self, terms: impl IntoIterator<Item = &'t Term>, conjunction: &str) -> Markup {
        enumerated(terms.into_iter().map(|term| self.part(term, Grip::Phrase)).collect(), conjunction)
    }

    fn words(&self, term: &Term) -> Words {
        let (reference, program) = (self.reference, self.reference.program);
        let name = |term| self.part(term, Grip::Name);
        let phrase = |term| self.part(term, Grip::Phrase);
        let junction = |term| self.part(term, Grip::Junction);
        if let Some(statement) = self.statement(term, true) {
            return statement;
        }
        match &term.kind {
            TermKind::Constant(value) => (self.constant(term, value), Grip::Name),
            TermKind::Local(_) => (self.local(term.span), Grip::Name),
            TermKind::This => (html! { "this one" }, Grip::Name),
            TermKind::Read(id) => (self.target(None, *id), Grip::Name),
            TermKind::Field(owner, id) => (self.target(Some(owner), *id), Grip::Name),
            TermKind::Base(owner, id) => {
                (html! { (self.target(owner.as_deref(), *id)) " before bonuses" }, Grip::Product)
            }
            TermKind::Character(_) => (self.local(term.span), Grip::Name),
            TermKind::OfCharacter(character, member) => (self.of_character(character, member), Grip::Name),
            TermKind::Previous(arguments) => self.applied(html! { "the earlier rule" }, arguments),
            TermKind::KindDefault(_) => (html! { "as its kind says" }, Grip::Phrase),
            TermKind::Call(function, arguments) => {
                self.applied(reference.link(Symbol::Definition(*function)), arguments)
            }
            TermKind::Lookup(column, keys) => {
                let table = program[*column].table();
                let cell = html! {
                    @if table.is_some_and(|table| !program[table].is_grid) { (program[*column].about.label()) " in " }
                    "the table " @if let Some(table) = table { (reference.link(Symbol::Table(table))) }
                };
                self.applied(cell, keys)
            }
            TermKind::Match(key, _) => (html! { "what its table gives for " (phrase(key)) }, Grip::Phrase),
            TermKind::Pick(entry, arguments) => (self.pick(*entry, arguments.iter().flatten()), Grip::Name),
            TermKind::Builtin(function, arguments) => self.built_in(term, *function, arguments),
            TermKind::All(kind) => (html! { "every " (self.kind(*kind)) }, Grip::Name),
            TermKind::Taken(kind) => (html! { "your " (self.kind(*kind)) " picks" }, Grip::Name),
            TermKind::RollOn(table) => (html! { "a roll on " (reference.link(Symbol::Table(*table))) }, Grip::Product),
            TermKind::Text(pieces) => {
                let piece = |piece: &Term| match &piece.kind {
                    TermKind::Constant(Datum::Text(text)) => html! { (text.as_str()) },
                    _ => html! { "[" (self.whole(piece)) "]" },
                };
                (html! { "“" @for one in pieces { (piece(one)) } "”" }, Grip::Name)
            }
            TermKind::Dice(count, sides, keep, explodes) => {
                let kept = match keep {
                    Keep::All => None,
                    Keep::Highest(dice) => Some(("keeping the highest", dice)),
                    Keep::Lowest(dice) => Some(("keeping the lowest", dice)),
                    Keep::DropHighest(dice) => Some(("without the highest", dice)),
                    Keep::DropLowest(dice) => Some(("without the lowest", dice)),
                };
                let words = html! {
                    @match count.kind { TermKind::Constant(_) => { (name(count)) "d" (sides) } _ => { (name(count)) " × 1d" (sides) } }
                    @if *explodes { ", exploding" }
                    @if let Some((how, dice)) = kept { ", " (how) " " (dice) }
                };
                (words, if *explodes || kept.is_some() { Grip::Sentence } else { Grip::Product })
            }
            TermKind::List(items) => match &items[..] {
                [] => (html! { "nothing" }, Grip::Name),
                [only] => self.words(only),
                _ => (self.listed(items, "and"), Grip::Phrase),
            },
            TermKind::Repeat(item, times) => (html! { (name(item)) " × " (name(times)) }, Grip::Product),
            TermKind::Conditional(item, condition) => {
                (html! { (phrase(item)) " (when " (self.whole(condition)) ")" }, Grip::Phrase)
            }
            TermKind::Keyed(item, key) => {
                (html! { (phrase(item)) " (in order of " (self.whole(key)) ")" }, Grip::Phrase)
            }
            TermKind::Comprehension(item, generators) => self.comprehension(item, generators),
            TermKind::Roll(item, generators) => (html! { (junction(item)) (self.throws(generators)) }, Grip::Sentence),
            TermKind::Chance(event, generators) => {
                (html! { "the chance that " (junction(event)) (self.throws(generators)) }, Grip::Sentence)
            }
            TermKind::Range(low, high) => {
                (html! { (self.part(low, Grip::Sum)) " to " (self.part(high, Grip::Sum)) }, Grip::Phrase)
            }
            TermKind::Index(list, place) => (html! { "number " (name(place)) " among " (phrase(list)) }, Grip::Phrase),
            TermKind::Negate(_, inner) => (html! { "−" (name(inner)) }, Grip::Product),
            TermKind::Chain(first, steps) => self.chain(first, steps),
            TermKind::If(branches, otherwise) => {
                let words = html! {
                    @for (condition, value) in branches { (junction(value)) " if " (junction(condition)) "; " }
                    "otherwise " (self.whole(otherwise))
                };
                (words, Grip::Sentence)
            }
            TermKind::Let(value, body) => (
                html! { "with " (self.bound_before(value)) " as " (junction(value)) ": " (self.whole(body)) },
                Grip::Sentence,
            ),
            TermKind::PerLevel(closure) => (html! { (name(&closure.body)) " at each level" }, Grip::Phrase),
            TermKind::Before(inner) => (html! { (name(inner)) " one level earlier" }, Grip::Product),
            TermKind::Given(body, settings) => {
                let supposed = settings.iter().map(|it| html! { (self.setting(it)) " were " (phrase(&it.value)) });
                (html! { (phrase(body)) ", as if " (enumerated(supposed.collect(), "and")) }, Grip::Sentence)
            }
            TermKind::IsKind(..) | TermKind::Within(..) | TermKind::Not(_) | TermKind::Broken => {
                (reference.code(term.span), Grip::Name)
            }
        }
    }

    /// "Good save for Level".
    fn applied(&self, what: Markup, arguments: &[Term]) -> Words {
        match arguments {
            [] => (what, Grip::Name),
            _ => (html! { (what) " for " (self.listed(arguments, "and")) }, Grip::Phrase),
        }
    }

    fn comprehension(&self, item: &Term, generators: &[Generator]) -> Words {
        let words = match (generators, &item.kind) {
            ([Generator::For(list), Generator::If(condition)], TermKind::Local(_))
                if self.is_bound_before(item, list) =>
            {
                let list = self.part(list, Grip::Phrase);
                html! { "each " (self.local(item.span)) " in " (list) " where " (self.part(condition, Grip::Junction)) }
            }
            _ => html! { (self.part(item, Grip::Phrase)) " " (self.generators(generators)) },
        };
        (words, if generators.len() == 1 { Grip::Phrase } else { Grip::Junction })
    }

    /// The dice that `roll` and `chance` name.
    fn throws(&self, generators: &[Generator]) -> Markup {
        html! {
            @for generator in generators { @match generator {
                Generator::For(dice) => { ", with " (self.bound_before(dice)) " thrown on " (self.part(dice, Grip::Phrase)) }
                Generator::If(condition) => { ", given that " (self.part(condition, Grip::Junction)) }
            } }
        }
    }
}

fn enclosed((words, grip): Words, needed: Grip) -> Markup {
    html! { @if grip < needed { "(" (words) ")" } @else { (words) } }
}

fn enumerated(mut pieces: Vec<Markup>, conjunction: &str) -> Markup {
    let last = pieces.pop().unwrap_or_default();
    html! { @if !pieces.is_empty() { (super::with_commas(pieces)) " " (conjunction) " " } (last) }
}
