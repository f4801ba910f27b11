//! Follows the lines of an action.

mod arguments;
mod setting;

use indexmap::IndexMap;

use super::state::Target;
use crate::{
    api::{Character, Error},
    diagnostic::{Code, Problem},
    eval::{Evaluator, Fault, Frame, Outcome, Style, Throws},
    limit::Limit,
    program::{ActionCall, ActionId, ActionLine, ActionLineKind, Datum, Generator, PickId, Program, Term},
    source::Span,
    text::shorten,
    words::one_line,
};

/// What came of following an action's lines.
pub(in crate::api) struct Performed {
    /// The pick whose action it was.
    pub pick: Option<PickId>,
    pub said: Vec<String>,
    pub refusal: Option<Problem>,
    pub set: Touched,
}

/// What an action has set, each with the first line that did, and its value before if that was known.
pub(in crate::api) type Touched = IndexMap<Target, (Span, Option<Datum>)>;

/// For each choice and pick, how many more copies an action has added than it has given up.
pub(super) type Added = IndexMap<(Target, PickId), i64>;

/// Why an action does not go on.
pub(super) enum Stop {
    Refused(Box<Problem>),
    /// The formula at this place has no value.
    Failed(Fault, Span),
}

/// A result, unless the action stops.
pub(super) type Flow<T = ()> = Result<T, Stop>;

/// One action under way, with all that it does in turn.
struct Run<'r> {
    character: &'r mut Character,
    program: &'r Program,
    throws: &'r mut Throws,
    /// Where the outermost action is called.
    span: Span,
    pick: Option<PickId>,
    said: Vec<String>,
    set: Touched,
    added: Added,
    /// What is counted against the limits.
    lines: usize,
    work: usize,
    bytes_said: usize,
    depth: usize,
}

/// Where a line runs.
#[derive(Default)]
struct Scope {
    this: Option<PickId>,
    /// The action, and its versions from the one that runs on down.
    action: Option<(ActionId, Vec<usize>)>,
    locals: Vec<Datum>,
}

impl Character {
    /// Does an action whose arguments see these locals. Unless it is done whole, the character stays as it was.
    pub(in crate::api) fn perform(
        &mut self,
        call: &ActionCall,
        locals: &[Datum],
        throws: &mut Throws,
    ) -> Result<Performed, Error> {
        self.resume_play();
        throws.begin();
        let (before, rulebook) = (self.play.clone(), self.rulebook().clone());
        let (pick, said, set, added, lines, work, bytes_said, depth) = Default::default();
        let (program, span) = (rulebook.program(), call.span);
        let mut run =
            Run { character: self, program, throws, span, pick, said, set, added, lines, work, bytes_said, depth };
        let done = run.call(call, &Scope { locals: locals.to_vec(), ..Scope::default() });
        let Run { pick, said, set, added, .. } = run;
        let Err(stop) = done.and_then(|()| self.let_stand(&set, &added)) else {
            return Ok(Performed { pick, said, refusal: None, set });
        };
        self.replace_play(before);
        let refusal = match stop {
            Stop::Refused(problem) => *problem,
            Stop::Failed(fault, place) if throws.has_failed() || fault == Fault::Broken => {
                return Err(self.failure(&fault, place));
            }
            Stop::Failed(fault, place) => fault.problem().cloned().unwrap_or_else(|| {
                let (text, names) = (quoted(self, place), self.evaluator().awaited_names(&fault));
                Problem::error(Code::OpenChoice, place, format!("`{text}` is unknown: it waits for {names}"))
                    .help("Give that in the character first.")
            }),
        };
        Ok(Performed { pick, said: Vec::new(), refusal: Some(refusal), set: Touched::new() })
    }
}

fn quoted(character: &Character, span: Span) -> String {
    shorten(&one_line(&shorten(character.sources().text(span), 1000)), 100).into_owned()
}

