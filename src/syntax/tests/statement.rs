//! Statements, tables, and what is kept after an error.

use super::{FILE, outline, parsed, recovered};
use crate::syntax::*;

#[track_caller]
fn reads(text: &str, expected: &str) {
    assert_eq!(parsed(text), expected);
}

#[track_caller]
fn member_reads(text: &str, expected: &str) {
    assert_eq!(parsed(&format!("rule R {{\n{text}\n}}")), format!("Declare entry rule R {{{expected}}}"));
}

#[test]
fn the_top_level() {
    reads("book std.d20 \"L\"; use d6.x; use \"a.rules\"", "Book std.d20 \"L\"\nUse d6.x\nUse \"a.rules\"");
    reads("levels 1..\namend levels 1..30", "Declare levels 1 None\nAmend levels 1 Some(30)");
    reads("input a \"A\": Int each level in 0.. = 1", "Declare Input a \"A\": Int each level in <0..> = 1");
    reads("input worn: armor?= x", "Declare Input worn: armor? = x");
    reads("input a: [T?]??\nb = 1", "Declare Input a: [T?]?\nDeclare Formula b = 1");
    reads("amend input a in 1..2", "Amend Input a in <1..2>");
    reads("fn f(a: Int, b: [x],): Int =\n  a", "Declare fn f(a: Int, b: [x]): Int = a");
    reads("kind weapon \"W\" is item\n\n{\n}", "Declare kind weapon \"W\" is item {}");
    reads("kind size =\n  Tiny |\n  Big \"B\" { n = 1 }", "Declare kind size | Tiny | Big \"B\" {Formula n = 1}");
    reads("choice x: [k] in all(k) { cost = 1 }", "Declare choice x: [k] in all(k) {Formula cost = 1}");
    reads(
        "replace feat A {}; remove feat B; bonus C",
        "Replace entry feat A {}\nRemove feat B\nDeclare entry bonus C {}",
    );
    reads(
        "section S { show a signed, signed \"L\" signed,; show xs: a, b signed }",
        "Declare section S {Values a Signed, signed \"L\" Signed; Table xs: a, b Signed}",
    );
}

#[test]
fn the_words_of_sections_and_lists_are_also_names() {
    reads(
        "section S when w { show of of of rolls rolls, percent percent,\n rolls decimal of 2 when by }",
        "Declare section S when w {Values of of of rolls rolls, percent Percent, rolls Decimal of 2 when by}",
    );
    reads("section S { show a,\n show of }", "Declare section S {Values a; Values of}");
    reads(
        "section S { for c in cs { show xs \"{c}\": a when b } }",
        "Declare section S {For for c in cs {Table xs as Text(c): a when b}}",
    );
    reads("x = [by for by in by by by]", "Declare Formula x = [by for by in by by by]");
    reads("input now: now? now in now = a ?? now", "Declare Input now: now? now in now = <a Otherwise now>");
    member_reads("warn(a).x += 1; warn \"w\" when warn", "Add warn(a).x by 1; Warn Text(\"w\") when warn");
    member_reads("raise f(x for x in y) to by", "Raise f([x for x in y]) by by");
}

#[test]
fn keywords_name_values_and_fields() {
    for word in KEYWORDS {
        reads(&format!("{word} = {word}"), &format!("Declare Formula {word} = {word}"));
        reads(&format!("amend {word} \"L\": Int = 3"), &format!("Amend Formula {word} \"L\": Int = 3"));
        reads(&format!("kind {word}"), &format!("Declare kind {word} {{}}"));
        reads(&format!("input {word}: {word} each level"), &format!("Declare Input {word}: {word} each level"));
        member_reads(
            &format!("{word}: Int; {word} \"L\" = 3"),
            &format!("Formula {word}: Int; Formula {word} \"L\" = 3"),
        );
        member_reads(&format!("{word}.x += 1; {word} := 2"), &format!("Add {word}.x by 1; Replace {word} by 2"));
        member_reads(&format!("raise {word} to {word}"), &format!("Raise {word} by {word}"));
        member_reads(&format!("cap {word} at {word}"), &format!("Cap {word} by {word}"));
        reads(&format!("character C {{ {word} = 1 }}"), &format!("Character C {{Set {word} 1}}"));
    }
    reads("cap Wool", "Declare entry cap Wool {}");
    reads("table from from \"a\"; table from \"a\"", "Declare table from from \"a\"\nColumns from \"a\"");
}

