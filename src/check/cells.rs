//! The cells of tables. A written cell is a formula; a spreadsheet's cell is read by its column's type.

use itertools::Itertools;

use super::{
    lower::{Lower, Typed},
    rows::CellRef,
};
use crate::{
    diagnostic::{Code, Problem},
    program::{Datum, EntryId, KindId, Owner, Type},
    spreadsheet::{self, CellError, RawCell, column_key},
    suggest,
    syntax::{Content, parse_expression},
    words::entry_name,
};

impl Lower<'_, '_> {
    /// Checks a cell whose column may have the type `expected`.
    pub(super) fn cell(&mut self, cell: &CellRef, expected: Option<&Type>) -> Typed {
        let span = cell.span();
        match (cell, expected) {
            (_, Some(Type::Invalid)) if !matches!(cell, CellRef::Written(_)) || cell.is_empty() => self.invalid(span),
            (_, Some(ty @ Type::Optional(_))) if cell.is_empty() => Typed::constant(span, Datum::None, ty.clone()),
            (_, Some(ty @ Type::List(_))) if cell.is_empty() => Typed::constant(span, Datum::empty_list(), ty.clone()),
            _ if cell.is_empty() => {
                let problem = Problem::error(Code::MissingField, span, format!("{} is empty", cell.described()));
                let has_dash = self.source(span).contains(['-', '–', '—']);
                let problem = if has_dash { problem.note("a lone dash counts as empty") } else { problem };
                let ty = expected.map_or_else(|| "Int".into(), |ty| self.program.type_name(ty));
                let place = if self.in_grid { "follow the grid's name" } else { "end the column's header" };
                self.fail(
                    problem.help(format!(
                        "Fill it in. If it may be empty, {place} with an optional type, such as `: {ty}?`."
                    )),
                )
            }
            (CellRef::Written(written), _) => match &written.content {
                Content::Formula(formula) => self.expression(formula, expected),
                _ => self.invalid(span),
            },
            (CellRef::Saved(raw, separator), _) => {
                let ty = expected.cloned().unwrap_or_else(|| self.guess_type(std::iter::once(cell)));
                match self.saved_value(&raw.text, *separator, &ty) {
                    Ok(datum) => Typed::constant(span, datum, ty),
                    Err(error) => self.fail(cell_problem(raw, error)),
                }
            }
        }
    }

