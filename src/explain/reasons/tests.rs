//! The cells of the bundled examples are explained without code.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::outline;
use crate::{
    Cell, Depth, Loader, MemoryFiles, Part, Sheet, bundled_books,
    explain::outline::{Line, outline as formulas},
    program::Program,
};

/// Finds code in a line by its looks, and by the names that a program declares.
struct CodeDetector {
    /// The names that are spelt otherwise than any label: `BlackMage`, `Str`.
    entry_names: FxHashSet<String>,
    /// The names of values, which are code where an operator stands beside them.
    value_names: FxHashSet<String>,
}

impl CodeDetector {
    fn of(program: &Program) -> Self {
        let is_joined = |name: &String| name.chars().tuple_windows().any(|(a, b)| a.is_lowercase() && b.is_uppercase());
        let entries = program.entries.iter().map(|entry| &entry.about).filter(|about| about.label() != about.name);
        Self {
            entry_names: entries.map(|about| about.name.to_string()).filter(is_joined).collect(),
            value_names: program.definitions.iter().map(|definition| definition.about.name.to_string()).collect(),
        }
    }

    fn finds_code_in(&self, line: &str) -> bool {
        const SIGNS: &[&str] =
            &["[", "]", "{", "}", "`", "\"", "_", "=", "<", ">", "??", "?.", "//", "*", "^", "..", "::", " / "];
        let words = line.split(|letter: char| !letter.is_alphanumeric()).collect_vec();
        let spaced = line.split_whitespace().collect_vec();
        let is_call_or_field = |(before, sign, after): (char, char, char)| {
            before.is_alphabetic() && (sign == '(' || (sign == '.' && after.is_lowercase()))
        };
        let is_operand = |(before, name, after): (&&str, &&str, &&str)| {
            self.value_names.contains(*name) && (["+", "-"].contains(after) || (*before == "-"))
        };
        SIGNS.iter().any(|sign| line.contains(sign))
            || line.chars().tuple_windows().any(is_call_or_field)
            || words.iter().any(|word| self.entry_names.contains(*word))
            || (words.contains(&"then") && ["if", "else", "let"].iter().any(|keyword| words.contains(keyword)))
            || line
                .split([',', ':', '(', ')'])
                .any(|part| ["true", "false"].iter().any(|truth| part.trim_end().ends_with(truth)))
            || spaced.iter().any(|word| *word == "previous" && spaced.len() < 8)
            || [""].iter().chain(&spaced).chain(&[""]).tuple_windows().any(is_operand)
            || self.value_names.contains(line.trim()) && !line.is_empty()
    }

    /// The first of these lines, at any depth, that shows code.
    fn first_code(&self, lines: &[Line]) -> Option<String> {
        lines.iter().find_map(|line| {
            // A wide figure follows its words, and `= 3` is the figure of a value that is set.
            let own = [&line.words, line.figure.trim_start_matches(['✗', '=', ' '])]
                .into_iter()
                .find(|text| self.finds_code_in(text));
            own.map(String::from).or_else(|| self.first_code(&line.below))
        })
    }
}

fn cells(sheet: &Sheet) -> impl Iterator<Item = &Cell> {
    sheet.sections.iter().flat_map(|section| &section.parts).flat_map(|part| match part {
        Part::Values { values } => values.iter().collect_vec(),
        Part::Table { rows, .. } => rows.iter().flat_map(|row| &row.cells).collect(),
    })
}

#[test]
fn at_least_98_in_100_cells_of_the_examples_show_no_code() {
    let (mut count, mut traces_with_code, mut with_code) = (0, 0, Vec::new());
    for book in bundled_books() {
        for example in &book.examples {
            let files = MemoryFiles::new();
            let rulebook = Loader::new(&files).example(&example.name).load(&book.book.name).unwrap();
            let (detector, mut character) =
                (CodeDetector::of(rulebook.program()), rulebook.character(&example.name).unwrap());
            for cell in cells(&character.sheet()) {
                let explanation = character.explain_cell(cell, Depth::All).unwrap();
                assert!(!explanation.reasons.is_empty() && explanation.incomplete.is_none(), "{}", explanation.label);
                let heading = [explanation.label.clone(), outline::answer(&explanation)];
                let in_heading = heading
                    .into_iter()
                    .chain(outline::description(&explanation))
                    .find(|text| detector.finds_code_in(text));
                let code = in_heading.or_else(|| detector.first_code(&outline::outline(&explanation.reasons)));
                with_code.extend(code.map(|code| format!("{}, {}: {code}", example.name, explanation.label)));
                traces_with_code += usize::from(detector.first_code(&formulas(&explanation)).is_some());
                count += 1;
            }
        }
    }
    let report = format!("{} of {count} cells show code:\n{}", with_code.len(), with_code.join("\n"));
    println!("{report}\n{traces_with_code} of their traces do");
    assert!(count > 1000 && with_code.len() * 100 <= count * 2, "{report}");
    assert!(traces_with_code * 2 > count, "the detector finds code in only {traces_with_code} of {count} traces");
}

#[test]
fn the_detector_tells_code_from_words() {
    let rulebook = Loader::new(&MemoryFiles::new()).load("gamma").unwrap();
    let detector = CodeDetector::of(rulebook.program());
    let code = [
        "attack_line(attacks)",
        "Dex.mod",
        "level + 2",
        "level",
        "BlackMage",
        "if Well then 3",
        "[3]",
        "previous + 1",
        "max(3, 3)",
        "only when level >= 30",
        "7 // 2",
        "true",
    ];
    code.iter().for_each(|line| assert!(detector.finds_code_in(line), "{line}"));
    let words = ["Black Mage", "Level 8 ÷ 2, rounded down", "Strength modifier (-1), because you are not flat-footed"];
    words.iter().for_each(|line| assert!(!detector.finds_code_in(line), "{line}"));
}
