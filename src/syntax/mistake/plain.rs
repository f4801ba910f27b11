//! What is said when no particular mistake is recognized: what is missing, and the form of the statement.

use super::{Mistake, error, excerpt, name::joined, number::is_unit};
use crate::{
    diagnostic::Problem,
    syntax::{Context, grammar::Rule, lexer::TokenKind},
};

/// A statement that starts with something that none can start with.
pub fn first_token(it: &Mistake<'_>) -> Option<Problem> {
    let context = it.context().filter(|_| it.at() == 0)?;
    let (span, word) = (it.span(0), it.shown(0));
    let problem = error(span, format!("A statement cannot start with `{word}`"));
    Some(match it.kind(0) {
        TokenKind::RowBar | TokenKind::Divider => error(it.spans(0, usize::MAX), "This row is not in a table").help(
            "Rows stand inside `table name { … }` or `entries kind { … }`. \
             To list a kind's entries on several lines, end each line with `|`.",
        ),
        TokenKind::Equal | TokenKind::Colon => error(span, format!("A name is missing before `{word}`"))
            .help("Write the name on the same line, as in `speed = 30`."),
        TokenKind::Dot | TokenKind::QuestionDot | TokenKind::DotDot | TokenKind::As => {
            problem.help("Write it on one line with what it follows.")
        }
        kind if kind.is_infix() => {
            problem.help(format!("To go on from the line above, move `{word}` to the end of that line."))
        }
        _ if context == Context::Shows => {
            let problem = error(span, "Each line of a section starts with `show`").help(form(it));
            let start = crate::source::Span { end: span.start, ..span };
            if it.is_mended_by(start, "show ") { problem.likely_fix(start, "show ") } else { problem }
        }
        _ => problem.help(form(it)),
    })
}

/// An effect with `+` or `-` in the place of `+=` or `-=`, as a printed book has it.
pub fn bare_sign(it: &Mistake<'_>) -> Option<Problem> {
    let (at, end) = (it.at(), it.after(it.at()));
    // `penalty -2` may as well lack the `=` before a negative number.
    let is_sign = it.kind(at) == TokenKind::Plus || (it.kind(at) == TokenKind::Minus && !it.touches_next(at));
    let is_effect = at > 0 && it.context() == Some(Context::Members) && it.keyword().is_empty();
    (is_sign && is_effect && it.is_mended_by(end, "=")).then(|| {
        let (target, amount) =
            (excerpt(it.text, it.spans(0, it.before())), excerpt(it.text, it.spans(at + 1, usize::MAX)));
        let problem = error(it.span(at), format!("`{}` alone does not change `{target}`", it.shown(at)));
        problem.help(format!("Write `{target} {}= {amount}`.", it.shown(at))).likely_fix(end, "=")
    })
}

/// A sign or a word whose place is clear: the statement is right once it is put in.
pub fn missing_word(it: &Mistake<'_>) -> Option<Problem> {
    let is_name = it.kind(it.at()) == TokenKind::Name;
    let candidates = [
        (
            ":",
            ":",
            it.expects(Rule::annotation) && (is_name || it.kind(it.at()).opens_bracket()) && !it.keyword().is_empty(),
        ),
        ("=", " =", it.expects(Rule::equals) || it.expects(Rule::sets)),
        (
            ",",
            ",",
            it.expects(Rule::close_bracket) || it.expects(Rule::close_parenthesis) || it.expects(Rule::notation),
        ),
        ("+=", " +=", it.expects(Rule::changes)),
        (",", ",", it.keyword() == "grant"),
        (
            "else",
            " else",
            it.keyword() == "require" && matches!(it.kind(it.at()), TokenKind::Text | TokenKind::TextStart),
        ),
        ("as", " as", it.expects(Rule::stacking) && it.word(it.at()).starts_with(char::is_uppercase)),
        ("for", " for", it.keyword() == "test"),
        ("when", " when", matches!(it.keyword(), "warn" | "say")),
        ("throws", " throws", it.expects(Rule::throws)),
        ("in", " in", it.expects(Rule::among)),
        ("to", " to", it.expects(Rule::to)),
        ("at", " at", it.expects(Rule::at)),
    ];
    let end = it.after(it.before());
    let mut fitting = candidates.into_iter().filter(|&(_, _, may_fit)| may_fit && it.at() < it.tokens.len());
    let (word, inserted, _) = fitting.find(|(_, inserted, _)| it.is_mended_by(end, &format!("{inserted} ")))?;
    let (before, after) = (it.shown(it.before()), it.shown(it.at()));
    let what = if word == "," { "A comma".to_owned() } else { format!("`{word}`") };
    let is_two_words = word == "," && is_name && it.kind(it.before()) == TokenKind::Name;
    let one_name = || format!(" If they are one name, write it without the space: `{}`.", joined(&[&before, &after]));
    let help = format!("Write `{before}{inserted} {after}`.{}", if is_two_words { one_name() } else { String::new() });
    let problem = error(it.spans(it.before(), it.at()), format!("{what} is missing between `{before}` and `{after}`"));
    Some(problem.help(help).likely_fix(end, inserted))
}

