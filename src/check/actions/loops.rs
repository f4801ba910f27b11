//! Actions that do themselves, at any depth.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Bodies;
use crate::{
    check::{Report, finding::ActionFinding, loops::find_circles},
    program::{ActionId, Owner, Program},
    source::Span,
};

/// A step on the way from one action to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// A version of an action, as it runs for this holder.
    Version(ActionId, usize, Owner),
    /// The action of any pick of this holder.
    OfAny(ActionId, Owner),
}

/// Reports each loop once, and marks the bodies in it as broken.
pub(super) fn report(program: &Program, bodies: &mut Bodies, report: &mut Report) {
    let starts =
        bodies.keys().map(|&(action, version)| Node::Version(action, version, program[action].versions[version].owner));
    let leads_to = |node, next: &mut Vec<(Node, Span)>| match node {
        Node::OfAny(action, holder) => {
            let owners = program[action].versions.iter().map(|version| version.owner);
            for holder in [holder].into_iter().chain(owners.filter(|owner| program.reaches(holder, *owner))).unique() {
                let first = program.versions_for(action, holder).first().copied();
                next.extend(first.map(|version| (Node::Version(action, version, holder), Span::default())));
            }
        }
        Node::Version(action, version, holder) => {
            for call in bodies[&(action, version)].calls() {
                let node = match call.owner.as_ref().map(|owner| &owner.kind) {
                    _ if call.is_previous => {
                        let under =
                            program.versions_for(action, holder).into_iter().skip_while(|it| *it != version).nth(1);
                        under.map(|under| Node::Version(action, under, holder))
                    }
                    Some(crate::program::TermKind::This) if program.reaches(call.holder, holder) => {
                        Some(Node::OfAny(call.action, holder))
                    }
                    _ => Some(Node::OfAny(call.action, call.holder)),
                };
                next.extend(node.map(|node| (node, call.span)));
            }
        }
    };
    let mut looping = FxHashSet::default();
    find_circles(starts, leads_to, &mut |circle| {
        let steps = circle.iter().filter_map(|(node, place)| match *node {
            Node::Version(action, version, _) => Some(((action, version), *place)),
            Node::OfAny(..) => None,
        });
        let steps = steps.collect_vec();
        if !steps.iter().any(|(version, _)| looping.contains(version)) {
            let named = steps
                .iter()
                .map(|&((action, version), place)| (action, program[action].versions[version].owner, place));
            report.add(ActionFinding::Loop(named.collect()).at(steps[0].1));
        }
        looping.extend(steps.into_iter().map(|(version, _)| version));
    });
    looping.iter().for_each(|version| bodies[version].broken = true);
}
