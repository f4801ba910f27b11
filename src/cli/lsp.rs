//! `rules lsp`

use super::{Status, view::explanation};

/// Run the language server for an editor, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Your editor starts this itself.\n\nExamples:\n  rules lsp")]
pub(super) struct Lsp {
    /// Changes nothing; some editors always pass it
    #[arg(long)]
    stdio: bool,
}

/// How many columns of an explanation fit into a hover.
const HOVER_WIDTH: usize = 72;

impl Lsp {
    pub fn run(self) -> Status {
        let draw = |tree: &_| anstream::adapter::strip_str(&explanation::text(tree, HOVER_WIDTH)).to_string();
        Status::failed_if(!crate::lsp::serve(draw))
    }
}
