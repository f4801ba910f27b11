//! The counted reasons of a sum add up to its value.

use std::cell::Cell;

use proptest::{prelude::*, test_runner::TestCaseResult};
use rules::{Character, Depth, Reason, ReasonOperation, Value};

use super::for_sound_books;

/// Checks a value's reasons and theirs in turn, and counts the sums of several terms. The language itself does the
/// adding; rolls are compared by their means and their ends.
fn check(judge: &mut Character, value: Option<&Value>, reasons: &[Reason], sums: &Cell<usize>) -> TestCaseResult {
    let is_amount = |value: &&Value| matches!(value, Value::Int(_) | Value::Number(_) | Value::Dice(_));
    let is_remark = |reason: &&Reason| reason.operation == ReasonOperation::From && reason.value.is_none();
    let counted: Vec<_> = reasons.iter().filter(|reason| reason.counted && !is_remark(reason)).collect();
    if let Some(value) = value.filter(is_amount)
        && !counted.is_empty()
        && counted.iter().all(|reason| reason.operation == ReasonOperation::Add)
    {
        let terms: Option<Vec<_>> =
            counted.iter().map(|reason| Some(format!("({})", reason.value.as_ref()?))).collect();
        prop_assert!(terms.is_some(), "a term of {} has no value: {:#?}", value, reasons);
        let total = terms.unwrap_or_default().join(" + ");
        let same = match value {
            Value::Dice(_) => {
                format!("({total} + d2).mean == ({value} + d2).mean and ({total} + d2).max == ({value} + d2).max")
            }
            _ => format!("{total} == {value}"),
        };
        prop_assert_eq!(judge.get(&same).ok(), Some(Value::Bool(true)), "{}: {:#?}", same, reasons);
        sums.set(sums.get() + usize::from(counted.len() > 1));
    }
    reasons.iter().try_for_each(|reason| {
        prop_assert!(!reason.label.is_empty() && (reason.counted || reason.because.is_some()), "{:#?}", reason);
        check(judge, reason.value.as_ref(), &reason.reasons, sums)
    })
}

#[test]
fn counted_reasons_add_up() {
    let sums = Cell::new(0);
    for_sound_books(300, |rulebook, _| {
        let (mut character, mut judge) = (rulebook.default_character().unwrap(), rulebook.blank_character());
        for (name, value) in character.sheet().values {
            for depth in [Depth::Levels(4), Depth::All] {
                let explanation = character.explain(&name, depth).unwrap();
                prop_assert!(!explanation.reasons.is_empty(), "{} has no reasons", name);
                prop_assert_eq!(&explanation.incomplete, &None, "{}", name);
                check(&mut judge, value.as_ref(), &explanation.reasons, &sums)?;
            }
        }
        Ok(())
    });
    assert!(sums.get() > 1000, "only {sums:?} sums were met");
}
