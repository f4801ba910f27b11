//! Counts the ways in which a pool can have each value of some features, without trying its dice in every order.
//!
//! It goes from the highest face to the lowest, and asks how many of the dice that are left show that face. Falls that
//! agree in their features so far and in the dice that are left are counted together from then on. The method is that of
//! Albert Julius Liu, "Icepool: Efficient Computation of Dice Pool Probabilities", AIIDE 2022.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::{cost, pool_dice::Group, summaries::Summaries, ways_table::WaysTable};
use crate::limit::{Limit, Work};

/// Goes through groups of equal dice, round by round. The groups of one round are placed together.
pub(super) struct Counter<'a> {
    pub summaries: Summaries<'a>,
    /// The falls in which all dice of the rounds so far are placed, by their summaries.
    pub finished: Falls,
    /// The words of the total of ways, which no number here passes.
    width: usize,
    /// The links of all examples. Number 0 ends each.
    placings: Vec<Placing>,
}

/// Sets of falls, each with its number of ways.
pub(super) struct Falls {
    pub sets: Vec<FallSet>,
    pub ways: WaysTable,
    positions: FxHashMap<(u32, u64), u32>,
}

/// The falls that agree in all that matters from here on.
#[derive(Clone, Copy)]
pub(super) struct FallSet {
    pub state: u32,
    /// How many dice of each group are left, as the digits of one number.
    unplaced: u64,
    /// The last placing of one of these falls.
    example: u32,
}

/// So many dice on a face, after an earlier placing.
#[derive(Clone, Copy, Default)]
struct Placing {
    earlier: u32,
    face: u32,
    dice: u32,
}

/// A group while its round goes on.
struct OpenGroup<'a> {
    group: &'a Group,
    /// What one of its dice counts in [`FallSet::unplaced`].
    unit: u64,
    /// The ways in which one die shows a face that is still to come.
    later_ways: BigUint,
    /// The ways of the face that `factors` are for.
    face_ways: BigUint,
    /// By the dice that are left, and then by how many of them show the face: in how many ways they do.
    factors: FxHashMap<usize, Vec<Vec<u64>>>,
}

impl<'a> Counter<'a> {
    pub fn new(summaries: Summaries<'a>, width: usize) -> Self {
        let mut finished = Falls::new(width);
        finished.add(FallSet { state: 0, unplaced: 0, example: 0 }, &[1], &[1], |example| example);
        Self { summaries, finished, width, placings: vec![Placing::default()] }
    }

    /// One fall of a finished set: the positions of its faces, each with how many dice show it.
    pub fn example(&self, set: FallSet) -> impl Iterator<Item = (usize, usize)> {
        let links = std::iter::successors(Some(set.example), |link| Some(self.placings[*link as usize].earlier));
        let placings = links.take_while(|link| *link != 0).map(|link| self.placings[link as usize]);
        placings.map(|placing| (placing.face as usize, placing.dice as usize))
    }

    /// Places all dice of these groups, on top of each fall so far.
    pub fn round(&mut self, groups: &[Group], work: &mut Work) -> Result<(), Limit> {
        let (mut open, mut unit) = (Vec::new(), 1_u64);
        for group in groups {
            let (later_ways, face_ways, factors) = (group.total.clone(), BigUint::ZERO, FxHashMap::default());
            open.push(OpenGroup { group, unit, later_ways, face_ways, factors });
            unit = unit.checked_mul(group.count as u64 + 1).ok_or(Limit::ValueWork)?;
        }
        let mut falls = std::mem::replace(&mut self.finished, Falls::new(self.width));
        falls.sets.iter_mut().for_each(|set| set.unplaced = unit - 1);
        let steps = groups.iter().enumerate().map(|(at, group)| group.faces.iter().map(move |face| (face, at)));
        let mut steps = steps.kmerge_by(|one, other| (one.0.0, one.1) < (other.0.0, other.1)).peekable();
        let mut going_on = self.set_finished_aside(&falls, &open, work)?;
        while !going_on.is_empty()
            && let Some(((face, ways), at)) = steps.next()
        {
            let is_last = steps.peek().is_none_or(|((next, _), _)| next != face);
            open[at].turn_to(ways);
            falls = self.place(&falls, &going_on, &mut open[at], (*face, is_last), work)?;
            going_on = self.set_finished_aside(&falls, &open, work)?;
        }
        Ok(())
    }

