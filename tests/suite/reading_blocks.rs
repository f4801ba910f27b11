//! The block after `from "…"`, and what is said of the cells that need one.

use itertools::Itertools;
use rules::{Code, Diagnostic, Loader, MemoryFiles, Rulebook};

fn load(book: &str, rows: &str) -> Rulebook {
    Loader::new(&MemoryFiles::new().with("game.rules", book).with("rows.csv", rows)).load("game.rules").unwrap()
}

#[track_caller]
fn value(rulebook: &Rulebook, formula: &str) -> String {
    rulebook.blank_character().get(formula).unwrap_or_else(|error| panic!("{error}")).to_string()
}

/// The value of a formula in a book that must have no diagnostic.
#[track_caller]
fn clean_value(book: &str, rows: &str, formula: &str) -> String {
    let rulebook = load(book, rows);
    assert!(rulebook.diagnostics().is_empty(), "{}", rulebook.diagnostics().iter().join("\n"));
    value(&rulebook, formula)
}

#[track_caller]
fn only(rulebook: &Rulebook) -> &Diagnostic {
    let [only] = rulebook.diagnostics() else { panic!("{book}", book = rulebook.diagnostics().iter().join("\n")) };
    only
}

/// The book with the block that a help shows, as it is drawn, in the place of `from "rows.csv"`.
#[track_caller]
fn pasted(book: &str, diagnostic: &Diagnostic) -> String {
    let drawn = diagnostic.to_string();
    let offered = &drawn[drawn.rfind("from \"rows.csv\" {").unwrap_or_else(|| panic!("{drawn}"))..];
    let is_closed = |end: &usize| offered[..=*end].matches('{').count() == offered[..=*end].matches('}').count();
    let end = offered.match_indices('}').map(|(at, _)| at).find(is_closed).unwrap();
    book.replace("from \"rows.csv\"", &offered[..=end])
}

fn entries(fields: &str, block: &str) -> String {
    format!("kind item {{ {fields} }}\nentries item from \"rows.csv\"{block}\n")
}

const TABLE: &str = "table t from \"rows.csv\"\n";

#[test]
fn a_doubtful_cell_keeps_its_value_and_the_offered_block_gives_the_other() {
    let cases = [
        (entries("x: [Text]", ""), "Name,X\nA,a; b", "count(A.x)", "1", "2"),
        (entries("x: [Int]", ""), "Name,X\nA,6/1", "A.x", "[6]", "[6, 1]"),
        (entries("x: Int", ""), "Name;X\nA;2,000", "A.x", "2000", "2"),
        (
            entries("x: Number; y: Number", ""),
            "Name,X,Y\nA,\"1,125\",1.200",
            "[A.x, A.y]",
            "[1125, 6/5]",
            "[9/8, 1200]",
        ),
        (entries("x: Int = 1", ""), "Name|X\nA|2", "sum(i.x for i in all(item))", "1", "2"),
        (entries("x: [Int]", ""), "Name|X\nA|1;2", "count(all(item))", "0", "1"),
        (TABLE.into(), "Name;X\nA;1,125\nB;3", "t[\"A\"].x", "1125", "9/8"),
        (TABLE.into(), "Name,X\nA,40/20\nB,30", "t[\"A\"].x", "2", "[40, 20]"),
        (TABLE.into(), "Name,X\nA,1st\nB,2nd", "\"{t[\"B\"].x}\"", "2nd", "2"),
        (TABLE.into(), "Name,X\nA,+6/+1\nB,+7/+2", "\"{t[\"B\"].x}\" == \"+7/+2\"", "true", "false"),
    ];
    for (book, rows, formula, kept, meant) in cases {
        let rulebook = load(&book, rows);
        let warning = rulebook.diagnostics().iter().filter(|it| it.code == Code::Cell).exactly_one().expect(rows);
        assert!(rulebook.diagnostics().iter().all(|it| !it.is_error()), "{rows}");
        assert_eq!(value(&rulebook, formula), kept, "{rows}");
        assert_eq!(clean_value(&pasted(&book, warning), rows, formula), meant, "{rows}");
    }
}

