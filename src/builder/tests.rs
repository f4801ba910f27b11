use std::path::Path;

use super::{
    Builder, Edit, FormValue, NOW, StartOptions, Step,
    form::{Control, ControlPlace},
};
use crate::{api::Loader, load::MemoryFiles, value::Value};

const GAME: &str = "levels 1..5
input might: Int in 3..18 = 10
input age: Int
kind class { max_copies = none }
class Fighter
kind feat { price: Int = 1 }
feat Dodge
feat Cleave { price = 2; require might >= 13 }
choice class: class each level
choice feats \"Tricks\": [feat] { budget = level; cost = it.price }
years = age
";

fn hero(body: &str) -> (MemoryFiles, Builder) {
    let text = format!("use \"game.rules\"\ncharacter Hero {{\n{body}}}\n");
    let files = MemoryFiles::new().with("game.rules", GAME).with("hero.rules", text);
    let character = Loader::new(&files).load("hero.rules").unwrap().default_character().unwrap();
    let options = StartOptions { target: Path::new("hero.rules"), house_rules: &[], lines: &[] };
    let builder = Builder::start(&files, &character, &options).unwrap().0;
    (files, builder)
}

/// The places of the errors, or else of the open choices.
fn places(builder: &mut Builder, of_errors: bool) -> Vec<ControlPlace> {
    let problems = builder.form(NOW).problems.into_iter().filter(|problem| problem.is_error == of_errors);
    problems.map(|problem| problem.place.unwrap()).collect()
}

fn place(step: Step, control: fn(String) -> Control, key: &str) -> ControlPlace {
    ControlPlace { step, control: control(key.into()) }
}

#[test]
fn each_open_choice_leads_to_its_step_and_control() {
    let (_, mut builder) = hero("  level 1 { class = Fighter; feats = [Dodge] }\n  level 3 { class = Fighter }\n");
    let mut open = places(&mut builder, false);
    open.sort_by_key(|place| format!("{place:?}"));
    let expected = [
        place(1, Control::Input, "age"),
        place(2, Control::Candidates, "class"),
        place(2, Control::Candidates, "feats"),
    ];
    assert_eq!(open, expected);
}

#[test]
fn each_error_leads_to_its_step_and_control() {
    let (_, mut builder) = hero("  level 3 { feats = [Cleave] }\n  now { might = 19 }\n");
    assert_eq!(places(&mut builder, true), [place(3, Control::Choice, "feats"), place(NOW, Control::Input, "might")]);
    let (_, mut builder) = hero("  might = 13\n  level 2 { feats = [Dodge, Cleave] }\n");
    assert_eq!(places(&mut builder, true), [place(2, Control::Choice, "feats")]);
}

#[test]
fn a_candidate_has_its_cost_and_why_it_is_barred() {
    let (_, mut builder) = hero("  level 2 {}\n");
    let rows = builder.candidates("feats", 2).unwrap().rows;
    let rows: Vec<_> = rows.iter().map(|row| (row.key.as_str(), row.cost.clone(), row.reasons.join("|"))).collect();
    let barred = "Needs might >= 13 (might is 10)".to_owned();
    assert_eq!(
        rows,
        [("feat::Dodge", Some(Value::Int(1)), String::new()), ("feat::Cleave", Some(Value::Int(2)), barred)]
    );
}

#[test]
fn an_edit_changes_one_place_and_can_be_undone() {
    let (files, mut builder) = hero("  might  =  12 # rolled\n");
    let before = builder.text().to_owned();
    let set = |typed: &str| Edit::Set { input: "might".into(), value: FormValue::Typed(typed.into()) };
    assert!(builder.apply(&files, &set("many"), 1).is_err() && !builder.can_undo());
    builder.apply(&files, &set("15"), 1).unwrap();
    assert_eq!(builder.text(), before.replace("12", "15"));
    builder.undo(&files);
    assert_eq!((builder.text(), &builder.sheet().values["might"]), (before.as_str(), &Some(Value::Int(12))));
    builder.redo(&files);
    assert_eq!(builder.sheet().values["might"], Some(Value::Int(15)));
}
