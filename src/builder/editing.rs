//! Works out which edit of the text a change at one step is.

use super::{EditError, FormValue, Version, keys::InputOrChoice, values};
use crate::{
    api::Character,
    edit::{CharacterText, Moment},
    eval::{Chosen, Evaluator, NOW, Step, at_step},
    limit::Limit,
    program::{Datum, DefinitionId, Owner, PickId, Program, TermKind, Type},
    syntax::{RESERVED, is_name},
    text::shorten,
    words::entry_name,
};

/// A character, its text, and the step that is being changed.
pub(super) struct Editing<'a> {
    pub character: &'a mut Character,
    pub text: CharacterText<'a>,
    pub step: Step,
}

type Edited = Result<Option<String>, EditError>;

impl Editing<'_> {
    /// The input or the choice with this key, with its type and the moment and the name that its line has.
    fn target(&mut self, key: &str, is_choice: bool) -> Result<(InputOrChoice, Type, Moment, String), EditError> {
        let evaluator = &mut self.character.evaluator();
        let target = InputOrChoice::named(evaluator, key)
            .ok_or_else(|| EditError::invalid(format!("There is no input or choice `{}`.", shorten(key, 60))))?;
        let (program, definition) = (evaluator.program, &evaluator.program[target.definition]);
        if definition.choice().is_some() != is_choice {
            return Err(EditError::invalid(format!("`{key}` is no {}.", if is_choice { "choice" } else { "input" })));
        }
        if definition.each_level && self.step == NOW {
            return Err(EditError::invalid(format!("{} belongs to a level, and not to now.", target.label(evaluator))));
        }
        Ok((
            target,
            definition.ty().clone(),
            moment_of(program, self.step, super::additions::stands_outside(program, target.definition)),
            target.as_written(evaluator),
        ))
    }

    /// Sets an input to what a form sent, or resets it. A value that it would have anyway is not written.
    pub fn set(&mut self, input: &str, sent: Option<&FormValue>) -> Edited {
        let (target, ty, moment, input) = self.target(input, false)?;
        let value = sent.map_or(Ok(None), |sent| values::read(self.character, sent, &ty))?;
        let evaluator = &mut self.character.evaluator();
        let anyway = without_a_line(evaluator, target, self.step).map(|value| values::code(evaluator, &value, &ty));
        let code = value.map(|value| values::code(evaluator, &value, &ty)).filter(|code| Some(code) != anyway.as_ref());
        Ok(self.text.set(moment, &input, code.as_deref()))
    }

    /// A pick that a form sent, in its canonical form and as code.
    fn pick(&mut self, sent: &FormValue, ty: &Type) -> Result<(PickId, String), EditError> {
        let (pick, evaluator) = (values::read_pick(self.character, sent, ty)?, &mut self.character.evaluator());
        Ok((values::canonical(evaluator, pick), values::code(evaluator, &Datum::Pick(pick), ty.innermost())))
    }

    /// Takes copies of a pick, or puts it in the place of another. One that this step gave up is kept after all.
    pub fn take(&mut self, choice: &str, sent: &FormValue, more: u16, replaces: Option<&FormValue>) -> Edited {
        let (target, ty, moment, ref choice) = self.target(choice, true)?;
        let (pick, code) = self.pick(sent, &ty)?;
        if ty.item().is_none() {
            return Ok(self.text.set(moment, choice, Some(&code)));
        }
        let replaced = replaces.map(|replaced| self.pick(replaced, &ty)).transpose()?;
        let (copies, step) = (copies_of(&self.character.evaluator(), target).copied().collect::<Vec<_>>(), self.step);
        if let Some((replaced, _)) = replaced {
            let copy = own_copy(&copies, replaced, step)?.ok_or_else(|| not_there(step))?;
            return Ok(self.text.replace_pick(moment, copy.span.range(), written_with(&copies, copy), &code));
        }
        let given_up = |copy: &Chosen| copy.until.filter(|(until, _)| *until == step)?.1;
        Ok(match copies.iter().filter(|copy| copy.canonical == pick).find_map(given_up).filter(|_| more == 1) {
            Some(item) => {
                let together = copies.iter().filter(|copy| given_up(copy) == Some(item)).count();
                self.text.remove_copies(moment, item.range(), together, 1)
            }
            None => self.text.add_copies(moment, choice, &code, more),
        })
    }

    /// Takes out a copy that this step chose, or else gives one up.
    pub fn drop(&mut self, choice: &str, sent: &FormValue) -> Edited {
        let (target, ty, moment, ref choice) = self.target(choice, true)?;
        let (pick, code) = self.pick(sent, &ty)?;
        let (copies, step) = (copies_of(&self.character.evaluator(), target).copied().collect::<Vec<_>>(), self.step);
        let is_held = copies.iter().any(|copy| copy.canonical == pick && copy.is_held_at(step));
        Ok(match (own_copy(&copies, pick, step)?, &ty) {
            (Some(copy), Type::List(_)) => {
                (self.text.remove_copies(moment, copy.span.range(), written_with(&copies, copy), 1))
                    .or_else(|| self.text.give_up_copy(moment, choice, &code))
            }
            (Some(_), _) => self.text.set(moment, choice, None),
            (None, Type::List(_)) if is_held => self.text.give_up_copy(moment, choice, &code),
            (None, Type::Optional(_)) if is_held => self.text.set(moment, choice, Some("none")),
            (None, _) => return Err(not_there(step)),
        })
    }

    /// One edit towards a number of copies, and whether it is the last.
    pub fn count(&mut self, choice: &str, sent: &FormValue, wanted: u16) -> Result<(Option<String>, bool), EditError> {
        let (target, ty, moment, ref choice) = self.target(choice, true)?;
        if ty.item().is_none() {
            return Err(EditError::invalid(format!("`{choice}` holds one pick.")));
        }
        let ((pick, code), step) = (self.pick(sent, &ty)?, self.step);
        let copies = copies_of(&self.character.evaluator(), target).copied().collect::<Vec<_>>();
        let own =
            copies.iter().filter(|copy| copy.canonical == pick && copy.step() == step && copy.is_held_at(step)).count();
        Ok(match own.checked_sub(wanted.into()) {
            Some(0) => (Some(self.text.text.into()), true),
            None => (self.text.add_copies(moment, choice, &code, wanted - own as u16), true),
            Some(too_many) => {
                let copy = own_copy(&copies, pick, step)?.ok_or_else(|| not_there(step))?;
                let written = written_with(&copies, copy);
                (
                    self.text.remove_copies(moment, copy.span.range(), written, too_many.min(written)),
                    too_many <= written,
                )
            }
        })
    }

    /// Takes a pick at this level and each later one up to `last`, in a choice of one pick at each level.
    pub fn take_through(&mut self, choice: &str, sent: &FormValue, last: u16) -> Edited {
        let (target, ty, _, ref choice) = self.target(choice, true)?;
        if ty.item().is_some() || !self.character.rulebook().program()[target.definition].each_level {
            return Err(EditError::invalid(format!("`{choice}` is not one pick at each level.")));
        }
        if Some(last) > self.character.level() {
            return Err(EditError::invalid(format!("The character has no level {last}.")));
        }
        let (_, code) = self.pick(sent, &ty)?;
        Ok(self.text.set_levels(self.step, last, choice, &code))
    }

    /// Takes out the levels above this one, or adds those up to it. At a new level, each choice of one pick a level
    /// starts as it was at the last.
    pub fn set_level(&mut self, level: u16) -> Edited {
        let evaluator = &mut self.character.evaluator();
        let (program, last) = (evaluator.program, evaluator.history.level);
        let highest = highest_level(program).ok_or_else(|| EditError::invalid("These books have no levels."))?;
        if !(1..=highest).contains(&i64::from(level)) {
            return Err(EditError::invalid(format!("The level is a whole number from 1 to {highest}.")));
        }
        if level <= last {
            let lower = |text: String, top| self.text.with_text(&text).remove_level(top);
            return Ok((level + 1..=last).rev().try_fold(self.text.text.to_owned(), lower));
        }
        let mut text = self.text.add_level(level);
        for copy in evaluator.history.chosen.iter().filter(|copy| copy.from == last && copy.owner.is_none()) {
            let choice = &program[copy.choice];
            if choice.each_level && matches!(choice.ty(), Type::Entry(..)) {
                let (name, code) = (&choice.about.name, values::code(evaluator, &Datum::Pick(copy.pick), choice.ty()));
                text = text.and_then(|text| self.text.with_text(&text).set_levels(last + 1, level, name, &code));
            }
        }
        Ok(text)
    }

    /// Changes the label. The name follows it only in a new file, since others may know a saved character by its name.
    pub fn rename(&self, label: &str, is_new: bool) -> Result<Version, EditError> {
        if label.is_empty() || label.chars().count() > 200 {
            return Err(EditError::invalid("A name has from 1 to 200 letters."));
        }
        let made = entry_name(label);
        let is_free =
            !RESERVED.contains(&made.as_str()) && !self.character.rulebook().characters().contains(&made.as_str());
        let name = if is_new && is_name(&made) && is_free { made.as_str() } else { self.text.name };
        Ok(Version { text: self.text.rename(name, label).ok_or_else(by_formula)?, name: name.into() })
    }
}

