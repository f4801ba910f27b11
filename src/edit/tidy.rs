//! Writes a character's body anew: lines in a given order, equal levels as a range, and nothing that changes nothing.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{
    CharacterText,
    body::{Body, Found, inside, is_block, levels_of},
    levels::head_of,
    picks::repeated,
    splices::WIDTH,
};
use crate::{
    limit::Limit,
    order::Reorder,
    syntax::{Change, ExprKind, LineKind, line_end},
};

/// What the books say of the target of a line.
#[derive(Clone)]
pub(crate) struct LineRole<Rank> {
    /// Its place among the lines of one block.
    pub rank: Rank,
    /// Whether its value holds until it is set again.
    pub lasts: bool,
    /// Whether each line adds to it, so that two lines of one step can be one.
    pub grows: bool,
    /// The value that it has without any line, as code.
    pub default: Option<String>,
    /// Whether it gets a block of its own for the levels that agree in it, as a class does.
    pub spans_levels: bool,
    /// Lines that agree in this stand side by side, as ability scores do.
    pub shares_a_line: Option<u32>,
}

/// The step of the lines outside any block. They come before those of level 1.
const OUTSIDE: i64 = 0;

/// The step of the lines in `now`.
const NOW: i64 = i64::MAX;

/// A line, in the parts between which it may be broken.
#[derive(Clone)]
struct Statement<'a, Rank> {
    target: &'a str,
    change: Change,
    value: Written<'a>,
    role: LineRole<Rank>,
}

/// The value of a line.
#[derive(Clone)]
enum Written<'a> {
    /// The items of a list, each with how often it stands there.
    Items(Vec<(&'a str, i64)>),
    Whole(&'a str),
}

impl CharacterText<'_> {
    /// The text with this character's body written anew. Gives nothing if the body has more than lines and blocks,
    /// or a target that has no role.
    pub fn tidied<Rank: Ord + Clone>(self, mut role_of: impl FnMut(&str) -> Option<LineRole<Rank>>) -> Option<String> {
        let body = Body::of(self)?;
        let is_line = |line: &crate::syntax::Line| matches!(line.kind, LineKind::Set { .. });
        let is_plain = |outer| is_line(outer) || (is_block(outer) && inside(outer).iter().all(is_line));
        if body.comments_in(body.span.range()).next().is_some() || !body.statements.iter().all(is_plain) {
            return None;
        }
        let blocks = body.statements.iter().filter_map(levels_of).collect_vec();
        if blocks.iter().any(|all| all.is_empty() || *all.start() < 1 || Limit::Levels.check(*all.end()).is_err()) {
            return None;
        }
        let read = |line: Found| {
            let steps = line.block.map_or(OUTSIDE..=OUTSIDE, |block| levels_of(block).unwrap_or(NOW..=NOW));
            let written = |part: &crate::syntax::Expr| &self.text[part.span.range()];
            let value = match &line.value.kind {
                ExprKind::List(items) => Written::Items(
                    items
                        .iter()
                        .map(repeated)
                        .map(|(pick, times)| (written(pick), times.map_or(1, |(times, _)| times)))
                        .collect(),
                ),
                _ => Written::Whole(written(line.value)),
            };
            let target = written(line.target);
            Some((steps, Statement { target, change: line.change, value, role: role_of(target)? }))
        };
        let mut lines: Vec<_> = body.lines().map(read).collect::<Option<_>>()?;
        lines.reorder_by(|(_, one), (_, other)| one.order().cmp(&other.order()));
        let mut joined = BTreeMap::<i64, Vec<Statement<Rank>>>::new();
        for (own, line) in &lines {
            own.clone().for_each(|step| join(joined.entry(step).or_default(), line));
        }
        let mut steps = joined.iter().map(|(step, lines)| (*step, lines.iter().collect())).collect();
        drop_idle_lines(&mut steps);
        let contents = contents(steps, blocks.iter().map(|levels| *levels.end()).max().unwrap_or(1));
        let (braces, contents) = (body.between_braces(body.span)?, contents.replace('\n', line_end(self.text)));
        Some([&self.text[..braces.start], &contents, &self.text[braces.end..]].concat())
    }
}

impl<Rank: Ord> Statement<'_, Rank> {
    fn order(&self) -> (&Rank, &str, bool, bool) {
        (&self.role.rank, self.target, self.change != Change::Set, self.change == Change::Remove)
    }

    fn value(&self) -> String {
        match &self.value {
            Written::Items(items) => format!("[{}]", with_counts(items).join(", ")),
            Written::Whole(whole) => (*whole).into(),
        }
    }

    fn head(&self) -> String {
        let sign = match self.change {
            Change::Set => "=",
            Change::Add => "+=",
            Change::Remove => "-=",
        };
        format!("{} {sign} ", self.target)
    }

    fn in_one_line(&self) -> String {
        self.head() + &self.value()
    }

    /// The line at an indent, with a long list broken between its items.
    fn wrapped(&self, indent: &str) -> String {
        match &self.value {
            Written::Items(items) => {
                let start = format!("{indent}{}[", self.head());
                format!("{start}{}]", filled(&with_counts(items), ",", start.len(), &format!("{indent}  ")))
            }
            Written::Whole(_) => format!("{indent}{}", self.in_one_line()),
        }
    }
}

fn with_counts(items: &[(&str, i64)]) -> Vec<String> {
    items.iter().map(|(item, times)| if *times == 1 { (*item).into() } else { format!("{item} * {times}") }).collect()
}

