//! Reads the dice of another tool, and spells a roll with the same odds. Where there is none, it offers nothing.

use itertools::Itertools;

use crate::order::Ordered;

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
    /// A reroll that goes on until another face shows.
    RerollAgain,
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
        ("ro", Reroll), ("rr", RerollAgain), ("ir", RerollAgain), ("r", RerollMaybeAgain),
        ("!!", Compound), ("!p", Penetrate), ("!", Explode), ("ie", Explode), ("x", Explode), ("e", Explode),
        ("cs", Count), ("t", CountFrom), ("f", CountFailures),
        ("min", Limit("max")), ("mi", Limit("max")), ("max", Limit("min")), ("ma", Limit("min")),
        ("sa", Sort), ("sd", Sort), ("s", Sort),
    ]
};

const SIGNS: [&str; 5] = [">=", "<=", ">", "<", "="];

/// Ranges of faces, each with its lowest and its highest.
type Faces = Vec<(i64, i64)>;

/// The end of a range that is open.
const OPEN: i64 = i64::MAX;

/// A roll that is being translated.
#[derive(Default)]
pub struct Translation {
    count: i64,
    sides: i64,
    /// The whole spelling, if no letters can change it.
    fixed: Option<String>,
    /// The letters that keep or drop, each with its number.
    keeps: Vec<(&'static str, i64)>,
    rerolled: Faces,
    /// The faces that are rerolled until another shows.
    barred: Faces,
    may_reroll_again: bool,
    exploding: Faces,
    /// Whether an explosion adds a die of its own.
    adds_dice: bool,
    counted: Faces,
    /// Whether a lone number of a failure means all up to it.
    has_target: bool,
    failures: Faces,
    /// A formula of one die, `f`.
    of_each: Option<String>,
    remarks: Vec<&'static str>,
}

impl Translation {
    /// Reads dice in small letters, and passes over them.
    pub fn read(rest: &mut &str) -> Option<Self> {
        let count = number(rest);
        let mut roll = Self { count: count.unwrap_or(1), ..Self::default() };
        if count.is_some() && eat(rest, "k") {
            return Some(Self {
                fixed: Some(format!("{}d10!kh{}", roll.count, number(rest)?.min(roll.count))),
                ..roll
            });
        }
        let is_german = count.is_some() && eat(rest, "w");
        (is_german || eat(rest, "d")).then_some(())?;
        if eat(rest, "f") {
            return Some(Self { fixed: Some(format!("dice({}, [-1, 0, 1])", roll.count)), ..roll });
        }
        roll.sides = if eat(rest, "%") { 100 } else { number(rest)? };
        if (roll.count, roll.sides) == (1, 100)
            && let Some((_, sign)) = [("b", ""), ("p", "-")].into_iter().find(|(letter, _)| eat(rest, letter))
        {
            roll.remark("That function needs `use std.dice`, or on the command line `std.dice` before the formula.");
            return Some(Self { fixed: Some(format!("with_bonus_tens({sign}{})", number(rest).unwrap_or(1))), ..roll });
        }
        let unmodified = rest.len();
        while let Some((letters, modifier)) = MODIFIERS.iter().find(|(letters, _)| eat(rest, letters)) {
            roll.modify(letters, *modifier, rest)?;
        }
        if SIGNS.iter().any(|sign| rest.starts_with(sign)) {
            roll.modify("", Modifier::Count, rest)?;
            while eat(rest, "f") {
                roll.modify("f", Modifier::CountFailures, rest)?;
            }
        }
        (is_german || rest.len() < unmodified).then_some(roll)
    }

