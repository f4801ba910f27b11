//! Recognizes files that are no tables.

use crate::{
    diagnostic::{Code, Problem},
    source::Span,
};

/// A kind of file that is named where a table should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ForeignFormat {
    Json,
    WebPage,
    Xml,
    Pdf,
    /// A zip archive, as workbooks and other documents are.
    Archive,
}

impl ForeignFormat {
    /// The kind of file that has these bytes, unless it may be CSV.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
        let starts_with =
            |start: &str| bytes.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()));
        Some(match bytes {
            [b'{', inside @ .., b'}'] if matches!(inside.trim_ascii(), [] | [b'"', ..]) => Self::Json,
            [b'[', inside @ .., b']'] if matches!(inside.trim_ascii(), [] | [b'{' | b'[' | b'"', ..]) => Self::Json,
            [b'P', b'K', 3, 4, ..] => Self::Archive,
            _ if starts_with("%PDF-") => Self::Pdf,
            _ if ["<!doctype html", "<html", "<table"].into_iter().any(starts_with) => Self::WebPage,
            _ if starts_with("<?xml") => Self::Xml,
            _ => return None,
        })
    }

    /// The error that the file with this path is of this kind.
    pub fn problem(self, path: &str, span: Span) -> Problem {
        let convert =
            "Bring its rows into a spreadsheet, save that as \"CSV UTF-8\" or `.xlsx`, and name that file here.";
        let (kind, help) = match self {
            Self::Json => ("a JSON file", convert),
            Self::Xml => ("an XML file", convert),
            Self::Pdf => ("a PDF file", convert),
            Self::WebPage => (
                "a web page",
                "If the table is shown on a site, download the file itself, or paste its rows into a spreadsheet.",
            ),
            Self::Archive => ("a packed file", "If it is a workbook, its name must end in `.xlsx` or `.ods`."),
        };
        Problem::error(Code::File, span, format!("\"{path}\" is {kind}, not a table")).help(help)
    }
}
