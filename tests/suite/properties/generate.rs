//! Random books with effects, grants, levels, requirements, `given` and loops. Formulas are built by their types, and
//! a few parts get a wrong one, so that the checker has something to refuse.

use std::fmt::Write;

use proptest::prelude::*;

/// The numbers that decide a book. Zeros give the plainest one, so proptest can shrink it.
#[derive(Clone)]
pub struct Tape(std::vec::IntoIter<u16>);

pub fn tapes() -> impl Strategy<Value = Tape> {
    prop::collection::vec(any::<u16>(), 900).prop_map(|numbers| Tape(numbers.into_iter()))
}

impl std::fmt::Debug for Tape {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut tape = self.clone();
        write!(out, "{}\n{:?}", tape.book(), tape.changes())
    }
}

/// For each type, its plain formulas and those with parts. `<I>` is a part of the type `I`, and `@` a value's number.
const FORMULAS: &[(char, &[&str], &[&str])] = &[
    (
        'I',
        &["1", "0", "3", "-2", "n", "level", "v@", "v@", "Ace.rank", "Bow.copies", "Cat.power", "roll_now"],
        &[
            "(<I> + <I>)",
            "(<I> - <I>)",
            "(<I> * <I>)",
            "(<I> // <I>)",
            "max(<I>, <I>)",
            "(if <B> then <I> else <I>)",
            "floor(<N>)",
            "sum(<L>)",
            "count(taken(feat))",
            "(<O> ?? <I>)",
            "<E>.power",
            "<E>.copies",
            "<D>.max",
            "sum(per_level(<I>))",
            "(if level < 2 then 0 else before(<I>))",
            "given(<I>, flag = <B>)",
            "given(<I>, n = <I>)",
            "base(v@)",
            "twice(<I>)",
            "steps[<I>].gain",
            "floor(today.spent)",
            "<L>[<I>]",
            "(let x = <I> then x * x)",
            "mod(<I>, <I>)",
            "(<I> ^ 2)",
            "sum(f.power for f in taken(feat) if <B>)",
            "clamp(<I>, <I>, <I>)",
            "(worn?.power ?? 0)",
            "(if worn != none then worn.power else <I>)",
        ],
    ),
    (
        'N',
        &["1/2", "0.25", "feats.spent", "share"],
        &[
            "(<I> / <I>)",
            "(<N> + <I>)",
            "(<N> * <N>)",
            "<D>.mean",
            "chance(<D> >= <I>)",
            "abs(<N>)",
            "chance(r > 2 and <D> < 4 for r in d4)",
        ],
    ),
    (
        'B',
        &["true", "false", "flag", "has(Ace)", "has(Bow)", "has(Dog)", "has(Eye(Ace))"],
        &[
            "(<I> < <I>)",
            "(<N> == <I>)",
            "(not <B>)",
            "(<B> and <B>)",
            "(<B> or <B>)",
            "has(<E>)",
            "(<E> is Eye)",
            "(<I> in <L>)",
            "(<O> == none)",
            "(<E> in feats)",
            "(<D> == d6)",
            "any(x > <I> for x in <L>)",
            "(<I> in 1..)",
            "(<T> < <T>)",
        ],
    ),
    (
        'D',
        &["d6", "2d4", "hit"],
        &[
            "(<D> + <I>)",
            "(<D> + <D>)",
            "max(<D>, <I>)",
            "(<D> // 2)",
            "roll(if r > 2 then <D> else <I> for r in d4)",
            "dice(abs(n), 4)",
        ],
    ),
    (
        'E',
        &["Ace", "Bow", "Cat", "Dog", "path"],
        &["Eye(<E>)", "(if <B> then <E> else <E>)", "(first(feats) ?? <E>)", "<E>.entry"],
    ),
    ('O', &["maybe", "worn?.rank"], &["max(<L>)", "first(<L>)", "index_of(<L>, <I>)", "(if <B> then none else <I>)"]),
    (
        'L',
        &["[1, 2]", "tally", "(1..3)"],
        &[
            "[<I>, <I>]",
            "(<L> + <L>)",
            "[x + <I> for x in <L>]",
            "sort(<L>)",
            "[<I> when <B>, <I>, maybe when maybe != none]",
            "[x for x in <L> by mod(x, 2) * <I>]",
            "[f.power for f in feats by [<B>, f.rank, f]]",
            "distinct(<L>)",
            "per_level(<I>)",
            "[x for x in <O>]",
        ],
    ),
    ('T', &["\"a\"", "Ace.name"], &["signed(<I>)", "join(<L>, \"/\")", "<E>.name"]),
];

const EFFECTS: &[&str] = &[
    "v@ += <I>",
    "v@ += <I> as Luck",
    "v@ -= <I> as Luck when <B>",
    "v@ += copies as Luck when <B>",
    "v@ *= <N>",
    "v@ := <I> when <B>",
    "raise v@ to <I>",
    "cap v@ at <I>",
    "raise base(v@) to <I>",
    "<E>.power += <I>",
    "this.power += 1",
    "hit += <D>",
    "tally += <I>",
    "maybe += <I>",
    "raise maybe to <I>",
    "share *= <N>",
    "feats.budget += <I>",
    "for f in all(feat) if <B> { f.power += 1 }",
    "grant <E>",
    "grant Dog when <B>",
    "grant Bow * 2",
    "require <B>",
    "require <B> else \"needs {<I>}\"",
    "require has(Ace)",
    "warn \"has {<I>}\" when <B>",
    "for x in <L> { warn \"item {x}\" when x > <I> }",
];

