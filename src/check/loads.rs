//! Checks a target's load together with the loads that it names. Each becomes a program of its own.

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use itertools::Itertools;

use super::{BookCache, CheckedBooks, Import, check_books, check_characters_and_tests};
use crate::{
    diagnostic::Problem,
    load::{Loaded, Named},
    order::Ordered,
    program::{Others, Program, Type},
    source::Span,
};

/// How often books that name each other are checked at most. Each time, types pass from one to the next.
const MOST_ROUNDS: usize = 32;

/// Checks the first of these loads, and its books only if the cache does not have them. With `references`, the program
/// has the notes that editors need.
pub(crate) fn check(loads: &[Loaded], references: bool, cache: &mut BookCache) -> (Program, Vec<Problem>) {
    let books = books_of_all(loads, references, cache);
    let mut checked = loads.iter().zip(&books).enumerate().map(|(position, (loaded, own))| {
        let in_files = loaded.named.iter().filter_map(|(span, named)| Some((Some(*span), named.as_ref()?)));
        let typed = loaded.typed.iter().filter_map(|(_, named)| Some((None, named.as_ref().ok()?)));
        let with_books = in_files
            .chain(typed)
            .map(|(span, named)| (span, named, (named.load != position).then(|| &books[named.load].program)));
        check_characters_and_tests(loaded, &own.program, Import::new(with_books), references)
    });
    let (mut program, of_scripts) = checked.next().unwrap_or_default();
    program.others = others_of(&program, checked.map(|(program, _)| program).collect(), loads).into();
    (program, loads[0].problems.iter().chain(&books[0].problems).cloned().chain(of_scripts).collect())
}

/// The checked books of each load. A load comes after those whose types its books read.
fn books_of_all(loads: &[Loaded], references: bool, cache: &mut BookCache) -> Vec<Arc<CheckedBooks>> {
    let named = loads.iter().map(|loaded| loaded.named_in_rules().collect_vec()).collect_vec();
    let needed = (0..loads.len()).map(|load| loads_needed_by(load, &named)).collect_vec();
    let mut fingerprints = vec![None; loads.len()];
    let mut books: Vec<Option<Arc<CheckedBooks>>> = vec![None; loads.len()];
    // Loads that need the same ones, themselves included, need each other.
    let in_order = (0..loads.len()).ordered_by_key(|load| (needed[*load].len(), &needed[*load])).collect_vec();
    for circle in in_order.chunk_by(|one, next| needed[*one] == needed[*next]) {
        let mut key_of = |load: usize| {
            let mut hasher = DefaultHasher::new();
            hash_namings(&named[load], &mut hasher);
            for &other in needed[load].iter().filter(|other| **other != load) {
                fingerprints[other].get_or_insert_with(|| fingerprint(&loads[other], &named[other])).hash(&mut hasher);
            }
            hasher.finish()
        };
        let keys = circle.iter().map(|load| key_of(*load)).collect_vec();
        for (&load, key) in circle.iter().zip(&keys) {
            books[load] = cache.known(&loads[load], references, *key);
        }
        let missing = circle.iter().zip(keys).filter(|(load, _)| books[**load].is_none()).collect_vec();
        let mut unknown_types = Vec::new();
        for _ in 0..if circle.len() == 1 { 1 } else { MOST_ROUNDS } {
            for &(&load, _) in &missing {
                // What leads to books that are not yet checked has no type this time round.
                let with_books = named[load].iter().filter_map(|&(span, named)| {
                    let other = named?.load;
                    Some((Some(span), named?, if other == load { None } else { Some(&books[other].as_ref()?.program) }))
                });
                books[load] = Some(check_books(&loads[load], Import::new(with_books), references).into());
            }
            let checked = missing.iter().filter(|_| circle.len() > 1).flat_map(|(load, _)| &books[**load]);
            let progress = checked.map(|books| what_is_known(&books.program)).collect_vec();
            if std::mem::replace(&mut unknown_types, progress) == unknown_types {
                break;
            }
        }
        for (&load, key) in missing {
            books[load].iter().for_each(|checked| cache.keep(&loads[load], references, key, checked.clone()));
        }
    }
    books.into_iter().flatten().collect()
}

