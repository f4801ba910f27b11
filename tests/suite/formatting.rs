//! `rules fmt`

use std::{fs, io::Write, process::Stdio};

use crate::support::Project;

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.path().join(path)).unwrap()
}

fn piped(arguments: &[&str], input: &[u8]) -> (i32, String) {
    let project = Project::new();
    let mut command = project.command(arguments);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn files_are_formatted_in_place_with_their_marks_and_line_ends() {
    let project =
        Project::new().file("a.rules", "\u{feff}x=1\r\ny=2").file("in/b.rules", "z = 3\n").file("c.txt", "x=1");
    let checked = project.run(&["fmt", "--check"]);
    assert_eq!((checked.status, checked.stdout.as_str()), (1, "Not formatted: a.rules\n"));
    assert_eq!(project.run(&["fmt"]).fine(), "Formatted a.rules\n");
    assert_eq!([read(&project, "a.rules"), read(&project, "c.txt")], ["\u{feff}x = 1\r\ny = 2\r\n", "x=1"]);
    assert_eq!(project.run(&["fmt", "--check"]).fine(), "Nothing to change in 2 files.\n");
    assert_eq!(fs::read_dir(project.path()).unwrap().count(), 3);
}

#[test]
fn a_file_with_errors_is_untouched_and_the_others_are_formatted() {
    let project = Project::new().file("a.rules", "x=(1").file("b.rules", "y=2").file("c.rules", b"x=\"\xe9\"");
    let output = project.run(&["fmt"]);
    assert_eq!(
        (output.status, output.stdout.as_str()),
        (1, "Formatted b.rules\nLeft 2 files with errors untouched.\n")
    );
    assert!(output.stderr.contains("error[syntax]") && output.stderr.contains("not saved as UTF-8"), "{output:?}");
    assert_eq!(read(&project, "a.rules"), "x=(1");
    assert_eq!(fs::read(project.path().join("c.rules")).unwrap(), b"x=\"\xe9\"");
}

#[test]
fn a_dash_stands_for_standard_input() {
    assert_eq!(piped(&["fmt", "-"], b"x=\"\x1b[1m\"\r\n"), (0, "x = \"\x1b[1m\"\r\n".into()));
    assert_eq!(piped(&["fmt", "-"], b"x=(1"), (1, String::new()));
    assert_eq!(piped(&["fmt", "--check", "-"], b"x = 1\n"), (0, String::new()));
    assert_eq!(piped(&["fmt", "--check", "-"], b"x=1\n").0, 1);
}

#[test]
fn what_is_no_rule_file_of_the_user_is_refused() {
    let project = Project::new().file("notes.txt", "x=1");
    for (path, said) in
        [("gamma", "bundled book"), ("notes.txt", "not a rule file"), ("a.rules", "no file"), (".", "no rule file")]
    {
        let output = project.run(&["fmt", path]);
        assert!(output.status == 1 && output.stderr.contains(said), "{output:?}");
    }
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    for (arguments, text) in [(&["fmt", "link.rules"][..], "x=1d6"), (&["check", "--fix", "link.rules"], "x = 1D6\n")] {
        let project = Project::new().file("real/a.rules", text);
        let (real, link) = (project.path().join("real/a.rules"), project.path().join("link.rules"));
        symlink(&real, &link).unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o444)).unwrap();
        assert!(project.run(arguments).stderr.contains("it is read-only"));
        assert_eq!(read(&project, "real/a.rules"), text);
        fs::set_permissions(&real, fs::Permissions::from_mode(0o664)).unwrap();
        project.run(arguments).fine();
        assert_eq!(read(&project, "real/a.rules"), "x = 1d6\n");
        assert!(link.is_symlink());
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o664);
    }
}