    /// The type of a spreadsheet's column that has none written: the first that reads all of its cells. One that reads
    /// most of them as numbers counts too, so that the odd cell out is an error and does not turn all into texts.
    pub(super) fn guess_type<'c>(&mut self, cells: impl Iterator<Item = &'c CellRef<'c>>) -> Type {
        let saved = |cell: &'c CellRef| match cell {
            CellRef::Saved(raw, separator) if !cell.is_empty() => Some((raw.text.as_str(), *separator)),
            _ => None,
        };
        let cells = cells.filter_map(saved).collect_vec();
        let Some((first, _)) = cells.first() else { return Type::Text };
        let named = self.program.nearest(self.book, self.program.names.entries.get(&entry_name(first)));
        let kinds = named.iter().flat_map(|(_, entry)| self.program.lineage(self.program[*entry].kind));
        let types = [Type::Int, Type::Number, Type::Dice, Type::Bool]
            .into_iter()
            .chain(kinds.map(|kind| Type::Entry(kind, None)));
        let types = types.collect_vec();
        let mut read =
            |ty: &Type| cells.iter().filter(|(text, separator)| self.saved_value(text, *separator, ty).is_ok()).count();
        if let Some(ty) = types.iter().find(|ty| read(ty) == cells.len()) {
            return ty.clone();
        }
        let figures = cells.iter().filter(|(text, _)| spreadsheet::is_figures(text)).count();
        let otherwise = if figures * 2 >= cells.len() { Type::Number } else { Type::Text };
        let counts = types.iter().take(3).map(|ty| (read(ty), ty)).rev().max_by_key(|(count, _)| *count);
        counts.filter(|(count, _)| count * 2 >= cells.len()).map_or(otherwise, |(_, ty)| ty.clone())
    }

    /// Reads the text of a spreadsheet's cell as a value of type `ty`.
    pub(super) fn saved_value(&mut self, text: &str, separator: u8, ty: &Type) -> Result<Datum, CellError> {
        match ty {
            Type::Optional(inner) if **inner != Type::Text && text.eq_ignore_ascii_case("none") => {
                Ok(self.saved_value(text, separator, inner).unwrap_or(Datum::None))
            }
            Type::Optional(inner) => self.saved_value(text, separator, inner),
            Type::List(item) => {
                let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
                if matches!(item.required(), Type::Int | Type::Number) {
                    spreadsheet::check_list_of_numbers(inside, separator, *item.required() == Type::Number)?;
                }
                let items = spreadsheet::split_list(inside)
                    .into_iter()
                    .map(|text| self.saved_value(text.trim(), separator, item));
                Datum::list(items.try_collect()?)
                    .map_err(|limit| CellError::new(text, &format!("is past the limit of {limit}"), "Shorten it."))
            }
            Type::Int => spreadsheet::read_int(text, separator).map(Datum::Int),
            Type::Number => spreadsheet::read_number(text, separator).map(Datum::from),
            Type::Bool => spreadsheet::read_bool(text).map(Datum::Bool),
            Type::Dice => spreadsheet::read_int(text, separator).map(Datum::Int).or_else(|_| self.saved_dice(text)),
            Type::Entry(kind, _) => self.saved_entry(text, *kind).map(Datum::from),
            Type::Text | Type::Nothing | Type::Event | Type::Invalid => Ok(Datum::text(text)),
        }
    }

    fn saved_dice(&mut self, text: &str) -> Result<Datum, CellError> {
        // The text is not where its spans say, so it is checked apart and only its value is kept.
        spreadsheet::check_intact(text)?;
        let lowered = text.to_lowercase();
        let (sources, span) = crate::source::Sources::of_typed("", &lowered);
        let (expression, problems) = parse_expression(span.file, &lowered);
        let has_names = lowered.contains(|letter: char| letter.is_alphabetic() && !"dkhl".contains(letter));
        let dice = (problems.is_empty() && !has_names).then(|| {
            let mut checker = super::Checker::new(self.program, &sources);
            checker.lower(Default::default(), Owner::Sheet).expression(&expression, None).term.folded()
        });
        let dice = dice.flatten().filter(|dice| matches!(dice, Datum::Dice(_)));
        dice.ok_or_else(|| {
            CellError::new(text, "is not a roll of dice", "Write dice such as `2d6 + 1`, or a whole number.")
        })
    }

    fn saved_entry(&mut self, text: &str, kind: KindId) -> Result<EntryId, CellError> {
        let program = self.program;
        let of_kind = |entry: &EntryId| {
            program.descends(program[*entry].kind, kind) && program.sees(self.book, program[*entry].about.book)
        };
        let with_book = |entry: EntryId| (program[entry].about.book, entry);
        let named = program.names.entries.get(&entry_name(text)).iter().map(|(_, entry)| *entry);
        let mut found = named.filter(of_kind).map(with_book).collect_vec();
        if found.is_empty() {
            let keys = |entry: EntryId| {
                let about = &program[entry].about;
                [column_key(&about.name), column_key(&about.label())].into_iter().dedup().map(move |key| (key, entry))
            };
            let by_words = || program.ids().flat_map(keys).into_group_map().into_iter().collect();
            let called = self.checker.entries_by_words.get_or_init(by_words).get(&column_key(text));
            found = called.into_iter().flatten().copied().filter(of_kind).map(with_book).collect();
        }
        let noun = &program[kind].about.name;
        match program.nearest(self.book, &found)[..] {
            [(_, entry)] => Ok(entry),
            [] => {
                let known = self.resolver().entry_names(kind);
                self.checker.report.searched += known.len();
                let help = match suggest::nearest(&entry_name(text), known.iter().copied()) {
                    Some(meant) => format!("Did you mean `{meant}`?"),
                    None if !self.checker.report.worth_suggesting() => "Write the name or the label of one.".into(),
                    None => suggest::there_are(&known),
                };
                Err(CellError::new(text, &format!("is not the name of any {noun}"), help))
            }
            ref several => {
                let names = suggest::listing(several.iter().map(|(_, entry)| &program[*entry].about.name), "or");
                Err(CellError::new(text, &format!("could be {names}"), "Write the name exactly."))
            }
        }
    }
}

/// The error for a spreadsheet's cell, which names its row and column as the spreadsheet does.
pub(super) fn cell_problem(cell: &RawCell, error: CellError) -> Problem {
    let message = format!("In row {}, column {}, {}", cell.row, cell.column, error.cause);
    Problem::error(Code::Cell, cell.span, message).help(error.help)
}