    /// Finishes the sets whose features can no longer change. Gives the positions of the others, by their states.
    fn set_finished_aside(&mut self, falls: &Falls, open: &[OpenGroup], work: &mut Work) -> Result<Vec<usize>, Limit> {
        let (mut going_on, mut ways_of_the_rest) = (Vec::new(), FxHashMap::default());
        for (position, set) in falls.sets.iter().enumerate() {
            if set.unplaced != 0 && !self.summaries.is_settled(set.state) {
                going_on.push(position);
                continue;
            }
            let left = || open.iter().map(|group| (group, group.left_in(set))).filter(|(_, left)| *left > 0);
            let rest = match ways_of_the_rest.entry(set.unplaced) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    work.spend(cost::multiplying(4 * left().count(), self.width, self.width / 2))?;
                    let ways: BigUint = left().map(|(group, left)| group.later_ways.pow(left as u32)).product();
                    new.insert(ways.to_u64_digits())
                }
            };
            let ways = falls.ways.row(position);
            work.spend(cost::multiplying(1, ways.len(), rest.len()))?;
            let state = self.summaries.summary(set.state, work)?;
            self.finished.add(FallSet { state, unplaced: 0, ..*set }, ways, rest, |example| {
                let lowest = left().map(|(group, left)| (group.group.faces[group.group.faces.len() - 1].0, left));
                lowest.fold(example, |earlier, (face, dice)| link(&mut self.placings, earlier, face, dice))
            });
        }
        going_on.sort_by_key(|position| falls.sets[*position].state);
        Ok(going_on)
    }

    /// The falls after any number of a group's dice are placed on a face; on the group's lowest, all that are left.
    fn place(
        &mut self,
        falls: &Falls,
        going_on: &[usize],
        group: &mut OpenGroup,
        (face, is_last): (usize, bool),
        work: &mut Work,
    ) -> Result<Falls, Limit> {
        let (mut next, mut next_states, unit) = (Falls::new(self.width), Vec::new(), group.unit);
        let takes_all = group.later_ways.is_zero();
        for of_one_state in going_on.chunk_by(|one, other| falls.sets[*one].state == falls.sets[*other].state) {
            next_states.clear();
            for &position in of_one_state {
                let (set, ways, known_sets) = (falls.sets[position], falls.ways.row(position), next.sets.len());
                let left = group.left_in(&set);
                let fewest = if takes_all { left } else { 0 };
                if takes_all {
                    next_states.clear();
                }
                for dice in fewest + next_states.len()..=left {
                    next_states.push(self.summaries.after(set.state, face, dice, is_last, work)?);
                }
                let factors = group.factors(left, self.width, work)?;
                work.spend(cost::multiplying(factors.len(), ways.len(), factors[factors.len() / 2].len()))?;
                for ((dice, factor), state) in (fewest..).zip(factors).zip(&next_states) {
                    let later = FallSet { state: *state, unplaced: set.unplaced - dice as u64 * unit, ..set };
                    next.add(later, ways, factor, |earlier| link(&mut self.placings, earlier, face, dice));
                }
                work.spend((next.sets.len() - known_sets) * (1 + self.width / 2))?;
            }
        }
        Ok(next)
    }
}

/// The example that goes on from an earlier one with so many dice on a face.
fn link(placings: &mut Vec<Placing>, earlier: u32, face: usize, dice: usize) -> u32 {
    if dice == 0 {
        return earlier;
    }
    placings.push(Placing { earlier, face: face as u32, dice: dice as u32 });
    placings.len() as u32 - 1
}

impl Falls {
    fn new(width: usize) -> Self {
        Self { sets: Vec::new(), ways: WaysTable::new(width), positions: FxHashMap::default() }
    }

    /// Adds a product of ways to a set. If the set is new, `extend` makes its example from the one that it has.
    #[inline]
    fn add(&mut self, set: FallSet, ways: &[u64], factor: &[u64], extend: impl FnOnce(u32) -> u32) {
        let position = *self.positions.entry((set.state, set.unplaced)).or_insert_with(|| {
            self.sets.push(FallSet { example: extend(set.example), ..set });
            self.ways.push_zero();
            self.sets.len() as u32 - 1
        });
        self.ways.add_product(position as usize, ways, factor);
    }
}

impl OpenGroup<'_> {
    fn left_in(&self, set: &FallSet) -> usize {
        (set.unplaced / self.unit % (self.group.count as u64 + 1)) as usize
    }

    /// Goes on to a face that one die shows in so many ways.
    fn turn_to(&mut self, ways: &BigUint) {
        self.later_ways -= ways;
        if self.face_ways != *ways || self.later_ways.is_zero() {
            self.factors.clear();
            self.face_ways.clone_from(ways);
        }
    }

    /// The ways in which none of so many dice show the face, one does, and so on. On the lowest face all of them do.
    fn factors(&mut self, left: usize, width: usize, work: &mut Work) -> Result<&[Vec<u64>], Limit> {
        let new = match self.factors.entry(left) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(new) => new,
        };
        if self.later_ways.is_zero() {
            work.spend(cost::multiplying(2, width, width / 2))?;
            return Ok(new.insert(vec![self.face_ways.pow(left as u32).to_u64_digits()]));
        }
        let (mut factors, mut factor) = (Vec::with_capacity(left + 1), BigUint::one());
        for dice in 0..=left {
            work.spend(cost::storing(1, cost::words(&factor)))?;
            factors.push(factor.to_u64_digits());
            factor = factor * &self.face_ways * (left - dice) / (dice + 1);
        }
        Ok(new.insert(factors))
    }
}
