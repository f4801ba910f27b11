//! Writes what actions have set into a character's text.

use super::{
    CharacterText, Moment,
    body::{Body, Found, inside},
    picks::items_of,
    splices::{Splices, WIDTH},
};
use crate::{
    api::{Character, Error, StateEdit},
    limit::Limit,
    order::Reorder,
    source::Span,
    syntax::{Change, ExprKind},
};

/// After so many new lines their block has a line of text for each, and the rest can be put in together.
const ADDED_ONE_BY_ONE: usize = 24;

impl Character {
    /// The text of the file that declares it ([`Self::place`]), with the result of all its actions so far. That is
    /// written as a state and never as a log, by the smallest edit, with every comment kept.
    ///
    /// # Errors
    /// It is blank, has been given lines by [`Self::set`] or taken to an earlier level, or its file has a syntax error.
    /// Or the result names something of a house rule that the file does not use.
    pub fn text_after_play(&mut self) -> Result<String, Error> {
        let edits = self.state_edits()?;
        let text = self
            .place()
            .zip(self.name())
            .and_then(|(place, name)| CharacterText { text: &place.source.text, name }.with_state(&edits));
        let text =
            text.ok_or_else(|| self.cannot_be_saved("This cannot be saved while its file has a syntax error", None))?;
        let too_long =
            |limit| self.cannot_be_saved(&format!("This cannot be saved: it is past the limit of {limit}"), None);
        Limit::FileBytes.check(text.len()).map_err(too_long).map(|()| text)
    }
}

impl CharacterText<'_> {
    /// Makes edits that name lines and items by their places in this text.
    fn with_state(self, edits: &[StateEdit]) -> Option<String> {
        let body = Body::of(self)?;
        let lines = body.lines().collect::<Vec<_>>();
        let line_at = |span: Span| lines.partition_point(|line| line.statement.span.start <= span.start).checked_sub(1);
        let item_at = |span: Span| {
            let line = line_at(span)?;
            Some((
                line,
                items_of(lines[line].value).partition_point(|item| item.span.start <= span.start).checked_sub(1)?,
            ))
        };
        // What is replaced or extended keeps its number among the lines and the items, by which the rest is found.
        let (mut splices, mut later, mut added) = (Splices::new(&body), Vec::new(), Vec::new());
        for edit in edits {
            match edit {
                StateEdit::SetValue { line, value } => set_value(&mut splices, &lines[line_at(*line)?], value),
                StateEdit::ReplaceItem { item, text } => {
                    let (line, item) = item_at(*item)?;
                    splices.replace(items_of(lines[line].value)[item].span.range(), text);
                }
                StateEdit::DeleteLine(line) => later.push((line_at(*line)?, LineEdit::Delete)),
                StateEdit::DeleteItem(item) => {
                    let (line, item) = item_at(*item)?;
                    later.push((line, LineEdit::DeleteItem(item)));
                }
                StateEdit::AddItems { line, items, otherwise } => match line_at(*line)? {
                    line if matches!(lines[line].value.kind, ExprKind::List(_)) => {
                        extend_list(&mut splices, &body, &lines[line], items);
                    }
                    line => later.push((line, LineEdit::FollowWith(otherwise))),
                },
                StateEdit::AddLine { text, in_now } => added.push((*in_now, text)),
            }
        }
        let mut text = splices.apply();
        later.reorder();
        for (line, edit) in later.into_iter().rev() {
            text = self.with_text(&text).with_line_edited(line, edit)?;
        }
        for (in_now, moment) in [(false, Moment::Start), (true, Moment::Now)] {
            let lines = added.iter().filter(|(own, _)| *own == in_now).map(|(_, line)| line).collect::<Vec<_>>();
            let (first, rest) = lines.split_at(lines.len().min(ADDED_ONE_BY_ONE));
            for together in first.chunks(1).chain(rest.chunks(usize::MAX)) {
                let body = Body::of(self.with_text(&text))?;
                let mut splices = Splices::new(&body);
                together.iter().for_each(|line| splices.add_line(moment, line));
                text = splices.apply();
            }
        }
        Some(text)
    }

    /// The text after an edit of the line with this number.
    fn with_line_edited(self, line: usize, edit: LineEdit) -> Option<String> {
        let body = Body::of(self)?;
        let (line, mut splices) = (body.lines().nth(line)?, Splices::new(&body));
        match edit {
            LineEdit::Delete => splices.delete_line(&line),
            LineEdit::DeleteItem(item) => {
                let moment = if line.block.is_some() { Moment::Now } else { Moment::Start };
                return self.remove_copies(moment, items_of(line.value).get(item)?.span.range(), 1, 1);
            }
            LineEdit::FollowWith(new) => {
                let (span, all) = line.block.map_or((body.span, &body.statements[..]), |it| (it.span, inside(it)));
                let position = all.iter().position(|statement| statement.span == line.statement.span)?;
                splices.add_statement(span, all, position + 1, new, false);
            }
        }
        Some(splices.apply())
    }
}

/// An edit that changes the numbers of later lines or items, so that such edits are made from the last to the first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum LineEdit<'a> {
    Delete,
    DeleteItem(usize),
    FollowWith(&'a str),
}

/// Makes a line set this value, with `=`.
fn set_value(splices: &mut Splices, line: &Found, value: &str) {
    match (line.change, line.value.span.range()) {
        (Change::Set, written) => splices.replace(written, value),
        (_, written) => splices.replace(line.target.span.range().end..written.end, &format!(" = {value}")),
    }
}

/// Puts items at the end of a line's list, on new lines of text where they do not fit.
fn extend_list(splices: &mut Splices, body: &Body, line: &Found, items: &[String]) {
    let start = line.value.span.range().start;
    let Some(last) = items_of(line.value).last().map(|last| last.span.range()) else {
        return splices.insert(start + 1, &items.join(", "));
    };
    let indent =
        format!("{}{}", body.indent_at(last.start), if body.is_one_line(start..last.start) { "  " } else { "" });
    let (mut width, mut text) = (body.line_around(last.end).len(), String::new());
    for item in items {
        let fits = width + item.len() + 2 <= WIDTH;
        width = item.len() + if fits { width + 2 } else { indent.len() };
        text += &format!(",{}{item}", if fits { " ".into() } else { body.line_break(&indent) });
    }
    splices.insert(last.end, &text);
}
