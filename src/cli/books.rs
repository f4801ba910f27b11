//! `rules books`

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::{
    Format, Status, fresh, output,
    refusal::refusal,
    view::{style, table},
};
use crate::{BundledBook, BundledPart, bundled_books, suggest};

/// List the bundled books, or one book's optional rules and examples
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rules books\n  rules books gamma\n  rules books gamma --export my_gamma")]
pub(super) struct Books {
    /// A bundled book
    name: Option<String>,
    /// Copy the book's source files into this folder; nothing is overwritten
    #[arg(long, value_name = "DIR", requires = "name")]
    export: Option<PathBuf>,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Books {
    pub fn run(self) -> Status {
        let (books, json) = (bundled_books(), self.format == Format::Json);
        let Some(name) = &self.name else {
            let list = || listing(books.iter().map(|book| &book.book), true);
            if json {
                output::print_json(&json!({ "books": books }))
            } else {
                output::print(&list())
            }
            return Status::Fine;
        };
        let Some(book) = books.iter().find(|book| book.book.name == *name) else {
            let names = books.iter().map(|book| book.book.name.as_str()).collect_vec();
            let help = suggest::nearest(name, names.iter().copied()).map(|meant| format!("Did you mean `{meant}`?"));
            let help = help.unwrap_or_else(|| suggest::there_are(&names));
            return output::fail(&refusal(name, format!("There is no bundled book `{name}`"), &help), json);
        };
        if let Some(folder) = &self.export {
            return export(book, folder, json);
        }
        if json {
            output::print_json(book)
        } else {
            output::print(&details(book))
        }
        Status::Fine
    }
}

fn export(book: &BundledBook, folder: &Path, json: bool) -> Status {
    let files = book.files().into_iter().map(|(path, contents)| (folder.join(path), contents)).collect_vec();
    if let Err(error) = fresh::write_all(&files) {
        return output::fail(&error, json);
    }
    if json {
        output::print_json(&json!({ "files": files.iter().map(|(path, _)| path.to_string_lossy()).collect_vec() }));
    } else {
        let count = crate::words::counted(files.len() as u64, "file", "files");
        output::print(&format!("Wrote {count} to {}", crate::text::printable(&folder.to_string_lossy())));
    }
    Status::Fine
}

fn details(book: &BundledBook) -> String {
    let BundledPart { name, label, description } = &book.book;
    let mut blocks = vec![format!(
        "{}\n{}",
        style::title(label),
        textwrap::fill(description.as_deref().unwrap_or_default(), output::width())
    )];
    if !book.options.is_empty() {
        blocks.push(format!(
            "{} {}\n{}",
            style::heading("Optional rules"),
            style::faint("(`use` one, or try it with --with)"),
            listing(book.options.iter(), false)
        ));
    }
    if let Some(first) = book.examples.first() {
        let hint = style::faint(&format!("(rules sheet {name} --character {})", first.name));
        blocks.push(format!("{} {hint}\n{}", style::heading("Examples"), listing(book.examples.iter(), false)));
    }
    blocks.join("\n\n")
}

fn listing<'a>(parts: impl Iterator<Item = &'a BundledPart>, with_label: bool) -> String {
    let row = |part: &BundledPart| {
        let words = match (&part.description, with_label) {
            (Some(description), true) => format!("{}. {description}", part.label),
            (description, _) => description.clone().unwrap_or_else(|| part.label.clone()),
        };
        vec![part.name.clone(), words]
    };
    table::lay_out(None, &parts.map(row).collect_vec(), output::width()).join("\n")
}
