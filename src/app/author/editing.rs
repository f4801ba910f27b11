//! The editor's questions about one place or one file.

use itertools::Itertools;
use maud::html;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{
    Engine, Failure,
    characters::Whose,
    colours::name_of,
    places::{FileName, Location, Positions, Replacement, byte_at, replacements},
};
use crate::{
    ide::{Completion, Found, may_become_a_number},
    source::Origin,
    text::shorten,
    web::{prose, sheet::formulas},
};

/// How many uses of a name, or declarations that were searched for, are given.
const MOST_PLACES: usize = 200;

#[derive(Deserialize)]
pub(super) struct OneFile {
    pub file: FileName,
}

/// The part of a file that is in sight.
#[derive(Deserialize)]
pub(super) struct Stretch {
    pub file: FileName,
    pub from: usize,
    pub to: usize,
}

#[derive(Deserialize)]
pub(super) struct Hinting {
    #[serde(flatten)]
    stretch: Stretch,
    whose: Option<Whose>,
}

/// A position in a file. Each call reads the details that concern it.
#[derive(Deserialize)]
pub(super) struct Cursor {
    file: FileName,
    at: usize,
    whose: Option<Whose>,
    /// Whether a sign was typed, and nobody has asked for completions.
    #[serde(default)]
    after_sign: bool,
    /// The new name of a rename.
    #[serde(default)]
    name: String,
}

#[derive(Deserialize)]
pub(super) struct Searching {
    query: String,
}

impl Engine {
    pub(super) fn hints(&mut self, Hinting { stretch, whose }: Hinting) -> Result<Json, Failure> {
        let (file, text) = (&stretch.file.0, self.text_of(&stretch.file.0)?);
        let (positions, bytes) = (Positions::new(&text), byte_at(&text, stretch.from)..byte_at(&text, stretch.to));
        let hints = self.workspace_for(whose).hints(file, bytes).into_iter();
        Ok(hints.map(|it| json!({ "at": positions.of_byte(it.offset), "text": it.text, "why": it.tooltip })).collect())
    }

    pub(super) fn completions(&mut self, cursor: Cursor) -> Result<Option<Json>, Failure> {
        let (text, byte) = self.find(&cursor)?;
        let option = |Completion { text, category, detail, description, .. }| json!({ "text": text, "category": name_of(category), "detail": detail, "description": description });
        Ok(self.workspace().completions(&cursor.file.0, byte, cursor.after_sign).map(|(replaced, completions)| {
            json!({
                "from": Positions::new(&text).of_byte(replaced.start),
                "options": completions.into_iter().map(option).collect_vec(),
                "can_be_narrowed": cursor.after_sign || !may_become_a_number(&text[..byte]),
            })
        }))
    }

    pub(super) fn hover(&mut self, cursor: Cursor) -> Result<Option<Json>, Failure> {
        let ((text, byte), file) = (self.find(&cursor)?, &cursor.file.0);
        let Some(hover) = self.workspace_for(cursor.whose).hover(file, byte) else { return Ok(None) };
        let markup = html! {
            pre.signature { (hover.signature) }
            @if let (Some(label), None) = (&hover.label, &hover.explanation) { p { b { (label) } } }
            @if let Some(description) = &hover.description { p { (prose(description)) } }
            @if let Some(whose) = &hover.whose { p.faint { "For " (whose) ":" } }
            @if let Some(explained) = &hover.explanation { (formulas(explained)) }
            @if !hover.lines.is_empty() { pre { (hover.lines.join("\n")) } }
        };
        let [from, to] = Positions::new(&text).of_range(hover.range);
        let declared = self.workspace().definition(file, byte).as_ref().and_then(Location::of);
        Ok(Some(json!({ "from": from, "to": to, "html": markup.into_string(), "declared": declared })))
    }

    /// The call that is being typed, cut around the parameter at the cursor.
    pub(super) fn signature(&mut self, cursor: Cursor) -> Result<Option<Json>, Failure> {
        let (_, byte) = self.find(&cursor)?;
        Ok(self.workspace().signature(&cursor.file.0, byte).map(|signature| {
            let active = signature.active.and_then(|position| signature.parameters.get(position));
            let (text, bytes) = (&signature.text, active.map_or(0..0, |parameter| parameter.range.clone()));
            json!({
                "pieces": [&text[..bytes.start], &text[bytes.clone()], &text[bytes.end..]],
                "description": active.and_then(|it| it.description.as_ref()).or(signature.description.as_ref()),
            })
        }))
    }

    pub(super) fn definition(&mut self, cursor: Cursor) -> Result<Option<Location>, Failure> {
        let (_, byte) = self.find(&cursor)?;
        Ok(self.workspace().definition(&cursor.file.0, byte).as_ref().and_then(Location::of))
    }

    /// Where the name at the cursor is used, each with its line.
    pub(super) fn uses(&mut self, cursor: Cursor) -> Result<Json, Failure> {
        let (_, byte) = self.find(&cursor)?;
        let places = self.workspace().references(&cursor.file.0, byte, true);
        let with_its_line = |place: &crate::Place| {
            let line = place.source.text.lines().nth(place.line() - 1).unwrap_or_default();
            Some(json!({ "words": shorten(line.trim(), 120), "sort": "", "location": Location::of(place)? }))
        };
        Ok(
            json!({ "count": places.len(), "first": places.iter().take(MOST_PLACES).filter_map(with_its_line).collect_vec() }),
        )
    }

    pub(super) fn search(&mut self, Searching { query }: Searching) -> Result<Json, Failure> {
        let found = self.workspace().search(&query);
        let listed = |Found { name, category, container, place }: &Found| {
            let sort = [name_of(*category)].into_iter().chain(container.as_deref()).join(" of ");
            Some(json!({ "words": name, "sort": sort, "location": Location::of(place)? }))
        };
        Ok(json!({ "count": found.len(), "first": found.iter().take(MOST_PLACES).filter_map(listed).collect_vec() }))
    }

    /// The name that a rename at the cursor would change.
    pub(super) fn renamable(&mut self, cursor: Cursor) -> Result<String, Failure> {
        let (_, byte) = self.find(&cursor)?;
        Ok(self.workspace().renamable(&cursor.file.0, byte).map_err(Failure::new)?.1)
    }

    pub(super) fn rename(&mut self, cursor: Cursor) -> Result<Vec<Replacement>, Failure> {
        let (_, byte) = self.find(&cursor)?;
        let edits = self.workspace().rename(&cursor.file.0, byte, &cursor.name).map_err(Failure::new)?;
        replacements(edits).ok_or_else(|| Failure::new("The name also stands outside your files."))
    }

    pub(super) fn format(&mut self, OneFile { file }: OneFile) -> Result<String, Failure> {
        crate::format(&file.0.path().to_string_lossy(), &self.text_of(&file.0)?)
            .map_err(|_| Failure::new("The text can be tidied once its mistakes of syntax are mended."))
    }

    pub(super) fn text_of(&mut self, file: &Origin) -> Result<String, Failure> {
        self.workspace()
            .text(file)
            .ok_or_else(|| Failure::new(format!("{} is no text that can be read.", file.path().display())))
    }

    /// The text of a cursor's file, and its byte there.
    fn find(&mut self, cursor: &Cursor) -> Result<(String, usize), Failure> {
        let text = self.text_of(&cursor.file.0)?;
        let byte = byte_at(&text, cursor.at);
        Ok((text, byte))
    }
}
