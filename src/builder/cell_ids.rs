//! Names for the cells of a sheet that stay the same when the character changes.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{
    sheet::{Cell, Part, Row, Section, Sheet},
    words::label_with_owner,
};

/// A cell, and where it stands on its sheet.
pub(crate) struct CellOnSheet<'a> {
    /// It follows from the cell's section, row and formula, so it outlasts a new value and a new row.
    pub id: String,
    /// The position of its section.
    pub section: usize,
    /// The label of its table, if it is in one.
    pub table: Option<&'a str>,
    pub row: Option<&'a Row>,
    pub cell: &'a Cell,
}

impl CellOnSheet<'_> {
    /// Its label where it stands alone. In a table, that starts with the label of its row.
    pub fn label(&self) -> String {
        self.row.map_or_else(|| self.cell.label.clone(), |row| label_with_owner(&row.label, &self.cell.label))
    }
}

/// Every cell, in the order of the sheet.
pub(crate) fn cells_of(sheet: &Sheet) -> Vec<CellOnSheet<'_>> {
    let (mut placed, mut used) = (Vec::new(), FxHashSet::default());
    for (section, Section { name, parts, .. }) in sheet.sections.iter().enumerate() {
        for part in parts {
            let lines: Vec<_> = match part {
                Part::Values { values } => vec![(None, None, values)],
                Part::Table { label, rows, .. } => {
                    rows.iter().map(|row| (Some(label.as_str()), Some(row), &row.cells)).collect()
                }
            };
            for (table, row, cells) in lines {
                let key = table.zip(row.map(|row| row.item.to_string()));
                for cell in cells {
                    let mut number = FxBuildHasher.hash_one((name, &key, &cell.formula)) as u32;
                    while !used.insert(number) {
                        number = number.wrapping_add(1);
                    }
                    placed.push(CellOnSheet { id: format!("c{number:08x}"), section, table, row, cell });
                }
            }
        }
    }
    placed
}
