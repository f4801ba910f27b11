//! The lines beside and under a phrase: the values that it mentions, their rivals, and the facts that settled it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Reasoner,
    chances::THE_ROLL,
    data::ReasonOperation,
    derivation::{Condition, Extreme, Form, Rival, Shared},
    draft::{Below, Draft},
    phrases::Mentions,
    pools::THE_DICE,
};
use crate::program::Infix;

impl Reasoner<'_, '_> {
    /// The lines for what a phrase mentions.
    pub(super) fn lines_of_mentions(&mut self, mentions: &Mentions) -> Vec<Draft> {
        let mut lines = Vec::new();
        let is_the_roll = |source: &Shared| matches!(&source.form, Form::Described(words, _) if words == THE_ROLL || words == THE_DICE);
        for source in mentions.sources.iter().filter(|source| !is_the_roll(source)) {
            let mut line = self.line(source);
            line.is_optional = source.key().is_some() && line.house_rule.is_none();
            if source.key().is_none()
                && line.subject.is_empty()
                && source.name.is_some()
                && !matches!(source.form, Form::Described(..))
            {
                (line.subject, line.detail) = (self.label_of_operand(source), format!(": {}", line.detail));
            }
            lines.push(line);
            lines.extend(self.lines_of_rivals(&source.rivals, false));
        }
        lines.extend(self.lines_of_rivals(&mentions.rivals, false));
        let lines = lines.into_iter().map(|line| Draft { operation: ReasonOperation::From, ..line });
        lines.unique_by(|line| (line.subject.clone(), line.detail.clone(), line.value.clone(), line.counted)).collect()
    }

    /// A ✗ line for each value that lost a `max` or a `min`. Those that are 0 are shown only on request.
    pub(super) fn lines_of_rivals(&mut self, rivals: &[Rival], with_nothing: bool) -> Vec<Draft> {
        let rivals = rivals.iter().filter(|rival| with_nothing || !rival.loser.is_nothing());
        let line = |rival: &Rival| {
            let (loser, winner) = (self.plain_without_rivals(&rival.loser), self.plain_without_rivals(&rival.winner));
            let mut line = self.line(&loser);
            let (end, more) = if rival.keeps == Extreme::Highest { ("higher", "less") } else { ("lower", "more") };
            let why = match &winner.value {
                _ if let Some(why) = &rival.left_out => why.to_string(),
                _ if rival.met_a_limit => format!("it cannot be {more} than {}", self.words_for(&winner)),
                _ if winner.key().is_some() => {
                    format!("only the {end} of this and {} counts", self.label_of_operand(&winner))
                }
                value => {
                    let value = value.as_ref().map(|value| self.value_in_words(value)).unwrap_or_default();
                    format!("only the {end} counts, which is {value}")
                }
            };
            line.because =
                Some(line.because.map_or_else(|| why.clone(), |because| format!("{why}, because {because}")));
            line.operation = if line.is_amount() { ReasonOperation::Add } else { ReasonOperation::From };
            Draft { counted: false, ..line }
        };
        rivals.map(line).collect()
    }

    /// A line for each fact that settled these conditions.
    pub(super) fn lines_of_facts(&mut self, conditions: &[Condition]) -> Vec<Draft> {
        let (mut lines, mut explained) = (Vec::new(), FxHashSet::default());
        let facts = conditions.iter().filter_map(Condition::test).flat_map(|test| self.facts(test)).collect_vec();
        let equates =
            |fact: &Shared| if let Form::Comparison(Infix::Equal, left, _) = &fact.form { left.key() } else { None };
        // Once a value is said to be one thing, it need not be said what else it is not.
        let settled: FxHashSet<_> = facts.iter().filter(|fact| fact.holds()).filter_map(equates).collect();
        for fact in
            facts.into_iter().filter(|fact| fact.holds() || equates(fact).is_none_or(|key| !settled.contains(&key)))
        {
            let mut mentions = Mentions::default();
            let mut line = Draft::condition(self.fact_in_words(&fact, fact.holds(), &mut mentions));
            (line.span, line.house_rule) = (Some(fact.span), fact.house_rule);
            mentions.sources.retain(|source| source.key().is_none_or(|key| explained.insert(key)));
            line.below = match fact.key() {
                Some(_) => Below::Reasons(fact),
                None => Below::Lines(self.lines_of_mentions(&mentions)),
            };
            lines.push(line);
        }
        lines.into_iter().unique_by(|line| line.detail.clone()).collect()
    }
}
