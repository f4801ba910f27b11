//! Actions, in words and as they are written.

use itertools::Itertools;
use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::{Reference, description, fact};
use crate::{
    program::{ActionId, ActionVersion, Owner, Program, Symbol},
    source::Span,
};

/// The actions that each kind and entry declares, replaces or amends.
pub(super) type ActionsByOwner = FxHashMap<Owner, Vec<ActionId>>;

pub(super) fn by_owner(program: &Program) -> ActionsByOwner {
    let owners = |id: ActionId| program[id].versions.iter().map(move |version| (version.owner, id)).unique();
    program.ids().flat_map(owners).into_group_map().into_iter().collect()
}

impl Reference<'_> {
    /// An action of the sheet or of a kind.
    pub(super) fn action(&self, id: ActionId) -> Markup {
        self.article(Symbol::Action(id), html! { dl { (fact("Does", self.versions(id, self.program[id].owner))) } })
    }

    /// The actions that a kind itself declares.
    pub(super) fn actions_declared_by(&self, owner: Owner) -> impl Iterator<Item = ActionId> {
        self.actions.get(&owner).into_iter().flatten().copied().filter(move |id| self.program[*id].owner == owner)
    }

    /// What an entry does for each action, or a kind for those of its parents, as lines of a list of facts.
    pub(super) fn own_actions(&self, owner: Owner) -> Markup {
        let has_article = |id: &ActionId| self.program[*id].owner == owner && matches!(owner, Owner::Kind(_));
        html! {
            @for &id in self.actions.get(&owner).into_iter().flatten().filter(|id| !has_article(id)) {
                @let action = &self.program[id];
                @let own = action.versions.iter().filter(|version| version.owner == owner);
                @let anchor = self.addresses.anchor(Symbol::Action(id)).filter(|_| action.owner == owner);
                (fact(&format!("Action: {}", action.about.label()), html! {
                    div id=[anchor] {
                        @for version in own { (description(&version.about)) }
                        (self.versions(id, owner))
                    }
                }))
            }
        }
    }

    /// A statement of several lines with the spaces before it, so that its first line stands like its last.
    fn with_its_indent(&self, span: Span) -> Span {
        let sources = &self.program.sources;
        let before = sources.text(Span { start: 0, end: span.start, ..span }).trim_end_matches([' ', '\t']);
        let is_block = before.ends_with('\n') && sources.text(span).contains('\n');
        if is_block { Span { start: before.len() as u32, ..span } } else { span }
    }

    /// What counts for a holder, and under that its own earlier versions.
    fn versions(&self, id: ActionId, holder: Owner) -> Markup {
        let all =
            self.program.versions_for(id, holder).into_iter().map(|position| &self.program[id].versions[position]);
        let shown = all.take_while_inclusive(|version| version.amends || version.owner != holder);
        let marked = |version: &ActionVersion| {
            let is_added = version.about.book != self.book_of(holder).max(self.program[id].about.book);
            html! {
                div.words { (self.action_in_words(id, version)) }
                div.formula.lines { (self.code(self.with_its_indent(version.span))) }
                @if is_added { (self.mark(version.about.book)) }
            }
        };
        html! {
            @for (position, version) in shown.enumerate() {
                @if position == 0 { (marked(version)) } @else { div.earlier { "before that: " (marked(version)) } }
            }
        }
    }
}
