//! The block after `from "…"`, and workbooks, in an editor.

use super::*;
use crate::workbooks::xlsx;

const KIND: &str = "kind item { price: Int?; weight: Int? }\n";

fn editor() -> Editor {
    let workbook = xlsx(&[("A1", "Name"), ("B1", "Price"), ("A2", "Axe"), ("B2", "2 gp")]);
    Editor::on(Project::new().file("gear.csv", "Name,Cost,Hit Die\nAxe,2 gp,4").file("gear.xlsx", workbook))
}

#[test]
fn a_block_offers_fields_columns_and_headers() {
    let mut editor = editor();
    for (text, expected) in [
        ("entries item from \"gear.csv\" {\n  $0\n}", "price weight columns decimal"),
        ("table t from \"gear.csv\" { $0 }", "columns cost decimal hit_die name page"),
        ("entries item from \"gear.csv\" { price $0 }", "from"),
        ("entries item from \"gear.csv\" { price from $0 }", "\"Cost\" \"Hit Die\" \"Name\""),
        ("entries item from \"gear.csv\" { name from \"Name\", $0 }", "\"Cost\" \"Hit Die\" \"Name\""),
        ("entries item from \"gear.csv\" { decimal $0 }", "\",\" \".\""),
        ("entries item from \"gear.csv\" { price { gp = $0 } }", "none"),
    ] {
        let answer = editor.open("a.rules", &format!("{KIND}{text}")).ask("completion", json!({}));
        let mut offers = each(list(&answer["items"]), "label");
        offers.retain(|offer| !["copies", "entry"].contains(&offer.as_str()));
        assert!(offers.join(" ").starts_with(expected), "{text}: {offers:?}");
    }
}

#[test]
fn a_field_or_a_column_that_the_block_names_can_be_renamed() {
    for text in [
        format!("{KIND}entries item from \"gear.csv\" {{ $0price from \"Cost\"; price {{ gp = 1 }} }}\nx = Axe.price"),
        "table t from \"gear.csv\" { price { gp = 1 }; price from \"Cost\" }\nx = t[\"Axe\"].$0price".to_owned(),
    ] {
        let mut editor = editor();
        let changes = &editor.open("a.rules", &text).ask("rename", json!({ "newName": "worth" }))["changes"];
        let text = text.replace("$0", "");
        assert_eq!(edited(&text, &changes[editor.uri("a.rules")]), text.replace("price", "worth"));
    }
}

#[test]
fn a_fault_in_a_workbook_is_shown_where_the_workbook_is_named() {
    let mut editor = editor();
    let diagnostics = editor.open("a.rules", &format!("{KIND}entries item from \"gear.xlsx\"")).diagnostics("a.rules");
    let [only] = &diagnostics[..] else { panic!("{diagnostics:?}") };
    assert_eq!(only["range"], range(1, 18, 29));
    assert!(only["message"].as_str().unwrap().starts_with("In cell B2 of the page \"Gear\""), "{only}");
}
