use std::{ops::Range, sync::Arc};

use insta::assert_snapshot;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{
    diagnostic::{Code, Problem},
    source::{FileId, Origin, SourceFile, Sources, Span},
};

fn sources(files: &[(&str, &str)]) -> Sources {
    let mut sources = Sources::default();
    for (name, text) in files {
        sources.add(Arc::new(SourceFile::new((*name).to_owned(), Origin::Typed, (*text).to_owned())));
    }
    sources
}

fn span_of(file: u32, text: &str, piece: &str) -> Span {
    let start = text.find(piece).unwrap();
    Span::new(FileId(file), start..start + piece.len())
}

fn drawn(text: &str, bytes: Range<usize>, note: &str) -> String {
    let problem = Problem::error(Code::Syntax, Span::new(FileId(0), bytes), "something is wrong").note(note);
    problem.locate(&sources(&[("a.rules", text)])).to_string()
}

fn drawn_at(text: &str, piece: &str) -> String {
    drawn(text, span_of(0, text, piece).range(), "here")
}

#[test]
fn labels_in_two_files_and_help() {
    let vivi = "\n".repeat(13) + "  level 3 { class = BlackMage }\n";
    let book = "\n".repeat(8) + "  require before(Education.ranks) >= 6\n";
    let problem = Problem::error(Code::Requirement, span_of(0, &vivi, "BlackMage"), "Vivi cannot become a Black Mage")
        .note("needs 6 ranks of Education; Vivi has 5")
        .related(span_of(1, &book, "before(Education.ranks) >= 6"), "")
        .help("Give Vivi one more rank of Education at an earlier level, or take this class one level later:\n\n  level 4 { class = BlackMage }");
    let diagnostic = problem.locate(&sources(&[("vivi.rules", &vivi), ("gamma/black_mage.rules", &book)]));
    assert_snapshot!(diagnostic, @r"
    error[requirement]: Vivi cannot become a Black Mage
        ╭─[ vivi.rules:14:21 ]
        │
     14 │   level 3 { class = BlackMage }
        │                     ────┬────
        │                         ╰────── needs 6 ranks of Education; Vivi has 5
        │
        ├─[ gamma/black_mage.rules:9:11 ]
        │
      9 │   require before(Education.ranks) >= 6
        │           ──────────────┬─────────────
        │                         ╰─────────────── here
        │
        │ Help: Give Vivi one more rank of Education at an earlier level, or take
        │       this class one level later:
        │
        │         level 4 { class = BlackMage }
    ────╯
    ");
    let without_codes = |text: String| {
        let mut pieces = text.split('\x1b');
        let first = pieces.next().unwrap().to_owned();
        pieces.fold(first, |plain, piece| plain + piece.split_once('m').unwrap().1)
    };
    assert!(diagnostic.draw(true).contains("\x1b[31m"));
    assert_eq!(without_codes(diagnostic.draw(true)), diagnostic.draw(false));
}

#[test]
fn labels_keep_their_order() {
    let text = "a = b + c\nb = 1\nc = a\n";
    let problem = Problem::warning(Code::Loop, span_of(0, text, "c = a"), "a loop")
        .note("first")
        .related(span_of(0, text, "b +"), "second")
        .related(span_of(0, text, "a"), "")
        .related(span_of(0, text, "c"), "third");
    assert_snapshot!(problem.locate(&sources(&[("a.rules", text)])), @r"
    warning[loop]: a loop
       ╭─[ a.rules:3:1 ]
       │
     3 │ c = a
       │ ──┬──
       │   ╰──── first
       │
       ├─[ a.rules:1:5 ]
       │
     1 │ a = b + c
       │ ┬   ─┬─ ┬
       │ │    ╰───── second
       │ │       │
       │ ╰────────── here
       │         │
       │         ╰── third
    ───╯
    ");
}

#[test]
fn arrows_stand_under_their_text_in_any_script() {
    assert_snapshot!(drawn_at("\u{feff}\tépée = \"黒魔\" + 道士 + 1", "道士"), @r#"
    error[syntax]: something is wrong
       ╭─[ a.rules:1:16 ]
       │
     1 │  épée = "黒魔" + 道士 + 1
       │                  ──┬─
       │                    ╰─── here
    ───╯
    "#);
    assert_snapshot!(drawn_at("x = e\u{301}e\u{301} + 1", "e\u{301}e\u{301}"), @r"
    error[syntax]: something is wrong
       ╭─[ a.rules:1:5 ]
       │
     1 │ x = éé + 1
       │     ┬─
       │     ╰─── here
    ───╯
    ");
}

#[test]
fn every_kind_of_line_end_draws_alike() {
    let with = |end: &str| drawn_at(&["a = 1", "", "b = oops", "c = 3"].join(end), "oops");
    assert!(with("\n").contains("a.rules:3:5 ]\n   │\n 3 │ b = oops\n"));
    assert_eq!([with("\r\n"), with("\r")], [with("\n"), with("\n")]);
}

#[test]
fn empty_places() {
    let all = [
        drawn("a = \r\nb", 4..4, "here"),
        drawn("a = (", 5..5, ""),
        drawn("a\n", 2..2, "here"),
        drawn("", 0..0, "here"),
    ];
    assert_snapshot!(all.join("\n"), @r"
    error[syntax]: something is wrong
       ╭─[ a.rules:1:5 ]
       │
     1 │ a =
       │     ┬
       │     ╰── here
    ───╯
    error[syntax]: something is wrong
       ╭─[ a.rules:1:6 ]
       │
     1 │ a = (
       │      ┬
       │      ╰── here
    ───╯
    error[syntax]: something is wrong
       ╭─[ a.rules:2:1 ]
       │
     2 │
       │ ┬
       │ ╰── here
    ───╯
    error[syntax]: something is wrong
      at a.rules
         here
    ");
}

#[test]
fn control_characters_are_shown_and_not_sent() {
    let text = "a = \"\x1b[2J\u{202e}\x0c\" + b";
    let problem =
        Problem::error(Code::Syntax, span_of(0, text, "b"), "bell\x07\nline").note("\x1b[0m").help("\u{9b}1m");
    assert_snapshot!(problem.locate(&sources(&[("\x1b]0;.rules", text)])), @r#"
    error[syntax]: bell␇␊line
      at ␛]0;.rules:1:16
         a = "␛[2J<U+202E>␌" + b
                               ─ ␛[0m
      Help: <U+009B>1m
    "#);
}

#[test]
fn only_a_window_of_a_long_piece_is_shown() {
    let long_line = format!("a = {}oops{}", "1 + ".repeat(12_500), " + 1".repeat(12_500));
    let many_lines = format!("a = [\n{}]\n", "  1,\n".repeat(1_000));
    let all = [
        drawn_at(&long_line, "oops"),
        drawn(&long_line, 4..long_line.len(), "here"),
        drawn(&many_lines, 4..many_lines.len(), "here"),
        drawn(&many_lines, 4..many_lines.len(), ""),
    ];
    assert_snapshot!(all.join("\n"), @r"
    error[syntax]: something is wrong
      at a.rules:1:50005
         …1 + 1 + 1 + 1 + 1 + 1 + oops + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1…
                                  ──── here
    error[syntax]: something is wrong
       ╭─[ a.rules:1:5 ]
       │
     1 │ a = 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + …
       │     ────────────────────────┬───────────────────────
       │                             ╰───────────────────────── here
    ───╯
    error[syntax]: something is wrong
          ╭─[ a.rules:1:5 ]
          │
        1 │ ╭─▶ a = [
          ┆ ┆
     1002 │ ├─▶ ]
          │ │
          │ ╰─────── here
    ──────╯
    error[syntax]: something is wrong
          ╭─[ a.rules:1:5 ]
          │
        1 │ ╭─▶ a = [
          ┆ ┆
     1002 │ ├─▶ ]
          │ │
          │ ╰─────── here
    ──────╯
    ");
}

#[test]
fn lines_have_their_true_numbers_however_far_down() {
    let at_line = |line: usize| drawn_at(&("\n".repeat(line - 1) + "道 = 道士"), "道士");
    assert_snapshot!([at_line(9_999), at_line(2_000_000)].join("\n"), @r"
    error[syntax]: something is wrong
          ╭─[ a.rules:9999:5 ]
          │
     9999 │ 道 = 道士
          │      ──┬─
          │        ╰─── here
    ──────╯
    error[syntax]: something is wrong
      at a.rules:2000000:5
         道 = 道士
              ──── here
    ");
}

#[test]
fn a_thousand_labels_are_cut_short() {
    let text = "a\n".repeat(1_000);
    let line = |line: usize| Span::new(FileId(0), 2 * line..2 * line + 1);
    let problem = (1..1_000).fold(Problem::error(Code::Loop, line(0), "a loop"), |all, at| all.related(line(at), ""));
    let drawing = problem.locate(&sources(&[("a.rules", &text)])).to_string();
    assert!(drawing.lines().count() < 200 && drawing.contains("Only 24 of 1000 places"), "{drawing}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, cases: 2_000, ..Default::default() })]

    #[test]
    fn any_place_in_any_text_is_drawn_safely(
        text in "[a1 é黒│┬\u{301}\t\r\n\x0b\x1b\u{85}\u{2028}\u{feff}]{1,12}",
        places in prop::collection::vec((0..30_usize, 0..30_usize, "(note)?"), 1..4),
    ) {
        let span = |(start, end, _): &(usize, usize, String)| Span::new(FileId(0), *start..*end);
        let first = Problem::error(Code::Syntax, span(&places[0]), &text).note(&places[0].2).help(&text);
        let problem = places[1..].iter().fold(first, |all, place| all.related(span(place), &place.2));
        let diagnostic = problem.locate(&sources(&[(&text, &text)]));
        let drawing = diagnostic.to_string();
        prop_assert!(!drawing.contains(|character: char| character.is_control() && character != '\n'));
        prop_assert_eq!(drawing.matches("note").count(), places.iter().filter(|place| !place.2.is_empty()).count());
        let position = format!(":{}:{}", diagnostic.place.line(), diagnostic.place.column());
        prop_assert!(drawing.lines().nth(1).unwrap().trim_end_matches(" ]").ends_with(&position), "{}", drawing);
        prop_assert_eq!(diagnostic.draw(true).lines().count(), drawing.lines().count());
    }
}
