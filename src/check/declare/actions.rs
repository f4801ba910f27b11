//! Actions: declared, replaced by a child kind or an entry, and amended.

use itertools::Itertools;
use smol_str::SmolStr;

use super::{Declarer, relabel};
use crate::{
    check::{
        finding::{ActionFinding, HowToAmend, Sought},
        pending::PendingAction,
        resolve::declared_twice,
    },
    program::{Action, ActionId, ActionVersion, EntryId, Owner, Symbol, Type},
    syntax::{ActionDecl, Statement},
};

impl<'a> Declarer<'a> {
    /// Declares an action or, in a kind or an entry that has one of its name, gives that another version. `amends` says
    /// that the statement stands in an amendment of its owner.
    pub(super) fn declare_action<T>(&mut self, owner: Owner, amends: bool, at: &Statement<T>, written: &'a ActionDecl) {
        let name = &written.name;
        if owner != Owner::Sheet
            && let Some(action) = self.resolver().find_action(owner, name)
        {
            return self.add_version(action, owner, amends, at, written);
        }
        let earlier = self.program.actions_named(owner, &name.text).into_iter().map(|(_, id)| Symbol::Action(id));
        if !self.is_free(name, earlier.collect(), HowToAmend::Action) {
            return;
        }
        let mut parameters = Vec::new();
        let mut places = rustc_hash::FxHashMap::default();
        for parameter in &written.parameters {
            if let Some(first) = places.insert(&parameter.name.text, parameter.name.span) {
                self.report.add(declared_twice(&parameter.name, first));
            }
            let ty = self.resolver().annotation(&parameter.annotation);
            parameters.push((self.about(&parameter.name, parameter.label.as_ref(), &None), ty));
        }
        let about = self.about(name, written.label.as_ref(), &at.doc);
        let action = self.program.add(Action { about, owner, parameters, versions: Vec::new() });
        self.program.names.actions.entry(owner).or_default().declare(&name.text, self.book, action);
        self.add_version(action, owner, false, at, written);
    }

    /// Declares an `amend action`.
    pub(super) fn amend_action<T>(&mut self, owner: Owner, at: &Statement<T>, written: &'a ActionDecl) {
        match self.resolver().find_action(owner, &written.name) {
            Some(action) => self.add_version(action, owner, true, at, written),
            None => self.resolver().unknown_action(&[owner], &written.name, Sought::AmendedAction),
        }
    }

    fn add_version<T>(
        &mut self,
        action: ActionId,
        owner: Owner,
        amends: bool,
        at: &Statement<T>,
        written: &'a ActionDecl,
    ) {
        let (name, versions) = (&written.name, &self.program[action].versions);
        let version = versions.len();
        if let Some(first) = versions.iter().find(|other| !amends && !other.amends && other.owner == owner) {
            return self.report.add(declared_twice(name, first.about.span));
        }
        if version > 0 && !self.keeps_parameters(action, written) {
            return self.report.add(ActionFinding::ChangesParameters(action).at(name.span));
        }
        if amends && self.program[action].owner == owner {
            relabel(&mut self.program[action].about, written.label.as_ref(), &at.doc);
        }
        let parameters = written.parameters.iter();
        let parameters = parameters.map(|it| (it.label.as_ref().map(|label| label.text.clone()), it.default.is_some()));
        let (about, parameters) = (self.about(name, written.label.as_ref(), &at.doc), parameters.collect());
        let body = Default::default();
        self.program[action].versions.push(ActionVersion { about, owner, amends, span: at.span, parameters, body });
        self.pending.actions.push(PendingAction { action, version, written });
    }

    fn keeps_parameters(&mut self, action: ActionId, written: &ActionDecl) -> bool {
        let types = written.parameters.iter().map(|it| self.resolver().annotation(&it.annotation)).collect_vec();
        let declared = &self.program[action].parameters;
        declared.len() == types.len()
            && declared.iter().zip(&written.parameters).zip(&types).all(|(((about, old), parameter), new)| {
                about.name == parameter.name.text && (old == new || [old, new].contains(&&Type::Invalid))
            })
    }

    /// Lets the book that declared a replaced entry, and its other users, do the actions of the new body.
    pub(super) fn show_actions_to_first_book(&mut self, entry: EntryId) {
        let first = self.program[entry].about.book;
        let actions = self.program.names.actions.get_mut(&Owner::Entry(entry)).filter(|_| first != self.book);
        let Some(actions) = actions else { return };
        for (name, action) in actions.iter().map(|(name, _, action)| (SmolStr::from(name), action)).collect_vec() {
            actions.declare(&name, first, action);
        }
    }
}
