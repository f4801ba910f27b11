//! Adds and removes levels, and parts a line that stands for several.

use itertools::Itertools;

use super::{
    CharacterText, Moment,
    body::{Body, Found, inside, levels_of},
    splices::Splices,
};
use crate::syntax::{Line, LineKind};

impl CharacterText<'_> {
    /// Adds an empty block for a level.
    pub fn add_level(self, level: u16) -> Option<String> {
        let body = Body::of(self)?;
        let mut splices = Splices::new(&body);
        splices.add_block(Some(level.into()), &format!("level {level} {{}}"));
        Some(splices.apply())
    }

    /// Gives a target one value at each of several levels, in place of what was set there. A block that ends just
    /// before them and says nothing else grows to hold them.
    pub fn set_levels(self, first: u16, last: u16, target: &str, value: &str) -> Option<String> {
        let mut text = self.text.to_owned();
        for level in first..=last {
            text = self.with_text(&text).set(Moment::Level(level), target, None)?;
        }
        let (body, line) = (Body::of(self.with_text(&text))?, format!("{target} = {value}"));
        let (first, last, mut splices) = (i64::from(first), i64::from(last), Splices::new(&body));
        let says_only_this = |block: &&Line| {
            levels_of(block).is_some_and(|levels| *levels.end() == first - 1)
                && matches!(inside(block), [only] if text[only.span.range()] == line)
        };
        match body.statements.iter().find(says_only_this).map(|block| &block.kind) {
            Some(LineKind::Level { head, first, .. }) => splices.replace(head.range(), &head_of(*first, last)),
            _ if first == last => splices.add_line(Moment::Level(last as u16), &line),
            _ => splices.add_block(Some(first), &format!("{} {{ {line} }}", head_of(first, last))),
        }
        let text = splices.apply();
        let body = Body::of(self.with_text(&text))?;
        let is_idle = |block: &&Line| {
            levels_of(block).is_some_and(|levels| (first..=last).contains(levels.end()))
                && inside(block).is_empty()
                && body.comments_in(block.span.range()).next().is_none()
        };
        let mut splices = Splices::new(&body);
        body.statements.iter().filter(is_idle).for_each(|block| splices.delete_outer(block));
        Some(splices.apply())
    }

    /// Takes out all that happened at the highest level, which is `level`, and leaves the character one level lower.
    pub fn remove_level(self, level: u16) -> Option<String> {
        let (body, below) = (Body::of(self)?, level.checked_sub(1).filter(|below| *below > 0)?);
        let ending_at = |level: u16| {
            body.statements.iter().find(|block| levels_of(block).is_some_and(|all| *all.end() == i64::from(level)))
        };
        let Some(block) = ending_at(level) else {
            return if below == 1 || ending_at(below).is_some() {
                Some(self.text.into())
            } else {
                self.add_level(below)
            };
        };
        let mut splices = Splices::new(&body);
        match block.kind {
            LineKind::Level { head, first, last, .. } if first < last => {
                splices.replace(head.range(), &head_of(first, last - 1));
            }
            _ => splices.delete_outer(block),
        }
        self.with_text(&splices.apply()).remove_level(level)
    }
}

impl Body<'_> {
    /// The text in which a line that stands for several levels has a block of its own for one of them.
    pub(super) fn isolate(&self, line: &Found, level: i64) -> String {
        let Some((block, levels)) = line.block.zip(line.block.and_then(levels_of)) else { return self.text.into() };
        let (written, indent) = (&self.text[line.statement.span.range()], self.indent_at(block.span.range().start));
        let parts = [(*levels.start(), level - 1), (level, level), (level + 1, *levels.end())];
        let blocks = (parts.into_iter().filter(|(first, last)| first <= last))
            .map(|(first, last)| format!("{} {{ {written} }}", head_of(first, last)))
            .join(&self.line_break(indent));
        let mut splices = Splices::new(self);
        if inside(block).len() == 1 {
            splices.replace(block.span.range(), &blocks);
        } else {
            let position = self.statements.iter().take_while(|statement| statement.span <= block.span).count();
            splices.delete(line.statement.span.range(), &[';']);
            splices.add_statement(self.span, &self.statements, position, &blocks, false);
        }
        splices.apply()
    }
}

pub(super) fn head_of(first: i64, last: i64) -> String {
    if first == last { format!("level {first}") } else { format!("level {first}..{last}") }
}
