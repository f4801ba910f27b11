//! Between names and the words that people read.

use itertools::Itertools;
use smol_str::SmolStr;

/// The label of a name that has none: `BlackMage` is "Black Mage" and `hit_die` is "Hit die".
pub(crate) fn label_of(name: &str) -> String {
    let letters = name.trim_matches('_').chars().collect_vec();
    let mut label = String::with_capacity(name.len() + 2);
    for (at, &letter) in letters.iter().enumerate() {
        let Some(before) = at.checked_sub(1).map(|before| letters[before]) else {
            label.extend(letter.to_uppercase());
            continue;
        };
        let ends_capitals = before.is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (before.is_lowercase() || before.is_numeric() || ends_capitals) {
            label.push(' ');
        }
        label.push(if letter == '_' { ' ' } else { letter });
    }
    if label.is_empty() { name.to_owned() } else { label }
}

/// The name that a row's first cell declares: its letters and digits, with `_` before a leading digit.
pub(crate) fn entry_name(words: &str) -> SmolStr {
    let mut letters =
        words.chars().filter(|&letter| letter != '_' && unicode_ident::is_xid_continue(letter)).peekable();
    let lead = letters.peek().is_some_and(|&first| !unicode_ident::is_xid_start(first));
    lead.then_some('_').into_iter().chain(letters).collect()
}

/// What a word in a spreadsheet's cell is compared by: neither case, spacing nor a final full stop matters.
pub(crate) fn word_key(word: &str) -> String {
    let word = word.trim();
    crate::text::composed(word.strip_suffix('.').unwrap_or(word)).split_whitespace().join(" ").to_lowercase()
}

/// "a spell" or "an ability".
pub(crate) fn with_article(noun: &str) -> String {
    let vowel = noun.trim_start_matches('`').starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
    format!("{} {noun}", if vowel { "an" } else { "a" })
}

/// "1 copy" or "3 copies".
pub(crate) fn counted(count: impl Into<i128>, one: &str, many: &str) -> String {
    let count = count.into();
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A formula's text on one line, without its comments.
pub(crate) fn one_line(text: &str) -> String {
    let without_comment = |line| {
        let line: &str = line;
        let outside_text = |&(at, _): &(usize, _)| {
            line[..at].replace(r"\\", "").replace(r#"\""#, "").matches('"').count().is_multiple_of(2)
        };
        line.match_indices('#').take(8).find(outside_text).map_or(line, |(at, _)| &line[..at]).trim()
    };
    text.split(['\n', '\r']).map(without_comment).filter(|line| !line.is_empty()).join(" ")
}

/// The label of an entry's field, such as "Dexterity modifier". An abbreviation keeps its capitals.
pub(crate) fn label_with_owner(owner: &str, field: &str) -> String {
    let mut letters = field.chars();
    match letters.next() {
        Some(first) if !letters.as_str().contains(char::is_uppercase) => {
            format!("{owner} {}{}", first.to_lowercase(), letters.as_str())
        }
        _ => format!("{owner} {field}"),
    }
}

/// The pieces of a text, each with whether it stands between backticks.
pub(crate) fn pieces_of_prose(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split('`').zip([false, true].into_iter().cycle())
}