#[test]
fn members() {
    member_reads("option on: group in xs = A; let h = 1", "Option on: group in xs = A; Let h = 1");
    member_reads("a −= 1 as B when c; F(x).y *= 2", "Subtract a by 1 as B when c; Multiply F(x).y by 2");
    member_reads("raise base(a) to 3 when c", "RaiseBase a by 3 when c");
    member_reads("grant A, B * 2 when c", "Grant A, <B Multiply 2> when c");
    member_reads("require each level a else \"m\"", "Require each level a else Text(\"m\")");
    member_reads("require if a then b else c else m", "Require <if a -> b, c> else m");
    member_reads("for s in xs if c { s.x += 1 }", "For for s in xs if c {Add s.x by 1}");
    member_reads("remove require; remove effect Str.score", "RemoveRequire; RemoveEffect Str.score");
}

#[test]
fn characters_and_tests() {
    reads(
        "character V \"v\" { let a = 1; level 1..2 { S.b = a }; level 3 { f += [A] }; now { f -= [A] } }",
        "Character V \"v\" {Let a 1; Level 1 2 {Set S.b a}; Level 3 3 {Add f [A]}; Now {Remove f [A]}}",
    );
    reads(
        "test \"t\" for V { expect legal; expect illegal \"x\"; expect illegal; expect legal == 1 }",
        "Test \"t\" for V {ExpectLegal; ExpectIllegal(\"x\"); ExpectIllegal(\"\"); Expect <legal Equal 1>}",
    );
    let (lines, problems) = parse_lines(FILE, "level = 3; a.b += 1");
    assert_eq!(lines.iter().map(|line| outline::line(&line.kind)).collect::<Vec<_>>(), ["Set level 3", "Add a.b 1"]);
    assert_eq!(problems, []);
}

#[test]
fn a_statement_runs_on() {
    reads("a = 1 +\n2 # one\n\n  - 3\n+ 4", "Declare Formula a = <1 Add 2 Subtract 3 Add 4>");
    reads("a =\nif b\nor c\nthen\n1\nelse\n2", "Declare Formula a = <if <b Or c> -> 1, 2>");
    reads("a = f(\nb\n,\nc = [\n1\n]\n)", "Declare Formula a = f(b, c = [1])");
    reads("input a: Int in 1..\nb = 2", "Declare Input a: Int in <1..>\nDeclare Formula b = 2");
    member_reads("a +=\n1\nwhen b\ngrant A,\nB", "Add a by 1 when b; Grant A, B");
}

#[test]
fn files_as_they_are_saved() {
    let text = "\u{feff}## One\r\n##  two\r\n\r\na\u{a0}=\t1 ## no doc\r### Nor this\rb = “x”";
    reads(text, "#\"One\\n two\" Declare Formula a = 1\nDeclare Formula b = Text(\"x\")");
    let spans: Vec<_> = parse_file(FILE, text).0.items.iter().map(|item| &text[item.span.range()]).collect();
    assert_eq!(spans, ["a\u{a0}=\t1", "b = “x”"]);
}

