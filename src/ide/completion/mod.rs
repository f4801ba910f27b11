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
        let (Origin::Disk(path), Some(site)) = (file, Site::find(&text, offset)) else { return None };
        let mut files = self.files.clone();
        files.buffers.insert(path.clone(), site.finished_text().into());
        let analysis = Analysis::new(&files, &self.cache, &self.unit_of(file), None)?;
        let completions = Offers::gather(analysis.program(), analysis.rulebook.0.root, &site);
        Some((site.word.start..offset, completions))
    }
}
