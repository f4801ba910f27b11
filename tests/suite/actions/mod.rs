//! Actions from outside the language: the command, the library, and the text that is saved.

mod command;
mod library;
mod properties;
mod saving;

use rules::{ActionOutcome, Character, Loader, MemoryFiles, Throws};

/// A game without levels. `levels 1..20` before it makes it one with them.
const GAME: &str = r#"
input damage: Int now in 0.. = 0
input mp: Int now in 0..10 = 10
input might: Int in 0..20 = 10
input stamina: Int now = might
input note: Text now = ""
hp "Hit points" = 20 - damage
defense = 10

kind effect
effect Blur { defense += 2 }
effect Haste { might += 1 }
choice effects: [effect] now
kind item { max_copies = none }
item Potion { action drink() { require has(this) else "There is no {name} left"; gear -= this; do heal(throw(d4)) } }
item Rope
item Plate { require might >= 10 else "too heavy" }
item Sword { option plus: Int in 0..3 = 0 }
item Wand { option tag: Text; input charges: Int each pick now in 0..3 = 3; choice aim: stance? }
item Sack { choice contents: [item] now { budget = 3 } }
choice gear: [item] now { budget = 40 }
kind stance = Calm | Wild
choice stance: stance? now
kind spell {
  cost: Int
  ## Spends its cost.
  action cast() { require mp >= cost else "{name} needs {cost} MP"; mp -= cost; say "{name} deals {throw(2 * d6)}" }
}
spell Fire { cost = 4 }
spell Haste { cost = 1; action cast() "Hasten" { mp -= cost; effects += Haste } }
choice spells: [spell]

action hurt(amount "Damage": Int in 0..) "Take damage" { damage += amount; say "You are down" when hp <= 0 }
action heal(amount: Int in 1..hp + 100 = 5) { damage = max(0, damage - amount) }
action rest() { damage = 0; mp = 10; effects -= effects; stamina = might }
action get(things: [item]) { gear += things }
action drop(things: [item]) { gear -= things }
action start(what: effect in [Blur]) { effects += what }
action stand(how: stance?) { stance = how }
action drain(by: Int = 1) { might -= by; stamina -= 1 }
action write(words: Text) { note = words }
action fumble() { damage += 1; gear += Rope; effects -= effects; stance = Wild; say "Oops"; mp -= 11 }

action zap(tag: Text, aim: stance?) { Wand(tag).charges -= 1; Wand(tag).aim = aim }
action recharge() { for w in taken(Wand) { w.charges = 3 } }
action stow(thing: item) { gear -= thing; Sack.contents += thing }
action unpack() { gear += Sack.contents; Sack.contents -= Sack.contents }

section Health { show hp of 20, defense, do hurt, do rest "Sleep" }
section Things { show spells: cost, do cast; show gear: do drink }
section Owned { show Sack.contents when has(Sack); show taken(Wand): charges, aim }
section Buttons { show do heal when damage > 0 }
"#;

/// The one character of a file with this text, beside the game.
#[track_caller]
fn load(has_levels: bool, text: &str) -> Character {
    let game = format!("{}{GAME}", if has_levels { "levels 1..20" } else { "" });
    let files = MemoryFiles::new().with("game.rules", game).with("ada.rules", text);
    let rulebook = Loader::new(&files).load("ada.rules").unwrap();
    assert_eq!(rulebook.diagnostics().iter().map(ToString::to_string).collect::<String>(), "", "{text}");
    rulebook.default_character().unwrap()
}

/// The file of a character with this body.
fn file(body: &str) -> String {
    format!("use \"game.rules\"\ncharacter Ada {{{body}}}\n")
}

/// Does an action that must not be refused.
#[track_caller]
fn done(character: &mut Character, call: &str) -> ActionOutcome {
    let outcome = character.do_action(call, &mut Throws::seeded(1)).unwrap();
    assert_eq!(outcome.refusal, None, "{call}");
    outcome
}
