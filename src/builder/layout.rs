//! Keeps a file that the builder has written as tidy as a person would.

use super::{
    Version,
    editing::constant_default,
    keys::InputOrChoice,
    order::{Rank, Stage},
    values,
};
use crate::{api::Character, edit::LineRole, program::Type};

/// The version in the builder's layout, unless it has something that this would lose, such as a comment.
pub(super) fn tidied(character: &mut Character, version: &Version) -> Option<Version> {
    let evaluator = &mut character.evaluator();
    let program = evaluator.program;
    let text = version.character().tidied(|target| {
        let target = InputOrChoice::written(program, target)?;
        let (definition, rank) = (&program[target.definition], Rank::of(program, target.definition));
        let grows = definition.choice().is_some() && matches!(definition.ty(), Type::List(_));
        Some(LineRole {
            rank: (rank, target.entry),
            lasts: !definition.each_level && !grows,
            grows,
            default: constant_default(program, target).map(|value| values::code(evaluator, &value, definition.ty())),
            spans_levels: rank.stage == Stage::LevelChoice,
            shares_a_line: (rank.stage == Stage::InputOfAllEntries).then_some(target.definition.0),
        })
    })?;
    Some(Version { text, ..version.clone() })
}
