//! What the name under the pointer is, and what it comes to.

use std::ops::Range;

use itertools::Itertools;

use super::{
    Workspace,
    analysis::Document,
    built_ins::built_in_functions,
    describe::signature,
    names::Meaning,
    numbers::{Numbers, constant, figure, holder_of, read},
};
use crate::{
    Depth, Explanation,
    program::{DefinitionId, EntryId, Owner, PickId, Role, Symbol, Term},
    source::{Origin, Span},
    syntax::{self, Item, TokenKind},
    words::label_of,
};

/// What is shown for a name.
#[derive(Default)]
pub(crate) struct Hover {
    pub range: Range<usize>,
    /// The head of its declaration, with its type.
    pub signature: String,
    /// Its label, where that says more than its name.
    pub label: Option<String>,
    /// Its `##` lines.
    pub description: Option<String>,
    /// Whose numbers the explanation and the lines are, if they are anyone's.
    pub whose: Option<String>,
    pub explanation: Option<Explanation>,
    /// What else there is to know, such as the fields of an entry.
    pub lines: Vec<String>,
}

/// How many fields, entries or picks a hover lists.
const MOST_LISTED: usize = 12;

impl Workspace {
    /// What the name at this byte is.
    pub fn hover(&self, file: &Origin, offset: usize) -> Option<Hover> {
        let (document, numbers) = self.with_numbers(file)?;
        let Some(position) = document.position_at(offset) else { return built_in_function(document.text(), offset) };
        let (program, name) = (document.program(), &document.occurrences()[position]);
        let symbol = match &name.meaning {
            Meaning::Symbol(symbol) => *symbol,
            Meaning::Local(ty) => {
                let signature = format!("{}: {}", program.sources.text(name.span), program.type_name(ty));
                return Some(Hover { range: name.span.range(), signature, ..Hover::default() });
            }
        };
        let about = program.about(symbol);
        let mut hover = Hover {
            range: name.span.range(),
            signature: signature(program, symbol),
            label: Some(about.label()).filter(|label| *label != label_of(&about.name) && *label != about.name),
            description: about.doc.as_deref().map(str::to_owned),
            ..Hover::default()
        };
        let item = document.items().into_iter().find(|item| item.span.contains(name.span))?;
        let numbers = Numbers::of_statement(&document, &item).unwrap_or(numbers);
        let mut reader = Reader { document: &document, item: &item, numbers, span: name.span };
        match symbol {
            Symbol::Definition(id) => reader.value(position, id, &mut hover),
            Symbol::Entry(entry) => reader.fields(entry, &mut hover),
            Symbol::Kind(kind) => {
                let names = program[kind].entries.iter().map(|entry| program[*entry].about.name.as_str());
                let rest = names.len().checked_sub(MOST_LISTED + 1).map(|rest| format!("and {} more", rest + 1));
                let listed = names.take(MOST_LISTED).chain(rest.as_deref()).join(", ");
                hover
                    .lines
                    .extend(textwrap::wrap(&listed, 60).into_iter().filter(|line| !line.is_empty()).map(String::from));
            }
            Symbol::Table(table) if !program[table].is_grid => {
                hover.lines =
                    program[table].columns.iter().map(|id| signature(program, Symbol::Definition(*id))).collect();
            }
            _ => {}
        }
        Some(hover)
    }
}

fn built_in_function(text: &str, offset: usize) -> Option<Hover> {
    let (name, _) = syntax::tokens(text).into_iter().tuple_windows().find(|(name, next)| {
        (name.range().start..=name.range().end).contains(&offset)
            && name.kind == TokenKind::Name
            && next.kind == TokenKind::OpenParenthesis
    })?;
    let function = built_in_functions().find(|function| function.name == name.text(text))?;
    let (signature, description) = (function.usage.into(), Some(function.description.into()));
    Some(Hover { range: name.range(), signature, description, ..Hover::default() })
}

/// Computes what the name at `span`, in the statement `item`, comes to.
struct Reader<'a> {
    document: &'a Document,
    item: &'a Item,
    numbers: Numbers,
    span: Span,
}