const SECTION: &str = "section Main when <B> or n > 0 {
  show <I> of <I> rolls <D>, <N> percent when <B>
  for x in <L> if <B> { show feats \"for {x // n}\": power of x, 6 // x }
}
";

const LINES: &[&str] = &[
    "n = 2",
    "n = -1",
    "n = 5",
    "flag = true",
    "flag = false",
    "feats += [Ace]",
    "feats += [Bow, Cat]",
    "feats = [Dog]",
    "feats -= [Ace]",
    "feats += [Eye(Bow)]",
    "path = Ace",
    "path = Cat",
    "worn = Cat",
    "worn = none",
    "Ace.rank = 4",
    "roll_now = 2",
    "feats = []",
    "today += [Cat]",
    "today += [Bow]",
];

impl Tape {
    fn below(&mut self, count: usize) -> usize {
        usize::from(self.0.next().unwrap_or_default()) % count
    }

    fn one_of(&mut self, all: &[&'static str]) -> &'static str {
        all[self.below(all.len())]
    }

    /// Fills in a template. Values read only those numbered below `values`, except rarely, which may close a loop.
    fn fill(&mut self, template: &str, depth: usize, values: usize) -> String {
        let (mut text, mut letters) = (String::new(), template.chars());
        while let Some(letter) = letters.next() {
            match (letter, letters.as_str().as_bytes()) {
                ('@', _) => {
                    let values = if self.below(40) == 39 { 7 } else { values };
                    write!(text, "{}", self.below(values)).unwrap();
                }
                ('<', [ty, b'>', ..]) => {
                    let right = FORMULAS.iter().position(|(own, ..)| *own as u8 == *ty).unwrap();
                    let (_, plain, compound) =
                        FORMULAS[if self.below(150) == 149 { self.below(FORMULAS.len()) } else { right }];
                    let choices = if depth > 0 && self.below(3) > 0 { compound } else { plain };
                    let part = self.one_of(choices);
                    text += &self.fill(part, depth.saturating_sub(1), values);
                    letters.nth(1);
                }
                _ => text.push(letter),
            }
        }
        text
    }

    pub fn book(&mut self) -> String {
        let mut book = String::from(
            "levels 1..5\nbonus Luck\ninput n: Int in -1..4 = 1\ninput flag = false\ninput worn: feat?\ninput roll_now: Int each level = 1\n\
             v0 = n + 1\nshare = 1/3\nhit: Dice = d4\nmaybe: Int? = none\ntally = [1]\nfn twice(x: Int) = x + x\n\
             table steps {\n| key | gain |\n| ..0 | 0 |\n| 1..9 | n + it |\n}\n\
             kind feat { input rank = 1; power = rank; max_copies = 2 }\nchoice path: feat\n",
        );
        book += &self.fill("choice feats: [feat] { budget = 4 + <I>; cost = nth }\n", 0, 1);
        book += "choice today: [feat] now { budget = level + 2; cost = n + level }\n";
        for (number, ty) in ["Int"; 6].into_iter().enumerate() {
            book += &self.fill(&format!("v{}: {ty} = <I>\n", number + 1), 3, number + 1);
        }
        book += &self.fill("a: Number = <N>\nb: Bool = <B>\nc: Dice = <D>\ne: feat = <E>\nf: Int? = <O>\ng: [Int] = <L>\nh: Text = <T>\n", 2, 7);
        for head in ["feat Ace {", "feat Bow {", "feat Cat {", "feat Dog {", "feat Eye { option on: feat = Dog"] {
            book += head;
            for _ in 0..self.below(4) {
                let effect = self.one_of(EFFECTS);
                let (target, rest) = effect.split_once('@').map_or(("", effect), |(target, rest)| (target, rest));
                let number = if target.is_empty() { String::new() } else { (2 + self.below(5)).to_string() };
                book += &format!("\n  {target}{number}{}", self.fill(rest, 1, 2));
            }
            book += "\n}\n";
        }
        book += &self.fill(SECTION, 1, 7);
        book += "character Hero {\n  path = Dog\n";
        for block in ["level 1", "level 2", "level 3", "now"] {
            let lines: Vec<_> = (0..self.below(4)).map(|_| self.one_of(LINES)).collect();
            writeln!(book, "  {block} {{ {} }}", lines.join("; ")).unwrap();
        }
        book + "}\n"
    }

    /// Lines to set one after the other; a bare number is a level to go to.
    pub fn changes(&mut self) -> Vec<String> {
        let mut change = || match self.below(8) {
            0 => (1 + self.below(3)).to_string(),
            1 => format!("level {} {{ {} }}", 1 + self.below(4), self.one_of(LINES)),
            _ => self.one_of(LINES).to_owned(),
        };
        (0..4).map(|_| change()).collect()
    }
}
