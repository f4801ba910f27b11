//! What is unknown, and lines that cannot be set.

use rules::{Code, ErrorKind, Value};

use crate::support::character;

#[test]
fn an_unknown_target_makes_the_field_unknown_on_every_entry_that_it_could_be() {
    let mut blank = character(
        "kind thing { size = 1 }\nkind tool is thing\ntool Saw\nthing Rock\n\
         input favourite: tool\nrule Care { favourite.size += 1 }",
    );
    assert_eq!(blank.get("Saw.size").unwrap_err().kind, ErrorKind::Unknown);
    assert_eq!(blank.get("Rock.size"), Ok(Value::Int(1)));
    blank.set("favourite = Saw").unwrap();
    assert_eq!(blank.get("Saw.size"), Ok(Value::Int(2)));
}

#[test]
fn before_is_unknown_at_level_0() {
    let mut blank = character("levels 1..5");
    assert_eq!(blank.get("before(level)"), Ok(Value::Int(0)));
    assert_eq!(blank.get("before(before(level))").unwrap_err().kind, ErrorKind::Unknown);
}

#[test]
fn setting_an_input_twice_in_one_block_is_refused() {
    let mut blank = character("input x = 0");
    assert_eq!(blank.set_all(&["x = 1", "x = 2"]).unwrap_err().diagnostics[0].code, Code::Duplicate);
    assert_eq!(blank.get("x"), Ok(Value::Int(0)));
}