impl Reader<'_> {
    fn value(&mut self, position: usize, id: DefinitionId, hover: &mut Hover) {
        let definition = &self.document.program()[id];
        if matches!(definition.role, Role::Function(_) | Role::Column(..)) {
            return;
        }
        if let Some(term) = self.term(position) {
            let explanation = self.numbers.explain(&term, definition.ty(), None, Depth::Levels(1));
            hover.explanation = Some(Explanation { description: None, ..explanation });
        } else {
            let holder = holder_of(self.document, self.item);
            let is_own =
                self.owner_position(position).is_none() && self.document.program().reaches(definition.owner, holder);
            let Owner::Kind(kind) = (if is_own { holder } else { definition.owner }) else { return };
            let Some(samples) = self.numbers.samples(self.span, kind, id, MOST_LISTED) else { return };
            hover.lines = textwrap::wrap(&samples, 60).into_iter().map(String::from).collect();
        }
        hover.whose = Some(self.numbers.whose.clone());
    }

    /// The term that ends with this name, such as `class.key.mod`, if all before the name is plain names.
    fn term(&mut self, position: usize) -> Option<Term> {
        let (program, names) = (self.document.program(), self.document.occurrences());
        let path = std::iter::successors(Some(position), |position| self.owner_position(*position));
        let path = path.take(MOST_LISTED).collect_vec();
        let mut term = None;
        for name in path.into_iter().rev().map(|position| &names[position]) {
            let span = term.as_ref().map_or(name.span, |owner: &Term| owner.span.to(name.span));
            term = Some(match (name.symbol()?, term) {
                (Symbol::Entry(entry), None) => constant(span, PickId(entry.0)),
                (Symbol::Definition(id), _) if matches!(program[id].role, Role::Column(..)) => return None,
                (Symbol::Definition(id), None) if program[id].owner == Owner::Sheet => read(span, None, id),
                (Symbol::Definition(id), Some(owner)) => read(span, Some(owner), id),
                (Symbol::Definition(id), None) => {
                    let before = self.document.text()[..name.span.range().start].trim_end();
                    let is_of_another = before.ends_with('.') && !before.ends_with("this.") && !before.ends_with("..");
                    let holder = holder_of(self.document, self.item);
                    let entry = match (program[id].owner, holder) {
                        (Owner::Entry(entry), _) => entry,
                        (owner, Owner::Entry(entry)) if !is_of_another && program.reaches(owner, holder) => entry,
                        _ => return None,
                    };
                    read(span, Some(constant(span, self.numbers.pick_of(span, entry))), id)
                }
                _ => return None,
            });
        }
        term
    }

    /// The position of the name that this one is a field of.
    fn owner_position(&self, position: usize) -> Option<usize> {
        let [owner, name] = [position.checked_sub(1)?, position].map(|at| self.document.occurrences()[at].span.range());
        matches!(self.document.text().get(owner.end..name.start)?.trim(), "." | "?.").then(|| position - 1)
    }

    fn fields(&mut self, entry: EntryId, hover: &mut Hover) {
        let (program, pick) = (self.document.program(), self.numbers.pick_of(self.span, entry));
        let mut fields = program.fields_of(Owner::Entry(entry));
        fields.retain(|field| program[*field].owner != Owner::EveryKind && !program[*field].private);
        let line = |field: &DefinitionId| {
            let value = self.numbers.read(self.span, Some(pick), *field).value?;
            let is_telling = value != crate::Value::None && value != crate::Value::List(Vec::new());
            is_telling.then(|| format!("{} = {}", program[*field].about.name, figure(Some(&value))))
        };
        hover.lines = fields.iter().filter_map(line).take(MOST_LISTED + 1).collect();
        if let Some(last) = hover.lines.get_mut(MOST_LISTED) {
            *last = "…".into();
        }
        hover.whose = (!hover.lines.is_empty()).then(|| self.numbers.whose.clone());
    }
}
