//! When the work runs out, every command says so and ends with 1.

use crate::support::{Output, Project, SLOW};

/// A book in which each of 40 entries is within the limit of one value, and all together pass that of a character.
fn project() -> Project {
    let entries: String = (0..40).map(|number| format!("k E{number}\n")).collect();
    let book = format!(
        "book slow\nkind k {{ slow = {SLOW}; require slow > 0 }}\n{entries}choice c: [k]\ninput n: Int = 1\n\
         kind spell {{ cost: Int }}\nspell Fire {{ cost = 4 }}\n"
    );
    let hero = "use \"book.rules\"\ntotal = sum(e.slow for e in all(k))\ncharacter A {}\naction add() { n = total }\ntest \"sum\" { expect total > 0 }";
    Project::new()
        .file("slow.rules", book)
        .file("house.rules", "use \"slow.rules\"\namend spell Fire { cost = 99 }")
        .file("hero.rules", hero.replace("book.rules", "slow.rules"))
}

#[track_caller]
fn assert_says_the_limit(output: &Output) {
    assert_eq!(output.status, 1, "{output:?}");
    assert!(format!("{}{}", output.stdout, output.stderr).contains("steps of work"), "{output:?}");
}

#[test]
fn no_command_forgets_the_limit() {
    let computing = [
        "check hero.rules",
        "test hero.rules",
        "sheet hero.rules",
        "sheet hero.rules --format json",
        "eval hero.rules total",
        "explain hero.rules total",
        "explain hero.rules total --formulas",
        "options slow.rules",
        "diff slow.rules --with house.rules",
        "diff slow.rules --with house.rules --format json",
        "odds hero.rules total",
        "roll hero.rules total",
        "do hero.rules add()",
        "sweep hero.rules total --over n=1..2",
        "build hero.rules",
        "explore hero.rules",
        #[cfg(feature = "web")]
        "doc slow.rules -o reference",
    ];
    let project = project();
    for command in computing {
        assert_says_the_limit(&project.run(&command.split(' ').collect::<Vec<_>>()));
    }
    assert!(!project.path().join("reference").exists());

    // The two servers never end by themselves, and show the limit as a diagnostic.
    let others = ["books", "completions", "fmt", "new", "lsp", "serve", "doc"];
    for command in include_str!("../surface/commands.txt").lines().filter(|line| !line.contains(' ')) {
        let is_tried = computing.iter().any(|tried| tried.split(' ').next() == Some(command));
        assert!(is_tried || others.contains(&command), "`{command}` is not tried past the limit of work");
    }
}

#[test]
fn an_incomplete_diff_claims_no_more_than_it_knows() {
    let output = project().run(&["diff", "slow.rules", "--with", "house.rules"]);
    assert!(output.stdout.contains("Fire.cost = 99") && output.stdout.contains("more may differ"), "{output:?}");
    assert!(!output.stdout.contains("No value changes") && !output.stdout.contains("error"), "{output:?}");
}

#[test]
fn a_value_past_its_own_limit_is_not_taken_for_unchanged() {
    let project = Project::new()
        .file("game.rules", format!("kind k {{ n: Int; slow = n + {SLOW} + {SLOW} }}\nk E {{ n = 1 }}"))
        .file("house.rules", "amend k E { n = 2 }");
    assert_says_the_limit(&project.run(&["diff", "game.rules", "--with", "house.rules"]));
    #[cfg(feature = "web")]
    assert_says_the_limit(&project.run(&["doc", "game.rules", "-o", "reference"]));
}

#[test]
fn nothing_is_read_of_grants_that_are_past_a_limit() {
    for grant in ["grant A(n + 1)".to_owned(), format!("grant A(1) when {SLOW} + {SLOW} > 0")] {
        let book =
            format!("kind k\nk A {{ option n: Int = 0; {grant} }}\nrule R {{ grant A }}\nx = count(taken(k))\ny = 2");
        let project = Project::new().file("game.rules", book);
        let output = project.run(&["eval", "game.rules", "x"]);
        assert!(
            output.status == 1 && output.stdout.is_empty() && output.stderr.contains("past the limit"),
            "{output:?}"
        );
        assert_eq!(project.run(&["eval", "game.rules", "y"]).fine(), "2\n");
    }
}
