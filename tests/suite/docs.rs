//! Runs the examples of the README and the manual, page by page, each in a folder of its own.
//!
//! A block tagged `rules` is a file that must check without errors, or with one if it is also tagged `wrong`. A block
//! with `file=NAME` is saved under that name for the rest of its page. In a `console` block each `$ rules …` line is
//! run, and must print the lines under it; a line `…` stands for any lines.

use std::{fs, path::Path};

use crate::support::Project;

/// The words after a block's fence, and its text.
fn blocks(page: &str) -> Vec<(Vec<&str>, String)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(line) = lines.next() {
        let Some((indent, tags)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) else {
            continue;
        };
        let inside = lines.by_ref().take_while(|line| line.trim() != "```");
        let text = inside.map(|line| line.strip_prefix(indent).unwrap_or(line).to_owned() + "\n").collect();
        blocks.push((tags.split_whitespace().collect(), text));
    }
    blocks
}

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == "…" => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// What is wrong with a page's examples.
fn faults(page: &str) -> Vec<String> {
    let (mut project, mut faults) = (Project::new(), Vec::new());
    for (number, (tags, text)) in blocks(page).into_iter().enumerate() {
        let named = tags.iter().find_map(|tag| tag.strip_prefix("file="));
        let name = named.map_or_else(|| format!("example_{number}.rules"), str::to_owned);
        let is_rules = tags.first() == Some(&"rules");
        if is_rules || named.is_some() {
            project = project.file(&name, &text);
        }
        if is_rules {
            let checked = project.run(&["check", &name]);
            let tested = (checked.status == 0 && text.contains("test \"")).then(|| project.run(&["test", &name]));
            let output = tested.unwrap_or(checked);
            if output.status != i32::from(tags.contains(&"wrong")) {
                faults.push(format!("{text}\nended with {}:\n{}{}", output.status, output.stdout, output.stderr));
            }
            if named.is_none() {
                fs::remove_file(project.path().join(name)).unwrap();
            }
        }
        for session in format!("\n{text}").split("\n$ ").skip(1).filter(|_| tags.first() == Some(&"console")) {
            let (command, expected) = session.split_once('\n').unwrap_or((session, ""));
            let words = shlex::split(command).unwrap();
            assert_eq!(words[0], "rules", "only `rules` can be run: {command}");
            let output = project.run(&words[1..].iter().map(String::as_str).collect::<Vec<_>>());
            let [printed, reversed] = [output.stdout.clone() + &output.stderr, output.stderr + &output.stdout];
            if !matches(&lines(expected), &lines(&printed)) && !matches(&lines(expected), &lines(&reversed)) {
                faults.push(format!("$ {command}\nprinted:\n{printed}"));
            }
        }
    }
    faults
}

fn pages() -> Vec<std::path::PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let in_folder = |name| fs::read_dir(root.join(name)).unwrap().map(|entry| entry.unwrap().path());
    let manual = in_folder("docs").filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    manual.chain(in_folder("rulebooks").map(|book| book.join("README.md"))).chain([root.join("README.md")]).collect()
}

/// Set `PAGE` to a part of a file's name to run that page alone.
#[test]
fn examples_do_what_the_pages_say() {
    let wanted = std::env::var("PAGE").unwrap_or_default();
    let pages = pages().into_iter().filter(|page| page.to_string_lossy().contains(&wanted));
    let faults = pages.flat_map(|page| {
        faults(&fs::read_to_string(&page).unwrap())
            .into_iter()
            .map(move |fault| format!("{}:\n{fault}", page.display()))
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn links_lead_to_files() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2).flat_map(|prose| prose.split('`').step_by(2));
        let links = prose.flat_map(|prose| prose.split("](").skip(1)).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.contains("://")) {
            assert!(page.parent().unwrap().join(link).exists(), "{} links to {link}", page.display());
        }
    }
}

#[test]
fn a_wrong_example_is_noticed() {
    assert_eq!(faults("```rules\nx = y\n```").len(), 1);
    assert_eq!(faults("```rules wrong\nx = 1\n```").len(), 1);
    assert_eq!(faults("```rules\ntest \"sums\" { expect 1 + 1 == 3 }\n```").len(), 1);
    let page =
        |value| format!("```rules file=a.rules\nx = 1 + 1\n```\n```console\n$ rules eval a.rules x\n{value}\n```");
    assert_eq!([faults(&page(2)).len(), faults(&page(3)).len()], [0, 1]);
}
