//! Lets a character that was loaded again, from an edited text, go on with the answers of the one before.

use super::{Answer, Graph, trials::MOST_KEPT};
use crate::{limit::Limit, source::Span};

impl Graph {
    /// Whether all that it has ever computed is so little that a graph without its answers would meet no limit of work
    /// either, and that it holds few answers which nobody needs any more.
    pub fn is_light(&self) -> bool {
        self.nodes.len() <= MOST_KEPT && Limit::CharacterWork.check(self.work_ever_done.saturating_mul(4)).is_ok()
    }

    /// Leaves nothing that points into a text which is gone. Errors are found again, and what was read there counts as
    /// read at `instead`.
    pub fn forget_places(&mut self, is_gone: impl Fn(Span) -> bool, instead: Span) {
        for node in &mut self.nodes {
            let has_an_error = match &node.answer {
                Ok(Answer::Grants(grants)) => grants.faults.iter().any(|(_, fault)| fault.problem().is_some()),
                Ok(_) => false,
                Err(fault) => fault.problem().is_some(),
            };
            if has_an_error {
                node.verified = 0;
            }
        }
        let of_checks = self.passed.values_mut().flat_map(|(dependencies, _)| &mut dependencies.reads);
        let reads = self.nodes.iter_mut().flat_map(|node| &mut node.reads).chain(of_checks);
        reads.filter(|(_, span)| is_gone(*span)).for_each(|(_, span)| *span = instead);
    }
}
