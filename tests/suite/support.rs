//! A folder of files to run the command in, and books held in memory.

use std::{fs, path::Path, process::Command};

use rules::{Character, Loader, MemoryFiles, Rulebook};

/// A formula that gives 1,500. It counts as 7.5 million steps of work, and takes far fewer.
pub const SLOW: &str = "(let many = 0..9999 then count([i for i in 1..1500 if 0 in many]))";

/// A temporary folder with files, and another that stands for the user's state folder.
pub struct Project(tempfile::TempDir, tempfile::TempDir);

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    pub fn file(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The user's state folder.
    pub fn state(&self) -> &Path {
        self.1.path()
    }

    /// The command, to be run in the folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rules"));
        command.args(arguments).current_dir(self.path()).env_remove("CLICOLOR_FORCE");
        command.env("XDG_STATE_HOME", self.1.path());
        command
    }

    /// The command for a shell's line of arguments, which may write no file of more than so many blocks of 512 bytes.
    #[cfg(target_os = "linux")]
    pub fn command_with_room(&self, blocks: usize, arguments: &str) -> Command {
        let (mut command, line) = (Command::new("sh"), format!("ulimit -f {blocks}; exec \"$0\" {arguments}"));
        command.args(["-c", &line, env!("CARGO_BIN_EXE_rules")]).current_dir(self.path());
        command.env("XDG_STATE_HOME", self.1.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { status: output.status.code().expect("the command was killed"), stdout, stderr }
    }
}

impl Output {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    /// The standard output of a command that must have ended well.
    #[track_caller]
    pub fn fine(self) -> String {
        assert_eq!(self.status, 0, "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }
}

/// The book whose one file has this text.
pub fn rulebook(text: &str) -> Rulebook {
    Loader::new(&MemoryFiles::new().with("game.rules", text)).load("game.rules").unwrap()
}

/// The one character of a book that must have no error, or a blank one.
#[track_caller]
pub fn character(text: &str) -> Character {
    let rulebook = rulebook(text);
    if let Some(error) = rulebook.diagnostics().iter().find(|diagnostic| diagnostic.is_error()) {
        panic!("{error}");
    }
    rulebook.default_character().unwrap()
}
