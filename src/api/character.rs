//! A character that can be asked and changed.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smol_str::SmolStr;

use super::{Error, ErrorKind, Rulebook, rulebook::in_order};
use crate::{
    check,
    diagnostic::{Code, Diagnostic, Problem},
    eval::{Awaited, Company, Evaluator, Fault, Frame, Graph, History, LineMistake, Outcome, ScriptLayer},
    explain::{self, Depth, Depths, Explanation},
    legality::{self, Finding, Messages, Subject, Wording},
    order::Ordered,
    program::{CharacterId, Owner, Script, ScriptLine, Term, TermKind, Type},
    sheet::{self, Cell, Sheet},
    source::{Sources, Span},
    syntax::Change,
    value::Value,
};

/// A character of a [`Rulebook`]. Values are computed when they are asked for and then remembered; after a change,
/// only those that depend on it are computed again.
#[derive(Clone)]
pub struct Character {
    rulebook: Rulebook,
    pub(crate) declared: Option<CharacterId>,
    pub(crate) subject: Subject,
    pub(super) layers: Vec<ScriptLayer>,
    pub(super) at_level: Option<u16>,
    /// What actions have changed.
    pub(super) play: super::actions::Play,
    /// The rulebook's files, and then all that was typed.
    pub(super) sources: Sources,
    pub(super) history: History,
    graph: Graph,
    /// The formulas that have been asked for, checked.
    formulas: IndexMap<SmolStr, Arc<(Term, Type)>, FxBuildHasher>,
}

impl Character {
    pub(super) fn new(rulebook: Rulebook, declared: Option<CharacterId>) -> Self {
        let program = rulebook.program();
        let character = declared.map(|id| &program[id]);
        let name = character.map_or_else(|| "The character".into(), |character| character.about.label());
        let subject = Subject { name, span: character.map(|character| character.about.span) };
        let layers = character
            .iter()
            .map(|character| ScriptLayer { script: character.script.clone(), always_applies: false })
            .collect();
        let (sources, (at_level, play, history, graph, formulas)) = (program.sources.clone(), Default::default());
        let mut character =
            Self { rulebook, declared, subject, layers, at_level, play, sources, history, graph, formulas };
        character.history.company = Company::of(character.rulebook.program(), declared);
        character.rebuild_history();
        character
    }

    /// Goes on with what was computed for the same character before its file was edited, so that only what the edit
    /// touches is computed again. Says whether it can, which takes the same checked books and no other character.
    pub(crate) fn take_answers_of(&mut self, earlier: Self) -> bool {
        let programs = [self.rulebook.program(), earlier.rulebook.program()];
        let (true, Some(own_place)) = (programs[0].has_the_books_of(programs[1]), self.subject.span) else {
            return false;
        };
        let is_alone = programs.iter().all(|program| program.others.characters.len() == 1);
        if !is_alone || self.subject.name != earlier.subject.name || !earlier.graph.is_light() {
            return false;
        }
        let with_rules = programs[0].books.iter().filter(|book| book.has_rules);
        let lasting: FxHashSet<_> = with_rules.flat_map(|book| &book.files).collect();
        self.graph = earlier.graph;
        self.graph.forget_places(|span| !lasting.contains(&span.file), own_place);
        self.history = History { company: std::mem::take(&mut self.history.company), ..earlier.history };
        self.rebuild_history();
        true
    }

    /// Whether what it has computed so far shows that it is far from every limit of work.
    pub(crate) fn is_light(&self) -> bool {
        self.graph.is_light()
    }

    /// The books that it is a character of.
    pub fn rulebook(&self) -> &Rulebook {
        &self.rulebook
    }

    /// Its name; nothing for a blank character.
    pub fn name(&self) -> Option<&str> {
        self.declared.map(|id| self.rulebook.program()[id].about.name.as_str())
    }

    /// Its level, in a book that has levels.
    pub fn level(&self) -> Option<u16> {
        self.rulebook.program().levels.as_ref().map(|_| self.history.level)
    }

