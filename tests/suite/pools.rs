//! Pools, successes and rerolls, as the commands and the sheet show them.

use rules::{Code, Roller};

use crate::support::{Project, character};

#[test]
fn large_pools_have_icepool_s_odds() {
    for (question, chance) in [
        (
            "largest_set(p) >= 8 for p in pool(40d10)",
            "598767764637034247128533577916458399/1562500000000000000000000000000000000",
        ),
        ("longest_run(p) >= 8 for p in pool(20d20)", "17548817703841916675001/163840000000000000000000"),
        ("p[3] >= 8 for p in pool(3d8! + d6!)", "47/6144"),
        (
            "successes(30d10, 8.., again = [10]) >= 12",
            "295087437988574759832067254801447539751/1000000000000000000000000000000000000000",
        ),
    ] {
        assert_eq!(character("").get(&format!("chance({question})")).unwrap().to_string(), chance);
    }
}

#[test]
fn a_pool_past_the_limit_is_refused_with_a_cheaper_way() {
    for (question, help) in [
        ("count(distinct(p)) == 9 for p in pool(40d10)", "count(f for f in p if"),
        ("largest_set(p) > p[1] for p in pool(10000d6)", "successes("),
        ("any(face in p for face in 1..50_000) for p in pool(2d50000)", "fewer things"),
    ] {
        let error = character("").get(&format!("chance({question})")).unwrap_err();
        let refusal = &error.diagnostics[0];
        assert!(refusal.code == Code::Limit && refusal.help.as_ref().unwrap().contains(help), "{error}");
    }
}

#[test]
fn what_is_wrong_with_computed_dice_is_said_when_they_are_computed() {
    let book = "input skill: Int\nsword = 2d6 + 3\nbest = 4d6kh3";
    for (formula, words) in [
        ("successes(sword, 5..)", "flat number 3"),
        ("chance(p[1] == 6 for p in pool(best))", "keeps only some"),
        ("chance(p[4] == 6 for p in pool(3d6))", "no item 4"),
        ("chance(sum(1 // (f - 3) for f in p) > 0 for p in pool(40d6))", "Division by zero"),
        ("chance(count(f for f in p if f > skill) > 1 for p in pool(40d10))", "skill"),
        ("dice(2, [])", "at least one side"),
        ("dice(2, [9_223_372_036_854_775_807])", "Overflow"),
        ("explode(roll(r * r for r in d6), [6])", "after its `in`"),
    ] {
        let error = character(book).get(formula).unwrap_err();
        assert!(error.diagnostics[0].message.contains(words), "{error}");
    }
}

#[test]
fn a_roll_marks_the_dropped_the_rerolled_and_the_counted() {
    for (formula, working) in [
        ("reroll(2d1, [1])", "[1→1, 1→1]"),
        ("successes(dice(1, [9]) + dice(1, [2]), 8..)", "[9*, 2]"),
        ("successes(dice(1, [9]), 8.., again = [9])", "[9*!, 9*!, 9*!, 9*!, 9*!, 9*!, 9*!, 9*!, 9*!, 9*]"),
    ] {
        assert_eq!(character("").roll(formula, 1, &mut Roller::new(1)).unwrap()[0].steps[0].rolled.working, working);
    }
    for roll in character("").roll("roll(p[1] + p[2] for p in pool(2d8 + d10 + d6))", 50, &mut Roller::new(1)).unwrap()
    {
        let rolled = &roll.steps[0].rolled;
        let [a, b, c, d] = [0, 1, 2, 3].map(|place| rolled.dice[place].total());
        assert!(a >= b && b >= c && c >= d && rolled.total == a + b, "{rolled}");
        assert_eq!(rolled.working, format!("[{a}, {b}, ({c}), ({d})]"));
    }
    let document = Project::new().run(&["roll", "successes(reroll(d1, [1]), [1])", "--format", "json"]).json();
    let flags = |die: usize| {
        ["kept", "rerolled", "counted"].map(|key| document["rolls"][0]["steps"][0]["dice"][die][key] == true)
    };
    assert_eq!([flags(0), flags(1)], [[false, true, false], [true, false, true]]);
}

