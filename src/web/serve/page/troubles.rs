//! The character's problems and open choices, each leading to the control that settles it.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::Scene;
use crate::{
    Diagnostic, Number,
    eval::{NOW, Step},
    legality::{Finding, Wording},
    program::{Program, Role, ScriptLine, Term, When},
    web::serve::values::Slot,
    words::counted,
};

/// How many problems, and how many open choices, are listed.
const MOST_LISTED: usize = 50;

/// A problem or an open choice.
pub(super) struct Trouble {
    pub is_error: bool,
    is_open_choice: bool,
    words: String,
    /// The input or choice that it is about, and the step at which that is changed.
    pub slot: Option<Slot>,
    pub step: Option<Step>,
    /// The view that shows it, and the id of its control.
    link: Option<(Json, String)>,
}

impl Scene<'_> {
    /// The warnings of the books, and then the character's own findings, in the player's words.
    pub(super) fn troubles(&mut self, of_books: &[Diagnostic], findings: &[Finding]) -> Vec<Trouble> {
        let program = self.evaluator.program;
        let of_books = of_books.iter().map(|diagnostic| {
            let note = diagnostic.labels.first().map(|label| &label.message).filter(|note| !note.is_empty());
            let words = with_labels(program, &[&diagnostic.message].into_iter().chain(note).join(": "));
            Trouble {
                is_error: diagnostic.is_error(),
                is_open_choice: false,
                words,
                slot: None,
                step: None,
                link: None,
            }
        });
        let own = findings.iter().map(|finding| self.trouble(finding));
        of_books.chain(own).collect()
    }

    /// A finding in one line, with labels for the names of inputs and choices.
    pub(super) fn in_words(&mut self, finding: &Finding) -> String {
        let (statement, reason) = Wording::new(&mut self.evaluator, self.subject).statement_and_reason(finding);
        with_labels(self.evaluator.program, &[statement].into_iter().chain(reason).join(": "))
    }

    fn trouble(&mut self, finding: &Finding) -> Trouble {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let (is_open_choice, place) = (!finding.is_error(), finding.place());
        let mut lines = program.characters.iter().flat_map(|character| &character.script.lines);
        let line = lines.find(|line| line.span.file == place.file && line.span.range().contains(&place.range().start));
        let named = match finding {
            Finding::OverBudget { choice, .. } | Finding::Unspent { choice, .. } => {
                Some(Slot { definition: *choice, entry: None })
            }
            Finding::NotGiven { definition, whose, .. } if !matches!(program[*definition].role, Role::Option) => {
                Some(Slot { definition: *definition, entry: whose.map(|pick| self.evaluator.entry_of(pick)) })
            }
            _ => None,
        };
        let of_line = |line: &ScriptLine| Slot {
            definition: line.setting.input,
            entry: line.setting.entry.as_ref().and_then(Term::constant_entry),
        };
        let slot = named.or(line.map(of_line));
        let balance = named.filter(|_| is_open_choice).and_then(|slot| self.balance(slot.definition, history.now));
        let left = balance.map(|balance| balance.left).filter(|left| *left > Number::from(0));
        let step = finding.step().or(match (line.map(|line| &line.when), slot) {
            (_, None) => None,
            _ if program.levels.is_none() => Some(1),
            (Some(When::Levels(levels)), _) => Step::try_from(*levels.start()).ok(),
            (Some(When::Now), _) => Some(NOW),
            (None, Some(slot)) if left.is_some() => {
                let is_left_before_now =
                    self.balance(slot.definition, history.level).map(|balance| balance.left) == left;
                let has_some_left = |level: &Step| {
                    self.balance(slot.definition, *level).is_some_and(|balance| balance.left > Number::from(0))
                };
                // What is left is spent best at the level that brought it.
                Some(
                    (1..=history.level)
                        .rev()
                        .take_while(has_some_left)
                        .last()
                        .filter(|_| is_left_before_now)
                        .unwrap_or(NOW),
                )
            }
            _ => Some(1),
        });
        let words = match (named.filter(|_| is_open_choice), left, finding) {
            (Some(slot), Some(left), _) => format!("{}: {left} left", slot.label(program)),
            (Some(slot), None, Finding::NotGiven { levels, .. }) if history.level > 1 => {
                format!("{}{}", slot.label(program), levels.in_words())
            }
            (Some(slot), ..) => slot.label(program),
            (None, ..) => self.in_words(finding),
        };
        let link = slot.zip(step).map(|(slot, step)| {
            let (key, is_choice) = (slot.key(program), program[slot.definition].choice().is_some());
            let opens = (is_choice && is_open_choice && line.is_none()).then_some(&key);
            let view = json!({ "level": (step != NOW).then_some(step), "choice": opens, "draft": null });
            (
                view,
                if opens.is_some() {
                    "search".into()
                } else {
                    format!("{}-{key}", if is_choice { "open" } else { "input" })
                },
            )
        });
        Trouble { is_error: finding.is_error(), is_open_choice, words, slot, step, link }
    }
}

/// A text without its marks of code. Code that names an input or a choice is shown as the label of that.
pub(super) fn with_labels(program: &Program, text: &str) -> String {
    let label = |code: &str| Slot::named(program, code).ok().map(|slot| slot.label(program));
    let pieces = text.split('`').enumerate();
    pieces.map(|(turn, piece)| Some(piece).filter(|_| turn % 2 == 1).and_then(label).unwrap_or(piece.into())).collect()
}

/// The box that keeps the troubles in view.
pub(super) fn summary(troubles: &[Trouble]) -> Markup {
    let (open, problems): (Vec<_>, Vec<_>) = troubles.iter().partition(|trouble| trouble.is_open_choice);
    let errors = problems.iter().filter(|trouble| trouble.is_error).count() as i64;
    let warnings = problems.len() as i64 - errors;
    let list = |class: &str, all: &[&Trouble]| {
        html! {
            ul class=(class) {
                @for trouble in all.iter().take(MOST_LISTED) {
                    li.bad[trouble.is_error] {
                        @if let Some((view, focus)) = &trouble.link {
                            button data-view=(view) data-focus=(focus) data-pane="build" { (trouble.words) }
                        } @else {
                            span { (trouble.words) }
                        }
                    }
                }
                @if all.len() > MOST_LISTED { li { span { "and " (all.len() - MOST_LISTED) " more" } } }
            }
        }
    };
    html! {
        details #troubles {
            summary {
                @if errors > 0 { b.bad { (counted(errors, "problem", "problems")) } } @else { b.good { "No problems" } }
                @if warnings > 0 { " · " (counted(warnings, "warning", "warnings")) }
                " · "
                @if open.is_empty() { "nothing left to choose" } @else {
                    b.open { (counted(open.len() as i64, "open choice", "open choices")) }
                }
            }
            div.scroller { (list("problems", &problems)) (list("open", &open)) }
        }
    }
}
