//! A set of faces, such as `1..2`, `8..` or `[1, 6]`.

use std::fmt;

use itertools::Itertools;

/// A run of more faces than this is never written face by face.
const LONGEST_LISTED: u64 = 8;

/// Whole numbers, as rising runs that do not touch. An open end is the lowest or the highest whole number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Faces(Vec<(i64, i64)>);

impl Faces {
    /// The faces of all these runs, each from its first number to its second.
    pub fn new(runs: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let runs = runs.into_iter().filter(|(low, high)| low <= high).sorted_unstable();
        let joined = |one: (i64, i64), next: (i64, i64)| match next.0 <= one.1.saturating_add(1) {
            true => Ok((one.0, one.1.max(next.1))),
            false => Err((one, next)),
        };
        Self(runs.coalesce(joined).collect())
    }

    /// These faces, in any order.
    pub(super) fn of(faces: impl IntoIterator<Item = i64>) -> Self {
        Self::new(faces.into_iter().map(|face| (face, face)))
    }

    pub(super) fn contains(&self, face: i64) -> bool {
        self.0.get(self.0.partition_point(|(_, high)| *high < face)).is_some_and(|(low, _)| *low <= face)
    }

    /// The lowest and the highest face, if there is any.
    pub(super) fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    /// The steps of work that one operation on these faces counts as.
    pub(super) fn size(&self) -> usize {
        self.0.len()
    }

    /// The faces that are in either.
    pub(super) fn with(&self, other: &Self) -> Self {
        Self::new(self.0.iter().chain(&other.0).copied())
    }

    /// The faces that are not in the other.
    pub(super) fn without(&self, other: &Self) -> Self {
        self.all_others().with(other).all_others()
    }

    /// The faces that are in both.
    pub(super) fn within(&self, other: &Self) -> Self {
        self.without(&other.all_others())
    }

    fn all_others(&self) -> Self {
        let starts = [Some(i64::MIN)].into_iter().chain(self.0.iter().map(|(_, high)| high.checked_add(1)));
        let ends = self.0.iter().map(|(low, _)| low.checked_sub(1)).chain([Some(i64::MAX)]);
        Self(starts.zip(ends).filter_map(|(start, end)| start.zip(end)).collect())
    }

    /// The faces as a book prints them: `1-2`, `8+` or `1, 6`.
    pub(super) fn in_words(&self) -> String {
        let run = |run: &(i64, i64)| match *run {
            (i64::MIN, i64::MAX) => "all".into(),
            (low, i64::MAX) => format!("{low}+"),
            (i64::MIN, high) => format!("{high} or less"),
            (low, high) if low == high => low.to_string(),
            (low @ ..0, high) => format!("{low} to {high}"),
            (low, high) => format!("{low}-{high}"),
        };
        if self.0.is_empty() { "none".into() } else { self.0.iter().map(run).join(", ") }
    }
}

/// The faces as a formula writes them.
impl fmt::Display for Faces {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0[..] {
            [(low, i64::MAX)] => write!(out, "{low}.."),
            [(i64::MIN, high)] => write!(out, "..{high}"),
            [(low, high)] if low < high => write!(out, "{low}..{high}"),
            _ if self.0.iter().all(|(low, high)| high.abs_diff(*low) < LONGEST_LISTED) => {
                write!(out, "[{}]", self.0.iter().flat_map(|(low, high)| *low..=*high).format(", "))
            }
            _ => write!(out, "{}", self.0.iter().map(|(low, high)| format!("({low}..{high})")).format(" + ")),
        }
    }
}
