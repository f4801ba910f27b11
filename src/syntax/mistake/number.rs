//! Numbers and dice as books print them.

use super::{Mistake, error, excerpt};
use crate::{
    diagnostic::Problem,
    syntax::{
        Context,
        grammar::Rule,
        lexer::{TokenKind, lex},
    },
};

/// `1,000`, `1 000`, `1,5`, `.5`
pub fn separator(it: &Mistake<'_>) -> Option<Problem> {
    let (at, before) = (it.at(), it.before());
    let is_number = |index| matches!(it.kind(index), TokenKind::Integer | TokenKind::Fraction);
    let is_third_dot = it.kind(before) == TokenKind::DotDot && it.touches_next(before);
    let starts_number = is_number(at + 1) && it.touches_next(at) && !it.kind(before).ends_operand();
    if it.kind(at) == TokenKind::Dot && starts_number && !is_third_dot {
        let (span, mended) = (it.spans(at, at + 1), format!("0.{}", it.shown(at + 1)));
        let problem = error(span, "A number starts with a digit").help(format!("Write `{mended}`."));
        return Some(it.with_fix(problem, span, &format!("0.{}", it.word(at + 1))));
    }
    if it.kind(before) != TokenKind::Integer {
        return None;
    }
    let is_group = |index| is_number(index) && it.word(index).bytes().take_while(u8::is_ascii_digit).count() == 3;
    let is_comma =
        |index: usize| it.kind(index) == TokenKind::Comma && it.touches_next(index - 1) && it.touches_next(index);
    let (mut last, mut groups) = (before, vec![it.word(before)]);
    while let Some(next) = Some(last + 1 + usize::from(is_comma(last + 1))).filter(|&next| is_group(next)) {
        groups.push(it.word(next));
        last = next;
    }
    if last > before {
        let (span, mended) = (it.spans(before, last), groups.join("_"));
        let mark = if is_comma(at) { "comma" } else { "space" };
        let problem = error(span, format!("A number cannot have a {mark} in it"));
        let shown = if groups.len() < 8 && mended.len() < 40 { &mended } else { "1_000" };
        let help = format!("Write `{shown}` or `{}`.", shown.replace('_', ""));
        return Some(problem.help(help).likely_fix(span, mended));
    }
    (is_comma(at) && is_number(at + 1) && it.is_mended_by(it.span(at), ".")).then(|| {
        error(it.spans(before, at + 1), "Decimals are written with a point")
            .help(format!("Write `{}.{}`. A list needs brackets, as in `[1, 5]`.", it.shown(before), it.shown(at + 1)))
            .likely_fix(it.span(at), ".")
    })
}

/// `2 d6`, `level d6`, `1D6`, `2d(sides)`
pub fn dice(it: &Mistake<'_>) -> Option<Problem> {
    let (at, before, word) = (it.at(), it.before(), it.word(it.at()));
    let lower = word.to_lowercase();
    let is_dice = matches!(lex(&lower).as_slice(), [only] if only.kind == TokenKind::Dice);
    if it.kind(at) == TokenKind::NumberedWord {
        if is_dice {
            let problem = error(it.span(at), "Dice are written in small letters");
            return Some(it.with_fix(
                problem.help(format!("Write `{}`.", it.shown(at).to_lowercase())),
                it.span(at),
                &lower,
            ));
        }
        let letters = lower.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let is_like_dice = letters.strip_prefix('d').is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        return is_like_dice.then(|| {
            error(it.span(at), format!("`{}` is not a way to write dice", it.shown(at))).help(
                "Dice look like `2d6`, `4d6kh3` (keep the highest), `4d6dl1` (drop the lowest) or `d6!`. \
                 For sides that a formula gives, write `dice(2, sides)`, and for other faces `dice(2, [0, 0, 1])`.",
            )
        });
    }
    if !(is_dice && lower.starts_with('d') && it.follows_operand()) {
        return None;
    }
    let (span, gap) = (it.spans(before, at), it.after(before).to(it.span(at)));
    let is_count = matches!(it.kind(before), TokenKind::Integer | TokenKind::CloseParenthesis);
    if is_count && it.is_mended_by(gap, &lower) || it.kind(before) == TokenKind::Integer {
        let problem = error(span, "Dice are written without a space");
        let count = if it.kind(before) == TokenKind::Integer { it.shown(before) } else { "(…)".into() };
        let help = format!("Write `{count}{}`.", it.shown(at).to_lowercase());
        let problem = it.with_fix(problem, gap, &lower);
        return Some(if count_follows_arithmetic(it) {
            let help = format!("{help} If a whole formula says how many, put it in parentheses: `(level + 2)d6`.");
            problem.help(help).doubtful_if(true)
        } else if it.is_mended_by(gap, &format!(", {lower}")) {
            problem
                .help(format!("{help} If these are two values, put a comma between them."))
                .other_fix(gap, format!(", {lower}"))
        } else {
            problem.help(help)
        });
    }
    let is_lone_name = it.kind(before) == TokenKind::Name && it.kind(before.wrapping_sub(1)) != TokenKind::Dot;
    let count = if is_lone_name { excerpt(it.text, it.span(before)) } else { "level // 2".into() };
    Some(error(it.span(at), "A formula that counts dice needs parentheses of its own").help(format!(
        "Write `({count}){0}` to roll that many dice, or put `+` before `{0}` to add one.",
        it.shown(at)
    )))
}

