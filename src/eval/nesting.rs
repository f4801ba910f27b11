//! Picks that hold themselves, as a bag does that lies in a bag inside it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Chosen, History, Step};
use crate::program::PickId;

/// How many circles are kept to be reported, and how many picks of each.
const MOST_TOLD: usize = 20;

/// Picks that hold each other in a circle. One of its copies is left out, so that the rest can be computed.
#[derive(Clone, Debug)]
pub(crate) struct HoldingCircle {
    /// The copy that was chosen last.
    pub closed_by: Chosen,
    /// The owner of the copy that is left out. It is taken if any of the circle is.
    pub last_owner: PickId,
    /// The picks between that copy and its owner.
    pub through: Vec<PickId>,
}

impl History {
    /// Ends each owned copy that closes a circle at a step. Later steps are still to be chosen.
    pub(super) fn break_circles(&mut self, step: Step) {
        // Starting from what the sheet holds keeps the way into a circle whole.
        let starts = self.chosen.iter().filter(|copy| copy.owner.is_none()).map(|copy| copy.canonical);
        let starts: Vec<_> = starts.chain(self.chosen.iter().filter_map(|copy| copy.owner)).collect();
        // Each pick that was reached, with its depth while it is on the path.
        let mut depths = FxHashMap::<PickId, Option<usize>>::default();
        for start in starts {
            // The owners on the path, each with how many of its copies have been followed.
            let mut path = Vec::new();
            depths.entry(start).or_insert_with(|| {
                path.push((start, 0));
                Some(0)
            });
            while let Some((owner, followed)) = path.last_mut() {
                let Some(&position) = self.by_owner.get(owner).and_then(|copies| copies.get(*followed)) else {
                    depths.insert(*owner, None);
                    path.pop();
                    continue;
                };
                *followed += 1;
                let copy = self.chosen[position];
                match depths.get(&copy.canonical) {
                    _ if !copy.is_held_at(step) => {}
                    None => {
                        depths.insert(copy.canonical, Some(path.len()));
                        path.push((copy.canonical, 0));
                    }
                    Some(Some(depth)) => {
                        self.note_circle(&path[*depth..]);
                        self.chosen[position].until = Some((step, None));
                    }
                    Some(None) => {}
                }
            }
        }
    }

    fn note_circle(&mut self, path: &[(PickId, usize)]) {
        let Some(&(last_owner, _)) = path.last().filter(|_| self.circles.len() < MOST_TOLD) else { return };
        let mut positions: Vec<_> = path.iter().map(|(owner, followed)| self.by_owner[owner][followed - 1]).collect();
        let latest = (0..positions.len()).max_by_key(|at| positions[*at]).unwrap_or_default();
        positions.rotate_left(latest);
        let through = positions[1..].iter().take(MOST_TOLD).map(|position| self.chosen[*position].pick).collect();
        self.circles.push(HoldingCircle { closed_by: self.chosen[positions[0]], last_owner, through });
    }

    /// Whether `outer` is `inner`, or holds it at any depth at a step.
    pub fn holds(&self, outer: PickId, inner: PickId, step: Step) -> bool {
        let (mut waiting, mut seen) = (vec![outer], FxHashSet::default());
        while let Some(pick) = waiting.pop() {
            if pick == inner {
                return true;
            }
            let copies = self.by_owner.get(&pick).into_iter().flatten().map(|position| &self.chosen[*position]);
            waiting.extend(
                copies
                    .filter(|copy| copy.is_held_at(step))
                    .map(|copy| copy.canonical)
                    .filter(|pick| seen.insert(*pick)),
            );
        }
        false
    }
}
