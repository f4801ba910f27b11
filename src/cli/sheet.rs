//! `rules sheet`

use itertools::Itertools;

use super::{
    Status, output,
    party::{self, OfMember, OfParty},
    target::{Target, has_errors},
    view,
};
use crate::{Character, Code, Diagnostic, api::Party};

/// Print a character's sheet, or those of a folder of characters
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  rules sheet gamma --character Vivi\n  rules sheet hero.rules --with house.rules --format md\n  rules sheet hero.rules -o hero.html"
)]
pub(super) struct Sheet {
    #[command(flatten)]
    target: Target,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Md,
    /// One file for a browser or a printer, in which every value opens its explanation
    #[cfg(feature = "web")]
    Html,
}

impl Sheet {
    pub fn run(self) -> Status {
        if let Some(party) = party::of(&self.target.target, &self.target.options) {
            return self.run_for_party(&party);
        }
        let mut character = match self.target.character() {
            Ok(character) => character,
            Err(error) => return output::fail(&error, self.format == Format::Json),
        };
        let sheet = character.sheet();
        match self.format {
            Format::Json => output::print_json(&sheet),
            _ => self.print(&sheet.title, &mut [(&mut character, &sheet)], &sheet.diagnostics),
        }
        std::mem::forget(character);
        Status::failed_if(!sheet.is_legal())
    }

    fn run_for_party(&self, party: &Party) -> Status {
        let (mut characters, mut sheets, mut diagnostics) = (Vec::new(), Vec::new(), party.unread.clone());
        for (file, character) in party::characters(party, &self.target.options) {
            match character {
                Ok(mut character) => {
                    let sheet = character.sheet();
                    diagnostics.extend(sheet.diagnostics.iter().cloned());
                    sheets.push(OfMember { file, result: sheet });
                    characters.push(character);
                }
                Err(error) => diagnostics.extend(error.diagnostics),
            }
        }
        let diagnostics = diagnostics.into_iter().unique().collect_vec();
        let mut all = characters.iter_mut().zip(sheets.iter().map(|member| &member.result)).collect_vec();
        match self.format {
            Format::Json => output::print_json(&OfParty { characters: &sheets, diagnostics: &diagnostics }),
            _ => self.print(&party.name, &mut all, &diagnostics),
        }
        Status::failed_if(has_errors(&diagnostics))
    }

    /// Prints sheets for people, one after the other, and draws the diagnostics.
    #[cfg_attr(not(feature = "web"), allow(unused_variables))]
    fn print(&self, title: &str, sheets: &mut [(&mut Character, &crate::Sheet)], diagnostics: &[Diagnostic]) {
        let each = |write: fn(&crate::Sheet) -> String| sheets.iter().map(|(_, sheet)| write(sheet)).join("\n\n\n");
        output::print(&match self.format {
            Format::Md => each(view::markdown::sheet),
            #[cfg(feature = "web")]
            Format::Html => crate::web::sheet::page_of_all(title, sheets).into_string(),
            _ => each(|sheet| view::sheet::text(sheet, output::width())),
        });
        // Advice and open choices are listed on the sheet, and have no line worth drawing.
        let drawn = diagnostics.iter().filter(|diagnostic| !matches!(diagnostic.code, Code::OpenChoice | Code::Advice));
        output::draw(&drawn.cloned().collect_vec());
    }
}
