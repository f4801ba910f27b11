//! Puts statements into a text and takes them out, in the layout that is there.

use std::ops::Range;

use super::{
    Moment,
    body::{Body, Found, inside, is_block, levels_of},
};
use crate::{
    order::Reorder,
    source::Span,
    syntax::{Line, LineKind, is_space},
};

/// The width that a line is not made to grow beyond.
pub(super) const WIDTH: usize = 110;

/// Changes to a text, none of which overlap.
pub(super) struct Splices<'a> {
    body: &'a Body<'a>,
    all: Vec<(Range<usize>, String)>,
}

impl<'a> Splices<'a> {
    /// No changes yet.
    pub fn new(body: &'a Body<'a>) -> Self {
        Self { body, all: Vec::new() }
    }

    /// The text with all the changes made.
    pub fn apply(mut self) -> String {
        self.all.reorder_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut done) = (String::new(), 0);
        for (range, replacement) in &self.all {
            text.push_str(&self.body.text[done..range.start.max(done)]);
            text.push_str(replacement);
            done = done.max(range.end);
        }
        text + &self.body.text[done..]
    }

    /// Puts text in before a byte.
    pub fn insert(&mut self, at: usize, text: &str) {
        self.all.push((at..at, text.into()));
    }

    /// Replaces some bytes. Comments among them that the replacement lacks move to the lines above.
    pub fn replace(&mut self, range: Range<usize>, replacement: &str) {
        let body = self.body;
        for comment in body.comments_in(range.clone()).filter(|comment| !replacement.contains(comment)) {
            let line = format!("{}{comment}{}", body.indent_at(range.start), body.line_break(""));
            self.insert(body.line_around(range.start).start, &line);
        }
        self.all.push((range, replacement.into()));
    }

    /// Takes out a statement or a list's item, one of these separators beside it, and its line if that is then empty.
    pub fn delete(&mut self, range: Range<usize>, separator: &[char]) {
        let text = self.body.text;
        let (line_start, line_end) = (self.body.line_around(range.start).start, self.body.line_around(range.end).end);
        let before = text[line_start..range.start].trim_end_matches(is_space);
        let after = text[range.end..line_end].trim_start_matches(is_space);
        let rest = after.strip_prefix(separator).map(|rest| rest.trim_start_matches(is_space));
        let range = match (rest, before.strip_suffix(separator)) {
            _ if before.is_empty() && rest.unwrap_or(after).is_empty() => {
                let line_break = if text[line_end..].starts_with("\r\n") { 2 } else { 1 };
                line_start..text.len().min(line_end + line_break)
            }
            (Some(""), _) => line_start + before.len()..line_end,
            (Some(rest), _) => range.start..line_end - rest.len(),
            (None, Some(kept)) => line_start + kept.len()..range.end,
            (None, None) if after.is_empty() => line_start + before.len()..line_end,
            (None, None) => range.start..line_end - after.len(),
        };
        self.replace(range, "");
    }

    /// Takes out a statement of the character's own body, and a blank line that would be left at its end.
    pub fn delete_outer(&mut self, statement: &Line) {
        let (body, mut range) = (self.body, statement.span.range());
        let space_before = &body.text[body.text[..range.start].trim_end().len()..range.start];
        if body.text[range.end..].trim_start().starts_with('}') && space_before.matches('\n').count() > 1 {
            range.start -= space_before.len();
            return self.replace(range, "");
        }
        self.delete(range, &[';']);
    }

    /// Takes out a line, and its block too if that then says nothing.
    pub fn delete_line(&mut self, line: &Found) {
        let body = self.body;
        let Some(block) = line.block else { return self.delete_outer(line.statement) };
        let reaches = |other: &Line, level: i64| {
            other.span != block.span && levels_of(other).is_some_and(|levels| *levels.end() >= level)
        };
        let gives_the_level = levels_of(block).is_some_and(|levels| {
            *levels.end() > 1 && !body.statements.iter().any(|other| reaches(other, *levels.end()))
        });
        let is_emptied = inside(block).len() == 1 && body.comments_in(block.span.range()).next().is_none();
        match body.between_braces(block.span).filter(|_| is_emptied) {
            Some(contents) if gives_the_level => self.replace(contents, ""),
            Some(_) => self.delete_outer(block),
            None => self.delete(line.statement.span.range(), &[';']),
        }
    }

    /// Adds a line at a moment, in a new block if that moment has none of its own.
    pub fn add_line(&mut self, moment: Moment, line: &str) {
        let body = self.body;
        let is_its_block = |block: &&Line| match moment.level() {
            Some(level) => levels_of(block) == Some(level..=level),
            None => matches!(block.kind, LineKind::Now(_)),
        };
        match (moment, body.statements.iter().rfind(is_its_block)) {
            (Moment::Start, _) => {
                let leading = body.statements.iter().take_while(|statement| !is_block(statement)).count();
                self.add_statement(body.span, &body.statements, leading, line, false);
            }
            (_, Some(block)) => self.add_statement(block.span, inside(block), inside(block).len(), line, false),
            (Moment::Level(level), None) => self.add_block(Some(level.into()), &format!("level {level} {{ {line} }}")),
            (Moment::Now, None) => self.add_block(None, &format!("now {{ {line} }}")),
        }
    }

    /// Adds the block of a level after those of the levels below it, or the `now` block at the end.
    pub fn add_block(&mut self, level: Option<i64>, block: &str) {
        let (body, all) = (self.body, &self.body.statements);
        let only_level = |statement| levels_of(statement).filter(|all| all.start() == all.end()).map(|all| *all.end());
        let position = level.map_or(all.len(), |level| {
            let below = all.iter().rposition(|other| only_level(other).is_some_and(|other| other <= level));
            let later =
                all.iter().position(|other| only_level(other).is_some() || matches!(other.kind, LineKind::Now(_)));
            below.map(|below| below + 1).or(later).unwrap_or(all.len())
        });
        let stands_apart = position > 0 && (level.is_none() || !is_block(&all[position - 1]));
        self.add_statement(body.span, all, position, block, stands_apart);
    }

    /// Adds a statement to the block at `span`, after the first `position` of its statements.
    pub fn add_statement(&mut self, span: Span, all: &[Line], mut position: usize, new: &str, stands_apart: bool) {
        let body = self.body;
        let outer = body.indent_at(span.range().start);
        let own_indent = all.iter().find(|line| !body.is_one_line(span.range().start..line.span.range().start));
        let indent =
            own_indent.map_or_else(|| format!("{outer}  "), |line| body.indent_at(line.span.range().start).into());
        let new_line = format!(
            "{}{}{new}",
            if stands_apart { body.line_break("") } else { String::new() },
            body.line_break(&indent)
        );
        let Some(contents) = body.between_braces(span) else {
            return self.insert(span.range().end, &format!(" {{{new_line}{}}}", body.line_break(outer)));
        };
        let end_of =
            |position: usize| position.checked_sub(1).map_or(contents.start, |last| all[last].span.range().end);
        while all.get(position).is_some_and(|next| body.is_one_line(end_of(position)..next.span.range().start)) {
            position += 1;
        }
        let after = end_of(position);
        if !body.is_one_line(after..contents.end) {
            return self.insert(body.line_around(after).end, &new_line);
        }
        let fits = body.is_one_line(span.range()) && body.line_around(after).len() + new.len() + 2 <= WIDTH;
        if fits && span != body.span {
            return self.replace(after..contents.end, &format!("{} {new} ", if all.is_empty() { "" } else { ";" }));
        }
        if let Some(first) = all.first().filter(|first| body.is_one_line(contents.start..first.span.range().start)) {
            self.replace(contents.start..first.span.range().start, &body.line_break(&indent));
        }
        self.replace(after..contents.end, &format!("{new_line}{}", body.line_break(outer)));
    }
}
