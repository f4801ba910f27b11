//! Every limit lets through what it promises and refuses the rest by name; and files from strangers do no harm.

use rules::{Loader, MemoryFiles};

use crate::support::{Project, rulebook};

/// The one error of a book and its characters, which must be short, or "fine".
#[track_caller]
fn verdict(book: &str) -> String {
    let character = if book.contains("character A") { "" } else { "\ncharacter A {}" };
    let errors: Vec<_> =
        rulebook(&format!("{book}{character}")).check().into_iter().filter(|it| it.is_error()).collect();
    assert!(errors.len() <= 1 && errors.iter().all(|error| error.to_string().len() < 2000), "{errors:?}");
    errors.first().map_or("fine".into(), |error| error.message.clone())
}

#[track_caller]
fn assert_past(limit: &str, book: &str) {
    let said = verdict(book);
    assert!(said.contains(&format!("the limit of {limit}")), "{said}");
}

/// The book passes with the size `most`, and is refused with one more.
#[track_caller]
fn assert_ends_at(most: usize, limit: &str, book: impl Fn(usize) -> String) {
    assert_eq!(verdict(&book(most)), "fine");
    assert_past(limit, &book(most + 1));
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

#[test]
fn a_file_has_at_most_16_megabytes() {
    for (bytes, expected) in [(16 << 20, vec![]), ((16 << 20) + 1, vec!["big is past the limit of 16 MB for a file"])] {
        let files = MemoryFiles::new().with("game.rules", "use \"big\"").with("big", "#".repeat(bytes));
        let rulebook = Loader::new(&files).load("game.rules").unwrap();
        assert_eq!(rulebook.diagnostics().iter().map(|it| it.message.as_str()).collect::<Vec<_>>(), expected);
    }
    let files = MemoryFiles::new().with("game.rules", "table t from \"big\"").with("big", "1".repeat((16 << 20) + 1));
    assert!(Loader::new(&files).load("game.rules").unwrap().diagnostics()[0].message.contains("16 MB"));
}

#[test]
fn nesting_ends_at_128() {
    let nested = |depth: usize| format!("x = {}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_ends_at(128, "128 levels", nested);
    assert_past("128 levels", &nested(50_000));
    assert_past("128 levels", &format!("kind k0\n{}", lines(1000, |at| format!("kind k{at} is k{}", at - 1))));
}

#[test]
fn a_chain_ends_at_10_000_values() {
    let chain = |count| format!("v0 = 1\n{}", lines(count - 1, |at| format!("v{at} = v{} + 1", at - 1)));
    assert_ends_at(10_000, "10,000 values", chain);
}

#[test]
fn work_ends_for_a_value() {
    let doubling = lines(40, |at| format!("fn f{at}(n: Int): Int = f{0}(2 * n) + f{0}(2 * n + 1)", at - 1));
    assert_past("10 million steps", &format!("fn f0(n: Int): Int = 1\n{doubling}x = f40(1)"));
    assert_past("10 million steps", "t = join([\"0123456789\" for n in 1..9000], \"\")\nx = [t for n in 1..9000]");
}

#[test]
fn work_ends_for_a_character_before_its_sheet_fills_the_memory() {
    let copies = lines(2000, |at| format!("v{at} = t"));
    assert_past("200 million steps", &format!("t = \"{}\"\n{copies}", "a".repeat(1 << 20)));
}

#[test]
fn lists_and_texts_have_their_limits() {
    assert_ends_at(1_000_000, "1 million items", |count| format!("x = count(1..{count})"));
    assert_ends_at(1 << 20, "1 MB", |bytes| format!("t = \"{}\"\nx = \"{{t}}b\"", "a".repeat(bytes - 1)));
}

#[test]
fn numbers_have_their_limits() {
    assert_ends_at(62, "64 bits", |power| format!("x = 2 ^ {power}"));
    assert_past("64 bits", "x = 9 ^ 9 ^ 9");
    assert_ends_at(65_535, "65,536 bits", |power| format!("x = (1 / 2) ^ {power} > 0"));
}

#[test]
fn rolls_have_their_limits() {
    assert_ends_at(10_000, "10,000 dice", |count| format!("x = {count}d6"));
    assert_ends_at(1_000_000, "1 million sides", |sides| format!("x = d{sides}"));
    assert_eq!(verdict("x = 10000d1000000\nmean = x.mean"), "fine");
    assert_past("1 million outcomes", "x = chance(10000d1000000 > 5000000000)");
}

#[test]
fn levels_end_at_1000() {
    assert_ends_at(1000, "1,000 levels", |last| format!("levels 1..{last}"));
    assert_ends_at(1000, "1,000 levels", |last| format!("levels 1..\ncharacter A {{ level {last} {{}} }}"));
}

#[test]
fn picks_and_grants_have_their_limits() {
    let book = |body: &str, picks: &str| {
        format!("kind t\nt Step {{ option n: Int; {body} }}\nchoice ts: [t]\ncharacter A {{ ts = {picks} }}")
    };
    assert_eq!(verdict(&book("grant Step(n + 1) when n < 250", "[Step(1)]")), "fine");
    assert_past("256 rounds", &book("grant Step(n + 1)", "[Step(1)]"));
    assert_past("100,000 picks", &book("max_copies = none", "[Step(1) * 100001]"));
}

#[test]
fn given_nests_8_deep() {
    let nested = |depth| format!("input n = 0\nx: Int = if n >= {depth} then n else given(x, n = n + 1)");
    assert_ends_at(8, "8 `given`", nested);
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_read() {
    let project = Project::new().file("folder.csv/inside", "");
    for pipe in ["pipe.rules", "pipe.csv"] {
        assert!(std::process::Command::new("mkfifo").arg(project.path().join(pipe)).status().unwrap().success());
    }
    let book = "use \"pipe.rules\"\nuse \"folder.csv/\"\ntable a from \"pipe.csv\"\ntable b from \"folder.csv\"";
    let project = project.file("game.rules", book);
    let said = project.run(&["check", "game.rules"]).stderr;
    assert_eq!(
        [said.matches("not a regular file").count(), said.matches("a folder without").count()],
        [3, 1],
        "{said}"
    );
    for command in ["check", "fmt", "test"] {
        assert!(project.run(&[command]).stderr.contains("\"pipe.rules\" cannot be read: it is not a regular file"));
    }
}

#[cfg(unix)]
#[test]
fn control_characters_never_reach_the_terminal() {
    // The bell, a change of the window's title, a control code of one character, and a change of writing direction.
    let hostile = "\x07\x1b]0;x\u{9b}2J\u{202e}";
    let book = r#"book b "B@"
levels 1..3
bonus Luck "L@"
kind item "K@" { note "N@": Text; require level > 1 else "R@"; defense += 1 as Luck }
entries item from "rows.csv"
choice gear "G@": [item] { budget = 5 }
input size "I@": Int in 1..2 = 1
table loot {
  | d4   | prize |
  | 1..4 | "P@"  |
}
## D@
defense "V@" = 10 + size  # C@
motto = "T@"
attack = d6 + defense + count(["@"])
section Main "S@" { show defense, motto, motto "M@"; show gear: note }
character Mira "C@" { gear = [Rope] }
test "T@" for Mira { expect motto == "@" }
"#;
    let (game, house) = (format!("game{hostile}.rules"), format!("house{hostile}.rules"));
    let project = Project::new()
        .file(&game, book.replace('@', hostile))
        .file(&house, format!("book h \"H{hostile}\"\namend motto=\"A{hostile}\"\namend defense = previous+1"))
        .file("rows.csv", format!("Name,Note,X{hostile}\nRope,n{hostile},1\nNet{hostile},m,2"))
        .file(&format!("slip{hostile}.rules"), format!("x = 1D6\ny{hostile} = 2"));
    let commands = [
        "check",
        "check --format json",
        "check --explain HOUSE",
        "test",
        "sheet GAME --with HOUSE",
        "sheet GAME --format md",
        "sheet GAME --format json",
        "sheet GAME --character HOUSE",
        "eval GAME motto",
        "eval GAME HOUSE",
        "explain GAME defense --all --with HOUSE",
        "explain GAME motto --format dot",
        "options GAME",
        "options GAME gear",
        "odds GAME attack",
        "roll GAME loot",
        "books HOUSE",
        "fmt --check",
        "check --fix",
        "fmt",
    ];
    for command in commands {
        let named = command.replace("GAME", &game).replace("HOUSE", &house);
        let arguments: Vec<&str> = named.split(' ').collect();
        // Without colour, codes would be stripped on the way out, and a fault would go unseen.
        let output = project.command(&arguments).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!printed.contains("Usage:") && !printed.is_empty(), "{command}: {printed}");
        assert!(
            !printed.contains(['\x07', '\u{9b}', '\u{202e}']) && !printed.contains("\x1b]"),
            "{command}: {printed:?}"
        );
    }
}
