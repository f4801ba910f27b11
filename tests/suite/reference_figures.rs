//! The values and the tables by level of `rules doc`.

use crate::{
    reference::{assert_says, reference},
    support::Project,
};

fn page_of(game: &str, name: &str) -> String {
    reference(&Project::new().file("game.rules", game), "game.rules").remove(name).unwrap()
}

/// The article with this id.
fn article<'a>(page: &'a str, id: &str) -> &'a str {
    page.split_once(&format!("<article id=\"{id}\"")).unwrap().1.split_once("</article>").unwrap().0
}

#[test]
fn gamma_gives_the_strong_heros_chart_and_the_cost_of_quake_under_a_house_rule() {
    let house = "book tax \"Tax\"\nuse gamma\nrule Tax { for s in all(spell) { s.mp_cost += 2 } }";
    let project = Project::new().file("house.rules", house);
    let quake = |pages: &std::collections::BTreeMap<String, String>| {
        article(pages.values().find(|page| page.contains("<article id=\"Quake\"")).unwrap(), "Quake").to_owned()
    };
    let pages = reference(&project, "gamma");
    // The book's chart at level 5: attack +5, Fort +2, Ref +1, Will +2, Defense +2, Reputation +1.
    assert_says(
        article(&pages["kind-core_class.html"], "StrongHero"),
        &["Level BAB Fort Ref Will Def", " 5 5 2 1 2 2 1 "],
    );
    assert_says(&quake(&pages), &["MP 4 Level"]);
    assert_says(&quake(&reference(&project, "house.rules")), &["MP 6 House rule: Tax"]);
}

#[test]
fn each_way_to_add_to_every_cost_shows_in_the_cost() {
    let game = "book game\nsurcharge = 0\nkind spell { tier: Int; cost = tier^2 + surcharge }\nspell Quake { tier = 2 }
input tired: Bool = false\nkind curse\ncurse Hex { surcharge += 1; Quake.cost += 10 }";
    for (house, cost) in [
        ("", 4),
        ("amend kind spell { cost = previous + 2 }", 6),
        ("amend kind spell { cost += 2; cost += 1 when tired }", 6),
        ("amend surcharge = 2", 6),
        ("rule Tax { surcharge += 2 }", 6),
        ("rule Tax { Quake.cost += base(Quake.cost) // 2 }", 6),
        ("rule Tax { for s in all(spell) { s.cost *= 2; cap s.cost at 6 } }", 6),
    ] {
        let project =
            Project::new().file("game.rules", game).file("house.rules", format!("use \"game.rules\"\n{house}"));
        assert_says(
            article(&reference(&project, "house.rules")["kind-spell.html"], "Quake"),
            &[&format!("Cost {cost} ")],
        );
    }
}

#[test]
fn a_value_of_the_sheet_is_given_only_if_it_needs_no_character() {
    let page = page_of(
        "input might = 1\nhours = 7 * 24\nrule Leap { hours += 1 }\nload = 3 * 5\nrule Lift { load += might }",
        "values.html",
    );
    assert_says(article(&page, "hours"), &["Value 169 Formula 7 × 24"]);
    assert!(!article(&page, "load").contains("Value"));
}

#[test]
fn a_class_has_all_that_follows_its_level_whatever_that_reads() {
    let game = "levels 1..3
kind pace { rate: Number }\npace Fast { rate = 1 }
kind class {
  max_copies = none
  pace: pace
  class_level = copies
  attack = floor(pace.rate * copies)
  will: Int = 1
  total = sum(per_level(level))
  doubled: Int = if level == 1 then 2 else 2 * before(doubled)
  health = copies * vigor
}
class Monk { pace = Fast; raise will to 4 when copies == 2; grant Ki when level >= 2 }
kind feature { uses: Int }\nfeature Ki { uses = 5 * Monk.copies }
choice class: class each level
input vigor = 0
speed = 30 + 10 * Monk.copies
slots = sum(3 * c.copies for c in taken(class))
xp = 1000 * level";
    let table = "Level Attack Will Total Doubled Speed Slots Ki uses Gains 1 1 1 1 2 40 3 — 2 2 4 3 4 50 6 10 Ki 3 3 1 6 8 60 9 15 ";
    assert_says(&page_of(game, "kind-class.html"), &[table]);
}

#[test]
fn a_class_that_is_chosen_once_has_a_row_for_each_run_of_levels() {
    let game = "levels 1..9\nkind job { attacks = 1 + level // 4 }\njob Thief\nchoice job: job";
    assert_says(&page_of(game, "kind-job.html"), &["Level Attacks 1–3 1 4–7 2 8–9 3 "]);
}

#[test]
fn what_says_nothing_of_a_class_is_no_column() {
    let game = "levels 1..3\ninput wits = 0\nchoice class: class each level
kind class { max_copies = 3; casts: Bool = false; dc = level + (if casts then wits else 0); slots: [Int] }
class Brute { slots = [copies - 1, copies // 3, 0] }\nclass Mage { casts = true }";
    assert_says(article(&page_of(game, "kind-class.html"), "Brute"), &["Level Slots 1 — 2 1 3 2, 1 "]);
}

#[test]
fn a_figure_that_happens_to_equal_another_keeps_its_column() {
    let game = "levels 1..2\nkind class { max_copies = 2; attack = 2 * copies }\nchoice class: class each level
class Monk { grant Ki, Rage }\nkind feature { uses: Int }\nrages = 2 * Monk.copies
feature Ki { uses = Monk.copies }\nfeature Rage { uses = rages }";
    assert_says(&page_of(game, "kind-class.html"), &["Level Attack Rages Ki uses Gains 1 2 2 1 Ki , Rage 2 4 4 2 "]);
}

#[test]
fn a_long_list_is_not_repeated_in_each_row() {
    let game = "levels 1..3\nkind spell = A | B | C | D | E | F | G | H
kind class { max_copies = 3; known = [all(spell)[n] for n in 1..5 + copies] }\nclass Mage\nchoice class: class each level";
    assert_says(&page_of(game, "kind-class.html"), &["F 2 7 in all, now with G 3 8 in all, now with H"]);
}
