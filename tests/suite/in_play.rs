//! Inputs and choices with `now`.

use rules::Code;

use crate::support::{Project, character};

const GAME: &str = "book game
levels 1..5
kind effect = Haste | Slow
input target: Int now
choice stance: effect now
choice effects: [effect] now { budget = 2 }
choice knacks: [effect] { budget = 1 }
margin = target - 3
";

#[test]
fn they_are_never_left_to_choose() {
    let open = character(GAME).diagnostics();
    assert!(
        matches!(&open[..], [only] if only.code == Code::OpenChoice && only.message.contains("knacks")),
        "{open:?}"
    );
    assert_eq!(character(&GAME.replace(" now", "")).diagnostics().len(), 4);
}

#[test]
fn they_are_offered_for_now() {
    let options = character(GAME).options(None).unwrap();
    let offers: Vec<_> = options.iter().map(|choice| (choice.now, choice.candidates[0].line.as_str())).collect();
    assert_eq!(
        offers,
        [(true, "stance = Haste"), (true, "effects += [Haste]"), (false, "level 1 { knacks += [Haste] }")]
    );
}

#[test]
fn a_house_rule_can_put_one_in_play() {
    let project = Project::new().file("game.rules", GAME).file("house.rules", "amend choice knacks now");
    let sheet = project.run(&["sheet", "game.rules", "--with", "house.rules", "--format", "json"]).json();
    assert_eq!(sheet["diagnostics"], serde_json::json!([]));
}