    /// Adds lines to its `now` block, as `--set` does: `flat_footed = true`, `gear += [Rope]`. A line with `=` takes
    /// the place of what was set for *now* before. A `level 9 { … }` block adds to its history.
    ///
    /// # Errors
    /// A line has an error; the character is then unchanged.
    pub fn set(&mut self, lines: &str) -> Result<(), Error> {
        self.set_all(&[lines])
    }

    /// Like [`Self::set`], with several texts as the lines of one block.
    ///
    /// # Errors
    /// A line has an error; the character is then unchanged.
    pub fn set_all(&mut self, lines: &[impl AsRef<str>]) -> Result<(), Error> {
        let layer = self.layer_of("--set", lines)?;
        if layer.script.lines.len() > 1 {
            let mut mistakes = self.evaluator().history_of(std::slice::from_ref(&layer), None).mistakes;
            mistakes.retain(|mistake| matches!(mistake, LineMistake::SetTwice { .. }));
            if !mistakes.is_empty() {
                let problems = self.worded(&mistakes.into_iter().map(Finding::Line).collect::<Vec<_>>());
                return Err(self.invalid(problems));
            }
        }
        self.layers.retain(|earlier| !(earlier.always_applies && takes_the_place_of(&layer.script, &earlier.script)));
        self.add_layer(layer);
        Ok(())
    }

    /// Typed lines, checked. Messages call them `name`.
    pub(crate) fn layer_of(&mut self, name: &str, lines: &[impl AsRef<str>]) -> Result<ScriptLayer, Error> {
        let files: Vec<_> = lines.iter().map(|line| self.sources.add_typed(name, line.as_ref()).file).collect();
        let script = check::typed_lines(self.rulebook.program(), &self.sources, &files)
            .map_err(|problems| self.invalid(problems))?;
        Ok(ScriptLayer { script: Arc::new(script), always_applies: true })
    }

    /// Says whether other characters' sheets give this one only the values that it reads. What is computed by then stays.
    pub(crate) fn keep_others_private(&mut self, is_private: bool) {
        self.history.company.is_private = is_private;
    }

    /// Whether they do.
    pub(crate) fn are_others_private(&self) -> bool {
        self.history.company.is_private
    }

    /// A new file without text, for lines that are made and not written.
    pub(crate) fn empty_file(&mut self, name: &str) -> crate::source::FileId {
        self.sources.add_typed(name, "").file
    }

    pub(crate) fn layer_count(&self) -> usize {
        self.layers.len()
    }

    /// Puts these layers in the place of all but the first `kept`, and goes to a level. After an error, nothing may
    /// be asked until this is called again.
    pub(crate) fn replace_layers(
        &mut self,
        kept: usize,
        layers: Vec<ScriptLayer>,
        level: Option<u16>,
    ) -> Result<(), Error> {
        self.layers.splice(kept.., layers);
        match level {
            Some(level) => self.go_to_level(level)?,
            None => self.rebuild_history(),
        }
        Ok(())
    }

    /// The lines that were set last.
    pub(crate) fn latest_lines(&self) -> Option<&Script> {
        self.layers.last().map(|layer| &*layer.script)
    }

    pub(crate) fn add_layer(&mut self, layer: ScriptLayer) {
        self.layers.push(layer);
        self.rebuild_history();
    }

    /// Takes it back to what it was at a level, without its own `now` lines, as `--at-level` does.
    ///
    /// # Errors
    /// It has no such level; the character is then unchanged.
    pub fn go_to_level(&mut self, level: u16) -> Result<(), Error> {
        let blocks = self.layers.iter().flat_map(|layer| &layer.script.blocks);
        let highest = blocks
            .map(|(_, levels)| *levels.end())
            .max()
            .unwrap_or(1)
            .min(crate::limit::Limit::Levels.maximum() as i64);
        let message = match &self.rulebook.program().levels {
            None => "These books have no levels".to_owned(),
            Some(_) if (1..=highest).contains(&i64::from(level)) => {
                self.at_level = Some(level);
                self.rebuild_history();
                return Ok(());
            }
            Some(_) => format!("{} has no level {level}: the highest is {highest}", self.subject.name),
        };
        let span = self.sources.add_typed("--at-level", &level.to_string());
        Err(Error::new(ErrorKind::NotFound, [Problem::error(Code::NotAllowed, span, message).locate(&self.sources)]))
    }