    fn modify(&mut self, letters: &str, modifier: Modifier, rest: &mut &str) -> Option<()> {
        let highest = (self.sides, self.sides);
        let is_lone_number = rest.starts_with(|letter: char| letter.is_ascii_digit());
        match modifier {
            Modifier::Keep(letters) => self.keeps.push((letters, number(rest).unwrap_or(1))),
            Modifier::Twice(letters) if self.count == 1 => (self.count, self.keeps) = (2, vec![(letters, 1)]),
            Modifier::Reroll | Modifier::RerollMaybeAgain => {
                let faces = self.faces(rest).unwrap_or((1, 1));
                self.rerolled.push(faces);
                self.may_reroll_again |= modifier == Modifier::RerollMaybeAgain;
            }
            Modifier::RerollAgain => {
                let (low, high) = self.faces(rest).unwrap_or((1, 1));
                self.barred.push((if letters == "ir" && is_lone_number { 1 } else { low }, high));
            }
            Modifier::Compound | Modifier::Explode if self.of_each.is_none() => {
                let (low, high) = self.faces(rest).unwrap_or(highest);
                if letters == "e" {
                    self.remark("Some tools explode only once with `e`, and on the higher faces too.");
                }
                let is_open = letters == "ie" && is_lone_number && low < self.sides;
                self.exploding.push((low, if is_open { OPEN } else { high }));
                self.adds_dice |= modifier == Modifier::Explode;
            }
            Modifier::Penetrate if self.of_each.is_none() && self.exploding.is_empty() => {
                self.exploding.push(highest);
                self.of_each = Some(format!("f - (f - 1) // {}", self.sides));
            }
            Modifier::Count if self.counted.is_empty() => self.counted = vec![self.faces(rest)?],
            Modifier::CountFrom if self.counted.is_empty() => {
                (self.counted, self.has_target) = (vec![(number(rest)?, OPEN)], true);
            }
            Modifier::CountFailures if !self.counted.is_empty() => {
                let (low, high) = self.faces(rest)?;
                self.failures.push((if self.has_target && is_lone_number { 1 } else { low }, high));
            }
            Modifier::Limit(function) if self.exploding.is_empty() => {
                let inner = self.of_each.as_deref().unwrap_or("f");
                self.of_each = Some(format!("{function}({inner}, {})", number(rest)?));
            }
            Modifier::Sort => {}
            _ => return None,
        }
        Some(())
    }

    /// Reads `2`, `<3` or `>=8`.
    fn faces(&mut self, rest: &mut &str) -> Option<(i64, i64)> {
        let mut after = *rest;
        let sign = SIGNS.into_iter().find(|sign| eat(&mut after, sign));
        let face = number(&mut after)?;
        *rest = after;
        if let Some("<" | ">") = sign {
            self.remark("Some tools count the number after `<` or `>` too; if yours does, widen the range by one.");
        }
        Some(match sign {
            Some(">=") => (face, OPEN),
            Some(">") => (face + 1, OPEN),
            Some("<=") => (1, face),
            Some("<") => (1, face - 1),
            _ => (face, face),
        })
    }

