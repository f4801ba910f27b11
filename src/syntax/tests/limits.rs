//! The limit on nesting, and long things that are not nested.

use super::FILE;
use crate::{diagnostic::Code, syntax::parse_file};

/// The codes of a file's errors, found on a stack of 2 MB.
fn codes(text: String) -> Vec<Code> {
    let parse = move || parse_file(FILE, &text).1.iter().map(|problem| problem.code).collect();
    std::thread::Builder::new().stack_size(2 << 20).spawn(parse).unwrap().join().unwrap()
}

#[test]
fn every_kind_of_nesting_ends_at_128() {
    let nestings = [
        ("a = ", "(", "1", ")"),
        ("a = ", "[", "1", "]"),
        ("a = ", "f(", "1", ")"),
        ("a = ", "t[", "1", "]"),
        ("a = ", "\"{", "1", "}\""),
        ("a = ", "-", "1", ""),
        ("a = ", "not ", "b", ""),
        ("a = ", "2^", "1", ""),
        ("a = ", "", "b", ".c"),
        ("a = ", "", "b", "[1]"),
        ("a = ", "", "b", "()"),
        ("a = ", "if ", "b", " then 1 else 2"),
        ("a = ", "if b then ", "1", " else 2"),
        ("a = ", "if b then 1 else 2 + ", "3", ""),
        ("a = ", "let b = ", "1", " then b"),
        ("a = ", "let b = 1 then ", "b", ""),
        ("a = ", "b or c and d == e ?? 1..2 + 3 * (", "1", ")"),
        ("input a: ", "[", "Int", "]?"),
        ("rule R ", "{ for a in b ", "", "}"),
    ];
    for (head, before, middle, after) in nestings {
        let is_block = before.starts_with('{');
        let nested = |depth: usize| {
            let (depth, middle) = if is_block { (depth - 1, "{}") } else { (depth, middle) };
            codes(format!("{head}{}{middle}{}\nlast = 1", before.repeat(depth), after.repeat(depth)))
        };
        assert_eq!(nested(128), [], "{before}{after}");
        assert_eq!(nested(129), [Code::Limit], "{before}{after}");
        assert_eq!(nested(5_000), [Code::Limit], "{before}{after}");
    }
}

#[test]
fn fields_around_groups_add_up() {
    let fields = ".c".repeat(50);
    assert_eq!(codes(format!("a = ((b{fields}){fields}){fields}")), [Code::Limit]);
}

#[test]
fn a_chain_is_not_nesting() {
    assert_eq!(codes(format!("a = 1{}", " + 1".repeat(50_000))), []);
    assert_eq!(codes(format!("a = {}0", "if b then 1\nelse ".repeat(20_000))), []);
    assert_eq!(codes(format!("a = [{}]", "1,\n".repeat(50_000))), []);
}

#[test]
fn a_mistake_deep_inside_is_found_once() {
    for before in ["(", "f(a, ", "[1 for a in 1.. if [", "(if a then "] {
        assert_eq!(codes(format!("a = {}^", before.repeat(40))), [Code::Syntax], "{before}");
    }
}

#[test]
fn a_large_file_has_the_errors_of_a_small_one() {
    let broken = "a = 1 +* 2\n  3 4\nb = 2\nfeat C { require }\n";
    let errors = |filling: usize| {
        let before = "x = 1\n".repeat(filling);
        let (file, problems) = crate::syntax::parse_file(Default::default(), &format!("{before}{broken}{before}"));
        let place = |problem: &crate::diagnostic::Problem| problem.span.range().start - before.len();
        (file.items.len() - 2 * filling, problems.iter().map(|it| (place(it), it.message.clone())).collect::<Vec<_>>())
    };
    assert!(!errors(1).1.is_empty());
    assert_eq!(errors(2000), errors(1));
}
