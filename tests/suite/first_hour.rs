//! `rules new`, `rules books --export`, `rules completions` and `--help`.

use std::fs;

use crate::support::Project;

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.path().join(path)).unwrap()
}

/// The text with the `#` taken from each example. Advice starts with a capital or a backtick, and has no ` = `.
fn with_examples_in_use(text: &str) -> String {
    let line = |line: &str| {
        let example = line.trim_start().strip_prefix("# ").unwrap_or_default();
        let words: Vec<_> = example.split(' ').collect();
        let is_example = words.get(1) == Some(&"=")
            || words.get(1) == Some(&"MyOwn")
            || example.starts_with("input my_luck")
            || example.starts_with("section MyHouseRules")
            || example.starts_with("test \"")
            || (!line.starts_with(' ') && ["amend", "remove"].contains(&words[0]));
        format!("{}\n", if is_example { example } else { line })
    };
    text.lines().map(line).collect()
}

#[test]
fn starters_check_for_every_bundled_book() {
    for book in rules::bundled_books() {
        let project = Project::new();
        project.run(&["new", "character", "Ann", "--use", &book.book.name]).fine();
        project.run(&["new", "book", "mine", "--use", &book.book.name]).fine();
        project.run(&["new", "character", "Bo", "--use", "mine"]).fine();
        project.run(&["check"]).fine();
        project.run(&["fmt", "--check"]).fine();

        let [ann, mine] = ["ann.rules", "mine/book.rules"].map(|path| with_examples_in_use(&read(&project, path)));
        let project = project.file("ann.rules", ann).file("mine/book.rules", mine);
        assert!(project.run(&["test", "mine"]).fine().ends_with("1 passed, 0 failed\n"));
        let diagnostics = rules::Loader::new(&rules::DiskFiles::new()).load(project.path().join("ann.rules")).unwrap();
        assert_eq!(diagnostics.diagnostics(), [], "{}", book.book.name);
    }
}

#[test]
fn a_starter_is_a_screen_long_and_has_all_that_a_sheet_waits_for() {
    for book in rules::bundled_books() {
        let project = Project::new();
        project.run(&["new", "character", "Ann", "--use", &book.book.name]).fine();
        let text = read(&project, "ann.rules");
        assert!(text.lines().count() <= 32 && text.lines().all(|line| line.chars().count() <= 120), "{text}");
        let sheet = project.run(&["sheet", "ann.rules", "--format", "json"]).json();
        let mut messages = sheet["diagnostics"].as_array().unwrap().iter().map(|one| one["message"].as_str().unwrap());
        let is_offered = |message: &str| text.contains(&format!("{} = none", message.split('`').nth(1).unwrap()));
        assert!(!messages.any(|message| message.contains("has not") && !is_offered(message)), "{text}");
        assert!(book.book.name != "gamma" || (text.contains("race = Human") && text.contains("age = Adult")), "{text}");
    }
}

#[test]
fn a_game_from_nothing_has_a_test_and_takes_characters() {
    let project = Project::new();
    project.run(&["new", "book", "Sky Pirates!"]).fine();
    project.run(&["new", "book", "harder", "--use", "sky_pirates"]).fine();
    project.run(&["new", "character", "Ann", "--use", "harder"]).fine();
    project.run(&["check", "sky_pirates", "--deny-warnings"]).fine();
    project.run(&["fmt", "--check"]).fine();
    assert!(project.run(&["test"]).fine().ends_with("1 passed, 0 failed\n"));
    assert_eq!(project.run(&["eval", "ann.rules", "hp"]).fine(), "10\n", "a Fighter's d10");
}

#[test]
fn a_starter_takes_the_first_values_that_are_allowed() {
    let book = "kind job\njob King { require false }\njob Cook\nchoice job: job\ninput age: Int in 16..30\nyears = age";
    let project = Project::new().file("my {game}.rules", book);
    project.run(&["new", "character", "Ann", "--use", "my {game}.rules"]).fine();
    project.run(&["check", "ann.rules", "--deny-warnings"]).fine();
    assert_eq!(project.run(&["eval", "ann.rules", "job"]).fine(), "Cook\n");
}