/// Adds a line to those of a step, or its items to the last of them if that adds to the same list.
fn join<'a, Rank: Clone>(lines: &mut Vec<Statement<'a, Rank>>, line: &Statement<'a, Rank>) {
    let is_like =
        |last: &&mut Statement<Rank>| line.role.grows && (last.target, last.change) == (line.target, line.change);
    match (lines.last_mut().filter(is_like).map(|last| &mut last.value), &line.value) {
        (Some(Written::Items(items)), Written::Items(more)) => {
            for &(pick, times) in more {
                match items.iter_mut().find(|(own, _)| *own == pick) {
                    Some((_, own)) => *own = own.saturating_add(times),
                    None => items.push((pick, times)),
                }
            }
        }
        _ => lines.push(line.clone()),
    }
}

/// Items that start at a column, with as many on each line as fit. `separator` also ends a line, unless it is `;`.
fn filled(items: &[impl AsRef<str>], separator: &str, mut column: usize, indent: &str) -> String {
    let mut text = String::new();
    for (position, item) in items.iter().map(AsRef::as_ref).enumerate() {
        if position > 0 && column + item.len() + 3 > WIDTH {
            text.extend([separator.trim_matches(';'), "\n", indent]);
            column = indent.len();
        } else if position > 0 {
            text.extend([separator, " "]);
            column += 2;
        }
        text.push_str(item);
        column += item.len();
    }
    text
}

/// Takes out each line that sets what holds anyway, or that adds nothing to a list.
fn drop_idle_lines<Rank: Ord>(steps: &mut BTreeMap<i64, Vec<&Statement<Rank>>>) {
    let mut holding = BTreeMap::<&str, Option<String>>::new();
    for lines in steps.values_mut() {
        lines.retain(|line| match line.change {
            Change::Set if line.role.lasts => {
                let before = holding.insert(line.target, Some(line.value())).unwrap_or(line.role.default.clone());
                before != Some(line.value())
            }
            _ => {
                holding.insert(line.target, None);
                line.value() != "[]" || (line.change == Change::Set && line.role.default.as_deref() != Some("[]"))
            }
        });
    }
}

/// What stands between the character's braces.
fn contents<Rank: Ord>(mut steps: BTreeMap<i64, Vec<&Statement<Rank>>>, level: i64) -> String {
    let (outside, now) = (steps.remove(&OUTSIDE).unwrap_or_default(), steps.remove(&NOW).unwrap_or_default());
    let mut blocks = BTreeMap::<(i64, i64), Vec<&Statement<Rank>>>::new();
    let spanning = steps.values().flatten().filter(|line| line.role.spans_levels).map(|line| line.target);
    for target in spanning.unique().collect_vec() {
        for ((first, last), lines) in
            runs(&steps, |line| line.target == target).into_iter().filter(|((first, last), _)| first < last)
        {
            steps.range_mut(first..=last).for_each(|(_, lines)| lines.retain(|line| line.target != target));
            blocks.entry((first, -last)).or_default().extend(lines);
        }
    }
    for ((first, last), lines) in runs(&steps, |_| true) {
        blocks.entry((first, -last)).or_default().extend(lines);
    }
    if level > 1 && !blocks.keys().any(|(_, last)| -last == level) {
        blocks.insert((level, -level), Vec::new());
    }
    let levels = blocks.iter().map(|((first, last), lines)| block(&head_of(*first, -last), lines)).join("\n");
    let now = if now.is_empty() { String::new() } else { block("now", &now) };
    match [one_under_another(&outside, "  "), levels, now].iter().filter(|part| !part.is_empty()).join("\n\n") {
        nothing if nothing.is_empty() => nothing,
        parts => format!("\n{parts}\n"),
    }
}

/// Levels from the first to the last, and the lines that each of them has.
type Run<'s, 'a, Rank> = ((i64, i64), Vec<&'s Statement<'a, Rank>>);

/// The runs of levels that agree in the lines that `counts`, and have some.
fn runs<'s, 'a, Rank: Ord>(
    steps: &BTreeMap<i64, Vec<&'s Statement<'a, Rank>>>,
    counts: impl Fn(&Statement<Rank>) -> bool,
) -> Vec<Run<'s, 'a, Rank>> {
    let written = |lines: &[&Statement<Rank>]| lines.iter().map(|line| line.in_one_line()).collect_vec();
    let mut runs = Vec::<Run<Rank>>::new();
    for (&level, lines) in steps {
        let lines = lines.iter().copied().filter(|line| counts(line)).collect_vec();
        match runs.last_mut() {
            Some(((_, last), same)) if *last + 1 == level && written(same) == written(&lines) => *last = level,
            _ if lines.is_empty() => {}
            _ => runs.push(((level, level), lines)),
        }
    }
    runs
}

fn block<Rank: Ord>(head: &str, lines: &[&Statement<Rank>]) -> String {
    match format!("  {head} {{ {} }}", lines.iter().map(|line| line.in_one_line()).join("; ")) {
        _ if lines.is_empty() => format!("  {head} {{}}"),
        short if short.len() <= WIDTH => short,
        _ => format!("  {head} {{\n{}\n  }}", one_under_another(lines, "    ")),
    }
}

fn one_under_another<Rank: Ord>(lines: &[&Statement<Rank>], indent: &str) -> String {
    let share = |one: &&Statement<Rank>, next: &&Statement<Rank>| {
        one.role.shares_a_line.is_some() && one.role.shares_a_line == next.role.shares_a_line
    };
    let row = |together: &[&Statement<Rank>]| match together {
        [alone] => alone.wrapped(indent),
        _ => {
            indent.to_owned()
                + &filled(&together.iter().map(|line| line.in_one_line()).collect_vec(), ";", indent.len(), indent)
        }
    };
    lines.chunk_by(share).map(row).join("\n")
}
