//! The sentences for lines that cannot be carried out.

use super::Wording;
use crate::{
    diagnostic::Problem,
    eval::{LineMistake, Style},
    program::DefinitionId,
};

impl Wording<'_, '_> {
    /// A mistake in a character's line as an error.
    pub fn line_mistake(&mut self, mistake: &LineMistake) -> Problem {
        let program = self.evaluator.program;
        let error = |message: String| Problem::error(mistake.code(), mistake.place(), message);
        let name = |definition: &DefinitionId| &program[*definition].about.name;
        match mistake {
            LineMistake::NotComputed(problem) => Problem::clone(problem),
            LineMistake::NoSuchLevels { .. } => {
                error("There are no such levels".into()).help("Levels count up from 1, as in `level 1..4`.")
            }
            LineMistake::PastLastLevel { level, last, declared, .. } => {
                error(format!("There is no level {level}: the last is {last}"))
                    .related(*declared, "the book's levels")
                    .help("A house rule can add more: `amend levels 1..30`.")
            }
            LineMistake::LetWaits { unknown, .. } => {
                error(format!("This has no value: it waits for {}", self.evaluator.awaited_names(unknown)))
            }
            LineMistake::EachLevelInNow { definition, .. } => {
                error(format!("`{}` is given at each level, and cannot be set in `now`", name(definition)))
                    .help("Move it into a `level` block.")
            }
            LineMistake::SetTwice { definition, step, first, .. } => {
                let when = if *step == 0 { String::new() } else { self.when(*step) };
                error(format!("`{}` is set twice{when}", name(definition)))
                    .note("the second time")
                    .related(*first, "the first time")
                    .help("Keep one of the two.")
            }
            LineMistake::NothingToChange { definition, .. } => {
                error(format!("`{}` has no fixed value yet to add to or take from", name(definition)))
                    .help("Set it with `=`.")
            }
            LineMistake::NothingToGiveUp { definition, item, .. } => {
                let item = self.evaluator.brief(item, Style::Words);
                error(format!("There is no {item} in `{}` to give up", name(definition)))
                    .help("`-=` takes away what was chosen earlier. To add something, write `+=`.")
            }
        }
    }
}
