//! `NAME from BOOK` and `character(BOOK)`. The builder lists them, so that the loader need not walk the tree.

use super::{Builder, Built};
use crate::syntax::{
    ExprKind, Name, NamedBook, Naming, TypeKind,
    grammar::{Node, Rule},
};

impl Builder<'_> {
    /// `NAME from BOOK`
    pub(super) fn character_from(&self, atom: Node<'_>) -> Built<ExprKind> {
        let ExprKind::Name(text) = self.atom(atom.token())? else { return Ok(ExprKind::Invalid) };
        let name = Name { text, span: self.span(atom.token()) };
        let book = self.named_book(atom.parts().required());
        self.namings.borrow_mut().push(Naming { book: book.clone(), character: Some(name.clone()) });
        Ok(ExprKind::From(Box::new((name, book))))
    }

    /// The type `character(BOOK)`, from its book.
    pub(super) fn character_type(&self, book: Node<'_>) -> TypeKind {
        let book = self.named_book(book);
        self.namings.borrow_mut().push(Naming { book: book.clone(), character: None });
        TypeKind::Character(Box::new(book))
    }

    /// A path with a wrong escape is kept as it was written, since Windows parts folders with backslashes.
    fn named_book(&self, node: Node<'_>) -> NamedBook {
        if node.rule() == Rule::book_name {
            let Name { text, span } = self.book_name(node);
            return NamedBook { text, span, is_path: false };
        }
        let token = node.token();
        let as_written = |_| super::literal::without_ends(token.text(self.text)).to_owned();
        let text = self.characters(token, token).unwrap_or_else(as_written);
        NamedBook { text: text.into(), span: self.span(token), is_path: true }
    }
}