    /// The value of a formula, such as `defense` or `Fira.mp_cost * 2`.
    ///
    /// # Errors
    /// The formula has an error, computing it meets one, or it waits for something that the character has not given.
    pub fn get(&mut self, formula: &str) -> Result<Value, Error> {
        let position = self.check_formula(formula)?;
        let (term, ty) = &*self.formulas[position];
        let mut evaluator = Evaluator::new(self.rulebook.program(), &self.sources, &self.history, &mut self.graph);
        let (world, span) = (evaluator.now(), term.span);
        let outcome = match term.kind {
            TermKind::Read(id)
                if *ty == Type::Int
                    && let Some(whole) = evaluator.read_whole(world, id, span) =>
            {
                return Ok(Value::Int(whole));
            }
            _ => evaluator.ask(world, span, |evaluator| evaluator.run(term, Frame::of_sheet(world), &[])).0,
        };
        match outcome {
            Ok(datum) => Ok(evaluator.export(&datum, ty)),
            Err(fault) => Err(self.failure(&fault, span)),
        }
    }

    /// Why a formula has its value. One that is unknown or meets an error is explained too, and has no value.
    ///
    /// # Errors
    /// The formula has an error.
    pub fn explain(&mut self, formula: &str, depth: Depth) -> Result<Explanation, Error> {
        self.explain_to(formula, Depths { formulas: depth, reasons: Some(depth) })
    }

    /// Like [`Self::explain`], with a depth for each of the two views.
    pub(crate) fn explain_to(&mut self, formula: &str, depths: Depths) -> Result<Explanation, Error> {
        let checked = self.formula(formula)?;
        let mut evaluator = self.evaluator();
        let frame = Frame::of_sheet(evaluator.now());
        Ok(explain::explain_with_reasons(&mut evaluator, &checked.0, &checked.1, frame, &[], depths))
    }

    /// Why a cell of this character's [`Self::sheet`] has its value. A page folds the reasons, so they go deeper.
    pub(crate) fn explain_cell(&mut self, cell: &Cell, depth: Depth) -> Option<Explanation> {
        let reasons = Some(if let Depth::Levels(levels) = depth { Depth::Levels(levels + 2) } else { depth });
        self.explain_cell_to(cell, Depths { formulas: depth, reasons })
    }

    /// Like [`Self::explain_cell`], with a depth for each of the two views.
    pub(crate) fn explain_cell_to(&mut self, cell: &Cell, depths: Depths) -> Option<Explanation> {
        sheet::explain_position(&mut self.evaluator(), &cell.position, depths)
    }

    /// Its sheet. What is unknown or has an error is marked, and all the rest is computed.
    pub fn sheet(&mut self) -> Sheet {
        self.sheet_and_findings().0
    }

    /// Its sheet, and the facts behind its own diagnostics, in the same order.
    pub(crate) fn sheet_and_findings(&mut self) -> (Sheet, Vec<Finding>) {
        let (sheet::Contents { values, sections, .. }, findings) = self.contents_and_findings(Messages::Checked);
        let worded = self.worded(&findings).into_iter().zip(findings).unique_by(|(problem, _)| problem.clone());
        let (own, findings): (Vec<_>, _) = worded
            .ordered_by_key(|(problem, _)| problem.span)
            .map(|(problem, finding)| (problem.locate(&self.sources), finding))
            .unzip();
        let title = if self.declared.is_some() { self.subject.name.clone() } else { "Blank character".into() };
        let diagnostics = self.rulebook.diagnostics().iter().cloned().chain(own).collect();
        let sheet = Sheet {
            character: self.name().map(Into::into),
            title,
            books: self.rulebook.titles(),
            level: self.level(),
            values,
            sections,
            diagnostics,
        };
        (sheet, findings)
    }

