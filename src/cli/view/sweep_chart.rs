//! A sweep as a chart: lines along its first axis of numbers, or else bars along its first axis.

use itertools::Itertools;

use super::{
    chart::{Chart, Point, Series},
    sweep::heading,
};
use crate::{SweepMarkKind, SweepTable, Value, limit::Work, order::Ordered, words::one_line};

/// The SVG document, unless there is no figure to draw.
pub fn svg(table: &SweepTable, character: Option<&str>) -> Option<String> {
    let is_figure = |value: &Value| matches!(value, Value::Int(_) | Value::Number(_));
    let of_numbers = table.over.iter().position(|axis| axis.values.len() > 1 && axis.values.iter().all(is_figure));
    let along = of_numbers.unwrap_or_default();
    let axis = table.over.get(along)?;
    // How many rows lie between one value of that axis and the next.
    let stride: usize = table.over[along + 1..].iter().map(|axis| axis.values.len()).product();
    let first_rows = (0..table.rows.len()).filter(|row| (row / stride).is_multiple_of(axis.values.len()));

    let series_of = |(first_row, (position, column)): (usize, (usize, &crate::SweepColumn))| {
        let others =
            table.over.iter().zip(&table.rows[first_row].over).enumerate().filter(|(other, _)| *other != along);
        let others = others.map(|(_, (axis, value))| match value {
            Value::Pick(pick) => pick.label.clone(),
            _ => format!("{} = {value}", axis.name),
        });
        let own = (table.columns.len() > 1 || table.over.len() == 1).then(|| heading(column));
        let label = own.into_iter().chain(others).join(", ");
        let point = |(step, at): (usize, &Value)| {
            let row = &table.rows[first_row + step * stride];
            let value = row.values[position].as_ref();
            let mark = row.marks.iter().find(|mark| mark.kind == SweepMarkKind::Illegal && mark.with == column.with);
            let (words, why) =
                (value.map(|value| value.to_words(false)), mark.map(|mark| format!(". {}", mark.message)));
            Point {
                x: of_numbers.and_then(|_| figure(at)).unwrap_or(step as f64),
                y: value.and_then(figure),
                is_marked: mark.is_some(),
                tip: format!("{label}, {} = {at}: {}{}", axis.name, words.unwrap_or_default(), why.unwrap_or_default()),
            }
        };
        let points =
            axis.values.iter().enumerate().map(point).ordered_by(|one, other| one.x.total_cmp(&other.x)).collect();
        Series { label: Some(label), points }
    };
    let series = first_rows.cartesian_product(table.columns.iter().enumerate()).map(series_of);
    let series = series.filter(|series| series.points.iter().any(|point| point.y.is_some())).collect_vec();

    let formulas = table.columns.iter().map(|column| one_line(&column.formula)).unique().join(", ");
    let cells = || table.rows.iter().flat_map(|row| &row.values);
    let notes = [
        character.map(|name| format!("For {name}.")),
        cells().any(|cell| matches!(cell, Some(Value::Dice(_)))).then(|| "Dice are drawn at their mean.".into()),
        series
            .iter()
            .flat_map(|series| &series.points)
            .any(|point| point.is_marked)
            .then(|| "What is hollow is illegal.".into()),
        cells().any(Option::is_none).then(|| "What failed is left out.".into()),
    ];
    let chart = Chart {
        title: format!("{formulas} by {}", table.over.iter().map(|axis| &axis.name).join(" and ")),
        subtitle: notes.into_iter().flatten().join(" "),
        x_label: axis.name.clone(),
        y_label: formulas,
        y_unit: "",
        categories: of_numbers.is_none().then(|| axis.values.iter().map(|value| value.to_words(false)).collect()),
        series,
    };
    (!chart.series.is_empty()).then(|| chart.svg())
}

/// The height at which a value is drawn.
fn figure(value: &Value) -> Option<f64> {
    let figure = match value {
        Value::Bool(truth) => u8::from(*truth).into(),
        Value::Int(whole) => *whole as f64,
        Value::Number(number) => number.to_f64(),
        Value::Dice(dice) => dice.mean(&mut Work::new()).ok()?.to_f64(),
        _ => return None,
    };
    // Far beyond this, the distance between two figures would be no number.
    (figure.abs() < 1e300).then_some(figure)
}
