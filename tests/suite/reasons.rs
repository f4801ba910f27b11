//! Explanations in a player's words.

use rules::{Depth, Reason, ReasonOperation};

use crate::support::{Project, character};

/// The reasons that `rules explain game.rules …` gives, each as "operation value label | because @ house rule".
fn explained(project: &Project, arguments: &[&str]) -> Vec<String> {
    let json = project.run(&[&["explain", "game.rules", "--format", "json"], arguments].concat()).json();
    fn collect(reasons: &serde_json::Value, indent: &str, lines: &mut Vec<String>) {
        for reason in reasons.as_array().unwrap() {
            let text = |key: &str| reason[key].as_str().map_or_else(|| reason[key].to_string(), String::from);
            let optional =
                |key, lead| if reason[key as &str].is_null() { String::new() } else { format!("{lead}{}", text(key)) };
            let mark = if reason["counted"] == true { "" } else { "✗ " };
            let (because, house_rule) = (optional("because", " | "), optional("house_rule", " @ "));
            lines.push(format!(
                "{indent}{mark}{}{} {}{because}{house_rule}",
                text("operation"),
                optional("value", " "),
                text("label")
            ));
            collect(&reason["reasons"], &format!("{indent}  "), lines);
        }
    }
    let mut lines = Vec::new();
    collect(&json["reasons"], "", &mut lines);
    lines
}

/// The first level of the reasons of `x` in this book.
fn reasons_of_x(book: &str) -> Vec<String> {
    explained(&Project::new().file("game.rules", book), &["x", "--depth", "1"])
}

#[test]
fn a_sum_has_a_line_for_each_term_that_is_not_zero() {
    let book = "agility = 3\nluck = 0\nwound = 2\nx = agility + luck + 10 - wound\nrule Blessing { x += 1 }";
    assert_eq!(reasons_of_x(book), ["add 10 to begin with", "add 3 Agility", "add -2 Wound", "add 1 Blessing"]);
}

#[test]
fn a_function_a_let_and_a_value_that_hands_on_have_no_line() {
    let book = "might = 3\ngrip = might\nskill = 2\nfn total(a: Int) = let b = a + skill then b\nx = total(grip)";
    assert_eq!(reasons_of_x(book), ["add 3 Might", "add 2 Skill"]);
}

#[test]
fn what_is_subtracted_has_reasons_that_add_up_to_it() {
    let project = Project::new().file("game.rules", "a = 2\nb = 3\ncost = a + b\nx = 9 - cost");
    assert_eq!(explained(&project, &["x"]), ["add 9 to begin with", "add -5 Cost", "  add -2 A", "  add -3 B"]);
}

#[test]
fn only_the_way_taken_is_shown_with_its_condition_in_words() {
    let book = "input surprised = false\ninput rank = 4\nagility = 2\nguard = 1\n\
                x = (if surprised then 0 else agility) + (if rank >= 3 then guard else -9)";
    assert_eq!(reasons_of_x(book), ["add 2 Agility | you are not surprised", "add 1 Guard | Rank (4) is at least 3"]);
}

#[test]
fn the_loser_of_a_max_is_marked_and_a_limit_shows_only_when_it_is_reached() {
    let book = |formula| format!("armor = 2\ntraining = 3\nx = {formula}");
    let loser = "✗ add 2 Armor | only the higher of this and Training counts";
    assert_eq!(reasons_of_x(&book("max(armor, training)")), ["add 3 Training", loser]);
    assert_eq!(reasons_of_x(&book("clamp(armor + training, 0, 9)")), ["add 2 Armor", "add 3 Training"]);
    let limited = ["add 1 the most that it can be", "✗ add 2 Armor | it cannot be more than 1"];
    assert_eq!(reasons_of_x(&book("min(armor, 1)")), limited);
    let capped = book("armor + training\nrule Curse { cap x at 4; raise x to 1 }");
    assert_eq!(reasons_of_x(&capped), ["add 2 Armor", "add 3 Training", "cap 4 Curse, down from 5"]);
}

