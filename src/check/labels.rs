//! A label of the sheet that was typed in the place of a formula.

use super::finding::{Finding, NameFinding};
use crate::{
    program::{Part, Program, SectionId},
    source::{FileId, Sources, Span},
    suggest::same_but_for_case,
    words::one_line,
};

/// The error for a typed text that is the label of a value, or of an item of a section.
pub(super) fn typed_label(program: &Program, sources: &Sources, file: FileId) -> Option<Finding> {
    let text = &sources.file(file).text;
    let typed = text.trim().to_lowercase();
    let mut values = program.sheet_values().map(|id| &program[id].about);
    let value = values.find(|about| about.label().to_lowercase() == typed).map(|about| about.name.to_string());
    let parts = program.ids::<SectionId>().flat_map(|section| program[section].parts.iter());
    let mut items = parts.filter_map(|part| if let Part::Values(all) = part { Some(all) } else { None }).flatten();
    let meant = value.or_else(|| {
        items.find(|item| item.label.to_lowercase() == typed).map(|item| one_line(sources.text(item.term.span)))
    })?;
    // A name with a wrong capital has a message of its own.
    (!same_but_for_case(&typed, &meant)).then(|| NameFinding::Label { meant }.at(Span::new(file, 0..text.len())))
}
