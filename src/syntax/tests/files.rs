//! Random files for property tests.

use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::syntax::{KEYWORDS, RESERVED};

/// A whole game on one page.
pub const TINY: &str = include_str!("tiny.txt");

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n  ", "\r", "\r\n", " ", "\t", "\u{feff}", "\u{a0}", "{", "}", "{", "}", "(", ")", "[", "]", "|", "|",
    "||", "|---|", "\"", "“", "”", "\"t\"", "\"{", "}\"", "\\", "'", "#", "##", " # ", ";", ",", ":", "::", ".", "..",
    "?", "??", "?.", "=", "=", "==", ":=", "+=", "+", "-", "–", "—", "*", "×", "/", "//", "/*", "*/", "^", "<", ">",
    "!", "%", "&", "½", "\0", "a", "B", "x", "é", "力", "elif", "var", "If", "0", "1", "000", "1.5", "25%", "d6",
    "2d6kh", "1D6", "99999999999999999999",
];

/// A sign, a word, a space or a stray character.
pub fn piece() -> impl Strategy<Value = String> {
    prop_oneof![
        8 => select(PIECES).prop_map(str::to_owned),
        2 => select(PIECES).prop_map(|piece| format!(" {piece} ")),
        3 => select([KEYWORDS, RESERVED].concat()).prop_map(|word| format!("{word} ")),
        1 => any::<char>().prop_map(String::from),
    ]
}

/// A file with a few pieces put in and a few characters taken out.
pub fn damaged(file: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (file, vec((any::<prop::sample::Index>(), 0..3_usize, piece()), 1..4)).prop_map(|(mut text, edits)| {
        for (place, lost, piece) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + lost), &piece);
        }
        text
    })
}

/// Fills each `$` of one of the forms with a part. A `_` is a gap, a `~` one that may be empty, and a `¶` one that
/// may be a line break.
fn filled(forms: &'static [&'static str], part: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (select(forms), vec(part, 3), vec(0..8_usize, 16)).prop_map(|(form, parts, gaps)| {
        let (mut parts, mut gaps) = (parts.iter().cycle(), gaps.into_iter().cycle());
        let fill = |mark: char| match mark {
            '$' => parts.next().unwrap().clone(),
            '_' => [" ", "  ", "\t", "\u{a0}"][gaps.next().unwrap() % 4].into(),
            '~' => ["", " ", "", "   "][gaps.next().unwrap() % 4].into(),
            '¶' => [" ", " ", " ", "  ", " ", "\n", " # a\n\n\n   ", "\n## b \n"][gaps.next().unwrap()].into(),
            other => other.into(),
        };
        form.chars().map(fill).collect()
    })
}

#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "a", "Épée", "level", "to", "1", "2", "1_000", "0.5", "25%", "d6", "2d6kh1", "none", "\"a  |#–\"", "“力–\\””",
    "\"{ a+1 }×{“–{b}”}\"", "k::E", "[]", "f()",
];

#[rustfmt::skip]
const FORMULAS: &[&str] = &[
    "$~+¶$", "$¶−~$", "$~×~$", "$~/~$", "$~//¶$", "$~^~$", "-~$", "(¶$¶)", "(~$~)d6", "(($)~..~($))", "(a_in_..~($))",
    "(a_in_($)~..)", "(($)~??¶($))", "(($)~!=~($))", "(not_$)", "$¶and_$", "$_or¶$", "($)~.~b", "a~?.~b", "t~[$~,~$]",
    "f~(¶$,¶b~=~$~,¶)", "[¶$¶,$]", "[$¶for_x_in_$¶if_$¶]", "if_$¶then¶$¶else¶$", "let_x~=¶$¶then¶$",
];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "a~=¶$", "table_\"L\"~:~[~k~?~]~=~$", "input_a~:~k~??", "input_a:~k?_each_level_in_$~=~$", "use_std~.~d20",
    "levels_1~..", "fn_f~(a~:~Int~,¶b:[k])~:~Int~=¶$", "kind_k_is_j~=¶A~|¶B_\"L\"",
    "amend_k_E¶{¶a~+=~$_as_B¶when_$~;¶grant_$,¶$¶}", "rule_R~{¶for_s_in_$¶{¶raise_base($)_to_$¶}¶}",
    "choice_c:[k]_in_a~{¶require_$¶else_$\n\n\nremove_require~}", "bonus_B~{~}",
    "section_S~{¶show_$_\"L\"_signed~,¶$~;~show_($)~:~a,¶}", "section_S~{~show_a,\n~show_b~}",
    "test_\"t\"_for_V{¶level_1~..~2{a.b=$}\nexpect_$¶}",
    "entries_k¶{¶|~name~|a~:~k~??|~b_\"L\"~|\n|:-|--:|\n## c\n|~力's  #1~|~-~1~|~—~|~# d\n\n~|B||~1+2\n}",
    "grid_g~:k{¶|~|~1~–~2~|~3~+~|\n|~-~3~-~-1|~a-b~|\"|\"|¶}", "table~{~|a+1|b|~;~|..~0|~1/2~|~}",
    "table_t{\n|2d6|a|\n|2|3|~}",
];

/// A file without syntax errors, laid out carelessly.
pub fn whole() -> impl Strategy<Value = String> {
    let formula = select(ATOMS).prop_map(str::to_owned).prop_recursive(3, 12, 2, |part| filled(FORMULAS, part));
    let separator = select(&["\n", "\n", "\n\n\n  ", " ;", ";\n", "   # note \n", "\n## Doc\n", "\n\t# Note\n\n"][..]);
    let statements = vec((filled(STATEMENTS, formula), separator), 0..5);
    (select(&["", "\n", "\u{feff}"][..]), statements, select(&["\n", "\r\n", "\r"][..])).prop_map(
        |(start, all, line_end)| {
            let text: String = all.into_iter().map(|(statement, separator)| statement + separator).collect();
            format!("{start}{text}").replace('\n', line_end)
        },
    )
}
