//! Carries a character over to the same books with or without their house rules, so that both see the same characters.

use itertools::Itertools;

use crate::{
    builder::keys::{InputOrChoice, declared_as, entry_key, entry_named},
    eval::Evaluator,
    program::{Datum, DefinitionId},
    search::{
        draft::{Draft, Line},
        repair::Licence,
    },
};

impl Draft<'_> {
    /// Takes over the lines of a draft of other books, by their names. It leaves out what is not legal here.
    pub(super) fn copy_from(&mut self, other: &mut Draft) {
        let (lines, level) = (other.state.lines.clone(), other.state.level);
        let highest = crate::builder::highest_level(self.program).unwrap_or(1);
        let from = other.evaluator();
        let carried = lines.iter().filter_map(|line| self.carried_line(&from, line)).collect_vec();
        *self.lines_mut() = carried;
        self.set_level(level.min(highest as u16));
        if self.judge().illegality > 0.0 {
            self.repair(&mut Licence::to_make_room(Vec::new()));
        }
    }

    fn carried_line(&mut self, from: &Evaluator, line: &Line) -> Option<Line> {
        let own = &from.program[line.target.definition];
        let owner = line.target.whose.map(|pick| format!("{}.", entry_key(from.program, from.entry_of(pick))));
        let (definition, _) = declared_as(self.program, &format!("{}{}", owner.unwrap_or_default(), own.about.name))?;
        let is_alike = self.program.type_name(self.program[definition].ty()) == from.program.type_name(own.ty())
            && self.program[definition].choice().is_some() == own.choice().is_some();
        let whose = match line.target.whose.filter(|_| is_alike) {
            Some(pick) => Some(self.carried(from, &Datum::Pick(pick))?.pick()?),
            None => is_alike.then_some(None)?,
        };
        let target = InputOrChoice::of(&mut self.evaluator(), definition, whose);
        Some(Line { target, value: self.carried(from, &line.value)?, ..line.clone() })
    }

    fn carried(&mut self, from: &Evaluator, value: &Datum) -> Option<Datum> {
        match value {
            Datum::List(list) => {
                Datum::list(list.items.iter().filter_map(|item| self.carried(from, item)).collect()).ok()
            }
            Datum::Pick(pick) => {
                let (program, own) = (self.program, from.entry_of(*pick));
                let entry = entry_named(program, &entry_key(from.program, own), None)?;
                if from.is_bare(*pick) {
                    return Some(entry.into());
                }
                let mut arguments = Vec::new();
                for option in program[entry].options.iter().map(|option| &program[*option]) {
                    let is_it = |other: &DefinitionId| {
                        let other = &from.program[*other];
                        other.about.name == option.about.name
                            && from.program.type_name(other.ty()) == program.type_name(option.ty())
                    };
                    let given = from.program[own]
                        .options
                        .iter()
                        .position(is_it)
                        .and_then(|at| from.arguments_of(*pick)[at].as_ref());
                    arguments.push(given.and_then(|given| self.carried(from, given)));
                }
                self.make_pick(entry, arguments).map(Datum::Pick)
            }
            Datum::Character(_) => None,
            plain => Some(plain.clone()),
        }
    }
}
