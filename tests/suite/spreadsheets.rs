//! CSV files as spreadsheets and people save them.

use rules::{Loader, MemoryFiles};

const ITEMS: &str = r#"kind size = Small | Large
kind item { price: Int; weight: Number; damage: Dice?; two_handed: Bool; fits: [size] }
entries item from "rows.csv"
result = join(["{i}/{i.price}/{i.weight}/{i.damage}/{i.two_handed}/{count(i.fits)}" for i in all(item)], "; ")"#;

/// The book's `result`, or else its diagnostics.
fn result(book: &str, rows: impl Into<Vec<u8>>) -> String {
    let files = MemoryFiles::new().with("game.rules", book).with("rows.csv", rows);
    let rulebook = Loader::new(&files).load("game.rules").unwrap();
    match rulebook.diagnostics() {
        [] => rulebook.blank_character().get("result").unwrap().to_string(),
        found => found.iter().map(|it| format!("{}: {}", it.place, it.message)).collect::<Vec<_>>().join("\n"),
    }
}

#[test]
fn every_way_of_saving_gives_the_same_entries() {
    for rows in [
        "name,price,weight,damage,two_handed,fits\nGreat Axe,1200,2.5,1d12+1,true,\"Small,Large\"\n斧 Épée,-2,1,,false,",
        "\u{feff}Weapons,,,,,\r\n,,,,,\r\nNAME,Price,Weight,Damage,Two-Handed,Fits\r\n\
         Great Axe,\"1,200\",2½,1D12 + 1,yes,\"small, large\"\r\n\r\n斧 Épée,−2,+1,—,No,-\r\n",
        "Price;Name;Weight;Damage;Two handed;Fits\r1 200;Great Axe;2,5;1d12+1;WAHR;Small, Large\r-2;斧 Épée;1,0;;FALSCH;",
        "Name\tPrice\tWeight\tDamage\tTwo Handed\tFits\nGreat Axe\t1,200\t250%\t1d12+1\tTRUE\tSmall, Large\n斧 Épée\t-2\t1\t\tFALSE",
    ] {
        assert_eq!(result(ITEMS, rows), "Great Axe/1200/5/2/1d12 + 1/true/2; 斧 Épée/-2/1/none/false/0", "{rows}");
    }
}

#[test]
fn a_comma_marks_decimals_only_between_semicolons_and_beyond_doubt() {
    let book = |ty| format!("kind item {{ x: {ty} }}\nentries item from \"rows.csv\"\nresult = A.x");
    let read = |ty, separator, cell| result(&book(ty), format!("Name{separator}X\nA{separator}\"{cell}\""));
    let clear = ["1,5", "-0,125", "1.234,75", "1234,500"].map(|cell| read("Number", ';', cell));
    assert_eq!(clear, ["3/2", "-1/8", "4939/4", "2469/2"]);
    assert_eq!(read("[Int]", ',', "1,5, 200"), "[1, 5, 200]");
    for (ty, separator, cell) in [
        ("Number", ';', "1,500"),
        ("Number", ',', "1,5"),
        ("Number", '\t', "1,5"),
        ("Int", ';', "1,5"),
        ("[Int]", ',', "1,000"),
        ("[Number]", ';', "1,5"),
    ] {
        let said = read(ty, separator, cell);
        assert!(said.starts_with(&format!("rows.csv:2: In row 2, column 2, `{cell}` ")), "{said}");
    }
}

#[test]
fn tables_and_grids_find_their_types() {
    let table = "table xp from \"rows.csv\"\nresult = \"{xp[4].total + 1} {xp[9].rate * 2} {xp[1].title}\"";
    assert_eq!(
        result(table, "Level;Total;Rate;Title\n1-2;0;0,5;Novice\n3–4;1 000;1;Adept\n5+;3000;1,25;Hero"),
        "1001 5/2 Novice"
    );
    let grid = "grid load from \"rows.csv\"\nresult = load[2, 7] + load[1, 1]";
    assert_eq!(result(grid, "Loads\n\n,1..5,6+\n1,-5,20\n2,15,\"2,500\"\n"), "2495");
}

#[test]
fn another_encoding_is_refused_with_how_to_save() {
    let files = MemoryFiles::new().with("game.rules", ITEMS).with("rows.csv", b"Name,Price\n\xc9p\xe9e,2".to_vec());
    let rulebook = Loader::new(&files).load("game.rules").unwrap();
    let [only] = rulebook.diagnostics() else { panic!("{:?}", rulebook.diagnostics()) };
    assert_eq!(only.place.to_string(), "rows.csv:2");
    assert!(only.help.as_ref().unwrap().contains("save as \"CSV UTF-8\""));
}
