//! Amendments of actions that would undo each other, or what an entry does itself.

use super::Bodies;
use crate::{
    check::{Report, finding::ActionFinding},
    program::{ActionId, ActionVersion, Owner, Program},
};

/// Reports each amendment that does not do `previous` where it should.
pub(super) fn report(program: &Program, bodies: &Bodies, report: &mut Report) {
    for (&(action, position), body) in bodies {
        let version = &program[action].versions[position];
        if version.amends && !body.broken && !body.calls().any(|call| call.is_previous) {
            report.findings.extend(clash(program, action, position).map(|finding| finding.at(version.about.span)));
        }
    }
}

fn clash(program: &Program, action: ActionId, position: usize) -> Option<ActionFinding> {
    let all = &program[action].versions;
    let (version, book) = (&all[position], all[position].about.book);
    let undone = || all[..position].iter().rev().filter(|other| program.reaches(version.owner, other.owner));
    if let Some(first) = undone().find(|other| other.amends && other.about.book == book && other.owner == version.owner)
    {
        return Some(ActionFinding::AmendedTwice { action, first: first.about.span });
    }
    let is_settled = |other: &ActionVersion| {
        let uses_both = |third| program.sees(third, book) && program.sees(third, other.about.book);
        all.iter().any(|third| third.amends && uses_both(third.about.book) && program.reaches(third.owner, other.owner))
    };
    if let Some(other) = undone().find(|other| other.amends && !is_settled(other)) {
        return Some(ActionFinding::Conflict { action, later: book, first: other.about.book, other: other.about.span });
    }
    let is_banned = |owner| matches!(owner, Owner::Entry(entry) if program[entry].removed.is_some());
    let under = all.iter().enumerate().filter(|(own, other)| *own < position || !other.amends).map(|(_, other)| other);
    let mut narrower =
        under.filter(|other| other.owner != version.owner && program.reaches(version.owner, other.owner));
    let lost = narrower.find(|other| !is_banned(other.owner))?;
    Some(ActionFinding::Discards { action, owner: lost.owner, lost: lost.about.span })
}
