//! A `per_level`, level by level.

use super::{Explainer, Explanation};
use crate::{
    eval::{Frame, Outcome, Provenance, Trace, WorldId},
    program::{Closure, Datum, Role, TermKind, Type},
    source::Span,
    words::one_line,
};

impl Explainer<'_, '_> {
    /// The node of a `per_level`, with one input for each of these worlds.
    pub(super) fn levels(
        &mut self,
        trace: &Trace,
        closure: &Closure,
        frame: Frame,
        locals: &[Datum],
        worlds: &[WorldId],
        depth: usize,
    ) -> Explanation {
        let mut node = self.leaf("Level by level".into(), &trace.outcome, &Type::Nothing);
        node.formula = Some(one_line(self.evaluator.sources.text(closure.body.span)));
        for &world in worlds {
            let (span, frame) = (closure.body.span, Frame { world, ..frame });
            let (outcome, traces) =
                self.evaluator.traced(world, span, |evaluator| evaluator.run(&closure.body, frame, locals));
            let level = self.level_node(span, &outcome, &traces, world, depth.saturating_sub(1));
            node.inputs.push(Explanation { label: format!("Level {}", self.evaluator.step_of(world)), ..level });
        }
        self.locate(&mut node, trace.span, None);
        node
    }

    /// The node of one level of a `per_level`. Where its value only passes another on, that other one says more.
    fn level_node(
        &mut self,
        span: Span,
        outcome: &Outcome,
        traces: &[Trace],
        world: WorldId,
        depth: usize,
    ) -> Explanation {
        if let [Trace { provenance: Some(Provenance::Value { definition, pick, .. }), span: read, .. }] = traces
            && *read == span
            && self.evaluator.program[*definition].effects().is_empty()
            && let (Role::Value, Some((_, formula))) = (
                &self.evaluator.program[*definition].role,
                self.evaluator.program.formula_for(*definition, self.evaluator.holder_of(*pick)),
            )
            && let Some(body) =
                self.evaluator.program[formula].body.get().filter(|body| matches!(body.term.kind, TermKind::Read(_)))
            && super::house_rules::of_formula(self.evaluator, *definition, formula, *pick).is_none()
        {
            let (span, frame) = (body.term.span, Frame::of_sheet(world));
            let (_, traces) =
                self.evaluator.traced(world, span, |evaluator| evaluator.run_formula(formula, frame, &[]));
            return self.formula_node(span, outcome, &Type::Nothing, &traces, world, depth);
        }
        self.formula_node(span, outcome, &Type::Nothing, traces, world, depth)
    }
}
