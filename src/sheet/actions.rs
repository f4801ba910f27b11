//! The actions that a character can do, as plain data.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::LineScope;
use crate::{
    eval::{Evaluator, Frame, Outcome},
    order::Ordered,
    program::{ActionId, ActionLineKind, Button, Datum, Owner, PickId, Program, Term, TermKind, Type},
    syntax::quoted,
    value::{Pick, Value},
};

/// An action that a character can do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Action {
    /// As it is written before its parentheses: `hurt` or `Fire.cast`.
    pub name: String,
    /// What a button for it says, such as "Take damage" or "Cast".
    pub label: String,
    /// Its `##` lines.
    pub description: Option<String>,
    /// The pick whose action it is, unless it is the sheet's.
    pub pick: Option<Pick>,
    /// What it asks for.
    pub parameters: Vec<ActionParameter>,
    /// What it is to a player. Only a list of all actions works this out.
    #[serde(skip)]
    pub(crate) standing: Standing,
}

/// What an [`Action`] is to a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    #[default]
    Offered,
    /// Other actions do it, and it has neither a label nor a button, though the book has buttons.
    Step,
    /// A `require` that it starts with refuses it now, whatever its arguments.
    Refused,
}

/// Something that an [`Action`] asks for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActionParameter {
    /// Its name.
    pub name: String,
    /// Its label.
    pub label: String,
    /// Its type as the language writes it, such as `Int`, `spell?` or `[effect]`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Whether it has no default, and so must be given.
    pub required: bool,
    /// Its default, if it has one that is known.
    pub default: Option<Value>,
    /// The lowest number that it takes, if there is one that is known.
    pub min: Option<Value>,
    /// The highest.
    pub max: Option<Value>,
    /// All that it takes, or that its items may be, where those can be listed: by its `in`, as the entries of a kind,
    /// or as `false` and `true`.
    pub candidates: Option<Vec<Value>>,
}

impl Action {
    /// The action with these arguments, as [`Character::do_action`](crate::Character::do_action) takes it. There is one
    /// for each parameter in turn, and one that is `None` or left off takes its default.
    pub fn call(&self, arguments: &[Option<Value>]) -> String {
        let named = self.parameters.iter().zip(arguments);
        let mut given =
            named.filter_map(|(parameter, value)| Some(format!("{} = {}", parameter.name, code_of(value.as_ref()?))));
        format!("{}({})", self.name, given.join(", "))
    }

    /// Its label, after that of its pick.
    pub(crate) fn title(&self) -> String {
        self.pick.as_ref().map_or_else(|| self.label.clone(), |pick| format!("{}: {}", pick.label, self.label))
    }
}

fn code_of(value: &Value) -> String {
    match value {
        Value::Text(text) => quoted(&text.replace("\r\n", "\n").replace('\r', "\n")),
        Value::List(items) => format!("[{}]", items.iter().map(code_of).join(", ")),
        other => other.to_string(),
    }
}

/// The actions of the sheet, and then those of each taken pick. Picks that are unknown have none.
pub(crate) fn actions(evaluator: &mut Evaluator) -> Vec<Action> {
    let (program, world, mut picks) = (evaluator.program, evaluator.now(), Vec::new());
    for action in program.actions.iter().filter(|action| action.owner != Owner::Sheet).unique_by(|action| action.owner)
    {
        let span = action.about.span;
        let held = evaluator.ask(world, span, |this| this.held(world, action.owner, span)).0;
        picks.extend(held.iter().flat_map(|held| held.iter().map(|holding| (holding.entry, holding.pick))));
    }
    let picks = picks.into_iter().unique().ordered_by_key(|(entry, _)| *entry).map(|(_, pick)| Some(pick));
    let (mut all, steps) = (Vec::new(), steps(program));
    for pick in [None].into_iter().chain(picks) {
        for action in program.actions_of(evaluator.holder_of(pick), program.top()) {
            let standing = match steps.contains(&action) {
                _ if is_refused_at_once(evaluator, action, pick) => Standing::Refused,
                true => Standing::Step,
                false => Standing::Offered,
            };
            all.extend(action_of(evaluator, action, pick).map(|action| Action { standing, ..action }));
        }
    }
    all
}

/// The actions that are only steps of others.
fn steps(program: &Program) -> FxHashSet<ActionId> {
    let buttons = program.sections.iter().flat_map(|section| &section.buttons);
    let with_buttons: FxHashSet<_> = buttons.flat_map(|(_, button)| &button.actions).collect();
    let bodies = program.actions.iter().flat_map(|action| &action.versions).filter_map(|version| version.body.get());
    let done = bodies.flat_map(|body| body.calls()).filter(|call| !call.is_previous).map(|call| call.action);
    let has_label = |id: ActionId| program[id].versions.iter().any(|version| version.about.label.is_some());
    done.filter(|id| !(with_buttons.is_empty() || with_buttons.contains(id) || has_label(*id))).collect()
}

fn is_refused_at_once(evaluator: &mut Evaluator, id: ActionId, pick: Option<PickId>) -> bool {
    let (program, frame) = (evaluator.program, Frame { this: pick, ..Frame::of_sheet(evaluator.now()) });
    let version =
        program.versions_for(id, evaluator.holder_of(pick)).first().map(|first| &program[id].versions[*first]);
    let body = version.and_then(|version| version.body.get()).filter(|body| !body.broken);
    let conditions = body.iter().flat_map(|body| &body.lines).map_while(|line| match &line.kind {
        ActionLineKind::Require { condition, .. } => Some(Some(condition).filter(|_| line.when.is_none())),
        _ => None,
    });
    let arguments = vec![None; program[id].parameters.len()];
    let locals = vec![Datum::None; arguments.len()];
    conditions.flatten().filter(|condition| !reads_unknown(condition, &arguments)).any(|condition| {
        evaluator.ask(frame.world, condition.span, |this| this.run(condition, frame, &locals)).0
            == Ok(Datum::Bool(false))
    })
}

