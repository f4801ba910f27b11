//! The numbers of a sheet, and the picks behind their values.

use itertools::Itertools;

use crate::{
    eval::{Frame, Style},
    number::Number,
    order::Ordered,
    program::{Datum, DefinitionId, Part, Program, Role, Term, TermKind, Type},
    search::draft::{Draft, Line},
    sheet::visible_sections,
    words::one_line,
};

/// How many picks are named for one value.
const MOST_NAMED: usize = 6;

/// A number that the sheet shows by itself, outside any table.
pub(super) struct SheetNumber<'p> {
    pub formula: String,
    pub label: String,
    source: Source<'p>,
}

enum Source<'p> {
    Shown(&'p Term),
    Value(DefinitionId),
}

/// The numbers that the sections show, or every numeric value if they show none. The level is not among them, nor what
/// belongs to play.
pub(super) fn sheet_numbers(program: &Program) -> Vec<SheetNumber<'_>> {
    let is_number = |ty: &Type| matches!(ty.required(), Type::Int | Type::Number | Type::Dice);
    let is_built = |id: DefinitionId| {
        !program[id].in_play && !matches!(program[id].role, Role::Level) && program[id].about.name != "level"
    };
    let parts = visible_sections(program).flat_map(|id| &program[id].parts);
    let shown = parts.filter_map(|part| if let Part::Values(values) = part { Some(values) } else { None }).flatten();
    let shown = shown.filter(|shown| shown.bound_names == 0).flat_map(|shown| {
        // Of "35 of 47" it is the maximum that belongs to the character.
        let number = shown.maximum.as_deref().unwrap_or(shown);
        let formula = one_line(program.sources.text(number.term.span));
        let label = number.definition.filter(|_| shown.maximum.is_some()).map(|id| program[id].about.label());
        let label = label.unwrap_or_else(|| shown.label.clone());
        let is_wanted = is_number(&number.ty) && !matches!(number.term.kind, TermKind::Read(id) if !is_built(id));
        is_wanted.then_some(SheetNumber { formula, label, source: Source::Shown(&number.term) })
    });
    let shown = shown.unique_by(|number| number.formula.clone()).collect_vec();
    if !shown.is_empty() {
        return shown;
    }
    let value = |id: DefinitionId| {
        let about = &program[id].about;
        SheetNumber { formula: about.name.to_string(), label: about.label(), source: Source::Value(id) }
    };
    program.sheet_values().filter(|id| is_number(program[*id].ty()) && is_built(*id)).map(value).collect()
}

impl SheetNumber<'_> {
    /// Its value for a draft, if it has one.
    pub fn value(&self, draft: &mut Draft) -> Option<Number> {
        draft.work += 1;
        let mut evaluator = draft.evaluator();
        let now = evaluator.now();
        let (value, _) = evaluator.ask(now, Default::default(), |evaluator| {
            let value = match self.source {
                Source::Shown(term) => evaluator.run(term, Frame::of_sheet(now), &[])?,
                Source::Value(id) => evaluator.value(now, id, None, evaluator.program[id].about.span)?,
            };
            let Datum::Dice(_) = value else { return Ok(value) };
            let roll = Term::new(Default::default(), TermKind::Constant(value));
            let mean = Term::new(Default::default(), TermKind::Builtin(crate::program::Builtin::DiceMean, vec![roll]));
            evaluator.run(&mean, Frame::of_sheet(now), &[])
        });
        value.ok()?.number()
    }

    /// The picks and inputs of a draft without which it would have another value.
    pub fn picks_behind(&self, draft: &mut Draft) -> Vec<String> {
        let Some(value) = self.value(draft) else { return Vec::new() };
        let mut groups = Vec::<Vec<Line>>::new();
        for line in draft.state.lines.iter().ordered_by_key(|line| line.target.definition) {
            match groups.iter_mut().find(|group| (group[0].target, &group[0].value) == (line.target, &line.value)) {
                Some(group) => group.push(line.clone()),
                None => groups.push(vec![line.clone()]),
            }
        }
        let mut found = Vec::new();
        self.find_causes(draft, &value, &groups, &mut found);
        let found = found.into_iter().ordered_by(|one, other| other.0.total_cmp(&one.0)).take(MOST_NAMED);
        found.map(|(_, group)| in_words(draft, group)).collect()
    }

    /// Halves the groups of lines until single ones are left that change the value, each with how much.
    fn find_causes<'g>(
        &self,
        draft: &mut Draft,
        value: &Number,
        groups: &'g [Vec<Line>],
        found: &mut Vec<(f64, &'g [Line])>,
    ) {
        let snapshot = draft.snapshot();
        draft.lines_mut().retain(|line| !groups.iter().flatten().contains(line));
        let without = self.value(draft);
        draft.restore(&snapshot);
        match groups {
            _ if without.as_ref() == Some(value) => {}
            [] => {}
            [group] => {
                found.push((without.map_or(f64::MAX, |without| (without.to_f64() - value.to_f64()).abs()), group))
            }
            _ => groups.chunks(groups.len().div_ceil(2)).for_each(|half| self.find_causes(draft, value, half, found)),
        }
    }
}

/// "Wizard ×20" or "Strength base score 15".
fn in_words(draft: &mut Draft, lines: &[Line]) -> String {
    let (line, program, evaluator) = (&lines[0], draft.program, &mut draft.evaluator());
    let value = evaluator.brief(&line.value, Style::Words);
    match lines.iter().map(|line| line.copies).sum::<usize>() {
        _ if program[line.target.definition].choice().is_none() => format!("{} {value}", line.target.label(evaluator)),
        1 => value,
        copies => format!("{value} ×{copies}"),
    }
}
