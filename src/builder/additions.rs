//! Adds many lines to a character at once, as a search finds them.

use itertools::Itertools;

use super::{Builder, Deed, Version, editing::moment_of, keys::InputOrChoice, layout, values};
use crate::{
    api::{Character, Error, ErrorKind},
    diagnostic::{Code, Problem},
    edit::{CharacterText, Moment},
    eval::{Evaluator, Step},
    load::Files,
    order::Ordered,
    program::{Datum, DefinitionId, Program, When},
    source::Sources,
    syntax::{self, Change, LineKind},
};

/// A line to add, as code.
pub(crate) struct AddedLine {
    moment: Moment,
    target: String,
    /// The value, or one item of a list choice.
    value: String,
    /// How often a list choice takes the item. Any other line takes the place of one that the character has.
    copies: Option<u16>,
}

/// The builder's file with more lines, and the character that it then is.
pub(crate) struct Completion {
    version: Version,
    pub character: Character,
}

/// Whether a line of level 1 for an input or a choice stands outside any block.
pub(crate) fn stands_outside(program: &Program, id: DefinitionId) -> bool {
    let definition = &program[id];
    let is_choice = definition.choice().is_some();
    !(definition.each_level || (is_choice && (definition.ty().item().is_some() || definition.each_pick)))
}

impl AddedLine {
    /// The line that gives an input its value at a step, or a choice so many copies of a pick.
    pub fn new(evaluator: &mut Evaluator, target: InputOrChoice, step: Step, value: &Datum, copies: usize) -> Self {
        let (program, id) = (evaluator.program, target.definition);
        let is_choice = program[id].choice().is_some();
        let value =
            values::code(evaluator, value, if is_choice { program[id].ty().innermost() } else { program[id].ty() });
        Self {
            moment: moment_of(program, step, stands_outside(program, id)),
            target: target.as_written(evaluator),
            value,
            copies: (is_choice && program[id].ty().item().is_some()).then(|| copies.try_into().unwrap_or(u16::MAX)),
        }
    }

    /// The line as a statement of its own, in a block of its own.
    fn in_its_block(&self) -> String {
        let Self { target, value, .. } = self;
        let statement = match self.copies {
            None => format!("{target} = {value}"),
            Some(1) => format!("{target} = [{value}]"),
            Some(copies) => format!("{target} = [{value} * {copies}]"),
        };
        match self.moment {
            Moment::Start => statement,
            Moment::Level(level) => format!("level {level} {{ {statement} }}"),
            Moment::Now => format!("now {{ {statement} }}"),
        }
    }
}

impl Completion {
    /// The text of the character's file.
    pub fn text(&self) -> &str {
        &self.version.text
    }
}

impl Builder {
    /// The character, as it last was without an error in its files.
    pub fn character(&self) -> &Character {
        &self.built.character
    }

    /// The file with these lines and this level. One in the builder's layout stays so, and any other keeps all that it
    /// has where it is: a pick joins the list that is written there, and a value takes the place of `none`.
    pub fn with_added(&self, files: &dyn Files, lines: &[AddedLine], level: Step) -> Result<Completion, Error> {
        let (current, mut character) = (self.versions.current(), self.built.character.clone());
        let is_tidy = layout::tidied(&mut character, current).as_ref() == Some(current);
        let edit = |text: Option<String>, change: &dyn Fn(CharacterText) -> Option<String>| {
            change(current.character().with_text(&text?))
        };
        let lines = lines.iter().ordered_by_key(|line| position_of(line.moment)).collect_vec();
        let mut text = Some(current.text.clone());
        for &AddedLine { moment, ref target, ref value, copies } in lines.iter().copied() {
            text = match copies {
                None => edit(text, &|character| character.set(moment, target, (!is_tidy).then_some(value.as_str()))),
                Some(_) if is_tidy => text,
                Some(copies) => edit(text, &|character| character.add_copies(moment, target, value, copies)),
            };
        }
        // The layout puts each line in its place afterwards, so here all can go in at once.
        if is_tidy && !lines.is_empty() {
            let all = lines.iter().map(|line| line.in_its_block()).join("\n");
            text = edit(text, &|character| character.add_line(Moment::Start, &all));
        }
        if self.level().is_some_and(|own| own < level) && !lines.iter().any(|line| line.moment == Moment::Level(level))
        {
            text = edit(text, &|character| character.add_level(level));
        }
        let mut version = Version { text: text.ok_or_else(unwritable)?, name: current.name.clone() };
        let formatted = |text: &str| crate::format::format("", text).ok();
        if is_tidy {
            version = layout::tidied(&mut character, &version).unwrap_or(version);
        } else if formatted(&current.text).as_ref() == Some(&current.text) {
            version.text = formatted(&version.text).unwrap_or(version.text);
        }
        self.completion(files, version)
    }

