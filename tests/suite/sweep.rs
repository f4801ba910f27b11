//! `rules sweep`

use rules::{Sweep, SweepMarkKind, Value};
use serde_json::json;

use crate::support::{Output, Project, character};

const GAME: &str = r#"book game
levels 1..20
kind ability { input base: Int in 3..18 = 10 }
ability Str
kind size = Small | Medium
kind weapon { die: Dice }
weapon Dagger "<Dagger>" { die = d4 }
weapon Medium { die = d8; require Str.base >= 12 else "too heavy" }
choice wielding: weapon?
input size: size = Small
input title: Text = ""
damage = (wielding?.die ?? 1) + Str.base // 2
hp = sum(per_level(5))
character Ann { level 1..3 {} }"#;

fn run(arguments: &[&str]) -> Output {
    let project = Project::new().file("game.rules", GAME).file("tough.rules", "amend hp = previous + level");
    let project =
        project.file("double.rules", "amend hp = previous * 2").file("flat.rules", "use \"game.rules\"\namend hp = 7");
    let project = project.file("more.rules", "weapon Axe { die = d12 }\ninput luck: Int = 0\nluckier = luck + 1");
    project.run(&[&["sweep", "game.rules"], arguments].concat())
}

fn csv(arguments: &[&str]) -> String {
    run(&[arguments, &["--format", "csv"]].concat()).fine()
}

#[test]
fn a_grid_comes_in_order_with_its_marks() {
    let rows = csv(&["damage.mean", "--over", "wielding = all(weapon)", "--over", "Str.base = [10, 12]"]);
    let (figures, marks): (Vec<_>, Vec<_>) = rows.lines().map(|row| row.rsplit_once(',').unwrap()).unzip();
    assert_eq!(
        figures,
        ["wielding,Str.base,damage.mean", "Dagger,10,7.5", "Dagger,12,8.5", "Medium,10,9.5", "Medium,12,10.5"]
    );
    assert_eq!(marks.iter().map(|mark| mark.is_empty()).collect::<Vec<_>>(), [false, true, true, false, true]);
    assert!(marks[3].starts_with("illegal: ") && marks[3].contains("too heavy"), "{rows}");
}

#[test]
fn a_point_that_fails_leaves_the_rest() {
    let table = run(&["hp", "30 // (level - 2)", "--over", "level = 1..4", "--format", "json"]).json();
    let of_rows = |part: &dyn Fn(&serde_json::Value) -> serde_json::Value| {
        table["rows"].as_array().unwrap().iter().map(part).collect::<serde_json::Value>()
    };
    assert_eq!(of_rows(&|row| row["values"].clone()), json!([[5, -30], [10, null], [15, 30], [null, null]]));
    assert_eq!(of_rows(&|row| row["marks"][0]["code"].clone()), json!([null, "arithmetic", null, "not-allowed"]));
}

#[test]
fn house_rules_stand_beside_the_book() {
    let under = |second| csv(&["hp", "--over", "level = [2]", "--with", "tough.rules", "--with", second]);
    assert_eq!(under("double.rules"), "level,hp,hp with tough,hp with double,hp with tough + double\n2,10,12,20,24\n");
    assert_eq!(under("flat.rules"), "level,hp,hp with tough,hp with flat\n2,10,12,7\n");
}

#[test]
fn what_only_a_house_rule_has_can_be_swept() {
    let rows = csv(&["hp", "luckier", "--over", "luck = 1..2", "--with", "more.rules"]);
    assert_eq!(rows, "luck,hp,hp with more,luckier with more\n1,15,15,2\n2,15,15,3\n");
    let rows = csv(&["damage.max", "--over", "wielding = all(weapon)", "--with", "more.rules"]);
    assert!(rows.lines().last().unwrap().starts_with("Axe,,17,failed by the book: "), "{rows}");
}

#[test]
fn the_name_settles_which_entry_is_meant() {
    assert_eq!(csv(&["size > Small", "--over", "size = [Medium]"]), "size,size > Small\nMedium,true\n");
}

#[test]
fn text_stays_text() {
    let rows = csv(&["0 - 1", "--over", r#"title = ["=1+1", " @x", "3-4", "007", "a,\"b\"", "\{c\}"]"#]);
    assert_eq!(rows, "title,'0 - 1\n'=1+1,-1\n' @x,-1\n'3-4,-1\n'007,-1\n\"a,\"\"b\"\"\",-1\n{c},-1\n");
    let svg =
        run(&["damage", "--over", "wielding = all(weapon)", "--over", "Str.base = 8..14", "--format", "svg"]).fine();
    assert!(svg.contains(">&lt;Dagger&gt;</text>") && !svg.contains("<Dagger"), "{svg}");
    assert_eq!(svg.matches("<circle").count(), 14);
    assert_eq!(svg.matches(r##"r="3" fill="#fff""##).count(), 4, "Strength 8 to 11 is too little for one weapon");
}

#[test]
fn a_wrong_question_is_refused_as_a_whole() {
    for (formula, over, code) in [
        ("hq", "level = 1..2", "unknown-name"),
        ("hp", "Str.bas = 1..2", "unknown-field"),
        ("hp", "hp = 1..2", "not-allowed"),
        ("hp", "Str.base = [true]", "type-mismatch"),
        ("hp", "level = [true]", "type-mismatch"),
        ("hp", "Str.base = 2..1", "not-allowed"),
        ("hp", "Str.base", "syntax"),
        ("hp", "size = [Small]", "duplicate"),
        ("hp", "Str.base = 1..50001", "limit"),
    ] {
        let output = run(&[formula, "--over", "size = all(size)", "--over", over, "--format", "json"]);
        assert_eq!((output.status, &output.json()["diagnostics"][0]["code"]), (1, &json!(code)), "{over}");
    }
}

#[test]
fn each_point_is_what_a_fresh_character_gives() {
    let ann = character(GAME);
    let sweep = Sweep::new(ann.clone()).value("damage + hp");
    let table =
        sweep.over("Str.base = 1..20").over("level = [3, 1, 2]").over("wielding = [none] + all(weapon)").run().unwrap();
    assert_eq!(table.rows.len(), 180);
    for row in table.rows {
        let [strength, Value::Int(level), weapon] = &row.over[..] else { panic!("{row:?}") };
        let mut fresh = ann.clone();
        fresh.set(&format!("Str.base = {strength}; wielding = {weapon}")).unwrap();
        fresh.go_to_level(*level as u16).unwrap();
        assert_eq!(row.values, [fresh.get("damage + hp").ok()]);
        let is_illegal = fresh.diagnostics().iter().any(|diagnostic| diagnostic.is_error());
        assert_eq!(row.marks.iter().any(|mark| mark.kind == SweepMarkKind::Illegal), is_illegal, "{row:?}");
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let axes = ["--over", "Int.base = [9, 15]", "--over", "level = 6..9", "--over", "worn = [none, Jerkin]"];
    let arguments =
        [&["sweep", "gamma", "mp", "defense", "--character", "Vivi", "--format", "json"], &axes[..]].concat();
    let on = |threads| Project::new().command(&arguments).env("RAYON_NUM_THREADS", threads).output().unwrap();
    let alone = on("1");
    assert!(alone.status.success());
    assert_eq!(alone, on("5"));
}
