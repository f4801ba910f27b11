//! Runs the grammar over the tokens of one statement or cell.

mod node;
mod spelling;

use std::{cell::RefCell, iter::repeat_n, rc::Rc};

use node::Match;
pub(super) use node::{Node, Parse, Parts};
use pest::{
    Parser,
    error::{ErrorVariant, InputLocation},
};
use rustc_hash::FxHashMap;
use spelling::spell;

use super::lexer::{Token, TokenKind};
use crate::limit::Limit;

mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/rules.pest"]
    pub struct Grammar;
}

pub(super) use generated::Rule;

/// More stack than the grammar needs for one level of nesting, also in a debug build.
const STACK_PER_LEVEL: usize = 48 << 10;

/// How many bytes of spellings a thread remembers.
const MOST_REMEMBERED: usize = 256 << 10;

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

/// What the grammar has matched on this thread.
#[derive(Default)]
struct Memory {
    /// What each rule matched in each spelling.
    known: FxHashMap<Rule, FxHashMap<String, Rc<[Match]>>>,
    /// The length of those spellings together.
    bytes: usize,
    spelling: String,
}

/// Reads tokens, without comments or line ends, by a rule that ends at their end. `depth` counts the blocks around.
///
/// The grammar sees only the kinds of the tokens, so it runs once for all statements and cells that differ only in
/// their names, numbers and texts, as most cells of a table and most fields of entries do.
pub(super) fn read<'a>(rule: Rule, text: &str, tokens: &'a [Token], depth: usize) -> Result<Parse<'a>, Failure> {
    if let Some(at) = too_deep_at(tokens, depth) {
        return Err(Failure { at, expected: Vec::new(), is_too_deep: true });
    }
    MEMORY.with_borrow_mut(|memory| {
        if memory.bytes > MOST_REMEMBERED {
            *memory = Memory::default();
        }
        let Memory { known, bytes, spelling } = memory;
        spelling.clear();
        for [gap, word] in spell(text, tokens) {
            spelling.push_str(gap);
            spelling.push_str(word);
        }
        let known = known.entry(rule).or_default();
        if let Some(matches) = known.get(spelling) {
            return Ok(Parse { tokens, matches: matches.clone() });
        }
        let matches = run_grammar(rule, spelling, text, tokens)?;
        known.insert(spelling.clone(), matches.clone());
        *bytes += spelling.len();
        Ok(Parse { tokens, matches })
    })
}

/// Where and why tokens do not follow the grammar.
pub(super) struct Failure {
    /// The first token that cannot be read; their count if more should follow.
    pub at: usize,
    /// What could stand there.
    pub expected: Vec<Rule>,
    pub is_too_deep: bool,
}

fn run_grammar(rule: Rule, spelling: &str, text: &str, tokens: &[Token]) -> Result<Rc<[Match]>, Failure> {
    // For each byte of the spelling, and for its end, the number of its token.
    let lengths = spell(text, tokens).map(|[gap, word]| gap.len() + word.len()).chain([1]);
    let owners: Vec<u32> = (0..).zip(lengths).flat_map(|(number, length)| repeat_n(number, length)).collect();
    let stack = STACK_PER_LEVEL * (4 + tokens.len().min(Limit::Nesting.maximum()));
    let pairs =
        stacker::maybe_grow(stack, 2 * stack, || generated::Grammar::parse(rule, spelling)).map_err(|error| {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            let at = owners[at] as usize;
            match error.variant {
                ErrorVariant::ParsingError { positives, .. } => Failure { at, expected: positives, is_too_deep: false },
                ErrorVariant::CustomError { .. } => Failure { at, expected: Vec::new(), is_too_deep: true },
            }
        })?;
    let mut matches: Vec<Match> = Vec::with_capacity(tokens.len() * 3 / 2 + 2);
    // While a match is open, its `after` holds the match around it.
    let mut innermost = 0;
    for event in pairs.tokens() {
        match event {
            pest::Token::Start { rule, .. } | pest::Token::End { rule, .. } if is_punctuation(rule) => {}
            pest::Token::Start { rule, pos } => {
                let first = owners[pos.pos()];
                matches.push(Match { rule, first, last: first, after: innermost });
                innermost = matches.len() as u32 - 1;
            }
            pest::Token::End { pos, .. } => {
                let after = matches.len() as u32;
                let closed = &mut matches[innermost as usize];
                closed.last = owners[pos.pos().saturating_sub(1)];
                innermost = std::mem::replace(&mut closed.after, after);
            }
        }
    }
    Ok(matches.into())
}

/// Whether a rule has a name only so that a message can ask for it.
fn is_punctuation(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        EOI | equals | dots | open_parenthesis | close_parenthesis | close_bracket | then | otherwise | among | to | at
    )
}

/// The token at which the grammar would recurse past the limit on nesting.
fn too_deep_at(tokens: &[Token], depth: usize) -> Option<usize> {
    if Limit::Nesting.check(depth + tokens.len()).is_ok() {
        return None;
    }
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let follows_operand = index > 0 && tokens[index - 1].kind.ends_operand();
        match token.kind {
            TokenKind::OpenParenthesis | TokenKind::OpenBracket | TokenKind::TextStart => open.push(token.kind),
            TokenKind::If if !follows_operand => open.push(token.kind),
            TokenKind::Let if index > 0 => open.push(token.kind),
            TokenKind::CloseParenthesis | TokenKind::CloseBracket | TokenKind::TextEnd => drop(open.pop()),
            TokenKind::Else => drop(open.pop_if(|kind| *kind == TokenKind::If)),
            TokenKind::Then => drop(open.pop_if(|kind| *kind == TokenKind::Let)),
            _ => {}
        }
        if Limit::Nesting.check(depth + open.len()).is_err() {
            return Some(index);
        }
    }
    None
}
