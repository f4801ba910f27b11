//! A diff for the terminal: the rules, the legality, the sheet, what can be chosen, and the rest of the book.

pub mod party;
mod values;

use itertools::Itertools;

use super::{
    prose::{as_many_as_fit, plain, with_note, with_place, wrapped},
    style,
};
use crate::{
    Cause, Change, Compared, Diff, ErrorChange, OptionChange, RuleChange,
    analysis::diff::wording::{INCOMPLETE, NO_VALUE_CHANGES, grouped, option_cost, rule_in_words},
    order::Ordered,
    text::shorten,
};

/// A heading with its lines.
type Part = (String, Vec<String>);

/// How a diff is laid out.
#[derive(Clone, Copy)]
struct Page {
    width: usize,
    /// Whether nothing is cut short.
    all: bool,
}

/// Every difference. Long lists are cut short unless `all` are wanted.
pub fn text(diff: &Diff, all: bool, width: usize) -> String {
    let page = Page { width, all };
    let mut blocks = vec![page.title(&diff.before, &diff.after)];
    let rules = vec![("Rules".to_owned(), page.rules(&diff.rules))];
    blocks.extend(page.headed([rules, page.of_the_character(diff, true)].concat()));
    if diff.incomplete.is_some() {
        blocks.push(vec![style::bad(INCOMPLETE)]);
    } else if diff.is_empty() {
        blocks.push(vec!["Nothing changes.".into()]);
    } else if blocks.len() == 2 && !diff.rules.is_empty() {
        blocks.push(vec![NO_VALUE_CHANGES.into()]);
    }
    let whole = blocks.iter().map(|lines| lines.join("\n")).join("\n\n");
    if all || whole == text(diff, true, width) {
        whole
    } else {
        whole + "\n\n" + &style::faint("`--all` lists everything.")
    }
}

impl Page {
    /// The legality, the sheet and what can be chosen; if wanted, also the values that are `off_the_sheet`.
    fn of_the_character(self, diff: &Diff, off_the_sheet: bool) -> Vec<Part> {
        let shown = diff.values.iter().filter(|value| value.section.is_some());
        let unshown = diff.values.iter().filter(|value| value.section.is_none() && off_the_sheet);
        let (others, fields): (Vec<_>, Vec<_>) = unshown.partition(|value| value.entry.is_none());
        let mut parts =
            vec![("Legality".into(), self.errors(&diff.errors)), ("Left to choose".into(), self.open(&diff.open))];
        for (section, values) in grouped(shown, |value| value.section.clone()) {
            parts.push((section.unwrap_or_default(), self.values(&values)));
        }
        parts.push(("Other values".into(), self.values(&others)));
        parts.push(("Can be chosen".into(), self.options(&diff.options)));
        parts.push(("Entries".into(), self.values(&fields)));
        parts
    }

    /// The parts that have lines, each under its heading.
    fn headed(self, parts: Vec<Part>) -> Vec<Vec<String>> {
        let filled = parts.into_iter().filter(|(_, lines)| !lines.is_empty());
        filled.map(|(heading, lines)| [wrapped("", &heading, 0, self.width, style::heading), lines].concat()).collect()
    }

    /// "Vivi", and under it "Level 8 · The game + A house rule".
    fn title(self, before: &Compared, after: &Compared) -> Vec<String> {
        let pair =
            |before: String, after: String| if before == after { after } else { format!("{before} → {after}") };
        let [first, second] = [before, after].map(|one| one.level.map(|level| level.to_string()));
        let level = first.zip(second).map(|(first, second)| format!("Level {}", pair(first, second)));
        let books = match after.books.strip_prefix(before.books.as_slice()) {
            Some(more) if !before.books.is_empty() => [&before.books.join(" · ")].into_iter().chain(more).join(" + "),
            Some(more) => more.join(" + "),
            None => pair(before.books.join(" · "), after.books.join(" · ")),
        };
        let subtitle = level.into_iter().chain([books]).filter(|part| !part.is_empty()).join(" · ");
        let title = wrapped("", &pair(before.title.clone(), after.title.clone()), 0, self.width, style::title);
        let lines = title.into_iter().chain(wrapped("", &subtitle, 0, self.width, style::faint));
        lines.filter(|line| !line.is_empty()).collect()
    }

    fn rules(self, changes: &[RuleChange]) -> Vec<String> {
        let mut lines = Vec::new();
        let alike =
            |one: &&RuleChange| (one.change, one.what.clone(), one.kind.clone(), one.cause.place.file().to_owned());
        for (_, run) in &changes.iter().chunk_by(alike) {
            let run = run.collect_vec();
            let first = run[0];
            if run.len() > 5 && !self.all {
                let names = run.iter().map(|one| one.name.clone()).unique().collect_vec();
                let what = first.kind.as_ref().unwrap_or(&first.what);
                let text = format!("{what} ×{}: {}", run.len(), self.names(&names, 16 + what.len()));
                lines.extend(self.caused(self.marked(first.change, &text), run.iter().map(|one| &one.cause)));
                continue;
            }
            lines.extend(run.into_iter().flat_map(|one| self.rule(one)));
        }
        lines
    }

