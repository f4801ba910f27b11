//! Characters that read each other, through the commands and the library.

use std::fs;

use itertools::Itertools;
use rules::{Code, Loader, MemoryFiles, Value};

use crate::support::{Project, character, rulebook};

const GAME: &str = r#"book game
kind feat { bonus: Int = 1 }
feat Aura { bonus = might }
feat Leader { require any(a.is_strong for a in allies) }
feat Tough { might += 2 }
input might: Int = 1
input surprised: Bool = false
input age: Int
input allies: [character]
input target: character? now
choice feats: [feat] { budget = 2 }
defense = 10 + might + (if surprised then -2 else 0)
is_strong = might >= 4
guard = 1 + sum(a.defense for a in allies)
share = 12 // (first(allies)?.might ?? 1)
fn hurt_by(amount: Int): Int = amount - might
action aim(at: character) { target = at }
action copy() { for a in allies { feats += a.feats } }
"#;

const TABLE: &str = r#"book evening
input party: [character("game.rules")]
toughest = max(p.defense for p in party)
section Party {
  show party: defense, it.feats
  show [f for p in party for f in p.feats] "Feats": bonus
}
character Tonight { party = [Ada from "ada.rules", Bob from "party"] }
"#;

fn project() -> Project {
    Project::new()
        .file("game.rules", GAME)
        .file("table.rules", TABLE)
        .file("house.rules", "book house\nuse \"game.rules\"\namend defense = previous + 5\n")
        .file(
            "ada.rules",
            "use \"game.rules\"\ncharacter Ada { feats = [Aura]; allies = [Bob from \"party/bob.rules\"] }\n",
        )
        .file("party/bob.rules", bob("might = 3; surprised = true; feats = [Aura, Tough]"))
}

fn bob(lines: &str) -> String {
    format!("use \"../game.rules\"\ncharacter Bob \"Big Bob\" {{ {lines}; allies = [Ada from \"../ada.rules\"] }}\n")
}

fn eval(project: &Project, arguments: &[&str]) -> String {
    project.run(&[&["eval"], arguments].concat()).fine().trim().to_owned()
}

#[test]
fn both_views_lead_into_the_other_sheet() {
    let explain = |arguments: &[&str]| project().run(&[&["explain", "ada.rules"], arguments].concat()).fine();
    let questions = ["guard", "if allies[1].surprised then allies[1].hurt_by(7) else 0", "allies[1].Aura.bonus"];
    let both = questions.map(|formula| explain(&[formula, "--all"]) + &explain(&[formula, "--all", "--formulas"]));
    insta::assert_snapshot!(both.join("\n"));
}

#[test]
fn a_sheet_has_a_row_for_each_characters_pick() {
    insta::assert_snapshot!(project().run(&["sheet", "table.rules"]).fine());
}

#[test]
fn house_rules_reach_those_who_load_their_books() {
    let project = project().file("bare.rules", "amend defense = previous + 1").file("mine.rules", "amend toughest = 0");
    assert_eq!(eval(&project, &["table.rules", "[p.defense for p in party]"]), "[11, 13]");
    assert_eq!(eval(&project, &["table.rules", "[p.defense for p in party]", "--with", "house.rules"]), "[16, 18]");
    assert_eq!(project.run(&["eval", "table.rules", "defense", "--with", "house.rules"]).status, 1);
    assert_eq!(eval(&project, &["ada.rules", "[defense, guard]", "--with", "bare.rules"]), "[12, 15]");
    assert_eq!(eval(&project, &["table.rules", "[toughest, party[1].guard]", "--with", "mine.rules"]), "[0, 14]");
}

#[test]
fn diff_and_sweep_follow_the_other_sheet() {
    let project = project();
    let diff = project.run(&["diff", "ada.rules", "--with", "house.rules", "--format", "json"]).json();
    let guard = diff["values"].as_array().unwrap().iter().find(|change| change["name"] == "guard").unwrap();
    assert_eq!((&guard["before"], &guard["after"]), (&14.into(), &19.into()));
    assert_eq!((&guard["causes"][0]["file"], &guard["causes"][0]["line"]), (&"house.rules".into(), &3.into()));
    let of_the_table = project.run(&["diff", "table.rules", "--with", "house.rules"]).stdout;
    assert!(of_the_table.contains("11 → 16") && of_the_table.contains("13 → 18"), "{of_the_table}");
    let swept =
        project.run(&["sweep", "ada.rules", "allies[1].guard", "--over", "might=1..3", "--format", "csv"]).fine();
    assert_eq!(swept.lines().skip(1).collect_vec(), ["1,12", "2,13", "3,14"]);
}

