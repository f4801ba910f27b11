//! What a newcomer is told about each mistake in `mistakes.txt`, and about a book that has lost one token.
//!
//! In that file `>>>` starts a topic and `---` a further case. A case is `game.rules`, and then more files, each after a
//! line `== its name`. The book `tiny.rules` is always there.

use std::fmt::Write;

use rules::{Diagnostic, Loader, MemoryFiles};

const TINY: &str = include_str!("../../src/syntax/tests/tiny.txt");

fn topics() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    include_str!("mistakes.txt").split(">>> ").skip(1).map(|topic| {
        let (title, cases) = topic.split_once('\n').unwrap();
        (title, cases.trim_end().split("\n---\n").collect())
    })
}

fn check(case: &str) -> Vec<Diagnostic> {
    let named = format!("game.rules\n{case}");
    let parts = named.split("\n== ").map(|part| part.split_once('\n').unwrap());
    let files = parts.fold(MemoryFiles::new().with("tiny.rules", TINY), |files, (name, text)| files.with(name, text));
    Loader::new(&files).load("game.rules").unwrap().check()
}

#[test]
fn each_mistake_has_its_message() {
    for (title, cases) in topics() {
        let mut page = String::new();
        for case in cases {
            writeln!(page, "----------\n{case}\n").unwrap();
            for diagnostic in check(case) {
                writeln!(page, "{}", diagnostic.to_string().trim_end()).unwrap();
                if let Some(fix) = diagnostic.fix {
                    let sureness = if fix.certain { "certain" } else { "likely" };
                    writeln!(page, "{sureness} fix: `{}` to `{}`", fix.place.text(), fix.replacement).unwrap();
                }
            }
        }
        insta::assert_snapshot!(title.replace(' ', "_"), page);
    }
}

#[test]
fn each_mistake_has_one_error_or_else_one_warning() {
    let is_said_once = |case: &&str| {
        let diagnostics = check(case);
        diagnostics.len() == 1 || diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() == 1
    };
    let wrong: Vec<_> = topics().flat_map(|(_, cases)| cases).filter(|case| !is_said_once(case)).collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn every_mistake_is_reported_in_one_run() {
    let book = "a = b\nc: Int = 1 / 2\nd = (1 +)\ne = d6 > 3\nkind k { f: Int }\nk G\nh = h + 1";
    let found: Vec<_> = check(book).iter().map(|it| (it.place.line(), it.code.name())).collect();
    let expected = [
        (1, "unknown-name"),
        (2, "needs-rounding"),
        (3, "syntax"),
        (4, "type-mismatch"),
        (6, "missing-field"),
        (7, "loop"),
    ];
    assert_eq!(found, expected);
}

/// Where each word, text and sign of a book stands, outside its comments.
fn tokens(text: &str) -> Vec<std::ops::Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let (rest, is_word) = (&text[start..], |letter: char| letter.is_alphanumeric() || letter == '_');
        let length = match first {
            '#' => rest.find('\n').unwrap(),
            '"' => rest[1..].find('"').unwrap() + 2,
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap(),
            _ if ["..", "//", "+=", "<=", ">=", "=="].iter().any(|sign| rest.starts_with(sign)) => 2,
            _ => first.len_utf8(),
        };
        found.extend((first != '#' && !first.is_whitespace()).then_some(start..start + length));
        start += length;
    }
    found
}

#[test]
fn a_lost_token_seldom_gives_more_than_one_error() {
    let errors = |text: &str| check(text).iter().filter(|diagnostic| diagnostic.is_error()).count();
    let tokens = tokens(TINY);
    let quiet = tokens.iter().filter(|lost| errors(&[&TINY[..lost.start], &TINY[lost.end..]].concat()) <= 1).count();
    assert!(tokens.len() > 300 && quiet * 100 >= tokens.len() * 95, "{quiet} of {}", tokens.len());
}

#[test]
fn an_accent_is_the_same_however_it_is_saved() {
    let book = "kind weapon { durée: Int }\nentries weapon from \"arms.csv\"\nweapon Fle\u{301}au { dure\u{301}e = 2 }\n\
                total = Épée.durée + Fléau.durée\nsame = Épée.name == \"Épée\"";
    let files = MemoryFiles::new().with("game.rules", book).with("arms.csv", "Name,Dure\u{301}e\nE\u{301}pe\u{301}e,5");
    let rulebook = Loader::new(&files).load("game.rules").unwrap();
    assert_eq!(rulebook.diagnostics(), []);
    assert_eq!(rulebook.blank_character().get("\"{total} {same}\"").unwrap().to_string(), "7 true");
}
