//! Tests of the formatter.

use proptest::prelude::*;

use super::format;
use crate::{
    Code,
    syntax::{
        TokenKind, is_space, line_end,
        tests::{
            files::{TINY, damaged, seeded, whole},
            parsed,
        },
        tokens,
    },
};

#[track_caller]
fn becomes(text: &str, expected: &str) {
    assert_eq!(format("a.rules", text).unwrap(), expected);
    assert_eq!(format("a.rules", expected).unwrap(), expected);
}

/// Checks that a text is in the style, and is found again after its indents are lost.
#[track_caller]
fn stays(text: &str) {
    becomes(&text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n"), text);
}

#[test]
fn the_example_of_the_manual_is_in_the_style() {
    stays(TINY);
}

#[test]
fn spaces() {
    becomes("a\"A\" :[ k ? ]=f (1 ,- b)*c [ 1 ] . d?? ( n )d6", "a \"A\": [k?] = f(1, -b) * c[1].d ?? (n)d6\n");
    becomes("input a:k ??\ninput b:Int in 0 .. =1", "input a: k??\ninput b: Int in 0.. = 1\n");
    becomes("a=x in .. - 1 and not(y ^ 2)in 1 .. 3", "a = x in ..-1 and not (y^2) in 1..3\n");
    becomes("a=[1 / 2,a/2,a*3/4,a//3/4,2^1/2,1/2^2]", "a = [1/2, a / 2, a * 3/4, a // 3 / 4, 2^1 / 2, 1 / 2^2]\n");
    becomes("a=\"x  { b+1 } y\"", "a = \"x  {b + 1} y\"\n");
    becomes("k A{  };k B\n{a=1 ;b-=-1}", "k A {}; k B { a = 1; b -= -1 }\n");
    becomes("section S{show(a):b??c}", "section S { show (a): b ?? c }\n");
}

#[test]
fn pasted_signs_become_plain_ones_outside_straight_quotes() {
    becomes("a = [3 × 4 − 2, “3–4”, \"“3–4”\"]", "a = [3 * 4 - 2, \"3-4\", \"“3–4”\"]\n");
}

#[test]
fn lines_that_go_on() {
    stays("a = 1\n  + 2\nb = max(\n  1,\n  # why\n  [\n    2,\n    # last\n  ],\n)\n");
    stays("a = if b then 1\n  else if c then 2\n  else 3\n");
    stays("a =\n  let b = 1 then\n  if b then\n    if c then 1\n    else 2\n  else\n    3\n");
    stays("rule R {\n  require a\n    else \"b\"\n  c += sum(\n    x\n    for x in xs\n    if x\n  )\n    when d\n}\n");
}

#[test]
fn comments_and_blank_lines() {
    becomes(
        "\n\n#one  \n\n\n\nk A {#two\n\n  ## three\n\
         a = 1   # four\n  long = 2 # five\n\nb = 3     # six\n# seven\n\n}\n\n",
        "#one\n\nk A { #two\n  ## three\n  a = 1    # four\n  long = 2 # five\n\n  b = 3 # six\n  # seven\n}\n",
    );
    becomes(" \n", "");
}

#[test]
fn tables_are_aligned_by_display_width() {
    becomes(
        "entries k {\n|name|cost:Int|\n|:-|-:|\n|力の剣|1+2\n## Doc\n|E\u{301}pe\u{301}e  B||# free\n}",
        "entries k {\n  | name    | cost: Int |\n  |:--------|----------:|\n  | 力の剣  | 1 + 2     |\n  ## Doc\n  \
         | E\u{301}pe\u{301}e  B |           | # free\n}\n",
    );
    becomes(
        "grid g {\n||1 – 2|3 +|\n|- 3 - -1|3-1|—|\n}",
        "grid g {\n  |       | 1-2   | 3+ |\n  | -3--1 | 3 - 1 | —  |\n}\n",
    );
}

#[test]
fn line_ends_and_the_byte_order_mark_are_kept() {
    becomes("\u{feff}a=1\r\n\r\nb=2", "\u{feff}a = 1\r\n\r\nb = 2\r\n");
    becomes("a=1\rb=2", "a = 1\rb = 2\r");
}

#[test]
fn a_file_with_errors_gives_them() {
    let errors = format("a.rules", "a = 1\nb = (\nc = ^").unwrap_err();
    let places: Vec<_> = errors.iter().map(|error| (error.code, error.place.to_string())).collect();
    assert_eq!(places, [(Code::Syntax, "a.rules:2".into()), (Code::Syntax, "a.rules:3".into())]);
}

fn comments(text: &str) -> Vec<&str> {
    let all = tokens(text).into_iter().filter(|token| matches!(token.kind, TokenKind::Comment | TokenKind::Doc));
    all.map(|token| token.text(text).trim_end_matches(is_space)).collect()
}

fn check_formatting(text: &str, formatted: &str) {
    assert_eq!(parsed(formatted), parsed(text));
    assert_eq!(comments(formatted), comments(text));
    assert_eq!(format("a.rules", formatted).unwrap(), formatted);
    assert!(tokens(formatted).is_empty() || line_end(formatted) == line_end(text));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn formatting_keeps_the_meaning_and_is_idempotent(text in whole()) {
        check_formatting(&text, &format("a.rules", &text).unwrap());
    }

    #[test]
    fn so_it_does_for_a_damaged_file_that_still_parses(text in damaged(whole())) {
        if let Ok(formatted) = format("a.rules", &text) {
            check_formatting(&text, &formatted);
        }
    }
}

#[test]
fn the_words_of_sections_and_lists_stand_apart() {
    becomes(
        "section S when(a){\nfor c in[x for x in xs by-x]{\nshow a percent of(b)rolls(n)d6\nwhen c\n}\n}",
        "section S when (a) {\n  for c in [x for x in xs by -x] {\n    show a percent of (b) rolls (n)d6\n      when c\n  }\n}\n",
    );
    stays("input x: Int? now in 0.. = 0\nrule R {\n  warn \"{x}\"\n    when [a, b when c] == []\n}\n");
    stays("entries spell {\n  | name                | cost |\n  | Pay for Gold by Day | 1    |\n}\n");
}
