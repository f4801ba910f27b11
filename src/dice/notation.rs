//! Writes a roll as a player reads it on a sheet: `2d6 + 5, rerolling 1-2`.

use itertools::Itertools;

use super::{Change, Dice, Die, Part, Pool};
use crate::limit::Work;

/// The most characters that a roll takes on a sheet.
const LONGEST: usize = 40;

/// A roll of a greater size has no notation that anybody would read.
const LARGEST_NOTED: usize = 200;

/// The steps of work that the means in one value may take only to be shown.
pub(crate) const WORK_FOR_MEANS: usize = 20_000;

impl Dice {
    /// Its notation, with a sign if `is_signed`. If that is too long for a sheet, its mean and its range.
    pub(crate) fn in_brief(&self, is_signed: bool) -> String {
        self.in_brief_within(is_signed, &mut Work::of_at_most(WORK_FOR_MEANS))
    }

    /// The same, with only the range if the mean takes more work than this.
    pub(crate) fn in_brief_within(&self, is_signed: bool, work: &mut Work) -> String {
        let with_sign = |text: String| if is_signed && !text.starts_with('-') { format!("+{text}") } else { text };
        let fitting = |text: String| (text.chars().count() <= LONGEST).then_some(text);
        let (min, max) = (self.min(), self.max());
        let with_mean = || {
            let mean = self.mean(work).ok()?;
            fitting(format!("mean {}, from {min} to {max}", with_sign(mean.to_decimal(2))))
        };
        (self.notation().map(with_sign).and_then(fitting))
            .or_else(with_mean)
            .or_else(|| fitting(format!("from {min} to {max}")))
            .unwrap_or_else(|| format!("from {min:.3e} to {max:.3e}"))
    }

    /// The roll as a book prints it, unless only a formula can spell it out.
    pub(crate) fn notation(&self) -> Option<String> {
        let parts = (self.size() <= LARGEST_NOTED).then(|| self.all_parts())?;
        if parts.iter().any(|part| matches!(part, Part::Cases(_) | Part::Reading(_))) {
            return None;
        }
        let changes = parts.iter().filter_map(|part| match part {
            Part::Pool(pool) => Some(pool.notation().1),
            Part::Successes(_) => Some(String::new()),
            _ => None,
        });
        let of_every_die = changes.dedup().exactly_one().unwrap_or_default();
        let text = self.written_with(&mut |part| match part {
            Part::Pool(pool) => Some(match pool.notation() {
                (dice, changes) if changes == of_every_die => dice,
                (dice, changes) => format!("{dice} ({changes})"),
            }),
            Part::Successes(counted) => {
                let again = counted.again.bounds().map(|_| format!(", {} again", counted.again.in_words()));
                let (dice, faces) = (counted.handful.roll().notation()?, counted.faces.in_words());
                let text = format!("{dice}, counting {faces}{}", again.unwrap_or_default());
                Some(if self.lone_part() == Some(part) { text } else { format!("({text})") })
            }
            _ => None,
        });
        Some(if of_every_die.is_empty() { text } else { format!("{text}, {of_every_die}") })
    }

    /// Whether it is made with `reroll`, `explode`, `successes`, `pool` or listed faces, which a text shows in brief.
    pub(crate) fn is_brief_in_texts(&self) -> bool {
        self.all_parts().into_iter().any(|part| match part {
            Part::Pool(pool) => !matches!(pool.die, Die::Numbered { .. }),
            other => matches!(other, Part::Successes(_) | Part::Reading(_)),
        })
    }

    /// The most steps of work that it takes to show it in a text, beyond its size.
    pub(crate) fn work_of_showing(&self) -> usize {
        let fits = || self.notation().is_some_and(|text| text.chars().count() <= LONGEST);
        if self.is_brief_in_texts() && !fits() { WORK_FOR_MEANS } else { 0 }
    }

    /// Its parts, and theirs.
    fn all_parts(&self) -> Vec<&Part> {
        let (mut parts, mut waiting) = (Vec::new(), vec![self]);
        while let Some(roll) = waiting.pop() {
            for term in &roll.0.terms {
                parts.push(&term.part);
                waiting.extend(term.part.operands());
            }
        }
        parts
    }
}

impl Pool {
    /// The dice, and in words on which faces they are thrown again.
    fn notation(&self) -> (String, String) {
        let (mut die, mut changes) = (&self.die, Vec::new());
        while let Die::Changed(changed) = die {
            let verb = if changed.change == Change::Reroll { "rerolling" } else { "exploding on" };
            changes.insert(0, format!("{verb} {}", changed.faces.in_words()));
            die = &changed.die;
        }
        let dice = match die {
            Die::Listed(faces) if **faces == [-1, 0, 1] => format!("{}dF", self.count),
            Die::Listed(faces) => format!("{}d{{{}}}", self.count, faces.iter().join(", ")),
            _ => Self { die: die.clone(), ..*self }.to_string(),
        };
        (dice, changes.join(", "))
    }
}
