//! Values before and after. Many entries that change alike share their lines.

use itertools::Itertools;
use textwrap::core::display_width;

use super::Page;
use crate::{
    Value, ValueChange,
    analysis::diff::wording::{arrow, grouped, label, owner},
    cli::view::{
        prose::{plain, wrapped},
        style,
    },
    order::Ordered,
    text::printable,
};

/// So many entries whose field changes for one cause each have a line of their own.
const MOST_APART: usize = 6;

/// The widest column of labels.
const LABEL_WIDTH: usize = 34;

impl Page {
    pub(super) fn values(self, changes: &[&ValueChange]) -> Vec<String> {
        let groups = grouped(changes.iter().copied(), |one| (one.entry.is_some(), &one.name, &one.causes));
        let is_apart = |group: &&Vec<&ValueChange>| group.len() <= MOST_APART;
        let widths = groups.values().filter(is_apart).flatten().map(|one| display_width(&label(one)));
        let column = widths.filter(|width| *width <= LABEL_WIDTH).max().unwrap_or_default();
        let apart = changes.iter().filter(|one| is_apart(&&groups[&(one.entry.is_some(), &one.name, &one.causes)]));
        let line = |one: &&ValueChange| {
            let label = padded(&printable(&label(one)), column);
            let lines = wrapped(&format!("  {label}  "), &self.cut(&arrow(one)), column + 4, self.width, style::title);
            self.caused(lines, &one.causes)
        };
        let together = groups.values().filter(|group| !is_apart(group)).flat_map(|group| self.alike(group));
        self.at_most(60, apart.map(line).collect(), "  ").into_iter().chain(together).collect()
    }

    /// One field of many entries: a line for each pair of values.
    fn alike(self, changes: &[&ValueChange]) -> Vec<String> {
        let first = changes[0];
        let kind = first.kind.as_ref().filter(|_| changes.iter().all(|one| one.kind == first.kind));
        let heading = format!(
            "{} of {} {}entries",
            first.label,
            changes.len(),
            kind.map(|kind| format!("{kind} ")).unwrap_or_default()
        );
        let number = |one: &&&ValueChange| if let Some(Value::Int(number)) = one.before { Some(number) } else { None };
        let pairs = grouped(changes.iter().ordered_by_key(number), |one| self.cut(&arrow(one)));
        let column =
            pairs.keys().map(|pair| display_width(pair)).filter(|width| *width <= LABEL_WIDTH).max().unwrap_or(0);
        let line = |(pair, changes): (&String, &Vec<&&ValueChange>)| {
            let names = changes.iter().filter_map(|one| owner(one)).collect_vec();
            let names = self.names(&names, column + 6);
            if display_width(pair) > column {
                return wrapped("    ", &format!("{names}: {pair}"), 6, self.width, plain);
            }
            wrapped(
                &format!("    {}  ", style::title(&padded(&printable(pair), column))),
                &names,
                column + 6,
                self.width,
                plain,
            )
        };
        let heading = self.caused(wrapped("  ", &heading, 4, self.width, plain), &first.causes);
        [heading, self.at_most(9, pairs.iter().map(line).collect(), "    ")].concat()
    }
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(display_width(text))))
}
