//! The colours of the terminal. They are stripped where the output is no terminal.

use anstyle::{AnsiColor, Style};

fn styled(style: Style, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{style}{text}{style:#}") }
}

/// The first line of a result, or a value that matters.
pub fn title(text: &str) -> String {
    styled(Style::new().bold(), text)
}

/// The heading of a part.
pub fn heading(text: &str) -> String {
    styled(AnsiColor::Cyan.on_default().bold(), text)
}

/// What is of less interest, such as a file's name.
pub fn faint(text: &str) -> String {
    styled(Style::new().dimmed(), text)
}

/// A gain, or a success.
pub fn good(text: &str) -> String {
    styled(AnsiColor::Green.on_default(), text)
}

/// A loss, or an error.
pub fn bad(text: &str) -> String {
    styled(AnsiColor::Red.on_default(), text)
}

/// What needs attention.
pub fn notable(text: &str) -> String {
    styled(AnsiColor::Yellow.on_default(), text)
}
