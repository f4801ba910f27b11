//! The words in which `rules doc` says formulas.

use crate::{reference::reference, support::Project};

const GAME: &str = r#"levels 1..20
kind ability { input score: Int = 10; mod "Modifier" = score // 2 - 5 }
ability Str "Strength"
bonus Morale
kind item { weight: Int = 1 }
choice gear: [item] { budget = 3 }
input surprised: Bool = false
input mount: item?
input wounds: Int now = 0
fn twice(n: Int) = 2 * n
table xp {
  | level | total |
  | 1..   | 10    |
}
defense = 10
item Rope
"#;

/// The first words in each article of a page, without their tags.
fn first_words(page: &str, id: &str) -> String {
    let article = page.split_once(&format!("<article id=\"{id}\"")).unwrap().1;
    let words = article.split_once(" class=\"words\"").unwrap().1.split_once(" class=\"formula").unwrap().0;
    let text: String = words.replace("<li>", " | ").split('<').filter_map(|it| Some(it.split_once('>')?.1)).collect();
    text.trim().to_owned()
}

/// Asserts the words of each case, which `declare` turns into a declaration with the name that it is given.
#[track_caller]
fn assert_words<const N: usize>(page: &str, declare: fn(&str, &str) -> String, cases: [(&str, &str); N]) {
    let declared: String =
        cases.iter().enumerate().map(|(n, (case, _))| declare(&format!("case{n}"), case) + "\n").collect();
    let pages = reference(&Project::new().file("game.rules", format!("{GAME}{declared}")), "game.rules");
    let found: Vec<_> = (0..N).map(|n| first_words(&pages[page], &format!("case{n}"))).collect();
    assert_eq!(found, cases.map(|(_, words)| words));
}

#[test]
fn formulas() {
    assert_words(
        "values.html",
        |name, formula| format!("{name} = {formula}"),
        [
            ("10 + Str.mod - level", "10 + Strength modifier − Level"),
            ("10 - (level - 1)", "10 − (Level − 1)"),
            ("(level + 1) // 2 * 3", "(Level + 1) ÷ 2, rounded down, then × 3"),
            ("2 + level // 2", "2 + (Level ÷ 2, rounded down)"),
            ("ceil(3/4 * level ^ 2)", "3 ÷ 4 × (Level squared), rounded up"),
            ("max(1, twice(level))", "Twice for Level, but at least 1"),
            ("min(level, Str.score) * 5%", "(the lower of Level and Strength score) × 5%"),
            (
                "if not surprised and level >= 3 then 2 else 0",
                "2 if you are not surprised and Level is at least 3; otherwise 0",
            ),
            (
                "not (level < 3) or not has(Rope) and mount != none",
                "Level is at least 3 or (you do not have Rope and Mount is given)",
            ),
            ("sum(thing.weight for thing in gear)", "the sum of thing’s weight for each thing in Gear"),
            ("[g for g in gear if g.weight in 2..]", "each g in Gear where g’s weight is 2 or more"),
            ("mount?.weight ?? 0", "Mount’s weight, or else 0"),
            ("let half_level = level / 2 then half_level + 1", "with half level as Level ÷ 2: half level + 1"),
            ("xp[level].total + Rope.copies", "(Total in the table Xp for Level) + the times you have Rope"),
            ("gear.budget - gear.spent", "the budget of Gear − what is spent on Gear"),
            ("sum(per_level(Str.mod))", "the sum of Strength modifier at each level"),
            ("chance(d20 + level > 15)", "the chance that 1d20 + Level is above 15"),
            ("(level)d6", "Level × 1d6"),
            ("\"<{level}>\"", "“&lt;[Level]&gt;”"),
        ],
    );
}

#[test]
fn clauses() {
    assert_words(
        "kind-item.html",
        |name, clause| format!("item {name} {{ {clause} }}"),
        [
            ("defense += 2 as Morale when surprised", "+2 to Defense (Morale), when you are surprised"),
            ("defense -= copies", "takes the times you have it from Defense"),
            ("raise base(defense) to 12", "Defense starts from 12, if that is more"),
            ("for g in gear { cap g.weight at 3 }", "for each g in Gear: g’s weight is at most 3"),
            ("require Str.score >= 13 else \"too weak\"", "Strength score is at least 13"),
            ("grant Rope when level > 4", "Rope, when Level is above 4"),
        ],
    );
}

#[test]
fn actions() {
    assert_words(
        "actions.html",
        |name, rest| format!("action {name}{rest}"),
        [(
            "(amount: Int in 0.. = 1) { require not surprised; wounds += amount + throw(d4); say \"Ouch\" when wounds > 9 }",
            "| ask for amount: 0 or more; unless given, 1 | refuse unless you are not surprised \
         | add amount + (a throw of 1d4) to Wounds | say “Ouch”, when Wounds is above 9",
        )],
    );
}