#[test]
fn options_ask_the_other_sheet() {
    let can_lead = |project: &Project| project.run(&["check", "ada.rules"]).status == 0;
    let ada = "use \"game.rules\"\ncharacter Ada { feats = [Leader]; allies = [Bob from \"party\"] }\n";
    assert!(can_lead(&project().file("ada.rules", ada)));
    assert!(!can_lead(&project().file("ada.rules", ada).file("party/bob.rules", bob("might = 3"))));
    let offers_it = |project: Project| {
        let listed = project.run(&["options", "ada.rules", "feats"]).fine();
        listed.split("Cannot be taken").next().unwrap().contains("Leader")
    };
    assert!(offers_it(project()));
    assert!(!offers_it(project().file("party/bob.rules", bob("might = 3"))));
}

#[test]
fn typed_lines_and_formulas_can_name_a_character() {
    let project = project().file("cy.rules", "use \"game.rules\"\ncharacter Cy { might = 7 }");
    assert_eq!(eval(&project, &["ada.rules", "guard", "--set", "allies = [Cy from \"cy.rules\"]"]), "18");
    assert_eq!(eval(&project, &["ada.rules", "(Cy from \"cy.rules\").defense"]), "17");
    assert_eq!(eval(&project, &["ada.rules", "allies + allies[1].allies"]), "[Bob from \"party/bob.rules\", Ada]");
    let missing = project.run(&["eval", "ada.rules", "Cyd from \"cy.rules\""]);
    assert!(missing.status == 1 && missing.stderr.contains("Did you mean `Cy`?"), "{missing:?}");
}

#[test]
fn an_action_saves_a_character_and_takes_nothing_of_theirs() {
    let project = project();
    project.run(&["do", "party/bob.rules", "aim(allies[1])"]).fine();
    let saved = fs::read_to_string(project.path().join("party/bob.rules")).unwrap();
    assert!(saved.contains("target = Ada from \"../ada.rules\""), "{saved}");
    assert_eq!(eval(&project, &["party/bob.rules", "target?.defense"]), "11");
    let refused = project.run(&["do", "ada.rules", "copy()"]);
    assert!(refused.status == 1 && refused.stderr.contains("another character's"), "{refused:?}");
}

#[test]
fn what_goes_wrong_elsewhere_says_whose_it_is() {
    let said = |lines: &str, formula: &str| {
        project().file("party/bob.rules", bob(lines)).run(&["eval", "ada.rules", formula]).stderr
    };
    let renamed =
        project().file("party/bob.rules", bob("might = 1").replace("Bob ", "Robert ")).run(&["check", "ada.rules"]);
    let circle = "input friend: character?\nmood: Int = 1 + (friend?.mood ?? 0)";
    let in_a_loop = Project::new()
        .file("moods.rules", circle)
        .file("a.rules", "use \"moods.rules\"\ncharacter Ann { friend = Ben from \"b.rules\" }")
        .file("b.rules", "use \"moods.rules\"\ncharacter Ben { friend = Ann from \"a.rules\" }")
        .run(&["check", "a.rules"]);
    let all = [
        said("might = 1", "allies[1].age"),
        said("might = 1", "given(allies[1].share, might = 0)"),
        said("might = \"much\"", "guard"),
        renamed.stdout + &renamed.stderr,
        in_a_loop.stdout + &in_a_loop.stderr,
    ];
    insta::assert_snapshot!(all.join("\n"));
}

#[test]
fn at_most_200_characters_are_reached_from_one() {
    let chain = |others: usize| {
        let characters = (0..others).map(|at| format!("character C{at} {{ next = C{} }}", at + 1)).join("\n");
        rulebook(&format!(
            "input next: character?\nlength: Int = (next?.length ?? -1) + 1\n{characters}\ncharacter C{others}"
        ))
    };
    assert_eq!(chain(200).character("C0").unwrap().get("length").unwrap(), Value::Int(200));
    let too_long = chain(201);
    let error = too_long.character("C0").unwrap().get("length").unwrap_err();
    assert_eq!((error.diagnostics[0].code, error.diagnostics[0].place.text()), (Code::Limit, "C1"));
    assert_eq!(too_long.character("C1").unwrap().get("length").unwrap(), Value::Int(200));
    assert_eq!(too_long.check().len(), 1);
}

