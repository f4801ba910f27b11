//! `.xlsx` and `.ods` files. Those that other programs wrote are in `tests/frozen/reading`.

use std::io::{Cursor, Write};

use rules::{Code, Diagnostic, Loader, MemoryFiles};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::Project;

fn packed(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An `.xlsx` file whose page "Gear" has these cells, each by its address: a number, `=` and a formula, or a text.
pub fn xlsx(cells: &[(&str, &str)]) -> Vec<u8> {
    let cell = |(address, value): &(&str, &str)| match value.strip_prefix('=') {
        Some(formula) => format!(r#"<c r="{address}"><f>{formula}</f></c>"#),
        None if value.parse::<f64>().is_ok() => format!(r#"<c r="{address}"><v>{value}</v></c>"#),
        None => format!(r#"<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>"#),
    };
    let link = |kind, target| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let cells: String = cells.iter().map(cell).collect();
    packed(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="Gear" r:id="a"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/a.xml")),
        ("xl/worksheets/a.xml", &format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>")),
    ])
}

/// An `.ods` file of one row and one cell, each repeated so many times.
fn repeated_ods(rows: usize, columns: usize, text: &str) -> Vec<u8> {
    let content = format!(
        r#"<table:table table:name="Gear"><table:table-row table:number-rows-repeated="{rows}"><table:table-cell
        table:number-columns-repeated="{columns}" office:value-type="string">{text}</table:table-cell></table:table-row></table:table>"#
    );
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    packed(&[("mimetype", kind), ("META-INF/manifest.xml", "<manifest/>"), ("content.xml", &content)])
}

fn book(path: &str, block: &str) -> String {
    format!("kind item {{ price: Number }}\nentries item from \"{path}\" {block}")
}

#[track_caller]
fn only_diagnostic(book: &str, path: &str, bytes: Vec<u8>) -> Diagnostic {
    let rulebook =
        Loader::new(&MemoryFiles::new().with("game.rules", book).with(path, bytes)).load("game.rules").unwrap();
    let [only] = rulebook.diagnostics() else { panic!("{:#?}", rulebook.diagnostics()) };
    only.clone()
}

#[test]
fn a_message_names_the_page_and_the_cell() {
    let said = |block, cells: &[(&str, &str)]| {
        let bytes = xlsx(&[&[("B3", "Name"), ("C3", "Price"), ("B4", "Axe")], cells].concat());
        only_diagnostic(&book("gear.xlsx", block), "gear.xlsx", bytes).to_string()
    };
    let drawn = [
        said("", &[("C4", "2 gp")]),
        said("", &[("C4", "=1+1")]),
        said("", &[]),
        said("", &[("C4", "1"), ("D3", "Colour")]),
        said("{ page \"Gaer\" }", &[]),
    ];
    insta::assert_snapshot!(drawn.join("\n\n"));
}

#[test]
fn a_number_is_exact_whatever_the_decimal_mark_of_the_texts() {
    let cells = [("A1", "Name"), ("B1", "Price"), ("A2", "A"), ("B2", "1.125"), ("A3", "B"), ("B3", "1,125")];
    let files =
        MemoryFiles::new().with("game.rules", book("gear.xlsx", "{ decimal \",\" }")).with("gear.xlsx", xlsx(&cells));
    let rulebook = Loader::new(&files).load("game.rules").unwrap();
    assert_eq!(rulebook.blank_character().get("[A.price, B.price]").unwrap().to_string(), "[9/8, 9/8]");
}

#[test]
fn a_workbook_that_stands_for_too_much_meets_a_limit() {
    let bomb = packed(&[("xl/sharedStrings.xml", &" ".repeat(65 << 20))]);
    // The same file, stating in both of its headers that it unpacks to a single byte.
    let mut lying = bomb.clone();
    for at in (0..bomb.len() - 4).filter(|at| bomb[*at..at + 4] == (65_u32 << 20).to_le_bytes()) {
        lying[at..at + 4].copy_from_slice(&1_u32.to_le_bytes());
    }
    let refusal = only_diagnostic(&book("a.xlsx", ""), "a.xlsx", lying);
    assert!(refusal.is_error() && refusal.place.file() == "game.rules", "{refusal}");
    for (path, bytes, limit) in [
        ("a.xlsx", bomb, "64 MB for an unpacked workbook"),
        ("a.xlsx", xlsx(&[("A1", "Name"), ("XFD1048576", "1")]), "2 million cells"),
        ("a.ods", repeated_ods(1_000_000, 90, "a"), "2 million cells"),
        ("a.ods", repeated_ods(1_000, 1_000, &"a".repeat(1_000)), "64 MB"),
        ("a.ods", repeated_ods(1_000, 100, r#"<text:s text:c="30000"/>"#), "64 MB"),
    ] {
        assert!(bytes.len() < 1 << 20);
        let refusal = only_diagnostic(&book(path, ""), path, bytes);
        assert!(refusal.code == Code::Limit && refusal.message.contains(limit), "{refusal}");
    }
}

#[test]
fn a_file_that_is_not_what_its_name_says_is_refused() {
    let whole = xlsx(&[("A1", "Name")]);
    for (path, bytes, message) in [
        ("a.xlsx", b"Name,Price\nAxe,1".to_vec(), "\"a.xlsx\" cannot be read as a workbook"),
        ("a.xlsx", whole[..whole.len() / 2].to_vec(), "\"a.xlsx\" cannot be read as a workbook"),
        ("a.csv", whole, "\"a.csv\" is a packed file, not a table"),
        ("a.xls", Vec::new(), "\"a.xls\" is a kind of workbook that cannot be read"),
    ] {
        assert_eq!(only_diagnostic(&book(path, ""), path, bytes).message, message);
    }
}

#[test]
fn no_fix_is_written_into_a_workbook() {
    let bytes = xlsx(&[("A1", "rank"), ("B1", "X"), ("A2", "1"), ("B2", "2")]);
    let project = Project::new().file("game.rules", "Rank = 1\ntable from \"a.xlsx\"\n").file("a.xlsx", &bytes);
    assert_eq!(project.run(&["check", "--fix", "game.rules"]).status, 1);
    assert_eq!(std::fs::read(project.path().join("a.xlsx")).unwrap(), bytes);
}
