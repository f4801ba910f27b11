//! The sentences for what the judge finds. Nothing else words a finding, and nothing reads these words again.

mod comparisons;
mod lines;
mod open;
mod owners;
mod refusals;
mod requirements;
mod restrictions;

pub use refusals::{Comparison, Refusal};

use super::{Balance, Finding, Subject};
use crate::{
    diagnostic::{Code, Problem},
    eval::{ChoiceSlot, Chosen, Evaluator, Step, Style, at_step},
    program::{Datum, GrantId, Owner, PickId},
    source::Span,
    suggest::enumeration,
    words::counted,
};

/// Words the findings of one character. It computes only what a sentence quotes.
pub(crate) struct Wording<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    subject: &'e Subject,
}

impl<'e, 'a> Wording<'e, 'a> {
    /// The evaluator must be of the graph in which the findings were made.
    pub fn new(evaluator: &'e mut Evaluator<'a>, subject: &'e Subject) -> Self {
        Self { evaluator, subject }
    }

    /// A finding as an error or a warning at its place in a file.
    pub fn problem(&mut self, finding: &Finding) -> Problem {
        let place = finding.place();
        match finding {
            Finding::Line(mistake) => self.line_mistake(mistake),
            Finding::NotComputed(problem) => problem.clone(),
            Finding::PickNotAllowed { copy, restriction } => self.pick_not_allowed(copy, *restriction),
            Finding::ValueNotAllowed { definition, whose, item, restriction, .. } => {
                self.value_not_allowed(*definition, *whose, item, *restriction, place)
            }
            Finding::TooManyCopies { copy, most } => self.too_many_copies(copy, *most),
            Finding::Unmet { failure, occasion, .. } => self.unmet(failure, occasion, place),
            &Finding::OverBudget { choice, owner, step, ref balance, .. } => {
                self.over_budget(ChoiceSlot { choice, owner }, step, balance, place)
            }
            &Finding::Unspent { choice, owner, ref balance, .. } => {
                self.unspent(ChoiceSlot { choice, owner }, balance, place)
            }
            &Finding::UnspentEarlier { choice, owner, ref levels, .. } => {
                self.unspent_earlier(ChoiceSlot { choice, owner }, levels, place)
            }
            Finding::HoldsItself { copy, through } => self.holds_itself(copy, through),
            Finding::NotTaken { owner, other, .. } => self.not_taken(*owner, *other, place),
            Finding::AlreadyGranted { copy, grant, giver } => self.already_granted(copy, *grant, *giver),
            Finding::CircleAfterGivingUp { step, given_up, circle, .. } => {
                self.circle_after_giving_up(*step, given_up, circle, place)
            }
            Finding::NotGiven { definition, whose, levels, .. } => self.not_given(*definition, *whose, levels, place),
            Finding::Advice { text, line, .. } => {
                let problem = Problem::warning(Code::Advice, place, text);
                if *line == place { problem } else { problem.related(*line, "the book warns of this") }
            }
            Finding::AdviceNotComputed(problem) => {
                let message = format!("A warning of the book cannot be worked out. {}", problem.message);
                Problem::warning(Code::Advice, place, message).note(&problem.note)
            }
            Finding::GrantWaits { unknown, .. } => {
                let message = format!("This grant waits for {}", self.evaluator.awaited_names(unknown));
                Problem::warning(Code::OpenChoice, place, message).note("it grants nothing until then")
            }
        }
    }

    /// A finding for a reader who does not see the file: what is wrong and, if there is more to say, why.
    pub fn statement_and_reason(&mut self, finding: &Finding) -> (String, Option<String>) {
        let Problem { message, note, .. } = self.problem(finding);
        match finding {
            Finding::Unmet { failure, .. } => (message, Some(self.failure(failure).with_readings())),
            &Finding::OverBudget { choice, owner, step, .. } => {
                let label = self.evaluator.slot_label(ChoiceSlot { choice, owner });
                (self.is_over_the_budget(&label, step), Some(note))
            }
            _ => (message, Some(note).filter(|note| !note.is_empty())),
        }
    }

