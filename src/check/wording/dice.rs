//! The sentences for mistakes and doubts about dice.

use super::{Wording, not_allowed, type_error};
use crate::{
    check::finding::DiceFinding,
    diagnostic::{Code, Problem},
    dice::NoHandful,
    source::Span,
};

const HOW_TO_COUNT: &str = "To count the dice that show a face, write `successes(8d6, [1])`. For several questions about \
    the same dice, name them: `chance(count(f for f in p if f == 1) > 4 for p in pool(8d6))`.";

impl Wording<'_> {
    pub(super) fn dice(&self, span: Span, finding: &DiceFinding) -> Problem {
        let text = self.quote(span);
        match finding {
            DiceFinding::MisplacedPool => not_allowed(
                span,
                "`pool` stands only after the `in` of `chance` or `roll`",
                "Keep the dice as they are, such as `5d6`, and name their faces where you ask: \
                 `chance(p[1] == 6 for p in pool(5d6))`.",
            ),
            DiceFinding::Foreign => crate::syntax::foreign_dice(&self.sources.file(span.file).text, span)
                .expect("the checker has found them"),
            DiceFinding::NoPool(reason) => no_pool_problem(span, *reason),
            DiceFinding::LoneFace if let Some(range) = crate::suggest::range_for_dash(&text) => {
                type_error(span, "Faces are a list or a range, and this subtracts", format!("Write `{range}`."))
                    .likely_fix(span, range)
            }
            DiceFinding::LoneFace => type_error(
                span,
                "Faces are a list or a range, and this is one number",
                format!(
                    "Write `[{text}]` for that face alone, `{text}..` for it and above, or `..{text}` for it and below."
                ),
            ),
            DiceFinding::CountsConditionsOnDice => {
                Problem::warning(Code::TypeMismatch, span, "This counts every one of these, however the dice fall")
                    .help(HOW_TO_COUNT)
            }
            DiceFinding::ComparesOddsInChance => {
                Problem::warning(Code::TypeMismatch, span, "This compares the odds of both sides, and rolls nothing")
                    .help(HOW_TO_COUNT)
            }
            DiceFinding::ExplodesAfterKeeping => {
                let written = self.source(span).trim_end_matches('!');
                let (dice, keep) = written.split_at(written.rfind(['k', 'd']).unwrap_or_default());
                let meant = format!("{dice}!{keep}");
                Problem::warning(Code::DiceOrder, span, "These dice explode first, and are kept or dropped afterwards")
                    .note("the `!` stands last, but is done first")
                    .help(format!(
                        "If you mean that, write `{}`. To keep first and explode only those, go through a pool: \
                         `roll(sum(if p[i] == 4 then 4 + d4! else p[i] for i in 1..4) for p in pool(8d4))`.",
                        crate::text::shorten(&meant, 40)
                    ))
                    .likely_fix(span, meant)
            }
            DiceFinding::CountsExplodedDice(sides) => Problem::warning(
                Code::DiceSum,
                span,
                "An exploded die is one die, so this `!` adds no success",
            )
            .help(format!(
                "For a further die on each {sides}, leave out the `!` and add `again = [{sides}]` after the faces."
            )),
            DiceFinding::MeantSuccesses { dice, faces, again, is_accepted } => {
                let [low, high] = [faces.0, faces.1].map(|end| end.map(|end| end.to_string()).unwrap_or_default());
                let again = again.map(|face| format!(", again = [{face}]")).unwrap_or_default();
                let counting = |dice: &str| format!("successes({}, {low}..{high}{again})", dice.replace('!', ""));
                let (shown, meant) = (counting(&self.quote(*dice)), counting(self.source(*dice)));
                let exploding = match self.quote(*dice).strip_suffix('!') {
                    Some(plain) => {
                        format!(" To let them explode on those faces, write `explode({plain}, {low}..{high})`.")
                    }
                    None => String::new(),
                };
                if *is_accepted {
                    return Problem::warning(
                        Code::DiceSum,
                        span,
                        "This asks about the sum of the dice, and counts none",
                    )
                    .note("the answer is all but certain")
                    .help(format!("For the chance that at least one die does it, write `{shown} >= 1`.{exploding}"))
                    .likely_fix(span, format!("{meant} >= 1"));
                }
                let help = format!(
                    "To count the dice that do, write `{shown}`.{exploding} For the odds of their sum, write `chance({text})`."
                );
                type_error(span, "Dice cannot be compared: they are a roll not yet made", help).likely_fix(span, meant)
            }
        }
    }
}

/// The error for a roll at `span` that `pool` or `successes` cannot take.
pub(crate) fn no_pool_problem(span: Span, reason: NoHandful) -> Problem {
    let (message, help) = match reason {
        NoHandful::Number(number) => {
            let count = if number > 0 { number } else { 8 };
            return Problem::error(
                Code::Arithmetic,
                span,
                format!("A pool is dice, and this is the flat number {number}"),
            )
            .help(format!("Say which dice they are, as in `{count}d6` or `{count}d10`."));
        }
        NoHandful::Flat(flat) => (
            format!("A pool is dice alone, and this has the flat number {flat}"),
            "Add the number to the result, or leave it out with `.dice`. For more dice, write `(3 + 2)d6`.",
        ),
        NoHandful::Kept => (
            "A pool has all its dice, and this is a kept pool, which keeps only some".into(),
            "Leave out `kh`, `kl`, `dh` or `dl`, and read the places that count: `p[1] + p[2]` is the highest two.",
        ),
        NoHandful::Subtracted => (
            "A pool is a sum of dice, and this subtracts some".into(),
            "For fewer dice, write `(5 - 2)d6`. For dice that count against the others, make a pool of each.",
        ),
    };
    Problem::error(Code::Arithmetic, span, message).help(help)
}
