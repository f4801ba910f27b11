//! Keeps a long sum short: equal neighbours share a line, and many levels stand in groups.

use itertools::Itertools;

use super::{
    Reasoner,
    data::ReasonOperation,
    draft::{Below, Draft, combined},
};
use crate::{
    eval::Step,
    program::{Datum, Infix},
};

/// A sum with more lines for levels than this has them in groups.
const MOST_LEVEL_LINES: usize = 10;

/// So many levels stand before the groups, to show how a level counts. The first often has a rule of its own.
const EXAMPLE_LEVELS: usize = 2;

/// A line, and the first and last level that it is for.
pub(super) type TermLine = (Draft, Option<(Step, Step)>);

impl Reasoner<'_, '_> {
    /// Gives equal neighbours one line, with their total.
    pub(super) fn shared_by_equals(&mut self, terms: Vec<TermLine>) -> Vec<TermLine> {
        let follows = |(one, levels): &TermLine, (other, next): &TermLine| {
            let is_next =
                levels.zip(*next).map_or(one.subject == other.subject, |(levels, next)| levels.1 + 1 == next.0);
            is_next
                && is_alike(one, other)
                && one.counted
                && one.operation == ReasonOperation::Add
                && !one.subject.is_empty()
        };
        let mut shared = Vec::new();
        for run in terms.chunk_by(follows) {
            let ((first, levels), (_, last)) = (&run[0], &run[run.len() - 1]);
            let (Some(total), Some(each), 2..) = (total_of(run), &first.value, run.len()) else {
                shared.extend_from_slice(run);
                continue;
            };
            let (levels, each) = (levels.zip(*last).map(|(first, last)| (first.0, last.1)), self.value_in_words(each));
            let mut one = Draft { operation: ReasonOperation::From, because: None, is_optional: true, ..first.clone() };
            (one.subject, one.detail, one.look.is_summed_up) = ("Each".into(), String::new(), false);
            let mut line =
                Draft { value: Some(total), below: Below::Lines(vec![one]), is_negated: false, ..first.clone() };
            match levels {
                Some(levels) => {
                    (line.subject, line.detail) = (levels_in_words(levels), format!(", {each} each{}", first.detail))
                }
                None if each == "1" => line.detail = format!(", {} times{}", run.len(), first.detail),
                None => line.detail = format!(", {} × {each}{}", run.len(), first.detail),
            }
            shared.push((line, levels));
        }
        shared
    }
}

/// Puts the lines of many levels into a few groups, so that the answer stays short.
pub(super) fn in_groups(mut terms: Vec<TermLine>) -> Vec<Draft> {
    say_a_common_condition_once(&mut terms);
    let count = terms.iter().filter(|(_, levels)| levels.is_some()).count();
    let size = if count > MOST_LEVEL_LINES { count.div_ceil(MOST_LEVEL_LINES).max(5) } else { 1 };
    let runs = terms.chunk_by(|(_, one), (_, other)| one.zip(*other).is_some_and(|(one, other)| one.1 < other.0));
    let group = |group: &[TermLine]| {
        let lines = group.iter().map(|(line, _)| line.clone()).collect_vec();
        match (group[0].1.zip(group[group.len() - 1].1), total_of(group)) {
            (Some((first, last)), Some(total)) if group.len() > 1 => {
                let mut line = Draft::new(levels_in_words((first.0, last.1)), Some(total), ReasonOperation::Add);
                line.look.is_summed_up = true;
                vec![Draft { span: lines[0].span, below: Below::Lines(lines), ..line }.added(false)]
            }
            _ => lines,
        }
    };
    let mut lines = Vec::new();
    for run in runs {
        for (position, chunk) in run.chunks(size).enumerate() {
            let (examples, rest) = chunk.split_at(if position == 0 { EXAMPLE_LEVELS.min(chunk.len()) } else { 0 });
            lines.extend(examples.iter().map(|(line, _)| line.clone()));
            lines.extend((!rest.is_empty()).then(|| group(rest)).into_iter().flatten());
        }
    }
    lines
}

/// Leaves a condition that holds for every one of several levels on the first of them alone.
fn say_a_common_condition_once(terms: &mut [TermLine]) {
    let mut lines = terms.iter_mut().filter(|(_, levels)| levels.is_some()).map(|(line, _)| line).collect_vec();
    if let [first, rest @ ..] = lines.as_mut_slice()
        && rest.len() > 1
        && let Ok(Some(common)) = rest.iter().map(|line| line.because.clone()).all_equal_value()
        && first.because.as_ref().is_some_and(|because| because.starts_with(&common))
    {
        rest.iter_mut().for_each(|line| line.because = None);
    }
}

fn total_of(terms: &[TermLine]) -> Option<Datum> {
    terms.iter().try_fold(Datum::Int(0), |total, (line, _)| combined(Infix::Add, &total, line.value.as_ref()?))
}

pub(super) fn is_alike(one: &Draft, other: &Draft) -> bool {
    (&one.value, &one.detail, &one.because, one.counted, one.house_rule, one.operation)
        == (&other.value, &other.detail, &other.because, other.counted, other.house_rule, other.operation)
}

fn levels_in_words((first, last): (Step, Step)) -> String {
    format!("Levels {first} {} {last}", if first + 1 == last { "and" } else { "to" })
}
