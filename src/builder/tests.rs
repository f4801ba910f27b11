use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use super::{
    Builder, Edit, FormValue, NOW, StartOptions, Step,
    form::{Control, ControlGroup, InputGroup, OwnerControls, Standing, TaskKind},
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

const SCORES: &str = "kind stat { input base: Int = 1; input bonus: Int = 0; score = base + bonus }
stat Grit
stat Wit
spent = sum(s.base for s in all(stat))
";

/// A character with this body, in the game with more lines.
fn hero_with(more: &str, body: &str) -> (MemoryFiles, Builder) {
    let text = format!("use \"game.rules\"\ncharacter Hero {{{}{body}}}\n", if body.is_empty() { "" } else { "\n" });
    let files = MemoryFiles::new().with("game.rules", format!("{GAME}{more}")).with("hero.rules", text);
    let character = Loader::new(&files).load("hero.rules").unwrap().default_character().unwrap();
    let options = StartOptions { target: Path::new("hero.rules"), house_rules: &[], lines: &[] };
    let builder = Builder::start(&files, &character, &options, Default::default()).unwrap().0;
    assert_eq!(builder.file_errors(), []);
    (files, builder)
}

fn hero(body: &str) -> (MemoryFiles, Builder) {
    hero_with("", body)
}

/// Each task that is to do, as its step, the key of its control and its words.
fn to_do(builder: &mut Builder) -> Vec<String> {
    let checklist = builder.checklist();
    checklist.to_do().map(|task| format!("{} {} {}", task.places[0].step, task.places[0].key, task.words)).collect()
}

/// The steps and keys of the controls of each task of a kind.
fn places(builder: &mut Builder, kind: TaskKind) -> Vec<Vec<(Step, String)>> {
    let tasks = builder.checklist().tasks.into_iter().filter(|task| task.kind == kind);
    tasks.map(|task| task.places.into_iter().map(|place| (place.step, place.key)).collect()).collect()
}

fn at(step: Step, key: &str) -> (Step, String) {
    (step, key.into())
}

/// Makes edits, each as a page sends it, and gives the character's body.
#[track_caller]
fn edit((files, builder): &mut (MemoryFiles, Builder), edits: &[(Step, serde_json::Value)]) -> String {
    for (step, edit) in edits {
        builder.apply(files, &serde_json::from_value(edit.clone()).unwrap(), *step).unwrap();
    }
    builder.text().split_once("{\n").map_or("", |(_, body)| body.strip_suffix("}\n").unwrap()).into()
}

fn take(choice: &str, entry: &str) -> serde_json::Value {
    json!({ "do": "take", "choice": choice, "pick": { "entry": entry } })
}

fn take_through(entry: &str, last: Step) -> serde_json::Value {
    json!({ "do": "take", "choice": "class", "pick": { "entry": entry }, "through": last })
}

fn set(input: &str, value: &str) -> serde_json::Value {
    json!({ "do": "set", "input": input, "value": value })
}

fn level(level: Step) -> serde_json::Value {
    json!({ "do": "set_level", "level": level })
}

#[test]
fn all_that_is_open_is_listed_level_by_level() {
    let (_, mut builder) =
        hero_with(SCORES, "  level 1 { class = Fighter }\n  level 3 { class = Fighter; feats = [Dodge] }\n");
    let expected = [
        "1 stat::Grit.base Stat base: not set",
        "1 age Age",
        "1 feats Tricks: 1 left",
        "2 class Class for level 2",
        "2 feats Tricks: 1 left",
    ];
    assert_eq!(to_do(&mut builder), expected);
}

#[test]
fn a_character_with_nothing_open_is_complete_whatever_belongs_to_play() {
    let play = "input foe: Int now\nchoice stance: [feat] now { budget = 3 }\ninput wounds: Int now = 2\nodds = foe\nrule R { warn \"hurt\" when wounds > 0 }";
    let (_, mut builder) = hero_with(play, "  age = 30\n  level 1 { class = Fighter; feats = [Dodge] }\n");
    assert_eq!((to_do(&mut builder), places(&mut builder, TaskKind::Note)), (vec![], vec![vec![at(NOW, "wounds")]]));
}

#[test]
fn next_goes_past_a_task_that_is_still_open_and_comes_round() {
    let (_, mut builder) = hero("");
    let checklist = builder.checklist();
    let after = |key| checklist.next(Some((1, key))).unwrap().places[0].key.as_str();
    assert_eq!(["might", "class", "age", "feats"].map(after), ["class", "age", "feats", "class"]);
}

#[test]
fn a_budget_can_be_left_until_it_changes_and_a_missing_pick_cannot() {
    let mut hero = hero_with("choice more: [feat] { budget = 3 }", "  age = 30\n");
    hero.1.checklist().tasks.iter().for_each(|task| hero.1.leave(&task.id()));
    assert_eq!(to_do(&mut hero.1), ["1 class Class"]);
    edit(&mut hero, &[(1, take("more", "Dodge"))]);
    assert_eq!(to_do(&mut hero.1), ["1 class Class", "1 more More: 2 left"]);
}

#[test]
fn each_error_leads_to_its_step_and_control() {
    let (_, mut builder) = hero("  level 3 { feats = [Cleave] }\n  now { might = 19 }\n");
    assert_eq!(places(&mut builder, TaskKind::Error), [vec![at(3, "feats"), at(1, "might")], vec![at(NOW, "might")]]);
    let (_, mut builder) = hero("  might = 13\n  level 2 { feats = [Dodge, Cleave] }\n");
    assert_eq!(places(&mut builder, TaskKind::Error), [[at(2, "feats")]]);
}

#[test]
fn a_broken_rule_leads_to_what_it_reads_at_the_level_that_broke_it() {
    let errors =
        |rule: &str, body| places(&mut hero_with(&format!("{SCORES}rule R {{ {rule} }}"), body).1, TaskKind::Error);
    assert_eq!(errors("require spent <= 5", "  Wit.base = 9\n"), [[at(1, "stat::Wit.base")]]);
    assert_eq!(
        errors("for s in all(stat) { require s.base < 4 }", "  Grit.base = 2\n  Wit.base = 9\n"),
        [[at(1, "stat::Wit.base")]]
    );
    let feats = "  might = 13\n  level 2 { feats = [Dodge] }\n  level 4 { feats = [Cleave] }\n";
    assert_eq!(errors("require not has(Dodge)", feats), [[at(2, "feats")]]);
    let (_, mut builder) = hero_with("share = 1 / (might - 9)", "  level 2 { might = 9 }\n");
    assert_eq!(places(&mut builder, TaskKind::Error), [[at(2, "might")]]);
}

#[test]
fn advice_leads_to_the_points_that_it_counts() {
    let rule = "input waived: Int = 0\nrule R { warn \"points are left\" when spent + waived < 10 + might }";
    let (_, mut builder) = hero_with(&format!("{SCORES}{rule}"), "  might = 12\n");
    assert_eq!(places(&mut builder, TaskKind::Advice), [[at(1, "stat::Grit.base"), at(1, "waived"), at(1, "might")]]);
    let rule = "input known: [feat]\nleft = might - count(known)\nrule R { warn \"more are known\" when left > 0 }";
    assert_eq!(places(&mut hero_with(rule, "").1, TaskKind::Advice), [[at(1, "known")]]);
}

#[test]
fn a_missing_option_leads_to_the_options_of_its_pick() {
    let focus = "feat Focus { option bonus: Int; might += bonus }";
    let (_, mut builder) =
        hero_with(focus, "  age = 9\n  level 1..2 { class = Fighter }\n  level 2 { feats = [Focus, Dodge] }\n");
    let place = builder.checklist().tasks.remove(0).places.remove(0);
    assert!(matches!(place.control, Control::Options(FormValue::Pick { entry, .. }) if entry == "feat::Focus"));
    assert_eq!((place.step, place.key), at(2, "feats"));
}

#[test]
fn a_candidate_has_its_cost_and_why_it_is_barred() {
    let (_, mut builder) = hero_with("feat Dear { price = 3 }\nfeat Cheap", "  level 2 {}\n");
    let rows = builder.candidates("feats", 2).unwrap().rows;
    let rows: Vec<_> =
        rows.iter().map(|row| format!("{} {} {}", row.label, row.costs[0], row.reasons.join("|"))).collect();
    assert_eq!(
        rows,
        ["Dodge 1 ", "Cheap 1 ", "Dear 3 Costs 3, with 2 of 2 left", "Cleave 2 Needs might >= 13 (might is 10)"]
    );
}

#[test]
fn what_is_granted_anyway_is_not_offered_for_a_budget() {
    let (_, mut builder) = hero_with("class Monk { grant Dodge }", "  class = Monk\n  might = 13\n  level 2 {}\n");
    let rows = builder.candidates("feats", 2).unwrap().rows;
    let rows: Vec<_> = rows.iter().map(|row| (row.label.as_str(), row.can_take, row.reasons.join("|"))).collect();
    assert_eq!(rows, [("Cleave", true, String::new()), ("Dodge", false, "Monk gives this already".into())]);
}

#[test]
fn costs_show_without_a_budget_too() {
    let (_, mut builder) = hero_with("choice perks: [feat] { cost = it.price }", "  might = 13\n  perks = [Cleave]\n");
    let list = builder.candidates("perks", 1).unwrap();
    assert_eq!((list.choice.spent, &list.rows[1].costs), (Some(2.into()), &vec![1.into()]));
}

#[test]
fn a_minimum_is_taken_at_once_and_a_pick_with_arguments_has_its_row() {
    let lores = "kind lore { option subject: Text = \"\"; max_copies = none; rating = copies; require rating >= 20 }
lore Lore
choice lores: [lore] { budget = 15 * level; cost = 1/2 }";
    let (_, mut builder) = hero_with(lores, "  lores = [Lore(\"Law\") * 25]\n  level 2 {}\n");
    let mut rows = |step| {
        let rows = builder.candidates("lores", step).unwrap().rows.into_iter();
        rows.map(|row| (row.label, row.standing, row.least_copies)).collect::<Vec<_>>()
    };
    let law = ("Lore (Law)".to_owned(), Standing::Legal, None);
    assert_eq!(rows(1), [law.clone(), ("Lore".into(), Standing::TooDear, Some(20))]);
    assert_eq!(rows(2), [law, ("Lore".into(), Standing::Legal, Some(20))]);
}

#[test]
fn a_long_list_is_filtered_by_what_its_entries_state() {
    let spell = |number| {
        format!("spell S{number} {{ circle = {}; page = {number}; ritual = {} }}\n", 12 - number % 3 * 5, number == 4)
    };
    let spells: String = (0..30).map(spell).collect();
    let kind = "kind spell { circle: Int; page: Int; ritual: Bool; power = circle + might }\nchoice spells: [spell]";
    let filters = hero_with(&format!("{spells}{kind}"), "").1.candidates("spells", 1).unwrap().filters;
    let offered: Vec<_> =
        filters.iter().map(|filter| format!("{}: {}", filter.label, filter.values.join(" "))).collect();
    assert_eq!(offered, ["Circle: 2 7 12", "Ritual: no yes"]);
    assert_eq!(filters[0].rows[..3], [[2], [1], [0]]);
}

#[test]
fn a_level_is_typed_and_a_class_taken_for_a_range() {
    let mut blank = hero_with("class Mage", "");
    assert_eq!(edit(&mut blank, &[(1, level(5))]), "  level 5 {}\n");
    let classes = [(1, take_through("Fighter", 5)), (3, take_through("Mage", 4))];
    let three = "  level 1..2 { class = Fighter }\n  level 3..4 { class = Mage }\n  level 5 { class = Fighter }\n";
    assert_eq!(edit(&mut blank, &classes), three);
    assert_eq!(edit(&mut blank, &[(1, level(2)), (1, level(4))]), "  level 1..4 { class = Fighter }\n");
    for refused in [level(0), level(6), take_through("Mage", 5)] {
        assert!(blank.1.apply(&blank.0, &serde_json::from_value(refused).unwrap(), 1).is_err());
    }
}

#[test]
fn a_file_by_hand_gets_its_ranges_and_keeps_the_rest() {
    let body = "  might  = 12 # rolled\n  level 1 { class = Fighter }\n";
    let mut hero = hero_with("class Mage", body);
    assert_eq!(edit(&mut hero, &[(1, level(5))]), body.replace("level 1", "level 1..5"));
    let parted = body.replace("level 1", "level 1..2") + "  level 3..5 { class = Mage }\n";
    assert_eq!(edit(&mut hero, &[(3, take_through("Mage", 5))]), parted);
    let mut unsorted = hero_with("", "  age = 3\n  might = 12\n  level 2 {}\n  level 1 {}\n");
    assert_eq!(edit(&mut unsorted, &[(1, set("age", "4"))]), "  age = 4\n  might = 12\n  level 2 {}\n  level 1 {}\n");
}

#[test]
fn a_new_file_reads_as_a_person_would_write_it() {
    let more = format!(
        "{SCORES}kind race = Elf\nchoice race: race\nkind skill {{ max_copies = none }}\nskill Swim\nchoice ranks: [skill]"
    );
    let swim = || take("ranks", "Swim");
    let edits = [
        (1, level(5)),
        (3, set("might", "14")),
        (1, set("might", "14")),
        (1, set("Wit.base", "4")),
        (1, set("Grit.base", "3")),
        (1, take("race", "Elf")),
        (4, take("race", "Elf")),
        (4, swim()),
        (2, swim()),
        (3, swim()),
        (1, take("feats", "Dodge")),
        (1, take_through("Fighter", 5)),
    ];
    let mut hero = hero_with(&more, "");
    let start = "  race = Elf\n  Grit.base = 3; Wit.base = 4\n  might = 14\n\n  level 1..5 { class = Fighter }\n  level 1 { feats = [Dodge] }\n";
    assert_eq!(edit(&mut hero, &edits), format!("{start}  level 2..4 {{ ranks = [Swim] }}\n"));
    let parted = "  level 2..3 { ranks = [Swim] }\n  level 4 { ranks = [Swim * 2] }\n";
    assert_eq!(edit(&mut hero, &[(4, swim())]), format!("{start}{parted}"));
    assert_eq!(crate::format("hero.rules", hero.1.text()).unwrap(), hero.1.text());
}

#[test]
fn an_undo_says_what_it_undid_and_where() {
    let mut hero = hero("  level 2 {}\n");
    edit(&mut hero, &[(2, take("feats", "Dodge")), (1, level(5))]);
    let (files, builder) = &mut hero;
    assert_eq!(builder.undo(files).unwrap().unwrap().words, "adding levels 3 to 5");
    let deed = builder.undo(files).unwrap().unwrap();
    assert_eq!(
        (deed.words.as_str(), deed.place.map(|place| (place.step, place.key))),
        ("taking Dodge at level 2", Some(at(2, "feats")))
    );
    assert!(builder.undo(files).unwrap().is_none());
    assert_eq!(builder.redo(files).unwrap().unwrap().words, "taking Dodge at level 2");
}

#[test]
fn an_edit_changes_one_place_and_can_be_undone() {
    let (files, mut builder) = hero("  might  =  12 # rolled\n");
    let before = builder.text().to_owned();
    let set = |typed: &str| Edit::Set { input: "might".into(), value: FormValue::Typed(typed.into()) };
    assert!(builder.apply(&files, &set("many"), 1).is_err() && !builder.can_undo());
    builder.apply(&files, &set("15"), 1).unwrap();
    assert_eq!(builder.text(), before.replace("12", "15"));
    builder.undo(&files).unwrap();
    assert_eq!((builder.text(), &builder.sheet().values["might"]), (before.as_str(), &Some(Value::Int(12))));
    builder.redo(&files).unwrap();
    assert_eq!(builder.sheet().values["might"], Some(Value::Int(15)));
}

const OWNERS: &str = "kind skill = Swim | Climb
kind style = Archery | Defence
kind feature
feature Fighting { choice style: style }
class Rogue { choice skills: [skill] { budget = 2 }; grant Fighting when copies >= 2 }
kind item { max_copies = none }
item Rope
item Sack { option tag: Text = \"\"; input wet: Bool each pick now = false; choice contents: [item] now }
choice gear: [item] now
";

/// The keys of some controls, with what each pick owns in brackets after its name.
fn outline(groups: &[ControlGroup]) -> String {
    let owned = |owner: &OwnerControls| format!("{}[{}]", owner.label, outline(&owner.groups));
    let group = |group: &ControlGroup| match group {
        ControlGroup::Choice(choice) => {
            [choice.label.clone()].into_iter().chain(choice.owners.iter().map(owned)).join(": ")
        }
        ControlGroup::Owner(owner) => owned(owner),
        ControlGroup::Inputs(inputs) | ControlGroup::OfEntries(InputGroup { inputs, .. }) => {
            inputs.iter().map(|input| &input.label).join(", ")
        }
    };
    groups.iter().map(group).join(", ")
}

fn sack(tag: &str) -> serde_json::Value {
    json!({ "entry": "Sack", "options": { "tag": tag } })
}

#[test]
fn owned_choices_are_open_under_their_owners_and_written_with_them() {
    let mut hero = hero_with(
        OWNERS,
        "  age = 9\n\n  level 1 { class = Fighter; feats = [Dodge] }\n  level 2..3 { class = Rogue }\n",
    );
    let open = [
        "2 class::Rogue.skills Rogue skills: 2 left",
        "2 feats Tricks: 1 left",
        "3 feature::Fighting.style Fighting style",
    ];
    assert_eq!(to_do(&mut hero.1)[..3], open);
    assert_eq!(outline(&hero.1.form(3, None).own), "Class: Rogue[Skills], Tricks, Fighting[Style]");
    let body =
        edit(&mut hero, &[(2, take("class::Rogue.skills", "Swim")), (3, take("feature::Fighting.style", "Archery"))]);
    assert!(body.ends_with("  level 2 { Rogue.skills = [Swim] }\n  level 3 { Fighting.style = Archery }\n"), "{body}");
    let without_the_rogue = edit(&mut hero, &[(2, take_through("Fighter", 3))]);
    assert!(
        without_the_rogue.ends_with("  level 1..3 { class = Fighter }\n  level 1 { feats = [Dodge] }\n"),
        "{without_the_rogue}"
    );
}

#[test]
fn a_bag_in_a_bag_has_its_own_controls_and_keeps_its_lines_under_a_new_name() {
    let mut hero = hero_with(OWNERS, "");
    let put = |choice: &str, pick| (NOW, json!({ "do": "take", "choice": choice, "pick": pick }));
    let wet = (NOW, json!({ "do": "set", "input": "item::Sack(\"a.b\").wet", "value": true }));
    let packed = [
        put("gear", sack("old")),
        put("item::Sack(\"old\").contents", sack("a.b")),
        (NOW, take("item::Sack(\"a.b\").contents", "Rope")),
        wet,
    ];
    edit(&mut hero, &packed);
    assert_eq!(outline(&hero.1.form(NOW, None).own), "Gear: Sack (old)[Wet, Contents: Sack (a.b)[Wet, Contents]]");
    let renamed = json!({ "do": "take", "choice": "gear", "pick": sack("new"), "replaces": sack("old") });
    let body = edit(&mut hero, &[(NOW, renamed)]);
    assert!(
        body.contains("Sack(\"new\").contents = [Sack(\"a.b\")]") && body.contains("Sack(\"a.b\").wet = true"),
        "{body}"
    );
    let unknown = serde_json::from_value(take("item::Sack(\"x\"); might = 3; Sack().contents", "Rope")).unwrap();
    assert!(hero.1.apply(&hero.0, &unknown, NOW).is_err());
    assert_eq!(edit(&mut hero, &[(NOW, json!({ "do": "drop", "choice": "gear", "pick": sack("new") }))]), "");
}

#[test]
fn a_line_by_hand_keeps_its_way_to_write_an_owner() {
    let body = "  now { gear = [Sack(\"old\")]; Sack(tag = \"old\").contents = [Rope] }\n";
    let more = [(NOW, take("item::Sack(\"old\").contents", "Rope"))];
    assert_eq!(edit(&mut hero_with(OWNERS, body), &more), body.replace("[Rope]", "[Rope * 2]"));
}

#[test]
fn what_later_levels_have_spent_is_not_offered_again() {
    let (_, mut hero) = hero("might = 13; age = 9\nlevel 1..2 { class = Fighter }\nlevel 2 { feats = [Cleave] }\n");
    let list = hero.candidates("feats", 1).unwrap();
    let budget = list.choice.budget.as_ref().unwrap();
    assert_eq!([&budget.spent, &budget.spent_later, &budget.left].map(ToString::to_string), ["0", "1", "0"]);
    let dodge = list.rows.iter().find(|row| row.label == "Dodge").unwrap();
    assert!(!dodge.can_take && dodge.standing == Standing::TooDear);
}

#[test]
fn a_budget_is_led_to_while_a_later_level_has_no_class() {
    let more = "amend kind class { knack: Int = 2 }\nchoice ranks: [feat] { budget = sum(per_level(class.knack)) }\n";
    let (_, mut hero) = hero_with(more, "age = 9\nlevel 1 { class = Fighter }\nlevel 2 {}\n");
    assert!(to_do(&mut hero).contains(&"1 ranks Ranks: 2 left".to_owned()), "{:?}", to_do(&mut hero));
}

#[test]
fn advice_of_a_kind_leads_to_the_pick_that_it_is_about() {
    let more = "class Thief\namend kind class { choice tricks: [feat]; warn \"learn a trick\" when tricks == [] }\n";
    let body = "age = 9\nlevel 1 { class = Fighter; Fighter.tricks = [Dodge] }\nlevel 2 { class = Thief }\n";
    assert_eq!(places(&mut hero_with(more, body).1, TaskKind::Advice), [[at(2, "class::Thief.tricks")]]);
}

#[test]
fn a_sheet_that_goes_on_from_earlier_answers_is_that_of_its_file() {
    let more = "kind bag { option tag: Text; choice holds: [feat] { budget = 2; cost = it.price } }
bag Sack
feat Brawn { might += 2 }
feat Drill { grant Dodge when might >= 12 }
choice bags: [bag]
input friends: [character] now
leverage = 12 / (might - 12)
section Main { show might, leverage, years, count(taken(feat)) }";
    let mut it = hero_with(more, "");
    let bag = |deed: &str| json!({ "do": deed, "choice": "bags", "pick": sack("a") });
    let mut edits = vec![level(1), level(3), take("class", "Fighter"), set("age", "30"), bag("take"), bag("drop")];
    edits.extend(["10", "12", "13", "19"].map(|might| set("might", might)));
    for (choice, feat) in
        ["feats", "bag::Sack(\"a\").holds"].into_iter().cartesian_product(["Dodge", "Cleave", "Brawn", "Drill"])
    {
        edits.extend([take(choice, feat), json!({ "do": "drop", "choice": choice, "pick": { "entry": feat } })]);
    }
    let (mut seed, mut texts) = (7_usize, Vec::new());
    let mut below = |bound: usize| {
        seed = (seed * 1_103 + 12_345) % 65_521;
        seed % bound
    };
    for _ in 0..400 {
        let (files, builder) = &mut it;
        let step = builder.step_of([Some(1), Some(2), None][below(3)]);
        match below(5) {
            0 => drop(builder.undo(files)),
            1 => drop(builder.candidates("feats", step)),
            _ => drop(builder.apply(files, &serde_json::from_value(edits[below(edits.len())].clone()).unwrap(), step)),
        }
        let saved = files.clone().with("hero.rules", builder.text());
        let afresh = Loader::new(&saved).load("hero.rules").unwrap().default_character().unwrap().sheet();
        assert_eq!(json!(builder.sheet()), json!(afresh), "{}", builder.text());
        texts.push(builder.text().to_owned());
    }
    assert!(texts.iter().unique().count() > 100 && texts.iter().any(|text| text.contains("holds")));
}

#[test]
fn what_can_be_nothing_else_is_not_among_the_controls_of_play() {
    let more = "kind item { most: Int = 0; input spent: Int each pick now in 0..most = 0 }\nitem Rope\n\
                item Wand { most = 3 }\nchoice gear: [item] now\nchoice held: [item] now { budget = 0 }";
    let (_, mut builder) = hero_with(more, "  now { gear = [Rope, Wand] }\n");
    assert_eq!(outline(&builder.form(NOW, None).own), "Gear: Wand[Spent]");
}

#[test]
fn a_character_is_finished_with_points_to_spare_but_not_with_a_list_that_was_never_begun() {
    let with_feats = |feats| hero(&format!("  age = 9\n  level 1..3 {{ class = Fighter }}\n  feats = [{feats}]\n")).1;
    assert_eq!(["", "Dodge"].map(|feats| with_feats(feats).is_finished()), [false, true]);
}

#[test]
fn an_edit_keeps_the_answers_that_it_does_not_touch() {
    let mut it = hero_with("input friends: [character] now", "  age = 9\n  level 1..3 { class = Fighter }\n");
    let kept = |builder: &mut Builder| builder.built.character.evaluator().answers_kept();
    it.1.candidates("feats", 2).unwrap();
    let with_trials = kept(&mut it.1);
    edit(&mut it, &[(1, set("age", "10"))]);
    assert_eq!(kept(&mut it.1), with_trials);
}
