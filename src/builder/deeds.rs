//! What an edit did and where, so that an undo can say so.

use super::{
    Builder, Edit, FormValue,
    form::{CharacterAtStep, ControlPlace},
    keys::{InputOrChoice, declared_as},
    values,
};
use crate::{
    eval::{NOW, Step, Style, at_step},
    text::shorten,
};

/// A change of the character, in a player's words.
#[derive(Clone, Debug)]
pub(crate) struct Deed {
    /// Such as "taking Dodge at level 2".
    pub words: String,
    /// The control that shows it.
    pub place: Option<ControlPlace>,
    /// Whether it is a part of play, and not of building.
    pub is_play: bool,
    /// Who made it, where several people change one character.
    pub author: String,
}

impl Deed {
    /// A change that no one control shows.
    pub(super) fn of_the_whole(words: impl Into<String>) -> Self {
        Self { words: words.into(), place: None, is_play: false, author: String::new() }
    }

    /// The same change as a part of play, which is always made *now*.
    pub(super) fn in_play(self) -> Self {
        let words = self.words.strip_suffix(&format!(" {}", at_step(NOW))).unwrap_or(&self.words).into();
        Self { words, is_play: true, ..self }
    }
}

impl Builder {
    /// What an edit would do at a step.
    pub(super) fn deed(&mut self, edit: &Edit, step: Step) -> Deed {
        let last = self.level().unwrap_or(1);
        let (key, words) = match edit {
            Edit::AddLevel => return change_of_level(last, last.saturating_add(1)),
            Edit::RemoveLevel => return change_of_level(last, last.saturating_sub(1)),
            Edit::SetLevel { level } => return change_of_level(last, *level),
            Edit::Rename { name } => {
                let words = format!("naming the character {}", shorten(name.trim(), 60));
                return Deed { place: Some(ControlPlace::of_the_name()), ..Deed::of_the_whole(words) };
            }
            Edit::Set { input, value: FormValue::Typed(typed) } => {
                (input, format!("setting {} to {}", self.label_of(input), shorten(typed, 40)))
            }
            Edit::Set { input, value: FormValue::Truth(is_on) } => {
                (input, format!("switching {} {}", self.label_of(input), if *is_on { "on" } else { "off" }))
            }
            Edit::Set { input, .. } => (input, format!("changing {}", self.label_of(input))),
            Edit::Reset { input } => (input, format!("resetting {}", self.label_of(input))),
            Edit::Take { choice, pick, replaces: Some(_), .. } => {
                (choice, format!("changing to {}", self.label_of_pick(choice, pick)))
            }
            Edit::Take { choice, pick, .. } => (choice, format!("taking {}", self.label_of_pick(choice, pick))),
            Edit::Drop { choice, pick } => (choice, format!("removing {}", self.label_of_pick(choice, pick))),
            Edit::Count { choice, pick, copies } => {
                (choice, format!("setting {} to {copies}", self.label_of_pick(choice, pick)))
            }
        };
        let when = match edit {
            _ if self.level().is_none() => String::new(),
            Edit::Take { through: Some(through), .. } if *through > step => format!(" at levels {step} to {through}"),
            _ => format!(" {}", at_step(step)),
        };
        let character = &mut self.built.character;
        let (target, subject) = (InputOrChoice::named(&mut character.evaluator(), key), character.subject.clone());
        let place =
            target.map(|target| CharacterAtStep::new(character.evaluator(), &subject, step).place(target, step));
        Deed { place, ..Deed::of_the_whole(words + &when) }
    }

    fn label_of(&mut self, key: &str) -> String {
        let evaluator = &mut self.built.character.evaluator();
        InputOrChoice::named(evaluator, key).map(|target| target.label(evaluator)).unwrap_or_default()
    }

    fn label_of_pick(&mut self, choice: &str, pick: &FormValue) -> String {
        let (rulebook, character) = (self.built.character.rulebook().clone(), &mut self.built.character);
        let ty = declared_as(rulebook.program(), choice).map(|(id, _)| rulebook.program()[id].ty());
        let pick = ty.and_then(|ty| values::read(character, pick, ty.innermost()).ok()?);
        pick.map(|pick| character.evaluator().brief(&pick, Style::Words)).unwrap_or_default()
    }
}

fn change_of_level(from: Step, to: Step) -> Deed {
    let (verb, first, last) =
        (if from < to { "adding" } else { "removing" }, from.min(to).saturating_add(1), from.max(to));
    Deed::of_the_whole(if first == last {
        format!("{verb} level {last}")
    } else {
        format!("{verb} levels {first} to {last}")
    })
}
