//! The built-in functions in words.

use maud::html;

use super::{Grip, Wording, Words};
use crate::program::{Builtin, Datum, Term, TermKind};

impl Wording<'_, '_> {
    pub(super) fn built_in(&self, term: &Term, function: Builtin, arguments: &[Term]) -> Words {
        let as_written = || (self.reference.code(term.span), Grip::Name);
        let Some(first) = arguments.first() else { return as_written() };
        let phrase = |term| self.part(term, Grip::Phrase);
        let of = |words: &str| (html! { (words) " " (self.listed(arguments, "and")) }, Grip::Phrase);
        let then = |words: &str| (html! { (phrase(first)) ", " (words) }, Grip::Sentence);
        match (function, arguments) {
            (Builtin::Floor, _) => then("rounded down"),
            (Builtin::Ceil, _) => then("rounded up"),
            (Builtin::Round, _) => then("rounded to the nearest whole number"),
            (Builtin::Abs(_), _) => then("without its sign"),
            (Builtin::Sort, _) => then("in rising order"),
            (Builtin::Distinct, _) => then("each once"),
            (Builtin::Signed | Builtin::Present | Builtin::Join | Builtin::Pool, _) => self.words(first),
            (Builtin::Mod, [_, divisor]) => (
                html! { "the remainder of " (self.part(first, Grip::Name)) " ÷ " (self.part(divisor, Grip::Name)) },
                Grip::Phrase,
            ),
            (Builtin::Min(_) | Builtin::Max(_), [left, right])
                if let Some((limit, value)) = [(left, right), (right, left)]
                    .into_iter()
                    .find(|(it, _)| matches!(it.kind, TermKind::Constant(_))) =>
            {
                let but = if matches!(function, Builtin::Min(_)) { ", but at most " } else { ", but at least " };
                (html! { (phrase(value)) (but) (phrase(limit)) }, Grip::Sentence)
            }
            (Builtin::Min(_), [_, _]) => of("the lower of"),
            (Builtin::Max(_), [_, _]) => of("the higher of"),
            (Builtin::Min(_), _) => of("the lowest of"),
            (Builtin::Max(_), _) => of("the highest of"),
            (Builtin::Clamp(_), [_, low, high]) => (
                html! { (phrase(first)) ", but at least " (phrase(low)) " and at most " (phrase(high)) },
                Grip::Sentence,
            ),
            (Builtin::Sum(_), _) => of("the sum of"),
            (Builtin::Product(_), _) => of("the product of"),
            (Builtin::Count, _) => of("the number of"),
            (Builtin::First, _) => of("the first of"),
            (Builtin::Last, _) => of("the last of"),
            (Builtin::Any, _) => (html! { "at least one holds of: " (self.whole(first)) }, Grip::Sentence),
            (Builtin::Every, _) if matches!(first.kind, TermKind::Comprehension(..)) => self.words(first),
            (Builtin::Every, _) => (html! { "all hold of: " (self.whole(first)) }, Grip::Sentence),
            (Builtin::IndexOf, [_, sought]) => {
                (html! { "the place of " (phrase(sought)) " among " (phrase(first)) }, Grip::Phrase)
            }
            (Builtin::PicksOf, _) => of("your picks of"),
            (Builtin::Throw, _) => of("a throw of"),
            (Builtin::MakeDice, [_, sides]) => {
                let die = html! { @match &sides.kind {
                    TermKind::Constant(Datum::Int(sides)) => { "1d" (sides) }
                    TermKind::Builtin(Builtin::DiceSides, roll) => { "the die of " (self.listed(roll, "and")) }
                    _ => { "a die whose sides are " (phrase(sides)) }
                } };
                (html! { (self.part(first, Grip::Name)) " × " (die) }, Grip::Phrase)
            }
            (Builtin::DiceMin, _) => of("the lowest roll of"),
            (Builtin::DiceMax, _) => of("the highest roll of"),
            (Builtin::DiceMean, _) => of("the average of"),
            (Builtin::DiceCount, _) => of("the number of dice in"),
            (Builtin::DiceSides, _) => of("the sides of"),
            (Builtin::DiceAlone, _) => of("the dice of"),
            (Builtin::DiceFlat, _) => of("the flat part of"),
            (Builtin::LargestSet, _) => of("the most alike among"),
            (Builtin::LongestRun, _) => of("the longest run among"),
            (Builtin::Reroll, [_, faces]) => {
                (html! { (phrase(first)) ", thrown once more on " (phrase(faces)) }, Grip::Sentence)
            }
            (Builtin::Explode, [_, faces]) => {
                (html! { (phrase(first)) ", exploding on " (phrase(faces)) }, Grip::Sentence)
            }
            (Builtin::Successes, [_, faces, again @ ..]) => {
                let words = html! {
                    "how many of " (phrase(first)) " show " (phrase(faces))
                    @for faces in again { ", with another die on " (phrase(faces)) }
                };
                (words, Grip::Sentence)
            }
            (Builtin::FaceRange, [low, high]) => {
                let is_open = |end: &Term| matches!(end.kind, TermKind::Constant(Datum::None));
                let words = html! { @match (is_open(low), is_open(high)) {
                    (_, true) => { (phrase(low)) " or more" }
                    (true, _) => { (phrase(high)) " or less" }
                    _ => { (phrase(low)) " to " (phrase(high)) }
                } };
                (words, Grip::Phrase)
            }
            _ => as_written(),
        }
    }
}
