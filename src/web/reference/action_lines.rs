//! What an action does, in words.

use maud::{Markup, html};

use super::{Reference, with_commas, words::Wording};
use crate::program::{ActionId, ActionLine, ActionLineKind, ActionVersion, Change, Symbol};

impl Reference<'_> {
    /// What a version of an action asks for, and its lines.
    pub(super) fn action_in_words(&self, id: ActionId, version: &ActionVersion) -> Markup {
        let (Some(body), wording) = (version.body.get(), self.wording(version.owner)) else { return html! {} };
        html! {
            ul.steps {
                @for (position, (about, _)) in self.program[id].parameters.iter().enumerate() { li {
                    "ask for " var { (about.name.replace('_', " ")) }
                    @if let Some(allowed) = body.allowed.get(position).and_then(|it| wording.allowed(it.as_ref()?)) { ": " (allowed) }
                    @if let Some(Some(default)) = body.defaults.get(position) { "; unless given, " (wording.whole(default)) }
                } }
                @for line in &body.lines { li { (self.action_line(line, wording)) } }
            }
        }
    }

    fn action_line(&self, line: &ActionLine, wording: Wording) -> Markup {
        html! {
            @match &line.kind {
                ActionLineKind::Let(value) => { "take " (wording.bound_before(value)) " to be " (wording.whole(value)) }
                ActionLineKind::Set(change, setting) => {
                    @let (input, value) = (wording.setting(setting), wording.operand(&setting.value));
                    @match change {
                        Change::Set => { "set " (input) " to " (value) }
                        Change::Add => { "add " (value) " to " (input) }
                        Change::Remove => { "take " (value) " from " (input) }
                    }
                }
                ActionLineKind::Require { condition, .. } => { "refuse unless " (wording.whole(condition)) }
                ActionLineKind::Say(text) => { "say " (wording.whole(text)) }
                ActionLineKind::Do(call) => {
                    @if call.is_previous { "do what the earlier rule does" } @else { "do " (self.link(Symbol::Action(call.action))) }
                    @if let Some(owner) = &call.owner { " of " (wording.operand(owner)) }
                    @let arguments = with_commas(call.arguments.iter().flatten().map(|it| wording.operand(it)));
                    @if !arguments.0.is_empty() { " with " (arguments) }
                }
                ActionLineKind::For(generators, lines) => {
                    (wording.generators(generators)) ":"
                    ul.steps { @for line in lines { li { (crate::stack::deeper(|| self.action_line(line, wording))) } } }
                }
            }
            @if let Some(when) = &line.when { ", when " (wording.whole(when)) }
        }
    }
}
