use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use super::{Attempt, DiceSource, OwnThrow, PlacedCell, PlayLog, Report, TargetOdds};
use crate::{
    api::Loader,
    builder::{Builder, EditError, StartOptions},
    load::MemoryFiles,
    value::Value,
};

const GAME: &str = r#"input damage: Int now in 0.. = 0
input dodging: Bool now = false
input spent: Int now = 0
kind state
state Haste { armor += 2 }
kind item { max_copies = none }
item Rope
choice states: [state] now
choice gear: [item] now
hp = 20 - damage
armor = 10
action hurt(amount: Int in 0..) { require amount < 100 else "That is too much"; damage += amount }
action strike() { say "{throw(d20 + 3)} to hit, {throw(2)} and {throw(2d6 * 2)}"; spent += 1 }
action note(words: Text, on: [state], share: Number = 1, who: item?) { say "{words}|{count(on)}|{share * 2}|{who == none}" }
section Origin { show 3 "Points" of 5, 30 "Age", 2 "Rank" }
section Health { show hp of 20, do hurt }
section Guard { show armor, 2 "Will" signed rolls d20 + 2 }
section Tricks { show 3 - spent "Tricks" of 3, do strike }
"#;

const HERO: &str = "use \"game.rules\"\ncharacter Hero { states = [Haste]; gear = [Rope]; dodging = true }\n";

fn hero_of(game: &str) -> (MemoryFiles, Builder) {
    let files = MemoryFiles::new().with("game.rules", game).with("hero.rules", HERO);
    let character = Loader::new(&files).load("hero.rules").unwrap().default_character().unwrap();
    let options = StartOptions { target: Path::new("hero.rules"), house_rules: &[], lines: &[] };
    let builder = Builder::start(&files, &character, &options, Default::default()).unwrap().0;
    assert_eq!(builder.file_errors(), []);
    (files, builder)
}

/// The report of an action, the throw that it waits for, or why it cannot be tried.
fn act(
    hero: &mut (MemoryFiles, Builder),
    name: &str,
    sent: serde_json::Value,
    shown: &[i64],
) -> Result<Report, String> {
    match hero.1.act(&hero.0, name, &serde_json::from_value(sent).unwrap(), DiceSource::Own(shown)) {
        Ok(Attempt::Over(report)) => Ok(report),
        Ok(Attempt::Waiting(OwnThrow { dice, added, .. })) => Err(format!("{dice} and {added}")),
        Err(EditError::Invalid(words) | EditError::BrokenFiles(words)) => Err(words),
    }
}

#[test]
fn the_glance_follows_from_the_shape_of_the_sections() {
    let glance = hero_of(GAME).1.glance();
    let told = |cells: &[PlacedCell]| cells.iter().map(|it| format!("{} {}", it.label, it.cell.text)).join(", ");
    let shown = [&glance.meters, &glance.figures, &glance.pools].map(|cells| told(cells).to_lowercase());
    assert_eq!(shown, ["hp 20 of 20", "armor 12, will +2", "tricks 3 of 3"]);
    assert_eq!(glance.active.iter().map(|active| &active.label).collect_vec(), ["Haste", "Dodging"]);
    assert_eq!(glance.state_choices, [("states".into(), "States".into())]);
    assert_eq!(glance.actions[0].name, "hurt");
    assert_eq!(glance.covered, ["Health", "Guard"]);
}

#[test]
fn a_book_without_sections_still_offers_its_actions() {
    let glance = hero_of(GAME.split("section").next().unwrap()).1.glance();
    assert_eq!(glance.actions.iter().map(|action| &action.name).collect_vec(), ["hurt", "strike", "note"]);
}

#[test]
fn an_action_is_one_change_and_a_refusal_is_none() {
    let mut hero = hero_of(GAME);
    let refused = act(&mut hero, "hurt", json!({ "amount": "100" }), &[]).unwrap();
    assert_eq!((refused.refusal.as_deref(), hero.1.can_undo()), (Some("That is too much"), false));
    let report = act(&mut hero, "hurt", json!({ "amount": "12" }), &[]).unwrap();
    let changes = report.changes.iter().map(|change| format!("{} → {}", change.old, change.new)).collect_vec();
    assert_eq!((report.title.as_str(), changes), ("Hurt (12)", vec!["20 → 8 of 20".into(), "0 → 12".into()]));
    assert!(hero.1.undo(&hero.0).unwrap().unwrap().is_play);
    assert_eq!(hero.1.text(), HERO);
}

