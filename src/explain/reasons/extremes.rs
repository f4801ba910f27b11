//! Derives `max`, `min` and `clamp`: the winner stands for the whole, and remembers its rivals.

use itertools::Itertools;

use super::{
    derivation::{Extreme, Form, Piece, Rival, Scope, Shared},
    terms::made,
};
use crate::eval::Trace;

/// The winner of a `max` or a `min`, with its rivals. A constant among other values is a limit.
pub(super) fn extreme(candidates: &[Shared], keeps: Extreme, trace: &Trace, scope: &Scope) -> Shared {
    let is_limit = |candidate: &Shared| {
        matches!(candidate.form, Form::Constant) && candidate.is_fixed && candidates.iter().any(|other| !other.is_fixed)
    };
    let winners = candidates.iter().positions(|candidate| candidate.value == trace.outcome);
    let Some(position) = winners.min_by_key(|position| is_limit(&candidates[*position])) else {
        return made(
            if candidates.is_empty() { Form::Constant } else { of_each_roll(candidates, keeps) },
            trace,
            scope,
        );
    };
    if let ([zero, difference], Extreme::Highest, 1) = (candidates, keeps, position)
        && let (true, Form::Sum(terms)) = (zero.is_constant(0), &difference.form)
        && let [value, threshold] = terms.as_slice()
        && !value.is_subtracted
        && threshold.is_subtracted
        && value.name.is_none()
        && difference.conditions.is_empty()
    {
        let (value, threshold) =
            (Piece::Operand(value.derivation.clone()), Piece::Operand(threshold.derivation.clone()));
        return made(
            Form::phrase([Piece::Words("the part of "), value, Piece::Words(" above "), threshold]),
            trace,
            scope,
        );
    }
    let is_the_winner = |other: &Shared| other.key().is_some() && other.key() == candidates[position].key();
    let losers = candidates
        .iter()
        .enumerate()
        .filter(|(other, loser)| *other != position && !is_limit(loser) && !is_the_winner(loser));
    beating(&candidates[position], losers.map(|(_, loser)| loser), keeps, is_limit(&candidates[position]))
}

/// A value between two limits. A limit that is not reached is left out.
pub(super) fn clamped(value: &Shared, low: &Shared, high: &Shared, trace: &Trace, scope: &Scope) -> Shared {
    use Piece::{Operand, Whole, Words};
    match &trace.outcome {
        outcome if *outcome == value.value => value.clone(),
        outcome if *outcome == high.value => beating(high, [value].into_iter(), Extreme::Lowest, true),
        outcome if *outcome == low.value => beating(low, [value].into_iter(), Extreme::Highest, true),
        _ => {
            let limits = [Words(", kept between "), Operand(low.clone()), Words(" and "), Operand(high.clone())];
            made(Form::phrase([Whole(value.clone())].into_iter().chain(limits)), trace, scope)
        }
    }
}

fn beating<'d>(winner: &Shared, losers: impl Iterator<Item = &'d Shared>, keeps: Extreme, met_a_limit: bool) -> Shared {
    let bare = winner.bare();
    winner.changed(|copy| {
        copy.rivals.extend(losers.map(|loser| Rival {
            loser: loser.clone(),
            winner: bare.clone(),
            keeps,
            met_a_limit,
            left_out: None,
        }));
        if met_a_limit && matches!(copy.form, Form::Constant) {
            copy.form = Form::Bound(keeps);
        }
    })
}

/// A `max` or a `min` of dice, which no single one of them wins.
fn of_each_roll(candidates: &[Shared], keeps: Extreme) -> Form {
    let operands = Itertools::intersperse(candidates.iter().cloned().map(Piece::Operand), Piece::Words(" and "));
    let lead = if keeps == Extreme::Highest { "the higher roll of " } else { "the lower roll of " };
    Form::phrase([Piece::Words(lead)].into_iter().chain(operands))
}