#[test]
fn a_doubt_names_its_cause() {
    for (book, rows, cause) in [
        (
            entries("x: Int", ""),
            "Name,X\nA,40/20",
            "`40/20` looks like several numbers, but is read as one fraction, 2",
        ),
        (entries("x: Int", ""), "Name,X\n#REF!,1", "`#REF!` is a spreadsheet's error"),
        (entries("x: Text", ""), "Name,X\nA,4-Mar", "`4-Mar` looks like a date"),
        (TABLE.into(), "d6,Who\n2-Jan,Ogre\n4-Mar,Wolf", "`2-Jan` looks like a date (one of 2 such cells"),
        (TABLE.into(), "Rope,8 gp\nSilk,20 gp", "taken for the header"),
        (TABLE.into(), "1,Ogre\n2,Wolf", "taken for the header"),
        (TABLE.into(), "d100,Who\n01-99,Ogre\n00,Wolf", "`00` is read as 0"),
        (TABLE.into(), "Level|X\n1|2", "separated by `|`"),
    ] {
        let rulebook = load(&book, rows);
        let warning = only(&rulebook);
        assert!(!warning.is_error() && warning.code == Code::Cell && warning.message.contains(cause), "{warning}");
    }
}

#[test]
fn plain_tables_raise_no_doubt() {
    for (book, rows) in [
        (entries("x: Int; y: Number", ""), "Name,X,Y\nA,\"1,200\",1.125\nB,3,0.5"),
        (entries("x: Number", ""), "Name,X\nA,\"1,200\"\nB,3/2"),
        (entries("x: Int", ""), "Name;X\nA;2,000\nB;1,500,000"),
        (entries("x: Text", ""), "Name,X\nA,a; b|c\nB,1 May"),
        (entries("x: Number", " { x: Number }"), "Name,X\nA,2/4"),
        (TABLE.into(), "2d6,Who\n2-6,Ogre\n7-12,Wolf"),
        (TABLE.into(), "Level,1st,2nd\n1,2,0\n2,3,1"),
        (TABLE.into(), "d100,Who\n00,Ogre\n01-99,Wolf"),
    ] {
        assert_eq!(load(&book, rows).diagnostics(), [], "{rows}");
    }
}

#[test]
fn the_readings_of_a_block_hold_without_one_where_nothing_else_reads_a_cell() {
    for (book, rows, formula, expected) in [
        (entries("x: Int", ""), "Name,X\nA,3rd", "A.x", "3"),
        (entries("x: [Int]", ""), "Name,X\nA,+11/+6/+1\nB,\"1,200; 5\"", "A.x + B.x", "[11, 6, 1, 1200, 5]"),
        (entries("x: [item]", ""), "Name,X\nA,A; B\nB,", "count(A.x)", "2"),
        (entries("x: Int", ""), "| Name | X |\n|---|--:|\n| A | 2 |", "A.x", "2"),
        (TABLE.into(), "Level,X\n1st,4\n2nd-3rd,5\n4th+,-\n0,1", "[t[2].x, t[9].x]", "[5, none]"),
        (TABLE.into(), "d%,X\n01-50,1\n51-00,2", "t[100].x", "2"),
        (TABLE.into(), "Level,X\n1,+1\n2,+2\n6,+6/+1\n7,6/1", "t[1].x + t[7].x", "[1, 6, 1]"),
        (format!("{TABLE}y = t[1].x"), "Level|X\n1|2", "y", "2"),
        ("level = 1\ntable from \"rows.csv\"\ny = x".into(), "Level|X\n1|2", "y", "2"),
    ] {
        assert_eq!(clean_value(&book, rows, formula), expected, "{rows}");
    }
}