#[test]
fn own_dice_are_asked_for_throw_by_throw() {
    let mut hero = hero_of(GAME);
    let mut strike = |shown: &[i64]| act(&mut hero, "strike", json!({}), shown).map(|report| report.said.concat());
    assert_eq!(strike(&[]).unwrap_err(), "1d20 and 3");
    assert_eq!(strike(&[21]).unwrap_err(), "1d20 comes to 1 at least, and 20 at most.");
    assert!(strike(&[11]).unwrap_err().contains("2d6"));
    assert!(strike(&[11, 13]).unwrap_err().ends_with("and 12 at most."));
    assert_eq!(strike(&[11, 6]).unwrap(), "14 to hit, 2 and 12");
    assert!(hero.1.text().contains("spent = 1"));
}

#[test]
fn arguments_are_read_by_their_types_and_never_as_code() {
    let mut hero = hero_of(GAME);
    let mut said = |name, sent| act(&mut hero, name, sent, &[]).map(|report| report.said.concat());
    assert_eq!(said("note", json!({ "words": "\") {hp}" })).unwrap(), "\") {hp}|0|2|true");
    let all = json!({ "words": "a", "on": ["Haste"], "share": "1.5", "who": "Rope" });
    assert_eq!(said("note", all).unwrap(), "a|1|3|false");
    assert_eq!(said("hurt", json!({ "amount": "hp" })).unwrap_err(), "Amount: “hp” is not a whole number.");
    assert_eq!(said("hurt", json!({})).unwrap_err(), "Amount is needed.");
    assert_eq!(said("hurt(1) #", json!({})).unwrap_err(), "That can no longer be done.");
}

#[test]
fn a_chance_reads_as_certain_only_if_it_is() {
    let (_, mut builder) = hero_of(GAME);
    let Ok(Value::Dice(dice)) = builder.built.character.get("10d6") else { panic!("no dice") };
    let read = |target| {
        let odds = TargetOdds::of(&dice.odds().unwrap(), target);
        [odds.at_least, odds.at_most].map(|chance| chance.to_percent()).join(" ")
    };
    assert_eq!([9, 10, 11, 60, 61].map(read), ["100% 0%", "100% <0.01%", ">99.99% <0.01%", "<0.01% 100%", "0% 100%"]);
}

#[test]
fn a_log_keeps_its_latest_entries_each_under_a_time_of_its_own() {
    let mut log = PlayLog::default();
    (0..502).for_each(|turn| _ = log.add(Report::titled(&turn.to_string()), 7));
    assert_eq!((log.entries().len(), log.entry(9).unwrap().report.title.as_str()), (500, "2"));
}

#[test]
fn a_choice_that_is_listed_long_after_the_first_states_holds_none() {
    let more = "kind mount = Pony\nchoice mounts: [mount] now\nsection Stable { show mounts: copies }\n";
    let game = GAME.replace("section Guard", "section Status { show taken(state): copies }\nsection Guard");
    assert_eq!(hero_of(&format!("{game}{more}")).1.glance().state_choices, [("states".into(), "States".into())]);
}

#[test]
fn a_players_own_dice_go_through_the_arithmetic_of_their_roll() {
    let mut character = Loader::new(&MemoryFiles::new()).load("std.dice").unwrap().blank_character();
    for (roll, asked, shown, total) in [
        ("(d8 + 10) * 2", "1d8", 5, 30),
        ("max((2d6 - 3) // 2 + 1, 2)", "2d6", 3, 2),
        ("max((2d6 - 3) // 2 + 1, 2)", "2d6", 10, 4),
        ("20 - 3 * d4", "1d4", 2, 14),
        ("2d6 + d4 + 3", "2d6 + 1d4", 9, 12),
    ] {
        let Ok(Value::Dice(dice)) = character.get(roll) else { panic!("{roll}") };
        assert_eq!((OwnThrow::of(&dice).dice.as_str(), OwnThrow::total(&dice, shown).ok()), (asked, Some(total)));
    }
    let Ok(Value::Dice(gapped)) = character.get("dice(1, [1, 3])") else { panic!() };
    assert!(
        matches!(OwnThrow::total(&gapped, 2), Err(EditError::Invalid(words)) if words.ends_with("cannot come to 2."))
    );
}
