//! What a newcomer is told about each mistake in `mistakes.txt`.

use std::{fmt::Write, sync::Arc};

use super::FILE;
use crate::{
    diagnostic::Problem,
    source::{Origin, SourceFile, Sources, Span},
    syntax::{Name, misplaced_keyword, parse_file},
};

/// Each topic, with the files that show its mistakes.
fn topics() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    include_str!("mistakes.txt").split(">>> ").skip(1).map(|topic| {
        let (title, files) = topic.split_once('\n').unwrap();
        (title, files.trim_end().split("\n---\n").collect())
    })
}

fn fixed(text: &str, problem: &Problem) -> Option<String> {
    let (span, replacement, _) = problem.fix.as_ref()?;
    Some([&text[..span.range().start], replacement, &text[span.range().end..]].concat())
}

#[test]
fn each_mistake_has_its_message() {
    for (title, files) in topics() {
        let mut page = String::new();
        for text in files {
            let mut sources = Sources::default();
            sources.add(Arc::new(SourceFile::new("book.rules".into(), Origin::Typed, text.into())));
            writeln!(page, "----------\n{text}\n").unwrap();
            for problem in parse_file(FILE, text).1 {
                writeln!(page, "{}", problem.locate(&sources).to_string().trim_end()).unwrap();
                if let Some((mended, (.., is_certain))) = fixed(text, &problem).zip(problem.fix) {
                    writeln!(page, "{} fix: {mended}", if is_certain { "certain" } else { "likely" }).unwrap();
                }
            }
        }
        insta::assert_snapshot!(title.replace(' ', "_"), page);
    }
}

#[test]
fn each_mistake_has_one_error_and_its_fix_leaves_none() {
    let mut wrong = Vec::new();
    for text in topics().flat_map(|(_, files)| files) {
        let problems = parse_file(FILE, text).1;
        let is_mended = |problem| fixed(text, problem).is_none_or(|mended| parse_file(FILE, &mended).1.is_empty());
        if problems.len() != 1 || !problems.iter().all(is_mended) {
            wrong.push(text);
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn an_unknown_kind_may_be_a_keyword() {
    let help =
        |word: &str| misplaced_keyword(&Name { text: word.into(), span: Span::default() }).and_then(|it| it.help);
    assert_eq!(help("knid").unwrap(), "Did you mean `kind`?");
    assert_eq!(help("import").unwrap(), "Did you mean `use`?");
    assert_eq!(help("Use").unwrap(), "Write `use` in place of `Use`.");
    assert!(help("grant").unwrap().contains("rule MyRule { grant … }"));
    assert_eq!(help("spell"), None);
}
