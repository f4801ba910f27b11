//! Whose numbers a file shows, and how they are computed.

use itertools::Itertools;

use super::{Workspace, analysis::Document};
use crate::{
    Character, Depth, Explanation, Value,
    eval::{Frame, ScriptLayer},
    explain::explain,
    program::{Datum, DefinitionId, EntryId, KindId, Owner, PickId, Symbol, Term, TermKind, Type},
    source::{Origin, Span},
    syntax::{Item, ItemKind},
    text::{printable, shorten},
};

impl Workspace {
    /// The characters that can be picked for a file.
    pub fn characters(&self, file: &Origin) -> Vec<String> {
        self.document(file).map(|document| document.analysis.characters(self.book_files()).to_vec()).unwrap_or_default()
    }

    /// Whose numbers a file shows: the one picked in it, its own first character, or the one picked for its unit.
    pub fn current_character(&self, file: &Origin) -> Option<String> {
        let document = self.document(file)?;
        let mut declared = document.program().characters.iter().map(|character| &character.about);
        let own = declared.find(|about| about.span.file == document.file).map(|about| about.name.to_string());
        let exists = |(name, _): &&(String, _)| document.analysis.characters(self.book_files()).contains(name);
        match self.picks.get(&self.unit_of(file)).filter(exists) {
            Some((name, picked_in)) if picked_in == file || own.is_none() => Some(name.clone()),
            _ => own,
        }
    }

    /// Picks a character for a file and the rest of its unit, or drops the pick.
    pub fn pick_character(&mut self, file: &Origin, name: Option<&str>) -> Result<(), String> {
        let unit = self.unit_of(file);
        match name {
            None => drop(self.picks.remove(&unit)),
            Some(name) if self.characters(file).iter().any(|known| known == name) => {
                self.picks.insert(unit, (name.to_owned(), file.clone()));
            }
            Some(name) => return Err(format!("There is no character `{name}`.")),
        }
        self.forget();
        Ok(())
    }

    /// Whether a character is picked for a file's unit.
    pub fn has_pick(&self, file: &Origin) -> bool {
        self.picks.contains_key(&self.unit_of(file))
    }

    /// A file together with the character whose numbers it shows.
    pub(super) fn with_numbers(&self, file: &Origin) -> Option<(Document, Numbers)> {
        let name = self.tried.as_ref().map(|tried| tried.name.clone()).or_else(|| self.current_character(file));
        let mut document = self.document(file)?;
        if name.as_deref().is_some_and(|name| !document.analysis.rulebook.characters().contains(&name)) {
            document = Document::new(self.analysis(self.unit_of(file), name.as_deref())?, file)?;
        }
        let numbers = Numbers::of(&document, name.as_deref());
        Some((document, numbers))
    }
}

/// A character to compute with.
pub(super) struct Numbers {
    character: Character,
    /// Who that is, such as "Vivi".
    pub whose: String,
}

impl Numbers {
    fn of(document: &Document, name: Option<&str>) -> Self {
        let rulebook = &document.analysis.rulebook;
        let character = name.and_then(|name| rulebook.character(name).ok());
        let character = character.unwrap_or_else(|| rulebook.blank_character());
        Self { whose: character.name().unwrap_or("a blank character").to_owned(), character }
    }

    /// The character that a statement describes, if it is a `character` or a `test`.
    pub fn of_statement(document: &Document, item: &Item) -> Option<Self> {
        let program = document.program();
        match &item.kind {
            ItemKind::Character { name, .. } => Some(Self::of(document, Some(&name.text))),
            ItemKind::Test { title, .. } => {
                let test = program.tests.iter().find(|test| test.span == title.span)?;
                let mut character = Self::of(document, test.character.map(|id| &*program[id].about.name)).character;
                character.add_layer(ScriptLayer { script: test.script.clone(), always_applies: true });
                Some(Self { character, whose: "this test's character".into() })
            }
            _ => None,
        }
    }

