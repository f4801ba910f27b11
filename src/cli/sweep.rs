//! `rules sweep`

use std::path::PathBuf;

use itertools::Itertools;

use super::{
    ChartFormat, Status,
    output::{self, WithDiagnostics},
    progress,
    target::{Target, TargetOptions, has_errors, with_the_books},
    view,
};
use crate::{Character, Diagnostic, Error, SweepTable, text::printable};

const EXAMPLES: &str = "Examples:
  rules sweep gamma hp mp --character Vivi --over 'level = 1..8'
  rules sweep gamma hp --character Vivi --over 'level = 1..8' --with gamma.regulated_hp -o hp.svg
  rules sweep mcs hp xp --over 'level = 1..50' --over 'power_level = all(power_level)' --format csv";

/// Make a table or a chart of values as inputs, choices or the level vary
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Sweep {
    #[command(flatten)]
    target: Target,
    /// The formulas to compute at each point
    #[arg(value_name = "EXPR", required = true)]
    formulas: Vec<String>,
    /// What varies over which list, such as 'Str.base = 8..18'; several make a grid of at most 100,000 points
    #[arg(long, value_name = "NAME = LIST", required = true)]
    over: Vec<String>,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: ChartFormat,
}

impl Sweep {
    pub fn run(self) -> Status {
        let (table, diagnostics, sides) = match self.table() {
            Ok(result) => result,
            Err(error) => return output::fail(&error, self.format == ChartFormat::Json),
        };
        if self.format != ChartFormat::Json {
            output::draw(&diagnostics);
        }
        match self.format {
            ChartFormat::Json => output::print_json(&WithDiagnostics { result: &table, diagnostics: &diagnostics }),
            ChartFormat::Text => output::print(&view::sweep::text(&table, sides)),
            ChartFormat::Csv => output::print(&view::sweep::csv(&table, sides)),
            ChartFormat::Svg => match view::sweep_chart::svg(&table, self.target.options.character.as_deref()) {
                Some(chart) => output::print(&chart),
                None => {
                    output::tell(
                        "error: A chart needs numbers or dice, and no point has any. Without --format svg, the table shows what they have.",
                    );
                    return Status::Errors;
                }
            },
        }
        let has_value = table.rows.iter().flat_map(|row| &row.values).any(Option::is_some);
        // The process ends soon after, which frees a large table more quickly.
        std::mem::forget(table);
        Status::failed_if(!has_value || has_errors(&diagnostics))
    }

    /// The table, the diagnostics of all its books, and how many characters stand side by side.
    fn table(&self) -> Result<(SweepTable, Vec<Diagnostic>, usize), Error> {
        let (first, beside) = self.characters()?;
        let all = [&first].into_iter().chain(beside.iter().map(|(_, character)| character));
        let diagnostics = all.flat_map(|character| character.rulebook().diagnostics()).unique().cloned().collect();
        let (sides, rulebook) = (1 + beside.len(), beside.last().map_or(&first, |last| &last.1).rulebook().clone());
        let sweep =
            beside.into_iter().fold(crate::Sweep::new(first), |sweep, (name, other)| sweep.beside(&name, other));
        let sweep = self.formulas.iter().fold(sweep, |sweep, formula| sweep.value(formula));
        let sweep = self.over.iter().fold(sweep, |sweep, line| sweep.over(line));
        let table = progress::with_bar("{human_pos} of {human_len} points, {eta} left", |progress| {
            sweep.run_with_progress(|done, points| progress(done as u64, points as u64))
        });
        Ok((table.map_err(|error| with_the_books(&rulebook, error))?, diagnostics, sides))
    }

    /// The character by the book, and then under each house rule and under all of them. A mix that does not load is
    /// left out, as long as every house rule is in another.
    fn characters(&self) -> Result<(Character, Vec<(String, Character)>), Error> {
        let house_rules = &self.target.options.with[..];
        let under = |with: &[PathBuf]| {
            let options = TargetOptions { with: with.to_vec(), ..self.target.options.clone() };
            Target { target: self.target.target.clone(), options }
                .character_for(&[self.formulas.as_slice(), &self.over].concat())
        };
        let together = under(house_rules);
        if house_rules.is_empty() {
            return Ok((together?, Vec::new()));
        }
        let is_sound = |character: &Character| !has_errors(character.rulebook().diagnostics());
        let alone = house_rules.chunks(1).filter(|_| house_rules.len() > 1);
        let mut beside = alone.filter_map(|one| Some((name_of(one), under(one).ok().filter(is_sound)?))).collect_vec();
        if beside.len() == house_rules.len() && !together.as_ref().is_ok_and(is_sound) {
            self.note(&format!("{} cannot be used together, so each stands alone.", name_of(house_rules)));
        } else {
            beside.push((name_of(house_rules), together?));
        }
        match under(&[]) {
            Ok(by_the_book) => Ok((by_the_book, beside)),
            Err(_) => {
                self.note("The character needs its house rules, so the book's own figures are left out.");
                Ok((under(house_rules)?, Vec::new()))
            }
        }
    }

    fn note(&self, note: &str) {
        if self.format != ChartFormat::Json {
            output::tell(&view::style::faint(&printable(note)));
        }
    }
}

/// House rules as they were typed, without `.rules`.
fn name_of(house_rules: &[PathBuf]) -> String {
    let name = |path: &PathBuf| path.to_string_lossy().trim_end_matches(".rules").trim_end_matches('/').to_owned();
    house_rules.iter().map(name).join(" + ")
}
