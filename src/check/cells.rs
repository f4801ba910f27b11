//! The cells of tables. A written cell is a formula; a spreadsheet's cell is read by its column's type.

use itertools::Itertools;

use super::{
    finding::{CellFault, TableFinding},
    lower::{Lower, Typed},
    rows::CellRef,
};
use crate::{
    program::{Datum, EntryId, KindId, Owner, Type},
    spreadsheet::{self, column_key},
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
                let (saved, expected, in_grid) = (cell.saved(), expected.cloned(), self.in_grid);
                self.fail(TableFinding::EmptyCell { saved, expected, in_grid }.at(span))
            }
            (CellRef::Written(written), _) => match &written.content {
                Content::Formula(formula) => self.expression(formula, expected),
                _ => self.invalid(span),
            },
            (CellRef::Saved(raw, separator), _) => {
                let ty = expected.cloned().unwrap_or_else(|| self.guess_type(std::iter::once(cell)));
                match self.saved_value(&raw.text, *separator, &ty) {
                    Ok(datum) => Typed::constant(span, datum, ty),
                    Err(fault) => self.fail(TableFinding::UnreadableCell { cell: raw.clone(), fault }.at(span)),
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
    pub(super) fn saved_value(&mut self, text: &str, separator: u8, ty: &Type) -> Result<Datum, CellFault> {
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
                Datum::list(items.try_collect()?).map_err(|limit| CellFault::TooLong { text: text.into(), limit })
            }
            Type::Int => Ok(Datum::Int(spreadsheet::read_int(text, separator)?)),
            Type::Number => Ok(spreadsheet::read_number(text, separator)?.into()),
            Type::Bool => Ok(Datum::Bool(spreadsheet::read_bool(text)?)),
            Type::Dice => spreadsheet::read_int(text, separator).map(Datum::Int).or_else(|_| self.saved_dice(text)),
            Type::Entry(kind, _) => self.saved_entry(text, *kind).map(Datum::from),
            Type::Text | Type::Nothing | Type::Event | Type::Invalid => Ok(Datum::text(text)),
        }
    }

    fn saved_dice(&mut self, text: &str) -> Result<Datum, CellFault> {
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
        dice.ok_or_else(|| CellFault::NotDice { text: text.into() })
    }

    fn saved_entry(&mut self, text: &str, kind: KindId) -> Result<EntryId, CellFault> {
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
        match program.nearest(self.book, &found)[..] {
            [(_, entry)] => Ok(entry),
            [] => {
                let known = self.resolver().entry_names(kind);
                self.checker.report.searched += known.len();
                let meant = suggest::nearest(&entry_name(text), known.iter().copied()).map(Into::into);
                let known = self.checker.report.worth_suggesting().then(|| known.into_iter().map_into().collect());
                Err(CellFault::NoSuchEntry { text: text.into(), kind, meant, known })
            }
            ref several => {
                let entries = several.iter().map(|(_, entry)| *entry).collect();
                Err(CellFault::SeveralEntries { text: text.into(), entries })
            }
        }
    }
}
