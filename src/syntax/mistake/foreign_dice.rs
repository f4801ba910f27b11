//! Dice as other tools write them, such as `4dF`, `2d6r2` or `7d10cs>=8`, and how they are written here.

mod translation;

use translation::Translation;

use super::{Mistake, error, excerpt};
use crate::{diagnostic::Problem, source::Span, syntax::lexer::TokenKind};

/// Nobody's dice are longer than this, in bytes or in tokens.
const LONGEST: usize = 40;

/// `4dF`, `2d6r2`, `d6!!`
pub fn of_other_tools(it: &Mistake<'_>) -> Option<Problem> {
    let touching = (it.at().saturating_sub(LONGEST)..it.at()).rev().take_while(|index| it.touches_next(*index));
    let mut starts = (touching.last().unwrap_or(it.at())..=it.at())
        .filter(|index| matches!(it.kind(*index), TokenKind::Dice | TokenKind::NumberedWord));
    starts
        .find_map(|index| foreign_dice(it.text, it.span(index)).filter(|found| found.span.end > it.span(it.at()).start))
}

/// The error for the dice of another tool that begin with this word of the text, if any do.
pub(crate) fn foreign_dice(text: &str, word: Span) -> Option<Problem> {
    let written: String =
        text.get(word.range().start..)?.chars().take(LONGEST).map(|it| it.to_ascii_lowercase()).collect();
    let mut rest = written.as_str();
    let translation = Translation::read(&mut rest)?;
    let (length, ours) = (written.len() - rest.len(), translation.spelling()?);
    let span = Span { end: word.start + length as u32, ..word };
    if span.end < word.end || rest.starts_with(unicode_ident::is_xid_continue) || ours == written[..length] {
        return None;
    }
    let remarks: String = translation.remarks().iter().flat_map(|remark| [" ", remark.as_str()]).collect();
    let problem = error(span, format!("`{}` is how another tool writes dice", excerpt(text, span)));
    Some(problem.help(format!("Write `{ours}`.{remarks}")).likely_fix(span, ours))
}
