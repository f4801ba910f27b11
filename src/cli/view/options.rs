//! What can be chosen, for the terminal.

use itertools::Itertools;

use super::{
    prose::{as_many_as_fit, plain, with_place, wrapped},
    style, table,
};
use crate::{Candidate, ChoiceOptions, ChoiceShape, Code, Comparison, Refusal, Sheet, Value, text::printable};

/// Two lines for each choice.
pub fn overview(sheet: &Sheet, choices: &[ChoiceOptions], width: usize) -> String {
    let mut lines = title(sheet, width);
    for choice in choices {
        lines.extend(heading(choice, sheet, width));
        let names = choice.candidates.iter().filter(|candidate| candidate.available);
        let names = names.map(|candidate| candidate.name.clone()).collect_vec();
        let affordable = choice.candidates.iter().filter(|candidate| candidate.only_costs_too_much()).count();
        let count = format!("  {} of {}: ", names.len(), choice.candidates.len());
        match (names.len(), affordable) {
            _ if choice.finished => {}
            (0, 0) => lines.push(style::faint("  nothing can be taken")),
            (0, _) => lines.push(style::faint(&format!("  nothing within the budget; {affordable} beyond it"))),
            _ => lines.extend(wrapped(&count, &as_many_as_fit(&names, width - count.len()), 4, width, style::good)),
        }
    }
    lines.extend(match choices.first() {
        Some(_) => vec![String::new(), style::faint("Name a choice after the target to see its costs and reasons.")],
        None => vec!["These books have no choices.".into()],
    });
    lines.join("\n")
}

/// Every candidate of these choices.
pub fn in_full(sheet: &Sheet, choices: &[ChoiceOptions], width: usize) -> String {
    let mut lines = title(sheet, width);
    for choice in choices {
        lines.extend(heading(choice, sheet, width));
        lines.extend(choice.description.iter().flat_map(|words| wrapped("  ", words, 2, width, style::faint)));
        if !choice.chosen.is_empty() && (choice.shape == ChoiceShape::List || choice.each_level) {
            lines.extend(wrapped("  Chosen: ", &Value::List(choice.chosen.clone()).to_words(false), 4, width, plain));
        }
        let available = choice.candidates.iter().filter(|candidate| candidate.available).collect_vec();
        let dear = choice.candidates.iter().filter(|candidate| candidate.only_costs_too_much()).collect_vec();
        let refused = choice.candidates.iter().filter(|one| !one.available && !one.only_costs_too_much()).collect_vec();
        let example = available.iter().flat_map(|one| one.picks.iter().chain([*one])).find(|pick| pick.available);
        let mut part = |heading: &str, paint: fn(&str) -> String, count: usize, body: Vec<String>| {
            if count > 0 {
                lines.extend([String::new(), paint(&format!("{heading} ({count})"))].into_iter().chain(body));
            }
        };
        part("Can be taken", style::good, available.len(), offers(&available, |pick| pick.available, width));
        part(
            "Only the budget is in the way",
            style::notable,
            dear.len(),
            offers(&dear, Candidate::only_costs_too_much, width),
        );
        part("Cannot be taken", style::bad, refused.len(), refusals(&refused, width));
        if let Some(example) = example {
            let line = if choice.now { format!("now {{ {} }}", example.line) } else { example.line.clone() };
            lines.push(String::new());
            lines.extend(wrapped("", &format!("To take one, write in the character: {line}"), 2, width, style::faint));
        }
    }
    lines.join("\n")
}

fn title(sheet: &Sheet, width: usize) -> Vec<String> {
    let subtitle = Some(super::sheet::subtitle(sheet)).filter(|subtitle| !subtitle.is_empty());
    let subtitle = subtitle.into_iter().flat_map(|subtitle| wrapped("", &subtitle, 0, width, style::faint));
    [style::title(&printable(&sheet.title))].into_iter().chain(subtitle).chain([String::new()]).collect()
}

/// "feats  Feats · 1 of 3 left".
fn heading(choice: &ChoiceOptions, sheet: &Sheet, width: usize) -> Vec<String> {
    let label =
        Some(choice.label.clone()).filter(|label| !label.eq_ignore_ascii_case(&choice.name.replace(['_', '.'], " ")));
    let when = match choice.level {
        _ if choice.finished => Some("no level is left".to_owned()),
        _ if choice.now => Some("for now".to_owned()),
        Some(level) if choice.level != sheet.level || choice.each_level => Some(format!("for level {level}")),
        _ => None,
    };
    let held = match (choice.shape, choice.chosen.last()) {
        _ if choice.each_level => None,
        (ChoiceShape::List, _) => choice.budget.is_none().then(|| format!("{} chosen", choice.chosen.len())),
        (_, Some(pick)) => Some(format!("is {}", pick.to_words(false))),
        (_, None) => Some("not chosen".to_owned()),
    };
    let left = choice.left.as_ref().zip(choice.budget.as_ref()).map(|(left, all)| format!("{left} of {all} left"));
    let earlier = choice.unspent_levels.first().map(|level| format!("also open earlier: see `--at-level {level}`"));
    let facts = [label, when, held, left, earlier].into_iter().flatten().join(" · ");
    wrapped(&format!("{}  ", style::heading(&printable(&choice.name))), &facts, 4, width, plain)
}

