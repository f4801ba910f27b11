//! `rules completions`

use clap::CommandFactory;

use super::{Arguments, Status, output};

const EXAMPLES: &str = "Examples:
  rules completions bash > ~/.local/share/bash-completion/completions/rules
  rules completions zsh > ~/.zfunc/_rules
  rules completions fish > ~/.config/fish/completions/rules.fish";

/// Print the script that lets a shell complete commands and options
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Completions {
    /// Which shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Status {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "rules", &mut script);
        output::print(String::from_utf8_lossy(&script).trim_end());
        Status::Fine
    }
}
