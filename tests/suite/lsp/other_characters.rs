//! Files that name each other's characters and books.

use super::*;

const BEASTS: &str = "book beasts\nbite = 3\nfn runs(hours: Int): Int = hours\n";
const WOLF: &str = "use \"beasts.rules\"\ncharacter Wolf\n";
const RANGER: &str = "input beast: character(\"beasts.rules\")\ncharacter Robin { beast = Wolf from \"wolf.rules\" }\n";

fn editor() -> Editor {
    Editor::on(Project::new().file("beasts.rules", BEASTS).file("wolf.rules", WOLF))
}

#[test]
fn an_unsaved_change_breaks_and_mends_the_file_that_names_it() {
    let mut editor = editor();
    editor.open("ranger.rules", &format!("{RANGER}harm = beast.bite"));
    assert!(editor.diagnostics("ranger.rules").is_empty());
    editor.open("wolf.rules", WOLF).open("beasts.rules", BEASTS).diagnostics("ranger.rules");
    editor.edit("wolf.rules", range(1, 10, 14), "Wulf");
    assert_eq!(each(&editor.diagnostics("ranger.rules"), "code"), ["unknown-name"]);
    editor.edit("wolf.rules", range(1, 10, 14), "Wolf");
    assert!(editor.diagnostics("ranger.rules").is_empty());
    editor.edit("beasts.rules", range(1, 0, 4), "claw");
    assert_eq!(each(&editor.diagnostics("ranger.rules"), "code"), ["unknown-field"]);
}

#[test]
fn the_other_books_names_are_offered_after_the_dot() {
    let mut editor = editor();
    let offers = editor.open("ranger.rules", &format!("{RANGER}harm = beast.$0")).ask("completion", json!({}));
    let offered = each(list(&offers["items"]), "label");
    assert!(["bite", "runs", "name"].iter().all(|name| offered.contains(&name.to_string())), "{offered:?}");
    assert!(!offered.contains(&"harm".to_owned()));
}

#[test]
fn a_reference_leads_to_its_character_and_a_type_to_its_book() {
    for (written, with_cursor, place) in
        [("Wolf", "Wo$0lf", "wolf.rules:2:11"), ("beasts", "bea$0sts", "beasts.rules:1:1")]
    {
        let mut editor = editor();
        let location = editor.open("ranger.rules", &RANGER.replace(written, with_cursor)).ask("definition", json!({}));
        assert_eq!(editor.place(&location), place);
    }
}
