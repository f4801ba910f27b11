//! The character's problems and open choices, each with the control that settles it.

use itertools::Itertools;

use super::CharacterAtStep;
use crate::{
    builder::keys::{InputOrChoice, with_labels},
    diagnostic::Diagnostic,
    eval::{NOW, Step},
    legality::{Finding, MissingLevels, Wording},
    number::Number,
    program::{DefinitionId, Role, ScriptLine, Term, When},
    source::Span,
};

/// A problem or an open choice.
pub(crate) struct BuildProblem {
    pub is_error: bool,
    pub is_open_choice: bool,
    /// What it is, in one line without code.
    pub words: String,
    /// Where it is settled, if one control does that.
    pub place: Option<ControlPlace>,
    /// The step that it belongs to, and the input or choice that it is about.
    pub(super) step: Option<Step>,
    pub(super) about: Option<InputOrChoice>,
}

/// A control at a step.
#[derive(Debug, PartialEq)]
pub(crate) struct ControlPlace {
    pub step: Step,
    pub control: Control,
}

/// A control, by the key of its input or choice.
#[derive(Debug, PartialEq)]
pub(crate) enum Control {
    Input(String),
    /// The picks that a choice holds.
    Choice(String),
    /// The list of what a choice could take.
    Candidates(String),
}

impl<'a> CharacterAtStep<'a> {
    /// The diagnostics of the books, and then the character's own findings.
    pub(super) fn problems(&mut self, of_books: &[Diagnostic], findings: &[Finding]) -> Vec<BuildProblem> {
        let program = self.evaluator.program;
        let of_books = of_books.iter().map(|diagnostic| {
            let note = diagnostic.labels.first().map(|label| &label.message).filter(|note| !note.is_empty());
            let words = with_labels(program, &[&diagnostic.message].into_iter().chain(note).join(": "));
            let is_error = diagnostic.is_error();
            BuildProblem { is_error, is_open_choice: false, words, place: None, step: None, about: None }
        });
        of_books.chain(findings.iter().map(|finding| self.problem(finding))).collect()
    }

    /// A finding in one line, with labels for the names of inputs and choices.
    pub(super) fn in_words(&mut self, finding: &Finding) -> String {
        let (statement, reason) = Wording::new(&mut self.evaluator, self.subject).statement_and_reason(finding);
        with_labels(self.evaluator.program, &[statement].into_iter().chain(reason).join(": "))
    }

    fn problem(&mut self, finding: &Finding) -> BuildProblem {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let (named, line) = (self.named_by(finding), self.line_at(finding.place()));
        let about = named.or(line.map(|line| InputOrChoice {
            definition: line.setting.input,
            entry: line.setting.entry.as_ref().and_then(Term::constant_entry),
        }));
        let open = named.filter(|_| finding.is_open());
        let left = open.and_then(|open| self.left_to_spend(open.definition, history.now));
        let step = finding.step().or_else(|| match (line.map(|line| &line.when), about?) {
            _ if program.levels.is_none() => Some(1),
            (Some(When::Levels(levels)), _) => Step::try_from(*levels.start()).ok(),
            (Some(When::Now), _) => Some(NOW),
            (None, about) if program[about.definition].in_play => Some(NOW),
            (None, about) if left.is_some() => Some(self.step_to_spend_at(about.definition)),
            _ => Some(1),
        });
        let words = match (open.map(|open| open.label(program)), left, finding) {
            (Some(label), _, Finding::UnspentEarlier { levels, .. }) => {
                label + &MissingLevels::Levels(levels.iter().map(|(level, _)| *level).collect()).in_words()
            }
            (Some(label), Some(left), _) => format!("{label}: {left} left"),
            (Some(label), None, Finding::NotGiven { levels, .. }) if history.level > 1 => label + &levels.in_words(),
            (Some(label), ..) => label,
            (None, ..) => self.in_words(finding),
        };
        let place = about.zip(step).map(|(about, step)| {
            let control = match program[about.definition].choice() {
                None => Control::Input,
                Some(_) if open.is_some() => Control::Candidates,
                Some(_) => Control::Choice,
            };
            ControlPlace { step, control: control(about.key(program)) }
        });
        BuildProblem { is_error: finding.is_error(), is_open_choice: finding.is_open(), words, place, step, about }
    }

    /// The input or the choice that a finding is about as a whole, whatever line it is reported at.
    fn named_by(&self, finding: &Finding) -> Option<InputOrChoice> {
        match *finding {
            Finding::OverBudget { choice, .. }
            | Finding::Unspent { choice, .. }
            | Finding::UnspentEarlier { choice, .. } => Some(InputOrChoice { definition: choice, entry: None }),
            Finding::NotGiven { definition, whose, .. }
                if !matches!(self.evaluator.program[definition].role, Role::Option) =>
            {
                Some(InputOrChoice { definition, entry: whose.map(|pick| self.evaluator.entry_of(pick)) })
            }
            _ => None,
        }
    }

    fn line_at(&self, place: Span) -> Option<&'a ScriptLine> {
        let mut lines = self.evaluator.program.characters.iter().flat_map(|character| &character.script.lines);
        lines.find(|line| line.span.file == place.file && line.span.range().contains(&place.range().start))
    }

    fn left_to_spend(&mut self, choice: DefinitionId, step: Step) -> Option<Number> {
        self.budget(choice, step).map(|budget| budget.left).filter(|left| *left > Number::from(0))
    }

    /// What is left of a budget is spent best at the level that brought it.
    fn step_to_spend_at(&mut self, choice: DefinitionId) -> Step {
        let last = self.evaluator.history.level;
        if self.left_to_spend(choice, last) != self.left_to_spend(choice, NOW) {
            return NOW;
        }
        (1..=last).rev().take_while(|level| self.left_to_spend(choice, *level).is_some()).last().unwrap_or(NOW)
    }
}
