//! The fix that fills in an entry's missing fields.

use super::*;

const KINDS: &str = "kind stat = Str | Dex\nkind class { die: Dice; key: stat; motto: Text; note: Text? }\n";

#[test]
fn the_fields_are_written_as_the_entry_is_laid_out_and_the_error_goes() {
    let mut editor = Editor::on(Project::new());
    let block = "class Monk {\n  die = d6\n  key = Str\n  motto = \"\"\n}";
    for (before, after) in [
        ("class Monk", block),
        ("class Monk {}", block),
        ("class Monk {\n  die = d6\n}", block),
        ("class Monk \"}\" # soon", "class Monk \"}\" {\n  die = d6\n  key = Str\n  motto = \"\"\n} # soon"),
        (
            "class Monk {\r\n  die = d8; key = Dex # so\r\n}",
            "class Monk {\r\n  die = d8; key = Dex # so\r\n  motto = \"\"\r\n}",
        ),
        ("class Monk { key = Dex }", "class Monk { key = Dex; die = d6; motto = \"\" }"),
        (
            "entries class {\n  | name | motto |\n  |------|-------|\n  | Monk | \"a|b\" | # so\n  | Bard | \"c\" |\n}",
            "entries class {\n  | name | motto | die | key |\n  |------|-------|-----|-----|\n  | Monk | \"a|b\" | d6  | Str | # so\n  | Bard | \"c\" | d6  | Str |\n}",
        ),
        (
            "entries class {\n  | name | die | key | motto |\n  | Monk | - | Dex | \"\" |\n}",
            "entries class {\n  | name | die | key | motto |\n  | Monk | d6 | Dex | \"\" |\n}",
        ),
    ] {
        let text = format!("{KINDS}{before}");
        let params = json!({ "range": whole_file()["range"], "context": { "diagnostics": [], "only": ["quickfix"] } });
        let actions = editor.open("a.rules", &text).ask("codeAction", params);
        assert_eq!(list(&actions).len(), 1, "{before}: {actions}");
        let mended = edited(&text, &actions[0]["edit"]["changes"][editor.uri("a.rules")]);
        assert_eq!(mended, format!("{KINDS}{after}"));
        assert_eq!(editor.open("a.rules", &mended).diagnostics("a.rules"), [] as [Value; 0], "{after}");
    }
}

#[test]
fn the_fix_names_the_fields_of_another_book_and_is_never_the_preferred_one() {
    let params = json!({ "range": range(1, 7, 7), "context": { "diagnostics": [], "only": ["quickfix"] } });
    let actions = Editor::new().house("spell Ice").ask("codeAction", params);
    assert_eq!([&actions[0]["title"], &actions[0]["isPreferred"]], [&json!("Fill in `level`"), &json!(false)]);
}

#[test]
fn an_entry_that_is_not_closed_yet_is_left_alone() {
    let params = json!({ "range": whole_file()["range"], "context": { "diagnostics": [], "only": ["quickfix"] } });
    let text = format!("{KINDS}class Monk {{\n  die = d6\n");
    let actions = Editor::on(Project::new()).open("a.rules", &text).ask("codeAction", params);
    assert!(!actions.to_string().contains("Fill in"), "{actions}");
}