#[test]
fn a_roll_takes_at_most_forty_characters_on_a_sheet() {
    for (formula, text) in [
        ("reroll(2d6 + 5, 1..2)", "2d6 + 5, rerolling 1-2"),
        ("reroll(2d6, [1]) + d8", "2d6 (rerolling 1) + 1d8"),
        ("explode(3d10, 9..)", "3d10, exploding on 9-10"),
        ("successes(7d10, 8.., again = [10])", "7d10, counting 8+, 10 again"),
        ("dice(4, [-1, 0, 1]) + 2", "4dF + 2"),
        ("roll(if r <= 2 then d6 else r for r in d6) + 5", "mean 9.17, from 6 to 11"),
        ("roll(p[1] for p in pool(2d2))", "mean 1.75, from 1 to 2"),
        ("d4 + d6 + d8 + d10 + d12 + d20 + d100 + 1", "mean 84.5, from 8 to 161"),
        ("dice(1, [-9_000_000_000_000_000_000, 9_000_000_000_000_000_000])", "from -9.000e18 to 9.000e18"),
    ] {
        let project = Project::new().file("game.rules", format!("x = {formula}\nsection All {{ show x, 1 rolls x }}"));
        let sheet = project.run(&["sheet", "game.rules"]).fine();
        assert!(sheet.contains(&format!("1 ({text})")) && sheet.matches(text).count() == 2, "{sheet}");
    }
}

#[test]
fn a_typed_formula_gets_its_warnings() {
    for command in [&["odds"][..], &["roll"], &["eval", "std.dice"]] {
        let output = Project::new().run(&[command, &["8d4kh4!", "--format", "json"]].concat());
        assert_eq!((output.status, &output.json()["diagnostics"][0]["code"]), (0, &"dice-order".into()));
    }
}

#[test]
fn a_cell_of_a_spreadsheet_gets_the_warning_about_the_order_too() {
    let book = "kind weapon { damage: Dice }\nentries weapon from \"weapons.csv\"";
    let project = Project::new().file("game.rules", book).file("weapons.csv", "name,damage\nA,8d4!kh4\nB,8d4kh4!\n");
    let found = project.run(&["check", "game.rules", "--format", "json"]).json()["diagnostics"].take();
    assert!(found[0]["code"] == "dice-order" && found[0]["line"] == 3 && found[1].is_null(), "{found}");
}

#[test]
fn the_spelling_that_is_offered_for_another_tool_s_dice_has_their_odds() {
    for (theirs, same) in [
        ("4dF", "4d3 - 8"),
        ("1d2ro1", "dice(1, [1, 2, 2, 2])"),
        ("2d2cs>=2", "2d2 - 2"),
        ("1d3>=3f1", "d3 - 2"),
        ("2d3mi2", "dice(2, [2, 2, 3])"),
        ("3d6b2", "3d6dl1"),
        ("2d3r1r2", "dice(2, [1, 1, 2, 2, 3, 3, 3, 3, 3])"),
        ("1d3ro1ro3", "dice(1, [1, 1, 2, 2, 2, 2, 2, 3, 3])"),
        ("2d6rr1rr2", "2d4 + 4"),
        ("2d6ir2", "2d4 + 4"),
        ("1d20rr10", "dice(1, [n for n in 1..20 if n != 10])"),
        ("4d6rr1kh3", "4d5kh3 + 3"),
        ("3d2dl1dh1", "d2"),
        ("2d4mi2ma3", "2d2 + 2"),
        ("1d4t4f2", "dice(1, [-1, -1, 0, 1])"),
        ("1d4>=4f1f2", "dice(1, [-1, -1, 0, 1])"),
        ("2d10ie9", "explode(2d10, 9..)"),
        ("2d10x9x10cs>=8", "successes(2d10, 8.., again = [9, 10])"),
        ("7d10!>=8", "successes(7d10, 8.., again = [10])"),
    ] {
        let error = character("").get(theirs).unwrap_err();
        let ours = &error.diagnostics[0].fix.as_ref().unwrap().replacement;
        assert_eq!(character("").get(&format!("{ours} == {same}")).unwrap().to_string(), "true", "{theirs} as {ours}");
    }
}

#[test]
fn no_spelling_is_offered_that_would_lose_a_part_of_the_notation() {
    for theirs in ["3d6k3", "1d20b1", "2d6d2", "5d6!p>5", "5d6mi2cs>=2", "7d10x10cs>=8f1", "7d10t8t10", "2d2rr<=2"] {
        let error = character("").get(theirs).unwrap_err();
        assert!(error.diagnostics[0].fix.is_none(), "{error}");
    }
    for (theirs, ours) in [("1d100b1", "with_bonus_tens(1)"), ("1d100p2", "with_bonus_tens(-2)")] {
        let error = character("").get(theirs).unwrap_err();
        assert!(
            error.diagnostics[0].help.as_ref().is_some_and(|it| it.contains(ours) && it.contains("std.dice")),
            "{error}"
        );
    }
}
