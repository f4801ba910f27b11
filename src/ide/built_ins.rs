//! What the built-in functions do and give.

use crate::{
    check::{BUILT_IN_FUNCTIONS, THROW},
    program::Type,
};

/// A built-in function.
pub(super) struct BuiltInFunction {
    pub name: &'static str,
    /// A call with its parameters.
    pub usage: &'static str,
    pub description: &'static str,
    /// The type of its result, unless that follows its arguments.
    pub result: Option<Type>,
}

/// Every built-in function.
pub(super) fn built_in_functions() -> impl Iterator<Item = BuiltInFunction> {
    let described =
        |(name, usage)| BuiltInFunction { name, usage, description: description(name), result: result(name) };
    BUILT_IN_FUNCTIONS.into_iter().chain([THROW]).map(described)
}

fn result(name: &str) -> Option<Type> {
    Some(match name {
        "floor" | "ceil" | "round" | "count" | "index_of" | "largest_set" | "longest_run" | "throw" => Type::Int,
        "any" | "every" | "has" => Type::Bool,
        "join" | "signed" => Type::Text,
        "dice" | "reroll" | "explode" | "successes" | "roll" => Type::Dice,
        "chance" => Type::Number,
        _ => return None,
    })
}

fn description(name: &str) -> &'static str {
    match name {
        "floor" => "Rounds down to a whole number: 3 for `7/2`, and -4 for `-7/2`.",
        "ceil" => "Rounds up to a whole number: 4 for `7/2`.",
        "round" => "Rounds to the nearest whole number, and a half away from zero: 3 for `5/2`.",
        "abs" => "A number without its sign: 2 for `-2`.",
        "mod" => "The remainder of a division, with the sign of the divisor: `mod(7, 3)` is 1.",
        "min" => "The lowest of several values, or of a list. An empty list gives `none`.",
        "max" => "The highest of several values, or of a list. An empty list gives `none`.",
        "clamp" => "The value, but at least `low` and at most `high`: `clamp(25, 1, 20)` is 20.",
        "sum" => "Adds up a list of numbers or dice: `sum(item.weight for item in gear)`.",
        "product" => "Multiplies the numbers of a list: 24 for `[2, 3, 4]`.",
        "count" => "How many items a list has: `count(taken(feat))`.",
        "any" => "Whether at least one condition holds: `any(s.level >= 3 for s in spells)`.",
        "every" => "Whether all conditions hold, as they do in an empty list: `every(has(f) for f in needs)`.",
        "first" => "The first item of a list, or `none` if it is empty.",
        "last" => "The last item of a list, or `none` if it is empty.",
        "sort" => "A list in rising order. Entries go by their declared order.",
        "distinct" => "A list without its repeats.",
        "index_of" => "Where an item first stands in a list, counted from 1, or `none` if it is not there.",
        "join" => "The items of a list as one text: `join([6, 1], \"/\")` is \"6/1\".",
        "signed" => "A number as a text with its sign: \"+2\" for `2`.",
        "has" => "Whether the character has taken an entry, through any choice or grant.",
        "all" => "Every entry of a kind and of its child kinds, in declared order.",
        "taken" => "The picks that the character has of a kind or of an entry, each once.",
        "dice" => "So many dice. In place of their sides it takes a list of their faces: `dice(4, [-1, 0, 1])`.",
        "reroll" => "Each die that shows one of the faces is thrown once more, and that stands: `reroll(2d6, 1..2)`.",
        "explode" => "Each die that shows one of the faces is thrown again, and that is added: `explode(3d10, 9..)`.",
        "successes" => {
            "How many of the dice show one of the faces: `successes(7d10, 8..)`. With `again = [10]`, each 10 adds a die."
        }
        "pool" => "Names what each die shows, highest first: `chance(p[2] == 6 for p in pool(4d6))`.",
        "largest_set" => "How many items are alike at most: 2 for `[3, 5, 3]`.",
        "longest_run" => "The most whole numbers in a row: 3 for `[4, 2, 3, 6]`.",
        "roll" => "A new roll, made from what other dice show: `roll(if r == 1 then d6 else r for r in d6)`.",
        "roll_on" => "In a cell of a random table, sends the roll on to another table.",
        "chance" => "The exact probability of a condition on dice: `chance(d20 + 5 >= 15)` is 55%.",
        "base" => "A value as it starts, before anything is added to it, multiplies it or limits it.",
        "per_level" => "Lists a value as it was at each level so far: `sum(per_level(hp_roll))`.",
        "before" => "A value as it was one level back.",
        "given" => "A value as if these inputs were set: `given(defense, surprised = true)`.",
        "throw" => "In an action, throws the dice once and gives the result.",
        _ => "",
    }
}

#[test]
fn each_is_described() {
    built_in_functions().for_each(|function| assert!(function.description.ends_with('.'), "{}", function.name));
}