/// An operator or a comma with nothing after it.
pub fn missing_value(it: &Mistake<'_>) -> Option<Problem> {
    if !(it.expects(Rule::expression) || it.expects(Rule::atom)) || it.follows_operand() {
        return None;
    }
    let (before, found) = (it.shown(it.before()), it.shown(it.at()));
    let help = "Write a number, a name or another formula there.";
    Some(match it.kind(it.at()) {
        TokenKind::LineEnd if it.tokens.is_empty() => error(it.span(0), "The formula is empty").help(help),
        TokenKind::TextEnd | TokenKind::TextMiddle
            if matches!(it.kind(it.before()), TokenKind::TextStart | TokenKind::TextMiddle) =>
        {
            error(it.spans(it.before(), it.at()), "This text has `{}` with nothing inside")
                .help(r"Put a formula between the braces, or write `\{\}` for the braces themselves.")
        }
        TokenKind::LineEnd | TokenKind::OpenBrace | TokenKind::TextEnd | TokenKind::TextMiddle => {
            let stays =
                matches!(it.kind(it.before()), TokenKind::When | TokenKind::Not | TokenKind::If | TokenKind::Colon);
            let help = if stays { format!("Write it on the same line as `{before}`.") } else { help.into() };
            error(it.span(it.before()), format!("A value is missing after `{before}`")).help(help)
        }
        _ if it.at() == 0 => error(it.span(0), format!("A formula cannot start with `{found}`")).help(match &*found {
            "=" => "Leave out the `=`.",
            _ => "Start it with a number or a name.",
        }),
        _ if before == found => error(it.span(it.at()), format!("There is one `{found}` too many"))
            .help("Take it out, or write a value between the two.")
            .likely_fix(it.after(it.before()).to(it.span(it.at())), ""),
        kind if kind.is_reserved() && it.is_mended_by(it.span(it.at()), "name") => {
            error(it.span(it.at()), format!("A value is missing between `{before}` and `{found}`"))
                .help(format!("`{found}` is a reserved word, so it cannot be the name of a value."))
        }
        _ => error(it.span(it.at()), format!("A value is missing between `{before}` and `{found}`")).help(help),
    })
}

