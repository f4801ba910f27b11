//! Dice that mean something else here than in the tools where their writer probably learned them.

use super::Lower;
use crate::{
    check::finding::{DiceFinding, Finding},
    dice::Keep,
    source::Span,
    syntax::{self, Expr, ExprKind, Infix, Link, Name},
};

impl Lower<'_, '_> {
    /// The error for an unknown name such as `dF` or `d20r1`.
    pub(super) fn foreign_dice(&self, name: &Name) -> Option<Finding> {
        let is_dice = name.text == "dF" || name.text.contains(|letter: char| letter.is_ascii_digit());
        let text = &self.checker.sources.file(name.span.file).text;
        syntax::foreign_dice(text, name.span).filter(|_| is_dice).map(|_| DiceFinding::Foreign.at(name.span))
    }

    /// Warns of `8d4kh4!`, whose dice explode before any is kept.
    pub(super) fn doubt_order_of_dice(&mut self, span: Span, keep: Keep) {
        if keep != Keep::All && self.source(span).ends_with('!') {
            self.checker.report.add(DiceFinding::ExplodesAfterKeeping.at(span));
        }
    }

    /// Warns of `successes(7d10!, 8..)`, in which no explosion changes the count.
    pub(super) fn doubt_exploded_successes(&mut self, dice: &Expr, faces: &Expr) {
        if let ExprKind::Dice { sides, explodes: true, keep: Keep::All, .. } = dice.ungrouped().kind
            && let ExprKind::Range(Some(low), None) = &faces.ungrouped().kind
            && matches!(low.kind, ExprKind::Int(low) if low <= sides)
        {
            self.checker.report.add(DiceFinding::CountsExplodedDice(sides).at(dice.ungrouped().span));
        }
    }

    /// The finding for `7d10 >= 8`, if that was probably to count the dice that show 8 or more. Inside `chance`, where
    /// it asks about their sum, the sum must leave next to no doubt about the answer.
    pub(super) fn meant_successes(&self, left: &Expr, link: &Link) -> Option<DiceFinding> {
        let ExprKind::Dice { count: Some(count), sides, keep: Keep::All, explodes } = &left.kind else { return None };
        let ExprKind::Int(target) = link.operand.kind else { return None };
        let faces = match link.operator {
            Infix::AtLeast => (Some(target), None),
            Infix::Greater => (Some(target.saturating_add(1)), None),
            Infix::AtMost => (None, Some(target)),
            Infix::Less => (None, Some(target - 1)),
            _ => return None,
        };
        let has_no_spaces = left.span.end == link.span.start;
        let is_likely = match (&count.kind, faces) {
            _ if !(1..=*sides).contains(&target) => false,
            (ExprKind::Int(..2), _) => false,
            _ if !self.in_chance => true,
            (ExprKind::Int(count), (Some(lowest), _)) => *count >= 4 - i64::from(has_no_spaces) && lowest > sides / 2,
            (ExprKind::Int(count), _) => target < *count,
            _ => false,
        };
        let again = explodes.then_some(*sides);
        is_likely.then_some(DiceFinding::MeantSuccesses { dice: left.span, faces, again, is_accepted: self.in_chance })
    }
}
