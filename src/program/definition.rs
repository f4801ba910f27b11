//! Everything that has a formula: values, fields, inputs, options, choices, functions and columns of tables.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{
    About, BookId, DefinitionId, EffectId, EffectIndex, EntryId, FormulaId, KeyRange, KindId, Program, RequirementId,
    TableId, Term, Type,
};
use crate::source::Span;

/// Something with a name, a type and formulas.
#[derive(Debug)]
pub(crate) struct Definition {
    pub about: About,
    pub owner: Owner,
    pub role: Role,
    /// Whether it is a `let`, which only its owner's formulas may read.
    pub private: bool,
    pub each_level: bool,
    /// Whether each pick has lines of its own for it, as for an input `each pick` and for a choice in a kind or an entry.
    pub each_pick: bool,
    /// Whether it is an input or a choice that belongs to play, as `now` says.
    pub in_play: bool,
    /// Set once, by the checker.
    pub ty: OnceLock<Type>,
    /// The formula of its declaration; for an input or an option, the default.
    pub formula: Option<FormulaId>,
    /// The rest, which most definitions do not have.
    pub extras: Option<Box<Extras>>,
}

/// What other declarations add to a [`Definition`].
#[derive(Debug, Default)]
pub(crate) struct Extras {
    /// The formulas that child kinds and entries give in place of the declared one.
    pub overrides: FxHashMap<Owner, FormulaId>,
    /// Amendments in the order in which they apply, each with whom it reaches.
    pub amendments: Vec<(Owner, FormulaId)>,
    /// Each `in`, with whom it reaches. The last that reaches an entry counts.
    pub allowed: Vec<(Owner, FormulaId)>,
    /// The effects that have it as their target, in declared order.
    pub effects: Vec<EffectId>,
    pub effect_index: EffectIndex,
}

/// Whom a definition, an effect or a requirement belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Sheet,
    /// The built-in fields belong to every kind.
    EveryKind,
    Kind(KindId),
    Entry(EntryId),
}

/// What sort of thing a [`Definition`] is.
#[derive(Debug)]
pub(crate) enum Role {
    Value,
    Input,
    Option,
    Choice(Box<Choice>),
    /// The sheet's `level`.
    Level,
    /// `choice.budget`
    Budget,
    /// `choice.spent`
    Spent(DefinitionId),
    /// The `cost` of a choice; `it` and `nth` are its parameters.
    Cost(DefinitionId),
    Function(Vec<(About, Type)>),
    /// A column of a named table, or a grid. A later cell takes over from an earlier one.
    Column(TableId, Vec<Case>),
    Name,
    Entry,
    Copies,
}

/// The parts of a choice.
#[derive(Debug)]
pub(crate) struct Choice {
    pub budget: DefinitionId,
    pub spent: DefinitionId,
    pub cost: DefinitionId,
    pub requirements: Vec<RequirementId>,
}

/// One cell of a named table or a grid.
#[derive(Debug)]
pub(crate) struct Case {
    /// The row's keys, and in a grid the column's.
    pub keys: Vec<KeyRange>,
    pub formula: FormulaId,
}

/// A formula where it was written.
#[derive(Debug)]
pub(crate) struct Formula {
    pub span: Span,
    pub book: BookId,
    /// Set once, by the checker.
    pub body: OnceLock<Body>,
}

/// A checked formula.
#[derive(Debug)]
pub(crate) struct Body {
    pub term: Term,
    /// Whether it has an error, or depends on the type of something that has one. It is then never run.
    pub broken: bool,
    pub reads_previous: bool,
    /// Whether it is a cell that reads `it` as a whole number, so that no fraction can look it up.
    pub reads_whole_key: bool,
}

impl Definition {
    /// Its type.
    pub fn ty(&self) -> &Type {
        self.ty.get().unwrap_or(&Type::Invalid)
    }

    /// Its parts, if it is a choice.
    pub fn choice(&self) -> Option<&Choice> {
        if let Role::Choice(choice) = &self.role { Some(choice) } else { None }
    }

    /// Its table, if it is a column.
    pub fn table(&self) -> Option<TableId> {
        if let Role::Column(table, _) = &self.role { Some(*table) } else { None }
    }

    /// The effects on it.
    pub fn effects(&self) -> &[EffectId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.effects)
    }

    /// Its amendments.
    pub fn amendments(&self) -> &[(Owner, FormulaId)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.amendments)
    }

    /// Its extras, to add to.
    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }
}

/// Which of a definition's formulas: 0 is the unamended one, and `n` its `n`th amendment.
pub(crate) type Layer = usize;

impl Program {
    /// Whether what `owner` declares holds for `holder`: the sheet, an entry, or any entry of a kind.
    pub fn reaches(&self, owner: Owner, holder: Owner) -> bool {
        match (owner, holder) {
            (Owner::Kind(kind), Owner::Entry(entry)) => self.descends(self[entry].kind, kind),
            (Owner::Kind(kind), Owner::Kind(child)) => self.descends(child, kind),
            (Owner::EveryKind, _) => true,
            _ => owner == holder,
        }
    }

    /// The formula that counts for `holder`, among the layers under `below`.
    pub fn formula_under(&self, id: DefinitionId, holder: Owner, below: Layer) -> Option<(Layer, FormulaId)> {
        let definition = &self[id];
        let Some(extras) = definition.extras.as_ref().filter(|_| below > 0) else {
            return definition.formula.filter(|_| below > 0).map(|formula| (0, formula));
        };
        let amendments = extras.amendments.iter().enumerate().take(below - 1).rev();
        let mut reaching = amendments.filter(|(_, (owner, _))| self.reaches(*owner, holder));
        reaching.next().map(|(at, (_, formula))| (at + 1, *formula)).or_else(|| {
            let own = extras.overrides.get(&holder).copied();
            Some((0, own.or_else(|| self.kind_default(id, holder)).or(definition.formula)?))
        })
    }

    /// The formula that counts for `holder`.
    pub fn formula_for(&self, id: DefinitionId, holder: Owner) -> Option<(Layer, FormulaId)> {
        self.formula_under(id, holder, Layer::MAX)
    }

    /// The formula that `holder` would have if it gave none itself.
    pub fn kind_default(&self, id: DefinitionId, holder: Owner) -> Option<FormulaId> {
        let definition = &self[id];
        let nearest = match holder {
            Owner::Entry(entry) => Some(self[entry].kind),
            Owner::Kind(kind) => self[kind].parent,
            Owner::Sheet | Owner::EveryKind => None,
        };
        let inherited = definition.extras.as_ref().zip(nearest).and_then(|(extras, kind)| {
            self.lineage(kind).find_map(|kind| extras.overrides.get(&Owner::Kind(kind)).copied())
        });
        inherited.or(definition.formula.filter(|_| definition.owner != holder))
    }

    /// Whether a choice has a budget for `holder`.
    pub fn has_budget(&self, choice: DefinitionId, holder: Owner) -> bool {
        self[choice].choice().is_some_and(|choice| self.formula_for(choice.budget, holder).is_some())
    }

    /// The `in` that counts for `holder`. Its formula has the value as its parameter, and says whether it is allowed.
    pub fn allowed_for(&self, id: DefinitionId, holder: Owner) -> Option<FormulaId> {
        let mut all = self[id].extras.as_ref()?.allowed.iter().rev();
        all.find(|(owner, _)| self.reaches(*owner, holder)).map(|(_, formula)| *formula)
    }
}
