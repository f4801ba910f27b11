//! What is granted, or taken by the choices that picks own. Both are found in the same rounds.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{
    Evaluator, Fault, Frame, Holding, NOW, Outcome, Situation, Style, WorldId,
    changes::HistoryPart,
    graph::{Answer, Key, Question},
    held::Held,
};
use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    program::{Datum, EntryId, GrantId, Group, PickId},
    source::Span,
};

/// What one round grants, or what is granted in the end.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Grants {
    /// The granted copies that count and the owned ones, in declared order.
    totals: Vec<Holding>,
    /// Each grant that takes a pick.
    pub granted_copies: Vec<GrantedCopy>,
    /// The grants that could not be worked out.
    pub faults: Vec<(Span, Fault)>,
}

/// One pick's grant of one copy of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GrantedCopy {
    pub grant: GrantId,
    /// The granting pick, in its canonical form.
    pub giver: PickId,
    pub pick: PickId,
    pub canonical: PickId,
}

impl Grants {
    /// The granted copies that count and the owned ones, in declared order.
    pub(super) fn all(&self) -> &[Holding] {
        &self.totals
    }

    /// The limit at which the search for grants ended, if it did. Nothing is then known of what is granted.
    pub(super) fn limit(&self) -> Option<&Fault> {
        let mut faults = self.faults.iter().map(|(_, fault)| fault);
        faults.find(|fault| fault.problem().is_some_and(|problem| problem.code == Code::Limit))
    }

    /// Those of one entry.
    pub(super) fn of_entry(&self, entry: EntryId) -> &[Holding] {
        let from_there = &self.totals[self.totals.partition_point(|holding| holding.entry < entry)..];
        &from_there[..from_there.partition_point(|holding| holding.entry == entry)]
    }
}

