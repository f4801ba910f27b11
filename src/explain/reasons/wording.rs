//! Labels, names and values in a player's words.

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{ItemName, ValueKey},
};
use crate::{
    dice::Dice,
    eval::{Awaited, Fault, Style},
    number::Number,
    program::{Datum, DefinitionId, KindId, PickId, Role, TermKind},
    suggest::enumeration,
    words::{label_of, label_with_owner},
};

/// The words before a pick whose copies the book has no name for.
pub(super) const TIMES_YOU_HAVE: &str = "Times you have ";

impl Reasoner<'_, '_> {
    /// The label of a value of the sheet, or of a field with its owner.
    pub(super) fn label_of(&mut self, definition: DefinitionId, pick: Option<PickId>) -> String {
        let label = self.evaluator.program[definition].about.label();
        let Some(pick) = pick else { return label };
        let owner = self.owner_in_words(pick);
        if owner.to_lowercase().ends_with(&label.to_lowercase()) { owner } else { label_with_owner(&owner, &label) }
    }

    /// A pick whose field is named. Once a line above has given its options, they are left out.
    pub(super) fn owner_in_words(&mut self, pick: PickId) -> String {
        match self.introduced.contains(&pick) {
            true => self.evaluator.program[self.evaluator.entry_of(pick)].about.label(),
            false => self.value_in_words(&Datum::Pick(pick)),
        }
    }

    /// The label of a value. A number of copies goes by the name that the book has for it, such as "ranks".
    pub(super) fn label_of_value(&mut self, key: ValueKey) -> String {
        match (&self.evaluator.program[key.definition].role, key.pick) {
            (Role::Copies, Some(pick)) => match self.name_for_copies(key, pick) {
                Some(field) => self.label_of(field, key.pick),
                None if self.evaluator.label_of_other().is_some() => format!("Copies of {}", self.owner_in_words(pick)),
                None => format!("{TIMES_YOU_HAVE}{}", self.owner_in_words(pick)),
            },
            _ if key.base => format!("{}, before bonuses", self.label_of(key.definition, key.pick)),
            _ => self.label_of(key.definition, key.pick),
        }
    }

    /// A field whose formula is `copies`, and whose value no effect has made another.
    fn name_for_copies(&mut self, key: ValueKey, pick: PickId) -> Option<DefinitionId> {
        let (program, holder) = (self.evaluator.program, self.evaluator.holder_of(Some(pick)));
        let is_copies = |field: &DefinitionId| {
            let formula = program.reaches(program[*field].owner, holder).then(|| program.formula_for(*field, holder));
            let body = formula.flatten().and_then(|(_, formula)| program[formula].body.get());
            body.is_some_and(|body| {
                matches!(&body.term.kind, TermKind::Field(owner, read) if *read == key.definition && matches!(owner.kind, TermKind::This))
            })
        };
        let fields = self.names_for_copies.entry(self.evaluator.entry_of(pick));
        let fields = fields.or_insert_with(|| program.ids().filter(is_copies).collect()).clone();
        let span = program[key.definition].about.span;
        let mut value =
            |id| self.evaluator.ask(key.world, span, |evaluator| evaluator.value(key.world, id, key.pick, span)).0;
        let copies = value(key.definition);
        fields.into_iter().find(|field| value(*field) == copies)
    }

    /// What an item stands for.
    pub(super) fn name_of_item(&mut self, name: &ItemName) -> String {
        match name {
            ItemName::Level(level) => format!("Level {level}"),
            ItemName::Pick(pick) => self.value_in_words(&Datum::Pick(*pick)),
            ItemName::Words(words) => words.clone(),
        }
    }

    /// A kind, as it reads inside a sentence.
    pub(super) fn kind_in_words(&self, kind: KindId) -> String {
        lower_case(&self.evaluator.program[kind].about.label())
    }

    /// A value, as it reads inside a sentence.
    pub(super) fn value_in_words(&mut self, value: &Datum) -> String {
        match value {
            _ if value.items().is_empty() => "nothing".into(),
            Datum::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
            Datum::Number(number) => number_in_words(number),
            Datum::Dice(dice) => dice_in_words(dice),
            Datum::Text(text) => format!("“{}”", crate::text::shorten(text, 120)),
            Datum::List(list) => {
                let mut words = list.items.iter().take(8).map(|item| self.value_in_words(item)).collect_vec();
                words.extend((list.items.len() > 8).then(|| format!("{} more", list.items.len() - 8)));
                crate::text::shorten(&enumeration(words, "and"), 200).into_owned()
            }
            _ => self.evaluator.brief(value, Style::Words),
        }
    }

