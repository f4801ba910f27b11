//! The rows of a table after its amendments, which may have split a range.

use itertools::Itertools;

use crate::{number::Number, order::Ordered, program::KeyRange};

/// The rows, or a grid's columns, that these keys make; and whether some range had to be split for it.
pub(super) fn distinct_keys<'k>(keys: impl Iterator<Item = &'k KeyRange>) -> (Vec<KeyRange>, bool) {
    let keys = keys.unique().cloned().collect_vec();
    let Some(bounds) = keys.iter().map(whole_bounds).collect::<Option<Vec<_>>>() else { return (keys, false) };
    let bounds = bounds.into_iter().ordered().collect_vec();
    if bounds.iter().tuple_windows().all(|(earlier, later)| earlier.1 < later.0) {
        return (keys, false);
    }
    let cuts = bounds.iter().flat_map(|(low, high)| [*low, high + 1]).ordered().dedup();
    let pieces = cuts.tuple_windows().map(|(low, next)| (low, next - 1));
    let held = pieces.filter(|(low, _)| bounds.iter().any(|(from, to)| (from..=to).contains(&low)));
    let end = |end: i128| i64::try_from(end).ok().map(Number::from);
    (held.map(|(low, high)| KeyRange::Between(end(low), end(high))).collect(), true)
}

/// The ends of a range of whole numbers. An open end lies just beyond all of them.
fn whole_bounds(key: &KeyRange) -> Option<(i128, i128)> {
    let (low, high) = key.bounds()?;
    let end = |end: Option<Number>, open| end.map_or(Some(open), |end| end.to_integer().map(i128::from));
    Some((end(low, i128::from(i64::MIN) - 1)?, end(high, i128::from(i64::MAX) + 1)?))
}