/// Two operands in a row.
pub fn two_values(it: &Mistake<'_>) -> Option<Problem> {
    let (at, before) = (it.at(), it.before());
    if it.kind(at) == TokenKind::Comma && it.follows_operand() {
        return Some(
            error(it.span(at), "A comma cannot stand here")
                .help("A list is written in square brackets, as in `[Fire, Ice]`."),
        );
    }
    if !it.follows_operand() || !(it.kind(at).is_atom() || it.kind(at) == TokenKind::TextStart) {
        return None;
    }
    let (span, left, right) = (it.spans(before, at), it.shown(before), it.shown(at));
    let problem = error(span, format!("An operator is missing between `{left}` and `{right}`"));
    Some(match (it.kind(before), it.kind(at)) {
        (TokenKind::Name, TokenKind::Name) => {
            let last = (at..).take_while(|&index| it.kind(index) == TokenKind::Name).take(8).last()?;
            let (span, words) = (it.spans(before, last), Vec::from_iter((before..=last).map(|index| it.word(index))));
            let (written, name) = (excerpt(it.text, span), joined(&words));
            let problem = error(span, format!("`{written}` is not one name, as a name has no spaces"));
            let help = match name.len() > 40 {
                true => "A text needs double quotes, and two values need an operator between them.".to_owned(),
                false => {
                    format!("Write `{name}` for a name, `\"{written}\"` for a text, or an operator between two values.")
                }
            };
            problem.help(help).likely_fix(span, name)
        }
        (TokenKind::Integer | TokenKind::Fraction, TokenKind::Name) if is_unit(&right) => {
            error(it.span(at), "A number has no unit")
                .help(format!("Write just `{left}`. To multiply, write `{left} * {right}`."))
        }
        (TokenKind::Integer | TokenKind::Fraction, TokenKind::Name) => {
            problem.help(format!("To multiply, write `{left} * {right}`.")).likely_fix(it.after(before), " *")
        }
        (TokenKind::Text | TokenKind::TextEnd, _) if it.touches_next(before) => {
            error(span, "This text ends too early").help(r#"Write `\"` for a quote inside a text."#)
        }
        _ => problem.help("Put one such as `+`, `*` or `and` between them."),
    })
}

/// What the grammar wanted, and the form of the statement.
pub fn unexpected(it: &Mistake<'_>) -> Problem {
    let wanted = [
        (Rule::name, "A name"),
        (Rule::book_name, "A book's name"),
        (Rule::integer, "A level's number"),
        (Rule::dots, "`..`"),
        (Rule::open_parenthesis, "`(`"),
        (Rule::among, "`in`"),
        (Rule::to, "`to`"),
        (Rule::at, "`at`"),
        (Rule::equals, "`=`"),
        (Rule::sets, "`=`"),
        (Rule::block, "`{`"),
    ];
    let (at, before) = (it.at(), it.shown(it.before()));
    let is_prose = it.keyword().is_empty()
        && at <= 2
        && (0..4).all(|index| it.kind(index) == TokenKind::Name || it.kind(index).is_reserved());
    if is_prose {
        return error(it.spans(0, usize::MAX), "This line is not a statement")
            .help("If it is a note, start it with `#`.");
    }
    let wanted = wanted.into_iter().find(|&(rule, _)| it.expects(rule) && !it.expects(Rule::EOI) && at > 0);
    let wanted = if it.kind(it.before()) == TokenKind::Colon && it.expects(Rule::name) {
        Some("A type")
    } else {
        wanted.map(|(_, words)| words)
    };
    let is_end = matches!(it.kind(at), TokenKind::LineEnd) || it.word(at).is_empty();
    let problem = match wanted {
        _ if it.tokens.len() == 1 && at == 1 && it.keyword().is_empty() => {
            error(it.span(0), format!("`{before}` alone is not a statement"))
        }
        Some(wanted) if is_end => error(it.span(it.before()), format!("{wanted} is missing after `{before}`")),
        Some(wanted) => {
            error(it.span(at), format!("{wanted} should follow `{before}`, but here is `{}`", it.shown(at)))
        }
        None if is_end => error(it.span(it.before()), format!("Something is missing after `{before}`")),
        None if at == 0 => error(it.span(0), format!("`{}` cannot stand here", it.shown(0))),
        None => error(it.span(at), format!("`{}` cannot follow `{before}` here", it.shown(at))),
    };
    problem.help(form(it))
}

/// An example of the statement that seems to be meant.
fn form(it: &Mistake<'_>) -> String {
    let example = match (it.keyword(), it.context()) {
        ("book", _) => "book tiny \"A tiny game\"",
        ("use", _) => "use gamma` or `use \"house.rules\"",
        ("levels", _) => "levels 1..20",
        ("input", _) => "input age \"Age\": Int in 1..100 = 20",
        ("option", _) => "option on: weapon",
        ("fn", _) => "fn half(score: Int): Int = score // 2",
        ("kind", _) => "kind weapon is item { … }` or `kind size = Small | Large",
        ("entries", _) => "entries weapon { … }` or `entries weapon from \"weapons.csv\"",
        ("table", _) => "table experience { … }` or `table experience from \"experience.csv\"",
        ("grid", _) => "grid handling: heft { … }",
        ("choice", _) => "choice race: race` or `choice feats: [feat] { budget = 3 }",
        ("section", _) => "section Combat { show defense }",
        ("character", _) => "character Vivi { … }",
        ("test", _) => "test \"what it shows\" for Vivi { … }",
        ("amend", _) => "amend defense = previous + 1` or `amend spell Fire { … }",
        ("replace", _) => "replace feat Cleave { … }",
        ("remove", Some(Context::Top)) => "remove spell Fire",
        ("remove", _) => "remove require` or `remove effect defense",
        ("grant", _) => "grant Dodge, Mobility when agile",
        ("require", _) => "require Dex.score >= 13 else \"not nimble enough\"",
        ("warn", _) => "warn \"{points_left} points are unspent\" when points_left > 0",
        ("action", _) => "action hurt(amount: Int in 0..) \"Take damage\" { … }",
        ("say", _) => "say \"You are down.\" when hp <= 0",
        ("do", Some(Context::Lines)) => "do hurt(5)` or `do Fire.cast() throws [7]",
        ("do", _) => "do heal(5)` or `do w.recharge() when w.charges == 0",
        (_, Some(Context::Action)) if it.kind(0) == TokenKind::For => "for w in taken(wand) { do w.recharge() }",
        (_, Some(Context::Action)) => "damage_taken += 5`, `say \"Ouch\"` or `do rest()",
        ("raise", _) => "raise damage to 1",
        ("cap", _) => "cap speed at 20",
        ("level", _) => "level 3 { … }` or `level 1..4 { … }",
        ("now", _) => "now { wounds = 3 }",
        ("expect", _) => "expect defense == 13` or `expect legal",
        (_, Some(Context::Shows)) if it.kind(0) == TokenKind::For => "for c in taken(class) { show c.spells }",
        (_, Some(Context::Shows)) => "show defense, attack signed` or `show spells: level, cost",
        _ if it.kind(0) == TokenKind::For => "for s in all(skill) { s.total += 1 }",
        (_, Some(Context::Top)) => "speed = 30` for a value, or `spell Fire { … }",
        (_, Some(Context::Members)) => "cost = 3` for a field, or `defense += 1",
        (_, Some(Context::Lines)) => "race = Elf` or `Str.base = 14",
        _ => "10 + Dex.mod",
    };
    let last = match (it.keyword(), it.context()) {
        _ if it.kind(0) == TokenKind::For => "",
        ("", Some(Context::Top)) => " for an entry",
        ("", Some(Context::Members)) => " for an effect",
        _ => "",
    };
    format!("Write it as in `{example}`{last}.")
}
