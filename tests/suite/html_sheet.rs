//! `rules sheet --format html`

use crate::support::Project;

const GAME: &str = r#"book game "A game"
bonus Morale
kind talent { rank = copies }
talent Brave { defense += 1 as Morale }
talent Bold { defense += 3 as Morale }
choice talents: [talent]
input age: Int
defense = 10
section Combat { show defense, age; show talents: rank }
character Ada { talents = [Brave, Bold] }
"#;

/// What a reader sees of some markup.
pub fn words(html: &str) -> String {
    let pieces = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, after)| after));
    pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// Each value that stands between `before` and the next quote.
pub fn attributes<'a>(html: &'a str, before: &str) -> Vec<&'a str> {
    html.split(before).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn sheet(project: &Project, more: &[&str]) -> String {
    project.run(&[&["sheet", "game.rules", "--format", "html"], more].concat()).fine()
}

#[test]
fn an_explanation_has_the_bonus_that_did_not_count_and_the_house_rule() {
    let house = "book thursday \"Thursday\"\nuse \"game.rules\"\namend defense = previous + 2\n";
    let project = Project::new().file("game.rules", GAME).file("house.rules", house);
    let text = words(&sheet(&project, &["--with", "house.rules"]));
    assert!(text.contains("Defense = 15"), "{text}");
    assert!(text.contains("House rule: Thursday house.rules:3"), "{text}");
    assert!(text.contains("+1 Brave , Morale: Bold's +3 is higher does not count game.rules:4"), "{text}");
    assert!(text.contains("+3 Bold , Morale game.rules:5"), "{text}");
    let reasons = "Defense = 15 10 to begin with +2 Thursday House rule: Thursday \
                   ✗ +1 Brave , Morale: Bold's +3 is higher does not count +3 Bold , Morale";
    assert!(text.contains(reasons) && text.contains("Show the formulas"), "{text}");
}

#[test]
fn every_value_has_a_panel_of_its_own_and_an_unknown_one_says_what_it_waits_for() {
    let html = sheet(&Project::new().file("game.rules", GAME), &[]);
    let ids = attributes(&html, "type=\"button\" id=\"");
    assert_eq!(ids.len(), 4);
    for id in ids {
        assert_eq!(html.matches(&format!(" id=\"why-{id}\"")).count(), 1);
    }
    assert!(html.contains("title=\"Waits for age\">?<"), "{html}");
}

#[test]
fn a_control_keeps_its_id_when_values_and_rows_change() {
    let project = Project::new().file("game.rules", GAME);
    let (all, fewer) = (sheet(&project, &[]), sheet(&project, &["--set", "talents -= [Brave]; age = 9"]));
    let [all, fewer] = [&all, &fewer].map(|html| attributes(html, "type=\"button\" id=\""));
    assert_eq!(fewer, [all[0], all[1], all[3]]);
}

#[test]
fn an_illegal_character_has_a_sheet_with_its_problems() {
    let project = Project::new().file("game.rules", GAME.replace("[Brave, Bold]", "[Brave, Brave]"));
    let output = project.run(&["sheet", "game.rules", "--format", "html"]);
    assert_eq!(output.status, 1);
    assert!(output.stdout.contains("<h2>Problems</h2>") && output.stdout.contains("<h2>Combat</h2>"));
}

#[test]
fn the_sheet_of_each_example_needs_no_other_file() {
    for book in rules::bundled_books() {
        for example in book.examples.iter().take(1) {
            let arguments = ["sheet", &book.book.name, "--character", &example.name, "--format", "html"];
            let html = Project::new().run(&arguments).fine();
            assert_eq!(attributes(&html, " href=\""), ["data:,"]);
            assert!([" src=", "url(", "@import", "<script"].iter().all(|outside| !html.contains(outside)));
        }
    }
}

#[test]
fn the_rows_of_a_long_table_do_not_repeat_what_they_share() {
    let page = |rows: usize| {
        let book = format!(
            "input luck: Int = 1\nshared = 2 + luck\nattack = shared + 3\nsection S {{ show 1..{rows}: it + attack \"Hit\" }}"
        );
        Project::new().file("game.rules", book).run(&["sheet", "game.rules", "--format", "html"]).fine()
    };
    assert!(page(64).matches("Shared").count() >= 64);
    let long = page(65);
    assert!(long.matches("Attack").count() >= 65 && !long.contains("Luck"));
}

#[test]
fn a_section_can_stand_apart() {
    let game = "apart = true\nsection apart { show apart }\nsection Magic \"Spells\" apart when apart { show 1 }";
    let page = Project::new().file("game.rules", game).run(&["sheet", "game.rules", "--format", "html"]).fine();
    assert_eq!(attributes(&page, "<section class=\""), ["card", "card apart"]);
}
