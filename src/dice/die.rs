//! One die: its faces, and what is done when it shows some of them.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Distribution, Faces, chain, cost};
use crate::{limit::Work, number::MathError};

/// One die. It shows its total, however often it is thrown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Die {
    /// `d6`, or `d6!` if it explodes on its highest face.
    Numbered {
        sides: i64,
        explodes: bool,
    },
    /// A die with these faces, rising, which are not 1, 2, 3 and so on.
    Listed(Arc<[i64]>),
    Changed(Arc<ChangedDie>),
}

/// What is done with a die that shows one of certain faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Change {
    /// It is thrown once more, and that stands.
    Reroll,
    /// It is thrown again, and that is added.
    Explode,
}

/// A die that is thrown again on some faces.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct ChangedDie {
    pub die: Die,
    pub change: Change,
    /// They lie within the bounds of the die, which can show at least one of them.
    pub faces: Faces,
    bounds: (i64, i64),
}

impl Die {
    /// The die with these faces, of which there is at least one.
    pub fn listed(mut faces: Vec<i64>) -> Self {
        faces.sort_unstable();
        let sides = faces.len() as i64;
        if faces.iter().copied().eq(1..=sides) {
            Self::Numbered { sides, explodes: false }
        } else {
            Self::Listed(faces.into())
        }
    }

    /// The same die, thrown again on these faces. One that explodes already then explodes on these too.
    pub fn changed(&self, change: Change, faces: &Faces, work: &mut Work) -> Result<Self, MathError> {
        work.spend(8 + faces.size() + self.size())?;
        if change == Change::Explode
            && let Some((die, Change::Explode, earlier)) = self.last_change()
        {
            return die.changed(change, &faces.with(&earlier), work);
        }
        let (shown, faces) = (self.shown(work)?, faces.within(&Faces::new([self.bounds()])));
        let Some(thrown_again) = shown.within(&faces).bounds() else { return Ok(self.clone()) };
        let bounds = match (change, self) {
            (Change::Reroll, _) => self.bounds(),
            (Change::Explode, &Self::Numbered { sides, .. }) if thrown_again.0 == sides => {
                return Ok(Self::Numbered { sides, explodes: true });
            }
            (Change::Explode, _) => chain::bounds(shown.without(&faces).bounds(), Some(thrown_again))?,
        };
        Ok(Self::Changed(Arc::new(ChangedDie { die: self.clone(), change, faces, bounds })))
    }

    /// The die as it was before its last change, with that change and its faces.
    fn last_change(&self) -> Option<(Self, Change, Faces)> {
        match self {
            &Self::Numbered { sides, explodes: true } => {
                Some((Self::Numbered { sides, explodes: false }, Change::Explode, Faces::of([sides])))
            }
            Self::Changed(changed) => Some((changed.die.clone(), changed.change, changed.faces.clone())),
            _ => None,
        }
    }

    /// How many sides it has.
    pub fn sides(&self) -> i64 {
        match self {
            Self::Numbered { sides, .. } => *sides,
            Self::Listed(faces) => faces.len() as i64,
            Self::Changed(changed) => changed.die.sides(),
        }
    }

    /// The most times that it is thrown.
    pub fn throws(&self) -> u32 {
        match self {
            Self::Numbered { explodes: true, .. } => chain::LONGEST,
            Self::Numbered { .. } | Self::Listed(_) => 1,
            Self::Changed(changed) if changed.change == Change::Reroll => 2 * changed.die.throws(),
            Self::Changed(changed) => chain::LONGEST * changed.die.throws(),
        }
    }

    /// The lowest and the highest total.
    pub fn bounds(&self) -> (i64, i64) {
        match self {
            Self::Numbered { sides, .. } => {
                let highest = sides * i64::from(self.throws());
                // A die with one side explodes every time.
                (if *sides == 1 { highest } else { 1 }, highest)
            }
            Self::Listed(faces) => (faces[0], faces[faces.len() - 1]),
            Self::Changed(changed) => changed.bounds,
        }
    }

    /// The steps of work that one operation on it counts as.
    pub fn size(&self) -> usize {
        match self {
            Self::Numbered { .. } => 1,
            Self::Listed(faces) => 1 + faces.len() / 2,
            Self::Changed(changed) => changed.die.size() + changed.faces.size(),
        }
    }

    /// The totals that it can show.
    pub fn shown(&self, work: &mut Work) -> Result<Faces, MathError> {
        match self {
            &Self::Numbered { sides, explodes } => {
                let stops =
                    (0..i64::from(self.throws())).map(|earlier| (earlier * sides + 1, (earlier + 1) * sides - 1));
                let highest = self.bounds().1;
                work.spend(if explodes { 8 } else { 1 })?;
                Ok(Faces::new(stops.chain([(highest, highest)])))
            }
            Self::Changed(changed) if changed.change == Change::Reroll => changed.die.shown(work),
            _ => Ok(Faces::of(self.distribution(work)?.outcomes())),
        }
    }

    /// The distribution of its total, out of `sides ^ throws` ways.
    pub fn distribution(&self, work: &mut Work) -> Result<Distribution, MathError> {
        match self {
            Self::Numbered { .. } => super::Pool::of_one(self.clone()).distribution(work),
            Self::Listed(faces) => {
                work.spend(cost::storing(faces.len(), 1))?;
                let ways = faces.iter().dedup_with_count().map(|(times, face)| (*face, times.into())).collect();
                Ok(Distribution { ways, total: faces.len().into() })
            }
            Self::Changed(changed) => changed.distribution(work),
        }
    }
}

impl ChangedDie {
    fn distribution(&self, work: &mut Work) -> Result<Distribution, MathError> {
        let mut once = self.die.distribution(work)?;
        if self.change == Change::Explode {
            return chain::distribution(&once, |face| (face, self.faces.contains(face)), work);
        }
        let total = once.joint_total(&once)?;
        work.spend(cost::multiplying(once.ways.len(), once.words(), once.words()))?;
        work.spend(cost::storing(once.ways.len(), once.words()))?;
        let rerolled: BigUint = once.ways.iter().filter(|(face, _)| self.faces.contains(*face)).map(|it| &it.1).sum();
        let at_first_or_later = &once.total + &rerolled;
        for (face, ways) in &mut once.ways {
            *ways *= if self.faces.contains(*face) { &rerolled } else { &at_first_or_later };
        }
        Ok(Distribution { total, ..once })
    }
}