/// `2level`, `3x4`, `30ft`
pub fn letters_after_digits(it: &Mistake<'_>) -> Option<Problem> {
    if it.kind(it.at()) != TokenKind::NumberedWord {
        return None;
    }
    let (span, word) = (it.span(it.at()), it.shown(it.at()));
    let (digits, letters) = word.split_at(word.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(0));
    let problem = error(span, format!("`{word}` is neither a number nor a name"));
    let factor = letters.strip_prefix(['x', 'X']).filter(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
    Some(match factor {
        Some("") => problem.help(format!("Times is written `*`, as in `{digits} * level`.")),
        Some(factor) => problem
            .help(format!("Times is written `*`: `{digits} * {factor}`."))
            .likely_fix(span, format!("{digits} * {factor}")),
        None if letters.starts_with('_') => {
            problem.help("In a number, each `_` stands between two digits, as in `1_000`.")
        }
        None if is_unit(letters) => problem.help(format!("A number has no unit or ending. Write just `{digits}`.")),
        None => problem
            .help(format!("To multiply, write `{digits} * {letters}`."))
            .likely_fix(span, format!("{digits} * {letters}")),
    })
}

/// `8+` where a range is meant.
pub fn open_range(it: &Mistake<'_>) -> Option<Problem> {
    let (plus, number) = (it.before(), it.at().checked_sub(2)?);
    let follows = |words: &[&str]| (0..number).any(|index| words.contains(&it.word(index)));
    let is_range = match it.kind(number.wrapping_sub(1)) {
        TokenKind::In => true,
        TokenKind::Comma | TokenKind::Equal => follows(&["successes", "reroll", "explode"]),
        _ => false,
    };
    (is_range && it.kind(plus) == TokenKind::Plus && it.kind(number) == TokenKind::Integer && it.touches_next(number))
        .then(|| {
            error(it.spans(number, plus), "A range without an end is written with two dots")
                .help(format!("Write `{0}..` for {0} or more.", it.shown(number)))
                .likely_fix(it.span(plus), "..")
        })
}

/// `[2 Potion]`
pub fn count_before_entry(it: &Mistake<'_>) -> Option<Problem> {
    let (at, before) = (it.at(), it.before());
    let is_item = it.expects(Rule::close_bracket)
        || it.keyword() == "grant"
        || (it.context() == Some(Context::Lines) && it.kind(before.wrapping_sub(1)).is_assignment());
    let is_entry = it.kind(at) == TokenKind::Name && it.word(at).starts_with(char::is_uppercase);
    if !is_item || !is_entry || it.kind(before) != TokenKind::Integer || it.kind(at + 1) == TokenKind::Dot {
        return None;
    }
    let (span, count, entry) = (it.spans(before, at), it.shown(before), it.shown(at));
    let problem = error(span, "The number of copies comes after the entry");
    Some(match it.kind(at + 1) {
        TokenKind::OpenParenthesis => problem.help(format!("Write `{entry}(…) * {count}`.")),
        _ => problem
            .help(format!("Write `{entry} * {count}`."))
            .likely_fix(span, format!("{} * {}", it.word(at), it.word(before))),
    })
}

/// Whether a word after a number is more likely a unit or an ending than a name.
pub fn is_unit(word: &str) -> bool {
    word.len() <= 2 || ["lbs", "feet", "foot", "yards", "miles", "meters", "metres", "pounds"].contains(&word)
}

/// Whether the number or the parentheses before the dice end a formula that could be their count, as in `n * 2 d6`.
fn count_follows_arithmetic(it: &Mistake<'_>) -> bool {
    use TokenKind::{Caret, CloseParenthesis, Dice, Minus, OpenParenthesis, Plus, Slash, SlashSlash, Star};
    let mut depth = 0;
    let start = (0..it.at()).rfind(|&index| {
        depth += i32::from(it.kind(index) == CloseParenthesis) - i32::from(it.kind(index) == OpenParenthesis);
        depth == 0
    });
    let [operand, operator] = [2, 1].map(|back| it.kind(start.unwrap_or_default().wrapping_sub(back)));
    matches!(operator, Plus | Minus | Star | Slash | SlashSlash | Caret) && operand.ends_operand() && operand != Dice
}
