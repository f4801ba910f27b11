//! Random lines for bags that hold bags, against a plain walk from the sheet's choice.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rules::{Code, Value};

use super::{everything, runner};
use crate::support::rulebook;

const BOOK: &str = "
levels 1..3
kind item { max_copies = none }
item Ring { luck += 1; require luck < 1 or level > 1 }
item Lamp { grant Bag(4) when level > 1; require has(Ring) }
item Bag {
  option number: Int
  choice contents: [item] { budget = 2 + luck; cost = if level > 2 then 2 else nth }
  choice best: item? in contents
}
choice gear: [item]
luck = 0
held = [b.contents.spent for b in taken(Bag)]
section Main { show held, gear, luck, taken(item) }
";

const ITEMS: [&str; 7] = ["Bag(0)", "Bag(1)", "Bag(2)", "Bag(3)", "Bag(4)", "Ring", "Lamp"];

/// A level, the bag that takes an item or else 5 for the sheet, and the item.
type Line = (usize, usize, usize);

fn written(&(level, bag, item): &Line) -> String {
    let choice = if bag < 5 { format!("{}.contents", ITEMS[bag]) } else { "gear".into() };
    format!("level {level} {{ {choice} += [{}] }}", ITEMS[item])
}

/// The bags and items that can be reached from these, at the last level.
fn reached(lines: &[Line], mut waiting: Vec<usize>, with_grants: bool) -> BTreeSet<usize> {
    let (mut found, is_past_first) = (BTreeSet::new(), lines.iter().any(|line| line.0 > 1));
    while let Some(item) = waiting.pop() {
        if found.insert(item) {
            waiting.extend(lines.iter().filter(|line| item < 5 && line.1 == item).map(|line| line.2));
            waiting.extend((item == 6 && is_past_first && with_grants).then_some(4));
        }
    }
    found
}

#[test]
fn what_is_taken_is_what_the_sheet_leads_to() {
    let (rulebook, circles) = (rulebook(BOOK), std::cell::Cell::new(0));
    let outcome = runner(120).run(&prop::collection::vec((1..4usize, 0..7usize, 0..7usize), 1..9), |lines| {
        let mut warm = rulebook.blank_character();
        for made in 1..=lines.len() {
            let (lines, mut cold) = (&lines[..made], rulebook.blank_character());
            warm.set(&written(&lines[made - 1])).unwrap();
            lines.iter().for_each(|line| cold.set(&written(line)).unwrap());
            let diagnostics = warm.diagnostics();
            prop_assert_eq!(&diagnostics, &cold.diagnostics());
            prop_assert_eq!(everything(&mut warm, 1), everything(&mut cold, 1));

            let inside = |bag: usize| lines.iter().filter(|line| line.1.min(5) == bag).map(|line| line.2).collect();
            let taken = reached(lines, inside(5), true);
            let is_circle = taken.iter().any(|bag| *bag < 5 && reached(lines, inside(*bag), false).contains(bag));
            prop_assert_eq!(diagnostics.iter().any(|found| found.code == Code::Loop), is_circle);
            circles.set(circles.get() + usize::from(is_circle));
            for (item, name) in ITEMS.iter().enumerate().filter(|_| !is_circle) {
                prop_assert_eq!(warm.get(&format!("has({name})")).unwrap(), Value::Bool(taken.contains(&item)));
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    assert!(circles.get() > 5, "only {circles:?} characters had a circle");
}
