//! A book, characters and a house rule at any scale. Scale 1 has 300 feats, 300 spells and 500 items, a hero of 50
//! picks and a party of 20; scale 10 has ten times each. `small.rules` and the party keep 50 picks at any scale.

use std::{fmt::Write, fs, ops::Range, path::Path};

const BOOK: &str = "book big
levels 1..100
kind ability { input base: Int = 12; score = base; mod = score // 2 - 5 }
ability Str; ability Dex; ability Wis
bonus Morale; bonus Luck
kind school = Fire | Ice | Bolt | Holy
kind class { max_copies = none; hit_die: Dice }
class Knight { hit_die = d10 }
class Mage { hit_die = d4 }
kind feat
kind spell { rank: Int; school: school; cost: Int = rank * 2; dc: Int = 10 + rank + Wis.mod; require level >= rank }
kind item { price: Int; weight: Int; hit: Int = Str.mod + attack }
choice class: class each level
choice feats: [feat] { budget = 15 * level }
choice spells: [spell] { budget = 15 * level }
choice gear: [item]
input raging: Bool = false
attack = level + Str.mod
defense = 10 + Dex.mod
hp = sum(per_level(class.hit_die.max + Str.mod))
load = sum(i.weight for i in gear)
section Main { show hp, attack, defense, load; show taken(spell): cost, dc; show taken(item): hit }
";

/// Writes `book/`, `hero.rules`, `small.rules`, `party/` and `house.rules` into a folder.
pub fn write(folder: &Path, scale: usize) {
    let mut seed = 1_u32;
    let mut below = |count: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as usize % count
    };
    let save = |name: &str, text: &str| {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    };
    let (spells, items) = (300 * scale, 500 * scale);
    save("book/book.rules", BOOK);
    save("book/feats.rules", &(0..300 * scale).map(|number| feat(number, spells, &mut below)).collect::<String>());
    let spell = |number| {
        let rank = 1 + if number > spells / 2 { number % 9 } else { 0 };
        format!("  | Spell{number} | {rank} | {} |\n", ["Fire", "Ice", "Bolt", "Holy"][below(4)])
    };
    let rows: String = (0..spells).map(spell).collect();
    save("book/spells.rules", &format!("entries spell {{\n  | name | rank | school |\n{rows}}}\n"));
    let rows: String =
        (0..items).map(|number| format!("  | Item{number} | {} | {} |\n", 1 + below(999), 1 + below(9))).collect();
    save("book/items.rules", &format!("entries item {{\n  | name | price | weight |\n{rows}}}\n"));
    save("hero.rules", &character(50 * scale, "book"));
    save("small.rules", &character(50, "book"));
    (0..20 * scale).for_each(|number| save(&format!("party/p{number}.rules"), &character(50, "../book")));
    save("house.rules", "use \"book\"\namend kind spell { cost = previous + 1 }\namend attack = previous + 1\n");
}

fn feat(number: usize, spells: usize, below: &mut impl FnMut(usize) -> usize) -> String {
    let mut lines = vec![format!("require Str.score >= {}", 5 + below(8))];
    lines.extend((!number.is_multiple_of(5)).then(|| format!("require has(Feat{})", number - 1)));
    lines.extend(number.is_multiple_of(7).then(|| "require attack >= 1".into()));
    let effects = ["defense += 1 as Morale", "attack += 1 as Luck when raging", "hp += 2", "attack += 1 as Morale"];
    lines.push(effects[below(4)].into());
    lines.extend((number % 10 == 3).then(|| match below(2) {
        0 => "for s in all(spell) if s.school == Fire { s.dc += 1 as Luck when not raging }".into(),
        _ => format!("for w in all(item) {{ w.hit += 1 as Morale when w.weight > {} }}", 1 + below(9)),
    }));
    lines.extend((number % 50 == 9).then(|| format!("grant Spell{}", spells - 1 - number)));
    format!("feat Feat{number} {{\n  {}\n}}\n", lines.join("\n  "))
}

fn character(picks: usize, book: &str) -> String {
    let listed =
        |kind, numbers: Range<usize>| numbers.map(|number| format!("{kind}{number}")).collect::<Vec<_>>().join(", ");
    let (mut text, each) = (format!("use \"{book}\"\ncharacter A {{\n"), picks * 2 / 5);
    for level in 1..=20 {
        let [feats, spells] = ["Feat", "Spell"].map(|kind| listed(kind, (level - 1) * each / 20..level * each / 20));
        writeln!(text, "  level {level} {{ class = Knight; feats = [{feats}]; spells = [{spells}] }}").unwrap();
    }
    text + &format!("  now {{ gear = [{}] }}\n}}\n", listed("Item", 0..picks / 5))
}
