//! Values as text.

use std::{fmt::Write, sync::Arc};

use itertools::Itertools;

use super::{Awaited, ChoiceSlot, Evaluator, Fault};
use crate::{
    program::{Datum, Owner, PickId, Text},
    suggest::enumeration,
    text::shorten,
    words::label_with_owner,
};

/// How a value is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// As a formula would: `WeaponFocus(Axes)`, `"text"`.
    Code,
    /// As a person would: `Weapon Focus (Axes)`, `text`. A pick goes by its `name`, if its book sets that.
    Words,
    /// The same, but no `name` is computed, so that a formula can write it.
    InText,
}

/// A number's text with its sign.
pub(crate) fn signed(number: String) -> String {
    if number.starts_with('-') { number } else { format!("+{number}") }
}

impl Evaluator<'_> {
    /// A value as text.
    pub fn show(&mut self, datum: &Datum, style: Style) -> String {
        let mut text = Text::default();
        self.write(datum, style, crate::limit::Limit::FileBytes.maximum(), &mut text);
        text.into()
    }

    /// A value as text, short enough for a message.
    pub fn brief(&mut self, datum: &Datum, style: Style) -> String {
        let mut text = Text::default();
        self.write(datum, style, 1000, &mut text);
        shorten(&text, 120).into_owned()
    }

    /// Appends a value to a text, and stops soon after that has `most` bytes.
    pub(super) fn write(&mut self, datum: &Datum, style: Style, most: usize, text: &mut Text) {
        // Writing to a text cannot fail.
        _ = match datum {
            _ if text.len() > most => Ok(()),
            Datum::None => write!(text, "none"),
            Datum::Bool(truth) => write!(text, "{truth}"),
            Datum::Int(whole) => write!(text, "{whole}"),
            Datum::Number(number) => write!(text, "{number}"),
            Datum::Dice(dice) if style != Style::Code && dice.is_brief_in_texts() => {
                write!(text, "{}", dice.in_brief(false))
            }
            Datum::Dice(dice) => write!(text, "{dice}"),
            Datum::Text(words) if style != Style::Code => return text.append(words),
            Datum::Text(words) => {
                let escaped = words
                    .replace('\\', "\\\\")
                    .replace('"', "\\\"")
                    .replace('{', "\\{")
                    .replace('}', "\\}")
                    .replace('\n', "\\n");
                write!(text, "\"{escaped}\"")
            }
            Datum::Character(sheet) if style == Style::Code => write!(text, "{}", self.character_code(*sheet)),
            Datum::Character(sheet) => write!(text, "{}", self.character_label(*sheet)),
            Datum::Pick(pick) if pick.is_foreign() => {
                let (home, pick) = self.home_of(*pick);
                return text.push_str(&self.on_sheet(home, |this| {
                    let mut there = Text::default();
                    this.write(&Datum::Pick(pick), style, most, &mut there);
                    String::from(there)
                }));
            }
            Datum::Pick(pick)
                if style == Style::Words
                    && let Some(name) = self.own_name(*pick) =>
            {
                return text.append(&name);
            }
            Datum::Pick(pick) => return self.write_pick(*pick, style, most, text),
            Datum::List(list) => {
                text.push_str("[");
                self.write_items(&list.items, style, most, text);
                write!(text, "]")
            }
        };
    }

    fn write_items(&mut self, items: &[Datum], style: Style, most: usize, text: &mut Text) {
        for (position, item) in items.iter().enumerate() {
            if text.len() > most {
                return;
            }
            text.push_str(if position == 0 { "" } else { ", " });
            self.write(item, style, most, text);
        }
    }

    /// A pick's `name` today, if its book sets that and it has a value.
    fn own_name(&mut self, pick: PickId) -> Option<Arc<Text>> {
        let (program, id, entry) = (self.program, self.program.built_in.name, self.entry_of(pick));
        let has_formula = program.formula_for(id, Owner::Entry(entry)).is_some();
        if !has_formula && program[id].effects().is_empty() {
            return None;
        }
        let (world, span, recorder) = (self.now(), program[entry].about.span, self.recorder.take());
        let (name, _) = self.ask(world, span, |this| this.value(world, id, Some(pick), span));
        self.recorder = recorder;
        let Ok(Datum::Text(name)) = name else { return None };
        (has_formula || name.as_str() != program[entry].about.label()).then_some(name)
    }

    /// Writes the arguments that differ from their defaults. The leading ones go without their names, except in code
    /// where they have a default.
    fn write_pick(&mut self, pick: PickId, style: Style, most: usize, text: &mut Text) {
        let entry = &self.program[self.entry_of(pick)];
        text.push_str(&if style == Style::Code { entry.about.name.to_string() } else { entry.about.label() });
        let arguments = self.arguments_of(pick).to_vec();
        if arguments.is_empty() {
            return;
        }
        let defaults =
            self.concrete(self.entry_of(pick).into()).map(|bare| self.arguments_of(bare).to_vec()).unwrap_or_default();
        let (mut written, mut in_order) = (0, true);
        for (position, (argument, option)) in arguments.iter().zip(&entry.options).enumerate() {
            let default = defaults.get(position).and_then(Option::as_ref);
            let Some(argument) = argument.as_ref().filter(|argument| Some(*argument) != default) else { continue };
            in_order &= position == written && default.is_none();
            text.push_str(if written > 0 {
                ", "
            } else if style == Style::Code {
                "("
            } else {
                " ("
            });
            written += 1;
            let about = &self.program[*option].about;
            match (style, argument) {
                (Style::Code, _) if !in_order => text.push_str(&format!("{} = ", about.name)),
                (Style::Words | Style::InText, Datum::List(list)) if !list.items.is_empty() => {
                    for (position, (times, item)) in list.items.iter().dedup_with_count().enumerate().take(most) {
                        text.push_str(if position == 0 { "" } else { ", " });
                        self.write(item, style, most, text);
                        text.push_str(&if times > 1 { format!(" ×{times}") } else { String::new() });
                    }
                    continue;
                }
                (Style::Words | Style::InText, Datum::Bool(true)) => {
                    text.push_str(&about.label().to_lowercase());
                    continue;
                }
                (Style::Words | Style::InText, Datum::Pick(_) | Datum::Text(_) | Datum::Character(_)) => {}
                (Style::Words | Style::InText, _) if !in_order => {
                    text.push_str(&format!("{} ", about.label().to_lowercase()))
                }
                _ => {}
            }
            self.write(argument, style, most, text);
        }
        text.push_str(if written > 0 { ")" } else { "" });
    }

    /// The name of something that is awaited, as a character's line would set it.
    pub fn awaited_name(&mut self, awaited: Awaited) -> String {
        let (id, whose, level) = match awaited {
            Awaited::Value(id, whose, level) => (id, whose, level),
            Awaited::Owner(owner) => return format!("{} to be taken", self.brief(&Datum::Pick(owner), Style::Code)),
            Awaited::Elsewhere(number) => {
                let (sheet, awaited) = self.awaited_elsewhere(number);
                let name = self.on_sheet(sheet, |this| this.awaited_name(awaited));
                return format!("{}'s {name}", self.character_label(sheet));
            }
            Awaited::EarlierLevel => return "a level before level 0".into(),
        };
        let whose = whose.map(|pick| if self.program[id].each_pick { pick } else { self.entry_of(pick).into() });
        let whose = whose.map(|pick| format!("{}.", self.brief(&Datum::Pick(pick), Style::Code)));
        let level = level.map(|level| format!(" at level {level}"));
        format!("{}{}{}", whose.unwrap_or_default(), self.program[id].about.name, level.unwrap_or_default())
    }

    /// A choice as a character's line names it.
    pub fn slot_name(&mut self, slot: ChoiceSlot) -> String {
        self.awaited_name(Awaited::Value(slot.choice, slot.owner, None))
    }

    /// A choice as a person names it.
    pub fn slot_label(&mut self, slot: ChoiceSlot) -> String {
        let label = self.program[slot.choice].about.label();
        let owner = slot.owner.map(|owner| self.brief(&Datum::Pick(owner), Style::Words));
        owner.map(|owner| label_with_owner(&owner, &label)).unwrap_or(label)
    }

    /// What a fault waits for, as "a, b and c".
    pub fn awaited_names(&mut self, fault: &Fault) -> String {
        enumeration(fault.awaited().iter().map(|awaited| self.awaited_name(*awaited)), "and")
    }
}