#[test]
fn each_line_of_a_block_is_obeyed() {
    let table = |block: &str| format!("table t from \"rows.csv\" {{ {block} }}");
    for (book, rows, formula, expected) in [
        (entries("x: Int", " { x from \"Y\" }"), "Name,X,Y,Z,\nA,1,2,3,note", "A.x", "2"),
        (entries("x: Int; y: Text", " { x from \"y\" { gp = 2 } }"), "Name,Y\nA,3 gp", "\"{A.x} {A.y}\"", "6 3 gp"),
        (entries("x: Text", " {}"), "X,Y\nBig Axe,1", "BigAxe.x", "Big Axe"),
        (entries("", " { label from \"Shown\" }"), "Name,Shown\nA,An A", "A.name", "An A"),
        (
            entries("x: Int = 7", " { x { \"n/a\" = none; in = 1/2 } }"),
            "Name,X\nA,N/A\nB,4 in.",
            "[A.x, B.x]",
            "[7, 2]",
        ),
        (entries("x: Bool", " { x { ja = 1; nein = 0 } }"), "Name,X\nA,Ja", "A.x", "true"),
        (entries("x: [Int]", " { x { ft = 1 } }"), "Name,X\nA,20/60 ft.", "A.x", "[20, 60]"),
        (entries("x: [Number]", " { decimal \",\" }"), "Name;X\nA;1,5, 2.000", "A.x", "[3/2, 2000]"),
        (entries("x: Int", " { columns \"X\", \"Name\" }"), "1,A\n2,B", "A.x + B.x", "3"),
        (entries("x: Int", " { x from \"Cost: gp\" }"), "Name,Cost: gp\nA,4", "A.x", "4"),
        (table("x: Int?; first from \"1st\""), "Level,X,1st,%\n1,,4,9", "[t[1].x, t[1].first]", "[none, 4]"),
        (table("level { Cantrip = 0 }"), "Level,X\nCantrip,1\n1st,2", "t[0].x", "1"),
        (table("decimal \",\""), "XP;X\n0-999;1\n1.000-1.999;2\n2.000+;3", "[t[1500].x, t[2000].x]", "[2, 3]"),
        (table(""), "d100,X\n01-99,1\n00,2", "t[100].x", "2"),
        (table("code: Text"), "Code,X\n1,5\n2,6", "t[\"2\"].x", "6"),
        ("grid g from \"rows.csv\" { g { lb = 2 } }".into(), ",1st,2nd\n1,3 lb,-", "[g[1, 1], g[1, 2]]", "[6, none]"),
        ("rank = 2\ntable from \"rows.csv\" { rank from \"Lvl\" }".into(), "Lvl,X\n1,5\n2,6", "x", "6"),
    ] {
        assert_eq!(clean_value(&book, rows, formula), expected, "{book}");
    }
}

#[test]
fn one_fault_in_a_column_is_one_message_with_a_count() {
    let rows = |row: fn(usize) -> String| format!("Name,X,Source\n{}", (0..500).map(row).join("\n"));
    for (book, rows, count) in [
        (entries("x: Int; source: Text", ""), rows(|n| format!("A{n},{n} gp,S")), 500),
        (entries("x: Int; source: Text", ""), rows(|n| format!("A{n},,S")), 500),
        (entries("x: item; source: Text", ""), rows(|n| format!("A{n},Nothing{n},S")), 500),
        (entries("x: Int; source: Text", ""), rows(|n| format!("A,1,S{n}")), 499),
        (entries("x: Int; source: Text", ""), rows(|_| ",1,S".into()), 500),
        (TABLE.into(), rows(|n| format!("A{n},{},S", if n % 2 == 0 { "" } else { "1" })), 250),
        (TABLE.into(), rows(|_| "A,1,S".into()), 499),
    ] {
        let rulebook = load(&book, &rows);
        let error = only(&rulebook);
        assert!(error.is_error() && error.message.contains(&format!("one of {count} such cells")), "{error}");
    }
}

#[test]
fn the_block_that_an_error_offers_gives_the_right_values() {
    for (book, rows, formula, expected) in [
        (entries("x: Int", ""), "Name,X\nA,3 sp\nB,2 gp\nC,4 cp\nD,Free", "[A.x, B.x, C.x, D.x]", "[30, 200, 4, 0]"),
        (entries("x: Int", ""), "Name,X\nA,1 lb.\nB,2 lbs", "[A.x, B.x]", "[1, 2]"),
        (
            entries("x: Int", ""),
            "Name,X\nA,1 minute\nB,2 hours\nC,1 day\nD,3 minutes\nE,2 days\nF,1 hour",
            "B.x",
            "120",
        ),
        (entries("x: Number", ""), "Name,X\nA,\"1,5\"", "A.x", "3/2"),
        (entries("source: Text", ""), "Name,Source\nA,One\nA,Two", "ATwo.source", "Two"),
        (TABLE.into(), "Level,1st\n1,\n2,3", "t[2].column_2", "3"),
        (TABLE.into(), "Level,X,Y\n1,,d6\n2,3,", "\"{t[1].x} {t[1].y}\"", "none 1d6"),
        (TABLE.into(), "Level,X\n1,--\n2,3", "[t[1].x, t[2].x]", "[none, 3]"),
    ] {
        let rulebook = load(&book, rows);
        let (error, fix) = (only(&rulebook), only(&rulebook).fix.as_ref().unwrap());
        assert_eq!(clean_value(&pasted(&book, error), rows, formula), expected, "{error}");
        let fixed = format!("{}{}", book.trim_end(), fix.replacement);
        assert_eq!((fix.certain, clean_value(&fixed, rows, formula)), (false, expected.into()));
    }
}

