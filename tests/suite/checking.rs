//! `rules check` with `--fix`, `--explain` and `--watch`.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
    sync::mpsc,
    time::Duration,
};

use rules::Code;

use crate::support::Project;

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.path().join(path)).unwrap()
}

#[test]
fn fix_mends_what_is_certain_and_keeps_the_rest_of_the_file() {
    let project = Project::new().file("a.rules", "\u{feff}might=5\r\nx = Might>1&&True  # so\r\ny = mihgt\r\n");
    assert!(project.run(&["check"]).stdout.contains("`--fix` can mend 1."));
    let output = project.run(&["check", "--fix"]);
    assert_eq!(read(&project, "a.rules"), "\u{feff}might=5\r\nx = might>1 and true  # so\r\ny = mihgt\r\n");
    let said = "Fixed a.rules:2: `&&` is now `and`\nFixed a.rules:2: `Might` is now `might`\n\
                Fixed a.rules:2: `True` is now `true`\nFound 1 error.\n";
    assert_eq!((output.status, output.stdout.as_str()), (1, said));
}

#[test]
fn fix_lists_its_changes_in_json() {
    let project = Project::new().file("a.rules", "x = 1D6\n");
    let json = project.run(&["check", "--fix", "--format", "json"]).json();
    assert_eq!((&json["fixed"][0]["file"], &json["fixed"][0]["line"]), (&"a.rules".into(), &1.into()));
    assert_eq!(json["diagnostics"], serde_json::json!([]));
    assert_eq!(read(&project, "a.rules"), "x = 1d6\n");
}

#[test]
fn fix_leaves_used_books_and_spreadsheets_alone() {
    let (book, rows) = ("book b\nx = true && true\n", "Level,Total: int\n1,2\n");
    let own = "use \"b.rules\"\ntable t from \"t.csv\"\n";
    let project = Project::new().file("a.rules", own).file("b.rules", book).file("t.csv", rows);
    assert_eq!(project.run(&["check", "--fix", "a.rules"]).stdout, "Found 2 errors.\n");
    assert_eq!(read(&project, "b.rules"), book);
    project.run(&["check", "--fix"]);
    assert_eq!([read(&project, "b.rules").as_str(), &read(&project, "t.csv")], ["book b\nx = true and true\n", rows]);
}

#[test]
fn every_code_has_a_page_whose_examples_hold() {
    for code in Code::ALL.iter().map(|code| code.name()) {
        assert!(include_str!("../../docs/checking.md").contains(&format!("| `{code}`")), "the manual lacks {code}");
        let mut project = Project::new();
        let page = project.run(&["check", "--explain", code, "--format", "json"]).json();
        let parts: Vec<_> = page["text"].as_str().unwrap().split("```").collect();
        let mut verdicts = Vec::new();
        for pair in parts.chunks_exact(2) {
            let (tag, example) = pair[1].split_once('\n').unwrap();
            project = project.file(tag.split_once("file=").map_or("game.rules", |(_, name)| name), example);
            let Some(verdict) = ["Wrong:", "Mended:"].into_iter().find(|word| pair[0].trim().ends_with(word)) else {
                continue;
            };
            let command = if code == "expectation" { "test" } else { "check" };
            let output = project.run(&[command, "game.rules", "--format", "json"]).stdout;
            let codes = output.lines().filter_map(|line| line.trim().strip_prefix("\"code\": "));
            let codes: Vec<_> = codes.map(|name| name.trim_matches(['"', ','])).collect();
            assert_eq!(codes, if verdict == "Wrong:" { vec![code] } else { vec![] }, "{code} {verdict}\n{output}");
            verdicts.push(verdict);
        }
        assert_eq!(verdicts, ["Wrong:", "Mended:"], "{code}");
    }
}

#[test]
fn a_code_may_be_pasted_and_an_unknown_one_gets_a_suggestion() {
    let project = Project::new();
    assert!(project.run(&["check", "--explain", "error[no-row]:"]).fine().starts_with("no-row\n\nA table has no row"));
    let output = project.run(&["check", "--explain", "need-rounding"]);
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("Did you mean `needs-rounding`?"), "{output:?}");
}

#[test]
fn watch_follows_files_that_change_or_appear() {
    let project = Project::new().file("game/a.rules", "use \"../b.rules\"\nx = y\n");
    let arguments = ["check", "--watch", "--format", "json", "game"];
    let mut child = project.command(&arguments).stdout(Stdio::piped()).spawn().unwrap();
    let (lines, (sender, receiver)) = (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // The wait is no measure of speed: it only keeps a broken watcher from hanging the tests.
    let reports = |wanted: &str| {
        std::iter::from_fn(|| receiver.recv_timeout(Duration::from_secs(60)).ok()).any(|line| line.contains(wanted))
    };
    let mut seen = vec![reports("There is no file")];
    for (path, text, wanted) in [
        ("b.rules", "book b\n", "Nothing is called `y`"),
        ("b.rules", "book b\ny = 1\n", "{\"diagnostics\":[]}"),
        ("game/new.rules", "z = w\n", "Nothing is called `w`"),
    ] {
        fs::write(project.path().join(path), text).unwrap();
        seen.push(reports(wanted));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(seen, [true; 4]);
}
