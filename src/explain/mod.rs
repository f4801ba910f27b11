//! Why a value is what it is. An explanation runs the evaluator's own formulas and ledgers again, with a recorder.

mod effects;
mod elsewhere;
mod house_rules;
mod levels;
mod origins;
#[cfg(any(feature = "cli", feature = "pages"))]
pub(crate) mod outline;
pub(crate) mod reasons;
mod tree;

pub(crate) use elsewhere::places_behind;
use itertools::Itertools;
pub use reasons::{Reason, ReasonOperation};
use rustc_hash::FxHashSet;
pub use tree::{Depth, EffectExplanation, Explanation};

use crate::{
    diagnostic::{Code, Diagnostic, Problem},
    eval::{Evaluator, Fault, Frame, Outcome, Provenance, Start, Style, Trace, WorldId, at_step},
    limit::Limit,
    program::{BookId, Datum, DefinitionId, FormulaId, PickId, Role, Term, TermKind, Type},
    source::Span,
    text::shorten,
    words::{label_with_owner, one_line},
};

/// How many values one explanation expands. The rest are shown with their values alone.
const MOST_EXPANDED: usize = 20_000;

/// Explains a formula that runs in `frame` with these locals.
pub(crate) fn explain(
    evaluator: &mut Evaluator,
    term: &Term,
    ty: &Type,
    frame: Frame,
    locals: &[Datum],
    depth: Depth,
) -> (Explanation, Outcome) {
    let (outcome, traces) = evaluator.traced(frame.world, term.span, |evaluator| evaluator.run(term, frame, locals));
    let mut explainer = Explainer { evaluator, expanded: FxHashSet::default() };
    let mut explanation = explainer.formula_node(term.span, &outcome, ty, &traces, frame.world, depth.levels());
    if evaluator.has_run_out_of_work() {
        explanation.incomplete = Some(past_the_limit(evaluator, term.span, Limit::CharacterWork));
    }
    (explanation, outcome)
}

/// How far down each of an explanation's two views goes.
#[derive(Clone, Copy)]
pub(crate) struct Depths {
    pub formulas: Depth,
    /// Nothing where no reasons are wanted.
    pub reasons: Option<Depth>,
}

/// Like [`explain`], and adds the reasons. They have an allowance of work of their own.
pub(crate) fn explain_with_reasons(
    evaluator: &mut Evaluator,
    term: &Term,
    ty: &Type,
    frame: Frame,
    locals: &[Datum],
    depths: Depths,
) -> Explanation {
    let (mut explanation, _) = explain(evaluator, term, ty, frame, locals, depths.formulas);
    if let Some(depth) = depths.reasons {
        evaluator.renew_work();
        let (reasons, limit) = reasons::reasons(evaluator, term, frame, locals, depth);
        explanation.reasons = reasons;
        if let Some(limit) = limit {
            explanation.incomplete.get_or_insert_with(|| past_the_limit(evaluator, term.span, limit));
        }
    }
    explanation
}

fn past_the_limit(evaluator: &Evaluator, span: Span, limit: Limit) -> Diagnostic {
    let message = format!("This explanation is incomplete: it is past the limit of {limit}");
    let problem = Problem::error(Code::Limit, span, message);
    problem.help("Ask about one of its parts, or for fewer levels.").locate(evaluator.sources)
}

/// Builds one explanation.
struct Explainer<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    /// What has been expanded, and is from then on only referred to.
    expanded: FxHashSet<Subject>,
}

/// What a node of an explanation is about.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Value(WorldId, DefinitionId, Option<PickId>, bool),
    Formula(FormulaId, Frame, Vec<Datum>),
    Other(Span, Option<Datum>),
}

impl Subject {
    fn of(trace: &Trace) -> Self {
        match &trace.provenance {
            Some(Provenance::Value { world, definition, pick, base }) => Self::Value(*world, *definition, *pick, *base),
            Some(Provenance::Formula { formula, frame, arguments, .. }) => {
                Self::Formula(*formula, *frame, arguments.clone())
            }
            Some(Provenance::Elsewhere(elsewhere)) => Self::of(&elsewhere.trace),
            _ => Self::Other(trace.span, trace.outcome.clone().ok()),
        }
    }
}

