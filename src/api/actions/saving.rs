//! Which of a character's own lines have to change so that they say what actions have set.

use super::{
    list_state::{Items, Origin},
    state::{EarlierLine, Played, Target},
};
use crate::{
    api::{Character, Error},
    diagnostic::{Code, Problem},
    eval::{Evaluator, Frame, NOW},
    program::{About, BookId, Change, Datum, When},
    source::{Place, Span},
};

/// One change of a character's text. Lines and items are named by where they stand.
pub(crate) enum StateEdit {
    /// The line sets this value, with `=`.
    SetValue {
        line: Span,
        value: String,
    },
    DeleteLine(Span),
    ReplaceItem {
        item: Span,
        text: String,
    },
    DeleteItem(Span),
    /// These items go at the end of the line's list. If it has none, the line `otherwise` follows it.
    AddItems {
        line: Span,
        items: Vec<String>,
        otherwise: String,
    },
    AddLine {
        text: String,
        in_now: bool,
    },
}

impl Character {
    /// Where its name is declared; nowhere for a blank character.
    pub fn place(&self) -> Option<Place> {
        let program = self.rulebook().program();
        self.declared.map(|id| program.sources.place(program[id].about.span))
    }

    /// The edits that make its own lines say what actions have set.
    pub(crate) fn state_edits(&mut self) -> Result<Vec<StateEdit>, Error> {
        let (rulebook, layers) = (self.rulebook().clone(), self.layers_before_play().to_vec());
        let Some(id) = self.declared else {
            return Err(self.cannot_be_saved("A blank character has no file to save", None));
        };
        if layers.len() > 1 || self.at_level.is_some() {
            return Err(
                self.cannot_be_saved("A character with further lines, or at an earlier level, is not saved", None)
            );
        }
        let (book, mut edits) = (rulebook.program()[id].about.book, Vec::new());
        for (target, (span, played)) in self.play.settings.clone() {
            let (lines, before) = (self.lines_for_now(&layers, target), edits.len());
            let in_now = self.history.now == NOW || lines.last().is_some_and(|last| last.line.when == When::Now);
            let mut writer = Writer { evaluator: self.evaluator(), target, in_now, edits: &mut edits };
            let values = match &played {
                Played::Value(value) => vec![writer.value(value, &lines, span)],
                Played::List(list) => vec![writer.items(&list.added, "+="), writer.items(&list.given_up, "-=")],
            };
            if let Some(unseen) = writer.unseen_from(book, &values).filter(|_| edits.len() > before) {
                let (name, house_rule) = (&unseen.name, rulebook.program()[unseen.book].about.label());
                let message = format!(
                    "This cannot be saved: `{name}` is of {house_rule}, which the character's file does not use"
                );
                return Err(self.cannot_be_saved(
                    &message,
                    Some("To play with that book, name it in a `use` line at the top of the file."),
                ));
            }
        }
        Ok(edits)
    }

    /// The error for a character whose text cannot be given.
    pub(crate) fn cannot_be_saved(&self, message: &str, help: Option<&str>) -> Error {
        let span = self.declared.map(|id| self.rulebook().program()[id].about.span).unwrap_or_default();
        self.invalid(vec![Problem { help: help.map(Into::into), ..Problem::error(Code::File, span, message) }])
    }
}

/// Makes the edits for one input or choice. Each method gives the value that it has written.
struct Writer<'e, 'a> {
    evaluator: Evaluator<'a>,
    target: Target,
    /// Whether a new line belongs in the `now` block.
    in_now: bool,
    edits: &'e mut Vec<StateEdit>,
}

impl<'a> Writer<'_, 'a> {
    fn name(&mut self) -> String {
        self.evaluator.written_path(self.target.pick, &self.evaluator.program[self.target.definition].about.name)
    }

    fn value(&mut self, value: &Datum, lines: &[EarlierLine], span: Span) -> Datum {
        let (Target { definition, pick }, evaluator) = (self.target, &mut self.evaluator);
        let earlier = evaluator.without_lines_for_now(definition, pick, span);
        let is_needed = !earlier.is_some_and(|earlier| evaluator.is_same(&earlier, value, span));
        let (kept, rest) = lines.split_at(usize::from(is_needed).min(lines.len()));
        self.edits.extend(rest.iter().map(|earlier| StateEdit::DeleteLine(earlier.line.span)));
        let (code, frame) =
            (evaluator.written_as(value, evaluator.program[definition].ty()), Frame::of_sheet(evaluator.now()));
        match kept {
            [EarlierLine { line, lets }] => {
                let said = evaluator.ask(frame.world, line.span, |this| this.run(&line.setting.value, frame, lets)).0;
                if line.change != Change::Set || !said.is_ok_and(|said| evaluator.is_same(&said, value, span)) {
                    self.edits.push(StateEdit::SetValue { line: line.span, value: code });
                }
            }
            _ if is_needed => {
                let text = format!("{} = {code}", self.name());
                self.edits.push(StateEdit::AddLine { text, in_now: self.in_now });
            }
            _ => return Datum::None,
        }
        value.clone()
    }

    fn items(&mut self, items: &Items, sign: &str) -> Datum {
        for item in &items.all {
            let Origin::Written { item: place, pick, copies } = item.origin else { continue };
            if item.copies == 0 {
                self.edits.push(StateEdit::DeleteItem(place));
            } else if item.copies != copies {
                self.edits.push(StateEdit::ReplaceItem {
                    item: place,
                    text: item.written(self.evaluator.sources.text(pick)),
                });
            }
        }
        let ty = self.evaluator.program[self.target.definition].ty();
        let new = items.written(&mut self.evaluator, ty, true);
        let text = format!("{} {sign} [{}]", self.name(), new.join(", "));
        match items.last_line {
            _ if new.is_empty() => {}
            Some(line) => self.edits.push(StateEdit::AddItems { line, items: new, otherwise: text }),
            None => self.edits.push(StateEdit::AddLine { text, in_now: self.in_now }),
        }
        items.picks()
    }

    /// A declaration that a line with these values would name, and that a book does not see.
    fn unseen_from(self, book: BookId, values: &[Datum]) -> Option<&'a About> {
        let (program, Self { evaluator, target, .. }) = (self.evaluator.program, &self);
        let mut named = vec![&program[target.definition].about];
        let mut waiting: Vec<_> = values.iter().cloned().chain(target.pick.map(Datum::Pick)).collect();
        while let Some(value) = waiting.pop() {
            match &value {
                Datum::List(list) => waiting.extend(list.items.iter().cloned()),
                Datum::Pick(pick) => {
                    named.push(&program[evaluator.entry_of(*pick)].about);
                    waiting.extend(evaluator.arguments_of(*pick).iter().flatten().cloned());
                }
                _ => {}
            }
        }
        named.into_iter().find(|about| !program.sees(book, about.book))
    }
}
