//! Groups the results of a roll into as many bars as a chart has room for.

use itertools::Itertools;
use num_integer::Integer;

use crate::{Number, Odds};

/// Neighbouring results.
pub struct Bin {
    pub from: i64,
    pub to: i64,
    /// The chance of one of them.
    pub chance: Number,
    /// The chance of `from` or more.
    pub at_least: Number,
}

/// The share of each end of a wide roll that is too rare to draw, and makes one bin.
const TAIL: f64 = 0.000_05;

/// A bin for each result if there are at most `most`, and else about so many bins of a round width.
pub fn bins(odds: &Odds, most: usize) -> Vec<Bin> {
    let all = &odds.at_least;
    let starts = if all.len() <= most { (0..all.len()).collect() } else { starts_of_bins(odds, most) };
    let bin = |(start, end): (usize, usize)| {
        let at_least = all[start].chance.clone();
        let above = all.get(end).map_or_else(|| 0.into(), |next| next.chance.clone());
        // Both are shares of one total, so their difference is no larger than the limit allows.
        let chance = at_least.subtract(&above).unwrap_or_else(|_| 0.into());
        Bin { from: all[start].value, to: all[end - 1].value, chance, at_least }
    };
    starts.into_iter().chain([all.len()]).tuple_windows().map(bin).collect()
}

/// The position of each bin's first result.
fn starts_of_bins(odds: &Odds, most: usize) -> Vec<usize> {
    let all = &odds.at_least;
    let first = all.partition_point(|outcome| outcome.chance.to_f64() > 1.0 - TAIL).saturating_sub(1);
    let last = all.partition_point(|outcome| outcome.chance.to_f64() > TAIL).saturating_sub(1);
    let above_lowest = |position: usize| i128::from(all[position].value) - i128::from(odds.min);
    // `10 * d100` moves in tens, and so must its bins, or some would hold more results than others.
    let stride = (0..all.len()).fold(0, |stride, position| above_lowest(position).gcd(&stride)).max(1);
    let steps = (above_lowest(last) - above_lowest(first)) / stride + 1;
    let mut widths = (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
    let width = widths.find(|width| steps <= width * most as i128).unwrap_or(steps) * stride;
    // With the ends in context the bins count from the lowest result, and else from round numbers.
    let origin = if first == 0 { i128::from(odds.min) } else { 0 };
    let bin_of = |position: usize| (i128::from(all[position].value) - origin).div_euclid(width);
    let (lowest, highest) = (bin_of(first) - 1, bin_of(last) + 1);
    (0..all.len())
        .dedup_by(|one, next| bin_of(*one).clamp(lowest, highest) == bin_of(*next).clamp(lowest, highest))
        .collect()
}

/// "7", or "7 to 9".
pub fn span_in_words(from: i64, to: i64) -> String {
    if from == to { from.to_string() } else { format!("{from} to {to}") }
}
