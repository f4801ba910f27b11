//! Takes the notes that editors need, where they were asked for.

use super::Report;
use crate::{
    load::CharacterName,
    program::{CURSOR, CursorContext, LocalUse, Program, Symbol, Type},
    source::Span,
    syntax::Name,
};

impl Report {
    /// Notes that the name at `span` means `symbol`.
    pub(super) fn refer(&mut self, span: Span, symbol: Symbol) {
        if self.takes_notes {
            self.editing.references.push((span, symbol));
        }
    }

    /// Notes that the name at `span` means a character, if that is one of this program.
    pub(super) fn refer_to_character(&mut self, program: &Program, span: Span, character: &CharacterName) {
        for (_, id) in program.character_names.get(&character.name) {
            if program.character_name(*id) == *character {
                self.refer(span, Symbol::Character(*id));
            }
        }
    }

    /// Notes that the name at `span` means the local that is bound at `bound_at`.
    pub(super) fn refer_to_local(&mut self, span: Span, bound_at: Span, ty: &Type) {
        if self.takes_notes {
            self.editing.locals.push(LocalUse { span, bound_at, ty: ty.clone() });
        }
    }

    /// Whether this name stands for an editor's cursor.
    pub(super) fn is_cursor(&self, name: &Name) -> bool {
        self.takes_notes && name.text == CURSOR
    }

    /// Notes what could stand in the place of this name, if it is the cursor, and says whether it is.
    pub(super) fn note_cursor(&mut self, name: &Name, context: impl FnOnce() -> CursorContext) -> bool {
        let is_cursor = self.is_cursor(name);
        self.editing.cursor_contexts.extend(is_cursor.then(context));
        is_cursor
    }
}