/// The latest copy of a pick that this step chose. One that a later step gives up has to stay.
fn own_copy(copies: &[Chosen], pick: PickId, step: Step) -> Result<Option<&Chosen>, EditError> {
    let own = || copies.iter().filter(|copy| copy.canonical == pick && copy.step() == step && copy.is_held_at(step));
    let given_up = |copy: &Chosen| copy.until.and_then(|(until, line)| line.map(|_| until));
    match (own().rfind(|copy| given_up(copy).is_none()), own().find_map(given_up)) {
        (None, Some(until)) => {
            Err(EditError::invalid(format!("This is given up {}. Take that back first.", at_step(until))))
        }
        (copy, _) => Ok(copy),
    }
}

/// How many copies the item that chose this one stands for, at its step.
fn written_with(copies: &[Chosen], copy: &Chosen) -> usize {
    copies.iter().filter(|other| other.span == copy.span && other.from == copy.from).count()
}

fn not_there(step: Step) -> EditError {
    EditError::invalid(format!("That was not chosen {}.", at_step(step)))
}

/// What an input is at a step that does not set it, if that is the same whatever else changes.
fn without_a_line(evaluator: &Evaluator, target: InputOrChoice, step: Step) -> Option<Datum> {
    let (program, history) = (evaluator.program, evaluator.history);
    let definition = &program[target.definition];
    let before = history.step_before(step).filter(|_| !definition.each_level);
    if let Some(set) = before.and_then(|before| history.input(target.definition, target.whose, before, false)) {
        return set.value.clone().ok();
    }
    constant_default(program, target.definition, evaluator.holder_of(target.whose))
}

