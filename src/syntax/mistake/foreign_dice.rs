//! Dice as other tools write them, such as `4dF`, `2d6r2` or `7d10cs>=8`, and how they are written here.

use super::{Mistake, error, excerpt};
use crate::{diagnostic::Problem, source::Span, syntax::lexer::TokenKind};

/// Nobody's dice are longer than this, in bytes or in tokens.
const LONGEST: usize = 40;

/// What the letters after dice ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Modifier {
    /// The letters that keep or drop here.
    Keep(&'static str),
    /// Twice the dice, with these letters.
    Twice(&'static str),
    Reroll,
    /// A reroll that goes on until another face shows, in some tools.
    RerollMaybeAgain,
    /// A further throw is added to its die.
    Compound,
    /// A further throw is a die of its own.
    Explode,
    Penetrate,
    Count,
    CountFrom,
    CountFailures,
    /// Each die goes through this function with a number.
    Limit(&'static str),
    Sort,
}

/// A longer spelling stands before the one that it begins with.
#[rustfmt::skip]
const MODIFIERS: &[(&str, Modifier)] = {
    use Modifier::*;
    &[
        ("adv", Twice("kh")), ("dis", Twice("kl")),
        ("kh", Keep("kh")), ("kl", Keep("kl")), ("dh", Keep("dh")), ("dl", Keep("dl")), ("ph", Keep("dh")),
        ("pl", Keep("dl")), ("k", Keep("kh")), ("d", Keep("dl")), ("b", Keep("kh")), ("h", Keep("kh")),
        ("w", Keep("kl")), ("l", Keep("kl")),
        ("ro", Reroll), ("rr", RerollMaybeAgain), ("ir", RerollMaybeAgain), ("r", RerollMaybeAgain),
        ("!!", Compound), ("!p", Penetrate), ("!", Explode), ("ie", Explode), ("x", Explode), ("e", Explode),
        ("cs", Count), ("t", CountFrom), ("f", CountFailures),
        ("min", Limit("max")), ("mi", Limit("max")), ("max", Limit("min")), ("ma", Limit("min")),
        ("sa", Sort), ("sd", Sort), ("s", Sort),
    ]
};

const SIGNS: [&str; 5] = [">=", "<=", ">", "<", "="];

/// A roll that is being translated.
#[derive(Default)]
struct Translation {
    count: u32,
    sides: String,
    keep: String,
    /// The functions that go around the dice, the innermost first, each with its faces.
    changes: Vec<(&'static str, String)>,
    /// The faces that add a die of its own.
    again: Option<String>,
    counted: Option<String>,
    failures: Option<String>,
    /// A formula of one die, `f`.
    of_each: Option<String>,
    remarks: Vec<&'static str>,
}

/// `4dF`, `2d6r2`, `d6!!`
pub fn of_other_tools(it: &Mistake<'_>) -> Option<Problem> {
    let touching = (it.at().saturating_sub(LONGEST)..it.at()).rev().take_while(|index| it.touches_next(*index));
    let mut starts = (touching.last().unwrap_or(it.at())..=it.at())
        .filter(|index| matches!(it.kind(*index), TokenKind::Dice | TokenKind::NumberedWord));
    starts
        .find_map(|index| foreign_dice(it.text, it.span(index)).filter(|found| found.span.end > it.span(it.at()).start))
}

/// The error for the dice of another tool that begin with this word of the text, if any do.
pub(crate) fn foreign_dice(text: &str, word: Span) -> Option<Problem> {
    let written: String =
        text.get(word.range().start..)?.chars().take(LONGEST).map(|it| it.to_ascii_lowercase()).collect();
    let mut rest = written.as_str();
    let translation = Translation::read(&mut rest)?;
    let (length, ours) = (written.len() - rest.len(), translation.spelling());
    let span = Span { end: word.start + length as u32, ..word };
    if span.end < word.end || rest.starts_with(unicode_ident::is_xid_continue) || ours == written[..length] {
        return None;
    }
    let remarks: String = translation.remarks.iter().flat_map(|remark| [" ", remark]).collect();
    let problem = error(span, format!("`{}` is how another tool writes dice", excerpt(text, span)));
    Some(problem.help(format!("Write `{ours}`.{remarks}")).likely_fix(span, ours))
}

impl Translation {
    fn read(rest: &mut &str) -> Option<Self> {
        let count = number(rest);
        let mut roll = Self { count: count.unwrap_or(1), ..Self::default() };
        if count.is_some() && eat(rest, "k") {
            return Some(Self { sides: "10!".into(), keep: format!("kh{}", number(rest)?), ..roll });
        }
        let is_german = count.is_some() && eat(rest, "w");
        (is_german || eat(rest, "d")).then_some(())?;
        if eat(rest, "f") {
            return Some(Self { sides: "f".into(), ..roll });
        }
        roll.sides = if eat(rest, "%") { 100 } else { number(rest)? }.to_string();
        let unmodified = rest.len();
        while let Some((_, modifier)) = MODIFIERS.iter().find(|(letters, _)| eat(rest, letters)) {
            roll.modify(*modifier, rest)?;
        }
        if SIGNS.iter().any(|sign| rest.starts_with(sign)) {
            roll.modify(Modifier::Count, rest)?;
            if eat(rest, "f") {
                roll.modify(Modifier::CountFailures, rest)?;
            }
        }
        (is_german || rest.len() < unmodified).then_some(roll)
    }

    fn modify(&mut self, modifier: Modifier, rest: &mut &str) -> Option<()> {
        let highest = format!("[{}]", self.sides);
        match modifier {
            Modifier::Keep(letters) => self.keep = format!("{letters}{}", number(rest).unwrap_or(1)),
            Modifier::Twice(letters) if self.count == 1 => (self.count, self.keep) = (2, format!("{letters}1")),
            Modifier::Twice(_) => return None,
            Modifier::Reroll | Modifier::RerollMaybeAgain => {
                let faces = self.faces(rest).unwrap_or("[1]".into());
                self.changes.push(("reroll", faces));
                if modifier == Modifier::RerollMaybeAgain {
                    self.remark("That rerolls once. To reroll until another face shows, list those: `dice(2, 3..6)`.");
                }
            }
            Modifier::Compound | Modifier::Explode => {
                let faces = self.faces(rest).unwrap_or(highest);
                self.again = (modifier == Modifier::Explode).then(|| faces.clone());
                self.changes.push(("explode", faces));
            }
            Modifier::Penetrate => {
                self.changes.push(("explode", highest));
                self.of_each = Some(format!("f - (f - 1) // {}", self.sides));
            }
            Modifier::Count => self.counted = Some(self.faces(rest)?),
            Modifier::CountFrom => self.counted = Some(format!("{}..", number(rest)?)),
            Modifier::CountFailures => self.failures = Some(self.faces(rest).filter(|_| self.counted.is_some())?),
            Modifier::Limit(function) => self.of_each = Some(format!("{function}(f, {})", number(rest)?)),
            Modifier::Sort => {}
        }
        // Kept dice are no pool, so what would go on from them has no short spelling.
        (self.keep.is_empty() || (self.counted.is_none() && self.of_each.is_none())).then_some(())
    }

    /// Reads `2`, `<3` or `>=8`.
    fn faces(&mut self, rest: &mut &str) -> Option<String> {
        let mut after = *rest;
        let sign = SIGNS.into_iter().find(|sign| eat(&mut after, sign));
        let face = i64::from(number(&mut after)?);
        *rest = after;
        if let Some("<" | ">") = sign {
            self.remark("Some tools count the number after `<` or `>` too; if yours does, widen the range by one.");
        }
        Some(match sign {
            Some(">=") => format!("{face}.."),
            Some(">") => format!("{}..", face + 1),
            Some("<=") => format!("1..{face}"),
            Some("<") => format!("1..{}", face - 1),
            _ => format!("[{face}]"),
        })
    }

    fn remark(&mut self, remark: &'static str) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    fn spelling(&self) -> String {
        let Self { count, sides, keep, .. } = self;
        if sides == "f" {
            return format!("dice({count}, [-1, 0, 1])");
        }
        // Dice that an explosion adds are counted one by one, which `again` does.
        let again = self.again.as_ref().filter(|_| self.counted.is_some() && self.failures.is_none());
        let mut changes =
            self.changes.iter().filter(|(function, _)| again.is_none() || *function != "explode").peekable();
        let explodes = changes.next_if(|(function, faces)| *function == "explode" && *faces == format!("[{sides}]"));
        let dice = format!("{count}d{sides}{}{keep}", if explodes.is_some() { "!" } else { "" });
        let dice = changes.fold(dice, |dice, (function, faces)| format!("{function}({dice}, {faces})"));
        match (&self.counted, &self.failures, &self.of_each) {
            (Some(counted), Some(failures), _) => format!(
                "roll(count(f for f in p if f in {counted}) - count(f for f in p if f in {failures}) for p in pool({dice}))"
            ),
            (Some(counted), None, _) => {
                format!(
                    "successes({dice}, {counted}{})",
                    again.map(|faces| format!(", again = {faces}")).unwrap_or_default()
                )
            }
            (None, _, Some(of_each)) => format!("roll(sum({of_each} for f in p) for p in pool({dice}))"),
            (None, _, None) => dice,
        }
    }
}

/// Passes over these letters, if they come next.
fn eat(rest: &mut &str, letters: &str) -> bool {
    rest.strip_prefix(letters).map(|after| *rest = after).is_some()
}

/// Reads the number that comes next.
fn number(rest: &mut &str) -> Option<u32> {
    let after = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let number = rest[..rest.len() - after.len()].parse().ok()?;
    *rest = after;
    Some(number)
}