#[test]
fn a_product_is_one_line_of_labels_and_numbers() {
    assert_eq!(reasons_of_x("input rank = 9\nx = rank // 2"), ["from 4 Rank 9 ÷ 2, rounded down"]);
    assert_eq!(reasons_of_x("input rank = 3\nx = (rank + 1) * 5%"), ["from 1/5 (Rank 3 + 1) × 5%"]);
    assert_eq!(
        reasons_of_x("x = 7\nrule Half { x *= 1/2 }"),
        ["add 7 to begin with", "multiply 1/2 Half, rounded down"]
    );
}

#[test]
fn a_sum_inside_a_function_is_shown_item_by_item() {
    let book = "kind item { weight: Int }\nitem Jerkin { weight = 14 }\nitem OakStaff { weight = 5 }\nchoice gear: [item]\n\
                fn heft(things: [item]) = sum(t.weight for t in things)\nx = heft(gear)\n\
                character Ann { gear = [Jerkin, OakStaff] }";
    assert_eq!(reasons_of_x(book), ["add 14 Jerkin", "add 5 Oak Staff"]);
}

#[test]
fn equal_levels_share_a_line() {
    let book = "levels 1..9\ninput roll: Int each level = 4\nx = sum(per_level(roll))\n\
                character Ann { level 1 { roll = 8 }; level 4 {} }";
    let lines = ["add 8 Level 1: Roll, set by the character", "add 12 Levels 2 to 4, 4 each: Roll, by default"];
    assert_eq!(reasons_of_x(book), lines);
}

#[test]
fn two_levels_stand_before_the_groups_and_a_common_condition_is_said_once() {
    let book = "levels 1..20\ninput rested = true\nx = 1 + (if rested then sum(per_level(level)) else 0)\n\
                character Ann { level 1..12 {} }";
    let lines = reasons_of_x(book);
    assert_eq!(lines[1..4], ["add 1 Level 1: Level | you are rested", "add 2 Level 2: Level", "add 12 Levels 3 to 5"]);
}

#[test]
fn what_a_sum_leaves_out_is_marked() {
    let book = "a = 3\nb = 1\nc = 2\nfree = 1\n\
                fn pay(costs: [Int]) = sum(sort(costs)[i] for i in 1..count(costs) - free)\nx = pay([a, b, c])";
    let lines = reasons_of_x(book);
    assert_eq!(lines, ["add 1 B", "add 2 C", "✗ add 3 A | the highest are left out, as many as Free 1"]);
}

#[test]
fn a_roll_has_one_outcome_worked_out() {
    let project = Project::new().file("game.rules", "input might = 3\nx = roll(n * might for n in 1d3)");
    assert_eq!(explained(&project, &["x"])[1], "  from 6 the roll (2) × Might 3, for example");
}

#[test]
fn a_value_is_no_rival_of_itself_and_bare_numbers_go_by_their_list() {
    assert_eq!(reasons_of_x("a = 2\ninput most: Int? = none\nx = min(a, most ?? a)").len(), 1);
    let lines = reasons_of_x("input foes = [4, 7]\nx = (max(foes) ?? 0) + count(foes)");
    assert_eq!(lines, ["add 7 the highest of Foes", "add 2 the number of Foes"]);
}

#[test]
fn a_variant_that_is_left_off_goes_without_saying() {
    let book = |on| format!("input hard_mode = {on}\na = 2\nb = 3\nx = 1 + (if hard_mode then a else b)");
    assert_eq!(reasons_of_x(&book(false))[1], "add 3 B");
    assert_eq!(reasons_of_x(&book(true))[1], "add 2 A | “Hard mode” applies");
}

#[test]
fn a_short_answer_goes_deeper_and_a_line_with_more_says_so() {
    let project = Project::new().file("game.rules", "deep = 2\nc = deep + 1\nb = c + 1\nx = b + 1");
    let text = |options: &[&str]| project.run(&[&["explain", "game.rules", "x"], options].concat()).fine();
    let (usual, cut) = (text(&[]), text(&["--depth", "2"]));
    assert!(usual.contains("Deep") && !usual.contains('▸'), "{usual}");
    assert!(cut.contains("C ▸") && cut.contains("--depth 4") && !cut.contains("Deep"), "{cut}");
}