impl Run<'_> {
    /// Counts work, of which all formulas of an action together may do as much as one character.
    fn spend(&mut self, steps: usize, span: Span) -> Flow {
        self.work = self.work.saturating_add(steps);
        within(Limit::CharacterWork, self.work, span)
    }

    fn count_line(&mut self, span: Span) -> Flow {
        self.lines += 1;
        within(Limit::ActionLines, self.lines, span)
    }

    /// Asks the character as the lines so far have left it.
    fn ask<T>(
        &mut self,
        this: Option<PickId>,
        span: Span,
        question: impl FnOnce(&mut Evaluator, Frame) -> Outcome<T>,
    ) -> Flow<T> {
        let mut evaluator = self.character.evaluator();
        let frame = Frame { this, ..Frame::of_sheet(evaluator.now()) };
        let answer = evaluator.throwing(self.throws, |it| it.ask(frame.world, span, |it| question(it, frame)).0);
        let work = evaluator.work_done();
        let answer = answer.map_err(|fault| Stop::Failed(fault, span))?;
        self.spend(work, span).map(|()| answer)
    }

    fn value(&mut self, term: &Term, scope: &Scope) -> Flow<Datum> {
        self.spend(scope.locals.len(), term.span)?;
        self.ask(scope.this, term.span, |evaluator, frame| evaluator.run(term, frame, &scope.locals))
    }

    fn holds(&mut self, condition: &Term, scope: &Scope) -> Flow<bool> {
        Ok(self.value(condition, scope)? == Datum::Bool(true))
    }

    fn words(&mut self, text: &Term, scope: &Scope) -> Flow<String> {
        let value = self.value(text, scope)?;
        let words = self.character.evaluator().show(&value, Style::Words);
        self.bytes_said += words.len();
        within(Limit::TextBytes, self.bytes_said, text.span).map(|()| words)
    }

    fn call(&mut self, call: &ActionCall, caller: &Scope) -> Flow {
        let this = match &call.owner {
            None => caller.this.filter(|_| call.is_previous),
            Some(owner) => {
                let Some(pick) = self.value(owner, caller)?.pick() else { return Ok(()) };
                Some(self.ask(None, owner.span, |evaluator, _| {
                    evaluator.demand_own(&Datum::Pick(pick), owner.span).and_then(|()| evaluator.concrete(pick))
                })?)
            }
        };
        self.pick = if self.depth == 0 { this } else { self.pick };
        self.spend(self.program[call.action].versions.len(), call.span)?;
        let versions = match &caller.action {
            Some((_, versions)) if call.is_previous => versions[1..].to_vec(),
            _ => self.program.versions_for(call.action, self.character.evaluator().holder_of(this)),
        };
        let body =
            |version: &usize| self.program[call.action].versions[*version].body.get().filter(|body| !body.broken);
        let Some(body) =
            versions.first().and_then(body).filter(|_| versions.iter().all(|version| body(version).is_some()))
        else {
            return Err(Stop::Failed(Fault::Broken, call.span));
        };
        let mut scope = Scope { this, action: Some((call.action, versions)), locals: Vec::new() };
        self.bind_arguments(call, caller, &mut scope)?;
        self.depth += 1;
        within(Limit::Chain, self.depth, call.span)?;
        crate::stack::deeper(|| self.lines(&body.lines, &mut scope))?;
        self.depth -= 1;
        Ok(())
    }

    fn lines(&mut self, lines: &[ActionLine], scope: &mut Scope) -> Flow {
        let bound = scope.locals.len();
        for line in lines {
            self.count_line(line.span)?;
            if line.when.as_ref().map_or(Ok(true), |when| self.holds(when, scope))? {
                self.line(line, scope)?;
            }
        }
        scope.locals.truncate(bound);
        Ok(())
    }

    fn line(&mut self, line: &ActionLine, scope: &mut Scope) -> Flow {
        match &line.kind {
            ActionLineKind::Let(value) => self.value(value, scope).map(|value| scope.locals.push(value)),
            ActionLineKind::Set(change, setting) => self.set(*change, setting, line.span, scope),
            ActionLineKind::Require { condition, message } => self.require(condition, message.as_ref(), scope),
            ActionLineKind::Say(text) => self.words(text, scope).map(|words| self.said.push(words)),
            ActionLineKind::Do(call) => self.call(call, scope),
            ActionLineKind::For(generators, lines) => self.turns(generators, lines, scope),
        }
    }

    /// Runs a `for` block. A list is read once, when its loop begins, and an `if` when its turn comes.
    fn turns(&mut self, generators: &[Generator], lines: &[ActionLine], scope: &mut Scope) -> Flow {
        crate::stack::deeper(|| match generators {
            [] => self.lines(lines, scope),
            [Generator::If(condition), rest @ ..] => {
                if self.holds(condition, scope)? {
                    self.turns(rest, lines, scope)
                } else {
                    Ok(())
                }
            }
            [Generator::For(list), rest @ ..] => self.value(list, scope)?.items().iter().try_for_each(|item| {
                self.count_line(list.span)?;
                scope.locals.push(item.clone());
                self.turns(rest, lines, scope)?;
                scope.locals.pop();
                Ok(())
            }),
        })
    }

    fn require(&mut self, condition: &Term, message: Option<&Term>, scope: &Scope) -> Flow {
        let span = condition.span;
        let numbers = self.ask(scope.this, span, |evaluator, frame| {
            let (holds, traces) = evaluator.traced(frame.world, span, |this| this.run(condition, frame, &scope.locals));
            Ok((holds? != Datum::Bool(true)).then(|| evaluator.with_numbers(span, &traces)))
        })?;
        let Some(numbers) = numbers else { return Ok(()) };
        let words = match (message, quoted(self.character, span)) {
            (Some(message), _) => self.words(message, scope)?,
            (None, written) if numbers.is_empty() || numbers == written => format!("This needs {written}"),
            (None, written) => format!("This needs {written}, and here that is {numbers}"),
        };
        let problem = Problem::error(Code::Requirement, self.span, words);
        Err(Stop::Refused(Box::new(problem.related(span, "this does not hold"))))
    }
}

fn within(limit: Limit, amount: usize, span: Span) -> Flow {
    limit.check(amount).map_err(|limit| Stop::Failed(Fault::math(limit, span), span))
}
