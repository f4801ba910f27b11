//! Writes the fields that an entry lacks, each with a value of its type for the author to replace.

use std::ops::Range;

use itertools::Itertools;

use super::{Edit, analysis::Document};
use crate::{
    program::{DefinitionId, EntryId, Owner, Program, Type},
    suggest::enumeration,
    syntax::{ItemKind, Rows},
    text::shorten,
};

/// A field's name and its first value.
type Field<'a> = (&'a str, String);
/// Bytes and what takes their place.
type Change = (Range<usize>, String);

/// The title and the edits of the fix for the missing fields that are reported at these bytes.
pub(super) fn fill_in(document: &Document, reported: Range<usize>) -> Option<(String, Vec<Edit>)> {
    let (program, text, span) = (document.program(), document.text(), document.span(reported.clone()));
    let (_, missing) = program.editing.iter().flat_map(|notes| &notes.missing_fields).find(|(at, _)| *at == span)?;
    let field = |id: &DefinitionId| Some((program[*id].about.name.as_str(), first_value(program, program[*id].ty())?));
    let fields = missing.iter().filter_map(field).collect_vec();
    let (_, first) = fields.first()?;
    let item = document.items().into_iter().find(|item| item.span.contains(span))?;
    let changes = match &item.kind {
        ItemKind::Entry(..) if lacks_its_closing_brace(&text[item.span.range()]) => return None,
        ItemKind::Entry(..) => vec![lines(text, item.span.range(), &fields)],
        ItemKind::Entries { rows: Rows::Written(rows), .. } if rows.first()?.span.contains(span) => {
            columns(text, rows.first()?.span.range().start..rows.last()?.span.range().end, &fields)
        }
        ItemKind::Entries { .. } => vec![(reported, first.clone())],
        _ => return None,
    };
    let names = enumeration(fields.iter().map(|(name, _)| format!("`{name}`")), "and");
    let edit = |(bytes, text): Change| Edit { place: program.sources.place(document.span(bytes)), text };
    Some((format!("Fill in {}", shorten(&names, 80)), changes.into_iter().map(edit).collect()))
}

fn lacks_its_closing_brace(statement: &str) -> bool {
    let count = |brace| crate::syntax::tokens(statement).iter().filter(|token| token.text(statement) == brace).count();
    count("{") > count("}")
}

/// A formula of this type, if there is a plain one.
fn first_value(program: &Program, ty: &Type) -> Option<String> {
    let needs_no_option = |entry: &&EntryId| {
        program[**entry].options.iter().all(|option| program.formula_for(*option, Owner::Entry(**entry)).is_some())
    };
    Some(match ty {
        Type::Int | Type::Number => "0".into(),
        Type::Bool => "false".into(),
        Type::Text => "\"\"".into(),
        Type::Dice => "d6".into(),
        Type::Entry(kind, _) => program[*program[*kind].entries.iter().find(needs_no_option)?].about.name.to_string(),
        _ => return None,
    })
}

/// Adds the fields to an entry's statement: on its line if it has its fields there, else on a line each.
fn lines(text: &str, statement: Range<usize>, fields: &[Field]) -> Change {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let written = || fields.iter().map(|(name, value)| format!("{name} = {value}"));
    let block: String = written().map(|field| format!("  {field}{line_end}")).collect();
    let Some(before_brace) = text[..statement.end].strip_suffix('}') else {
        return (statement.end..statement.end, format!(" {{{line_end}{block}}}"));
    };
    let code = before_brace.trim_end_matches([' ', '\t']);
    let words = match code.chars().next_back() {
        Some('\n' | '\r') => block,
        Some('{') => format!("{line_end}{block}"),
        Some(';') => format!(" {} ", written().join("; ")),
        _ => format!("; {} ", written().join("; ")),
    };
    (code.len()..before_brace.len(), words)
}

/// Adds a column for each field to the rows in these bytes.
fn columns(text: &str, rows: Range<usize>, fields: &[Field]) -> Vec<Change> {
    let is_frame = |written: &str| written.chars().all(|sign| "|-: \t".contains(sign));
    let frames = crate::syntax::tokens(text).into_iter().filter(|token| is_frame(token.text(text)));
    let bars = frames.filter_map(|frame| Some(frame.range().start + frame.text(text).rfind('|')? + 1));
    let line_of = |end: &usize| text[..*end].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let by_line = bars.filter(|end| (rows.start..=rows.end + 1).contains(end)).chunk_by(line_of);
    let last_bars = by_line.into_iter().filter_map(|(start, bars)| Some((start, bars.last()?)));
    let cells = |(row, (start, end)): (usize, (usize, usize))| {
        let is_rule = text[start..end].contains("--") && is_frame(&text[start..end]);
        let cell = |(name, value): &Field| {
            let width = name.chars().count().max(value.chars().count());
            match row {
                0 => format!(" {name:width$} |"),
                _ if is_rule => format!("{}|", "-".repeat(width + 2)),
                _ => format!(" {value:width$} |"),
            }
        };
        (end..end, fields.iter().map(cell).collect())
    };
    last_bars.enumerate().map(cells).collect()
}