#[test]
fn a_table_is_named_with_its_row() {
    let book =
        "input bulk = 2\ntable loads {\n| bulk | penalty |\n| ..1 | 0 |\n| 2.. | -1 |\n}\nx = loads[bulk].penalty";
    let project = Project::new().file("game.rules", book);
    assert_eq!(explained(&project, &["x"]), ["from -1 Loads, row 2", "  from 2 Bulk, by default"]);
}

#[test]
fn a_text_has_the_reasons_of_the_number_that_it_dresses() {
    assert_eq!(
        reasons_of_x("aim = 4\nwind = -1\nx = join([signed(n) for n in [aim + wind]], \"/\")"),
        ["add 4 Aim", "add -1 Wind"]
    );
}

#[test]
fn an_effect_that_is_far_off_waits_under_all() {
    let book = "input raging = false\ninput rank = 2\nx = 10\nrule Rage { x += 2 when raging }\n\
                rule Epic { x += 5 when rank >= 30 }\nrule Both { x += 1 when raging and rank >= 30 }";
    let near = ["add 10 to begin with", "✗ add 2 Rage | only when you are raging"];
    assert_eq!(reasons_of_x(book), near);
    let all = explained(&Project::new().file("game.rules", book), &["x", "--all"]);
    assert_eq!((all.len(), all[2].as_str()), (4, "✗ add 5 Epic | only when Rank (2) is at least 30"));
}

#[test]
fn an_unknown_says_what_it_waits_for_by_its_label() {
    let book = "input hit_roll \"Die roll\": Int\nbonus_points = 2\nx = hit_roll + bonus_points";
    assert_eq!(reasons_of_x(book), ["from Die roll: waits for Die roll", "from 2 Bonus points"]);
}

#[test]
fn a_house_rule_is_named_on_the_lines_that_it_made() {
    let house = "book thursday \"Thursday\"\nuse \"game.rules\"\namend x = previous + 2\nrule Mud { x -= 1 }";
    let project = Project::new().file("game.rules", "agility = 3\nx = 10 + agility").file("house.rules", house);
    let lines = ["add 10 to begin with", "add 3 Agility", "add 2 Thursday @ Thursday", "add -1 Mud @ Thursday"];
    assert_eq!(explained(&project, &["x", "--with", "house.rules"]), lines);
}

#[test]
fn a_line_that_sums_up_a_house_rule_names_it() {
    let game = "levels 1..9\ndie = 4\ngrit = 1\nx = sum(per_level(die + grit))\ncharacter Ann { level 1 {} }";
    let house = "book thursday \"Thursday\"\nuse \"game.rules\"\namend die = 6";
    let project = Project::new().file("game.rules", game).file("house.rules", house);
    let lines = explained(&project, &["x", "--with", "house.rules", "--depth", "1"]);
    assert_eq!(lines, ["add 7 Level 1: Die 6 + Grit 1 @ Thursday"]);
}

#[test]
fn a_book_that_uses_another_is_a_house_rule_only_where_it_changes_that_one() {
    let hero = "book hero \"Heroes\"\nuse \"core.rules\"\nac = 10\nrule Tough { ac += 1 }\nkind race\n\
                race Elf { pace += 5 }\nchoice race: race\namend reach = previous + 1";
    let project = Project::new()
        .file("core.rules", "book core \"Core\"\npace = 30\nreach = 5")
        .file("hero.rules", hero)
        .file("game.rules", "use \"hero.rules\"\ncharacter Ann { race = Elf }");
    for view in [&[][..], &["--formulas"]] {
        let is_marked =
            |name| project.run(&[&["explain", "game.rules", name], view].concat()).fine().contains("house rule");
        assert_eq!(["ac", "pace", "reach"].map(is_marked), [false, false, true]);
    }
}

