//! Writes a roll as it would be written in a book.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::{Branch, Dice, End, Part, branches::Cases};

impl fmt::Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.written_with(&mut |_| None))
    }
}

impl fmt::Debug for Dice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// A roll is serialized as it is shown.
impl serde::Serialize for Dice {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Is asked for each pool, `successes(…)` and `roll(…)`, from left to right, whether something is written in its place.
type StandIns<'a> = dyn FnMut(&Part) -> Option<String> + 'a;

impl Dice {
    /// The roll's text, with stand-ins for what is thrown.
    pub(super) fn written_with(&self, stand_ins: &mut StandIns<'_>) -> String {
        let constant = self.0.constant;
        let constant_leads = self.0.terms.first().is_none_or(|first| first.negative && constant > 0);
        let mut text = if constant_leads { constant.to_string() } else { String::new() };
        for term in &self.0.terms {
            let part = term.part.written_with(stand_ins);
            text += &match (text.is_empty(), term.negative) {
                (true, true) if term.part.is_product_or_quotient() => format!("-({part})"),
                (true, true) => format!("-{part}"),
                (true, false) => part,
                (false, true) => format!(" - {part}"),
                (false, false) => format!(" + {part}"),
            };
        }
        if !constant_leads && constant != 0 {
            text += &format!(" {} {}", if constant < 0 { '-' } else { '+' }, constant.unsigned_abs());
        }
        text
    }

    /// The text as it stands on the left or the right of `*` or `//`.
    fn operand(&self, is_right: bool, stand_ins: &mut StandIns<'_>) -> String {
        let text = self.written_with(stand_ins);
        let is_tight = self.lone_part().is_some_and(|part| !(is_right && part.is_product_or_quotient()));
        if is_tight || self.as_constant().is_some() { text } else { format!("({text})") }
    }
}

impl Part {
    fn is_product_or_quotient(&self) -> bool {
        matches!(self, Self::Product(..) | Self::Quotient(..))
    }

    pub(super) fn written_with(&self, stand_ins: &mut StandIns<'_>) -> String {
        match self {
            Self::Pool(pool) => stand_ins(self).unwrap_or_else(|| pool.to_string()),
            Self::Cases(cases) => stand_ins(self).unwrap_or_else(|| cases.to_string()),
            Self::Reading(reading) => stand_ins(self).unwrap_or_else(|| reading.written.to_string()),
            Self::Successes(counted) => stand_ins(self).unwrap_or_else(|| {
                let again = counted.again.bounds().map(|_| format!(", again = {}", counted.again));
                format!("successes({}, {}{})", counted.handful.roll(), counted.faces, again.unwrap_or_default())
            }),
            Self::Product(left, right) => {
                format!("{} * {}", left.operand(false, stand_ins), right.operand(true, stand_ins))
            }
            Self::Quotient(dividend, by) => format!("{} // {by}", dividend.operand(false, stand_ins)),
            Self::Extreme(end, rolls) => {
                let name = if *end == End::Lowest { "min" } else { "max" };
                format!("{name}({})", rolls.iter().map(|roll| roll.written_with(stand_ins)).join(", "))
            }
        }
    }
}

impl fmt::Display for Cases {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(written) = &self.written {
            return out.write_str(written);
        }
        let result = decision(&self.tree, 0, &|branch, _| match branch {
            Branch::Result(result) => Some(result.to_string()),
            _ => None,
        });
        write!(out, "roll({}", result.unwrap_or_default())?;
        for step in 0.. {
            let roll_of_step = |branch: &Branch, depth| match branch {
                Branch::Roll(roll, _) if depth == step => Some(roll.to_string()),
                _ => None,
            };
            let Some(roll) = decision(&self.tree, 0, &roll_of_step) else { break };
            write!(out, " for {} in {}", outcome_name(step), enclosed(roll))?;
        }
        let counts = decision(&self.tree, 0, &|branch, _| match branch {
            Branch::Roll(..) => None,
            end => Some((*end != Branch::Again).to_string()),
        });
        if let Some(condition) = counts.filter(|condition| condition != "true") {
            write!(out, " if {}", enclosed(condition))?;
        }
        out.write_char(')')
    }
}

/// A chain of `if` that leads to the text of each branch that has one. For any other branch, any text will do.
fn decision(branch: &Branch, depth: usize, text_of: &dyn Fn(&Branch, usize) -> Option<String>) -> Option<String> {
    let own = text_of(branch, depth);
    let (None, Branch::Roll(_, branches)) = (&own, branch) else { return own };
    let texts = branches.iter().filter_map(|(last, branch)| Some((*last, decision(branch, depth + 1, text_of)?)));
    let mut runs = texts.coalesce(|one, next| if one.1 == next.1 { Ok(next) } else { Err((one, next)) }).collect_vec();
    let (_, otherwise) = runs.pop()?;
    let name = outcome_name(depth);
    let tests = runs.into_iter().map(|(last, text)| format!("if {name} <= {last} then {} else ", enclosed(text)));
    Some(tests.chain([otherwise]).collect())
}

fn outcome_name(step: usize) -> String {
    if step == 0 { "r".to_owned() } else { format!("r{}", step + 1) }
}

fn enclosed(text: String) -> String {
    if text.starts_with("if ") { format!("({text})") } else { text }
}
