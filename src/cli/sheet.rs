//! `rules sheet`

use super::{Status, output, target::Target, view};

/// Print a character's sheet
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  rules sheet gamma --character Vivi\n  rules sheet hero.rules --with house.rules --format md\n  rules sheet hero.rules --format html > hero.html"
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
        let mut character = match self.target.character() {
            Ok(character) => character,
            Err(error) => return output::fail(&error, self.format == Format::Json),
        };
        let sheet = character.sheet();
        match self.format {
            Format::Json => output::print_json(&sheet),
            Format::Text => output::print(&view::sheet::text(&sheet, output::width())),
            Format::Md => output::print(&view::markdown::sheet(&sheet)),
            #[cfg(feature = "web")]
            Format::Html => output::print(&crate::web::sheet::page(&mut character, &sheet).into_string()),
        }
        if self.format != Format::Json {
            // Advice and open choices are listed on the sheet, and have no line worth drawing.
            let drawn: Vec<_> = sheet
                .diagnostics
                .iter()
                .filter(|diagnostic| !matches!(diagnostic.code, crate::Code::OpenChoice | crate::Code::Advice))
                .cloned()
                .collect();
            output::draw(&drawn);
        }
        std::mem::forget(character);
        Status::failed_if(!sheet.is_legal())
    }
}
