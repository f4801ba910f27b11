//! The lines of the result: their indents, blank lines and comments.

use unicode_width::UnicodeWidthStr;

/// One step of indent.
const STEP: &str = "  ";

/// Anything wider than this is left out of an alignment, so that one long line does not push all others aside.
pub(super) const WIDEST_ALIGNED: usize = 200;

/// The result so far.
#[derive(Default)]
pub(super) struct Page<'a> {
    lines: Vec<Line<'a>>,
    /// The line ends since the last thing that was written.
    line_ends: usize,
}

struct Line<'a> {
    follows_blank: bool,
    /// All that stands before a comment, the indent included.
    code: String,
    comment: Option<&'a str>,
}

impl<'a> Page<'a> {
    /// Writes a word: at the indent if it starts a line, and else after a space or none.
    pub fn write(&mut self, indent: usize, has_space: bool, word: &str) {
        match self.lines.last_mut().filter(|_| self.line_ends == 0) {
            Some(line) => line.code.extend([if has_space { " " } else { "" }, word]),
            None => self.start_line(STEP.repeat(indent) + word, None),
        }
    }

    /// Writes a comment, at the indent if it has its line to itself.
    pub fn comment(&mut self, indent: usize, comment: &'a str) {
        match self.lines.last_mut().filter(|_| self.line_ends == 0) {
            Some(line) => line.comment = Some(comment),
            None => self.start_line(STEP.repeat(indent), Some(comment)),
        }
    }

    /// Ends the line, or leaves a blank one.
    pub fn end_line(&mut self) {
        self.line_ends += 1;
    }

    /// Starts a line. No blank line stays at the start or the end of a block or of brackets.
    fn start_line(&mut self, code: String, comment: Option<&'a str>) {
        let is_first = self.lines.last().is_none_or(|above| above.code.ends_with(['{', '(', '[']));
        let is_last = code.trim_start().starts_with(['}', ')', ']']);
        self.lines.push(Line { follows_blank: self.line_ends > 1 && !is_first && !is_last, code, comment });
        self.line_ends = 0;
    }

    /// The whole text, with the comments at the ends of neighbouring lines under each other.
    pub fn finish(self, start: &str, line_end: &str) -> String {
        let mut text = start.to_owned();
        let is_annotated = |line: &Line<'_>| line.comment.is_some() && !line.code.trim_start().is_empty();
        for group in self.lines.chunk_by(|above, line| is_annotated(above) && is_annotated(line) && !line.follows_blank)
        {
            let column = group.iter().map(|line| line.code.width()).filter(|&width| width <= WIDEST_ALIGNED).max();
            for line in group {
                let gap =
                    if is_annotated(line) { column.unwrap_or(0).saturating_sub(line.code.width()) + 1 } else { 0 };
                let blank = if line.follows_blank { line_end } else { "" };
                text.extend([blank, &line.code, &" ".repeat(gap), line.comment.unwrap_or_default(), line_end]);
            }
        }
        text
    }
}
