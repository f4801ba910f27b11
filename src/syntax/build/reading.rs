//! The block that says how a spreadsheet is read.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Builder;
use crate::{
    number::Number,
    source::Span,
    syntax::{
        ColumnReading, ExprKind, ReadingBlock, Text, WordBlock,
        grammar::{Node, Parts, Rule},
        lexer::TokenKind,
        mistake,
        outline::{Block, StatementTokens},
    },
    words::word_key,
};

/// One line of the block.
enum ReadingLine {
    Page(Text),
    DecimalMark(Text),
    GivenHeader(Vec<Text>),
    Column(Box<ColumnReading>),
    Broken,
}

impl Builder<'_> {
    /// The block after `from "…"`.
    pub(super) fn reading_block(&mut self, block: &Block) -> ReadingBlock {
        let errors_before = self.problems.len();
        let lines = self.body(Some(block), |builder, statement| {
            builder.statement(statement, Rule::reading_line, Self::reading_line, |_| ReadingLine::Broken)
        });
        let starts_own_line = self.tokens.get(block.open + 1).is_some_and(|next| next.kind == TokenKind::LineEnd);
        let mut reading = ReadingBlock { span: self.span_of_block(block), starts_own_line, ..ReadingBlock::default() };
        let mut columns = IndexMap::<SmolStr, ColumnReading>::new();
        for line in lines {
            let (keyword, earlier) = match line.kind {
                ReadingLine::Page(page) => ("page", reading.page.replace(page)),
                ReadingLine::DecimalMark(mark) => ("decimal", reading.decimal_mark.replace(mark)),
                ReadingLine::GivenHeader(names) => {
                    ("columns", std::mem::replace(&mut reading.given_header, names).into_iter().next())
                }
                ReadingLine::Column(column) => {
                    match columns.get_mut(&column.name.text) {
                        Some(earlier) => self.join_column_lines(earlier, *column),
                        None => drop(columns.insert(column.name.text.clone(), *column)),
                    }
                    continue;
                }
                ReadingLine::Broken => continue,
            };
            self.problems.extend(earlier.map(|earlier| mistake::said_twice(keyword, line.span, earlier.span)));
        }
        ReadingBlock {
            columns: columns.into_values().collect(),
            is_broken: self.problems.len() > errors_before,
            ..reading
        }
    }

    fn reading_line(&mut self, node: Node<'_>, block: Option<&Block>) -> ReadingLine {
        let parts = &mut node.parts();
        match node.rule() {
            Rule::page => ReadingLine::Page(self.plain_text(parts.required())),
            Rule::decimal_mark => {
                let mark = self.plain_text(parts.required());
                if !matches!(&*mark.text, "," | ".") {
                    self.problems.push(mistake::no_decimal_mark(mark.span));
                }
                ReadingLine::DecimalMark(mark)
            }
            Rule::given_header => ReadingLine::GivenHeader(self.labels(parts)),
            _ => {
                let (name, annotation) = (self.name(parts.required()), self.annotation(parts));
                let headers = parts.optional(Rule::headers).map(|headers| self.labels(&mut headers.parts()));
                ReadingLine::Column(Box::new(ColumnReading {
                    mentions: vec![name.span],
                    name,
                    annotation,
                    headers: headers.unwrap_or_default(),
                    words: block.map(|block| self.word_block(block)),
                }))
            }
        }
    }

    fn labels(&mut self, parts: &mut Parts<'_>) -> Vec<Text> {
        std::iter::from_fn(|| self.label(parts)).collect()
    }

    /// Adds what a later line says of the same column.
    fn join_column_lines(&mut self, earlier: &mut ColumnReading, later: ColumnReading) {
        if (earlier.annotation.is_some() && later.annotation.is_some())
            || (earlier.words.is_some() && later.words.is_some())
            || (!earlier.headers.is_empty() && !later.headers.is_empty())
        {
            return self.problems.push(mistake::said_twice(&later.name.text, later.name.span, earlier.name.span));
        }
        earlier.mentions.push(later.name.span);
        earlier.headers.extend(later.headers);
        earlier.annotation = earlier.annotation.take().or(later.annotation);
        earlier.words = earlier.words.take().or(later.words);
    }

    fn word_block(&mut self, block: &Block) -> WordBlock {
        let lines = self.body(Some(block), |builder: &mut Self, statement: &StatementTokens| {
            builder.statement(statement, Rule::word_line, |builder, node, _| builder.word_meaning(node), |_| None).kind
        });
        let meanings: Vec<_> = lines.into_iter().flatten().collect();
        let mut seen = FxHashMap::default();
        for (word, _) in &meanings {
            let earlier = seen.insert(word_key(&word.text), word.span);
            self.problems.extend(earlier.map(|earlier| mistake::said_twice(&word.text, word.span, earlier)));
        }
        WordBlock { span: self.span_of_block(block), meanings }
    }

    /// A word and its number, unless that has an error.
    fn word_meaning(&mut self, node: Node<'_>) -> Option<(Text, Option<Number>)> {
        let parts = &mut node.parts();
        let word = self.label(parts).unwrap_or_else(|| {
            let name = self.name(parts.required());
            Text { text: name.text, span: name.span }
        });
        let Some(above) = parts.next() else { return Some((word, None)) };
        let mut number = self.amount(above)?;
        if let Some(below) = parts.next() {
            let quotient = number.divide(&self.amount(below)?);
            number = quotient.map_err(|_| self.problems.push(mistake::no_quotient(self.span(below.token())))).ok()?;
        }
        let is_negative = node.tokens().iter().any(|token| token.kind == TokenKind::Minus);
        Some((word, Some(if is_negative { number.negate() } else { number })))
    }

    fn amount(&mut self, node: Node<'_>) -> Option<Number> {
        match self.atom(node.token()).map_err(|problem| self.problems.push(*problem)).ok()? {
            ExprKind::Int(whole) => Some(whole.into()),
            ExprKind::Number(number) => Some(number),
            _ => None,
        }
    }

    fn span_of_block(&self, block: &Block) -> Span {
        self.span_of(&self.tokens[block.open..=block.close.unwrap_or(block.open)])
    }
}
