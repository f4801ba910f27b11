//! The lines of texts and lists, which often only dress numbers.

use itertools::Itertools;

use super::{
    Reasoner,
    data::ReasonOperation,
    derivation::{Form, Item, Shared},
    draft::Draft,
};
use crate::program::Datum;

impl Reasoner<'_, '_> {
    /// The lines of a list. One that dresses a single number has the reasons of that number.
    pub(super) fn lines_of_list(&mut self, items: &[Item], list: &Shared) -> Vec<Draft> {
        if list.bare().is_fixed && items.iter().all(|item| item.name.is_none()) {
            return Vec::new();
        }
        let items =
            items.iter().map(|item| Item { derivation: undressed(&item.derivation), ..item.clone() }).collect_vec();
        match items.as_slice() {
            [only]
                if only.name.is_none() && only.derivation.value.as_ref().is_ok_and(|value| value.pick().is_none()) =>
            {
                Some(self.lines_of(&only.derivation))
                    .filter(|lines| !lines.is_empty())
                    .unwrap_or_else(|| vec![self.line(&only.derivation)])
            }
            _ => self.lines_of_items(&items),
        }
    }

    /// The lines of a text: the values in it, or the reasons of the one number that it dresses.
    pub(super) fn lines_of_text(&mut self, pieces: &[Shared], text: &Shared) -> Vec<Draft> {
        let number = undressed(&text.bare());
        if !matches!(number.form, Form::Text(_)) {
            return self.lines_of(&number);
        }
        let mut lines = Vec::new();
        for piece in pieces.iter().filter(|piece| !piece.is_fixed && piece.value != Ok(Datum::text(""))) {
            let piece = self.plain_without_rivals(&undressed(piece));
            match &piece.form {
                Form::Text(pieces) => lines.extend(crate::stack::deeper(|| self.lines_of_text(pieces, &piece))),
                Form::Constant => {}
                _ => lines.push(self.line(&piece)),
            }
        }
        let lines = lines.into_iter().unique_by(|line| (line.subject.clone(), line.detail.clone(), line.value.clone()));
        lines.map(|line| Draft { operation: ReasonOperation::From, ..line }).collect()
    }
}

/// The value that a text is made of, if it adds no words of its own.
fn undressed(derivation: &Shared) -> Shared {
    match &derivation.form {
        Form::Text(pieces) if let [only] = pieces.as_slice() => undressed(only).in_place_of(derivation),
        _ => derivation.clone(),
    }
}
