//! What a character has still to give.

use itertools::Itertools;

use super::Judge;
use crate::{
    diagnostic::{Code, Problem},
    eval::{Awaited, Step},
    program::{DefinitionId, PickId, Role, Type},
    suggest::enumeration,
};

impl Judge<'_, '_> {
    /// Warns of each empty exactly-one choice, and of each input and option that something waits for.
    pub(super) fn note_what_is_open(&mut self) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        if history.broken {
            return;
        }
        for choice in program
            .sheet_values()
            .filter(|id| program[*id].choice().is_some() && matches!(program[*id].ty(), Type::Entry(..)))
        {
            for step in history.steps().filter(|step| program[choice].each_level || *step == history.now) {
                let (world, span) = (self.evaluator.at_step(step), program[choice].about.span);
                if let Err(fault) =
                    self.evaluator.ask(world, span, |evaluator| evaluator.value(world, choice, None, span)).0
                {
                    self.note_fault(&fault);
                }
            }
        }
        let awaited = self.awaited.iter().filter_map(|awaited| match *awaited {
            Awaited::Value(id, whose, level) => Some(((id, whose), level)),
            Awaited::EarlierLevel => None,
        });
        for ((id, whose), levels) in awaited.into_group_map().into_iter().sorted() {
            let all = levels.len();
            let levels = levels.into_iter().filter(|level| *level != Some(0)).sorted().collect_vec();
            self.note_open(id, whose, &levels.iter().flatten().copied().collect_vec(), levels.is_empty() && all > 0);
        }
    }

    fn note_open(&mut self, id: DefinitionId, whose: Option<PickId>, levels: &[Step], at_level_zero: bool) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let (definition, name) = (&program[id], self.evaluator.awaited_name(Awaited::Value(id, whose, None)));
        let entry = whose.map(|pick| self.evaluator.entry_of(pick));
        let own_line = levels.first().and_then(|level| history.heads.get(level).copied()).or(self.subject.span);
        let (verb, place, example) = match definition.role {
            Role::Option => {
                let lacks_it = |pick| self.evaluator.arguments_of(pick).contains(&None);
                let copy = history.chosen.iter().find(|copy| Some(copy.entry) == entry && lacks_it(copy.pick));
                let example = format!("{}({} = …)", name.split('.').next().unwrap_or_default(), definition.about.name);
                ("given", copy.map(|copy| copy.span).or(own_line), example)
            }
            Role::Choice(_) => ("chosen", own_line, format!("{name} = …")),
            _ => ("given", own_line, format!("{name} = …")),
        };
        let when = match levels {
            [] if at_level_zero => " for level 0".to_owned(),
            [] => String::new(),
            [level] => format!(" for level {level}"),
            [first, .., last] if usize::from(last - first) + 1 == levels.len() && levels.len() > 2 => {
                format!(" for levels {first} to {last}")
            }
            _ => format!(" for levels {}", enumeration(levels.iter().map(Step::to_string), "and")),
        };
        let help = match levels.first() {
            _ if at_level_zero => {
                "Nothing is given for level 0. A formula that reads `before(…)` starts with `if level <= 1 then …`."
                    .to_owned()
            }
            Some(level) => format!("Write `level {level} {{ {example} }}`."),
            None => format!("Write `{example}`."),
        };
        let message = format!("{} has not {verb} `{name}`{when}", self.subject.name);
        self.problems
            .push(Problem::warning(Code::OpenChoice, place.unwrap_or(definition.about.span), message).help(help));
    }
}
