//! What can follow `use`.

use std::ops::Range;

use super::Completion;
use crate::{
    BundledPart, bundled_books,
    ide::{Category, Workspace},
    load::is_rule_file,
    source::Origin,
};

impl Workspace {
    /// The bundled books after `use`, or the files after `use "`, if that is where the cursor is.
    pub(super) fn books_after_use(
        &self,
        file: &Origin,
        text: &str,
        offset: usize,
    ) -> Option<(Range<usize>, Vec<Completion>)> {
        let line = text.get(..offset)?.rsplit(['\n', '\r']).next()?;
        let typed = line.trim_start().strip_prefix("use")?.strip_prefix([' ', '\t'])?.trim_start();
        if let Some(path) = typed.strip_prefix('"').filter(|path| !path.contains('"')) {
            let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
            return Some((offset - name.len()..offset, self.files_in(file, folder)));
        }
        let is_book_name = typed.chars().all(|letter| letter == '.' || unicode_ident::is_xid_continue(letter));
        let offer = |part: BundledPart| Completion {
            description: part.description,
            ..Completion::new(part.name, Category::Book, part.label)
        };
        is_book_name.then(|| {
            let (books, options): (Vec<_>, Vec<_>) =
                bundled_books().into_iter().map(|book| (book.book, book.options)).unzip();
            (offset - typed.len()..offset, books.into_iter().chain(options.into_iter().flatten()).map(offer).collect())
        })
    }

    fn files_in(&self, file: &Origin, folder: &str) -> Vec<Completion> {
        let book_files = self.book_files();
        let found = book_files.beside(file, folder).map(|folder| book_files.list(&folder)).unwrap_or_default();
        let usable =
            found.iter().filter(|found| *found != file && (book_files.is_folder(found) || is_rule_file(found.path())));
        let names = usable.filter_map(|found| found.path().file_name()?.to_str());
        names.map(|name| Completion::new(name, Category::File, "")).collect()
    }
}