    fn rule(self, rule: &RuleChange) -> Vec<String> {
        let (text, was) = rule_in_words(rule, |text| self.cut(text));
        let mut lines = with_place(self.marked(rule.change, &text), &rule.cause.place, self.width);
        if let Some(was) = was {
            lines.extend(wrapped("    ", &format!("was {was}"), 8, self.width, style::faint));
        }
        lines
    }

    fn errors(self, changes: &[ErrorChange]) -> Vec<String> {
        let error = |ErrorChange { change, error, causes }: &ErrorChange| {
            let (mark, words) = match change {
                Change::Added => (style::bad("✗"), ""),
                _ => (style::good("✓"), "No longer: "),
            };
            let text = format!("{words}{}", super::sheet::in_one_line(error));
            self.caused(wrapped(&format!("  {mark} "), &text, 4, self.width, plain), causes)
        };
        self.at_most(12, changes.iter().map(error).collect(), "  ")
    }

    fn open(self, changes: &[ErrorChange]) -> Vec<String> {
        let line = |ErrorChange { change, error, causes }: &ErrorChange| {
            let words = if *change == Change::Removed { "No longer: " } else { "" };
            self.caused(self.marked(*change, &format!("{words}{}", error.message)), causes)
        };
        self.at_most(12, changes.iter().map(line).collect(), "  ")
    }

    fn options(self, changes: &[OptionChange]) -> Vec<String> {
        let by_choice = grouped(changes, |one| (one.change, &one.choice, option_cost(one), &one.causes));
        // Several choices may offer the same picks.
        let names = |picks: &[&OptionChange]| picks.iter().map(|pick| pick.name.clone()).collect_vec();
        let merged =
            grouped(&by_choice, |((change, _, cost, causes), picks)| (*change, cost.clone(), *causes, names(picks)));
        let mut lines = Vec::new();
        for ((change, cost, causes, names), choices) in merged {
            let start = format!("{}{cost}: ", choices.iter().map(|((_, choice, ..), _)| choice).join(", "));
            let text = format!("{start}{}", self.names(&names, start.len() + 4));
            lines.extend(self.caused(self.marked(change, &text), causes));
            let refused = choices[0].1.iter().filter(|pick| pick.change == Change::Removed && !pick.causes.is_empty());
            let reasons = refused.flat_map(|pick| &pick.reasons).unique_by(|reason| &reason.message);
            lines.extend(self.at_most(
                3,
                reasons.map(|reason| super::options::refusal(reason, self.width)).collect(),
                "    ",
            ));
        }
        lines
    }

    /// A text after `+`, `~` or `-`.
    fn marked(self, change: Change, text: &str) -> Vec<String> {
        let mark = match change {
            Change::Added => style::good("+"),
            Change::Changed => style::notable("~"),
            Change::Removed => style::bad("-"),
        };
        wrapped(&format!("  {mark} "), text, 6, self.width, plain)
    }

    /// The lines with their causes at the right, as "house.rules:3,7".
    fn caused<'c>(self, lines: Vec<String>, causes: impl IntoIterator<Item = &'c Cause>) -> Vec<String> {
        let of_file = |(file, causes): (&str, Vec<&Cause>)| {
            let numbers = causes.iter().map(|cause| cause.place.line()).ordered().dedup().map(|line| (line, line));
            let runs =
                numbers.coalesce(|run, next| if run.1 + 1 == next.0 { Ok((run.0, next.1)) } else { Err((run, next)) });
            let run = |(first, last)| if first == last { format!("{first}") } else { format!("{first}-{last}") };
            format!("{file}:{}", runs.map(run).join(","))
        };
        let note = grouped(causes, |cause| cause.place.file()).into_iter().map(of_file).join(" ");
        with_note(lines, &if self.all { note } else { shorten(&note, self.width - 4).into_owned() }, self.width)
    }

    /// Names for a line of which `used` columns are taken.
    fn names(self, names: &[String], used: usize) -> String {
        as_many_as_fit(names, if self.all { usize::MAX / 2 } else { self.width.saturating_sub(used) })
    }

    fn cut(self, text: &str) -> String {
        if self.all { text.to_owned() } else { shorten(text, 2 * self.width - 20).into_owned() }
    }

    /// The lines of the first few items, and how many more there are.
    fn at_most(self, most: usize, mut items: Vec<Vec<String>>, indent: &str) -> Vec<String> {
        if !self.all && items.len() > most + 1 {
            let more = items.drain(most..).count();
            items.push(vec![style::faint(&format!("{indent}and {more} more"))]);
        }
        items.concat()
    }
}