#[test]
fn a_starter_has_the_choices_of_what_it_takes() {
    let book = "levels 1..3
kind skill = Swim | Climb
kind style = Archery
class Rogue { choice skills: [skill] { budget = 2 }; choice style: style }
kind class
choice class: class each level";
    let project = Project::new().file("game.rules", book);
    project.run(&["new", "character", "Ann", "--use", "game.rules"]).fine();
    project.run(&["check", "ann.rules"]).fine();
    let text = read(&project, "ann.rules");
    assert!(
        text.contains("    Rogue.skills = [] # 2 to spend, such as Swim, Climb\n    Rogue.style = Archery\n"),
        "{text}"
    );
}

#[test]
fn odd_names_work_or_are_refused() {
    let project = Project::new().file("game.rules", "x = 1");
    for (name, file) in [
        ("Sir Robin", "sir_robin"),
        ("Zoë \"{Z}\" O'Neil", "zoë_z_o_neil"),
        ("7 of 9", "7_of_9"),
        ("黒魔道士", "黒魔道士"),
    ] {
        project.run(&["new", "character", name, "--use", "game.rules"]).fine();
        assert_eq!(project.run(&["sheet", &format!("{file}.rules"), "--format", "json"]).json()["title"], name);
        project.run(&["new", "book", name]).fine();
        project.run(&["check", file]).fine();
    }
    for name in ["", "!?", "../up", "if", "gamma", "a\u{1b}b"] {
        let refused = project.run(&["new", "book", name]);
        assert!(refused.status == 1 && refused.stderr.starts_with("error[file]"), "{refused:?}");
    }
}

#[test]
fn nothing_is_overwritten() {
    let project =
        Project::new().file("ann.rules", "mine").file("notes/old.rules", "mine").file("copy/sheet.rules", "mine");
    for arguments in [
        &["new", "character", "Ann", "--use", "mcs"][..],
        &["new", "book", "notes"],
        &["books", "mcs", "--export", "copy"],
    ] {
        let refused = project.run(arguments);
        assert!(refused.status == 1 && refused.stderr.contains("exists already"), "{refused:?}");
    }
    assert_eq!([read(&project, "ann.rules"), read(&project, "copy/sheet.rules")], ["mine", "mine"]);
    assert!(!project.path().join("notes/book.rules").exists() && !project.path().join("copy/book.rules").exists());
}

#[test]
fn every_exported_book_checks_and_tests_where_it_lands() {
    for book in rules::bundled_books() {
        let project = Project::new();
        project.run(&["books", &book.book.name, "--export", "my/copy"]).fine();
        project.run(&["check", "my/copy", "--deny-warnings"]).fine();
        let summary = project.run(&["test", "my/copy"]).fine();
        assert!(book.examples.is_empty() || !summary.starts_with("0 "), "{summary}");
    }
}

#[test]
fn an_exported_book_s_examples_follow_the_copy() {
    let project = Project::new();
    project.run(&["books", "mcs", "--export", "copy"]).fine();
    let project = project.file("copy/mine.rules", "only_here = 42");
    assert_eq!(project.run(&["eval", "copy/examples/ghoul.rules", "only_here"]).fine(), "42\n");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Project::new().run(&["completions", shell]).fine();
        assert!(script.contains("sweep") && script.contains("at-level"), "{shell}");
    }
}

#[test]
fn every_help_has_an_example() {
    let (project, mut waiting, mut seen) = (Project::new(), vec![String::new()], 0);
    while let Some(command) = waiting.pop() {
        let help = project.run(&command.split_whitespace().chain(["--help"]).collect::<Vec<_>>()).fine();
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("rules{command}")), "`rules{command} --help` has no example");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
        waiting.extend(names.filter(|name| *name != "help").map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen > 12, "only {seen} commands were found");
}
