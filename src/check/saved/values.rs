//! Reads a spreadsheet's cell as a value of its column's type.

use itertools::Itertools;

use super::SavedCell;
use crate::{
    check::{
        Checker,
        finding::{CellDoubt, CellFault},
        lower::Lower,
    },
    program::{Datum, EntryId, KindId, Owner, Type},
    source::Sources,
    spreadsheet::{self, CellStyle, ListOf, Unreadable, column_key},
    syntax::parse_expression,
    words::entry_name,
};

/// The text that cannot be read, which is a cell or one item of it, and why.
pub(super) type Refusal<'t> = (&'t str, CellFault);

impl Lower<'_, '_> {
    /// The value of a cell that is not empty. Its fault, or a doubt about it, is reported.
    pub(in crate::check) fn saved_cell(&mut self, cell: &SavedCell, ty: &Type) -> Option<Datum> {
        let text = cell.raw().text.as_str();
        if cell.column.words.has_numbers() && matches!(ty.innermost(), Type::Text | Type::Entry(..)) {
            self.checker.report.cell_fault(cell, text, CellFault::WordsAreNoNumbers(ty.clone()));
            return None;
        }
        let kept =
            (!cell.column.has_block_readings()).then(|| self.saved_value(text, cell.style(false), ty).ok()).flatten();
        let datum = match kept {
            Some(kept) => {
                let may_be_parted = ty.depth() > 0 && text.contains([';', '/']);
                if may_be_parted && self.saved_value(text, cell.style(true), ty).is_ok_and(|parted| parted != kept) {
                    self.checker.report.cell_doubt(cell, CellDoubt::UnpartedList);
                }
                kept
            }
            None => match self.saved_value(text, cell.style(true), ty) {
                Ok(datum) => datum,
                Err((item, fault)) => {
                    self.checker.report.cell_fault(cell, item, fault);
                    return None;
                }
            },
        };
        self.note_doubts(cell, ty);
        Some(datum)
    }

    /// Reports what is doubtful in a cell that could be read as this type.
    pub(super) fn note_doubts(&mut self, cell: &SavedCell, ty: &Type) {
        let (raw, table, report) = (cell.raw(), &cell.column.table, &mut self.checker.report);
        match ty.innermost() {
            Type::Int | Type::Number | Type::Dice => {
                if table.mark_evidence.leaves_doubt(raw, table.cells.notation) {
                    report.cell_doubt(cell, CellDoubt::UnclearMark);
                }
                if *ty.innermost() == Type::Dice && explodes_after_keeping(&raw.text.to_lowercase()) {
                    report.cell_doubt(cell, CellDoubt::ExplodesAfterKeeping);
                }
                if ty.depth() == 0 && !cell.column.has_stated_type() && cell.style(false).has_slashed_list(&raw.text) {
                    report.cell_doubt(
                        cell,
                        CellDoubt::ReadAsFraction { may_be_fraction: *ty.required() == Type::Number },
                    );
                }
            }
            Type::Text if !cell.column.has_stated_type() => report.doubt_spoilt_text(cell),
            _ => {}
        }
    }

    /// Reads a text as a value of type `ty`, and reports nothing.
    pub(super) fn saved_value<'t>(&mut self, text: &'t str, style: CellStyle, ty: &Type) -> Result<Datum, Refusal<'t>> {
        let unreadable = |why| (text, CellFault::Unreadable(why));
        match ty {
            Type::Optional(inner) if **inner != Type::Text && text.eq_ignore_ascii_case("none") => {
                Ok(self.saved_value(text, style, inner).unwrap_or(Datum::None))
            }
            Type::Optional(inner) => self.saved_value(text, style, inner),
            Type::List(item) => {
                let of = match item.required() {
                    Type::Int => ListOf::WholeNumbers,
                    Type::Number => ListOf::Numbers,
                    _ => ListOf::Others,
                };
                let items = style.items(text, of).map_err(unreadable)?.into_iter();
                let items =
                    items.filter(|text| !style.words.means_empty(text)).map(|text| self.saved_value(text, style, item));
                Datum::list(items.try_collect()?).map_err(|limit| unreadable(Unreadable::PastLimit(limit)))
            }
            Type::Int => style.int(text).map(Datum::Int).map_err(unreadable),
            Type::Number => style.number(text).map(Datum::from).map_err(unreadable),
            Type::Bool => style.truth(text).map(Datum::Bool).map_err(unreadable),
            Type::Dice => style.int(text).map(Datum::Int).or_else(|_| self.saved_dice(text)).map_err(unreadable),
            Type::Entry(kind, _) => self.saved_entry(text, *kind).map(Datum::from).map_err(|fault| (text, fault)),
            Type::Character(_) => Err((text, CellFault::Character)),
            Type::Text | Type::Nothing | Type::Event | Type::Invalid => Ok(Datum::text(text)),
        }
    }

    /// Reads a roll that has at least one die.
    pub(in crate::check) fn saved_dice(&mut self, text: &str) -> Result<Datum, Unreadable> {
        spreadsheet::check_intact(text)?;
        let lowered = text.to_lowercase();
        if lowered.contains(|letter: char| letter.is_alphabetic() && !"dkhl".contains(letter)) {
            return Err(Unreadable::NotDice);
        }
        // The text is not where its spans say, so it is checked apart and only its value is kept.
        let (sources, span) = Sources::of_typed("", &lowered);
        let (expression, problems) = parse_expression(span.file, &lowered);
        let dice = problems.is_empty().then(|| {
            let mut checker = Checker::new(self.program, &sources);
            checker.lower(Default::default(), Owner::Sheet).expression(&expression, None).term.folded()
        });
        dice.flatten().filter(|dice| matches!(dice, Datum::Dice(_))).ok_or(Unreadable::NotDice)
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
            [] => Err(CellFault::NoSuchEntry { kind, viewer: self.book }),
            ref several => Err(CellFault::SeveralEntries(several.iter().map(|(_, entry)| *entry).collect())),
        }
    }
}

/// Whether a `!` follows the letters that keep or drop dice, as in `8d4kh4!`.
fn explodes_after_keeping(dice: &str) -> bool {
    dice.match_indices('!').any(|(at, _)| dice[..at].trim_end_matches(char::is_numeric).ends_with(['h', 'l']))
}
