//! What actions make of a character's text.

use rules::{Loader, MemoryFiles};

use super::{done, file, load};

#[track_caller]
fn saves(has_levels: bool, before: &str, calls: &[&str], after: &str) {
    let mut ada = load(has_levels, &file(before));
    calls.iter().for_each(|call| drop(done(&mut ada, call)));
    assert_eq!(ada.text_after_play().unwrap(), file(after));
}

#[test]
fn the_lines_of_an_input_become_one() {
    saves(true, "\n  level 1 {}\n", &["hurt(5)", "hurt(7)"], "\n  level 1 {}\n\n  now { damage = 12 }\n");
    saves(true, " now { damage = 1 + 2; mp = 4; damage += 2 } ", &["hurt(1)"], " now { damage = 6; mp = 4 } ");
    saves(true, " damage = 2; now { damage += 2 } ", &["hurt(1)"], " damage = 2; now { damage = 5 } ");
    saves(true, " now { damage = 1 + 2 } ", &["hurt(0)"], " now { damage = 1 + 2 } ");
}

#[test]
fn without_levels_the_line_is_rewritten() {
    saves(false, "\n  damage = 3 # a bite\n  mp = 2\n", &["hurt(1)"], "\n  damage = 4 # a bite\n  mp = 2\n");
    saves(false, " now { damage = 3 } ", &["hurt(1)"], " now { damage = 4 } ");
    saves(false, "\n  mp = 2\n", &["hurt(1)"], "\n  mp = 2\n  damage = 1\n");
    saves(false, "\n  damage = 3\n  mp = 2\n", &["heal()"], "\n  mp = 2\n");
}

#[test]
fn a_line_goes_only_if_it_repeats_the_earlier_value_or_a_constant_default() {
    saves(true, "\n  mp = 2\n  now { damage = 3 }\n", &["heal()"], "\n  mp = 2\n");
    saves(true, "\n  damage = 2\n  now { damage = 7 }\n", &["heal()"], "\n  damage = 2\n");
    saves(true, " damage = 2; now { damage = 3 } ", &["heal()"], " damage = 2; now { damage = 0 } ");
    saves(true, " now { stamina = 3; mp = 1 } ", &["rest()"], " now { stamina = 10 } ");
    saves(true, "\n  stance = Calm\n  now { stance = Wild }\n", &["stand(Calm)"], "\n  stance = Calm\n");
    saves(true, " stance = Calm; now { stance = Wild } ", &["stand(none)"], " stance = Calm; now { stance = none } ");
}

#[test]
fn a_list_choice_gets_its_net_change() {
    let with = |now: &str| format!(" gear = [Rope]; now {{ mp = 1{now} }} ");
    saves(
        true,
        &with(""),
        &["get([Potion, Sword(2)])", "get(Potion)"],
        &with("; gear += [Potion * 2, Sword(plus = 2)]"),
    );
    saves(true, &with("; gear += [Potion * 2, Sword(2)]"), &["drop(Potion)"], &with("; gear += [Potion, Sword(2)]"));
    saves(true, &with("; gear += Potion"), &["drop([Potion, Rope, Plate])"], &with("; gear -= [Rope]"));
    saves(true, &with("; gear -= [Rope]"), &["get(Rope * 2)"], &with("; gear += [Rope]"));
    saves(true, &with("; gear += [Potion]"), &["drop(Potion)", "get(Plate)"], &with("; gear += [Plate]"));
    saves(true, &with(""), &["get(Potion)", "drop(Potion)"], &with(""));
    saves(true, &with(""), &["Haste.cast()"], " gear = [Rope]; now { mp = 0; effects += [Haste] } ");
}

#[test]
fn the_lines_of_a_pick_are_found_however_it_is_written() {
    let with = |now: &str| format!(" let old = Wand(\"a\"); now {{ gear = [old, Sack]{now} }} ");
    saves(true, &with("; old.charges = 2"), &["zap(\"a\", none)"], &with("; old.charges = 1"));
    saves(true, &with("; old.charges = 2"), &["recharge()"], &with(""));
    saves(true, &with(""), &["zap(\"a\", Calm)"], &with("; Wand(\"a\").charges = 2; Wand(\"a\").aim = Calm"));
    saves(true, &with("; Sack.contents = [Rope]"), &["stow(Rope)"], &with("; Sack.contents = [Rope * 2]"));
}

#[test]
fn a_formula_for_several_picks_stays() {
    let kit = "\n  let kit = [Rope, Potion]\n  gear = kit\n";
    saves(false, kit, &["get(Rope)"], &format!("{kit}  gear += [Rope]\n"));
    saves(false, kit, &["drop(Potion)"], &format!("{kit}  gear -= [Potion]\n"));
    saves(
        false,
        " let blade = Sword(1); gear = [blade] ",
        &["get(Sword(1))"],
        " let blade = Sword(1); gear = [blade * 2] ",
    );
}

#[test]
fn comments_and_line_ends_stay() {
    let before =
        "\r\n  gear = [\r\n    Rope, # silk\r\n    Potion * 3, # red\r\n  ]\r\n  # ouch\r\n  damage = 1 # a bite\r\n";
    let after = "\r\n  gear = [\r\n    # silk\r\n    Potion * 2, # red\r\n  ]\r\n  # ouch\r\n  # a bite\r\n";
    saves(false, before, &["Potion.drink()", "drop(Rope)"], after);
}

#[test]
fn a_text_stays_text() {
    let call = r#"write("\" } \{hp\} # \\ \n")"#;
    saves(false, " note = \"a\" ", &[call], r#" note = "\" \} \{hp\} # \\ \n" "#);
}

#[test]
fn many_new_lines_are_all_written() {
    let entries: String = (0..60).map(|number| format!("k E{number}\n")).collect();
    let book = format!(
        "levels 1..2\nkind k {{ input n: Int = 0 }}\n{entries}action a() {{ for e in all(k) {{ e.n = 2 }} }}\n"
    );
    let mut ada = crate::support::character(&format!("{book}character Ada {{}}"));
    done(&mut ada, "a()");
    let mut saved = crate::support::character(&ada.text_after_play().unwrap());
    assert_eq!(saved.get("sum(e.n for e in all(k))").unwrap().to_string(), "120");
}

#[test]
fn what_a_file_could_not_say_is_not_saved() {
    let refusal = |mut ada: rules::Character, call| {
        done(&mut ada, call);
        ada.text_after_play().unwrap_err().diagnostics.remove(0).message
    };
    let mut ada = load(true, &file(""));
    assert!(refusal(ada.rulebook().blank_character(), "hurt(1)").contains("blank"));
    ada.set("mp = 3").unwrap();
    assert!(refusal(ada, "hurt(1)").contains("further lines"));

    let files = MemoryFiles::new()
        .with("game.rules", super::GAME)
        .with("ada.rules", file(""))
        .with("house.rules", "item Torch");
    let ada = Loader::new(&files).with("house.rules").load("ada.rules").unwrap().default_character().unwrap();
    assert!(refusal(ada, "get(Torch)").contains("`Torch`"));
}