impl Explainer<'_, '_> {
    /// The node of a formula; if that is a single value, the node of that value.
    fn formula_node(
        &mut self,
        span: Span,
        outcome: &Outcome,
        ty: &Type,
        traces: &[Trace],
        world: WorldId,
        depth: usize,
    ) -> Explanation {
        if let [whole] = traces
            && whole.span == span
            && let Some(own) = self.follow(whole, world, depth)
        {
            return own;
        }
        let mut node = self.leaf(one_line(self.evaluator.sources.text(span)), outcome, ty);
        self.add_formula(&mut node, span, traces, world, depth);
        if self.evaluator.sources.file(span.file).origin != crate::source::Origin::Typed {
            self.locate(&mut node, span, None);
        }
        node
    }

    /// A node with its value, or with why it has none.
    fn leaf(&mut self, label: String, outcome: &Outcome, ty: &Type) -> Explanation {
        let value = outcome.as_ref().ok().map(|datum| self.evaluator.export(datum, ty));
        Explanation {
            label,
            value,
            note: outcome.as_ref().err().map(|fault| self.fault_in_words(fault)),
            ..Explanation::default()
        }
    }

    fn fault_in_words(&mut self, fault: &Fault) -> String {
        match fault {
            Fault::Unknown(_) => format!("waits for {}", self.evaluator.awaited_names(fault)),
            _ => fault.problem().map_or_else(|| "has an error".into(), |problem| problem.message.clone()),
        }
    }

    /// Adds a formula with its numbers, and what it read as far as `depth` goes.
    fn add_formula(&mut self, node: &mut Explanation, span: Span, traces: &[Trace], world: WorldId, depth: usize) {
        let formula = one_line(self.evaluator.sources.text(span));
        node.numbers = Some(self.evaluator.with_numbers(span, traces)).filter(|numbers| *numbers != formula);
        node.formula = Some(formula);
        self.add_inputs(node, traces, world, depth);
    }

    fn add_inputs(&mut self, node: &mut Explanation, traces: &[Trace], world: WorldId, depth: usize) {
        let leads = leading(traces);
        node.has_more |= depth == 0 && !leads.is_empty();
        if depth > 0 && is_cut_short(traces) {
            node.remark("it reads too many values to list them all");
        }
        node.inputs.extend(self.inputs(leads, world, depth));
    }

    fn inputs(&mut self, leads: Vec<&Trace>, world: WorldId, depth: usize) -> Vec<Explanation> {
        let Some(below) = depth.checked_sub(1) else { return Vec::new() };
        crate::stack::deeper(|| leads.into_iter().filter_map(|trace| self.follow(trace, world, below)).collect())
    }

