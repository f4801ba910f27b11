//! The workload that the project and its peers share: a seeded graph shaped like character sheets, in blocks of 200
//! rules, each of 20 inputs and 10 layers of 18 formulas.

use std::fmt::Write;

use serde::Serialize;

/// How many rules read the same inputs.
pub const BLOCK: usize = 200;

/// One rule; `a`, `b` and `c` are the numbers of earlier ones.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Rule {
    Input { value: i64 },
    Sum { a: usize, b: usize, c: usize },
    Max { a: usize, b: usize, c: usize },
    If { a: usize, b: usize, c: usize, limit: i64 },
    Linear { a: usize, b: usize },
}

/// The graph with this many rules.
pub fn graph(size: usize) -> Vec<Rule> {
    let mut seed = 12345_u32;
    let mut below = |count: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as usize % count
    };
    let mut rules = Vec::with_capacity(size);
    for block in (0..size).step_by(BLOCK) {
        rules.extend((0..20).map(|_| Rule::Input { value: 1 + below(18) as i64 }));
        for layer in 0..10 {
            let end = rules.len();
            for _ in 0..18 {
                let a = if layer == 0 { block } else { end - 18 + below(18) };
                let (b, c, shape) = (block + below(end - block), block + below(end - block), below(10));
                let limit = 5 + below(40) as i64;
                rules.push(match shape {
                    0..5 => Rule::Sum { a, b, c },
                    5..7 => Rule::Max { a, b, c },
                    7..9 => Rule::If { a, b, c, limit },
                    _ => Rule::Linear { a, b },
                });
            }
        }
    }
    rules
}

/// The values of the rules by plain Rust, with the first input set to `first` if that is given.
pub fn values(rules: &[Rule], first: Option<i64>) -> Vec<i64> {
    let mut values = Vec::<i64>::with_capacity(rules.len());
    for rule in rules {
        values.push(match *rule {
            Rule::Input { value } => first.filter(|_| values.is_empty()).unwrap_or(value),
            Rule::Sum { a, b, c } => values[a] + values[b] + values[c],
            Rule::Max { a, b, c } => values[a].max(values[b]).max(values[c]),
            Rule::If { a, b, c, limit } => values[if values[a] > limit { b } else { c }],
            Rule::Linear { a, b } => values[a] * 2 - values[b],
        });
    }
    values
}

/// The rules as a book, with a value `total` that adds them all up.
pub fn book(rules: &[Rule]) -> String {
    let mut book = String::from("book graph\n");
    for (number, rule) in rules.iter().enumerate() {
        let written = match rule {
            Rule::Input { value } => writeln!(book, "input r{number}: Int = {value}"),
            Rule::Sum { a, b, c } => writeln!(book, "r{number} = r{a} + r{b} + r{c}"),
            Rule::Max { a, b, c } => writeln!(book, "r{number} = max(r{a}, r{b}, r{c})"),
            Rule::If { a, b, c, limit } => writeln!(book, "r{number} = if r{a} > {limit} then r{b} else r{c}"),
            Rule::Linear { a, b } => writeln!(book, "r{number} = r{a} * 2 - r{b}"),
        };
        written.unwrap();
    }
    book + &format!("total = sum([{}])\n", names(rules.len()).join(", "))
}

/// The names of the first rules.
pub fn names(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("r{number}")).collect()
}

/// A blank character of the graph's book.
pub fn character(book: &str) -> rules::Character {
    let files = rules::MemoryFiles::new().with("graph.rules", book);
    rules::Loader::new(&files).load("graph.rules").unwrap().blank_character()
}

/// Sets the first input, and reads the rules with these names.
pub fn update(character: &mut rules::Character, first: i64, names: &[String]) -> Vec<i64> {
    character.set(&format!("r0 = {first}")).unwrap();
    let whole = |name: &String| match character.get(name) {
        Ok(rules::Value::Int(whole)) => whole,
        other => panic!("{name} is {other:?}"),
    };
    names.iter().map(whole).collect()
}
