//! What actions have set so far. It is a state and no log: the last layer of the character's lines, with one line for
//! each input or single choice, and two for each list choice.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::list_state::ListState;
use crate::{
    api::Character,
    eval::{ChoiceSlot, Evaluator, Frame, NOW, Outcome, ScriptLayer},
    program::{Change, Datum, DefinitionId, PickId, Script, ScriptLine, Setting, Term, TermKind, When},
    source::Span,
};

/// An input or a choice, with the pick whose lines it has: canonical, or bare where all picks of the entry share them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::api) struct Target {
    pub definition: DefinitionId,
    pub pick: Option<PickId>,
}

/// All that actions have set on top of a character's other lines.
#[derive(Clone, Default)]
pub(in crate::api) struct Play {
    /// Each with the line of an action that set it last.
    pub(super) settings: IndexMap<Target, (Span, Played)>,
    /// The layer that holds them.
    script: Option<Arc<Script>>,
}

/// What holds now for one [`Target`].
#[derive(Clone)]
pub(super) enum Played {
    Value(Datum),
    List(ListState),
}

/// A line for *now* that an action's result takes the place of.
pub(super) struct EarlierLine<'s> {
    pub line: &'s ScriptLine,
    /// The values of the `let` names that it sees.
    pub lets: Vec<Datum>,
}

impl Target {
    /// What a line sets that names this definition of this pick.
    pub fn new(evaluator: &mut Evaluator, definition: DefinitionId, pick: Option<PickId>) -> Outcome<Self> {
        let pick = pick.map(|pick| evaluator.keeper_of(definition, pick)).transpose()?;
        Ok(Self { definition, pick })
    }

    /// It as a choice.
    pub fn slot(self) -> ChoiceSlot {
        ChoiceSlot { choice: self.definition, owner: self.pick }
    }
}

impl Played {
    /// The sign and the value of each of its lines.
    fn lines(&self) -> Vec<(Change, Datum)> {
        match self {
            Self::Value(value) => vec![(Change::Set, value.clone())],
            Self::List(list) => vec![(Change::Set, list.added.picks()), (Change::Remove, list.given_up.picks())],
        }
    }
}

impl Character {
    /// The layers under that of the actions.
    pub(super) fn layers_before_play(&self) -> &[ScriptLayer] {
        match (self.layers.split_last(), &self.play.script) {
            (Some((last, earlier)), Some(script)) if Arc::ptr_eq(&last.script, script) => earlier,
            _ => &self.layers,
        }
    }

    /// Starts a new state if lines have been set since the last action, whose result stays among the earlier layers.
    pub(super) fn resume_play(&mut self) {
        if self.layers_before_play().len() == self.layers.len() {
            self.play = Play::default();
        }
    }

    /// Puts a state, or none, in the place of the one that holds.
    pub(super) fn replace_play(&mut self, play: Play) {
        self.replace_script(play.script);
        self.play.settings = play.settings;
    }

    fn replace_script(&mut self, script: Option<Arc<Script>>) {
        self.layers.truncate(self.layers_before_play().len());
        self.layers.extend(script.clone().map(|script| ScriptLayer { script, always_applies: true }));
        self.play.script = script;
        self.rebuild_history();
    }

    /// Makes the state hold, so that the next line of an action sees it.
    pub(super) fn apply_play(&mut self) {
        let mut lines = Vec::new();
        for (target, &(span, ref played)) in &self.play.settings {
            let constant = |value| Term::new(span, TermKind::Constant(value));
            for (change, value) in played.lines() {
                let entry = target.pick.map(|pick| constant(Datum::Pick(pick)));
                let setting = Setting { entry, input: target.definition, value: constant(value) };
                lines.push(ScriptLine { span, when: When::Latest, change, setting, lets: 0 });
            }
        }
        self.replace_script(Some(Arc::new(Script { lines, ..Script::default() })));
    }

    /// Writes the state out as lines and reads those back, so that messages and explanations can show them, and so that
    /// what holds is what a file can say. Says whether they could be read.
    pub(super) fn write_out_play(&mut self) -> bool {
        let (settings, mut lines) = (self.play.settings.clone(), Vec::new());
        let mut evaluator = self.evaluator();
        for (target, (_, played)) in &settings {
            let definition = &evaluator.program[target.definition];
            let (name, ty) = (evaluator.written_path(target.pick, &definition.about.name), definition.ty());
            match played {
                Played::Value(value) => lines.push(format!("{name} = {}", evaluator.written_as(value, ty))),
                Played::List(list) => {
                    let [added, given_up] =
                        [&list.added, &list.given_up].map(|items| items.written(&mut evaluator, ty, false));
                    lines.push(format!("{name} = [{}]", added.join(", ")));
                    lines.extend((!given_up.is_empty()).then(|| format!("{name} -= [{}]", given_up.join(", "))));
                }
            }
        }
        self.layer_of("now", &[lines.join("\n")]).map(|layer| self.replace_script(Some(layer.script))).is_ok()
    }

    /// The lines of these layers that count for a target at *now*, in their order.
    pub(super) fn lines_for_now<'s>(&mut self, layers: &'s [ScriptLayer], target: Target) -> Vec<EarlierLine<'s>> {
        let (has_levels, is_at_level, mut found) = (self.history.now == NOW, self.at_level.is_some(), Vec::new());
        let mut evaluator = self.evaluator();
        let frame = Frame::of_sheet(evaluator.now());
        for ScriptLayer { script, .. } in layers.iter().filter(|layer| layer.always_applies || !is_at_level) {
            let is_for_now = |line: &&ScriptLine| !has_levels || matches!(line.when, When::Now | When::Latest);
            let lines = script
                .lines
                .iter()
                .filter(|line| line.setting.input == target.definition)
                .filter(is_for_now)
                .collect_vec();
            let all_lets = if lines.is_empty() { Vec::new() } else { evaluator.lets_of(script, &mut Vec::new()) };
            let own = lines.into_iter().filter_map(|line| {
                let lets = all_lets.get(..line.lets)?;
                let named = evaluator.ask(frame.world, line.span, |this| {
                    let owner = line.setting.entry.as_ref().map(|entry| this.run(entry, frame, lets)).transpose()?;
                    Target::new(this, target.definition, owner.and_then(|owner| owner.pick()))
                });
                (named.0.ok()? == target).then(|| EarlierLine { line, lets: lets.to_vec() })
            });
            let own = own.collect_vec();
            if own.iter().any(|own| own.line.change == Change::Set) {
                found.clear();
            }
            found.extend(own);
        }
        found
    }
}
