//! Adds picks to a list choice, changes them and takes them out.

use std::ops::Range;

use super::{
    CharacterText, Moment,
    body::{Body, Found},
    splices::{Splices, WIDTH},
};
use crate::syntax::{Change, Expr, ExprKind, Infix, TokenKind};

impl CharacterText<'_> {
    /// Adds copies of a pick to a list choice at a moment: `[Climb]` becomes `[Climb * 2]` or `[Climb, Swim]`.
    pub fn add_copies(self, moment: Moment, choice: &str, pick: &str, more: u16) -> Option<String> {
        self.list_copies(moment, choice, pick, more.into(), false)
    }

    /// Gives up one copy of a pick at a moment, with `-=`.
    pub fn give_up_copy(self, moment: Moment, choice: &str, pick: &str) -> Option<String> {
        self.list_copies(moment, choice, pick, 1, true)
    }

    /// Takes out, at this moment only, `fewer` of the `copies` that the item at these bytes stands for. Gives nothing
    /// if the item is a formula for several.
    pub fn remove_copies(self, moment: Moment, item: Range<usize>, copies: usize, fewer: usize) -> Option<String> {
        self.change_item(moment, item, |splices, body, line, item| {
            let ((pick, times), left) = (repeated(item), copies.checked_sub(fewer)?);
            match (times.filter(|(times, _)| usize::try_from(*times) == Ok(copies)), items_of(line.value)) {
                (Some(_), _) if left == 1 => splices.replace(pick.span.range().end..item.span.range().end, ""),
                (Some((_, count)), _) if left > 1 => splices.replace(count.span.range(), &left.to_string()),
                (None, _) if copies > 1 => return None,
                (_, [_]) => splices.delete_line(line),
                (_, [.., before, last]) if last.span == item.span => {
                    let (between, end) = (before.span.range().end..item.span.range().start, item.span.range().end);
                    match body.comments_in(between.clone()).next() {
                        None => splices.replace(between.start..end, ""),
                        Some(_) => splices.delete(item.span.range(), &[',']),
                    }
                }
                _ => {
                    let after = body.tokens_in(item.span.range().end..line.value.span.range().end);
                    let comma = after.iter().find(|token| token.kind == TokenKind::Comma)?;
                    splices.delete(item.span.range().start..comma.range().end, &[]);
                }
            }
            Some(())
        })
    }

    /// Writes, at this moment only, another pick for the one that the item at these bytes stands for, as many times.
    pub fn replace_pick(self, moment: Moment, item: Range<usize>, copies: usize, pick: &str) -> Option<String> {
        self.change_item(moment, item, |splices, _, _, item| {
            let (written, times) = repeated(item);
            let is_one_pick = usize::try_from(times.map_or(1, |(times, _)| times)) == Ok(copies);
            is_one_pick.then(|| splices.replace(written.span.range(), pick))
        })
    }

    fn change_item(
        self,
        moment: Moment,
        item: Range<usize>,
        change: impl FnOnce(&mut Splices, &Body, &Found, &Expr) -> Option<()>,
    ) -> Option<String> {
        let body = Body::of(self)?;
        let holds = |expression: &Expr| expression.span.range().contains(&item.start);
        let line = body.lines().find(|line| line.is_at(moment) && holds(line.value))?;
        if line.is_shared() {
            let (text, written) = (body.isolate(&line, moment.level()?), line.statement.span.range());
            let parted = Body::of(self.with_text(&text))?;
            let is_its_own = |own: &Found| {
                own.is_at(moment) && !own.is_shared() && text[own.statement.span.range()] == self.text[written.clone()]
            };
            let start = parted.lines().find(is_its_own)?.statement.span.range().start + item.start - written.start;
            return self.with_text(&text).change_item(moment, start..start + item.len(), change);
        }
        let mut splices = Splices::new(&body);
        change(&mut splices, &body, &line, items_of(line.value).iter().find(|item| holds(item))?)?;
        Some(splices.apply())
    }

    fn list_copies(self, moment: Moment, choice: &str, pick: &str, more: i64, gives_up: bool) -> Option<String> {
        let body = Body::of(self)?;
        let is_like = |line: &Found| {
            line.is_at(moment) && !line.is_shared() && line.sets(choice) && (line.change == Change::Remove) == gives_up
        };
        let lists = body.lines().filter(|line| is_like(line) && matches!(line.value.kind, ExprKind::List(_)));
        let lists = lists.map(|line| line.value).collect::<Vec<_>>();
        let mut items = lists.iter().flat_map(|list| items_of(list)).map(repeated);
        let mut splices = Splices::new(&body);
        let same = items.rfind(|(written, _)| self.text[written.span.range()] == *pick);
        let pick = &if more == 1 { pick.to_owned() } else { format!("{pick} * {more}") };
        match (same, lists.last()) {
            (Some((_, Some((times, count)))), _) => {
                splices.replace(count.span.range(), &times.checked_add(more)?.to_string())
            }
            (Some((written, None)), _) => splices.insert(written.span.range().end, &format!(" * {}", more + 1)),
            (None, Some(list)) => match items_of(list).last() {
                None => splices.insert(list.span.range().start + 1, pick),
                Some(last) => {
                    let (start, end) = (list.span.range().start, last.span.range().end);
                    // A comment at the line's end may stand out.
                    let line = body.line_around(end);
                    let comment = body.comments_in(end..line.end).next().unwrap_or_default();
                    let fits = body.text[line].trim_end_matches(comment).trim_end().len() + pick.len() + 2 <= WIDTH;
                    let deeper = if body.is_one_line(start..last.span.range().start) { "  " } else { "" };
                    let indent = format!("{}{deeper}", body.indent_at(last.span.range().start));
                    splices
                        .insert(end, &format!(",{}{pick}", if fits { " ".into() } else { body.line_break(&indent) }));
                }
            },
            (None, None) => {
                splices.add_line(moment, &format!("{choice} {} [{pick}]", if gives_up { "-=" } else { "=" }))
            }
        }
        Some(splices.apply())
    }
}

/// The items of a list as it is written, or a value that serves as a list of one.
pub(super) fn items_of(value: &Expr) -> &[Expr] {
    if let ExprKind::List(items) = &value.kind { items } else { std::slice::from_ref(value) }
}

/// The pick of `Pick * 3` with its count, or an item as it is.
pub(super) fn repeated(item: &Expr) -> (&Expr, Option<(i64, &Expr)>) {
    if let ExprKind::Chain { first, links } = &item.kind
        && let [link] = links.as_slice()
        && let (Infix::Multiply, ExprKind::Int(times)) = (link.operator, &link.operand.kind)
    {
        return (first, Some((*times, &link.operand)));
    }
    (item, None)
}
