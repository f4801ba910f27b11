use itertools::Itertools;
use proptest::{prelude::*, test_runner::RngSeed};

use super::{
    cell::{read_bool, split_list},
    *,
};

const FIELDS: &[&str] = &["level", "mp_cost"];

fn read_csv(text: &str, expected: &[&str]) -> Result<Spreadsheet, Problem> {
    read(FileId(0), text, &Request { expected, ..Request::default() })
}

/// Reads a cell of a file with this separator and no block.
fn in_file<T>(separator: u8, read: impl FnOnce(CellStyle) -> T) -> T {
    let notation = if separator == b';' { Notation::BetweenSemicolons } else { Notation::Unstated };
    read(CellStyle { notation, words: &Words::default(), has_block_readings: false })
}

fn read_int(text: &str, separator: u8) -> Result<i64, Unreadable> {
    in_file(separator, |style| style.int(text))
}

fn read_number(text: &str, separator: u8) -> Result<Number, Unreadable> {
    in_file(separator, |style| style.number(text))
}

/// The table with `|` between its cells and ` / ` between its rows.
fn table(text: &str, expected: &[&str]) -> String {
    let sheet = read_csv(text, expected).unwrap_or_else(|problem| panic!("{text:?}: {}", problem.message));
    [&sheet.header].into_iter().chain(&sheet.rows).map(|row| row.iter().map(|cell| &cell.text).join("|")).join(" / ")
}

/// The message, and the text from its place on.
fn refusal<'a>(text: &'a str, expected: &[&str]) -> (String, &'a str) {
    let problem = read_csv(text, expected).unwrap_err();
    assert_eq!(problem.code, Code::Cell);
    (problem.message, &text[problem.span.start as usize..])
}

#[test]
fn every_way_to_save_a_table_reads_alike() {
    for text in [
        "name,level\nFire,1\nIce,2\n",
        "name,level\nFire,1\nIce,2",
        "\u{feff}name;level\r\nFire;1\r\nIce;2\r\n",
        "name\tlevel\rFire\t1\rIce\t2\r",
        "sep=|\r\nname|level\r\nFire|1\r\nIce|2",
        "\u{feff}\"sep=;\"\nname;level\nFire;1\nIce;2",
        "\"name\",\"level\"\n\"Fire\",\"1\"\n\"Ice\",\"2\"",
        " name , level\u{a0}\n\u{a0}Fire, \"1\" \n\" Ice \",2",
        "\n\nname,level,,\n,,,\nFire,1,,\n  \nIce,2,,\n,,,\n",
        ",,\n,name,level\n,Fire,1\n,Ice,2",
        "name,,level\nFire,,1\nIce,,2",
        "Spells\nname,level\nFire,1\nIce,2",
        "Spells,\nSecond printing,\n,\nname,level\nFire,1\nIce,2",
        "Spells, black, of the first circle\nname;level\nFire;1\nIce;2",
        "```csv\nname,level\nFire,1\nIce,2\n```\n",
        "Level\nname,level\nFire,1\nIce,2",
        "name,level\nFire,1\nName,Level\nIce,2",
    ] {
        assert_eq!(table(text, FIELDS), "name|level / Fire|1 / Ice|2", "{text:?}");
        assert_eq!(table(text, &[]), "name|level / Fire|1 / Ice|2", "{text:?}");
    }
}

#[test]
fn the_header_is_found_by_its_fields() {
    assert_eq!(table("Spells,revised,2026\nSpell,MP Cost,Level\nFire,4", FIELDS), "Spell|MP Cost|Level / Fire|4|");
    assert_eq!(table("Spells\nname\nFire\nIce; or Frost", FIELDS), "name / Fire / Ice; or Frost");
    assert_eq!(table("Spell,Rank\nLevel,3", FIELDS), "Spell|Rank / Level|3");
    assert_eq!(table("Spell\nFire\nLevel\nIce", FIELDS), "Spell / Fire / Level / Ice");
    assert_eq!(["MP Cost", "mp_cost", "MP-cost "].map(column_key), ["mpcost"; 3]);
    assert_eq!(column_key("Dégâts"), column_key("DÉGÂTS"));
}

