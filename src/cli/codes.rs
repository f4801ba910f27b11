//! `rules check --explain`: a page for each kind of mistake.

use itertools::Itertools;
use serde::Serialize;

use super::{Format, Status, output, view::style};
use crate::{Code, diagnostic::Problem, order::Ordered, source::Sources, suggest};

/// The pages, each under `## code`: paragraphs, then fenced examples under `Wrong:` and `Mended:`.
const PAGES: &str = include_str!("../diagnostic/codes.md");

#[derive(Serialize)]
struct Page {
    code: Code,
    /// The page in Markdown.
    text: &'static str,
}

/// Prints the page of the code with this name. The name may be pasted with its brackets, as in `error[loop]`.
pub(super) fn explain(written: &str, format: Format) -> Status {
    let name = written.split_once('[').map_or(written, |(_, rest)| rest).trim_end_matches([']', ':']);
    let name = name.to_lowercase().replace(['_', ' '], "-");
    let Some(page) = Code::ALL.iter().find(|code| code.name() == name).and_then(|code| page(*code)) else {
        let names = || Code::ALL.iter().map(|code| code.name());
        let meant = suggest::nearest(&name, names()).or_else(|| names().find(|known| known.ends_with(&name)));
        let help = match meant.filter(|_| !name.is_empty()) {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None => format!("The codes are {}.", names().ordered().join(", ")),
        };
        let (sources, span) = Sources::of_typed("--explain", written);
        let problem = Problem::error(Code::UnknownName, span, format!("There is no code `{written}`")).help(help);
        output::report(&[problem.locate(&sources)], format == Format::Json);
        return Status::WrongUsage;
    };
    match format {
        Format::Json => output::print_json(&page),
        Format::Text => output::print(&laid_out(&page)),
    }
    Status::Fine
}

fn page(code: Code) -> Option<Page> {
    let mut pages = PAGES.split("## ").filter_map(|page| page.split_once('\n'));
    pages.find(|(title, _)| title.trim() == code.name()).map(|(_, text)| Page { code, text: text.trim() })
}

fn laid_out(page: &Page) -> String {
    let mut blocks = vec![style::title(page.code.name())];
    let text = page.text.lines().join("\n");
    for (position, part) in text.split("```").enumerate() {
        match part.split_once('\n').filter(|_| position % 2 == 1) {
            Some((tag, example)) => {
                let file = tag.split_once("file=").map(|(_, name)| style::faint(&format!("  In {name}:")) + "\n");
                blocks.push(file.unwrap_or_default() + textwrap::indent(example, "    ").trim_end());
            }
            None => blocks.extend(part.split("\n\n").map(str::trim).filter(|text| !text.is_empty()).map(paragraph)),
        }
    }
    blocks.join("\n\n")
}

fn paragraph(text: &str) -> String {
    match text {
        "Wrong:" => style::bad(text),
        "Mended:" => style::good(text),
        _ => textwrap::fill(&text.replace('\n', " "), output::width()),
    }
}
