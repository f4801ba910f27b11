//! Actions for the terminal: those that can be done, and what came of those that were.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{style, table};
use crate::{
    Action, ActionChange, ActionOutcome, ActionParameter, Value,
    order::Ordered,
    sheet::Standing,
    suggest::enumeration,
    text::{printable, shorten},
};

/// The most changes of one action that are listed. JSON has them all.
const MOST_CHANGES: usize = 30;

/// How many picks with the same action get a line each.
const MOST_ALIKE: usize = 3;

/// The actions that are offered, each as it is written and with what it is; and then the others, by name.
pub fn listing(actions: &[Action], width: usize) -> String {
    if actions.is_empty() {
        return "There is no action that this character can do.".into();
    }
    let row = |action: &Action| {
        let names = action.parameters.iter().map(|parameter| match &parameter.default {
            Some(default) => format!("{} = {}", parameter.name, shorten(&default.to_string(), 20)),
            None => parameter.name.clone(),
        });
        let description = action.description.as_deref().and_then(|text| text.split("\n\n").next());
        let about = [action.label.clone()].into_iter().chain(description.map(|text| text.replace('\n', " ")));
        let sentences = about.chain(action.parameters.iter().filter_map(limits)).collect_vec();
        let about = if let [only] = &sentences[..] {
            only.clone()
        } else {
            sentences.iter().map(|it| format!("{}.", it.trim_end_matches('.'))).join(" ")
        };
        vec![format!("{}({})", action.name, names.format(", ")), about]
    };
    let in_prose =
        |text: String| textwrap::fill(&printable(&text), textwrap::Options::new(width).subsequent_indent("  "));
    let mut alike = IndexMap::<_, Vec<_>>::new();
    for action in actions.iter().filter(|action| action.standing == Standing::Offered) {
        alike.entry((own_name(action), &action.label, &action.description)).or_default().push(action);
    }
    let (common, single): (Vec<_>, Vec<_>) = alike.into_values().partition(|group| group.len() > MOST_ALIKE);
    let mut blocks = vec![table::lay_out(None, &single.into_iter().flatten().map(row).collect_vec(), width).join("\n")];
    for group in common {
        let others = group[1..].iter().map(|action| &action.name).join(", ");
        let first = table::lay_out(None, &[row(group[0])], width).join("\n");
        blocks.push(format!("{first}\n{}", in_prose(format!("  Likewise {others}"))));
    }
    for (standing, title) in [(Standing::Refused, "Not possible now"), (Standing::Step, "Steps of other actions")] {
        let by_name =
            actions.iter().filter(|action| action.standing == standing).into_group_map_by(|action| own_name(action));
        let mut names = by_name.into_iter().ordered_by_key(|(name, _)| *name).map(|(name, group)| match group.len() {
            ..=MOST_ALIKE => group.iter().map(|action| &action.name).join(", "),
            many => format!("{name} (of {many} picks)"),
        });
        let names = names.join(", ");
        blocks.extend((!names.is_empty()).then(|| style::faint(&in_prose(format!("{title}: {names}")))));
    }
    blocks.into_iter().filter(|block| !block.is_empty()).join("\n\n")
}

/// An action's name without that of its pick.
fn own_name(action: &Action) -> &str {
    action.name.rsplit('.').next().unwrap_or_default()
}

/// What a parameter takes, if it does not take everything.
fn limits(parameter: &ActionParameter) -> Option<String> {
    let takes = match (&parameter.min, &parameter.max, &parameter.candidates) {
        (Some(min), Some(max), _) => format!("{min} to {max}"),
        (Some(min), None, _) => format!("{min} or more"),
        (None, Some(max), _) => format!("{max} or less"),
        (.., Some(all)) if all.is_empty() => "nothing at present".into(),
        (.., all) => enumeration(all.as_ref()?.iter().map(Value::to_string), "or"),
    };
    Some(format!("{}: {takes}", parameter.label))
}

/// What each action threw, said and changed, or why it was refused.
pub fn outcomes(outcomes: &[ActionOutcome]) -> String {
    let block = |outcome: &ActionOutcome| {
        let throws = outcome.throws.iter().map(|rolled| super::rolled::line(rolled, None));
        let said = outcome.said.iter().flat_map(|said| said.lines()).map(|line| style::title(&printable(line)));
        let refusal = outcome.refusal.iter().map(|reason| style::bad(&printable(&format!("Refused: {reason}"))));
        let changes = outcome.changes.iter().take(MOST_CHANGES).map(change);
        let more = outcome.changes.len().checked_sub(MOST_CHANGES + 1).map(|more| format!("and {} more", more + 1));
        let mut lines = throws.chain(said).chain(refusal).chain(changes).chain(more).collect_vec();
        lines.extend(lines.is_empty().then(|| style::faint("Nothing changes.")));
        format!("{}\n  {}", style::heading(&printable(&outcome.label)), lines.join("\n  "))
    };
    outcomes.iter().map(block).join("\n\n")
}

fn change(change: &ActionChange) -> String {
    if let Some(difference) = change.difference_of_lists() {
        return printable(&format!("{}: {}", change.label, shorten(&difference, 200))).into_owned();
    }
    let [old, new] =
        [&change.old_text, &change.new_text].map(|text| shorten(if text.is_empty() { "—" } else { text }, 200));
    printable(&format!("{}: {old} → {new}", change.label)).into_owned()
}
