//! How the cost of each command grows with a book and its characters: `cargo bench --bench scaling`.

#[allow(dead_code)]
#[path = "../tests/suite/lsp/client.rs"]
mod client;
#[path = "support/large_book.rs"]
mod large_book;
#[path = "support/process.rs"]
mod process;

use std::{fs, path::Path};

use client::Client;
use process::{costs, median, row, rules, time, time_and_memory};
use rules::{Loader, MemoryFiles};
use serde_json::json;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Small files that ask for very much work.
const DEMANDING: [(&str, &str); 3] = [
    (
        "100 copies at each of 1,000 levels",
        "levels 1..\nkind f { max_copies = none; require copies < 1000000; x += 1 }\nf A\n\
         choice c: [f] { budget = 100000; cost = 1 }\nx = 0\ncharacter C { level 1..1000 { c = [A * 100] } }",
    ),
    (
        "6,000 picks in one step that all read each other",
        "kind f { option n: Int; require x >= 0; x += 1 }\nf A\nchoice c: [f]\nx = 0\n\
         character C { c = [A(i) for i in 1..6000] }",
    ),
    (
        "`per_level` three deep at level 1,000",
        "levels 1..\nx = sum(per_level(sum(per_level(sum(per_level(level))))))\ncharacter C { level 1000 {} }",
    ),
];

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let scales = [10, 1].map(|scale| {
        let own = folder.path().join(format!("scale_{scale}"));
        large_book::write(&own, scale);
        own
    });
    println!("| work | rules | against | ratio |\n|---|---|---|---|");
    for (work, book) in DEMANDING {
        let file = folder.path().join("demanding.rules");
        fs::write(&file, book).unwrap();
        let [cost] = costs(3, [rules(&["check", file.to_str().unwrap()])]);
        row(work, &time_and_memory(&cost), "", None);
    }
    for arguments in [
        "sheet hero.rules",
        "sheet hero.rules --format html",
        "options hero.rules",
        "diff hero.rules --with house.rules",
        "check party",
    ] {
        let commands = scales.each_ref().map(|folder| {
            let mut command = rules(&arguments.split(' ').collect::<Vec<_>>());
            command.current_dir(folder).stderr(std::process::Stdio::null());
            command
        });
        compare(&format!("`{arguments}`"), costs(9, commands).map(|cost| cost.milliseconds));
    }
    for (file, typed) in [
        ("small.rules", "test \"typing\" for A { now { raging = true }; expect attack > defense }\n"),
        ("book/feats.rules", "feat Typing { require Str.score >= 13; attack += level // 4 when raging }\n"),
    ] {
        compare(
            &format!("a keystroke in `{file}`"),
            scales.each_ref().map(|folder| keystroke(&folder.join(file), typed)),
        );
    }
    judging_again();
}

fn compare(work: &str, [large, small]: [f64; 2]) {
    row(work, &time(large), &format!("scale 1: {}", time(small)), Some(large / small));
}

/// The median milliseconds from a keystroke at the end of a file to its diagnostics, through the real `rules lsp`.
fn keystroke(file: &Path, typed: &str) -> f64 {
    let (uri, text) = (format!("file://{}", file.display()), fs::read_to_string(file).unwrap());
    let mut client = Client::start(rules(&["lsp"]));
    let capabilities = json!({ "textDocument": { "publishDiagnostics": { "versionSupport": true } } });
    client.request("initialize", json!({ "capabilities": capabilities }));
    let document = json!({ "uri": uri, "languageId": "rules", "version": 0, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let (before, line) = (client.diagnostics(&uri, 0), text.lines().count());
    let press = |column: i64| {
        let (cursor, version) = (json!({ "line": line, "character": column }), column as u32 + 1);
        let change = json!({ "range": { "start": cursor, "end": cursor }, "text": typed[column as usize..][..1] });
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
        client.notify("textDocument/didChange", params);
        client.diagnostics(&uri, version)
    };
    let last = typed.len() as i64 - 1;
    median(last + 1, press, |column, found| assert!(column < last || found == before, "{found}"))
}

/// Judges Gamma's level 20 example again and again, each time with one other pick, as a search does.
fn judging_again() {
    let gamma = Loader::new(&MemoryFiles::new()).example("Yuna").load("gamma").unwrap();
    let anew = median(41, |_| gamma.character("Yuna").unwrap().diagnostics(), |_, found| assert_eq!(found, []));
    for (level, choice, picks) in [
        (1, "feats", ["MagicalReserves, MissileGuard", "SkillFocus(Heal), MissileGuard"]),
        (10, "feats", ["SkillSurety(Composure)", "SkillFocus(Heal)"]),
        (20, "class_feats", ["MagicalReserves", "MagicalScholastics"]),
    ] {
        let line = |run: i64| format!("level {level} {{ {choice} = [{}] }}", picks[run as usize % 2]);
        let expected = [0, 1].map(|run| {
            let mut yuna = gamma.character("Yuna").unwrap();
            yuna.set(&line(run)).unwrap();
            yuna.diagnostics()
        });
        let mut yuna = gamma.character("Yuna").unwrap();
        let judge = |run| {
            yuna.set(&line(run)).unwrap();
            yuna.diagnostics()
        };
        let again = median(201, judge, |run, found| assert_eq!(found, expected[run as usize % 2]));
        let work = format!("judging Yuna again after another pick at level {level}");
        row(&work, &time(again), &format!("anew: {}", time(anew)), Some(again / anew));
    }
}