/// The action that a `do` item is a button for, if its pick is there and has it.
pub(super) fn of_button(evaluator: &mut Evaluator, button: &Button, scope: &LineScope) -> Outcome<Option<Action>> {
    let pick = button.owner.as_ref().map(|owner| scope.run(evaluator, owner)).transpose()?.and_then(|it| it.pick());
    if pick.is_some_and(PickId::is_foreign) {
        return Ok(None);
    }
    let (program, holder) = (evaluator.program, evaluator.holder_of(pick));
    let Some(id) = button.actions.iter().rfind(|id| program.reaches(program[**id].owner, holder)) else {
        return Ok(None);
    };
    let action = action_of(evaluator, *id, pick)?;
    Ok(Some(Action { label: button.label.as_ref().map_or(action.label, ToString::to_string), ..action }))
}

/// An action of the sheet or of a pick. It fails only where work runs out.
pub(crate) fn action_of(evaluator: &mut Evaluator, id: ActionId, pick: Option<PickId>) -> Outcome<Action> {
    let (program, world) = (evaluator.program, evaluator.now());
    let (about, versions) = (&program[id].about, program.versions_for(id, evaluator.holder_of(pick)));
    let label = program.first_of_versions(id, &versions, |version| version.about.label.as_ref());
    let description = program.first_of_versions(id, &versions, |version| version.about.doc.as_ref());
    let copied =
        200 + program[id].versions.len() + label.iter().chain(&description).map(|text| text.len()).sum::<usize>();
    evaluator.ask(world, about.span, |this| this.spend(copied, about.span)).0?;
    let (frame, mut earlier, mut parameters) = (Frame { this: pick, ..Frame::of_sheet(world) }, Vec::new(), Vec::new());
    for position in 0..program[id].parameters.len() {
        let (parameter, default) = parameter_of(evaluator, (id, &versions, position), frame, &earlier)?;
        parameters.push(parameter);
        earlier.push(default);
    }
    let exported = pick.map(|pick| evaluator.export(&Datum::Pick(pick), &Type::Nothing));
    Ok(Action {
        name: evaluator.written_path(pick, &about.name),
        label: label.map_or_else(|| about.label(), ToString::to_string),
        description: description.map(ToString::to_string),
        pick: exported.and_then(|pick| if let Value::Pick(pick) = pick { Some(pick) } else { None }),
        parameters,
        standing: Standing::default(),
    })
}

/// A parameter, and its default. `earlier` are the defaults of those before it.
fn parameter_of(
    evaluator: &mut Evaluator,
    (id, versions, position): (ActionId, &[usize], usize),
    frame: Frame,
    earlier: &[Option<Datum>],
) -> Outcome<(ActionParameter, Option<Datum>)> {
    let (program, locals) =
        (evaluator.program, earlier.iter().map(|it| it.clone().unwrap_or(Datum::None)).collect_vec());
    let (about, ty) = &program[id].parameters[position];
    let default = program.first_of_versions(id, versions, |version| version.body.get()?.defaults[position].as_ref());
    let allowed = program.first_of_versions(id, versions, |version| version.body.get()?.allowed[position].as_ref());
    let is_sound = versions.iter().all(|it| program[id].versions[*it].body.get().is_some_and(|body| !body.broken));
    let is_known = |term: &&Term| is_sound && !reads_unknown(term, earlier);
    let value = default
        .filter(is_known)
        .and_then(|term| evaluator.ask(frame.world, term.span, |this| this.run(term, frame, &locals)).0.ok());
    let allowed = allowed.filter(is_known).map(|term| evaluator.allowed_by(term, frame, &locals)).unwrap_or_default();
    let item = ty.innermost();
    let candidates = allowed.list.or_else(|| match item {
        Type::Bool => Datum::list(vec![Datum::Bool(false), Datum::Bool(true)]).ok(),
        Type::Character(books) => Datum::list(evaluator.characters_using(books)).ok(),
        Type::Entry(kind, _) => Datum::list(program[*kind].entries.iter().copied().map_into().collect()).ok(),
        _ => None,
    });
    let mut export = |datum: Option<&Datum>, ty: &Type| {
        let exported =
            datum.map(|datum| evaluator.count_copies(datum, about.span).map(|()| evaluator.export(datum, ty)));
        exported.transpose()
    };
    let label = program.first_of_versions(id, versions, |version| version.parameters[position].0.as_ref());
    let parameter = ActionParameter {
        name: about.name.to_string(),
        label: label.map_or_else(|| about.label(), ToString::to_string),
        type_name: program.type_name(ty),
        required: default.is_none(),
        default: export(value.as_ref(), ty)?,
        min: export(allowed.low.as_ref(), item)?,
        max: export(allowed.high.as_ref(), item)?,
        candidates: match export(candidates.as_ref(), item)? {
            Some(Value::List(items)) => Some(items),
            _ => None,
        },
    };
    Ok((parameter, value))
}

/// Whether a term reads an earlier parameter that has no known default.
fn reads_unknown(term: &Term, earlier: &[Option<Datum>]) -> bool {
    let mut reads = matches!(term.kind, TermKind::Local(position) if earlier.get(position) == Some(&None));
    term.for_each_part(|part, _| reads = reads || reads_unknown(part, earlier));
    reads
}
