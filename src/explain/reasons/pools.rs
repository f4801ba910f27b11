//! Derives the functions on dice and their faces, and a formula that is worked out for each result of a pool.

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Condition, Derivation, Form, Piece, Scope, Shared},
    terms::made,
};
use crate::{
    eval::Trace,
    program::{Builtin, Datum, Generator, Term, TermKind},
};

/// The words for the fall that stands as an example.
pub(super) const THE_DICE: &str = "the dice";

/// A fall of more dice than this is not given as an example.
const MOST_SHOWN: usize = 12;

impl Reasoner<'_, '_> {
    /// A call of a function on dice, faces, sets or runs.
    pub(super) fn dice_function(&mut self, function: Builtin, arguments: &[Shared]) -> Option<Form> {
        use Piece::{Operand, Whole, Words};
        let is_open = |end: &Shared| end.value == Ok(Datum::None);
        let pieces = match (function, arguments) {
            (Builtin::FaceRange, [low, high]) => match (is_open(low), is_open(high)) {
                (true, true) => vec![Words("any face")],
                (false, true) => vec![Operand(low.clone()), Words(" or more")],
                (true, false) => vec![Operand(high.clone()), Words(" or less")],
                (false, false) => vec![Operand(low.clone()), Words(" to "), Operand(high.clone())],
            },
            _ if arguments.iter().all(|argument| argument.is_fixed) && function.makes_dice() => {
                return Some(Form::Constant);
            }
            (Builtin::Reroll, [dice, faces]) => {
                vec![Operand(dice.clone()), Words(", rerolling "), Whole(faces.clone())]
            }
            (Builtin::Explode, [dice, faces]) => {
                vec![Operand(dice.clone()), Words(", exploding on "), Whole(faces.clone())]
            }
            (Builtin::Successes, [dice, faces, again @ ..]) => {
                let again = again.iter().flat_map(|again| [Words(", with another die for "), Whole(again.clone())]);
                let counted = [Words("how many of "), Operand(dice.clone()), Words(" show "), Whole(faces.clone())];
                counted.into_iter().chain(again).collect()
            }
            (Builtin::MakeDice, [count, faces]) => {
                vec![Operand(count.clone()), Words(" × a die whose faces are "), Operand(faces.clone())]
            }
            (Builtin::LargestSet, [list]) => vec![Words("the most that are alike among "), Operand(list.clone())],
            (Builtin::LongestRun, [list]) => vec![Words("the most in a row among "), Operand(list.clone())],
            _ => return None,
        };
        Some(Form::phrase(pieces))
    }

    /// The words for a count, a sum or a place of the fall that stands as an example, if the term is one.
    pub(super) fn reading_of_the_dice(&mut self, term: &Term, trace: &Trace, scope: &Scope) -> Option<String> {
        let is_the_dice = |list: &Term| {
            let TermKind::Local(position) = list.kind else { return false };
            scope
                .locals
                .get(position)
                .is_some_and(|it| matches!(&it.form, Form::Described(words, _) if words == THE_DICE))
        };
        let (function, list) = match &term.kind {
            TermKind::Builtin(function, arguments) => (*function, arguments.first()?),
            TermKind::Index(list, _) if is_the_dice(list) => {
                return Some(match trace.parts.get(1)?.outcome.as_ref().ok()? {
                    Datum::Int(1) => "the highest die".into(),
                    Datum::Int(2) => "the second highest die".into(),
                    place => format!("die {} from the top", self.value_in_words(place)),
                });
            }
            _ => return None,
        };
        let item = match &list.kind {
            TermKind::Comprehension(item, generators) => match generators.first()? {
                Generator::For(first) if is_the_dice(first) => Some(item),
                _ => return None,
            },
            _ => is_the_dice(list).then_some(None)?,
        };
        let items = trace.parts.first()?.outcome.as_ref().ok()?.items();
        Some(match (function, item.map(|item| &item.kind)) {
            (Builtin::Count, None) => "the number of dice".into(),
            (Builtin::Count, Some(TermKind::Local(face))) if *face == scope.locals.len() && !items.is_empty() => {
                let faces = items.iter().dedup().map(|face| self.value_in_words(face)).collect_vec();
                format!("the number of dice that show {}", crate::suggest::enumeration(faces, "or"))
            }
            (Builtin::Count, Some(_)) => "the number of dice that count".into(),
            (Builtin::Sum(_), None) => "the sum of the dice".into(),
            (Builtin::Sum(_), Some(_)) => "what the dice are worth".into(),
            (Builtin::Max(_) | Builtin::First, None) => "the highest die".into(),
            (Builtin::Min(_) | Builtin::Last, None) => "the lowest die".into(),
            (Builtin::LargestSet, None) => "the most dice that are alike".into(),
            (Builtin::LongestRun, None) => "the most faces in a row".into(),
            _ => return None,
        })
    }

    /// A formula that is worked out for each result of a pool: its dice, one fall as an example, and what it reads.
    pub(super) fn result_by_result(
        &mut self,
        body: &Term,
        generators: &[Generator],
        trace: &Trace,
        scope: &mut Scope,
    ) -> Option<Shared> {
        let (Generator::For(pool) | Generator::If(pool)) = generators.first()?;
        let (of_pool, turns) = trace.parts.split_first()?;
        let dice = self.next(pool.pooled_dice()?, &mut of_pool.parts.iter(), scope)?;
        let words = if matches!(trace.outcome, Ok(Datum::Dice(_))) { "the result" } else { "the odds" };
        let others =
            if generators[1..].iter().any(|it| matches!(it, Generator::For(_))) { " and more dice" } else { "" };
        let words = format!("{words} of a pool of {}{others}", self.value_in_words(dice.value.as_ref().ok()?));
        let mut reads = self.by_what_it_reads(&words, trace, scope).parts().into_iter().cloned().collect_vec();
        // What a function is given has been read outside it.
        if matches!(pool.pooled_dice()?.kind, TermKind::Local(_)) && !dice.is_fixed {
            reads.insert(0, dice);
        }
        let whole = made(Form::Described(words.clone(), reads.clone()), trace, scope);
        if generators.len() > 1 {
            return Some(whole);
        }
        let turns = turns.iter().tuples::<(_, _)>().collect_vec();
        let holding = turns.iter().find(|(_, result)| result.outcome == Ok(Datum::Bool(true)));
        let (fall, result) = *holding.or(turns.get(turns.len() / 2))?;
        let shown = fall.outcome.as_ref().ok().filter(|shown| (1..=MOST_SHOWN).contains(&shown.items().len()));
        let Some(shown) = shown else { return Some(whole) };
        let remark = format!("for example, if the dice show {}", self.value_in_words(shown));
        let the_dice = Form::Described(THE_DICE.into(), Vec::new());
        scope.locals.push(Derivation::new(Ok(shown.clone()), the_dice, trace.span, scope.house_rule));
        let example = self.next(body, &mut std::slice::from_ref(result).iter(), scope);
        scope.locals.pop();
        let example = example.map(|example| example.under(vec![Condition::Remark(remark)]));
        Some(made(Form::Described(words, example.into_iter().chain(reads).collect()), trace, scope))
    }
}
