//! Actions, after checking.

use std::sync::OnceLock;

use itertools::Itertools;
use smol_str::SmolStr;

use super::{About, ActionId, Candidates, Change, Generator, Owner, Program, Setting, Term, Type};
use crate::{order::Ordered, source::Span};

/// A named change of a character's *now*.
#[derive(Debug)]
pub(crate) struct Action {
    pub about: About,
    pub owner: Owner,
    pub parameters: Vec<(About, Type)>,
    /// Its declaration first, and then what child kinds, entries and amendments put in its place.
    pub versions: Vec<ActionVersion>,
}

/// One `action` statement.
#[derive(Debug)]
pub(crate) struct ActionVersion {
    pub about: About,
    /// Whom it reaches.
    pub owner: Owner,
    pub amends: bool,
    /// The whole statement.
    pub span: Span,
    /// The label of each parameter, and whether it has a default here.
    pub parameters: Vec<(Option<SmolStr>, bool)>,
    /// Set once, by the checker.
    pub body: OnceLock<ActionBody>,
}

/// What an `action` statement says. The parameters are the first locals of its formulas.
#[derive(Debug)]
pub(crate) struct ActionBody {
    /// For each parameter: its `in`, as a condition on the local after the earlier parameters.
    pub allowed: Vec<Option<Term>>,
    pub defaults: Vec<Option<Term>>,
    pub lines: Vec<ActionLine>,
    /// Whether it has an error, or leads back to itself. It is then never run.
    pub broken: bool,
}

/// A line of an action.
#[derive(Debug)]
pub(crate) struct ActionLine {
    pub span: Span,
    pub when: Option<Term>,
    pub kind: ActionLineKind,
}

/// What a line of an action does.
#[derive(Debug)]
pub(crate) enum ActionLineKind {
    /// Binds the next local.
    Let(Term),
    Set(Change, Setting),
    Require {
        condition: Term,
        message: Option<Term>,
    },
    Say(Term),
    Do(ActionCall),
    For(Vec<Generator>, Vec<ActionLine>),
}

/// `other(…)`, `pick.other(…)` or `previous(…)`.
#[derive(Debug)]
pub(crate) struct ActionCall {
    pub span: Span,
    pub action: ActionId,
    /// The pick whose action it is. Nothing is done if that is `none`.
    pub owner: Option<Term>,
    /// What is known of the owner without a character.
    pub holder: Owner,
    /// Whether it does the version under the one that it stands in.
    pub is_previous: bool,
    /// One for each parameter, unless it is left out.
    pub arguments: Vec<Option<Term>>,
}

impl ActionLine {
    /// Its own formulas, without those of the lines inside it.
    #[cfg(feature = "pages")]
    pub fn terms(&self) -> Vec<&Term> {
        let own = match &self.kind {
            ActionLineKind::Let(term) | ActionLineKind::Say(term) => vec![term],
            ActionLineKind::Set(_, setting) => setting.entry.iter().chain([&setting.value]).collect(),
            ActionLineKind::Require { condition, message } => [condition].into_iter().chain(message).collect(),
            ActionLineKind::Do(call) => call.owner.iter().chain(call.arguments.iter().flatten()).collect(),
            ActionLineKind::For(all, _) => all.iter().map(|(Generator::For(it) | Generator::If(it))| it).collect(),
        };
        own.into_iter().chain(&self.when).collect()
    }
}

impl ActionBody {
    /// Every line, also those inside `for` blocks.
    pub fn all_lines(&self) -> Vec<&ActionLine> {
        let (mut all, mut next) = (Vec::from_iter(&self.lines), 0);
        while let Some(&line) = all.get(next) {
            if let ActionLineKind::For(_, inside) = &line.kind {
                all.extend(inside);
            }
            next += 1;
        }
        all
    }

    /// Every `do` line.
    pub fn calls(&self) -> impl Iterator<Item = &ActionCall> {
        let lines = self.all_lines().into_iter();
        lines.filter_map(|line| if let ActionLineKind::Do(call) = &line.kind { Some(call) } else { None })
    }
}

impl Program {
    /// The positions of an action's versions that reach `holder`. The first counts, and each is `previous` to the one
    /// before it. As with a field, an amendment of a kind comes before what an entry itself says.
    pub fn versions_for(&self, action: ActionId, holder: Owner) -> Vec<usize> {
        let reaching = self[action].versions.iter().enumerate().filter(|(_, it)| self.reaches(it.owner, holder));
        let rank = |(position, version): &(usize, &ActionVersion)| match version.amends {
            true => (false, usize::MAX - position),
            false => (true, self.owners(holder).position(|owner| owner == version.owner).unwrap_or_default()),
        };
        reaching.ordered_by_key(rank).map(|(position, _)| position).collect()
    }

    /// The first of these versions that says something, such as a default or a label.
    pub fn first_of_versions<'p, T>(
        &'p self,
        action: ActionId,
        versions: &[usize],
        said: impl Fn(&'p ActionVersion) -> Option<T>,
    ) -> Option<T> {
        versions.iter().find_map(|version| said(&self[action].versions[*version]))
    }

    /// The namespaces of the actions that a holder has.
    fn action_names(&self, holder: Owner) -> impl Iterator<Item = &super::Namespace<ActionId>> {
        let owners = self.owners(holder).chain((holder == Owner::Sheet).then_some(holder));
        owners.filter_map(|owner| self.names.actions.get(&owner))
    }

    /// Every action of this name that a holder has, in any book.
    pub fn actions_named(&self, holder: Owner, name: &str) -> Candidates<ActionId> {
        self.action_names(holder).flat_map(|actions| actions.get(name)).copied().collect()
    }

    /// The actions of a holder that a book sees and that no nearer one hides, in declared order.
    pub fn actions_of(&self, holder: Owner, viewer: super::BookId) -> Vec<ActionId> {
        let names = self.action_names(holder).flat_map(|actions| actions.iter().map(|(name, ..)| name)).unique();
        let nearest = names.flat_map(|name| self.nearest(viewer, &self.actions_named(holder, name)));
        nearest.map(|(_, action)| action).ordered().dedup().collect()
    }

    /// The name of a version of an action, such as `rest` or `Fire.cast`.
    pub fn action_path(&self, action: ActionId, owner: Owner) -> String {
        let name = &self[action].about.name;
        match owner {
            Owner::Entry(entry) => format!("{}.{name}", self[entry].about.name),
            Owner::Kind(kind) => format!("{}.{name}", self[kind].about.name),
            Owner::Sheet | Owner::EveryKind => name.to_string(),
        }
    }

    /// An action's parameters as they are declared, such as `amount: Int`.
    pub fn parameter_list(&self, action: ActionId) -> String {
        self[action].parameters.iter().map(|(about, ty)| format!("{}: {}", about.name, self.type_name(ty))).join(", ")
    }
}
