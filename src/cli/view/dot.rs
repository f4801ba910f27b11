//! An explanation as a graph for Graphviz.

use indexmap::IndexSet;

use super::explanation::{change, figure};
use crate::{
    Explanation, Reason,
    explain::reasons::outline as reasons,
    text::{printable, shorten},
};

/// How what does not count is drawn.
const IDLE: &str = ", style=dashed, color=gray50, fontcolor=gray50";

/// The formulas of an explanation as a graph whose arrows lead from what is read to what reads it.
pub fn graph(explanation: &Explanation) -> String {
    let mut graph = Graph::default();
    graph.add(explanation);
    graph.drawn()
}

/// The reasons of an explanation as a graph whose arrows lead from each to what it is a reason of.
pub fn graph_of_reasons(explanation: &Explanation) -> String {
    let mut graph = Graph::default();
    let title = format!("{} = {}", explanation.label, reasons::answer(explanation));
    graph.statements.insert(format!("  n0 [label={}];", quoted([title].into_iter())));
    graph.nodes.insert(Default::default());
    graph.add_reasons(&explanation.reasons, 0);
    graph.drawn()
}

#[derive(Default)]
struct Graph {
    /// What tells each node from the others, so that a value met twice is drawn once.
    nodes: IndexSet<(String, Option<String>)>,
    statements: IndexSet<String>,
}

impl Graph {
    fn drawn(self) -> String {
        let head = "digraph explanation {\n  rankdir=BT;\n  node [shape=box, fontname=\"sans-serif\"];\n  edge [fontname=\"sans-serif\"];";
        [head.to_owned()].into_iter().chain(self.statements).chain(["}".to_owned()]).collect::<Vec<_>>().join("\n")
    }

    fn add_reasons(&mut self, all: &[Reason], whole: usize) {
        for (position, reason) in all.iter().enumerate() {
            let (own, _) = self.nodes.insert_full((format!("{whole} {position}"), None));
            let look = if reason.counted { "" } else { IDLE };
            let words = reasons::words(reason).0;
            let rows = textwrap::wrap(&words, 40).into_iter().map(String::from);
            let mark = reason.house_rule.as_ref().map(|name| format!("(house rule: {name})"));
            let label = quoted(rows.chain(reason.place.as_ref().map(ToString::to_string)).chain(mark));
            self.statements.insert(format!("  n{own} [label={label}{look}];"));
            let figure = quoted([reasons::figure(reason)].into_iter());
            self.statements.insert(format!("  n{own} -> n{whole} [label={figure}{look}];"));
            self.add_reasons(&reason.reasons, own);
        }
    }

    fn add(&mut self, node: &Explanation) -> usize {
        let title = format!("{} = {}", node.label, node.value.as_ref().map_or("?".into(), figure));
        let place = node.place.as_ref().map(ToString::to_string);
        let (id, is_new) = self.nodes.insert_full((title.clone(), place.clone()));
        if is_new {
            let mark = node.house_rule.as_ref().map(|_| "(house rule)".to_owned());
            let lines = [Some(title), node.formula.clone(), node.note.clone(), place, mark];
            self.statements.insert(format!("  n{id} [label={}];", quoted(lines.into_iter().flatten())));
        }
        self.add_inputs(&node.inputs, id);
        for (position, effect) in node.effects.iter().enumerate() {
            let (own, _) = self.nodes.insert_full((format!("{id} {position}"), None));
            let look = if effect.applied { "" } else { IDLE };
            let lines = [Some(effect.label.clone()), effect.reason.clone(), Some(effect.place.to_string())];
            self.statements
                .insert(format!("  n{own} [shape=ellipse, label={}{look}];", quoted(lines.into_iter().flatten())));
            self.statements
                .insert(format!("  n{own} -> n{id} [label={}{look}];", quoted([change(effect)].into_iter())));
            self.add_inputs(&effect.inputs, own);
        }
        id
    }

    fn add_inputs(&mut self, inputs: &[Explanation], reader: usize) {
        for input in inputs {
            let id = self.add(input);
            self.statements.insert(format!("  n{id} -> n{reader};"));
        }
    }
}

fn quoted(lines: impl Iterator<Item = String>) -> String {
    let escaped =
        |line: String| printable(&shorten(&line, 80)).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.map(escaped).collect::<Vec<_>>().join("\\n"))
}
