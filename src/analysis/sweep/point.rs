//! Computes the points of a sweep by changing the same characters again and again.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    SweepMark, SweepMarkKind, SweepRow,
    plan::{Effect, OVER, Plan},
};
use crate::{
    Character, Error, Value,
    diagnostic::Code,
    eval::{Fault, Frame, ScriptLayer},
    legality::{self, Finding, Messages, Wording},
    limit::Limit,
    program::{Term, Type},
    words::counted,
};

/// One thread's copies of the characters.
pub(super) struct Worker<'p> {
    plan: &'p Plan,
    characters: Vec<Varied>,
}

struct Varied {
    character: Character,
    /// How many layers of lines it has of its own.
    own_layers: usize,
    /// The lines that have been checked, by axis and item.
    lines: FxHashMap<(usize, usize), Result<ScriptLayer, Mistake>>,
}

/// The code and the message of a mark.
type Mistake = (Code, String);

impl<'p> Worker<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let varied = |(_, character): &(_, Character)| Varied {
            character: character.clone(),
            own_layers: character.layer_count(),
            lines: FxHashMap::default(),
        };
        Self { plan, characters: plan.characters.iter().map(varied).collect() }
    }

    /// The row with this number.
    pub fn row(&mut self, point: usize) -> SweepRow {
        let plan = self.plan;
        let mut positions = vec![0; plan.axes.len()];
        let mut rest = point;
        for (position, axis) in positions.iter_mut().zip(&plan.axes).rev() {
            (*position, rest) = (rest % axis.items.len(), rest / axis.items.len());
        }
        let over = plan.axes.iter().zip(&positions).map(|(axis, position)| axis.items[*position].1.clone()).collect();
        let mut row = SweepRow { over, values: vec![None; plan.columns.len()], marks: Vec::new() };
        let room = Limit::ResultBytes.maximum() / plan.points;
        for (number, varied) in self.characters.iter_mut().enumerate() {
            let mut mark = |kind, (code, message): Mistake| {
                let with = &plan.characters[number].0;
                if !row.marks.iter().any(|earlier| earlier.message == message && earlier.with == *with) {
                    row.marks.push(SweepMark { kind, code, message, with: with.clone() });
                }
            };
            if let Err(mistake) = varied.go_to(plan, number, &positions) {
                mark(SweepMarkKind::Failed, mistake);
                continue;
            }
            for (column, cell) in
                plan.columns.iter().zip(&mut row.values).filter(|(column, _)| column.character == number)
            {
                *cell =
                    varied.value(&column.checked, room).map_err(|mistake| mark(SweepMarkKind::Failed, mistake)).ok();
            }
            varied.broken_rule().into_iter().for_each(|mistake| mark(SweepMarkKind::Illegal, mistake));
        }
        row
    }
}

impl Varied {
    /// Changes the character to what it is at these positions of the axes.
    fn go_to(&mut self, plan: &Plan, number: usize, positions: &[usize]) -> Result<(), Mistake> {
        let (mut layers, mut level) = (Vec::with_capacity(positions.len()), None);
        for (which, (axis, &position)) in plan.axes.iter().zip(positions).enumerate() {
            let (text, value) = &axis.items[position];
            match (axis.effects[number], value) {
                (Effect::GoesToLevel, Value::Int(whole)) => {
                    level = Some(
                        u16::try_from(*whole).map_err(|_| (Code::NotAllowed, format!("There is no level {whole}")))?,
                    );
                }
                (Effect::Sets, _) => {
                    let check = || self.character.layer_of(OVER, &[axis.line(text)]).map_err(first_mistake);
                    layers.push(self.lines.entry((which, position)).or_insert_with(check).clone()?);
                }
                _ => {}
            }
        }
        self.character.replace_layers(self.own_layers, layers, level).map_err(first_mistake)
    }

    /// The value of a formula, if it takes no more than `room` bytes.
    fn value(&mut self, (term, ty): &(Term, Type), room: usize) -> Result<Value, Mistake> {
        let mut evaluator = self.character.evaluator();
        let world = evaluator.now();
        let outcome = evaluator.ask(world, term.span, |this| this.run(term, Frame::of_sheet(world), &[])).0;
        let value =
            outcome.map(|datum| evaluator.export(&datum, ty)).and_then(|value| match bytes_of(&value) <= room {
                true => Ok(value),
                false => Err(Fault::math(Limit::ResultBytes, term.span)),
            });
        let fault = match value {
            Ok(value) => return Ok(value),
            Err(fault) if fault.awaited().is_empty() => fault,
            Err(fault) => return Err((Code::OpenChoice, format!("It waits for {}", evaluator.awaited_names(&fault)))),
        };
        Err(match fault.problem().cloned().or_else(|| self.character.line_problems().into_iter().next()) {
            Some(problem) => (problem.code, problem.message),
            None => (Code::NotAllowed, "It depends on something that has an error".into()),
        })
    }

    /// The first rule that the character breaks, and how many more there are.
    fn broken_rule(&mut self) -> Option<Mistake> {
        let subject = self.character.subject.clone();
        let findings = legality::findings(&mut self.character.evaluator(), &subject, &[], Messages::Checked);
        let errors = findings.into_iter().filter(Finding::is_error).collect_vec();
        let (first, others) = errors.split_first()?;
        let first = Wording::new(&mut self.character.evaluator(), &subject).problem(first);
        let says_why = !first.note.is_empty() && first.code == Code::Requirement;
        let mut message = if says_why { format!("{}: {}", first.message, first.note) } else { first.message.clone() };
        if !others.is_empty() {
            message += &format!(" (and {})", counted(others.len() as u64, "more error", "more errors"));
        }
        Some((first.code, message))
    }
}

fn first_mistake(error: Error) -> Mistake {
    let first = error.diagnostics.into_iter().find(|diagnostic| diagnostic.is_error());
    first.map_or((Code::NotAllowed, String::new()), |first| (first.code, first.message))
}

/// About how long a value is when it is written.
fn bytes_of(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len(),
        Value::List(items) => items.iter().map(|item| 8 + bytes_of(item)).sum(),
        _ => 0,
    }
}