#[test]
fn a_row_of_totals_is_not_taken_for_an_entry() {
    let totals = ("Row 4 looks like a row of totals".to_owned(), "Total,3");
    assert_eq!(refusal("name,level\nFire,1\nIce,2\nTotal,3", FIELDS), totals);
    assert_eq!(
        table("name,cover\nHalf\u{a0}way,2\nMost,5\nTotal,10", &[]),
        "name|cover / Half way|2 / Most|5 / Total|10"
    );
}

#[test]
fn an_accountants_minus_is_not_guessed() {
    for text in ["(2)", "2-"] {
        assert_eq!(read_int(text, b',').unwrap_err().advice(), "Write `-2` or `2`, whichever you mean.");
    }
}

#[test]
fn a_grid_may_leave_its_corner_empty() {
    assert_eq!(table("Handling,,\n,light,heavy\n1,a,b", &[]), "|light|heavy / 1|a|b");
    assert_eq!(table(",light\n1,a\n2,b", &[]), "|light / 1|a / 2|b");
    assert_eq!(table("\tlight\theavy\n\n1\ta\tb", &[]), "|light|heavy / 1|a|b");
}

#[test]
fn other_separators_are_text() {
    assert_eq!(table("level;xp\n1;1,200\n2;2,400", &[]), "level|xp / 1|1,200 / 2|2,400");
    assert_eq!(table("level,note\n1,a;b;c\n2,d;e;f", &[]), "level|note / 1|a;b;c / 2|d;e;f");
    assert_eq!(table("level;cost, in gil\n1;1,200", &[]), "level|cost, in gil / 1|1,200");
    assert_eq!(table("a,b\n6\" nail,\"Big\" Sword", &[]), "a|b / 6\" nail|\"Big\" Sword");
}

#[test]
fn a_cell_knows_its_place() {
    let text = "Épées\r\n\r\nname,level\r\n\"Two\r\n\"\"lines\"\", é\",1\r\n\r\nIce,  2 ";
    let sheet = read_csv(text, FIELDS).unwrap();
    let places = sheet.rows.iter().flatten().map(|cell| (&*cell.text, &text[cell.span.range()], cell.row, cell.column));
    assert_eq!(
        places.collect_vec(),
        [
            ("Two\n\"lines\", é", "Two\r\n\"\"lines\"\", é", 4, 1),
            ("1", "1", 4, 2),
            ("Ice", "Ice", 6, 1),
            ("2", "2", 6, 2)
        ]
    );
}

#[test]
fn a_broken_table_is_an_error_at_its_place() {
    let too_long = "Row 2 has more cells than the header has names".to_owned();
    assert_eq!(refusal("name,level\nFire,1,200", FIELDS), (too_long.clone(), "200"));
    assert_eq!(refusal("level,xp\n1,1,000\n2,3,000", &[]), (too_long.clone(), "000\n2,3,000"));
    assert_eq!(refusal("name\nFire, greater", FIELDS), (too_long, "greater"));
    let unclosed = "The quote that opens the cell in row 2, column 1 is never closed".to_owned();
    assert_eq!(refusal("name,level\n\"Fire,1\nIce,2", FIELDS), (unclosed.clone(), "\"Fire,1\nIce,2"));
    assert_eq!(refusal("name,level\n\"Fire,1\n\"Ice\",2", FIELDS), (unclosed, "\"Fire,1\n\"Ice\",2"));
    assert_eq!(refusal("\u{feff},,\n", FIELDS).0, "This file has no table in it");
}

#[test]
fn a_wide_header_cannot_blow_up_short_rows() {
    let text = format!("name{}\n{}", ",a".repeat(5_000), "b\n".repeat(5_000));
    assert_eq!(read_csv(&text, FIELDS).unwrap_err().code, Code::Limit);
}

#[test]
fn whole_numbers() {
    for separator in *b",;\t" {
        for text in ["1200", "1,200", "1 200", "1\u{a0}200", "1\u{202f}200", "1'200", "1_200", "+1200", "1,200.00"] {
            assert_eq!(read_int(text, separator), Ok(1200), "{text}");
        }
        for (text, whole) in [("−2", -2), ("– 2", -2), ("3.0", 3), ("007", 7), ("0.000", 0), ("1.200.000", 1_200_000)]
        {
            assert_eq!(read_int(text, separator), Ok(whole), "{text}");
        }
    }
}