/// A load, and those that its books name, however indirectly.
fn loads_needed_by(load: usize, named: &[Vec<(Span, Option<&Named>)>]) -> BTreeSet<usize> {
    let (mut needed, mut waiting) = (BTreeSet::from([load]), vec![load]);
    while let Some(next) = waiting.pop() {
        let others = named[next].iter().filter_map(|(_, named)| Some((*named)?.load));
        waiting.extend(others.filter(|other| needed.insert(*other)));
    }
    needed
}

/// How many namings lead somewhere, and how many definitions have a type.
fn what_is_known(program: &Program) -> (usize, usize) {
    let all = program.definitions.iter().chain(program.imported.definitions.iter().map(|it| &**it));
    (program.imported.named.len(), all.filter(|definition| *definition.ty() != Type::Invalid).count())
}

/// Hashes where namings lead, but not how the loads happen to be numbered.
fn hash_namings(named: &[(Span, Option<&Named>)], hasher: &mut DefaultHasher) {
    named.iter().for_each(|(span, named)| (span, named.map(|it| (&it.unit, &it.character))).hash(hasher));
}

/// A number that changes with anything that the books of a load declare.
fn fingerprint(loaded: &Loaded, named: &[(Span, Option<&Named>)]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hash_namings(named, &mut hasher);
    let without_rules = (0..loaded.books.len()).filter(|position| loaded.has_only_characters(*position));
    let left_out = without_rules.flat_map(|position| &loaded.books[position].files).map(|(id, _)| *id).collect_vec();
    for (_, file) in loaded.sources.iter().filter(|(id, _)| !left_out.contains(id)) {
        (&file.origin, &file.text).hash(&mut hasher);
    }
    hasher.finish()
}

/// Every character of the target's `program` and of the other loads'. One that a `from` names is computed with its own
/// unit, and any other with the first that loads it.
fn others_of(program: &Program, programs: Vec<Program>, loads: &[Loaded]) -> Others {
    let program_of = |load: usize| load.checked_sub(1).map_or(program, |other| &programs[other]);
    let mut others = Others::default();
    let typed = loads[0].typed.iter().filter_map(|(_, named)| named.as_ref().ok());
    for named in loads.iter().flat_map(|loaded| loaded.named.values().flatten()).chain(typed) {
        let (home, Some(wanted)) = (program_of(named.load), &named.character) else { continue };
        let mut namesakes = home.character_names.get(&wanted.name).iter().map(|(_, id)| *id);
        if let Some(id) = namesakes.find(|id| home.character_name(*id) == *wanted) {
            others.characters.entry(wanted.clone()).or_insert((named.load.checked_sub(1), id));
        }
    }
    for load in 0..loads.len() {
        for id in program_of(load).ids() {
            others.characters.entry(program_of(load).character_name(id)).or_insert((load.checked_sub(1), id));
        }
    }
    // What the target's own files name can be typed in the same words.
    let namings = loads[0].books.iter().rev().flat_map(|book| &book.files).flat_map(|(_, file)| &file.namings);
    let in_files =
        namings.filter_map(|naming| Some((naming.clone(), Ok(loads[0].named.get(&naming.book.span)?.clone()?))));
    let character = |named: Result<Named, Problem>| named.map(|named| named.character).transpose();
    let all = loads[0].typed.iter().cloned().chain(in_files);
    others.typed = all.filter_map(|(naming, named)| Some((naming, character(named)?))).collect();
    others.is_incomplete = loads.iter().any(|loaded| loaded.named.values().any(Option::is_none))
        || programs.iter().any(|program| program[program.top()].incomplete);
    Others { programs, ..others }
}