    /// Its own errors and warnings: what is illegal, what cannot be computed and what is still open.
    pub fn diagnostics(&mut self) -> Vec<Diagnostic> {
        in_order(self.problems(), &self.sources)
    }

    /// The same, with spans.
    pub(crate) fn problems(&mut self) -> Vec<Problem> {
        let findings = self.findings(Messages::Checked);
        self.worded(&findings)
    }

    /// All that is wrong or open.
    pub(crate) fn findings(&mut self, messages: Messages) -> Vec<Finding> {
        let mut evaluator = Evaluator::new(self.rulebook.program(), &self.sources, &self.history, &mut self.graph);
        let faults = sheet::faults(&mut evaluator);
        legality::findings(&mut evaluator, &self.subject, &faults, messages)
    }

    pub(crate) fn judged(&mut self) -> (sheet::Contents, Vec<Problem>) {
        let (contents, findings) = self.contents_and_findings(Messages::Checked);
        (contents, self.worded(&findings))
    }

    /// What its sheet shows, and all that is wrong or open.
    pub(crate) fn contents_and_findings(&mut self, messages: Messages) -> (sheet::Contents, Vec<Finding>) {
        let mut evaluator = Evaluator::new(self.rulebook.program(), &self.sources, &self.history, &mut self.graph);
        let contents = sheet::contents(&mut evaluator);
        let findings = legality::findings(&mut evaluator, &self.subject, &contents.faults, messages);
        (contents, findings)
    }

    /// The errors of the lines that cannot be carried out.
    pub(crate) fn line_problems(&mut self) -> Vec<Problem> {
        self.worded(&self.history.mistakes.iter().cloned().map(Finding::Line).collect::<Vec<_>>())
    }

    /// Findings of this character, in words.
    pub(crate) fn worded(&mut self, findings: &[Finding]) -> Vec<Problem> {
        let mut evaluator = Evaluator::new(self.rulebook.program(), &self.sources, &self.history, &mut self.graph);
        let mut wording = Wording::new(&mut evaluator, &self.subject);
        findings.iter().map(|finding| wording.problem(finding)).collect()
    }

