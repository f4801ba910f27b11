//! What differs on other people's machines: the case of names, Windows' paths, and installing by a git address.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rules::{Files, Loader, MemoryFiles, Value};

use crate::support::Project;

#[test]
fn a_rule_file_is_read_whatever_the_case_of_its_ending() {
    let project = Project::new()
        .file("My Game/book.rules", "book game\nx = y + 1\n")
        .file("My Game/More.RULES", "y=2\n")
        .file("Our Table/Hero.Rules", "use \"..\\\\My Game\"\ncharacter Ann {}\n");
    assert_eq!(project.run(&["eval", "My Game", "x"]).fine(), "3\n");
    assert_eq!(project.run(&["eval", "Our Table/Hero.Rules", "x"]).fine(), "3\n");
    project.run(&["fmt"]).fine();
    assert_eq!(fs::read_to_string(project.path().join("My Game/More.RULES")).unwrap(), "y = 2\n");
}

/// Files that are found in either case, and whose canonical path has the case that they were saved with.
struct CaseBlindFiles(MemoryFiles);

impl Files for CaseBlindFiles {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let saved = ["C:/My Game", "C:/My Game/Book.Rules", "C:/My Game/More.RULES"];
        let found = saved.into_iter().find(|saved| path.as_os_str().eq_ignore_ascii_case(saved));
        self.0.canonical(found.map_or(path, Path::new))
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.0.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.0.list(folder)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        self.0.read(path, most)
    }

    fn name(&self, path: &Path) -> String {
        self.0.name(path)
    }
}

#[test]
fn where_case_does_not_matter_a_book_is_whole_under_any_spelling() {
    let files =
        MemoryFiles::new().with("C:/My Game/Book.Rules", "book game\nx = y + 1").with("C:/My Game/More.RULES", "y = 2");
    let files = CaseBlindFiles(files);
    for target in ["c:/my game", "C:/MY GAME/BOOK.RULES", "c:/my game/more.rules"] {
        let rulebook = Loader::new(&files).load(target).unwrap();
        assert_eq!(rulebook.diagnostics(), [], "{target}");
        assert_eq!(rulebook.blank_character().get("x").unwrap(), Value::Int(3), "{target}");
    }
}

/// `cargo install --git` looks at every package of a repository, and refuses to choose between several with binaries.
#[test]
fn no_other_package_of_the_repository_has_a_binary() {
    let mut waiting = vec![PathBuf::from(env!("CARGO_MANIFEST_DIR"))];
    while let Some(folder) = waiting.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
            let name = path.file_name().unwrap().to_string_lossy();
            if name.starts_with('.') || name == "target" || name == "node_modules" {
                continue;
            }
            if let Ok(manifest) = fs::read_to_string(path.join("Cargo.toml")) {
                let has_binary =
                    manifest.contains("[[bin]]") || ["src/main.rs", "src/bin"].iter().any(|it| path.join(it).exists());
                assert!(!has_binary, "{} has a binary: make it an example", path.display());
            }
            waiting.push(path);
        }
    }
}
