//! The smallest edits of a character's text, and a tidy layout. Each gives the file's new text, with every comment still in it.
//!
//! Nothing here knows a book: targets and values are given as code. An edit gives nothing if the file has a syntax
//! error, or lacks what the edit is about.

mod body;
mod levels;
mod picks;
mod splices;
mod state;
mod tidy;

#[cfg(test)]
mod tests;

use body::{Body, Found};
use splices::Splices;
pub(crate) use tidy::LineRole;

use crate::syntax::{self, Change, Expr, ExprKind};

/// One character in the text of a rule file.
#[derive(Clone, Copy)]
pub(crate) struct CharacterText<'a> {
    pub text: &'a str,
    pub name: &'a str,
}

/// Where in a character a line belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    /// Level 1, where a new line stands outside any block. In a book without levels, every line belongs here.
    Start,
    Level(u16),
    Now,
}

impl CharacterText<'_> {
    /// Gives an input or a single choice its value at a moment, in place of what was set there. Without a value,
    /// nothing is set there any more.
    pub fn set(self, moment: Moment, target: &str, value: Option<&str>) -> Option<String> {
        let body = Body::of(self)?;
        let mut lines = body.lines().filter(|line| line.is_at(moment) && line.sets(target)).collect::<Vec<_>>();
        // What stands outside any block gives way to level 1's own line, and goes on holding at level 0.
        if value.is_some() && lines.iter().any(|line| line.block.is_some() && line.change == Change::Set) {
            lines.retain(|line| line.block.is_some());
        }
        if let Some(shared) = lines.iter().find(|line| line.is_shared()) {
            return self.with_text(&body.isolate(shared, moment.level()?)).set(moment, target, value);
        }
        let mut splices = Splices::new(&body);
        match (lines.as_slice(), value) {
            ([], None) => {}
            ([], Some(value)) => splices.add_line(moment, &format!("{target} = {value}")),
            ([line], Some(value)) if line.change == Change::Set => splices.replace(line.value.span.range(), value),
            ([line], Some(value)) => splices.replace(line.statement.span.range(), &format!("{target} = {value}")),
            ([.., last], _) => {
                splices.delete_line(last);
                return self.with_text(&splices.apply()).set(moment, target, value);
            }
        }
        Some(splices.apply())
    }

    /// Adds a statement as it is, whatever else stands at that moment.
    pub fn add_line(self, moment: Moment, line: &str) -> Option<String> {
        let body = Body::of(self)?;
        let mut splices = Splices::new(&body);
        splices.add_line(moment, line);
        Some(splices.apply())
    }

    /// Takes out the line that starts at a byte, at all the levels that it stands for.
    pub fn remove_line(self, start: usize) -> Option<String> {
        let body = Body::of(self)?;
        let mut splices = Splices::new(&body);
        splices.delete_line(&body.lines().find(|line| line.statement.span.range().start == start)?);
        Some(splices.apply())
    }

    /// Makes the line that starts at a byte set the same field of another pick.
    pub fn replace_owner(self, start: usize, pick: &str) -> Option<String> {
        let body = Body::of(self)?;
        let line = body.lines().find(|line| line.statement.span.range().start == start)?;
        let ExprKind::Field { owner, .. } = &line.target.kind else { return None };
        let mut splices = Splices::new(&body);
        splices.replace(owner.span.range(), pick);
        Some(splices.apply())
    }

    /// Gives the character this name and this label. A label that the name gives by itself is left out.
    pub fn rename(self, name: &str, label: &str) -> Option<String> {
        let body = Body::of(self)?;
        let is_needed = crate::words::label_of(name) != label;
        let head = if is_needed { format!("{name} {}", quoted(label)) } else { name.to_owned() };
        let mut splices = Splices::new(&body);
        splices.replace(body.head.range(), &head);
        Some(splices.apply())
    }

    /// The same character in an edited text.
    pub fn with_text<'b>(self, text: &'b str) -> CharacterText<'b>
    where
        Self: 'b,
    {
        CharacterText { text, name: self.name }
    }
}

/// A text as the language writes it, so that nothing in it is read as code. Every line break becomes `\n`.
pub(crate) fn quoted(text: &str) -> String {
    let mut code = String::from('"');
    for letter in text.replace("\r\n", "\n").chars() {
        match letter {
            '\\' | '"' | '{' | '}' => code.extend(['\\', letter]),
            '\n' | '\r' => code.push_str("\\n"),
            _ => code.push(letter),
        }
    }
    code + "\""
}

impl Moment {
    fn level(self) -> Option<i64> {
        match self {
            Self::Start => Some(1),
            Self::Level(level) => Some(level.into()),
            Self::Now => None,
        }
    }
}

impl Found<'_> {
    /// Whether the line sets this target, as it is written or with or without its entry's kind.
    fn sets(&self, target: &str) -> bool {
        let wanted = syntax::parse_expression(Default::default(), target).0;
        self.written_target == target
            || parts_of(self.target).zip(parts_of(&wanted)).is_some_and(
                |((kind, names), (wanted_kind, wanted_names))| {
                    names == wanted_names && kind.zip(wanted_kind).is_none_or(|(kind, wanted)| kind == wanted)
                },
            )
    }
}

/// The kind and the names in `name`, `Entry.field` or `kind::Entry.field`.
fn parts_of(target: &Expr) -> Option<(Option<&str>, Vec<&str>)> {
    match &target.kind {
        ExprKind::Name(name) if name == "sheet" => Some((None, Vec::new())),
        ExprKind::Name(name) => Some((None, vec![name])),
        ExprKind::Qualified(names) => Some((Some(&names.0.text), vec![&names.1.text])),
        ExprKind::Group(inner) => parts_of(inner),
        ExprKind::Field { owner, name, .. } => {
            parts_of(owner).map(|(kind, names)| (kind, [names, vec![&name.text]].concat()))
        }
        _ => None,
    }
}
