//! The words around a sheet, in any format.

use itertools::Itertools;

use super::{Cell, Sheet};
use crate::{
    diagnostic::{Code, Diagnostic},
    dice::Dice,
};

/// "Level 8 · The game · A house rule".
pub(crate) fn subtitle(sheet: &Sheet) -> String {
    sheet.level.map(|level| format!("Level {level}")).into_iter().chain(sheet.books.iter().cloned()).join(" · ")
}

/// A cell where it cannot be opened: its text, and then the dice that are thrown for it. They are left out where they
/// say nothing new: if they are the cell's own value, or one die plus the bonus that it shows.
pub(crate) fn with_its_dice(cell: &Cell) -> String {
    let is_plain_check = |dice: &&Dice| {
        let is_one_die = dice.count() == 1 && dice.max().checked_sub(dice.flat()) == Some(dice.sides());
        is_one_die && cell.text == format!("{:+}", dice.flat())
    };
    let dice = cell.rolls.as_ref().filter(|dice| !is_plain_check(dice)).map(|dice| dice.in_brief(false));
    let dice = dice.filter(|dice| *dice != cell.text);
    dice.map_or_else(|| cell.text.clone(), |dice| format!("{} ({dice})", cell.text))
}

/// The problems, the advice and the open choices, each under its heading, if there are any.
pub(crate) fn troubles(sheet: &Sheet) -> impl Iterator<Item = (&'static str, Vec<&Diagnostic>)> {
    let (open, problems): (Vec<_>, Vec<_>) =
        sheet.diagnostics.iter().partition(|diagnostic| diagnostic.code == Code::OpenChoice);
    let (advice, problems) = problems.into_iter().partition(|diagnostic| diagnostic.code == Code::Advice);
    let all = [("Problems", problems), ("Advice", advice), ("Open choices", open)];
    all.into_iter().filter(|(_, diagnostics)| !diagnostics.is_empty())
}

/// A diagnostic's message, with the words under its place.
pub(crate) fn in_one_line(diagnostic: &Diagnostic) -> String {
    let note = diagnostic.labels.first().map(|label| label.message.as_str()).filter(|note| !note.is_empty());
    let place =
        (!matches!(diagnostic.code, Code::OpenChoice | Code::Advice)).then(|| format!(" ({})", diagnostic.place));
    format!(
        "{}{}{}",
        diagnostic.message,
        note.map(|note| format!(": {note}")).unwrap_or_default(),
        place.unwrap_or_default()
    )
}
