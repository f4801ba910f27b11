//! `rules explain`

use super::{
    Status,
    output::{self, WithDiagnostics},
    target::{Target, has_errors, with_the_books},
    view,
};
use crate::{Depth, Explanation, explain::Depths};

/// How many levels are shown without `--depth`: at least, and at most where the answer stays short.
const USUAL_DEPTH: usize = 2;
const DEEPEST_UNASKED: usize = 4;

/// Show why a value is what it is
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  rules explain gamma defense --character Vivi\n  rules explain gamma mp --character Vivi --all\n  rules explain gamma defense --character Vivi --formulas"
)]
pub(super) struct Explain {
    #[command(flatten)]
    target: Target,
    /// A formula, such as 'defense' or 'Str.mod + 2'
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    formula: String,
    /// How many levels of values to show [default: 2, and more while the answer stays short]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Show every level, down to the inputs, and every effect that does not count
    #[arg(long, conflicts_with = "depth")]
    all: bool,
    /// Show the book's formulas with their numbers, in place of the reasons
    #[arg(long)]
    formulas: bool,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Dot,
}

impl Explain {
    pub fn run(self) -> Status {
        let mut levels = if self.all { usize::MAX } else { self.depth.unwrap_or(USUAL_DEPTH) };
        let depth = if self.all { Depth::All } else { Depth::Levels(levels) };
        let may_deepen = self.depth.is_none() && !self.all && !self.formulas && self.format == Format::Text;
        let wants_formulas = self.formulas || self.format == Format::Json;
        let formulas = if wants_formulas { depth } else { Depth::Levels(0) };
        let depths = Depths { formulas, reasons: (!self.formulas).then_some(depth) };
        let explained = self.target.character_for(std::slice::from_ref(&self.formula)).and_then(|mut character| {
            let rulebook = character.rulebook().clone();
            let mut explanation =
                character.explain_to(&self.formula, depths).map_err(|error| with_the_books(&rulebook, error))?;
            let failure = character.get(&self.formula).err().map(|error| with_the_books(&rulebook, error).diagnostics);
            let mut diagnostics = failure.unwrap_or_else(|| rulebook.diagnostics().to_vec());
            diagnostics.extend(explanation.incomplete.clone());
            let is_short =
                |answer: &Explanation| answer.incomplete.is_none() && view::explanation::fits_a_phone(answer);
            while may_deepen && levels < DEEPEST_UNASKED && view::explanation::has_room_for_more(&explanation) {
                let deeper = Depths { reasons: Some(Depth::Levels(levels + 1)), ..depths };
                let Some(deeper) = character.explain_to(&self.formula, deeper).ok().filter(is_short) else { break };
                (explanation, levels) = (deeper, levels + 1);
            }
            Ok((explanation, diagnostics))
        });
        let (explanation, diagnostics) = match explained {
            Ok(explained) => explained,
            Err(error) => return output::fail(&error, self.format == Format::Json),
        };
        match self.format {
            Format::Json => output::print_json(&WithDiagnostics { result: &explanation, diagnostics: &diagnostics }),
            Format::Text | Format::Dot => {
                output::draw(&diagnostics);
                output::print(&match (self.format, self.formulas) {
                    (Format::Dot, true) => view::dot::graph(&explanation),
                    (Format::Dot, false) => view::dot::graph_of_reasons(&explanation),
                    (_, true) => view::explanation::text(&explanation, output::width()),
                    (_, false) => view::explanation::reasons(&explanation, levels, output::width()),
                });
            }
        }
        Status::failed_if(has_errors(&diagnostics))
    }
}