    /// Why a term has its value, as a formula of the sheet or of one pick.
    pub fn explain(&mut self, term: &Term, ty: &Type, this: Option<PickId>, depth: Depth) -> Explanation {
        let mut evaluator = self.character.evaluator();
        let frame = Frame { this, ..Frame::of_sheet(evaluator.now()) };
        explain(&mut evaluator, term, ty, frame, &[], depth).0
    }

    /// A value of the sheet or a field of a pick, without what it reads.
    pub fn read(&mut self, span: Span, pick: Option<PickId>, id: DefinitionId) -> Explanation {
        let ty = self.character.rulebook().program()[id].ty().clone();
        self.explain(&read(span, pick.map(|pick| constant(span, pick)), id), &ty, None, Depth::Levels(0))
    }

    /// The pick that stands for an entry: the first that the character has taken, or else the bare entry.
    pub fn pick_of(&mut self, span: Span, entry: EntryId) -> PickId {
        let taken = self.taken(span, self.character.rulebook().program()[entry].kind);
        let evaluator = self.character.evaluator();
        taken.into_iter().find(|pick| evaluator.entry_of(*pick) == entry).unwrap_or(PickId(entry.0))
    }

    /// A field of the first few picks of a kind, the character's if it has any: `Fire 1, Fira 16, …`.
    pub fn samples(&mut self, span: Span, kind: KindId, field: DefinitionId, most: usize) -> Option<String> {
        let rulebook = self.character.rulebook().clone();
        let mut picks = self.taken(span, kind);
        if picks.is_empty() {
            picks = rulebook.program()[kind].entries.iter().map(|entry| PickId(entry.0)).collect();
        }
        let sample = |pick: &PickId| {
            let name = self.character.evaluator().brief(&Datum::Pick(*pick), crate::eval::Style::Code);
            format!("{} {}", printable(&name), figure(self.read(span, Some(*pick), field).value.as_ref()))
        };
        let samples = picks.iter().take(most).map(sample).chain((picks.len() > most).then(|| "…".into())).join(", ");
        Some(samples).filter(|samples| !samples.is_empty())
    }

    fn taken(&mut self, span: Span, kind: KindId) -> Vec<PickId> {
        let (term, mut evaluator) = (Term::new(span, TermKind::Taken(kind)), self.character.evaluator());
        let world = evaluator.now();
        let taken = evaluator.ask(world, span, |evaluator| evaluator.run(&term, Frame::of_sheet(world), &[])).0;
        let pick = |item: &Datum| if let Datum::Pick(pick) = item { Some(*pick) } else { None };
        taken.map(|list| list.items().iter().filter_map(pick).collect()).unwrap_or_default()
    }
}

/// Whose fields the bare names of a top-level statement mean.
pub(super) fn holder_of(document: &Document, item: &Item) -> Owner {
    let name = match &item.kind {
        ItemKind::Entry(_, entry) => &entry.name,
        ItemKind::Kind(_, kind) => &kind.name,
        ItemKind::Entries { kind, .. } => kind,
        _ => return Owner::Sheet,
    };
    match document.name_at(name.span.range().start).and_then(|name| name.symbol()) {
        Some(Symbol::Entry(entry)) => Owner::Entry(entry),
        Some(Symbol::Kind(kind)) => Owner::Kind(kind),
        _ => Owner::Sheet,
    }
}

/// The term that reads a field of `owner`, or else a value of the sheet.
pub(super) fn read(span: Span, owner: Option<Term>, id: DefinitionId) -> Term {
    Term::new(span, owner.map_or(TermKind::Read(id), |owner| TermKind::Field(Box::new(owner), id)))
}

/// The term of a pick.
pub(super) fn constant(span: Span, pick: PickId) -> Term {
    Term::new(span, TermKind::Constant(Datum::Pick(pick)))
}

/// A value, short enough to stand beside a formula; `?` if there is none.
pub(super) fn figure(value: Option<&Value>) -> String {
    let text = match value {
        None => "?".to_owned(),
        Some(Value::Text(text)) => format!("\"{text}\""),
        Some(value) => value.to_string(),
    };
    printable(&shorten(&text, 40)).into_owned()
}