    /// The node for where a trace leads, as read from the world `reader`.
    fn follow(&mut self, trace: &Trace, reader: WorldId, depth: usize) -> Option<Explanation> {
        if let Some(Provenance::Elsewhere(elsewhere)) = &trace.provenance {
            return self.follow_elsewhere(elsewhere, depth);
        }
        let (program, subject) = (self.evaluator.program, Subject::of(trace));
        let repeated = self.expanded.contains(&subject);
        let depth = if repeated || self.expanded.len() >= MOST_EXPANDED { 0 } else { depth };
        let text = shorten(&one_line(self.evaluator.sources.text(trace.span)), 80).into_owned();
        let mut node = match trace.provenance.as_ref()? {
            Provenance::Value { world, definition, pick, base } => {
                let label = self.label_of(*definition, *pick, *base) + &self.circumstances(*world, reader);
                let mut node = self.leaf(label, &trace.outcome, program[*definition].ty());
                node.description = program[*definition].about.doc.as_ref().map(ToString::to_string);
                self.add_value(&mut node, *world, *definition, *pick, *base, depth);
                if node.house_rule.is_some() && !program[program[*definition].about.book].is_on_top {
                    node.description = node.description.map(|said| format!("In the book: {said}"));
                }
                node
            }
            Provenance::Formula { definition, formula, frame, arguments } => {
                let label = self.call_in_words(&text, *definition, arguments);
                let mut node = self.leaf(label, &trace.outcome, program[*definition].ty());
                self.add_body(&mut node, *definition, *formula, *frame, arguments, depth);
                node
            }
            Provenance::Levels { closure, frame, locals, worlds } => {
                self.levels(trace, closure, *frame, locals, if repeated { &[] } else { worlds }, depth)
            }
            Provenance::Has { world, pick } => {
                let label = format!(
                    "Has {}{}",
                    self.evaluator.brief(&Datum::Pick(*pick), Style::Words),
                    self.circumstances(*world, reader)
                );
                let mut node = self.leaf(label, &trace.outcome, &Type::Bool);
                self.add_how_taken(&mut node, *world, *pick);
                node
            }
            Provenance::Row { .. } | Provenance::Elsewhere(_) => return None,
        };
        if repeated {
            (node.repeated, node.has_more, node.numbers, node.effects) = (true, false, None, Vec::new());
        } else if depth > 0 && !(node.inputs.is_empty() && node.effects.is_empty()) {
            self.expanded.insert(subject);
        }
        Some(node)
    }

    fn add_value(
        &mut self,
        node: &mut Explanation,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        base: bool,
        depth: usize,
    ) {
        let program = self.evaluator.program;
        let definition = &program[id];
        self.locate(node, definition.about.span, None);
        match (&definition.role, pick) {
            (Role::Copies, Some(pick)) => return self.add_how_taken(node, world, pick),
            (Role::Option, _) => return node.remark("an option of this pick"),
            (Role::Entry, _) => return,
            _ => {}
        }
        let ledger = self.evaluator.ledger(world, id, pick, base);
        match &ledger.start {
            Some((Start::Formula, _)) => match program.formula_for(id, self.evaluator.holder_of(pick)) {
                Some((layer, formula)) => {
                    self.add_body(node, id, formula, Frame::of_layer(world, pick, id, layer), &[], depth);
                    if matches!(definition.role, Role::Input) {
                        node.remark("the default");
                    }
                }
                None => node.remark("not given"),
            },
            Some((Start::Set(span), _)) => {
                node.remark("set by the character");
                self.locate(node, *span, None);
            }
            Some((Start::Given, _)) => node.remark("set by `given`"),
            Some((Start::History, _)) => self.add_history(node, world, id, pick, depth),
            None => node.remark("its formula is replaced"),
        }
        if !ledger.lines.is_empty() {
            node.base = ledger
                .start
                .as_ref()
                .and_then(|(_, start)| Some(self.evaluator.export(start.as_ref().ok()?, definition.ty())));
            node.has_more |= depth == 0;
            node.effects = self.effects(&ledger, definition.ty(), depth);
        }
    }