    fn remark(&mut self, remark: &'static str) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    /// Where tools differ among themselves, or from the spelling.
    pub fn remarks(&self) -> Vec<String> {
        let again = self.dice_without(&self.rerolled).filter(|_| self.may_reroll_again);
        let again =
            again.map(|dice| format!("That rerolls once. To reroll until another face shows, list those: `{dice}`."));
        let [rerolls, explodes, keeps] =
            [self.rerolled.len() + self.barred.len(), self.exploding.len(), self.keeps.len()].map(|count| count > 0);
        let order =
            (rerolls && (explodes || keeps)).then_some("Here each throw is rerolled before anything else is done.");
        let kept = (self.adds_dice && keeps)
            .then_some("Here an exploded die is kept or dropped whole; if your tool adds a new die, its odds differ.");
        self.remarks.iter().copied().chain(order).chain(kept).map(String::from).chain(again).collect()
    }

    /// The roll as it is written here.
    pub fn spelling(&self) -> Option<String> {
        let Self { count, sides, .. } = *self;
        if self.fixed.is_some() {
            return self.fixed.clone();
        }
        let (first, last) = self.kept_places()?;
        let is_counted = !self.counted.is_empty();
        let counts_added_dice = is_counted && self.adds_dice;
        if is_counted && (self.of_each.is_some() || !self.keeps.is_empty()) {
            return None;
        }
        let keep = match self.keeps[..] {
            [(letters, number)] if self.barred.is_empty() && self.of_each.is_none() => format!("{letters}{number}"),
            _ => String::new(),
        };
        let explodes = !self.exploding.is_empty() && !counts_added_dice;
        let is_plain = self.rerolled.is_empty() && self.barred.is_empty();
        let has_mark = explodes && is_plain && self.exploding == [(sides, sides)];
        let mut dice = match self.barred.is_empty() {
            true => format!("{count}d{sides}{}{keep}", if has_mark { "!" } else { "" }),
            false => self.dice_without(&self.barred)?,
        };
        if !self.rerolled.is_empty() {
            dice = format!("reroll({dice}, {})", self.written(&self.rerolled));
        }
        if explodes && !has_mark {
            dice = format!("explode({dice}, {})", self.written(&self.exploding));
        }
        let [counted, failures, again] = [&self.counted, &self.failures, &self.exploding].map(|it| self.written(it));
        let of_pool = |formula: String| format!("roll({formula} for p in pool({dice}))");
        let each = self.of_each.as_deref();
        Some(match (is_counted, self.failures.is_empty()) {
            (true, true) if counts_added_dice => format!("successes({dice}, {counted}, again = {again})"),
            (true, true) => format!("successes({dice}, {counted})"),
            (true, false) if counts_added_dice => return None,
            (true, false) => {
                of_pool(format!("count(f for f in p if f in {counted}) - count(f for f in p if f in {failures})"))
            }
            _ if keep.is_empty() && !self.keeps.is_empty() && each.is_some() => return None,
            _ if keep.is_empty() && !self.keeps.is_empty() => of_pool(format!("sum(p[i] for i in {first}..{last})")),
            _ => each.map_or_else(|| dice.clone(), |each| of_pool(format!("sum({each} for f in p)"))),
        })
    }

    /// The first and the last place that is kept, the highest die being at 1. Nobody means to keep all, or none.
    fn kept_places(&self) -> Option<(i64, i64)> {
        self.keeps.iter().try_fold((1, self.count), |(first, last), &(letters, number)| {
            (1..=last - first).contains(&number).then_some(match letters {
                "kh" => (first, first + number - 1),
                "kl" => (last - number + 1, last),
                "dh" => (first + number, last),
                _ => (first, last - number),
            })
        })
    }

    /// The dice with all their faces but these, if any are left.
    fn dice_without(&self, faces: &[(i64, i64)]) -> Option<String> {
        let ends = [(0, 0), (self.sides + 1, OPEN)];
        let gaps = merged(&[faces, &ends[..]].concat()).into_iter().tuple_windows();
        let left = gaps.map(|((_, below), (above, _))| (below + 1, above - 1)).collect_vec();
        (!left.is_empty()).then(|| format!("dice({}, {})", self.count, self.written(&left)))
    }

    /// Faces as a range or a list.
    fn written(&self, faces: &[(i64, i64)]) -> String {
        let faces = merged(faces);
        let closed = faces.iter().map(|&(low, high)| (low, high.min(self.sides)));
        match faces[..] {
            [(low, OPEN)] => format!("{low}.."),
            [(low, high)] if low != high => format!("{low}..{high}"),
            _ if closed.clone().all(|(low, high)| high - low < 6) => {
                format!("[{}]", closed.flat_map(|(low, high)| low..=high).join(", "))
            }
            _ => closed.map(|(low, high)| format!("({low}..{high})")).join(" + "),
        }
    }
}

/// The same faces in rising ranges, of which no two touch.
fn merged(faces: &[(i64, i64)]) -> Faces {
    let join = |one: (i64, i64), next: (i64, i64)| {
        if next.0 - 1 <= one.1 { Ok((one.0, one.1.max(next.1))) } else { Err((one, next)) }
    };
    faces.iter().copied().ordered().coalesce(join).collect()
}

/// Passes over these letters, if they come next.
fn eat(rest: &mut &str, letters: &str) -> bool {
    rest.strip_prefix(letters).map(|after| *rest = after).is_some()
}

/// Reads the number that comes next.
fn number(rest: &mut &str) -> Option<i64> {
    let after = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let number: u32 = rest[..rest.len() - after.len()].parse().ok()?;
    *rest = after;
    Some(number.into())
}
