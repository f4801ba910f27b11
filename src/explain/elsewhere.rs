//! Follows a formula into another character's sheet.

use rustc_hash::FxHashSet;

use super::{Depth, Explainer, Explanation};
use crate::{
    eval::{Elsewhere, Evaluator, Trace, WorldId},
    source::Place,
};

impl Explainer<'_, '_> {
    /// The node for a read of another sheet. Its label says whose that is.
    pub(super) fn follow_elsewhere(&mut self, elsewhere: &Elsewhere, depth: usize) -> Option<Explanation> {
        let (whose, back) = (self.evaluator.label_of_world(elsewhere.world), self.evaluator.enter(elsewhere.world));
        let is_private = self.evaluator.are_others_private();
        let node = self.follow(&elsewhere.trace, elsewhere.world, if is_private { 0 } else { depth });
        self.evaluator.enter(back);
        let bare = |Explanation { label, value, .. }| Explanation { label, value, ..Explanation::default() };
        let node = if is_private { node.map(bare) } else { node };
        node.map(|node| Explanation { label: format!("{whose}: {}", node.label), ..node })
    }
}

/// Where the formulas and the counted effects stand that a read leads to, on whichever sheets.
pub(crate) fn places_behind(evaluator: &mut Evaluator, trace: &Trace, reader: WorldId) -> Vec<Place> {
    let mut explainer = Explainer { evaluator, expanded: FxHashSet::default() };
    let (mut places, mut waiting) = (Vec::new(), Vec::from_iter(explainer.follow(trace, reader, Depth::All.levels())));
    while let Some(node) = waiting.pop() {
        places.extend(node.place);
        waiting.extend(node.inputs);
        for effect in node.effects.into_iter().filter(|effect| effect.applied) {
            places.push(effect.place);
            waiting.extend(effect.inputs);
        }
    }
    places
}