impl Evaluator<'_> {
    /// What is granted in a world: nothing in the first round, and else what the round before or the last one found.
    pub fn granted(&mut self, world: WorldId, span: Span) -> Outcome<Option<Arc<Grants>>> {
        match self.graph.worlds.summary(world).previous_round {
            Some(previous) => self.read_grants(Key(previous, Question::Round), span).map(Some),
            None if self.program.grants.is_empty() && !self.program.has_owned_choices => Ok(None),
            None if self.situation(world).round.is_some() => Ok(None),
            None => self.read_grants(Key(world, Question::Granted), span).map(Some),
        }
    }

    fn round(&mut self, world: WorldId, round: usize, span: Span) -> Outcome<Arc<Grants>> {
        let world = self.in_situation(Situation { round: Some(round), ..self.situation(world).clone() });
        self.read_grants(Key(world, Question::Round), span)
    }

    fn read_grants(&mut self, key: Key, span: Span) -> Outcome<Arc<Grants>> {
        if let Answer::Grants(grants) = self.read(key, span)? { Ok(grants) } else { Err(Fault::Broken) }
    }

    /// Runs rounds until nothing changes. If they never settle, only what all of them agree on is granted.
    pub(super) fn compute_granted(&mut self, world: WorldId, span: Span) -> Outcome<Arc<Grants>> {
        let mut rounds = vec![Arc::new(Grants::default())];
        loop {
            let next = self.round(world, rounds.len() - 1, span)?;
            if next.limit().is_some() {
                // The round was cut short, so it says nothing about whether the grants settle.
                return Ok(Arc::new(Grants { faults: next.faults.clone(), ..(*rounds[rounds.len() - 1]).clone() }));
            }
            let repeats = rounds.iter().rposition(|earlier| earlier.totals == next.totals);
            let unsettled = match repeats {
                Some(position) if position + 1 == rounds.len() => return Ok(next),
                Some(position) => &rounds[position..],
                None if Limit::Rounds.check(rounds.len() + 1).is_err() => &rounds[1..],
                None => {
                    rounds.push(next);
                    continue;
                }
            };
            let mut agreed = (*unsettled[0]).clone();
            for round in unsettled {
                let totals: FxHashSet<_> = round.totals.iter().collect();
                agreed.totals.retain(|total| totals.contains(total));
            }
            let steady: FxHashSet<_> = agreed.totals.iter().map(|holding| holding.canonical).collect();
            let wavering = unsettled
                .iter()
                .flat_map(|round| &round.granted_copies)
                .filter(|granted_copy| !steady.contains(&granted_copy.canonical));
            let problem = self.unsettled(
                wavering
                    .unique_by(|granted_copy| granted_copy.grant)
                    .sorted_by_key(|granted_copy| granted_copy.grant)
                    .collect(),
                repeats.is_some(),
                span,
            );
            agreed.granted_copies.retain(|granted_copy| steady.contains(&granted_copy.canonical));
            agreed.faults = vec![(problem.span, Fault::Error(Arc::new(problem)))];
            return Ok(Arc::new(agreed));
        }
    }

    fn unsettled(&mut self, wavering: Vec<&GrantedCopy>, goes_round: bool, span: Span) -> Problem {
        let span = wavering.first().map_or(span, |granted_copy| self.program[granted_copy.grant].clause.span);
        let problem = match goes_round {
            true => Problem::error(Code::Loop, span, "These grants never settle")
                .help("Taking a pick undoes the condition that grants it. Let the condition read something else."),
            false if wavering.is_empty() => {
                Problem::error(Code::Limit, span, format!("Picks hold each other past the limit of {}", Limit::Rounds))
            }
            false => {
                Problem::error(Code::Limit, span, format!("These grants go on past the limit of {}", Limit::Rounds))
            }
        };
        wavering.into_iter().take(8).fold(problem, |problem, granted_copy| {
            let [giver, pick] =
                [granted_copy.giver, granted_copy.pick].map(|pick| self.brief(&Datum::Pick(pick), Style::InText));
            problem.related(self.program[granted_copy.grant].clause.span, format!("{giver} grants {pick}"))
        })
    }

    pub(super) fn compute_round(&mut self, world: WorldId, span: Span) -> Outcome<Grants> {
        let (mut grants, mut owned) = (Grants::default(), Vec::new());
        let roots = self.ungranted(world, Group::Granters, span)?.iter().map(|holding| holding.canonical).collect();
        for holding in self.held_in(world, Group::Granters, span)?.iter() {
            if !self.program[holding.entry].choices.is_empty()
                && let Some(world) = self.acting_world(world, holding, span)?
            {
                owned.push((holding.canonical, self.owned_by(world, holding.canonical, span)?));
            }
            for &grant in &self.program[holding.entry].grants {
                let (place, given) = (self.program[grant].clause.span, grants.granted_copies.len());
                if let Err(fault) = self.give(world, grant, holding, &mut grants.granted_copies) {
                    let past_limit = fault.problem().is_some_and(|problem| problem.code == Code::Limit);
                    grants.granted_copies.truncate(given);
                    grants.faults.push((place, fault));
                    if past_limit {
                        return self.total(world, grants, &owned, roots, span);
                    }
                }
            }
        }
        self.total(world, grants, &owned, roots, span)
    }

    fn give(
        &mut self,
        world: WorldId,
        id: GrantId,
        giver: &Holding,
        granted_copies: &mut Vec<GrantedCopy>,
    ) -> Outcome<()> {
        let (grant, span) = (&self.program[id], self.program[id].clause.span);
        let Some(world) = self.acting_world(world, giver, span)? else { return Ok(()) };
        let frame = Frame { this: Some(giver.pick), base: self.locals.len(), ..Frame::of_sheet(world) };
        self.generate(&grant.clause.generators, frame, None, &mut |this| {
            if grant.when.as_ref().map_or(Ok(true), |when| this.truth(when, frame))? {
                for term in &grant.picks {
                    let picks = this.term(term, frame)?;
                    this.demand_own(&picks, term.span)?;
                    for pick in picks.items().iter().filter_map(Datum::pick) {
                        Limit::Picks.check(granted_copies.len() + 1).map_err(|limit| Fault::math(limit, span))?;
                        this.spend(2, span)?;
                        if this.program[this.entry_of(pick)].removed.is_none() {
                            granted_copies.push(GrantedCopy {
                                grant: id,
                                giver: giver.canonical,
                                pick: this.concrete(pick)?,
                                canonical: this.canonical(pick)?,
                            });
                        }
                    }
                }
            }
            Ok(())
        })
    }

    /// The world in which a taken pick's effects and grants are worked out, if they apply at all.
    pub(super) fn acting_world(&mut self, world: WorldId, holding: &Holding, span: Span) -> Outcome<Option<WorldId>> {
        let held_back = self.situation(world).trial.held_back;
        let Some((_, chosen_at)) = held_back.filter(|(pick, _)| *pick == holding.canonical) else {
            return Ok(Some(world));
        };
        if chosen_at == NOW {
            self.consult(HistoryPart::Level);
        }
        let Some(before) = self.history.step_before(chosen_at) else { return Ok(None) };
        let before = self.at_step(before);
        Ok((self.copies(before, holding.pick, span)? > 0).then_some(before))
    }

    /// Drops the granted and the `owned` copies that no chain leads to from the `roots`, and adds up the rest: all that
    /// are owned, and the granted ones as far as `max_copies` allows.
    fn total(
        &mut self,
        world: WorldId,
        mut grants: Grants,
        owned: &[(PickId, Held)],
        mut roots: Vec<PickId>,
        span: Span,
    ) -> Outcome<Grants> {
        let mut given_by = FxHashMap::<PickId, Vec<PickId>>::default();
        grants
            .granted_copies
            .iter()
            .for_each(|granted_copy| given_by.entry(granted_copy.giver).or_default().push(granted_copy.canonical));
        for (owner, held) in owned {
            given_by.entry(*owner).or_default().extend(held.iter().map(|holding| holding.canonical));
        }
        while let Some(giver) = roots.pop() {
            roots.extend(given_by.remove(&giver).unwrap_or_default());
        }
        grants.granted_copies.retain(|granted_copy| !given_by.contains_key(&granted_copy.giver));
        let mut counted = IndexMap::<PickId, Holding, FxBuildHasher>::default();
        for holding in owned.iter().filter(|(owner, _)| !given_by.contains_key(owner)).flat_map(|(_, held)| held.iter())
        {
            counted.entry(holding.canonical).or_insert(Holding { copies: 0, ..*holding }).copies += holding.copies;
        }
        self.spend(counted.len(), span)?;
        let mut totals = IndexMap::<PickId, (Holding, Span), FxBuildHasher>::default();
        for &GrantedCopy { pick, canonical, grant, .. } in &grants.granted_copies {
            let entry = self.entry_of(pick);
            totals
                .entry(canonical)
                .or_insert((Holding { entry, pick, canonical, copies: 0 }, self.program[grant].clause.span))
                .0
                .copies += 1;
        }
        let (mut entries_read, mut chosen) = (FxHashSet::default(), FxHashMap::default());
        for (mut holding, place) in totals.into_values() {
            if entries_read.insert(holding.entry) {
                let ungranted = self.ungranted(world, Group::Entry(holding.entry), span)?;
                chosen.extend(ungranted.iter().map(|own| (own.canonical, own.copies)));
            }
            let own = chosen.get(&holding.canonical).unwrap_or(&0)
                + counted.get(&holding.canonical).map_or(0, |owned| owned.copies);
            match self.value(world, self.program.built_in.max_copies, Some(holding.pick), place) {
                Ok(Datum::Int(most)) => holding.copies = holding.copies.min(most.saturating_sub(own)),
                Ok(_) => {}
                Err(fault) => {
                    grants.faults.push((place, fault));
                    continue;
                }
            }
            if holding.copies > 0 {
                counted.entry(holding.canonical).or_insert(Holding { copies: 0, ..holding }).copies += holding.copies;
            }
        }
        grants.totals = counted.into_values().collect();
        grants.totals.sort_by_key(|holding| holding.entry);
        Ok(grants)
    }
}