    fn too_many_copies(&mut self, copy: &Chosen, most: i64) -> Problem {
        let program = self.evaluator.program;
        let name = format!("`{}`", self.evaluator.brief(&Datum::Pick(copy.pick), Style::Code));
        let message =
            format!("{} has too many copies of {}{}", self.subject.name, self.label(copy.pick), self.when(copy.step()));
        let problem = Problem::error(Code::TooManyCopies, copy.span, message).note(may_be_taken_only(&name, most));
        let declared = program.formula_for(program.built_in.max_copies, Owner::Entry(copy.entry));
        match declared.map(|(_, formula)| program[formula].span).filter(|span| span.start < span.end) {
            Some(declared) => problem.related(declared, "its `max_copies`"),
            None => problem.help("An entry that may be taken again says so: `max_copies = 3`, or `max_copies = none`."),
        }
    }

    fn already_granted(&mut self, copy: &Chosen, grant: GrantId, giver: PickId) -> Problem {
        let (pick, giver, when) = (self.label(copy.pick), self.label(giver), self.when(copy.step()));
        let message = format!("{} chooses {pick}{when}, but already has it from {giver}", self.subject.name);
        Problem::warning(Code::TooManyCopies, copy.span, message)
            .note("this adds nothing")
            .related(self.evaluator.program[grant].clause.span, format!("{giver} gives it here"))
            .help("Choose something else in its place.")
    }

    fn circle_after_giving_up(&mut self, step: Step, given_up: &[PickId], circle: &[PickId], place: Span) -> Problem {
        let [given_up, circle] =
            [given_up, circle].map(|picks| enumeration(picks.iter().map(|pick| self.label(*pick)), "and"));
        let message = format!(
            "Once {} gives up {given_up}{}, {circle} qualify only through each other",
            self.subject.name,
            self.when(step)
        );
        Problem::warning(Code::Requirement, place, message).help(format!("Keep {given_up}, or give them up as well."))
    }

    fn over_budget(&mut self, slot: ChoiceSlot, step: Step, balance: &Balance, place: Span) -> Problem {
        let (program, choice, name) = (self.evaluator.program, slot.choice, self.evaluator.slot_name(slot));
        let label = program[choice].about.label();
        let says_the_same = label.eq_ignore_ascii_case(&program[choice].about.name);
        let named = if says_the_same { format!("`{name}`") } else { format!("`{name}` ({label})") };
        let mut problem =
            Problem::error(Code::OverBudget, place, self.is_over_the_budget(&named, step)).note(makes_spent(balance));
        if let Some(budget) = self.place_of_budget(slot) {
            problem = problem.related(budget, "the budget");
        }
        let is_given_up_here =
            |copy: &Chosen| copy.slot() == slot && matches!(copy.until, Some((at, Some(_))) if at == step);
        problem.help(match program[choice].each_level {
            true if self.evaluator.history.chosen.iter().any(is_given_up_here) => {
                "Leave something out. Each level has a budget of its own, so giving up an earlier pick adds nothing to it."
            }
            false if program.levels.is_some() && !program[choice].in_play => "Leave something out, or choose it at a later level.",
            _ => "Leave something out.",
        })
    }

    fn place_of_budget(&self, slot: ChoiceSlot) -> Option<Span> {
        let (program, holder) = (self.evaluator.program, self.evaluator.holder_of(slot.owner));
        let (_, formula) = program.formula_for(program[slot.choice].choice()?.budget, holder)?;
        Some(program[formula].span)
    }

    fn is_over_the_budget(&self, choice: &str, step: Step) -> String {
        format!("{} is over the budget for {choice}{}", self.subject.name, self.when(step))
    }

    /// The start of an error about a chosen copy.
    fn cannot_take(&mut self, code: Code, copy: &Chosen) -> Problem {
        let message = format!("{} cannot take {}{}", self.subject.name, self.label(copy.pick), self.when(copy.step()));
        Problem::error(code, copy.span, message)
    }

    fn label(&mut self, pick: PickId) -> String {
        self.evaluator.brief(&Datum::Pick(pick), Style::Words)
    }

    /// " at level 3", " now", or nothing in a book without levels.
    fn when(&self, step: Step) -> String {
        if self.evaluator.program.levels.is_some() { format!(" {}", at_step(step)) } else { String::new() }
    }
}

fn may_be_taken_only(pick: &str, most: i64) -> String {
    let times = if most == 1 { "once".into() } else { counted(most.max(0), "time", "times") };
    format!("{pick} may be taken only {times}")
}

fn makes_spent(Balance { spent, budget }: &Balance) -> String {
    format!("this makes {spent} spent, of {budget}")
}