#[test]
fn entries_without_a_header_are_offered_one() {
    let (book, rows) = (entries("x: Int", ""), "Rope,8\nSilk,20");
    assert_eq!(clean_value(&pasted(&book, only(&load(&book, rows))), rows, "Rope.x + Silk.x"), "28");
}

#[test]
fn a_rate_that_nothing_tells_is_left_blank() {
    for (block, rows, offered) in [
        ("", "Name,X\nA,3 shells\nB,2 pearls", "x { shells = …; pearls = … }"),
        ("", "Name,X\nA,3 sp\nB,2", "x { sp = … }"),
        ("", "Name,X\nA,3 gp\nB,2 lb", "x { gp = …; lb = … }"),
        (" { x { gp = 1 } }", "Name,X\nA,3 gp\nB,20 sp", "sp = 1/10"),
    ] {
        let rulebook = load(&entries("x: Int", block), rows);
        let error = only(&rulebook);
        assert!(error.help.as_ref().unwrap().contains(offered) && error.fix.is_none(), "{error}");
    }
}

#[test]
fn a_file_that_is_no_table_is_called_what_it_is() {
    for (rows, kind) in [
        ("[\n  {\"name\": \"A\", \"x\": 1},\n  {\"name\": \"B\", \"x\": 2}\n]\n", "a JSON file"),
        ("{\"name\": \"A\", \"x\": 1}", "a JSON file"),
        ("<!DOCTYPE html>\n<html><body>a, b</body></html>", "a web page"),
    ] {
        for block in ["", " {}"] {
            let rulebook = load(&entries("x: Int", block), rows);
            let found = rulebook.diagnostics().iter().map(|it| (it.code, it.message.clone())).collect_vec();
            assert_eq!(found, [(Code::File, format!("\"rows.csv\" is {kind}, not a table"))]);
        }
    }
}

#[test]
fn each_mistake_in_a_block_gets_one_message() {
    let rows = "Name,Cost,Weight,Note,Note\nAxe,2 gp,\u{ad}4,a,b";
    let blocks = [
        "prise from \"Cost\"",
        "price from \"Cots\"",
        "price from \"Note\"",
        "price from \"Cost\", \"Weight\"",
        "price from \"Weight\"",
        "price from Cost",
        "price = \"Cost\"",
        "\"Cost\" { gp = 1 }",
        "price",
        "price { gp = 1 }",
        "price from \"Cost\": Int",
        "price: Text? from \"Name\"",
        "price from \"Cost\" { gp = 1, sp = 2 }",
        "price from \"Cost\" { gp = … }",
        "price from \"Cost\" { gp = 10 sp }",
        "price from \"Cost\" { gp = 1/0 }",
        "price from \"Cost\" { gold piece = 1 }",
        "price from \"Cost\" { gp = 1; GP = 2 }",
        "price from \"Cost\"; price from \"Weight\"",
        "title from \"Cost\" { gp = 1 }",
        "gp = 100",
        "name: Text",
        "decimal \";\"",
        "decimal ,",
        "sheet \"Axes\"",
        "page \"Axes\"",
        "columns \"A\", \"B\", \"C\", \"D\", \"E\", \"F\"",
        "\n  | Club | 1 |\n",
    ];
    let drawn = blocks.map(|block| {
        let rulebook = load(&entries("price: Int?; title: Text?", &format!(" {{ {block} }}")), rows);
        rulebook.diagnostics().iter().join("\n")
    });
    insta::assert_snapshot!(drawn.join("\n\n"));
}

#[test]
fn a_block_is_formatted() {
    let text = "table t from\"a.csv\"{columns\"A\",\"B\";price:Int?from \"B\"{gp=-1;in=1 / 12}\nx{\n\"a b\"=none}}";
    let formatted = "table t from \"a.csv\" { columns \"A\", \"B\"; price: Int? from \"B\" { gp = -1; in = 1/12 }\n  x {\n    \"a b\" = none } }\n";
    assert_eq!(rules::format("game.rules", text).unwrap(), formatted);
}