    /// Runs a definition's formula with the recorder, and adds what it shows.
    fn add_body(
        &mut self,
        node: &mut Explanation,
        id: DefinitionId,
        formula: FormulaId,
        frame: Frame,
        arguments: &[Datum],
        depth: usize,
    ) {
        let program = self.evaluator.program;
        let span = program[formula].span;
        let (_, traces) =
            self.evaluator.traced(frame.world, span, |evaluator| evaluator.run_formula(formula, frame, arguments));
        let house_rule = house_rules::of_formula(self.evaluator, id, formula, frame.this);
        self.locate(node, span, house_rule);
        let is_table = program[formula].body.get().is_some_and(|body| matches!(body.term.kind, TermKind::Match(..)));
        match traces.as_slice() {
            [Trace { provenance: Some(Provenance::Row { key, value, cell }), parts, .. }] if is_table => {
                self.add_formula(node, *cell, parts, frame.world, depth);
                let key = one_line(self.evaluator.sources.text(*key));
                node.note = Some(format!("the table's row for {key} = {}", self.evaluator.brief(value, Style::Code)));
                self.locate(node, *cell, house_rule);
            }
            // A formula that only calls a function shows that function's own arithmetic.
            [
                whole @ Trace {
                    provenance: Some(Provenance::Formula { definition, formula: called, frame: inner, arguments }),
                    ..
                },
            ] if whole.span == span
                && *definition != id
                && matches!(program[*definition].role, Role::Function(_))
                && house_rules::of_formula(self.evaluator, *definition, *called, None).is_none() =>
            {
                let body = program[*called].span;
                let (_, inside) = self
                    .evaluator
                    .traced(inner.world, body, |evaluator| evaluator.run_formula(*called, *inner, arguments));
                self.add_formula(node, span, &[whole.parts.as_slice(), &inside].concat(), frame.world, depth);
                node.numbers = Some(self.evaluator.with_numbers(body, &inside));
            }
            _ if span.start == span.end => {}
            _ => self.add_formula(node, span, &traces, frame.world, depth),
        }
    }

    /// Says where a node stands, and which house rule wrote it.
    fn locate(&self, node: &mut Explanation, span: Span, house_rule: Option<BookId>) {
        if span != Span::default() {
            node.place = Some(self.evaluator.sources.place(span));
        }
        node.house_rule = house_rule.map(|book| self.evaluator.program[book].about.label());
    }

    fn label_of(&mut self, id: DefinitionId, pick: Option<PickId>, base: bool) -> String {
        let label = self.evaluator.program[id].about.label();
        let label = pick.map_or_else(
            || label.clone(),
            |pick| label_with_owner(&self.evaluator.brief(&Datum::Pick(pick), Style::Words), &label),
        );
        if base { format!("{label}, before bonuses") } else { label }
    }

    /// How a world differs from the one that reads it.
    fn circumstances(&self, world: WorldId, reader: WorldId) -> String {
        let step = self.evaluator.step_of(world);
        match step != self.evaluator.step_of(reader) {
            true => format!(" {}", at_step(step)),
            false if world != reader && self.evaluator.has_givens(world) => ", as given".into(),
            false => String::new(),
        }
    }

    fn call_in_words(&mut self, text: &str, id: DefinitionId, arguments: &[Datum]) -> String {
        let definition = &self.evaluator.program[id];
        let arguments = arguments
            .iter()
            .map(|argument| shorten(&self.evaluator.brief(argument, Style::Code), 40).into_owned())
            .join(", ");
        match definition.table().map(|table| &self.evaluator.program[table]) {
            _ if text.split(|letter| !unicode_ident::is_xid_continue(letter)).next() == Some("previous") => {
                "Before this amendment".into()
            }
            Some(table) if table.is_grid => format!("{}[{arguments}]", table.about.name),
            Some(table) => format!("{}[{arguments}].{}", table.about.name, definition.about.name),
            None => format!("{}({arguments})", definition.about.name),
        }
    }
}

/// The traces that deserve nodes of their own, each once. The way to an entry whose field is read does not.
fn leading(traces: &[Trace]) -> Vec<&Trace> {
    fn collect<'t>(traces: &'t [Trace], found: &mut Vec<&'t Trace>) {
        for trace in traces {
            if !matches!(Subject::of(trace), Subject::Value(..)) {
                collect(&trace.parts, found);
            }
            found.extend(
                trace
                    .provenance
                    .as_ref()
                    .filter(|provenance| !matches!(provenance, Provenance::Row { .. }))
                    .map(|_| trace),
            );
        }
    }
    let mut found = Vec::new();
    collect(traces, &mut found);
    found.into_iter().unique_by(|trace| Subject::of(trace)).collect()
}

/// Whether the recorder left out some of what a formula read.
fn is_cut_short(traces: &[Trace]) -> bool {
    traces.iter().any(|trace| trace.is_cut_short || is_cut_short(&trace.parts))
}
