//! `successes(7d10, 8.., again = [10])`: how many dice show one of some faces.

use std::sync::Arc;

use super::{Dice, Distribution, Faces, Handful, Part, chain, handful::Member};
use crate::{
    limit::Work,
    number::{MathError, Number},
};

/// The number of a handful's dice that show one of `faces`. A die that shows one of `again` adds another like it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Successes {
    pub handful: Handful,
    pub faces: Faces,
    pub again: Faces,
    pub bounds: (i64, i64),
}

impl Handful {
    /// The roll that counts the dice which show one of `faces`.
    pub fn successes(&self, faces: Faces, again: Faces, work: &mut Work) -> Result<Dice, MathError> {
        if self.count() == 0 {
            return Ok(Dice::constant(0));
        }
        Dice::of(Part::Successes(Arc::new(Successes::new(self.clone(), faces, again, work)?)))
    }
}

impl Successes {
    fn new(handful: Handful, faces: Faces, again: Faces, work: &mut Work) -> Result<Self, MathError> {
        let added_by = |shown: Faces| {
            shown.bounds()?;
            let (may_fail, may_succeed) = (shown.without(&faces).bounds(), shown.within(&faces).bounds());
            Some((i64::from(may_fail.is_none()), i64::from(may_succeed.is_some())))
        };
        let mut bounds = (0, 0);
        for (member, count) in handful.members() {
            let shown = member.shown(work)?;
            work.spend(16 + 4 * (shown.size() + faces.size() + again.size()))?;
            let (least, most) = chain::bounds(added_by(shown.without(&again)), added_by(shown.within(&again)))?;
            bounds = (bounds.0 + least * count as i64, bounds.1 + most * count as i64);
        }
        Ok(Self { handful, faces, again, bounds })
    }

    /// The same count of other dice.
    pub fn of_other(&self, handful: Handful, work: &mut Work) -> Result<Self, MathError> {
        Self::new(handful, self.faces.clone(), self.again.clone(), work)
    }

    pub fn distribution(&self, work: &mut Work) -> Result<Distribution, MathError> {
        let mut sum: Option<Distribution> = None;
        for (member, count) in self.handful.different_members() {
            let own = self.of_one_die(member, work)?.repeated(count, work)?;
            sum = Some(if let Some(sum) = sum { sum.add(&own, work)? } else { own });
        }
        Ok(sum.unwrap_or_else(|| Distribution::certain(0)))
    }

    pub fn mean(&self, work: &mut Work) -> Result<Number, MathError> {
        self.handful.different_members().into_iter().try_fold(Number::from(0), |sum, (member, count)| {
            let own = self.of_one_die(member, work)?.mean(work)?;
            work.spend(2 * own.weight() + sum.weight())?;
            sum.add(&own.multiply(&(count as i64).into())?)
        })
    }

    /// The successes of one die and of those that it adds.
    fn of_one_die(&self, member: Member, work: &mut Work) -> Result<Distribution, MathError> {
        let throw = |face| (self.faces.contains(face).into(), self.again.contains(face));
        chain::distribution(&member.distribution(work)?, throw, work)?.in_fewest_ways(work)
    }
}
