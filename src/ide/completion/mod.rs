//! What can be typed at the cursor.
//!
//! The word at the cursor is replaced by [`CURSOR`](crate::program::CURSOR) and its line is finished so that it parses. The checker then
//! notes what it would have accepted there.

mod books;
mod offers;
mod site;

use std::ops::Range;

use offers::Offers;
use site::Site;

use super::{Category, Workspace, analysis::Analysis};
use crate::source::Origin;

/// One thing to type.
pub(crate) struct Completion {
    pub text: String,
    pub category: Category,
    /// Its type or its declaration.
    pub detail: String,
    /// Its `##` lines.
    pub description: Option<String>,
}

impl Completion {
    fn new(text: impl Into<String>, category: Category, detail: impl Into<String>) -> Self {
        Self { text: text.into(), category, detail: detail.into(), description: None }
    }
}

impl Workspace {
    /// The bytes that a completion at this byte replaces, and what can stand there, the likeliest first.
    ///
    /// With `after_sign`, nobody has asked: a sign was typed. A list is then given only where a name has to follow,
    /// so that the Enter key at the end of a line does not accept one.
    pub fn completions(
        &self,
        file: &Origin,
        offset: usize,
        after_sign: bool,
    ) -> Option<(Range<usize>, Vec<Completion>)> {
        let text = self.text(file)?;
        if let Some(books) = self.books_after_use(file, &text, offset) {
            return Some(books);
        }
        let before = text.get(..offset)?;
        if after_sign && !(before.ends_with("::") || before.ends_with('.') && !before.ends_with("..")) {
            return None;
        }
        let is_before_sides =
            split_last_word(before).1 == "d" && text[offset..].starts_with(|next: char| next.is_ascii_digit());
        if is_in_number(before) || is_before_sides {
            return None;
        }
        let (analysis, site) = self.analysis_with_cursor(file, &text, offset)?;
        let completions = Offers::gather(analysis.program(), analysis.rulebook.0.root, &site);
        Some((site.word.start..offset, completions))
    }

    /// The unit of a file that has this text, with the cursor's line finished.
    pub(super) fn analysis_with_cursor(&self, file: &Origin, text: &str, offset: usize) -> Option<(Analysis, Site)> {
        let (Origin::Disk(path), Some(site)) = (file, Site::find(text, offset)) else { return None };
        let mut files = self.files.clone();
        files.buffers.insert(path.clone(), site.finished_text().into());
        Some((Analysis::new(&files, &self.cache, &self.unit_of(file), None)?, site))
    }
}

/// Whether the next letter after this text may stand in a number or in dice. An editor must then ask again, and not
/// narrow its list: what was offered for `d` is wrong for `d6`.
pub(crate) fn may_become_a_number(before: &str) -> bool {
    matches!(split_last_word(before).1, "" | "d") || is_in_number(before)
}

/// Whether this text ends inside a number or dice, such as `0.`, `25%`, `d20kh` or `(level)d`.
fn is_in_number(before: &str) -> bool {
    let starts_with_digit = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
    match split_last_word(before) {
        (_, word) if starts_with_digit(word) => true,
        (rest, "d") if rest.ends_with(')') => true,
        (_, word) if word.strip_prefix('d').is_some_and(starts_with_digit) => !word.contains('_'),
        (rest, "") if rest.ends_with(['%', '!']) => true,
        (rest, "") => rest.strip_suffix('.').is_some_and(|rest| split_last_word(rest).1.parse::<u64>().is_ok()),
        _ => false,
    }
}

fn split_last_word(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(unicode_ident::is_xid_continue).len())
}
