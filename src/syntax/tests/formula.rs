//! Formulas, keys and names.

use super::{FILE, outline};
use crate::syntax::*;

#[track_caller]
fn reads(text: &str, expected: &str) {
    let (formula, problems) = parse_expression(FILE, text);
    assert_eq!(problems, [], "in {text:?}");
    assert_eq!(outline::formula(&formula), expected);
    assert_eq!(&text[formula.span.range()], text);
}

#[test]
fn operators_bind_from_the_tightest() {
    reads("1 + 2 * 3 - 4", "<1 Add <2 Multiply 3> Subtract 4>");
    reads("a / b // c * d", "<a Divide b FloorDivide c Multiply d>");
    reads("-2^2", "<Minus <2 Power 2>>");
    reads("2^3^2", "<2 Power <3 Power 2>>");
    reads("2^-1 * 3", "<<2 Power <Minus 1>> Multiply 3>");
    reads("-7 // +2", "<<Minus 7> FloorDivide <Plus 2>>");
    reads("-a.b[1](2)^c", "<Minus <a.b[1](2) Power c>>");
    reads("1 + 1..n * 2", "<<1 Add 1>..<n Multiply 2>>");
    reads("a + 1 ?? b ?? -1 == 2", "<<<a Add 1> Otherwise b Otherwise <Minus 1>> Equal 2>");
    reads("a ?? 1..2", "<a Otherwise <1..2>>");
    reads("not a == b and c or not not d", "<<<Not <a Equal b>> And c> Or <Not <Not d>>>");
    reads("x in 3.. and y in ..5 or z is weapon", "<<<x In <3..>> And <y In <..5>>> Or <z Is weapon>>");
}

#[test]
fn if_and_let_start_any_operand_and_take_all_that_follows() {
    reads("if a then 1 else if b then 2 else 3 + 4", "<if a -> 1, b -> 2, <3 Add 4>>");
    reads("1 + if a then 2 else 3 * 4", "<1 Add <if a -> 2, <3 Multiply 4>>>");
    reads("-if a then if b then 1 else 2 else 3", "<Minus <if a -> <if b -> 1, 2>, 3>>");
    reads("2 * let x = 1 then x or y", "<2 Multiply <let x = 1, <x Or y>>>");
    reads("a ?? if b then 1 + 2 else 3", "<a Otherwise <if b -> <1 Add 2>, 3>>");
}

#[test]
fn numbers_are_exact() {
    reads("[1_000, 0.5, 25%, 12.5%, 007]", "[1000, Number(1/2), Number(1/4), Number(1/8), 7]");
    reads("[9223372036854775807, -9223372036854775808]", "[9223372036854775807, -9223372036854775808]");
    reads("3 × 4 − 2 – 1", "<<3 Multiply 4> Subtract 2 Subtract 1>");
}

#[test]
fn dice() {
    reads("[d8, d%, 4d6kh3, 2d20kl]", "[Dice( d8 All), Dice( d100 All), Dice(4 d6 Highest(3)), Dice(2 d20 Lowest(1))]");
    reads("[4d6dl1, 4d6dh]", "[Dice(4 d6 DropLowest(1)), Dice(4 d6 DropHighest(1))]");
    reads("[d6!, 3d6!kh2, 3d6kh2!]", "[Dice( d6 All !), Dice(3 d6 Highest(2) !), Dice(3 d6 Highest(2) !)]");
    reads("(level // 10)d6kh2.max", "Dice((<level FloorDivide 10>) d6 Highest(2)).max");
    reads("d6!=d6", "<Dice( d6 All) NotEqual Dice( d6 All)>");
    reads("d6! == 6", "<Dice( d6 All !) Equal 6>");
    reads("[d, d6x, d6_, dé, D6, d6k]", "[d, d6x, d6_, dé, D6, d6k]");
}

#[test]
fn texts() {
    reads(r#""""#, "Text()");
    reads(r#""a \"\\\{\}\n # | ;""#, r#"Text("a \"\\{}\n # | ;")"#);
    reads(r#""{name} needs {3 * 4}{f("x{y}")}""#, r#"Text(name " needs " <3 Multiply 4> f(Text("x" y)))"#);
    reads("\"“3–4” × 2\"", r#"Text("“3–4” × 2")"#);
    reads("“3–4 {a}”", r#"Text("3-4 " a)"#);
}

#[test]
fn lists_calls_and_fields() {
    reads("[[], [1,], [a * 3, b]]", "[[], [1], [<a Multiply 3>, b]]");
    reads("[a for x in xs if c for y in 1..3]", "[a for x in xs if c for y in <1..3>]");
    reads("sum(if a then 1 else 2 for x in xs if c)", "sum([<if a -> 1, 2> for x in xs if c])");
    reads("given(x, a = true, Str.base = none,)", "given(x, a = Bool(true), Str.base = None)");
    reads("spell::Fire.damage?.max + grid[1, it]", "<spell::Fire.damage?.max Add grid[1, It]>");
    reads("f(this, previous)()", "f(This, Previous)()");
}

#[test]
fn a_wrong_formula_is_invalid_and_has_one_error() {
    let wrong = [
        "",
        "1 +",
        "a < b < c",
        "1..2..3",
        "a ?? b + 1",
        "a == not b",
        "1 + ..2",
        "3.. * 2",
        "f(1 = 2)",
        "(1) d6",
        "f(x)d6",
        "9223372036854775808",
        "d99999999999999999999",
        r#""\q""#,
        "\"{}\"",
        "a < = b",
        "a / / b",
        "a.b::",
        "f(a, b for b in c)",
        "[1 2]",
        "a[]",
        "if a then b",
        "1; 2",
        "| a",
        "x = 1",
    ];
    for text in wrong {
        let (formula, problems) = parse_expression(FILE, text);
        assert_eq!((outline::formula(&formula).as_str(), problems.len()), ("Invalid", 1), "in {text:?}");
    }
}

#[test]
fn keys_as_books_print_them() {
    let key = |text| parse_key(FILE, text).map(|key| outline::key(&key)).unwrap_or_default();
    assert_eq!(["3..4", "3-4", "3 – 4", "03-04"].map(key), ["Keys(3, 4)"; 4]);
    assert_eq!(["31..", "31+", "..0"].map(key), ["Keys(31, )", "Keys(31, )", "Keys(, 0)"]);
    assert_eq!(key("-3--1"), "Keys(<Minus 3>, <Minus 1>)");
    assert_eq!(key("Tiny-Small"), "Keys(Tiny, Small)");
    assert_eq!(["-1", "1/2", "(3-1)"].map(key), ["Key(<Minus 1>)", "Key(<1 Divide 2>)", "Key((<3 Subtract 1>))"]);
    assert_eq!(["", "1-2-3", "Great Axe", "3-"].map(key), [""; 4]);
}

#[test]
fn names() {
    for name in ["a", "_1st", "Épée", "力", "table", "iffy", "d"] {
        assert!(is_name(name), "{name}");
    }
    for other in ["", "1st", "d6", "2d6kh1", "a b", " a", "a.b", "a×"].iter().chain(RESERVED) {
        assert!(!is_name(other), "{other}");
    }
    assert!(KEYWORDS.iter().all(|word| is_name(word)));
}