#[test]
fn an_explanation_that_runs_out_of_work_says_so() {
    let values = (0..18).map(|n| format!("v{n} = a + count([count(1..900000) for i in 1..5])\n"));
    let total = (0..18).map(|n| format!("v{n}")).collect::<Vec<_>>().join(" + ");
    let book = format!("input a = 1\n{}rule R {{ v17 += 100 }}\nx = {total}", values.collect::<String>());
    let output = Project::new().file("game.rules", book).run(&["explain", "game.rules", "x", "--formulas"]);
    assert_eq!(output.status, 1);
    assert!(output.stdout.contains("incomplete") && output.stderr.contains("limit"), "{output:?}");
}

#[test]
fn formulas_of_any_size_are_explained_quickly() {
    let doubling: String = (1..40).map(|n| format!("fn f{n}(a: Int) = f{m}(a) + f{m}(a)\n", m = n - 1)).collect();
    let chain: String = (1..3000).map(|n| format!("v{n} = v{}\n", n - 1)).collect();
    let book =
        format!("input v0 = 1\nfn f0(a: Int) = a\n{doubling}{chain}x = f39(v2999)\ny = sum(n * v0 for n in 1..30000)");
    let mut character = character(&book);
    assert_eq!(character.explain("v2999", Depth::All).unwrap().reasons[0].label, "V0, by default");
    for name in ["x", "y"] {
        let explanation = character.explain(name, Depth::All).unwrap();
        let says_so = |reason: &Reason| reason.label.contains("too many steps");
        assert!(explanation.reasons.iter().any(says_so), "{name}: {:?}", explanation.reasons.first());
        assert!(
            explanation.reasons.len() < 100
                && explanation.reasons.iter().all(|reason| reason.operation != ReasonOperation::Set)
        );
    }
}

#[test]
fn the_usual_questions_as_a_player_reads_them() {
    let questions = [
        "gamma defense --character Vivi --set effects=[Blink,Blinka]",
        "gamma Staff.to_hit --character Vivi",
        "gamma hp --character Auron",
        "gamma Education.total --character Vivi",
        "gamma Quake.mp_cost --character Vivi",
    ];
    let answer = |question: &str| {
        let text = Project::new().run(&["explain"].into_iter().chain(question.split(' ')).collect::<Vec<_>>()).fine();
        // The places are left out, so that a new line in a book does not change this.
        let words =
            |line: &str| line.split("  gamma/").next().unwrap().split("  std").next().unwrap().trim_end().to_owned();
        text.lines().map(words).filter(|line| line.contains(char::is_alphanumeric)).collect::<Vec<_>>().join("\n")
    };
    insta::assert_snapshot!(questions.map(answer).join("\n\n"));
}

#[test]
fn a_clerics_spells_are_traced_to_the_levels_that_gave_them() {
    let text = Project::new().run(&["explain", "besm", "Cleric.spell_counts", "--character", "Brokk"]).fine();
    assert!(text.contains("3  Gained at level 1") && text.contains("1  Gained at level 3"), "{text}");
}

#[test]
fn a_pool_is_explained_by_one_fall_of_its_dice() {
    let glitch = "skill = 2\nx = chance(count(f for f in p if f == 1) == count(p) for p in pool((skill)d6))";
    let lines = explained(&Project::new().file("game.rules", glitch), &["x"]).join("\n");
    for words in ["a pool of 2d6", "dice that show 1 (2)", "the number of dice (2)", "show 1 and 1", "2 Skill"] {
        assert!(lines.contains(words), "{lines}");
    }
    let hits = reasons_of_x("skill = 2\ntarget = 5\nx = successes((skill)d6, target..)");
    assert!(hits[0].contains("how many of") && hits[0].contains("show Target 5 or more"), "{hits:?}");
}

#[test]
fn a_chance_that_is_certain_on_some_rolls_says_yes_and_no() {
    let game = "extra: Dice = 7\nhits = chance(face >= 19 or (face > 1 and face + extra >= 15) for face in d20)";
    let told = Project::new().file("game.rules", game).run(&["explain", "game.rules", "hits", "--all"]).fine();
    assert!(told.contains("no, on 1 to 7") && told.contains("yes, on 8 to 20") && !told.contains("below 19"), "{told}");
}
