//! Keeps a file that the builder has written as tidy as a person would.

use super::{
    Version,
    editing::constant_default,
    keys::declared_as,
    order::{Rank, Stage},
    values,
};
use crate::{
    api::Character,
    edit::LineRole,
    program::{Owner, Type},
};

/// The version in the builder's layout, unless it has something that this would lose, such as a comment.
pub(super) fn tidied(character: &mut Character, version: &Version) -> Option<Version> {
    let evaluator = &mut character.evaluator();
    let program = evaluator.program;
    let text = version.character().tidied(|target| {
        let (id, entry) = declared_as(program, target)?;
        let (definition, stage, holder) =
            (&program[id], Stage::of(program, id), entry.map_or(Owner::Sheet, Owner::Entry));
        let grows = definition.choice().is_some() && matches!(definition.ty(), Type::List(_));
        Some(LineRole {
            rank: Rank::of(program, id, entry),
            lasts: !definition.each_level && !grows,
            grows,
            default: constant_default(program, id, holder)
                .map(|value| values::code(evaluator, &value, definition.ty())),
            spans_levels: stage == Stage::LevelChoice,
            shares_a_line: (stage == Stage::InputOfAllEntries).then_some(id.0),
        })
    })?;
    Some(Version { text, ..version.clone() })
}