/// A table of candidates, with those of their picks that `is_offered`.
fn offers(candidates: &[&Candidate], is_offered: fn(&Candidate) -> bool, width: usize) -> Vec<String> {
    let row = |candidate: &&Candidate| {
        let picks = candidate.picks.iter().filter(|pick| is_offered(pick)).collect_vec();
        let costs = picks.iter().copied().chain([*candidate]).filter_map(|pick| pick.cost.as_ref());
        let arguments = picks.iter().map(|pick| pick.name[candidate.name.len()..].to_owned()).join(" ");
        let options = candidate.options.iter().filter(|option| !option.required || candidate.picks.is_empty());
        let options = options.map(|option| option.name.as_str()).join(", ");
        let awaited = candidate.waits_for.iter().filter(|name| !name.starts_with(&format!("{}.", candidate.name)));
        let awaited = awaited.collect_vec();
        let notes = [
            Some(arguments),
            (!options.is_empty()).then(|| format!("options: {options}")),
            (!awaited.is_empty()).then(|| format!("depends on {}", awaited.iter().join(", "))),
            candidate.description.as_ref().map(|words| crate::text::shorten(words, 160).into_owned()),
        ];
        vec![
            candidate.name.clone(),
            costs.map(ToString::to_string).unique().join(" or "),
            if candidate.copies > 0 { candidate.copies.to_string() } else { String::new() },
            notes.into_iter().flatten().filter(|note| !note.is_empty()).join(" · "),
        ]
    };
    let rows = candidates.iter().map(row).collect_vec();
    let used = (0..4).filter(|column| rows.iter().any(|row| !row[*column].is_empty())).collect_vec();
    if used.len() == 1 {
        return wrapped("  ", &rows.iter().map(|row| &row[0]).join(", "), 2, width, plain);
    }
    let header = used.iter().map(|column| ["Name", "Cost", "Has", ""][*column].to_owned()).collect_vec();
    let rows = rows.iter().map(|row| used.iter().map(|column| row[*column].clone()).collect()).collect_vec();
    table::lay_out(Some(&header), &rows, width)
}

/// The candidates with their reasons. Those whose reasons differ in nothing but their own names stand together.
fn refusals(candidates: &[&Candidate], width: usize) -> Vec<String> {
    let reasons_of = |candidate: &Candidate, is_named: bool| {
        let pick = candidate.picks.iter().min_by_key(|pick| pick.reasons.len()).unwrap_or(candidate);
        let reasons = pick.reasons.iter().filter(|reason| reason.code != Code::OverBudget || reason.breaks.is_some());
        let lines = |reason: &Refusal| {
            let message = if is_named { &reason.message } else { &reason.message_of_any_pick }.clone();
            refusal(&Refusal { message, ..reason.clone() }, width)
        };
        reasons.flat_map(lines).collect_vec()
    };
    let mut groups = indexmap::IndexMap::<Vec<String>, Vec<&Candidate>>::new();
    candidates.iter().for_each(|candidate| groups.entry(reasons_of(candidate, false)).or_default().push(candidate));
    let group = |(shared, members): (Vec<String>, Vec<&Candidate>)| {
        let names = wrapped("  ", &members.iter().map(|member| &member.name).join(", "), 2, width, style::title);
        [names, if let [only] = members[..] { reasons_of(only, true) } else { shared }].concat()
    };
    groups.into_iter().flat_map(group).collect()
}

/// A reason's message, and under it the character's numbers and the place.
pub(super) fn refusal(reason: &Refusal, width: usize) -> Vec<String> {
    let breaks = reason.breaks.as_ref().map(|other| format!("it would break {other}: ")).unwrap_or_default();
    let mut lines = wrapped(&format!("    {} ", style::bad("✗")), &(breaks + &reason.message), 6, width, plain);
    let numbers = match reason.comparisons.as_slice() {
        [] => reason.facts.clone().filter(|_| reason.quotes_condition),
        _ if reason.code == Code::OverBudget || reason.gives_numbers => None,
        comparisons => Some(comparisons.iter().map(in_words).join("; ")),
    };
    lines.extend(numbers.iter().flat_map(|numbers| wrapped("      ", numbers, 6, width, style::notable)));
    with_place(lines, &reason.place, width)
}

/// "Dex.score is 12, needs 13 or more".
fn in_words(Comparison { formula, has, operator, needs }: &Comparison) -> String {
    let needed = match operator.as_str() {
        ">=" => format!("{needs} or more"),
        "<=" => format!("{needs} or less"),
        ">" => format!("more than {needs}"),
        "<" => format!("less than {needs}"),
        "!=" => format!("anything but {needs}"),
        _ => needs.to_string(),
    };
    format!("{formula} is {has}, needs {needed}")
}
