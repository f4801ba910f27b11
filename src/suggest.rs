//! Guesses what a misspelt name was meant to be.

use itertools::Itertools;

use crate::{diagnostic::Problem, source::Span};

/// The candidate that `written` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let folded = fold(written);
    let length = folded.chars().count();
    if length > 64 {
        return None;
    }
    let most = (length / 3).clamp(usize::from(length > 2), 3);
    let distance = |candidate: &'a str| {
        let other = (candidate.len().abs_diff(written.len()) <= 16).then(|| fold(candidate))?;
        let distance = strsim::osa_distance(&folded, &other);
        let abbreviates = length.min(other.len()) >= 3 && (other.starts_with(&folded) || folded.starts_with(&other));
        let abbreviates = abbreviates || (length >= 4 && other.ends_with(&folded));
        let rank = if distance <= most { distance } else { abbreviates.then_some(10 + distance)? };
        Some((rank, strsim::osa_distance(written, candidate), candidate))
    };
    candidates.into_iter().filter(|candidate| *candidate != written).filter_map(distance).min().map(|(.., best)| best)
}

/// Whether two names differ in letter case and underscores only.
pub(crate) fn same_but_for_case(written: &str, meant: &str) -> bool {
    fold(written) == fold(meant)
}

/// Whether two names have the same numbers in them, which `tier1_2` and `tier12` do not.
pub(crate) fn same_numbers(written: &str, meant: &str) -> bool {
    let numbers = |name| str::split(name, |letter: char| !letter.is_numeric()).filter(|digits| !digits.is_empty());
    numbers(written).eq(numbers(meant))
}

/// Adds the suggestion to a problem, with its fix.
pub(crate) fn did_you_mean(problem: Problem, span: Span, written: &str, meant: &str) -> Problem {
    let remark = if written.to_lowercase() == meant.to_lowercase() { " Capital and small letters differ." } else { "" };
    problem.help(format!("Did you mean `{meant}`?{remark}")).likely_fix(span, meant)
}

/// `1..5` for `1-5`, which is a range in a printed book and a subtraction here.
pub(crate) fn range_for_dash(written: &str) -> Option<String> {
    let (low, high) = written.split_once(['-', '–', '−'])?;
    let (low, high) = (low.trim().parse::<u64>().ok()?, high.trim().parse::<u64>().ok()?);
    (low < high).then(|| format!("{low}..{high}"))
}

/// A sentence that lists all the names there are.
pub(crate) fn there_are(names: &[impl AsRef<str>]) -> String {
    match names {
        [] => "None is declared yet.".into(),
        [only] => format!("There is only `{}`.", only.as_ref()),
        _ => format!("There are {}.", listing(names, "and")),
    }
}

/// Names in backticks, as "`a`, `b` and `c`"; a long list is cut short.
pub(crate) fn listing(names: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    enumeration(names.into_iter().map(|name| format!("`{}`", name.as_ref())), conjunction)
}

/// Words as "a, b and c"; a long list is cut short.
pub(crate) fn enumeration(words: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    const MOST: usize = 12;
    let mut words = words.into_iter().collect_vec();
    if words.len() > MOST + 1 {
        let more = words.drain(MOST..).count();
        words.push(format!("{more} more"));
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

fn fold(name: &str) -> String {
    name.chars().filter(|letter| *letter != '_').flat_map(char::to_lowercase).collect()
}
