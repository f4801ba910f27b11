//! Damaged and random files.

use proptest::{collection::vec, prelude::*};

use super::{
    FILE,
    files::{TINY, damaged, piece, seeded, whole},
    parsed, recovered,
};
use crate::{diagnostic::Problem, syntax::*};

/// Checks what holds of any text at all.
fn read_in_every_way(text: &str) {
    let check = |problems: Vec<Problem>| {
        for problem in problems {
            let spans = problem.related.iter().map(|it| it.0).chain(problem.fix.iter().map(|it| it.0));
            assert!(spans.chain([problem.span]).all(|span| text.get(span.range()).is_some()), "{problem:?}");
            assert!(problem.help.is_some() && !problem.message.contains(char::is_control), "{problem:?}");
        }
    };
    check(parse_file(FILE, text).1);
    check(parse_lines(FILE, text).1);
    check(parse_expression(FILE, text).1);
    let _ = (parse_key(FILE, text), unit_header(text), is_name(text));
    let mut end = 0;
    for token in tokens(text) {
        assert!(text[end..token.range().start].chars().all(is_space) && !token.text(text).is_empty(), "{token:?}");
        end = token.range().end;
    }
    assert!(text[end..].chars().all(is_space));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_text_is_covered_by_its_tokens_and_has_errors_at_real_places(pieces in vec(piece(), 0..24)) {
        read_in_every_way(&pieces.concat());
    }

    #[test]
    fn so_is_a_damaged_file(text in damaged(whole())) {
        read_in_every_way(&text);
    }

    #[test]
    fn a_careless_layout_is_no_error(text in whole()) {
        parsed(&text);
    }
}

#[test]
fn a_lost_token_is_at_most_one_error_and_loses_no_other_statement() {
    let whole = parsed(TINY);
    let mut wrong = Vec::new();
    for token in tokens(TINY).into_iter().filter(|token| !token.kind.is_trivia()) {
        let text = [&TINY[..token.range().start], &TINY[token.range().end..]].concat();
        let (kept, errors) = recovered(&text);
        let changed = whole.lines().filter(|statement| !kept.lines().any(|other| other == *statement)).count();
        if errors.len() > 1 || changed > 1 {
            wrong.push(format!("without {:?} at {}: {errors:?}, {changed} changed", token.text(TINY), token.start));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_broken_statement_keeps_the_names_that_it_may_declare() {
    let kept = |text| recovered(text).0;
    assert_eq!(kept("hit points = speed"), "Broken(hit points hit_points hitpoints)");
    assert_eq!(kept("size = Tiny | Small ^"), "Broken(size Tiny Small)");
    assert_eq!(kept("spell {\n| name |\n| White wind |\n}"), "Broken(spell name Name Whitewind WhiteWind) or anything");
    assert_eq!(kept("a = 1 b = 2"), "Broken(a b)");
    assert_eq!(kept("levels 20"), "Broken(levels level)");
    assert_eq!(kept("use a/b"), "Broken(use a b use_a usea) or anything");
    assert_eq!(kept("= 3"), "Broken() or anything");
    assert_eq!(kept("ability \"Strength\""), "Broken(ability) or anything");
    assert_eq!(kept("a = 1\n{\n| b | c |\n}"), "Broken(a b B c)");
}

#[test]
fn a_file_with_too_many_errors_is_not_read_to_its_end() {
    let text = "a = ^\n".repeat(2_000);
    let (file, problems) = parse_file(FILE, &text);
    assert_eq!(problems.len(), 501);
    assert!(problems[500].message.contains("more than 500 syntax errors"));
    assert!(matches!(file.items.last().unwrap().kind, ItemKind::Broken(Broken { may_be_use: true, .. })));
}
