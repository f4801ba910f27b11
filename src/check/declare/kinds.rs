//! Kinds, their parents and the fields that all of them have.

use std::sync::OnceLock;

use super::{Declarer, entries::KindBody, relabel};
use crate::{
    check::{
        finding::{AmendmentFinding, DeclarationFinding, FindingKind, HowToAmend},
        resolve::PLAIN_TYPES,
    },
    limit::Limit,
    order::Reorder,
    program::{About, Body, Datum, Formula, Kind, KindId, Owner, Role, Symbol, Term, TermKind, Type},
    source::Span,
    syntax::{Item, ItemKind, KindDecl, Mode, Name},
};

impl<'a> Declarer<'a> {
    /// Declares a book's kinds, and then links them to their parents.
    pub(super) fn declare_kinds(&mut self, items: &[&'a Item]) {
        let declarations = |wanted: Mode| {
            items.iter().filter_map(move |item| match &item.kind {
                ItemKind::Kind(mode, kind) if *mode == wanted => Some((*item, &**kind)),
                _ => None,
            })
        };
        let declared =
            declarations(Mode::Declare).filter_map(|(item, kind)| Some((self.declare_kind(item, kind)?, kind)));
        for (id, kind) in declared.collect::<Vec<_>>() {
            if let Some(parent) = &kind.parent {
                self.set_parent(id, parent);
            }
            self.bodies.kinds.push(KindBody { kind: id, book: self.book, amends: false, members: &kind.body });
        }
        for (item, kind) in declarations(Mode::Amend) {
            let Some(id) = self.resolver().kind(&kind.name) else { continue };
            if let Some(parent) = &kind.parent {
                self.report.add(AmendmentFinding::ChangesParent.at(parent.span));
            }
            relabel(&mut self.program[id].about, kind.label.as_ref(), &item.doc);
            self.bodies.kinds.push(KindBody { kind: id, book: self.book, amends: true, members: &kind.body });
        }
    }

    fn declare_kind(&mut self, item: &Item, kind: &KindDecl) -> Option<KindId> {
        let name = &kind.name;
        let earlier = self.program.names.kinds.get(&name.text).iter().map(|(_, id)| Symbol::Kind(*id));
        self.is_free(name, earlier.collect(), HowToAmend::Kind).then_some(())?;
        if crate::syntax::Context::Top.keywords().contains(&name.text.as_str()) {
            self.report.add(DeclarationFinding::KindNamedAsKeyword { name: name.text.clone() }.at(name.span));
        }
        if PLAIN_TYPES.iter().any(|(plain, _)| *plain == name.text) {
            self.resolver().hides_built_in(name);
        }
        let id = self.program.add(Kind { about: self.about(name, kind.label.as_ref(), &item.doc), ..Kind::default() });
        self.program.names.kinds.declare(&name.text, self.book, id);
        Some(id)
    }

    fn set_parent(&mut self, kind: KindId, name: &Name) {
        let Some(parent) = self.resolver().kind(name) else {
            // Its entries may give, and others may read, any field of the parent that was meant.
            self.program.orphans.insert(kind);
            return;
        };
        let below = self.bodies.depth_below.get(&kind).copied().unwrap_or_default();
        if self.program.descends(parent, kind) {
            self.report.add(DeclarationFinding::KindIsOwnParent(kind).at(name.span));
        } else if let Err(limit) = Limit::Nesting.check(below + self.program.lineage(parent).count()) {
            let last = self.report.findings.last().map(|last| &last.kind);
            if !matches!(last, Some(FindingKind::Declaration(DeclarationFinding::KindsTooDeep(_)))) {
                self.report.add(DeclarationFinding::KindsTooDeep(limit).at(name.span));
            }
        } else {
            self.program[kind].parent = Some(parent);
            for (steps, ancestor) in self.program.lineage(parent).enumerate() {
                let depth = self.bodies.depth_below.entry(ancestor).or_default();
                *depth = (*depth).max(below + steps + 1);
            }
        }
    }

    /// Declares `name`, `entry`, `copies` and `max_copies`.
    pub(super) fn declare_built_in_fields(&mut self) {
        let mut built_in = |name: &str, doc: &str, role, ty: Type| {
            let about = About { name: name.into(), doc: Some(doc.into()), ..About::default() };
            let id = self.define(about, Owner::EveryKind, role);
            self.program[id].ty = ty.into();
            self.program.names.fields.entry(Owner::EveryKind).or_default().declare(
                &name.into(),
                Default::default(),
                id,
            );
            id
        };
        let name =
            built_in("name", "How the pick is shown: its entry's label, unless it is set.", Role::Name, Type::Text);
        built_in("entry", "The bare entry, without its arguments.", Role::Entry, Type::Nothing);
        built_in("copies", "How many times this pick is taken.", Role::Copies, Type::Int);
        let doc = "How many times this pick may be taken; `none` for no limit.";
        let max_copies = built_in("max_copies", doc, Role::Value, Type::Int.optional());
        let term = Term::new(Span::default(), TermKind::Constant(Datum::Int(1)));
        let body = OnceLock::from(Body { term, broken: false, reads_previous: false, reads_whole_key: false });
        let once = self.program.add(Formula { span: Span::default(), book: Default::default(), body });
        self.pending.formulas.push(None);
        self.program[max_copies].formula = Some(once);
        (self.program.built_in.name, self.program.built_in.max_copies) = (name, max_copies);
    }

    /// Declares the fields of this book's kinds, parents first, and applies its `amend kind`.
    pub(super) fn declare_kind_bodies(&mut self) {
        let mut bodies: Vec<_> = self.bodies.kinds.extract_if(.., |body| body.book == self.book).collect();
        bodies.reorder_by_key(|body| (self.program.lineage(body.kind).count(), body.amends));
        for body in bodies {
            self.declare_members(Owner::Kind(body.kind), body.amends, body.members);
        }
    }
}
