//! What differs between two characters, and which lines of their books are the cause.

mod blame;
mod data;
#[cfg(feature = "target")]
mod direction;
mod legality;
mod open;
mod readings;
mod rules;
mod statements;
mod twins;
mod values;
#[cfg(feature = "target")]
pub(crate) mod wording;

use blame::Blame;
pub use data::{Cause, Change, Compared, Diff, ErrorChange, OptionChange, RuleChange, ValueChange};
use itertools::Itertools;
use twins::Twins;

use crate::{
    api::Character,
    builder::options::{ChoiceOptions, open_choices},
    diagnostic::Problem,
    legality::Messages,
    order::Ordered,
};

/// [`BEFORE`] or [`AFTER`]; the other one is `1 - side`.
type Side = usize;

const BEFORE: Side = 0;
const AFTER: Side = 1;

impl Character {
    /// What differs from this character to another. To see what house rules change, load the same character twice:
    ///
    /// ```
    /// # use rules::{Loader, MemoryFiles, Value};
    /// let files = MemoryFiles::new().with("game.rules", "base = 10\nguard = base + 2").with("house.rules", "amend base = 12");
    /// let before = Loader::new(&files).load("game.rules")?.blank_character();
    /// let after = Loader::new(&files).with("house.rules").load("game.rules")?.blank_character();
    /// let guard = &before.diff(&after).values[1];
    /// assert_eq!((&guard.before, &guard.after), (&Some(Value::Int(12)), &Some(Value::Int(14))));
    /// assert_eq!(guard.causes[0].place.to_string(), "house.rules:1");
    /// # Ok::<(), rules::Error>(())
    /// ```
    ///
    /// Things of the two books are the same if their names are. If the books differ, the fields of all entries are
    /// compared; else only those of entries that both have taken, or that have inputs.
    pub fn diff(&self, after: &Self) -> Diff {
        let programs = [self, after].map(|character| character.rulebook().program());
        let twins = Twins::new(programs);
        let rules::RuleDifferences { changes, marks } = rules::compare(programs, &twins);
        let whole_catalogue = marks.iter().any(|marks| !marks.is_empty());
        let mut characters = [self.clone(), after.clone()];
        let judged = on_both(characters.each_mut(), judge);
        let mut evaluators = characters.each_mut().map(Character::evaluator);
        let readings = on_both(evaluators.each_mut(), |evaluator| readings::of(evaluator, whole_catalogue));
        let mut blame = Blame::new(evaluators, &twins, marks);
        let [before, after] = judged;
        let values = values::compare(&mut blame, &readings);
        let errors = legality::errors(&mut blame, &[before.errors, after.errors], &readings);
        let options = legality::options(&mut blame, &[before.options, after.options]);
        let open = open::compare(&mut blame, &[before.open, after.open]);
        let incomplete = [(AFTER, after.limit), (BEFORE, before.limit)].into_iter().find_map(|(side, of_judging)| {
            let evaluator = &blame.evaluators[side];
            Some(incomplete(evaluator.limit_met().or(of_judging.as_deref())?.clone()).locate(evaluator.sources))
        });
        drop((blame, readings));
        crate::memory::drop_aside(characters);
        Diff { before: before.who, after: after.who, rules: changes, values, errors, options, open, incomplete }
    }
}

/// What is found out about one of the two characters alone.
struct Judged {
    who: Compared,
    errors: Vec<Problem>,
    open: Vec<open::OpenThing>,
    options: Vec<ChoiceOptions>,
    /// The limit of work that left some of this out.
    limit: Option<Box<Problem>>,
}

fn judge(character: &mut Character) -> Judged {
    let (rulebook, findings) = (character.rulebook().clone(), character.findings(Messages::Checked));
    let problems = character.worded(&findings);
    let open = findings.iter().zip(&problems).filter(|_| character.name().is_some());
    let open = open.filter_map(|(finding, problem)| open::OpenThing::of(finding, problem)).collect();
    let errors = problems.into_iter().filter(Problem::is_error).unique();
    let errors = errors.ordered_by_key(|error| error.span).collect_vec();
    let who = Compared {
        character: character.name().map(Into::into),
        title: if character.name().is_some() { character.subject.name.clone() } else { "Blank character".into() },
        level: character.level(),
        books: rulebook.titles(),
        legal: errors.is_empty(),
    };
    let choices = open_choices(&mut character.evaluator());
    let (options, mut limits): (_, Vec<_>) =
        choices.into_iter().map(|choice| character.options_of(choice)).partition_result();
    limits.extend(errors.iter().find(|error| error.is_out_of_work()).cloned().map(Box::new));
    character.evaluator().forget_answers();
    Judged { who, errors, open, options, limit: limits.into_iter().next() }
}

fn incomplete(limit: Problem) -> Problem {
    let help = "Some differences may be missing. Make the costliest formulas cheaper, or compare single values with `rules eval`.";
    match limit.limit {
        Some(which) => {
            Problem { message: format!("This comparison is incomplete: it is past the limit of {which}"), ..limit }
        }
        None => limit,
    }
    .help(help)
}

/// Does the same for both sides, side by side where there are threads.
fn on_both<T: Send, R: Send>([before, after]: [T; 2], work: impl Fn(T) -> R + Sync) -> [R; 2] {
    #[cfg(feature = "parallel")]
    return rayon::join(|| work(before), || work(after)).into();
    #[cfg(not(feature = "parallel"))]
    [work(before), work(after)]
}
