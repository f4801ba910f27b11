//! Guards the JSON keys and the library's items. See `tests/surface/README.md`.

#[path = "../surface/guard.rs"]
mod guard;

use std::{fs, path::Path};

use guard::guard;
use serde_json::Value;

use crate::support::Project;

const GAME: &str = r#"book game
levels 1..3
bonus Luck
input strength = 10
## How hard it is to hit.
defense = 10 + strength
kind feat { weight = 1 }
feat Dodge { defense += strength as Luck }
feat Focus { option on: feat }
feat Giant { require strength > 18 }
choice feats: [feat] { budget = 4 }
table loot {
  | d2   | coins |
  | 1..2 | 2d4   |
}
input wounds: Int now = 0
action hurt(amount: Int in 0..) { wounds += amount + throw(d4) }
amend kind feat { action drill() {} }
section Combat { show defense, do hurt; show feats: weight, do drill }
character Ann { feats = [Dodge, Giant] }
test "fails" for Ann { expect defense == 0 }
"#;

const HOUSE: &str = "use \"game.rules\"\namend strength = 19\namend kind feat { weight = 2 }\nfeat Lucky\nremove feat Focus\n\
                     rule Low { require strength < 15 }";

const PLAYTEST: &str = "levels 1..2\nkind class { max_copies = none; require level < 2 }\nclass Knight\nclass Giant { require false }\n\
                        choice class: class each level\nhp = 2 * level\nbroken = 1 // (level - 1)\nmended = 2 // (level - 1)";

const COMMANDS: &[&[&str]] = &[
    &["check", "game.rules", "typo.rules"],
    &["sheet", "game.rules"],
    &["explain", "game.rules", "defense"],
    &["eval", "game.rules", "defense"],
    &["test", "game.rules"],
    &["books"],
    &["options", "game.rules", "--set", "feats -= [Giant]"],
    &["diff", "game.rules", "--with", "house.rules"],
    &["sheet", "party"],
    &["diff", "party", "--with", "house.rules"],
    &["odds", "2d6"],
    &["odds", "chance(d6 > 2)"],
    &["odds", "game.rules", "loot"],
    &["roll", "4d6kh3", "--seed", "1"],
    &["roll", "game.rules", "loot", "--seed", "1"],
    &["build", "party/bo.rules", "--maximize", "defense", "--seed", "1"],
    &["explore", "playtest.rules", "--with", "playtest_house.rules"],
    &["do", "game.rules"],
    &["do", "game.rules", "hurt(1)", "--dry-run"],
    &["sweep", "game.rules", "defense", "--over", "strength = 1..2", "--with", "house.rules"],
];

/// Each key by the key that holds it, which stays the same however deep a document nests.
fn keys(command: &str, holder: &str, json: &Value, found: &mut Vec<String>) {
    match json {
        Value::Array(items) => items.iter().for_each(|item| keys(command, holder, item, found)),
        Value::Object(_) if (command, holder) == ("sheet", "values") && json.get("defense").is_some() => {}
        Value::Object(fields) => {
            for (key, value) in fields {
                found.push(format!("{command} {holder}.{key}"));
                keys(command, key, value, found);
            }
        }
        _ => {}
    }
}

#[test]
fn json_keys() {
    let project =
        Project::new().file("game.rules", GAME).file("house.rules", HOUSE).file("typo.rules", "ab = 1\nc = AB");
    let project = project.file("party/bo.rules", "use \"../game.rules\"\ncharacter Bo { feats = [Dodge] }");
    let project = project.file("playtest.rules", PLAYTEST).file("playtest_house.rules", "amend mended = 1");
    let mut found = Vec::new();
    for command in COMMANDS {
        keys(command[0], "", &project.run(&[command, &["--format", "json"][..]].concat()).json(), &mut found);
    }
    guard("json.txt", found);
}

/// The text of some HTML, on one line.
fn text_of(html: &str) -> String {
    let text: String = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect();
    let text =
        text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").replace("&#39;", "'").replace('ⓘ', "");
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace("( ", "(").replace(", )", ")")
}

#[test]
#[ignore = "reads the pages of `cargo doc --no-deps`"]
fn library_items() {
    let mut found = Vec::new();
    for page in fs::read_dir(Path::new(env!("CARGO_TARGET_TMPDIR")).join("../doc/rules")).unwrap() {
        let path = page.unwrap().path();
        let Some(item) =
            path.file_name().unwrap().to_str().unwrap().strip_suffix(".html").filter(|item| item.contains('.'))
        else {
            continue;
        };
        let html = fs::read_to_string(&path).unwrap();
        let html = html.split("<h2 id=\"blanket-implementations\"").next().unwrap();
        let mut note = |kind: &str, html: &str| found.push(format!("{item}: {kind}{}", text_of(html)));
        if item.starts_with("fn.") {
            note("", html.split_once("item-decl\">").unwrap().1.split_once("</pre>").unwrap().0);
        }
        for part in html.split(" id=\"").skip(1) {
            let header =
                || part.split_once("class=\"code-header\">").and_then(|(_, rest)| Some(rest.split_once("</h")?.0));
            match part.split(['.', '-', '"']).next().unwrap() {
                "method" | "associatedconstant"
                    if header().is_some_and(|header| header.starts_with("pub ") || item.starts_with("trait.")) =>
                {
                    note("", header().unwrap())
                }
                "tymethod" | "variant" if header().is_some() => note("", header().unwrap()),
                "structfield" | "variant" if part.contains("<code>") => {
                    note("field ", part.split_once("<code>").unwrap().1.split_once("</code>").unwrap().0)
                }
                // Of the traits that the compiler implements by itself, only `Send` and `Sync` are promised.
                "impl"
                    if !["Freeze", "Unpin", "UnwindSafe", "Structural", "!"]
                        .iter()
                        .any(|auto| header().unwrap().contains(auto)) =>
                {
                    note("", header().unwrap());
                }
                _ => {}
            }
        }
        found.push(item.to_owned());
    }
    guard("library.txt", found);
}
