//! `rules options`

use serde::Serialize;

use super::{
    Format, Status,
    output::{self, WithDiagnostics},
    target::{Target, has_errors, with_the_books},
    view,
};
use crate::ChoiceOptions;

/// Show what can be chosen next, and why the rest cannot
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rules options gamma --character Vivi
  rules options gamma class --character Vivi
  rules options hero.rules feats --with house.rules")]
pub(super) struct Options {
    #[command(flatten)]
    target: Target,
    /// The choice to list in full, such as 'feats' or 'Wizard.spellbook'; without it, an overview of all
    choice: Option<String>,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Document<'a> {
    character: Option<&'a str>,
    level: Option<u16>,
    choices: &'a [ChoiceOptions],
}

impl Options {
    pub fn run(self) -> Status {
        let json = self.format == Format::Json;
        let mut character = match self.target.character() {
            Ok(character) => character,
            Err(error) => return output::fail(&error, json),
        };
        let choices = match character.options(self.choice.as_deref()) {
            Ok(choices) => choices,
            Err(error) => return output::fail(&with_the_books(character.rulebook(), error), json),
        };
        // What is still open is what this command is asked about, and needs no warning.
        let mut sheet = character.sheet();
        sheet
            .diagnostics
            .retain(|diagnostic| !matches!(diagnostic.code, crate::Code::OpenChoice | crate::Code::Advice));
        if json {
            let result = Document { character: character.name(), level: character.level(), choices: &choices };
            output::print_json(&WithDiagnostics { result, diagnostics: &sheet.diagnostics });
        } else {
            output::print(&match self.choice {
                Some(_) => view::options::in_full(&sheet, &choices, output::width()),
                None => view::options::overview(&sheet, &choices, output::width()),
            });
            output::draw(&sheet.diagnostics);
        }
        Status::failed_if(has_errors(character.rulebook().diagnostics()))
    }
}
