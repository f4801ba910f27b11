//! From parsed books to a [`Program`]: declares names, applies amendments, infers types and finds loops.

mod actions;
mod amendments;
mod cache;
mod cells;
mod clauses;
mod declare;
mod editing;
mod finding;
mod follow_on;
mod formulas;
mod import;
mod keys;
mod labels;
mod loads;
mod loops;
mod lower;
mod missing;
mod pending;
mod resolve;
mod rows;
mod saved;
mod scripts;
mod sections;
mod tables;
mod wording;

pub(crate) use cache::BookCache;
use finding::Finding;
use import::Import;
pub(crate) use loads::check;
#[cfg(feature = "ide")]
pub(crate) use lower::{BUILT_IN_FUNCTIONS, THROW};
use pending::{Pending, PendingFormula};
use wording::Wording;
pub(crate) use wording::{foreign_pick_problem, loop_problem, no_pool_problem};

use crate::{
    diagnostic::Problem,
    load::Loaded,
    program::{ActionCall, DefinitionId, EntryId, Owner, Program, Script, Term, Type},
    source::{FileId, Sources, Span},
    syntax,
};

/// Books that are checked, without any character or test.
struct CheckedBooks {
    program: Program,
    problems: Vec<Problem>,
}

/// Checks the books of a load. `import` has the books that they name and do not use.
fn check_books(loaded: &Loaded, mut import: Import, takes_notes: bool) -> CheckedBooks {
    let (mut program, mut pending, report) =
        declare::declare(loaded, &mut import, Report { takes_notes, ..Report::default() });
    import.add_declarations(&mut program);

    let formulas = std::mem::take(&mut pending.formulas);
    let mut checker = Checker { formulas, tables: &pending.tables, report, ..Checker::new(&program, &program.sources) };
    checker.check_formulas();
    let table_keys = checker.check_tables();
    let clauses = checker.check_clauses(&pending.clauses);
    let sections = checker.check_sections(&pending);
    let Checker { mut report, type_loops, .. } = checker;

    tables::store(&mut program, &pending.tables, &table_keys, &mut pending.amendments_made);
    clauses.store(&mut program);
    sections.into_iter().for_each(|lines| lines.store(&mut program));
    program.index();

    // No formula depends on an action, and an action's lines need to know the effects.
    let mut checker = Checker { report, ..Checker::new(&program, &program.sources) };
    checker.check_actions(&pending.actions);
    report = checker.report;

    program.looping = loops::report_loops(&program, &type_loops, &mut report);
    amendments::report_clashes(&program, &pending.amendments_made, &mut report);
    missing::report_missing_fields(&program, &pending, &mut report);
    follow_on::merge_hiding(&mut report.findings);
    saved::blame_headers(&mut report);
    let mut problems = report.take_problems(&program, &program.sources);
    saved::add_problems(&mut problems, &mut report, &Wording { program: &program, sources: &program.sources }, loaded);
    program.editing.push(report.editing.into());
    (program.characters, program.character_names) = Default::default();
    program.reads_others = !report.characters.is_empty()
        || program.definitions.iter().any(|definition| matches!(definition.ty().innermost(), Type::Character(_)));
    program.named_in_rules = report.characters.into();
    CheckedBooks { program, problems }
}

/// Adds the characters and tests of all loaded files to checked books.
fn check_characters_and_tests(
    loaded: &Loaded,
    books: &Program,
    mut import: Import,
    takes_notes: bool,
) -> (Program, Vec<Problem>) {
    let (mut program, pending, mut report) =
        declare::declare_characters_and_tests(loaded, books, Report { takes_notes, ..Report::default() });
    import.add_books(&mut program);
    import.add_declarations(&mut program);
    for (span, character) in program.named_in_rules.iter() {
        report.refer_to_character(&program, *span, &character.name);
    }
    let mut checker = Checker { report, ..Checker::new(&program, &program.sources) };
    let (scripts, tests) = checker.check_scripts(&pending);
    let Checker { mut report, .. } = checker;
    program.characters.iter_mut().zip(scripts).for_each(|(character, script)| character.script = script.into());
    program.tests = tests;
    let problems = report.take_problems(&program, &program.sources);
    program.editing.push(report.editing.into());
    (program, problems)
}

/// Checks a formula that was typed against a finished program. Its text is the file `file` of `sources`.
pub(crate) fn typed_formula(
    program: &Program,
    sources: &Sources,
    file: FileId,
    holder: Owner,
    hint: Option<&Type>,
) -> Result<(Term, Type), Vec<Problem>> {
    let (expression, problems) = syntax::parse_expression(file, &sources.file(file).text);
    let mut checker = Checker::new(program, sources);
    checker.report.problems = problems;
    let mut lower = checker.lower(program.top(), holder);
    let typed = lower.expression(&expression, hint);
    let term = if lower.broken { lower.broken_term(expression.span) } else { typed.term };
    checker.into_result((term, typed.ty)).map_err(|problems| match labels::typed_label(program, sources, file) {
        Some(finding) => vec![Wording { program, sources }.problem(&finding)],
        None => problems,
    })
}