#[test]
fn fractions() {
    for (text, separator, number) in [
        ("25%", b',', "1/4"),
        ("12.5 %", b',', "1/8"),
        ("1/2", b',', "1/2"),
        ("-1 1/2", b',', "-3/2"),
        ("1½", b',', "3/2"),
        ("2.5E+00", b',', "5/2"),
        ("1E-05", b',', "1/100000"),
        ("２．５", b',', "5/2"),
        (".5", b',', "1/2"),
        ("1.200", b',', "6/5"),
        ("1,200", b',', "1200"),
        ("0.125", b';', "1/8"),
        ("1.1250", b';', "9/8"),
        ("1,200,000", b';', "1200000"),
        ("1,200.5", b';', "2401/2"),
    ] {
        assert_eq!(read_number(text, separator).map(|number| number.to_string()), Ok(number.to_owned()), "{text}");
    }
}

#[test]
fn what_is_no_number_is_refused_with_its_cause_and_cure() {
    let whole = [
        "2 gp",
        "1st",
        "$1,200",
        "1,5",
        "1.200,50",
        "1.200",
        "3.000",
        "2.5",
        "25%",
        "3-4",
        "4-Mar",
        "Jan-02",
        "3/4/2026",
        "2026-01-02 00:00:00",
        "04.03.2026",
        "#REF!",
        "1.2E+11",
        "=A1+1",
        "1/0",
        "1d6",
        "1 2",
        "many",
        "99999999999999999999",
    ];
    let whole = whole.map(|text| (text, read_int(text, b',').unwrap_err()));
    let doubtful = ["1,200", "1.125"].map(|text| (text, read_number(text, b';').unwrap_err()));
    let lines = whole.iter().chain(&doubtful).map(|(text, why)| format!("{}. {}", why.cause(text), why.advice()));
    insta::assert_snapshot!(lines.format("\n").to_string(), @r"
    `2 gp` has more in it than a number. Write a number in digits, such as `12`.
    `1st` has more in it than a number. Write a number in digits, such as `12`.
    `$1,200` has more in it than a number. Write a number in digits, such as `12`.
    `1,5` has a comma that does not separate thousands. Write decimals with a point: `1.5`. A cell holds one number.
    `1.200,50` has a comma that does not separate thousands. Write decimals with a point: `1200.50`. A cell holds one number.
    `1.200` could mean 1200 or 1.2. Write `1200` or `1.2`, whichever you mean.
    `3.000` could mean 3000 or 3. Write `3000` or `3`, whichever you mean.
    `2.5` is not a whole number. Round it, or make the field a `Number`.
    `25%` is a percentage, and this column holds whole numbers. Leave out the `%`, or make the field a `Number`.
    `3-4` is a range, not one number. Write one number, or give each end a column of its own.
    `4-Mar` looks like a date. Spreadsheets turn `3-4` and `1/2` into dates. Format the column as text and type the value again.
    `Jan-02` looks like a date. Spreadsheets turn `3-4` and `1/2` into dates. Format the column as text and type the value again.
    `3/4/2026` looks like a date. Spreadsheets turn `3-4` and `1/2` into dates. Format the column as text and type the value again.
    `2026-01-02 00:00:00` looks like a date. Spreadsheets turn `3-4` and `1/2` into dates. Format the column as text and type the value again.
    `04.03.2026` looks like a date. Spreadsheets turn `3-4` and `1/2` into dates. Format the column as text and type the value again.
    `#REF!` is a spreadsheet's error, not a value. Mend the cell in the spreadsheet, so that it shows its value, and save the file again.
    `1.2E+11` is a number that a spreadsheet has shortened. Format the column as a number with all its digits, and save the file again.
    `=A1+1` is a formula, not its result. Save the file with the values of its cells.
    `1/0` divides by zero. Write a number other than 0 after the `/`.
    `1d6` is not a number. Write a number in digits, such as `12`.
    `1 2` is not a number. Write a number in digits, such as `12`.
    `many` is not a number. Write a number in digits, such as `12`.
    `99999999999999999999` is too large. A whole number may have up to 18 digits.
    `1,200` could mean 1200 or 1.2. Write `1200` or `1.2`, whichever you mean.
    `1.125` could mean 1125 or 1.1250. Write `1125` or `1.1250`, whichever you mean.
    ");
}

#[test]
fn truth_blanks_and_lists() {
    assert_eq!(["yes", "TRUE", "Y", "No", "false"].map(read_bool), [true, true, true, false, false].map(Ok));
    assert_eq!(read_bool("maybe").unwrap_err(), Unreadable::NotYesOrNo);
    assert_eq!(["", " ", "-", "–", "—", "-1", "0"].map(is_blank), [true, true, true, true, true, false, false]);
    assert_eq!(split_list("Fire, Focus(Axes, 2) ,Ice,", &[',']), ["Fire", "Focus(Axes, 2)", "Ice"]);
    assert!(split_list("—", &[',']).is_empty());
    assert_eq!(["3-4", "1/2", "1d6-1", "#1", "May"].map(check_intact), [const { Ok(()) }; 5]);
}

#[test]
fn words_multiply_and_add_up() {
    let meanings = [("gp", 100), ("SP", 10), ("fl. oz.", 3), ("Free", 0), ("$", 100), ("1 action", 6)];
    let words = Words::new(meanings.map(|(word, number)| (word, Some(number.into()))));
    let style = CellStyle { notation: Notation::Unstated, words: &words, has_block_readings: true };
    for (text, number) in [
        ("2 gp 5 sp", 250),
        ("2gp, 5SP.", 250),
        ("1,200 GP", 120_000),
        ("1 1/2 gp", 150),
        (".5 gp", 50),
        ("2½ sp", 25),
        ("-2 gp 5 sp", -250),
        ("4 fl.  oz", 12),
        ("$1.50", 150),
        ("free", 0),
        ("gp", 100),
        ("1 Action", 6),
        ("7", 7),
        ("3RD", 3),
    ] {
        assert_eq!(style.int(text), Ok(number), "{text}");
    }
    for text in ["2 gp 5", "gp 2 sp", "2-3 gp", "2 pp", "2 gp 5 pp", "1d6 gp", "20/60 gp", "1.200 gp", "0.05 sp"] {
        assert!(style.int(text).is_err(), "{text}");
    }
}

#[test]
fn a_stated_decimal_mark_leaves_no_doubt() {
    let read = |notation, text| {
        let style = CellStyle { notation, words: &Words::default(), has_block_readings: true };
        style.number(text).map(|number| number.to_string())
    };
    assert_eq!(
        ["1,125", "1.200", "1.234,5"].map(|text| read(Notation::Comma, text).unwrap()),
        ["9/8", "1200", "2469/2"]
    );
    assert_eq!(
        ["1.125", "1,200", "1,234.5"].map(|text| read(Notation::Point, text).unwrap()),
        ["9/8", "1200", "2469/2"]
    );
    assert_eq!(read(Notation::Comma, "1.5"), Err(Unreadable::OtherDecimalMark(',')));
    assert_eq!(read(Notation::Point, "1,5"), Err(Unreadable::OtherDecimalMark('.')));
}

#[test]
fn a_cell_has_the_address_that_a_spreadsheet_shows() {
    assert_eq!([1, 26, 27, 702, 703].map(|column| cell_address(7, column)), ["A7", "Z7", "AA7", "ZZ7", "AAA7"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, cases: 2_000, ..Default::default() })]

    #[test]
    fn any_text_gives_a_table_or_a_placed_error(text in "(sep=;\n)?[aé1 ,;\t\"\r\n\u{a0}\u{feff}]{0,24}") {
        match read_csv(&text, &["a"]) {
            Ok(sheet) => for row in sheet.rows.iter().chain([&sheet.header]) {
                prop_assert_eq!(row.len(), sheet.header.len());
                prop_assert!(row.iter().all(|cell| text.get(cell.span.range()).is_some()));
            },
            Err(problem) => prop_assert!(text.get(problem.span.range()).is_some()),
        }
    }

    #[test]
    fn what_is_quoted_reads_back(cells in prop::collection::vec("x[é,;\t\"\n ]{0,4}x", 3), separator in "[,;\t]") {
        let row = cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).join(&separator);
        let text = format!("{}\n{row}", ["a", "b", "c"].join(&separator));
        prop_assert_eq!(table(&text, &[]), format!("a|b|c / {}", cells.join("|")));
    }

    #[test]
    fn a_whole_number_is_the_same_as_a_number(text in "[-−+]?[019,./ %½eé]{0,8}") {
        if let Ok(whole) = read_int(&text, b',') {
            prop_assert_eq!(read_number(&text, b','), Ok(whole.into()));
        }
    }
}