#[test]
fn a_changed_character_agrees_with_a_new_one() {
    let book = "levels 1..5
        kind feat; feat Aura; feat Brave { might += 1 }; feat Leader { require (first(allies)?.echo ?? 0) > 2 }
        input might: Int = 0
        input allies: [character]
        choice feats: [feat] { budget = 5 }
        rule Auras { grant Brave when any(has(a.Aura) for a in allies) }
        echo = sum(a.might for a in allies)
        past = sum(per_level(sum(a.echo + sum(a.echoes) for a in allies)))
        echoes = per_level(echo)
        character Ada { allies = [Bob]; level 3 {} }
        character Bob { allies = [Ada]; might = 2; level 2 {} }";
    let lines = [
        "might = 4",
        "feats += [Aura]",
        "level 2 { might = 1 }",
        "level 3 { feats = [Leader] }",
        "allies = []",
        "allies = [Bob, Ada]",
    ];
    let books = rulebook(book);
    for order in lines.iter().permutations(3) {
        let (mut changed, mut new) = (books.character("Ada").unwrap(), books.character("Ada").unwrap());
        for line in order {
            drop((changed.sheet(), changed.get("[Bob.past, Bob.might]")));
            changed.set(line).unwrap();
            new.set(line).unwrap();
        }
        let state = |it: &mut rules::Character| {
            let messages = it.diagnostics().into_iter().map(|diagnostic| diagnostic.message).collect_vec();
            (it.get("[echo, past, might, Bob.past, Bob.might]").unwrap(), messages)
        };
        assert_eq!(state(&mut changed), state(&mut new));
    }
}

#[test]
fn a_loader_notices_a_change_of_a_named_book() {
    let project = project();
    let files = rules::DiskFiles::new();
    let loader = Loader::new(&files);
    let errors = || loader.load(project.path().join("table.rules")).unwrap().diagnostics().len();
    assert_eq!(errors(), 0);
    fs::write(project.path().join("game.rules"), GAME.replace("defense", "armor")).unwrap();
    assert_eq!(errors(), 2, "the value and the column");
}

#[test]
fn from_and_character_are_still_names() {
    let mut old = character(
        "kind spell\nspell from \"From\"\nentries spell {\n| name |\n| Protection from Evil |\n}\n\
         fn character(n: Int): Int = n\nkind road { from: Int = character(2) }\nroad Lane\n\
         section Roads { show all(road): character(from) }",
    );
    assert_eq!(old.get("[from.name, ProtectionfromEvil.name]").unwrap().to_string(), "[From, Protection from Evil]");
    assert_eq!(old.get("Lane.from").unwrap(), Value::Int(2));
}

#[test]
fn two_characters_of_one_name_in_a_folder_are_told_apart() {
    let files = MemoryFiles::new()
        .with("game.rules", "input friend: character?\ncharacter Ada { friend = Bob from \"party\" }")
        .with("party/a.rules", "use \"../game.rules\"\ncharacter Bob")
        .with("party/b.rules", "use \"../game.rules\"\ncharacter Bob");
    let found = Loader::new(&files).load("game.rules").unwrap().check();
    assert_eq!(found.iter().map(|it| (it.code, it.place.text())).collect_vec(), [(Code::AmbiguousName, "Bob")]);
}

#[test]
fn the_formatter_writes_types_and_references() {
    let project = Project::new()
        .file("a.rules", "input a :[ character ( std . d20 ) ]?\nb = [Vivi  from  gamma,Ada from\"a.rules\" ]\n");
    project.run(&["fmt", "a.rules"]).fine();
    let formatted = fs::read_to_string(project.path().join("a.rules")).unwrap();
    assert_eq!(formatted, "input a: [character(std.d20)]?\nb = [Vivi from gamma, Ada from \"a.rules\"]\n");
}

#[cfg(feature = "web")]
#[test]
fn the_pages_show_other_characters() {
    let project = project();
    assert!(project.run(&["sheet", "table.rules", "--format", "html"]).fine().contains("Big Bob's Defense"));
    project.run(&["doc", "table.rules", "--output", "pages"]).fine();
    let pages = crate::language::files_under(&project.path().join("pages"));
    assert!(pages.iter().any(|page| fs::read_to_string(page).unwrap().contains("a character of")));
}
