//! The sentences for the checker's findings. Nothing else in `check` makes or reads one.

mod actions;
mod amendments;
mod calls;
mod characters;
mod declarations;
mod dice;
mod formulas;
mod loops;
mod names;
mod spreadsheets;
mod statements;
mod tables;
mod types;

pub(crate) use characters::foreign_pick_problem;
pub(crate) use dice::no_pool_problem;
pub(crate) use loops::loop_problem;
pub(super) use spreadsheets::{in_workbook, with_more_cells};

use super::finding::{Finding, FindingKind, LikelyCause, WrittenEffect};
use crate::{
    diagnostic::{Code, Problem},
    program::{DefinitionId, EntryId, Program, TableId},
    source::{Sources, Span},
    suggest::listing,
    text::shorten,
    words::one_line,
};

/// Words findings with the names of a finished program.
pub(super) struct Wording<'a> {
    pub program: &'a Program,
    /// The program's files, and those of typed formulas.
    pub sources: &'a Sources,
}

impl Wording<'_> {
    /// The error or warning for a finding.
    pub fn problem(&self, finding: &Finding) -> Problem {
        let span = finding.span;
        let mut problem = match &finding.kind {
            FindingKind::Name(facts) => self.name(span, facts),
            FindingKind::Declaration(facts) => self.declaration(span, facts),
            FindingKind::Amendment(facts) => self.amendment(span, facts),
            FindingKind::Statement(facts) => self.statement(span, facts),
            FindingKind::Formula(facts) => self.formula(span, facts),
            FindingKind::Type(facts) => self.wrong_type(span, facts),
            FindingKind::Call(facts) => self.call(span, facts),
            FindingKind::Dice(facts) => self.dice(span, facts),
            FindingKind::Action(facts) => self.action(span, facts),
            FindingKind::Character(facts) => self.character(span, facts),
            FindingKind::Table(facts) => self.table(span, facts),
            FindingKind::Spreadsheet(facts) => self.spreadsheet(span, facts),
        };
        if !self.program.imported.books.is_empty() {
            // What is imported stands in no file of this program.
            problem.related.retain(|(place, _)| *place != Span::default());
        }
        finding.likely_cause.iter().fold(problem, |problem, cause| self.with_cause(problem, cause))
    }

    fn with_cause(&self, problem: Problem, cause: &LikelyCause) -> Problem {
        match cause {
            LikelyCause::HiddenField { name: place, value } => {
                let name = self.source(*place);
                problem
                    .related(
                        self.program[*value].about.span,
                        format!("a bare `{name}` means this, because its book is nearer"),
                    )
                    .help(format!("For the field of that name, write `this.{name}`."))
                    .likely_fix(*place, format!("this.{name}"))
            }
            LikelyCause::HidesOlder { name, older, amend } => {
                let problem =
                    problem.note("this is a new declaration, and hides the older one").related(*older, "the older one");
                if problem.code == Code::Loop { problem } else { problem.help(self.advice_to_amend(name, *amend)) }
            }
            LikelyCause::ColumnOfWords => {
                let help = format!("A text stands in quotes, also in a table: `\"{}\"`.", self.source(problem.span));
                Problem { fix: None, ..problem }.note("nor is any other word of this column a name").help(help)
            }
        }
    }

    fn source(&self, span: Span) -> &str {
        self.sources.text(span)
    }

    /// The text of a span, short enough for a message.
    fn quote(&self, span: Span) -> String {
        shorten(&one_line(&shorten(self.source(span), 400)), 40).into_owned()
    }

    fn definition_names(&self, definitions: &[DefinitionId], conjunction: &str) -> String {
        listing(definitions.iter().map(|id| &self.program[*id].about.name), conjunction)
    }

    fn entry_names(&self, entries: &[EntryId], conjunction: &str) -> String {
        listing(entries.iter().map(|id| &self.program[*id].about.name), conjunction)
    }

    /// Fields as they are read of `owner`, such as "`Str.score` or `Str.mod`".
    fn field_paths(&self, owner: &str, fields: &[DefinitionId]) -> String {
        listing(fields.iter().map(|field| format!("{owner}.{}", self.program[*field].about.name)), "or")
    }

    /// `+= 1` for `defense = defense + 1`.
    fn effect(&self, effect: &WrittenEffect) -> String {
        format!("{}= {}", self.source(effect.sign), self.source(effect.amount))
    }

    fn lookup_example(&self, table: TableId) -> String {
        let table = &self.program[table];
        let column = table.columns.first().map_or("column", |column| &self.program[*column].about.name);
        if table.is_grid {
            format!("{}[row, column]", table.about.name)
        } else {
            format!("{}[key].{column}", table.about.name)
        }
    }
}

/// The error for something that may not stand where it does.
fn not_allowed(span: Span, message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::error(Code::NotAllowed, span, message).help(help)
}

/// The error for a value of the wrong type.
fn type_error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::error(Code::TypeMismatch, span, message).help(help)
}
