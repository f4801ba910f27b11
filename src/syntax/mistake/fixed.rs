//! The mistakes that are known as soon as they are met.

use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    source::{FileId, Span},
    syntax::{
        Expr, Infix, Link, Name,
        lexer::{Token, TokenKind, line_end},
        outline::Block,
    },
};

use super::{error, excerpt};

/// Nesting past the limit.
pub fn too_deep(span: Span) -> Problem {
    past_limit(span, "This", Limit::Nesting)
        .note("nested too deeply")
        .help("Give an inner part a name of its own, and use that name here.")
}

/// Something written that is past a limit.
pub fn past_limit(span: Span, what: &str, limit: Limit) -> Problem {
    Problem::error(Code::Limit, span, format!("{what} passes the limit of {limit}"))
}

/// A whole number of more than 64 bits.
pub fn integer_too_large(span: Span) -> Problem {
    error(span, "This whole number is too large").note("does not fit in 64 bits").help(
        "The largest whole number is 9_223_372_036_854_775_807. For a larger one, add `.0` to make it a `Number`.",
    )
}

/// A `\` before a character that needs none.
pub fn unknown_escape(span: Span, escaped: char) -> Problem {
    error(span, format!("`\\{escaped}` has no meaning in a text"))
        .help(r#"Write `\\` for the backslash itself. The others are `\"`, `\{`, `\}`, and `\n` for a new line."#)
        .likely_fix(Span { end: span.start + 1, ..span }, r"\\")
}

/// A text that does not end on its line.
pub fn open_text(text: &str, span: Span) -> Problem {
    let written = &text[span.range()];
    if written.matches('{').count() > written.matches('}').count() && written.matches(['"', '“', '”']).count() > 1 {
        return error(span, "A `{` in this text is never closed")
            .help(r"In a text, `{` starts a formula and `}` ends it. Write `\{` for the brace itself.");
    }
    let problem =
        error(span, "This text has no closing quote").help("Add `\"` where it ends. A text stays on one line.");
    let code = written.split(" #").next().unwrap_or(written).trim_end();
    let end = span.start + code.len() as u32;
    Problem { span: Span { end, ..span }, ..problem }.likely_fix(Span { start: end, end, ..span }, "\"")
}

/// The brace that a block lacks, if any.
pub fn missing_brace(file: FileId, text: &str, tokens: &[Token], block: &Block) -> Option<Problem> {
    let span = |token: Token| Span::new(file, token.range());
    let (open, close) = (tokens[block.open], block.close.map(|close| tokens[close]));
    if open.range().is_empty() {
        let problem = error(span(tokens[block.open - 1]), "A `{` is missing at the end of this line")
            .help("Add `{` to open the block that the indented lines below belong to.")
            .likely_fix(span(open), " {");
        return Some(close.into_iter().fold(problem, |it, close| it.related(span(close), "the block ends here")));
    }
    if close.is_some_and(|close| !close.range().is_empty()) {
        return None;
    }
    let last = block.statements.last().map_or(open, |cut| tokens[cut.tokens().end - 1]);
    if last.kind == TokenKind::OpenText && !text[open.range().end..last.range().end].contains(['\n', '\r']) {
        // The brace is probably inside that text, which has its own error.
        return None;
    }
    let problem = error(span(open), "This `{` is never closed").help("Add `}` where the block ends.");
    let end = Span { start: last.end, ..span(last) };
    if !text[open.range().end..last.range().end].contains(['\n', '\r']) {
        return Some(problem.likely_fix(end, " }"));
    }
    let line = text[..open.range().start].rsplit(['\n', '\r']).next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    let line_end = line_end(&text[open.range().end..]);
    Some(
        problem
            .related(span(last), "the block seems to end after this")
            .likely_fix(end, format!("{line_end}{indent}}}")),
    )
}

/// A statement right after the `}` of another.
pub fn missing_separator(brace: Span, next: Span) -> Problem {
    error(next, "A new statement cannot start right after `}`")
        .help("Start a new line here, or put `;` between the two.")
        .certain_fix(brace, "};")
}

/// A value of the sheet that has a type and nothing else.
pub fn missing_formula(text: &str, name: &Name, annotation: Span) -> Problem {
    let (name_text, written) = (&name.text, excerpt(text, annotation));
    error(name.span.to(annotation), format!("`{name_text}` has no formula")).help(format!(
        "Give it one, as in `{name_text} = …`. If the player fills it in, write `input {name_text}: {written}`."
    ))
}

/// `=` where two things are compared.
pub fn single_equals(span: Span) -> Problem {
    error(span, "Two things are compared with `==`, not `=`")
        .help("One `=` gives a name its value. Write `==` to ask whether two things are equal.")
        .likely_fix(span, "==")
}

/// `::` after something other than a name.
pub fn not_a_kind(span: Span) -> Problem {
    error(span, "Only a kind's name can stand before `::`")
        .help("`spell::Fire` is the entry `Fire` of the kind `spell`. A field is read with a dot, as in `Fire.level`.")
}

/// `1..2..3`, or arithmetic on an open end.
pub fn operator_after_range(text: &str, operator: Span) -> Problem {
    error(operator, format!("`{}` cannot follow a range", &text[operator.range()]))
        .help("A range has at most two ends, as in `3..18`, `3..` or `..18`.")
}

/// `not` or `..` at the start of an operand of a tighter operator.
pub fn needs_parentheses(text: &str, operator: Span, whole: Span) -> Problem {
    if text[..operator.range().start].trim_end().ends_with(" is") && &text[operator.range()] == "not" {
        return error(operator, "There is no `is not`")
            .help("Write `a != b` for two things that differ, or `not x is weapon` for one that is of another kind.");
    }
    error(operator, format!("This `{}` needs parentheses", &text[operator.range()]))
        .help(format!("Write `({})`.", excerpt(text, whole)))
        .likely_fix(whole, format!("({})", &text[whole.range()]))
}

/// `a < b < c`
pub fn chained_comparison(text: &str, first: &Expr, earlier: &Link, later: &Link) -> Problem {
    let problem = error(later.span, "Comparisons cannot be chained").related(earlier.span, "the first comparison");
    if [earlier, later].iter().any(|link| matches!(link.operator, Infix::In | Infix::Is)) {
        return problem.help("Put one of them in parentheses, or join the two with `and`.");
    }
    let middle = earlier.operand.span;
    let (left, right) = (excerpt(text, first.span.to(middle)), excerpt(text, middle.to(later.operand.span)));
    problem
        .help(format!("Join them with `and`: `{left} and {right}`."))
        .likely_fix(middle, format!("{0} and {0}", &text[middle.range()]))
}

/// `a ?? b + c`
pub fn arithmetic_after_otherwise(text: &str, first: &Expr, fallback: &Expr, right: &Expr) -> Problem {
    let rest = excerpt(text, Span { start: fallback.span.end, ..right.span });
    let (before, inner) = (first.span.to(fallback.span), Span { end: right.span.start, ..first.span });
    error(right.span, "Arithmetic right of `??` needs parentheses")
        .note("this could be read in two ways")
        .help(format!(
            "Write `({}){rest}` to calculate with the result, or `{}({})` if all of it stands in for `none`.",
            excerpt(text, before),
            excerpt(text, inner),
            excerpt(text, right.span)
        ))
        .likely_fix(before, format!("({})", &text[before.range()]))
}

/// The last error of a file that has too many.
pub fn too_many_errors(span: Span, most: usize) -> Problem {
    error(span, format!("This file has more than {most} syntax errors, so the rest of it is not read"))
        .help("Mend the ones above and check again. If it is not a rule file, give it another ending than `.rules`.")
}
