//! How an explanation words what it shows.

use rules::Depth;

use crate::support::character;

#[test]
fn a_function_named_like_previous_keeps_its_name() {
    let explanation = character("fn previous_rank(n: Int) = n - 1").explain("previous_rank(3)", Depth::All).unwrap();
    assert_eq!(explanation.label, "previous_rank(3)");
}

#[test]
fn a_hash_after_an_escaped_quote_starts_no_comment() {
    let formula = r#"if true then "6\" pipe #2" else "no""#;
    let explanation = character(&format!("x = {formula}")).explain("x", Depth::All).unwrap();
    assert_eq!(explanation.formula.unwrap(), formula);
}
