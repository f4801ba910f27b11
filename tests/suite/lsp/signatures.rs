//! Signature help, and hovers on built-in functions.

use super::*;

const BOOK: &str = r#"## So many times as much.
fn times(amount: Int, factor: Int) = amount * factor
kind weapon {
  ## Its enchantment.
  option plus: Int in 0..5 = 0
  option étui: Bool = false
  action swing(power "How hard": Int in 1.. = 1, twice: Bool) { say "{power} {twice}" }
}
weapon Katana
choice gear: [weapon]
action count(sheep: Int) { say "{sheep}" }
"#;

/// The signature with its active parameter between `<` and `>`.
fn help(editor: &mut Editor, line: &str) -> String {
    let help = editor.house(&format!("{BOOK}{line}")).ask("signatureHelp", json!({}));
    let signature = &help["signatures"][0];
    let mut label: Vec<_> = signature["label"].as_str().unwrap_or_default().chars().collect();
    if let Some(bounds) =
        signature["parameters"][help["activeParameter"].as_u64().unwrap_or(0) as usize]["label"].as_array()
    {
        label.insert(bounds[1].as_u64().unwrap() as usize, '>');
        label.insert(bounds[0].as_u64().unwrap() as usize, '<');
    }
    label.into_iter().collect()
}

#[test]
fn the_parameter_at_the_cursor_is_marked_also_in_a_line_that_is_half_typed() {
    let mut editor = Editor::new();
    let (first, second) = ("times(<amount: Int>, factor: Int): Int", "times(amount: Int, <factor: Int>): Int");
    let (plus, case) =
        ("Katana(<plus: Int in 0..5 = 0>, étui: Bool = false)", "Katana(plus: Int in 0..5 = 0, <étui: Bool = false>)");
    let cases = [
        ("x = times($0", first),
        ("x = times(1$02, 3)", first),
        ("x = times(sum([1, 2]), $0", second),
        ("x = times(1,\n  (2 + $0", second),
        ("x = times(factor = $0)", second),
        ("x = times(factor = 2, $0)", first),
        ("x = \"{times(1, $0)}\"", second),
        ("x = times(1, 2, $0)", "times(amount: Int, factor: Int): Int"),
        ("amend fn double(amount: Int) = previous($0", "double(<amount: Int>): Int"),
        ("character A { gear = [Katana($0", plus),
        ("character A {\n  gear = [Katana(étui = $0\n}", case),
        ("test \"a\" { do Katana.swing(2, $0 }", "swing(power: Int in 1.. = 1, <twice: Bool>)"),
        ("action a() { do count($0) }", "count(<sheep: Int>)"),
        ("x = count($0", "count(<list>)"),
        ("x = times(clamp(1, $0), 2)", "clamp(x, <low>, high)"),
        ("x = max(1, 2, 3, 4, $0", "max(a, b, <…>)"),
        ("x = successes(d6, [6], again = $0", "successes(dice, faces, <again = faces>)"),
        ("x = times(1, 2)$0", ""),
        ("x = nothing($0", ""),
        ("fn f(a: Int, $0", ""),
        ("x = 1 # times($0", ""),
    ];
    let found = cases.map(|(line, _)| (line, help(&mut editor, line)));
    assert_eq!(found, cases.map(|(line, expected)| (line, expected.to_owned())));
}

#[test]
fn a_signature_and_its_parameters_are_described() {
    let mut editor = Editor::new();
    for (line, pointer, description) in [
        ("x = times($0)", "/documentation", "So many times as much."),
        ("x = Katana($0)", "/parameters/0/documentation", "Its enchantment."),
        ("test \"a\" { do Katana.swing($0) }", "/parameters/0/documentation", "How hard"),
    ] {
        let help = editor.house(&format!("{BOOK}{line}")).ask("signatureHelp", json!({}));
        assert_eq!(help["signatures"][0].pointer(pointer), Some(&json!(description)), "{line}");
    }
}

#[test]
fn a_hover_says_what_a_built_in_function_does() {
    let hover = Editor::new().house("x = cla$0mp(1, 2, 3)").ask("hover", json!({})).to_string();
    assert!(hover.contains("clamp(x, low, high)") && hover.contains("at least"), "{hover}");
}

#[test]
fn code_in_a_description_stays_code() {
    let hover = Editor::new().house("x = flo$0or(1/2)").ask("hover", json!({}));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("3 for `7/2`"), "{hover}");
}