    fn completion(&self, files: &dyn Files, version: Version) -> Result<Completion, Error> {
        let character = self.source.load(files, &version)?;
        let errors = super::errors_of_files(&character);
        if errors.is_empty() {
            Ok(Completion { version, character })
        } else {
            Err(Error::new(ErrorKind::Invalid, errors))
        }
    }

    /// Makes a completion the character, as one change that can be undone.
    pub fn complete(&mut self, Completion { version, character }: Completion, deed: &str) {
        self.built.replace(character);
        self.shown_text.clone_from(&version.text);
        self.versions.change_to(version, Deed::of_the_whole(deed));
    }

    /// Adds typed lines as a part of how the character is built: from level 1 on, and for a choice of each level at
    /// all levels up to `level`. Only what belongs to play is set for *now*.
    pub fn give_from_the_start(&mut self, files: &dyn Files, lines: &[String], level: Step) -> Result<(), Error> {
        let (current, mut character) = (self.versions.current(), self.built.character.clone());
        let (known, rulebook) = (character.sources().iter().count(), character.rulebook().clone());
        let (program, script) = (rulebook.program(), character.layer_of("--set", lines)?.script);
        let mut text = Some(current.text.clone());
        for (id, file) in character.sources().iter().skip(known) {
            for statement in syntax::parse_lines(id, &file.text).0 {
                let checked = script.lines.iter().find(|line| line.span == statement.span && line.when == When::Latest);
                let (id, written) =
                    (checked.map(|line| line.setting.input), |span: crate::source::Span| &file.text[span.range()]);
                text = text.and_then(|text| {
                    let character = current.character().with_text(&text);
                    let Some(id) = id else { return character.add_line(Moment::Start, written(statement.span)) };
                    let step = if program[id].in_play { crate::eval::NOW } else { 1 };
                    let moment = moment_of(program, step, stands_outside(program, id));
                    let grows = program[id].choice().is_some() && program[id].ty().item().is_some();
                    match &statement.kind {
                        LineKind::Set { target, change: Change::Set, value } if !grows => {
                            let (target, value) = (written(target.span), written(value.span));
                            match program[id].each_level && program.levels.is_some() {
                                true => character.set_levels(1, level, target, value),
                                false => character.set(moment, target, Some(value)),
                            }
                        }
                        _ => character.add_line(moment, written(statement.span)),
                    }
                });
            }
        }
        let version = Version { text: text.ok_or_else(unwritable)?, name: current.name.clone() };
        let is_tidy = layout::tidied(&mut character, current).as_ref() == Some(current);
        let version = layout::tidied(&mut character, &version).filter(|_| is_tidy).unwrap_or(version);
        self.complete(self.completion(files, version)?, "the lines of --set");
        Ok(())
    }
}

/// The place of a moment in a character's history.
fn position_of(moment: Moment) -> Step {
    match moment {
        Moment::Start => 0,
        Moment::Level(level) => level,
        Moment::Now => crate::eval::NOW,
    }
}

fn unwritable() -> Error {
    let (sources, span) = Sources::of_typed("the character", "");
    let problem =
        Problem::error(Code::File, span, "The character's file is written in a way that only an editor can change");
    Error::new(ErrorKind::Invalid, [problem.locate(&sources)])
}