/// What an input or a choice is without any line, if that is the same for every character.
pub(crate) fn constant_default(program: &Program, id: DefinitionId, holder: Owner) -> Option<Datum> {
    match (program.formula_for(id, holder), program[id].ty()) {
        (Some((_, formula)), _) => match &program[formula].body.get()?.term.kind {
            TermKind::Constant(value) => Some(value.clone()),
            _ => None,
        },
        (None, Type::Optional(_)) => Some(Datum::None),
        (None, Type::List(_)) => Some(Datum::empty_list()),
        (None, _) => None,
    }
}

/// The moment in the text of a step. `is_lasting` says that level 1's line may stand outside any block.
pub(super) fn moment_of(program: &Program, step: Step, is_lasting: bool) -> Moment {
    match step {
        _ if program.levels.is_none() => Moment::Start,
        NOW => Moment::Now,
        1 if is_lasting => Moment::Start,
        level => Moment::Level(level),
    }
}

/// The highest level that the books allow, if they have levels.
pub(crate) fn highest_level(program: &Program) -> Option<i64> {
    let most = Limit::Levels.maximum() as i64;
    program.levels.as_ref().map(|levels| levels.last.unwrap_or(most).min(most))
}

/// Every copy that a choice ever took.
pub(super) fn copies_of<'a>(
    evaluator: &Evaluator<'a>,
    choice: InputOrChoice,
) -> impl Iterator<Item = &'a Chosen> + use<'a> {
    let history = evaluator.history;
    history.by_choice.get(&choice.slot()).into_iter().flatten().map(|position| &history.chosen[*position])
}

/// The refusal of an edit that gives no text.
pub(super) fn by_formula() -> EditError {
    EditError::invalid("The character's file writes this in a way that only an editor can change.")
}
