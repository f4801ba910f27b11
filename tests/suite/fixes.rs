//! `rules check --fix` acts only where a mistake has one reading.

use crate::support::{Project, rulebook};

const INPUTS: &str = "input n: Int = 7\ninput a: Bool = true\ninput b: Bool = false\n";

/// Each sort of certain fix: the mistake, and what it becomes.
const ONE_READING: &[(&str, &str)] = &[
    ("x = 9\n// The base speed", "x = 9\n# The base speed"),
    ("rule R {\n  // not used\n}", "rule R {\n  # not used\n}"),
    ("x = 'a'", "x = \"a\""),
    ("x = a && b || a", "x = a and b or a"),
    ("x = !a or n > 3", "x = not a or n > 3"),
    ("x = n <> 3", "x = n != 3"),
    ("x = n !== 3", "x = n != 3"),
    ("x = n === 3", "x = n == 3"),
    ("x = n =< 3", "x = n <= 3"),
    ("x = n ≥ 3 or n ≤ 1 or n ≠ 2", "x = n >= 3 or n <= 1 or n != 2"),
    ("x = n ** 2", "x = n ^ 2"),
    ("x = 6 ÷ 2 · n ‐ 1", "x = 6 / 2 * n - 1"),
    ("x = 25 % * n", "x = 25% * n"),
    ("x = 1 \0+ 2", "x = 1 + 2"),
    ("x = .5", "x = 0.5"),
    ("x = 1D6", "x = 1d6"),
    ("x = d8 + 2 d6", "x = d8 + 2d6"),
    ("x = (n + 1) d6", "x = (n + 1)d6"),
    ("levels 1 to 20", "levels 1..20"),
    ("half(x: Int) = x // 2", "fn half(x: Int) = x // 2"),
    ("fn f(x: Int) -> Int = 3", "fn f(x: Int): Int = 3"),
    ("var x = 3", "x = 3"),
    ("x = a AND b", "x = a and b"),
    ("Input x = 3", "input x = 3"),
    ("Kind k", "kind k"),
    ("rule A {} rule B {}", "rule A {}; rule B {}"),
    ("x = if a then 1 elif b then 2 else 3", "x = if a then 1 else if b then 2 else 3"),
    ("x = True", "x = true"),
    ("x: int = MAX(N, 2)", "x: Int = max(n, 2)"),
    ("hit_die = d6\nx = hitDie", "hit_die = d6\nx = hit_die"),
];

/// Mistakes with two readings, and words of the help.
const TWO_READINGS: &[(&str, &str)] = &[
    ("x = 9\n  // if n > 0 then n else 1", "To divide"),
    ("x = 9  # all\n# each\n// if a then n else 1", "To divide"),
    ("x = 9\n  // hit points", "To divide"),
    ("rule R {\n  n += 9\n  // n when a\n}", "To divide"),
    ("x = 20 %\n  n", "mod(20, b)"),
    ("x = 20 % -n", "mod(20, b)"),
    ("x = 20 %\n  + n", "mod(20, b)"),
    ("input c: Bool?\nx = !c ?? a", "how far it reaches"),
    ("x = !n > 3", "how far it reaches"),
    ("x = 6 ÷÷ 2", "signs of arithmetic"),
    ("x = 1‐3", "A range"),
    ("x = `n`", "needs no marks"),
    ("x = 1\u{0}2", "put a space"),
    ("input x: Number in 0...5", "two dots"),
    ("x = n * 2 d6", "in parentheses"),
    ("x = n + (1) d6", "in parentheses"),
    ("x = max(1 d6, 2)", "a comma"),
    ("character C { var n = 3 }", "`let`"),
    ("x = [Hide In Shadows]", "`HideInShadows`"),
    ("Character Villager", "`character`"),
    ("tier1_2 = 1\nx = tier12", "`tier1_2`"),
    ("kind k { n: Int = N }", "`n`"),
    ("x: Text = N", "`n`"),
    ("table t {\n| k | v |\n| 1 | N |\n| 2 | \"S\" |\n}", "`n`"),
];

/// The texts after one run of `--fix` over a file for each, and the run's status.
fn after_fixing(texts: impl Iterator<Item = &'static str> + Clone) -> (Vec<String>, i32) {
    let write = |project: Project, (number, text)| project.file(&format!("{number}.rules"), format!("{INPUTS}{text}"));
    let project = texts.clone().enumerate().fold(Project::new(), write);
    let status = project.run(&["check", "--fix"]).status;
    let read = |number| std::fs::read_to_string(project.path().join(format!("{number}.rules"))).unwrap();
    ((0..texts.count()).map(|number| read(number).replace(INPUTS, "")).collect(), status)
}

#[test]
fn a_mistake_with_one_reading_is_mended() {
    let (texts, status) = after_fixing(ONE_READING.iter().map(|(wrong, _)| *wrong));
    assert_eq!(texts, Vec::from_iter(ONE_READING.iter().map(|(_, mended)| *mended)));
    assert_eq!(status, 0);
}

#[test]
fn a_mistake_with_two_readings_stays_as_it_is() {
    let wrong = TWO_READINGS.iter().map(|(wrong, _)| *wrong);
    assert_eq!(after_fixing(wrong.clone()), (wrong.map(String::from).collect(), 1));
}

#[test]
fn a_mistake_with_two_readings_has_help_and_an_edit_to_offer() {
    let is_offered = |(wrong, words): &&(&str, &str)| {
        rulebook(&format!("{INPUTS}{wrong}")).diagnostics().iter().any(|diagnostic| {
            diagnostic.fix.as_ref().is_some_and(|fix| !fix.certain)
                && diagnostic.help.as_ref().is_some_and(|help| help.contains(words))
        })
    };
    assert_eq!(TWO_READINGS.iter().filter(|case| !is_offered(case)).collect::<Vec<_>>(), [&("", ""); 0]);
}
