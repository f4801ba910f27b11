//! Any workbook can be read, or is refused.
//!
//! Changed bytes in an archive mostly fail its checksums, so the target packs the parts itself. The first byte picks the
//! book and the format. For `.xlsx`, `~` stands between the cells, the shared texts and the styles. A case that starts
//! with `PK` is a whole file.

#![no_main]

mod support;
mod tables;

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

fn packed(parts: &[(&str, &[&[u8]])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, pieces) in parts {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        archive.write_all(&pieces.concat()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn xlsx(parts: &[u8]) -> Vec<u8> {
    let link = |kind, target| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let mut parts = parts.splitn(3, |byte| *byte == b'~');
    let [cells, texts, styles] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    packed(&[
        ("_rels/.rels", &[link("officeDocument", "xl/workbook.xml").as_bytes()]),
        ("xl/workbook.xml", &[br#"<workbook><sheets><sheet name="Gear" r:id="a"/></sheets></workbook>"#]),
        ("xl/_rels/workbook.xml.rels", &[link("worksheet", "worksheets/a.xml").as_bytes()]),
        ("xl/worksheets/a.xml", &[b"<worksheet><sheetData>", cells, b"</sheetData></worksheet>"]),
        ("xl/sharedStrings.xml", &[b"<sst>", texts, b"</sst>"]),
        ("xl/styles.xml", &[b"<styleSheet>", styles, b"</styleSheet>"]),
    ])
}

fn ods(rows: &[u8]) -> Vec<u8> {
    packed(&[
        ("mimetype", &[b"application/vnd.oasis.opendocument.spreadsheet"]),
        ("META-INF/manifest.xml", &[b"<manifest/>"]),
        ("content.xml", &[br#"<table:table table:name="Gear">"#, rows, b"</table:table>"]),
    ])
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match bytes {
        [b'P', b'K', ..] => tables::read(1, "rows.xlsx", "", bytes.to_vec()),
        [book, parts @ ..] if book & 4 == 0 => tables::read(*book, "rows.xlsx", "", xlsx(parts)),
        [book, rows @ ..] => tables::read(*book, "rows.ods", "{}", ods(rows)),
        [] => {}
    }
});
