//! `rules build --maximize` finds what trying every character finds. The characters are tried in a model of the book
//! that shares no code with the search or the judge.

use itertools::Itertools;
use proptest::{collection::vec, option, prelude::*};

use super::runner;
use crate::support::Project;

const LEVELS: usize = 2;

#[derive(Clone, Debug)]
struct Feat {
    /// Below 0 it is a drawback, which pays back.
    cost: i64,
    power: i64,
    /// An earlier feat that it requires.
    needs: Option<usize>,
    /// Another feat, with which it gives so much more.
    pair: Option<(usize, i64)>,
    least_level: usize,
    race: Option<usize>,
    /// Whether it requires the first class.
    is_martial: bool,
}

#[derive(Clone, Debug)]
struct Book {
    races: Vec<i64>,
    classes: Vec<i64>,
    feats: Vec<Feat>,
    /// The budget for feats at level 1. Each later level adds 1.
    budget: i64,
}

fn books() -> impl Strategy<Value = Book> {
    const FEATS: usize = 6;
    let feat = |position: usize| {
        let cost = prop_oneof![6 => Just(1), 2 => Just(2), 1 => Just(-1)];
        let (needs, pair) = (option::weighted(0.4, 0..position.max(1)), option::weighted(0.4, (0..FEATS, -3..12i64)));
        let parts =
            (cost, -3..5i64, needs, pair, 1..=LEVELS, option::weighted(0.3, 0..2usize), prop::bool::weighted(0.2));
        parts.prop_map(move |(cost, power, needs, pair, least_level, race, is_martial)| Feat {
            cost,
            power,
            needs: needs.filter(|_| position > 0),
            pair,
            least_level,
            race,
            is_martial,
        })
    };
    (vec(0..4i64, 2), vec(0..3i64, 2), (0..FEATS).map(feat).collect_vec(), 1..3i64)
        .prop_map(|(races, classes, feats, budget)| Book { races, classes, feats, budget })
}

impl Book {
    /// Its text, with so many more feats that do nothing.
    fn text(&self, idle_feats: usize) -> String {
        let mut text = format!(
            "levels 1..{LEVELS}\npower = 0\nkind race\nkind class {{ max_copies = none }}\nkind feat {{ price: Int = 1 }}\n\
             choice race: race\nchoice class: class each level\n\
             choice feats: [feat] {{ budget = {} + level; cost = it.price }}\n",
            self.budget - 1
        );
        for (position, power) in self.races.iter().enumerate() {
            text += &format!("race R{position} {{ power += {power} }}\n");
        }
        for (position, power) in self.classes.iter().enumerate() {
            text += &format!("class C{position} {{ power += {power} * copies }}\n");
        }
        for (position, feat) in self.feats.iter().enumerate() {
            let lines = [
                Some(format!("price = {}; power += {}; require level >= {}", feat.cost, feat.power, feat.least_level)),
                feat.needs.map(|other| format!("require has(F{other})")),
                feat.pair.map(|(other, power)| format!("power += {power} when has(F{other})")),
                feat.race.map(|race| format!("require race == R{race}")),
                feat.is_martial.then(|| "require has(C0)".into()),
            ];
            text += &format!("feat F{position} {{ {} }}\n", lines.into_iter().flatten().join("; "));
        }
        text + &(0..idle_feats).map(|number| format!("feat Idle{number}\n")).join("")
    }

    /// The power of a character, if it is legal. Each feat has the level at which it is taken.
    fn power(&self, race: usize, classes: &[usize], levels: &[Option<usize>]) -> Option<i64> {
        let taken = || self.feats.iter().zip(levels).filter_map(|(feat, level)| Some((feat, (*level)?)));
        let qualifies = |(feat, level): (&Feat, usize)| {
            level >= feat.least_level
                && feat.needs.is_none_or(|other| levels[other].is_some_and(|other| other <= level))
                && feat.race.is_none_or(|needed| needed == race)
                && (!feat.is_martial || classes[..level].contains(&0))
        };
        let spent = |by| taken().filter(|(_, level)| *level <= by).map(|(feat, _)| feat.cost).sum::<i64>();
        let is_paid = (1..=LEVELS).all(|level| spent(level) < self.budget + level as i64);
        let of_pair =
            |feat: &Feat| feat.pair.filter(|(other, _)| levels[*other].is_some()).map_or(0, |(_, power)| power);
        let of_feats = taken().map(|(feat, _)| feat.power + of_pair(feat)).sum::<i64>();
        let of_classes = classes.iter().map(|class| self.classes[*class]).sum::<i64>();
        (is_paid && taken().all(qualifies)).then_some(self.races[race] + of_classes + of_feats)
    }

    fn highest_power(&self) -> Option<i64> {
        let classes = (0..LEVELS).map(|_| 0..self.classes.len()).multi_cartesian_product();
        let levels = self.feats.iter().map(|_| (0..=LEVELS).map(|level| (level > 0).then_some(level)));
        let all = (0..self.races.len()).cartesian_product(classes).cartesian_product(levels.multi_cartesian_product());
        all.filter_map(|((race, classes), levels)| self.power(race, &classes, &levels)).max()
    }
}

/// Holds the search against the model, and whether it claims to have tried every character.
fn finds_the_optimum(cases: u32, idle_feats: usize, claims_it: bool) {
    let outcome = runner(cases).run(&(books(), 0..1000u32), |(book, seed): (Book, u32)| {
        let (project, seed) = (Project::new().file("game.rules", book.text(idle_feats)), seed.to_string());
        let arguments =
            ["--level", "2", "--maximize", "power", "--seed", &seed, "-o", "best.rules", "--format", "json"];
        let built = project.run(&[&["build", "game.rules"], &arguments[..]].concat()).json();
        prop_assert_eq!(built["value"].as_i64(), book.highest_power(), "{}\n{:#}", book.text(0), built);
        prop_assert_eq!(&built["optimum"], claims_it);
        prop_assert_eq!(
            &project.run(&["sheet", "best.rules", "--format", "json"]).json()["values"]["power"],
            &built["value"]
        );
        prop_assert_eq!(project.run(&["check", "best.rules"]).status, 0);
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn the_optimum_of_a_small_book_is_found_and_claimed() {
    finds_the_optimum(8, 0, true);
}

#[test]
fn climbing_finds_it_among_too_many_feats_to_try() {
    finds_the_optimum(1, 60, false);
}