    pub(crate) fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator::new(self.rulebook.program(), &self.sources, &self.history, &mut self.graph)
    }

    /// Asks about the character as it starts its next level, with nothing given or chosen there yet.
    pub(crate) fn at_next_level<T>(&mut self, question: impl FnOnce(&mut Self) -> T) -> T {
        self.history.level += 1;
        self.graph.invalidate_from(self.history.level);
        let answer = question(self);
        self.graph.invalidate_from(self.history.level);
        self.history.level -= 1;
        answer
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Works the history out again, after its lines have changed.
    pub(super) fn rebuild_history(&mut self) {
        let mut evaluator = Evaluator::new(self.rulebook.program(), &self.sources, &self.history, &mut self.graph);
        let mut history = evaluator.history_of(&self.layers, self.at_level);
        if history.take_company_of(&mut self.history, self.rulebook.program(), &self.layers) {
            self.graph.invalidate_from(0);
        }
        self.graph.change_history(self.rulebook.program(), [&self.history, &history]);
        self.history = history;
    }

    /// A typed formula, checked.
    pub(crate) fn formula(&mut self, text: &str) -> Result<Arc<(Term, Type)>, Error> {
        self.check_formula(text).map(|position| self.formulas[position].clone())
    }

    /// The position of a typed formula among those that are checked.
    #[inline]
    fn check_formula(&mut self, text: &str) -> Result<usize, Error> {
        if let Some(known) = self.formulas.get_index_of(text) {
            return Ok(known);
        }
        let checked = self.formula_like("formula", text, None)?;
        Ok(self.formulas.insert_full(text.into(), Arc::new(checked)).0)
    }

    /// A typed formula that is likely to be of the type `hint`, checked. Messages call it `name`.
    pub(crate) fn formula_like(&mut self, name: &str, text: &str, hint: Option<&Type>) -> Result<(Term, Type), Error> {
        let file = self.sources.add_typed(name, text).file;
        check::typed_formula(self.rulebook.program(), &self.sources, file, Owner::Sheet, hint)
            .map_err(|problems| self.invalid(problems))
    }

    /// The diagnostics of the books, and then the warnings about a typed formula.
    #[cfg(feature = "target")]
    pub(crate) fn diagnostics_with_those_of(&mut self, formula: &str) -> Vec<Diagnostic> {
        let file = self.sources.add_typed("formula", formula).file;
        let doubts = check::doubts_about_formula(self.rulebook.program(), &self.sources, file);
        [self.rulebook.diagnostics(), &in_order(doubts, &self.sources)].concat()
    }

    pub(super) fn invalid(&self, problems: Vec<Problem>) -> Error {
        Error::new(ErrorKind::Invalid, in_order(problems, &self.sources))
    }

    /// The error for a formula at `span` that has no value.
    pub(crate) fn failure(&mut self, fault: &Fault, span: Span) -> Error {
        if let Some(problem) = fault.problem() {
            return self.invalid(vec![problem.clone()]);
        }
        let text = crate::text::shorten(self.sources.text(span), 60).into_owned();
        if let Some(first) = fault.awaited().first() {
            let mut evaluator = self.evaluator();
            let names = evaluator.awaited_names(fault);
            let help = match *first {
                Awaited::Value(id, whose, _) => {
                    let example = evaluator.awaited_name(Awaited::Value(id, whose, None));
                    format!("Give that in the character, or try a value: `--set '{example} = …'`.")
                }
                Awaited::Owner(_) => "A pick's choices sleep while it is not taken. Ask `has(…)` first.".into(),
                Awaited::Elsewhere(_) => "Give that in the other character's file.".into(),
                Awaited::EarlierLevel => "Start the formula that reads `before(…)` with `if level <= 1 then …`.".into(),
            };
            let problem = Problem::error(Code::OpenChoice, span, format!("`{text}` is unknown: it waits for {names}"));
            return Error::new(ErrorKind::Unknown, [problem.help(help).locate(&self.sources)]);
        }
        let problems = self.line_problems();
        let mut error = self.invalid(problems);
        error
            .diagnostics
            .splice(..0, self.rulebook.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).cloned());
        if error.diagnostics.is_empty() {
            return self.invalid(vec![Problem::error(Code::NotAllowed, span, format!("`{text}` cannot be computed"))]);
        }
        error
    }

    /// Runs a formula of a test, which sees the test's first `lets` names.
    pub(super) fn in_script<T>(
        &mut self,
        script: &Script,
        lets: usize,
        run: impl FnOnce(&mut Evaluator, Frame, &[crate::program::Datum]) -> T,
    ) -> Outcome<T> {
        let mut evaluator = self.evaluator();
        let (locals, frame) = (evaluator.lets_of(script, &mut Vec::new()), Frame::of_sheet(evaluator.now()));
        Ok(run(&mut evaluator, frame, locals.get(..lets).ok_or(Fault::Broken)?))
    }
}

/// Whether `newer` sets with `=` all that `older` touches, so that `older` need not be kept.
fn takes_the_place_of(newer: &Script, older: &Script) -> bool {
    let entry = |line: &ScriptLine| line.setting.entry.as_ref().map(Term::constant_entry);
    let replaces = |new: &ScriptLine, old: &ScriptLine| {
        new.change == Change::Set
            && new.when == old.when
            && new.setting.input == old.setting.input
            && entry(new) == entry(old)
            && entry(new) != Some(None)
    };
    let is_repeated = |(_, levels): &(Span, _)| newer.blocks.iter().any(|(_, others)| others == levels);
    older.blocks.iter().all(is_repeated)
        && older.lines.iter().all(|old| newer.lines.iter().any(|new| replaces(new, old)))
}
