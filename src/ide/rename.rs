//! Gives a declaration another name everywhere, or says why that is not safe.
//!
//! A rename is tried out before it is offered: every unit that it touches is checked again with the new texts, and each
//! of its names must still mean what it meant.

use std::{collections::BTreeMap, ops::Range};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Workspace, analysis::Analysis, navigation::Identity};
use crate::{
    Place,
    load::is_rule_file,
    program::{Role, Symbol, Type},
    source::{Origin, Span},
    syntax::{self, TokenKind, is_name},
    words::{entry_name, label_of},
};

/// Text to put in the place of other text.
pub(crate) struct Edit {
    pub place: Place,
    pub text: String,
}

impl Workspace {
    /// The bytes and the name that a rename at this byte would change, or why there can be none.
    pub fn renamable(&self, file: &Origin, offset: usize) -> Result<(Range<usize>, String), String> {
        self.to_rename(file, offset).map(|(range, wanted)| (range, wanted.name))
    }

    /// The edits that rename what the name at this byte means, or why that is refused.
    pub fn rename(&self, file: &Origin, offset: usize, new_name: &str) -> Result<Vec<Edit>, String> {
        let (_, wanted) = self.to_rename(file, offset)?;
        if !is_name(new_name) {
            return Err(format!(
                "`{new_name}` cannot be a name. Use letters, digits and `_`, but no dice or reserved word."
            ));
        }
        let (mut edits, mut touched) = (BTreeMap::new(), Vec::new());
        for unit in self.units_that_may_use(file, &wanted, &[new_name]) {
            let analysis = Analysis::new(&self.files, &self.cache, &unit, None);
            let Some(analysis) = analysis.filter(|analysis| analysis.file(&wanted.file).is_some()) else { continue };
            refuse_unread_mentions(&analysis, &wanted.name)?;
            for name in wanted.uses(&analysis) {
                let edit = edit(analysis.program().sources.place(name.span), &wanted, new_name)?;
                edits.insert((edit.place.source.origin.clone(), edit.place.range.start), edit);
            }
            touched.push((unit, Meanings::of(&analysis)));
        }
        let mut renamed = self.files.clone();
        for (origin, edits) in &edits.values().rev().chunk_by(|edit| &edit.place.source.origin) {
            let edits = edits.collect_vec();
            let mut text = edits[0].place.source.text.clone();
            edits.iter().for_each(|edit| text.replace_range(edit.place.range.clone(), &edit.text));
            renamed.buffers.insert(origin.path().to_owned(), text.into());
        }
        for (unit, before) in touched {
            let after = Analysis::new(&renamed, &self.cache, &unit, None);
            if let Some(harm) = after.and_then(|after| before.harm_in(&after)) {
                return Err(format!("`{}` cannot become `{new_name}`: {harm}", wanted.name));
            }
        }
        Ok(edits.into_values().collect())
    }

    fn to_rename(&self, file: &Origin, offset: usize) -> Result<(Range<usize>, Identity), String> {
        let nothing = || "There is nothing here that can be renamed.".to_owned();
        let document = self.document(file).ok_or_else(nothing)?;
        let (program, name) = (document.program(), document.name_at(offset).ok_or_else(nothing)?);
        let wanted = Identity::of(&document, name);
        let is_level = matches!(name.symbol(), Some(Symbol::Definition(id)) if matches!(program[id].role, Role::Level));
        if is_level || name.declared_at.file == Default::default() {
            return Err(format!("`{}` is built in, and keeps its name.", wanted.name));
        }
        if !matches!(wanted.file, Origin::Disk(_)) {
            return Err(format!("`{}` belongs to a bundled book, and keeps its name.", wanted.name));
        }
        edit(program.sources.place(name.declared_at), &wanted, &wanted.name)?;
        Ok((name.span.range(), wanted))
    }
}

/// The edit of one use. A row's `Great Axe` gets the new name in words too.
fn edit(place: Place, wanted: &Identity, new_name: &str) -> Result<Edit, String> {
    let (name, written) = (&wanted.name, place.text());
    let text = match &place.source.origin {
        Origin::Bundled(_) => return Err(format!("A bundled book uses `{name}`, at {place}.")),
        origin if !is_rule_file(origin.path()) && origin.path().extension().is_some() => {
            let advice = if written.is_empty() || wanted.name.starts_with(char::is_uppercase) {
                "Rename it there and in the rules by hand.".to_owned()
            } else {
                format!("First write `{name} from {}` in the block after its path.", syntax::quoted(written))
            };
            return Err(format!("A spreadsheet names `{name}`, at {place}. {advice}"));
        }
        _ if written == name => new_name.to_owned(),
        _ if written == label_of(name) && wanted.is_spelled_by(written) && entry_name(new_name) == new_name => {
            label_of(new_name)
        }
        _ if written == label_of(name) => {
            return Err(format!("A row names `{name}`, and a row's name cannot hold `_`."));
        }
        _ => {
            return Err(format!(
                "`{name}` gets its name from the label \"{written}\", at {place}, which would be lost."
            ));
        }
    };
    Ok(Edit { place, text })
}

/// Refuses if the name stands where an error keeps the checker from saying what it means.
fn refuse_unread_mentions(analysis: &Analysis, name: &str) -> Result<(), String> {
    let (sources, known) = (&analysis.program().sources, analysis.occurrences());
    let errors = analysis.rulebook.diagnostics().iter().filter(|diagnostic| diagnostic.is_error());
    let Some(error) = errors.into_iter().next() else { return Ok(()) };
    for (id, file) in sources.iter().filter(|(_, file)| matches!(file.origin, Origin::Disk(_))) {
        let tokens = syntax::tokens(&file.text).into_iter();
        let mentions = tokens.filter(|token| token.kind == TokenKind::Name && token.text(&file.text) == name);
        let mut spans = mentions.map(|token| Span::new(id, token.range()));
        if let Some(unread) = spans.find(|span| known.binary_search_by_key(span, |name| name.span).is_err()) {
            let (unread, place) = (sources.place(unread), &error.place);
            return Err(format!("It is unclear what `{name}` means at {unread}. Mend the error at {place} first."));
        }
    }
    Ok(())
}

/// What the names of a unit mean, whatever they are called.
struct Meanings {
    /// For each name in order, the position of its declaration among the names.
    declarations: Vec<Option<usize>>,
    types: Vec<Type>,
    /// How many diagnostics of each code there are.
    codes: FxHashMap<crate::Code, usize>,
}

impl Meanings {
    fn of(analysis: &Analysis) -> Self {
        let names = analysis.occurrences();
        let position = |span| names.binary_search_by_key(&span, |name| name.span).ok();
        Self {
            declarations: names.iter().map(|name| position(name.declared_at)).collect(),
            types: analysis.program().definitions.iter().map(|definition| definition.ty().clone()).collect(),
            codes: analysis
                .rulebook
                .diagnostics()
                .iter()
                .map(|diagnostic| diagnostic.code)
                .counts()
                .into_iter()
                .collect(),
        }
    }

    /// What is worse in the renamed unit.
    fn harm_in(&self, renamed: &Analysis) -> Option<String> {
        let after = Self::of(renamed);
        let is_new = |code| after.codes.get(&code) > self.codes.get(&code);
        if let Some(new) = renamed.rulebook.diagnostics().iter().find(|diagnostic| is_new(diagnostic.code)) {
            return Some(format!("{} would then say: {}.", new.place, new.message));
        }
        let is_same = after.declarations == self.declarations && after.types == self.types;
        (!is_same).then(|| "another name would then change its meaning.".to_owned())
    }
}