/// The warnings about a typed formula that has no error.
#[cfg(feature = "target")]
pub(crate) fn doubts_about_formula(program: &Program, sources: &Sources, file: FileId) -> Vec<Problem> {
    let (expression, _) = syntax::parse_expression(file, &sources.file(file).text);
    let mut checker = Checker::new(program, sources);
    checker.lower(program.top(), Owner::Sheet).expression(&expression, None);
    checker.report.take_problems(program, sources).into_iter().filter(|problem| !problem.is_error()).collect()
}

/// Checks typed lines of a character, such as those of `--set`.
pub(crate) fn typed_lines(program: &Program, sources: &Sources, files: &[FileId]) -> Result<Script, Vec<Problem>> {
    let mut checker = Checker::new(program, sources);
    let mut lines = Vec::new();
    for &file in files {
        let (more, problems) = syntax::parse_lines(file, &sources.file(file).text);
        lines.extend(more);
        checker.report.problems.extend(problems);
    }
    let script = checker.typed_script(&lines);
    checker.into_result(script)
}

/// Checks an action with its arguments that was typed, such as `hurt(12)`. Its text is the file `file` of `sources`.
pub(crate) fn typed_call(program: &Program, sources: &Sources, file: FileId) -> Result<ActionCall, Vec<Problem>> {
    let (written, problems) = syntax::parse_expression(file, &sources.file(file).text);
    let mut checker = Checker::new(program, sources);
    let text = &sources.file(file).text;
    if !problems.is_empty()
        && let Some(problem) = syntax::arguments_without_parentheses(text, Span::new(file, 0..text.len()))
    {
        return Err(vec![problem]);
    }
    checker.report.problems = problems;
    let mut lower = checker.lower(program.top(), Owner::Sheet);
    let call = lower.action_call(&written).filter(|_| !lower.broken);
    checker.into_result(call)?.ok_or_else(Vec::new)
}

/// What the checker has found so far.
#[derive(Default)]
struct Report {
    /// What is wrong with the files as texts, in the words of the loader, the parser and the spreadsheet reader.
    problems: Vec<Problem>,
    findings: Vec<Finding>,
    column_faults: saved::ColumnFaults,
    /// The spreadsheets that have been read.
    spreadsheets: Vec<std::rc::Rc<saved::SavedTable>>,
    /// Whether `editing` is filled in.
    takes_notes: bool,
    /// How many names have been compared with misspelt ones.
    searched: usize,
    editing: crate::program::EditingNotes,
    /// The characters that formulas name.
    characters: Vec<(crate::source::Span, std::sync::Arc<crate::program::NamedCharacter>)>,
}

impl Report {
    fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Whether to search for what a name was meant to be. A search reads every name, so only the first few get one.
    fn worth_suggesting(&self) -> bool {
        self.problems.len() + self.findings.len() < 200 && self.searched < 300_000
    }

    /// Takes out all that was found, in words.
    fn take_problems(&mut self, program: &Program, sources: &Sources) -> Vec<Problem> {
        let wording = Wording { program, sources };
        self.problems.drain(..).chain(self.findings.drain(..).map(|finding| wording.problem(&finding))).collect()
    }
}

/// Checks formulas against a program whose names are all declared.
struct Checker<'a> {
    program: &'a Program,
    sources: &'a Sources,
    /// The formulas not yet checked, by their numbers.
    formulas: Vec<Option<PendingFormula<'a>>>,
    tables: &'a [pending::PendingTable<'a>],
    /// The keys of those tables, by their positions.
    checked_tables: rustc_hash::FxHashMap<usize, std::rc::Rc<tables::CheckedTable>>,
    /// The definitions whose types are being worked out, outermost first.
    inferring: indexmap::IndexSet<DefinitionId, rustc_hash::FxBuildHasher>,
    /// Definitions whose types depend on each other.
    type_loops: Vec<Vec<DefinitionId>>,
    /// The entries by what a spreadsheet may call them, once that is needed.
    entries_by_words: std::cell::OnceCell<rustc_hash::FxHashMap<String, Vec<EntryId>>>,
    report: Report,
}

impl<'a> Checker<'a> {
    fn new(program: &'a Program, sources: &'a Sources) -> Self {
        let (formulas, tables, checked_tables, inferring, type_loops, entries_by_words, report) = Default::default();
        Self { program, sources, formulas, tables, checked_tables, inferring, type_loops, entries_by_words, report }
    }

    /// Whether an error is among the findings from this one on.
    fn has_error_since(&self, first: usize) -> bool {
        let wording = Wording { program: self.program, sources: self.sources };
        self.report.findings[first..].iter().any(|finding| wording.problem(finding).is_error())
    }

    fn into_result<T>(mut self, checked: T) -> Result<T, Vec<Problem>> {
        let problems = self.report.take_problems(self.program, self.sources);
        if problems.iter().any(Problem::is_error) { Err(problems) } else { Ok(checked) }
    }
}
