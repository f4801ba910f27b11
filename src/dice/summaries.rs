//! The states that a pool's features pass through while its dice are placed on faces, from the highest face down.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Feature, Features, cost};
use crate::limit::{Limit, Work};

/// Numbers the states. A state is the value of each feature so far, and then the three counters of [`Progress`].
pub(super) struct Summaries<'a> {
    features: &'a Features,
    /// The faces, falling.
    faces: &'a [i64],
    /// How many places the features read, from the highest die on.
    places: usize,
    /// The most dice on one face that have to be told apart.
    most_alike: i64,
    /// The cap of the longest run, or 0 if that is not asked for.
    longest_run: i64,
    states: IndexSet<Box<[i64]>, FxBuildHasher>,
    /// For each state, whether no further die can change a feature.
    settled: Vec<bool>,
    /// The state that is being made.
    draft: Vec<i64>,
}

/// What a state has to remember beside its features. All of it is 0 in a summary.
struct Progress<'a> {
    /// How many of the places that are read are still empty.
    empty_places: &'a mut i64,
    /// How many dice lie on the current face.
    alike: &'a mut i64,
    /// How many faces in a row have dice on them, down to the current one.
    run: &'a mut i64,
}

impl<'a> Summaries<'a> {
    /// The states, of which number 0 is that before any die is placed.
    pub fn new(features: &'a Features, faces: &'a [i64], work: &mut Work) -> Result<Self, Limit> {
        let last_place = |feature: &Feature| match feature {
            Feature::Places(places) => places.iter().map(|(place, _)| place + 1).max(),
            _ => None,
        };
        let places = features.0.keys().filter_map(last_place).max().unwrap_or(0);
        let [largest_set, longest_run] =
            [Feature::LargestSet, Feature::LongestRun].map(|feature| features.0.get(&feature).copied().unwrap_or(0));
        let draft = [vec![0; features.0.len()], vec![places as i64, 0, 0]].concat();
        let (states, settled, most_alike) = (IndexSet::default(), Vec::new(), largest_set.max(longest_run.min(1)));
        let mut summaries = Self { features, faces, places, most_alike, longest_run, states, settled, draft };
        summaries.number_of_draft(work).map(|_| summaries)
    }

    /// Whether the features depend on the order in which the faces are gone through.
    pub fn depend_on_order(&self) -> bool {
        self.features.0.keys().any(|feature| !matches!(feature, Feature::Total(_)))
    }

    pub fn is_settled(&self, state: u32) -> bool {
        self.settled[state as usize]
    }

    /// The values of the features in a state.
    pub fn values(&self, state: u32) -> &[i64] {
        &self.states[state as usize][..self.features.0.len()]
    }

    /// The state after so many more dice are placed on a face. With `is_last`, no others will be.
    pub fn after(
        &mut self,
        state: u32,
        face: usize,
        dice: usize,
        is_last: bool,
        work: &mut Work,
    ) -> Result<u32, Limit> {
        if dice == 0 && self.most_alike == 0 {
            return Ok(state);
        }
        self.draft.copy_from_slice(&self.states[state as usize]);
        let (values, progress) = split(&mut self.draft);
        let first_place = self.places - *progress.empty_places as usize;
        *progress.run += i64::from(dice > 0 && *progress.alike == 0);
        *progress.alike = (*progress.alike + dice as i64).min(self.most_alike);
        *progress.empty_places = (*progress.empty_places - dice as i64).max(0);
        let mut steps = 8;
        for (value, (feature, cap)) in values.iter_mut().zip(&self.features.0) {
            let changed = match feature {
                Feature::Total(worths) => *value + worths[face] * dice as i64,
                Feature::Places(places) => {
                    steps += places.len();
                    let filled = places.iter().filter(|(place, _)| (first_place..first_place + dice).contains(place));
                    *value + filled.map(|(_, factor)| factor * self.faces[face]).sum::<i64>()
                }
                Feature::LargestSet => (*progress.alike).max(*value),
                Feature::LongestRun => (*progress.run).max(*value),
            };
            *value = changed.min(*cap);
        }
        let may_go_on =
            *progress.alike > 0 && self.faces.get(face + 1).is_some_and(|next| next + 1 == self.faces[face]);
        if *progress.run >= self.longest_run || (is_last && !may_go_on) {
            *progress.run = 0;
        }
        if is_last {
            *progress.alike = 0;
        }
        work.spend((steps + values.len()) / 16)?;
        self.number_of_draft(work)
    }

    /// The state with the same features, and nothing else to remember.
    pub fn summary(&mut self, state: u32, work: &mut Work) -> Result<u32, Limit> {
        let (own, count) = (&self.states[state as usize], self.features.0.len());
        if own[count..] == [0; 3] {
            return Ok(state);
        }
        self.draft.copy_from_slice(own);
        self.draft[count..].fill(0);
        self.number_of_draft(work)
    }

    fn number_of_draft(&mut self, work: &mut Work) -> Result<u32, Limit> {
        if let Some(known) = self.states.get_index_of(&self.draft[..]) {
            return Ok(known as u32);
        }
        work.spend(cost::storing(1, self.draft.len()))?;
        let (values, progress) = split(&mut self.draft);
        let is_settled = |(value, (feature, cap)): (&i64, (&Feature, &i64))| match feature {
            Feature::Places(_) => *progress.empty_places == 0,
            _ => value == cap,
        };
        self.settled.push(values.iter().zip(&self.features.0).all(is_settled));
        Ok(self.states.insert_full(self.draft[..].into()).0 as u32)
    }
}

fn split(state: &mut [i64]) -> (&mut [i64], Progress<'_>) {
    let [values @ .., empty_places, alike, run] = state else { unreachable!("a state ends with its progress") };
    (values, Progress { empty_places, alike, run })
}