#[test]
fn tables() {
    reads(
        "entries w {\n| name | a \"A\": h? | b |\n|---|:--|--:|\n## Doc\n| Ride & Pilot's #1 12\" if { \
         | \"a|#\" | – | # note\n\
         | \"Quoted\" || — \n}",
        "Entries w {Words(name) | Column(a \"A\": h?) | Column(b); \
         #\"Doc\" Words(Ride & Pilot's #1 12\" if {) | Text(\"a|#\") | Empty; Words(Quoted) | Empty | Empty}",
    );
    reads(
        "table t {\n| Hit dice | a |\n| 1-2 | 1-2 |\n}",
        "Declare table t {Words(Hit dice) | Column(a); Keys(1, 2) | <1 Subtract 2>}",
    );
    reads("amend table t\n{\n| d% | a |\n}", "Amend table t {Dice( d100 All) | Column(a)}");
    reads("table { | S.a + 1 | b |; | 3+ | -1 | }", "Columns {<S.a Add 1> | Column(b); Keys(3, ) | <Minus 1>}");
    reads(
        "grid g: h? {\n| Str \\ lb | 2 | 3-9 |\n| ..8 | A | - |\n}",
        "Declare grid g: h? {Words(Str \\ lb) | Key(2) | Keys(3, 9); Keys(, 8) | A | Empty}",
    );
}

#[test]
fn unit_headers() {
    assert_eq!(unit_header("\u{feff}## Doc\r\n\r\nbook std.d20 \"L\"\n"), UnitHeader::Book("std.d20".into()));
    assert_eq!(["use a", "use \"a\" # b", "book"].map(unit_header), [const { UnitHeader::Use }; 3]);
    for other in ["", "# book a", "book = 3", "use \"L\": Int = 3", "a = 1\nuse b"] {
        assert_eq!(unit_header(other), UnitHeader::None, "{other}");
    }
}

#[track_caller]
fn keeps(text: &str, expected: &str, errors: &[&str]) {
    assert_eq!(recovered(text), (expected.to_owned(), errors.to_vec()));
}

#[test]
fn a_broken_formula_keeps_its_statement() {
    keeps("a: Int = 1 + * 2\nb = 3", "Declare Formula a: Int = Invalid\nDeclare Formula b = 3", &["*"]);
    keeps("a = 1 +\nb = 3", "Declare Formula a = Invalid\nDeclare Formula b = 3", &["+"]);
    keeps("a = \"x\nb = 3", "Declare Formula a = Invalid\nDeclare Formula b = 3", &["\"x"]);
    keeps("kind k { a = ^; b: Int }", "Declare kind k {Formula a = Invalid; Formula b: Int}", &["^"]);
}

#[test]
fn a_lost_brace_does_not_swallow_the_file() {
    let whole = "Declare kind k {Formula a = 1}\nDeclare Formula b = 2";
    keeps("kind k {\n  a = 1\nb = 2", whole, &["{"]);
    keeps("kind k { a = 1\nb = 2", whole, &["{"]);
    keeps("kind k\n  a = 1\n}\nb = 2", whole, &["k"]);
    keeps("kind k {\na = 1\nkind j", "Declare kind k {Formula a = 1}\nDeclare kind j {}", &["{"]);
    keeps("kind k { a = \"x }\nb = 2", "Declare kind k {Formula a = Invalid}\nDeclare Formula b = 2", &["\"x"]);
}

#[test]
fn a_broken_row_keeps_its_entry() {
    keeps(
        "entries w {\n| name | a | b |\n| Axe | 1 |\n| Bow | ^ | 2 |\n}",
        "Entries w {Words(name) | Column(a) | Column(b); Words(Axe) | Invalid | Invalid; Words(Bow) | Invalid | 2}",
        &["| Axe | 1 |", "^"],
    );
}

#[test]
fn a_large_file_keeps_its_order() {
    let lines = |form: &str| (0..3_000).map(|n| format!("{form}a{n} = {n}")).collect::<Vec<_>>().join("\n");
    reads(&lines(""), &lines("Declare Formula "));
    keeps(&(lines("") + "\nb = ^"), &(lines("Declare Formula ") + "\nDeclare Formula b = Invalid"), &["^"]);
}
