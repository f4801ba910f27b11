//! The dice of a `pool(…)`, and its results as far as some features tell them apart.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::One;
use rustc_hash::FxBuildHasher;

use super::{Distribution, Feature, Features, Handful, cost, face_by_face::Counter, summaries::Summaries};
use crate::{
    limit::{Limit, Work},
    number::MathError,
};

/// The dice of a handful, with the ways in which each shows each face.
pub(crate) struct PoolDice {
    handful: Handful,
    faces: Vec<i64>,
    groups: Vec<Group>,
}

/// Equal dice.
#[derive(Clone)]
pub(super) struct Group {
    pub count: usize,
    /// The positions of its faces among those of the pool, rising, each with the ways in which one die shows it.
    pub faces: Vec<(usize, BigUint)>,
    /// The sum of those ways.
    pub total: BigUint,
}

/// The results of a pool, numbered from 0. Falls whose features agree are one result.
pub(crate) struct PoolResults {
    pub(super) handful: Handful,
    pub(super) features: Features,
    faces: Vec<i64>,
    /// The values of the features in each result.
    summaries: IndexSet<Box<[i64]>, FxBuildHasher>,
    /// The distribution of the results' numbers.
    pub distribution: Distribution,
}

impl PoolDice {
    pub fn new(handful: &Handful, work: &mut Work) -> Result<Self, MathError> {
        let members = handful.different_members().into_iter();
        let dice = members.map(|(member, count)| Ok((member.distribution(work)?, count)));
        let dice = dice.collect::<Result<Vec<_>, MathError>>()?;
        work.spend(dice.iter().map(|(die, _)| 2 * die.ways.len()).sum())?;
        let faces = dice.iter().map(|(die, _)| die.outcomes()).kmerge().dedup().collect_vec();
        let faces = faces.into_iter().rev().collect_vec();
        let group = |(die, count): (Distribution, usize)| {
            let position = |(own, ways)| (faces.partition_point(|face| *face > own), ways);
            Group { count, faces: die.ways.into_iter().rev().map(position).collect(), total: die.total }
        };
        Ok(Self { handful: handful.clone(), groups: dice.into_iter().map(group).collect(), faces })
    }

    /// Every face that one of the dice can show, falling.
    pub fn faces(&self) -> &[i64] {
        &self.faces
    }

    /// How many dice there are.
    pub fn count(&self) -> usize {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// A number of different sorted results that the pool has at least.
    pub fn fewest_sorted_results(&self) -> usize {
        let of_group = |group: &Group| {
            let more = |so_far: usize, dice| Some(so_far.checked_mul(group.faces.len() - 1 + dice)? / dice);
            (1..=group.count).try_fold(1, more).unwrap_or(usize::MAX)
        };
        self.groups.iter().map(of_group).max().unwrap_or(1)
    }

    /// The results that these features tell apart, and for each what the dice show in one of its falls, highest first.
    /// No sum of a feature may overflow.
    pub fn results(&self, features: Features, work: &mut Work) -> Result<(PoolResults, Vec<Vec<i64>>), MathError> {
        let total = self.total(work)?;
        let width = cost::words(&total);
        let mut counter = Counter::new(Summaries::new(&features, &self.faces, work)?, width);
        if counter.summaries.depend_on_order() {
            counter.round(&self.groups, work)?;
        } else {
            for group in &self.groups {
                work.spend(group.faces.len() * (2 + features.0.len()))?;
                let group = group.with_like_faces_joined(&features);
                // With more faces than that, many falls have the same totals, and single dice find that out sooner.
                let at_once = if group.faces.len() <= features.0.len() + 1 { group.count } else { 1 };
                let (rounds, group) = (group.count / at_once, [Group { count: at_once, ..group }]);
                (0..rounds).try_for_each(|_| counter.round(&group, work))?;
            }
        }
        let sets = &counter.finished.sets;
        Limit::Outcomes.check(sets.len())?;
        work.spend(cost::storing(sets.len(), width + self.count()))?;
        let examples = sets.iter().map(|set| {
            let placings = counter.example(*set).sorted_unstable();
            placings.flat_map(|(face, dice)| std::iter::repeat_n(self.faces[face], dice)).collect()
        });
        let examples = examples.collect();
        let summaries = sets.iter().map(|set| counter.summaries.values(set.state).into()).collect();
        let ways = (0..sets.len()).map(|result| (result as i64, counter.finished.ways.number(result))).collect();
        let (handful, faces, distribution) = (self.handful.clone(), self.faces.clone(), Distribution { ways, total });
        Ok((PoolResults { handful, features, faces, summaries, distribution }, examples))
    }

    /// In how many equally likely ways the pool can fall.
    fn total(&self, work: &mut Work) -> Result<BigUint, MathError> {
        let least_bits: u64 = self.groups.iter().map(|group| (group.total.bits() - 1) * group.count as u64).sum();
        Limit::FractionBits.check(least_bits)?;
        let size = least_bits as usize / 64 + 1;
        work.spend(cost::multiplying(2, size, size) + cost::multiplying(self.groups.len(), size, 1))?;
        Ok(self.groups.iter().fold(BigUint::one(), |total, group| total * group.total.pow(group.count as u32)))
    }
}

impl Group {
    /// The same dice, on which one face stands for all that are worth the same in each total.
    fn with_like_faces_joined(&self, features: &Features) -> Self {
        let mut alike = IndexMap::<_, _, FxBuildHasher>::default();
        for (face, ways) in &self.faces {
            let worth = |feature: &Feature| if let Feature::Total(worths) = feature { worths[*face] } else { 0 };
            alike.entry(features.0.keys().map(worth).collect_vec()).or_insert((*face, BigUint::ZERO)).1 += ways;
        }
        Self { count: self.count, faces: alike.into_values().collect(), total: self.total.clone() }
    }
}

impl PoolResults {
    /// The number of the result in which the dice show this, highest first.
    pub(super) fn result_of(&self, shown: &[i64]) -> usize {
        self.summaries.get_index_of(&self.features.of(shown, &self.faces)[..]).expect("every fall has been counted")
    }

    /// Whether a die that shows this face counts, if all that is asked is how many do.
    pub(super) fn is_counted(&self, shown: i64) -> bool {
        let Ok(Feature::Total(worths)) = self.features.0.keys().exactly_one() else { return false };
        worths.iter().all(|worth| (0..=1).contains(worth))
            && worths[self.faces.partition_point(|face| *face > shown)] == 1
    }

    /// For each place, whether its die can have a say in the result.
    pub(super) fn kept_places(&self) -> Vec<bool> {
        let mut kept = vec![false; self.handful.count()];
        for feature in self.features.0.keys() {
            match feature {
                Feature::Places(places) => places.iter().for_each(|(place, _)| kept[*place] = true),
                _ => kept.fill(true),
            }
        }
        kept
    }
}