    /// Something that is not given.
    pub(super) fn awaited_in_words(&mut self, awaited: Awaited) -> String {
        match awaited {
            Awaited::Value(id, pick, None) => self.label_of(id, pick),
            Awaited::Value(id, pick, Some(level)) => format!("{} at level {level}", self.label_of(id, pick)),
            Awaited::Owner(owner) => format!("{} to be taken", self.value_in_words(&Datum::Pick(owner))),
            Awaited::Elsewhere(number) => self.awaited_elsewhere_in_words(number),
            Awaited::EarlierLevel => "a level before the first".into(),
        }
    }

    /// Why something has no value.
    pub(super) fn fault_in_words(&mut self, fault: &Fault) -> String {
        match fault {
            Fault::Unknown(awaited) => {
                format!("waits for {}", enumeration(awaited.iter().map(|it| self.awaited_in_words(*it)), "and"))
            }
            _ => fault.problem().map_or_else(|| "has an error".into(), |problem| problem.message.clone()),
        }
    }

    /// That a yes-or-no value is so or is not: "you are not flat-footed", "“Fast track” applies".
    pub(super) fn flag_in_words(&mut self, flag: DefinitionId, pick: Option<PickId>, truth: bool) -> String {
        let label = self.evaluator.program[flag].about.label();
        let owner = pick.map(|pick| self.owner_in_words(pick));
        let not = if truth { "" } else { "not " };
        let is_a_switch = pick.is_none() && matches!(self.evaluator.program[flag].role, Role::Input);
        match (reads_as_an_adjective(&label, is_a_switch), owner) {
            (true, None) => {
                let you_are = self.evaluator.label_of_other().map_or("you are".into(), |other| format!("{other} is"));
                format!("{you_are} {not}{}", lower_case(&label))
            }
            (true, Some(owner)) => format!("{owner} is {not}{}", lower_case(&label)),
            (false, owner) => {
                let owner = owner.or_else(|| self.evaluator.label_of_other());
                let whom = owner.map(|owner| format!(" to {owner}")).unwrap_or_default();
                format!("“{label}” {}{whom}", if truth { "applies" } else { "does not apply" })
            }
        }
    }
}

/// Whether a label can follow "you are", judging by the ending of its first word. A switch of the
/// character's may name something that they are doing, such as "Fighting giants".
pub(crate) fn reads_as_an_adjective(label: &str, is_a_switch: bool) -> bool {
    let first = label.split(' ').next().unwrap_or_default().to_lowercase();
    let is_alone = first.len() == label.len();
    first.len() > 4
        && ((first.ends_with("ed") && !first.ends_with("eed"))
            || (["able", "cient"].iter().any(|ending| first.ends_with(ending)) && first != "table")
            || (first.ends_with("ing") && (is_alone || is_a_switch)))
}

/// A fraction as a decimal where that is short and exact, and it is above 1.
pub(super) fn number_in_words(number: &Number) -> String {
    let is_exact = number.multiply(&100.into()).is_ok_and(|hundredths| hundredths.to_integer().is_some());
    if is_exact && number.to_f64().abs() > 1.0 { number.to_decimal(2) } else { number.to_string() }
}

/// A roll as a book prints it. One that only a formula can spell out is given by its range.
pub(super) fn dice_in_words(dice: &Dice) -> String {
    let is_code = |written: &String| ["max(", "min(", "//"].iter().any(|code| written.contains(code));
    let Some(written) = dice.notation().filter(|written| !is_code(written)) else {
        return format!("a roll from {} to {}", dice.min(), dice.max());
    };
    crate::text::shorten(&written.replace('*', "×"), 120).into_owned()
}

/// A local name in words, unless it is too short to say anything, as `n` is.
pub(super) fn name_in_words(name: &str) -> Option<String> {
    (name.chars().count() > 2 && name.chars().all(unicode_ident::is_xid_continue)).then(|| label_of(name))
}

/// A label as it reads inside a sentence. An abbreviation or a name of several capitals keeps them.
pub(crate) fn lower_case(label: &str) -> String {
    label_with_owner("", label).split_off(1)
}
