//! Proposes a number for each word that the cells of a column have.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::{check::finding::ColumnFinding, number::Number, order::Ordered, spreadsheet::is_blank, words::word_key};

/// The words that a column lacks.
pub(super) struct Proposal {
    /// Each word as it is first written, with its number where that can be told.
    pub words: Vec<(String, Option<Number>)>,
    /// Whether a number comes from the usual worth of its unit.
    pub has_usual_rates: bool,
}

/// The unknown words of the cells. The smallest unit gets 1, unless the block has given a unit of its family already.
pub(super) fn propose(finding: &ColumnFinding) -> Proposal {
    let (first, style) = (&finding.cells[0].0, finding.cells[0].0.style(true));
    let mut is_unit = IndexMap::<String, (&str, bool)>::new();
    for (word, multiplies) in finding.cells.iter().flat_map(|(cell, text)| cell.style(true).unknown_words(text)) {
        is_unit.entry(word_key(word)).or_insert((word, false)).1 |= multiplies;
    }
    let units = is_unit.iter().filter(|(_, (_, is_unit))| *is_unit).map(|(word, _)| word.as_str()).collect_vec();
    let given = first.column.line().and_then(|line| line.words.as_ref()).map_or(&[][..], |words| &words.meanings);
    let given = given.iter().filter_map(|(word, number)| Some((word_key(&word.text), number.clone()?)));
    let given = given.filter(|(_, number)| !number.is_zero()).collect_vec();
    // Nothing tells which unit a bare number has.
    let is_bare = |text: &str| !is_blank(text) && style.number(text).is_ok_and(|number| !number.is_zero());
    let has_bare_numbers = given.is_empty() && first.column.cells(first.position).any(|cell| is_bare(&cell.raw().text));
    let is_one_unit = units.iter().map(|unit| singular(unit)).all_equal() && given.is_empty();
    let anchor = match given.iter().find_map(|(word, number)| Some((usual(word)?, number.clone()))) {
        Some(anchor) => Some(anchor),
        None if given.is_empty()
            && units.iter().filter_map(|unit| usual(unit)).map(|(family, _)| family).all_equal() =>
        {
            units.iter().filter_map(|unit| usual(unit)).min().map(|smallest| (smallest, 1.into()))
        }
        None => None,
    };
    let number = |word: &str, is_unit: bool| match (usual(word), &anchor) {
        _ if !is_unit => matches!(word, "free" | "nil" | "zero").then(|| 0.into()),
        _ if has_bare_numbers => None,
        _ if is_one_unit => Some(1.into()),
        (Some((family, worth)), Some(((own_family, own_worth), number))) if family == *own_family => {
            number.multiply(&worth.into()).and_then(|product| product.divide(&(*own_worth).into())).ok()
        }
        _ => None,
    };
    let words = is_unit.iter().map(|(word, (written, is_unit))| ((*written).to_owned(), number(word, *is_unit)));
    let words = words.ordered_by(|(_, one), (_, other)| other.cmp(one)).collect_vec();
    let has_usual_rates =
        !is_one_unit && words.iter().any(|(_, number)| number.as_ref().is_some_and(|it| !it.is_zero()));
    Proposal { words, has_usual_rates }
}

/// Whether people write this for a cell that has nothing in it.
pub(super) fn stands_for_nothing(word: &str) -> bool {
    ["none", "null", "n/a", "na", "nan", "--", "---", "_"].contains(&&*word_key(word))
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|rest| rest.len() > 1).unwrap_or(word)
}

/// The family of a unit, and its worth there.
fn usual(word: &str) -> Option<(usize, i64)> {
    let families = include_str!("usual_units.txt").lines().filter(|line| !line.starts_with('#')).enumerate();
    let mut units = families.flat_map(|(family, line)| line.split(", ").map(move |unit| (family, unit)));
    units.find_map(|(family, unit)| {
        let (_, worth) = unit.split_once(' ').filter(|(name, _)| [word, singular(word)].contains(name))?;
        Some((family, worth.parse().ok()?))
    })
}
