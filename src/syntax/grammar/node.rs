//! What the grammar matched, as a tree to walk.

use std::rc::Rc;

use super::Rule;
use crate::syntax::lexer::Token;

/// The rules that matched, each before those inside it.
pub(in crate::syntax) struct Parse<'a> {
    pub(super) tokens: &'a [Token],
    pub(super) matches: Rc<[Match]>,
}

/// One rule where it matched, by the numbers of its tokens.
pub(super) struct Match {
    pub rule: Rule,
    /// Its first and last token.
    pub first: u32,
    pub last: u32,
    /// The next match that is not inside it.
    pub after: u32,
}

impl Parse<'_> {
    /// The outermost match.
    pub fn root(&self) -> Node<'_> {
        Node { parse: self, index: 0 }
    }
}

/// One rule where it matched.
#[derive(Clone, Copy)]
pub(in crate::syntax) struct Node<'a> {
    parse: &'a Parse<'a>,
    index: usize,
}

impl<'a> Node<'a> {
    /// The rule that matched.
    pub fn rule(self) -> Rule {
        self.parse.matches[self.index].rule
    }

    /// Its tokens; there is at least one.
    pub fn tokens(self) -> &'a [Token] {
        let found = &self.parse.matches[self.index];
        &self.parse.tokens[found.first as usize..=found.last as usize]
    }

    /// Its first token.
    pub fn token(self) -> Token {
        self.tokens()[0]
    }

    /// The matches right inside it.
    pub fn parts(self) -> Parts<'a> {
        Parts { parse: self.parse, next: self.index + 1, end: self.parse.matches[self.index].after as usize }
    }
}

/// The matches right inside a [`Node`] that are still to be read.
#[derive(Clone)]
pub(in crate::syntax) struct Parts<'a> {
    parse: &'a Parse<'a>,
    next: usize,
    end: usize,
}

impl<'a> Parts<'a> {
    /// The next match, which stays unread.
    pub fn peek(&self) -> Option<Node<'a>> {
        (self.next < self.end).then_some(Node { parse: self.parse, index: self.next })
    }

    /// The next match, if it is of this rule.
    pub fn optional(&mut self, rule: Rule) -> Option<Node<'a>> {
        self.peek().filter(|node| node.rule() == rule).and_then(|_| self.next())
    }

    /// The next match, where the grammar has one.
    pub fn required(&mut self) -> Node<'a> {
        self.next().expect("the grammar demands this part")
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let node = self.peek()?;
        self.next = self.parse.matches[self.next].after as usize;
        Some(node)
    }
}
