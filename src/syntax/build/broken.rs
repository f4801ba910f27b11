//! What is kept of a statement that cannot be read.

use heck::ToUpperCamelCase;
use smol_str::SmolStr;

use super::Builder;
use crate::syntax::{
    Broken,
    grammar::{Failure, Rule},
    lexer::{Token, TokenKind},
    outline::{Context, StatementTokens},
};

/// The statement with one invalid token for its formula, if the mistake lies in that formula.
pub(super) fn without_formula(head: &[Token], mistake: usize) -> Option<Vec<Token>> {
    let mut depth = 0;
    let sign = head[..mistake].iter().position(|token| {
        depth += i32::from(token.kind.opens_bracket()) - i32::from(token.kind.closes_bracket());
        depth == 0 && token.kind.is_assignment()
    })?;
    let (kept, formula) = head.split_at(sign + 1);
    let start = formula.first().map_or(head[sign].end, |first| first.start);
    let invalid = Token { kind: TokenKind::Invalid, start, end: head.last()?.end };
    // Another `=` may be that of a second statement, whose name would be lost.
    let declares_more = head[mistake..]
        .windows(2)
        .any(|pair| matches!(pair[0].kind, TokenKind::Name | TokenKind::Text) && pair[1].kind == TokenKind::Equal)
        && head[mistake - 1].kind.ends_operand()
        && head[mistake].kind == TokenKind::Name;
    let lists_entries = head[mistake..].iter().take(2).map(|token| token.kind).eq([TokenKind::Bar, TokenKind::Name]);
    let has_block = head.last()?.kind == TokenKind::OpenBrace;
    (!declares_more && !lists_entries && !has_block).then(|| kept.iter().copied().chain([invalid]).collect())
}

impl Builder<'_> {
    /// Finds the names that a broken statement may have declared, and the other errors in its block.
    pub(super) fn broken(&mut self, statement: &StatementTokens, head: &[Token], failure: &Failure) -> Broken {
        let mut names = Vec::new();
        self.collect_names(statement, &mut names);
        let first_word = head.first().map_or("", |token| token.text(self.text)).to_lowercase();
        if first_word == "levels" {
            names.push("level".into());
        }
        let declares = head.first().is_some_and(|token| matches!(token.kind, TokenKind::Keyword | TokenKind::Name));
        let lacks_name = match head.first().map(|token| token.kind) {
            Some(TokenKind::Equal | TokenKind::Colon | TokenKind::Text | TokenKind::OpenBrace) => true,
            Some(TokenKind::Integer) => self.depth == 0,
            Some(TokenKind::Name) if self.depth == 0 && failure.at == 2 && head[1].kind == TokenKind::Text => {
                head.get(2).is_none_or(|next| next.kind == TokenKind::OpenBrace)
            }
            _ => declares && failure.at <= 1 && failure.expected.contains(&Rule::name) && !is_word(head.get(1)),
        };
        let is_use =
            self.depth == 0 && (strsim::osa_distance(&first_word, "use") <= 1 || USE_WORDS.contains(&&*first_word));
        if head.first().is_some_and(|token| token.kind == TokenKind::Keyword) {
            self.check_block(statement, &first_word);
        }
        Broken { names, may_be_use: is_use || lacks_name }
    }

    /// The names in lines that seem to be the rest of a broken statement.
    pub(super) fn continuation(&self, statement: &StatementTokens) -> Broken {
        let mut names = Vec::new();
        self.collect_names(statement, &mut names);
        Broken { names, may_be_use: false }
    }

    /// Reports the errors in the block of a broken statement whose keyword says what the block holds.
    fn check_block(&mut self, statement: &StatementTokens, keyword: &str) {
        let has_block = ["kind", "choice", "section", "action", "character", "test", "level", "now"].contains(&keyword);
        let Some(block) = statement.block.as_deref().filter(|_| has_block) else { return };
        if self.tokens[block.open].range().is_empty() {
            return;
        }
        match block.context {
            Context::Members => drop(self.body(Some(block), Self::member)),
            Context::Shows => drop(self.body(Some(block), Self::show)),
            Context::Lines => drop(self.body(Some(block), Self::line)),
            Context::Action => drop(self.body(Some(block), Self::action_line)),
            Context::Top | Context::Rows | Context::Reading | Context::Words => {}
        }
    }

    fn collect_names(&self, statement: &StatementTokens, names: &mut Vec<SmolStr>) {
        let head = &self.tokens[statement.head.clone()];
        let lists_entries = head.iter().any(|token| token.kind == TokenKind::Bar || token.text(self.text) == "kind");
        let mut is_formula = false;
        for (index, token) in head.iter().enumerate() {
            let is_set = || head[index + 1..].iter().take(2).any(|next| next.kind == TokenKind::Equal);
            match token.kind {
                TokenKind::Words => names.extend(entry_names(token.text(self.text))),
                _ if is_word(Some(token)) && (!is_formula || is_set()) => names.push(token.text(self.text).into()),
                kind => is_formula |= kind.is_assignment() && !lists_entries,
            }
        }
        let words: Vec<&str> = head.iter().take_while(|it| is_word(Some(it))).map(|it| it.text(self.text)).collect();
        for spaced in (0..2).filter_map(|skipped| words.get(skipped..)).filter(|words| words.len() > 1) {
            names.extend([spaced.join("_").into(), spaced.concat().into()]);
        }
        for inner in statement.block.iter().flat_map(|block| &block.statements) {
            self.collect_names(inner, names);
        }
    }
}

/// What other languages write for `use`.
const USE_WORDS: &[&str] = &["import", "include", "using"];

fn is_word(token: Option<&Token>) -> bool {
    token.is_some_and(|token| matches!(token.kind, TokenKind::Name | TokenKind::Keyword | TokenKind::NumberedWord))
}

/// The names that the first cell of a row may declare.
fn entry_names(words: &str) -> [SmolStr; 2] {
    let words = crate::text::composed(words);
    [&*words, &words.to_upper_camel_case()].map(crate::words::entry_name)
}
