//! Derives the functions on dice and their faces, and a formula that is worked out for each result of a pool.

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Condition, Derivation, Form, Piece, Scope, Shared},
    terms::made,
};
use crate::{
    eval::Trace,
    program::{Builtin, Datum, Generator, Term},
};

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
        let words = format!("{words} of a pool of {}", self.value_in_words(dice.value.as_ref().ok()?));
        let whole = self.by_what_it_reads(&words, trace, scope);
        let (Form::Described(_, reads), [_]) = (&whole.form, generators) else { return Some(whole) };
        let turns = turns.iter().tuples::<(_, _)>().collect_vec();
        let holding = turns.iter().find(|(_, result)| result.outcome == Ok(Datum::Bool(true)));
        let (fall, result) = *holding.or(turns.get(turns.len() / 2))?;
        let shown = fall.outcome.as_ref().ok().filter(|shown| (1..=MOST_SHOWN).contains(&shown.items().len()));
        let Some(shown) = shown else { return Some(whole) };
        let remark = format!("for example, if the dice show {}", self.value_in_words(shown));
        let the_dice = Form::Described("the dice".into(), Vec::new());
        scope.locals.push(Derivation::new(Ok(shown.clone()), the_dice, trace.span, scope.house_rule));
        let example = self.next(body, &mut std::slice::from_ref(result).iter(), scope);
        scope.locals.pop();
        let example = example.map(|example| example.under(vec![Condition::Remark(remark)]));
        Some(made(Form::Described(words, example.into_iter().chain(reads.iter().cloned()).collect()), trace, scope))
    }
}
