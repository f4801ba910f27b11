//! Sets of entries that the evaluator asks about as one, so that its work follows what a character has taken and not
//! the size of the book.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{DefinitionId, EffectId, EffectSourcesId, EntryId, KindId, Owner, Program, TermKind};

/// A set of entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Group {
    Entry(EntryId),
    /// The entries of a kind and of its child kinds.
    Kind(KindId),
    /// The entries that grant something, or own a choice.
    Granters,
    /// The entries that have effects on one value.
    EffectSources(EffectSourcesId),
}

/// The entries whose own effects aim at one value, or at one field of one entry.
#[derive(Debug, Default)]
pub(crate) struct EffectSources {
    /// Each of these entries with those effects, in declared order.
    pub effects: FxHashMap<EntryId, SmallVec<[EffectId; 2]>>,
    /// Whether a grant may take one of them.
    grantable: bool,
}

/// The effects on one definition, by where they come from.
#[derive(Debug, Default)]
pub(crate) struct EffectIndex {
    /// The effects of single entries, by the entry that they aim at. `None` holds those on a value of the sheet, and
    /// those whose target has to be computed.
    pub of_entries: FxHashMap<Option<EntryId>, EffectSourcesId>,
    /// The effects that kinds have.
    pub of_kinds: Vec<EffectId>,
}

impl Program {
    /// Fills in the [`EffectIndex`] of every definition, once all effects and grants are stored.
    pub(super) fn index_effects(&mut self) {
        for id in self.ids::<EffectId>() {
            let effect = &self[id];
            let definition = effect.definition;
            let Owner::Entry(source) = effect.clause.owner else {
                self[definition].extras_mut().effect_index.of_kinds.push(id);
                continue;
            };
            let aimed_at = effect.target.as_ref().and_then(|(target, _)| match target.kind {
                TermKind::This => Some(source),
                _ => target.constant_entry(),
            });
            let sources = self.effect_sources_of(definition, aimed_at);
            if !self[sources].effects.contains_key(&source) {
                self[source].effect_sources.push(sources);
            }
            self[sources].grantable |= self[source].grantable;
            self[sources].effects.entry(source).or_default().push(id);
        }
    }

    fn effect_sources_of(&mut self, definition: DefinitionId, aimed_at: Option<EntryId>) -> EffectSourcesId {
        let known = self[definition].extras_mut().effect_index.of_entries.get(&aimed_at).copied();
        known.unwrap_or_else(|| {
            let added = self.add(EffectSources::default());
            self[definition].extras_mut().effect_index.of_entries.insert(aimed_at, added);
            added
        })
    }

    /// Every group that an entry is in.
    pub fn groups_of(&self, id: EntryId) -> impl Iterator<Item = Group> {
        let entry = &self[id];
        let own = [Group::Entry(id)].into_iter().chain(entry.brings_picks().then_some(Group::Granters));
        own.chain(self.lineage(entry.kind).map(Group::Kind))
            .chain(entry.effect_sources.iter().copied().map(Group::EffectSources))
    }

    /// Whether an entry is in a group.
    pub fn is_in_group(&self, entry: EntryId, group: Group) -> bool {
        match group {
            Group::Entry(only) => entry == only,
            Group::Kind(kind) => self.descends(self[entry].kind, kind),
            Group::Granters => self[entry].brings_picks(),
            Group::EffectSources(sources) => self[sources].effects.contains_key(&entry),
        }
    }

    /// Whether a grant may take an entry of a group.
    pub fn is_grantable(&self, group: Group) -> bool {
        match group {
            Group::Entry(entry) => self[entry].grantable,
            Group::Kind(kind) => self[kind].grantable,
            Group::Granters => true,
            Group::EffectSources(sources) => self[sources].grantable,
        }
    }

    /// Whether `all(kind)` lists an entry.
    pub fn is_listed(&self, entry: EntryId, kind: KindId) -> bool {
        self[entry].removed.is_none() && self.descends(self[entry].kind, kind)
    }
}
