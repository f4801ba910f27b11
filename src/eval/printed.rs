//! Values as a book prints them: for no character, with the effects that hold for everybody.

use super::{
    Evaluator, Holding, Outcome, Step, World, WorldId,
    held::Held,
    ledger::{LedgerLine, Status},
};
use crate::program::{DefinitionId, EffectId, EntryId, KindId, Operation, Owner, PickId, Role, TermKind};

/// What the reader of a book supposes. Whatever else a character gives has no value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Supposition {
    /// The one entry whose copies are known.
    pub copies: Option<(EntryId, i64)>,
    pub level: Option<Step>,
    /// A kind of which that entry is taken at each level, and nothing else.
    pub only_one_of: Option<KindId>,
    /// Whether a value of the sheet that only single entries change counts as it is without them.
    pub before_bonuses: bool,
}

impl Supposition {
    #[cfg_attr(not(feature = "pages"), allow(dead_code))]
    pub const BEFORE_BONUSES: Self = Self { copies: None, level: None, only_one_of: None, before_bonuses: true };
}

impl Evaluator<'_> {
    /// The world of a reader who supposes this.
    pub fn as_printed(&mut self, supposition: Supposition) -> WorldId {
        self.intern_world(World::Printed(supposition))
    }

    /// What is supposed, if values are as a book prints them in this world.
    #[inline]
    pub(super) fn supposition(&self, world: WorldId) -> Option<Supposition> {
        if self.step_of(world) != 0 {
            return None;
        }
        if let World::Printed(supposition) = self.world(world) { Some(*supposition) } else { None }
    }

    /// Whether a book can print a value of the sheet in this world.
    pub(super) fn can_print(&self, world: WorldId, id: DefinitionId) -> bool {
        let (program, Some(supposition)) = (self.program, self.supposition(world)) else { return false };
        let is_known = |effect: &EffectId| match program[*effect].clause.owner {
            _ if program[*effect].clause.removed.get().is_some() => true,
            Owner::Entry(entry) => supposition.before_bonuses || program[entry].kind == program.built_in.rule,
            _ => false,
        };
        match program[id].role {
            Role::Level => supposition.level.is_some(),
            Role::Value => program[id].effects().iter().all(is_known),
            _ => false,
        }
    }

    /// The taken picks of an entry or a kind, if they follow from what is supposed.
    pub(super) fn supposed_held(&self, world: WorldId, owner: Owner) -> Option<Held> {
        let supposition = self.supposition(world)?;
        let ((entry, copies), kind) = supposition.copies.zip(supposition.only_one_of)?;
        let is_held = copies > 0 && self.program.reaches(owner, Owner::Entry(entry));
        let holdings = Vec::from_iter(is_held.then(|| holding(entry, entry.into(), copies)));
        self.program.reaches(Owner::Kind(kind), owner).then(|| holdings.into())
    }

    /// The same supposition at an earlier level.
    pub(super) fn supposed_earlier(&mut self, supposition: Supposition, level: Step) -> WorldId {
        let copies = supposition.only_one_of.and(supposition.copies).map(|(entry, _)| (entry, level.into()));
        self.as_printed(Supposition { copies, level: Some(level), ..supposition })
    }

    /// A value with the effects of every `rule`, and a field also with those of its own entry. An effect on a field
    /// that needs a character is left out.
    pub(super) fn printed_value(
        &mut self,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        base: bool,
        lines: &mut Vec<LedgerLine>,
    ) -> Outcome {
        self.gather_printed(world, id, pick, Operation::Replace..=Operation::Replace, lines)?;
        let start = match self.replacement(id, lines)? {
            Some(replacement) => replacement,
            None => self.start(world, id, pick).1?,
        };
        let last = if base { Operation::RaiseBase } else { Operation::Cap };
        self.gather_printed(world, id, pick, Operation::RaiseBase..=last, lines)?;
        self.apply_stages(world, id, start, lines)
    }

    /// The effects that count in an entry's printed field.
    #[cfg_attr(not(feature = "pages"), allow(dead_code))]
    pub fn printed_effects(&mut self, world: WorldId, id: DefinitionId, entry: EntryId) -> Vec<EffectId> {
        let (mut lines, span) = (Vec::new(), self.program[id].about.span);
        let (value, _) = self.ask(world, span, |this| {
            let pick = this.concrete(entry.into())?;
            this.printed_value(world, id, Some(pick), false, &mut lines)
        });
        lines.iter().filter(|line| value.is_ok() && line.status == Status::Applied).map(|line| line.effect).collect()
    }

    fn gather_printed(
        &mut self,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        stages: std::ops::RangeInclusive<Operation>,
        lines: &mut Vec<LedgerLine>,
    ) -> Outcome<()> {
        let program = self.program;
        for &effect_id in program[id].effects().iter().filter(|it| stages.contains(&program[**it].operation)) {
            let (effect, listed) = (&program[effect_id], lines.len());
            let aims_at_itself =
                effect.target.as_ref().is_some_and(|(target, _)| matches!(target.kind, TermKind::This));
            let source = match (effect.clause.owner, pick.map(|pick| (self.entry_of(pick), pick))) {
                _ if effect.clause.removed.get().is_some() => continue,
                (owner, Some((entry, pick))) if aims_at_itself && program.reaches(owner, Owner::Entry(entry)) => {
                    holding(entry, pick, 1)
                }
                (Owner::Entry(rule), _)
                    if program[rule].kind == program.built_in.rule && program[rule].removed.is_none() =>
                {
                    holding(rule, rule.into(), 1)
                }
                _ => continue,
            };
            match self.gather_one(world, effect_id, &source, pick, lines)? {
                Err(fault) if pick.is_none() || fault.out_of_work().is_some() => return Err(fault),
                Err(_) => lines.truncate(listed),
                Ok(()) => {}
            }
        }
        Ok(())
    }
}

fn holding(entry: EntryId, pick: PickId, copies: i64) -> Holding {
    Holding { entry, pick, canonical: pick, copies }
}
