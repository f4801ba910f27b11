//! Loads what a target names without using it. Each such unit is a load of its own, with its own books.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Loaded, Loading, Named, ParseCache, STD, book_key};
use crate::{
    diagnostic::{Diagnostic, Problem},
    limit::Limit,
    source::Origin,
    syntax::{Naming, namings_in_typed},
};

/// The loads of a target and of all that it names, however indirectly. The target's is the first.
struct Loads<'a, 'h> {
    all: Vec<Loading<'a>>,
    /// The position of each load, by its first file.
    positions: FxHashMap<Origin, usize>,
    cache: ParseCache,
    house_rules: Vec<HouseRule<'h>>,
    /// What each name and book leads to from a file, which may name it many times.
    found: FxHashMap<(Origin, SmolStr, bool, Option<SmolStr>), Named>,
}

/// A book that is loaded on top of each character who has the books that it is written for.
struct HouseRule<'h> {
    target: &'h PathBuf,
    written_for: Vec<Origin>,
    reaches_another: bool,
}

impl<'a> Loading<'a> {
    /// Adds the house rules to a target whose unit is at `root`, and loads all that it and the `typed` texts name.
    /// A target that `is_of_a_party` gets no house rule that is written for none of its books.
    ///
    /// # Errors
    /// A house rule is not there.
    pub fn finish_with_named(
        mut self,
        root: usize,
        house_rules: &[PathBuf],
        typed: &[String],
        is_of_a_party: bool,
    ) -> Result<(Vec<Loaded>, ParseCache), Box<Diagnostic>> {
        let typed: Vec<_> = typed.iter().filter(|it| it.contains("from")).flat_map(|it| namings_in_typed(it)).collect();
        let (first, cache) = (self.loaded.books[root].origin.clone(), std::mem::take(&mut self.cache));
        let (positions, found) = (FxHashMap::from_iter([(first.clone(), 0)]), FxHashMap::default());
        let mut loads = Loads { all: vec![self], positions, cache, house_rules: Vec::new(), found };
        let names_others = is_of_a_party || !typed.is_empty() || !loads.unresolved(0).is_empty();
        if names_others {
            loads.read_house_rules(root, house_rules)?;
            for naming in typed {
                let named = loads.resolve(0, &first, &naming).map_err(|problem| *problem);
                loads.all[0].loaded.typed.push((naming, named));
            }
            loads.resolve_all();
        }
        for (position, target) in house_rules.iter().enumerate() {
            let is_for_others = |HouseRule { written_for, reaches_another, .. }: &HouseRule| {
                let is_of_another_game = || !written_for.chunks(1).any(|book| loads.all[0].has_books(book));
                (*reaches_another && !loads.all[0].has_books(written_for))
                    || (is_of_a_party && !written_for.is_empty() && is_of_another_game())
            };
            if !loads.house_rules.get(position).is_some_and(is_for_others) {
                let (_, first) = loads.all[0].target(target)?;
                loads.all[0].with_cache(&mut loads.cache, |loading| loading.on_top(&first));
            }
        }
        if !names_others && !loads.unresolved(0).is_empty() {
            loads.read_house_rules(root, house_rules)?;
        }
        loads.resolve_all();
        Ok((loads.all.into_iter().map(|loading| loading.loaded).collect(), loads.cache))
    }

    fn with_cache<T>(&mut self, cache: &mut ParseCache, load: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.cache, cache);
        let result = load(self);
        std::mem::swap(&mut self.cache, cache);
        result
    }

    fn key(&self, position: usize) -> Origin {
        let book = &self.loaded.books[position];
        book_key(book.name.as_deref(), &book.origin)
    }

    fn has_books(&self, keys: &[Origin]) -> bool {
        keys.iter().all(|key| (0..self.loaded.books.len()).any(|position| self.key(position) == *key))
    }

    /// The games among the books at these positions, or else the parts of the standard library.
    fn games_among(&self, positions: impl Iterator<Item = usize>) -> Vec<Origin> {
        let library = format!("{STD}.");
        let is_library = |at: &usize| self.loaded.books[*at].name.as_ref().is_some_and(|it| it.starts_with(&library));
        let (of_library, games): (Vec<_>, Vec<_>) =
            positions.filter(|position| !self.loaded.has_only_characters(*position)).partition(is_library);
        if games.is_empty() { of_library } else { games }.into_iter().map(|position| self.key(position)).collect()
    }
}

impl<'h> Loads<'_, 'h> {
    /// Finds out which books each house rule is written for. One without a `use` is written for the target's.
    fn read_house_rules(&mut self, root: usize, targets: &'h [PathBuf]) -> Result<(), Box<Diagnostic>> {
        for target in targets {
            let own = &self.all[0];
            let (mut alone, (_, first)) = (Loading::new(own.book_files.0), own.target(target)?);
            let position = alone.with_cache(&mut self.cache, |alone| alone.unit(&first));
            let written_for = if alone.loaded.books[position].uses.is_empty() {
                // A character's file is no book of the game, whatever rules of its own it has.
                let is_game = |at: &usize| {
                    let book = &own.loaded.books[*at];
                    !book.on_top && (*at != root || book.name.is_some() || book.uses.is_empty())
                };
                own.games_among((1..own.loaded.books.len()).filter(is_game))
            } else {
                alone.games_among(1..position)
            };
            self.house_rules.push(HouseRule { target, written_for, reaches_another: false });
        }
        Ok(())
    }

    /// The namings of a load that have not been followed, each with its file.
    fn unresolved(&self, load: usize) -> Vec<(Origin, Naming)> {
        let loaded = &self.all[load].loaded;
        let namings = loaded.books.iter().flat_map(|book| &book.files).flat_map(|(_, file)| &file.namings);
        let new = namings.filter(|naming| !loaded.named.contains_key(&naming.book.span));
        new.map(|naming| (loaded.sources.file(naming.book.span.file).origin.clone(), naming.clone())).collect()
    }

    fn resolve_all(&mut self) {
        let mut load = 0;
        while load < self.all.len() {
            for (file, naming) in self.unresolved(load) {
                let named = self.resolve(load, &file, &naming);
                let loaded = &mut self.all[load].loaded;
                loaded.named.insert(naming.book.span, named.map_err(|problem| loaded.problems.push(*problem)).ok());
            }
            load += 1;
        }
    }

    /// Follows a naming in the file `user` of a load.
    fn resolve(&mut self, load: usize, user: &Origin, naming: &Naming) -> Result<Named, Box<Problem>> {
        let (loading, Naming { book, character }) = (&self.all[load], naming);
        let name = character.as_ref().map(|name| name.text.clone());
        let question = (user.clone(), book.text.clone(), book.is_path, name);
        if let Some(known) = self.found.get(&question).filter(|_| character.is_some()) {
            return Ok(known.clone());
        }
        let (unit, character) = match character {
            Some(name) => {
                let character = loading.character_from(user, name, book)?;
                (loading.book_files.unit(&character.file).unwrap_or_else(|_| character.file.clone()), Some(character))
            }
            None => (loading.book_of_type(user, book)?, None),
        };
        let is_used = character.is_none() && loading.loaded.books.iter().any(|book| book.origin == unit);
        let load = if is_used { Ok(load) } else { self.load_of(&unit) };
        let named = Named { load: load.map_err(|limit| Problem::past_limit(limit, book.span))?, unit, character };
        self.found.insert(question, named.clone());
        Ok(named)
    }

    /// The position of the load that starts with a file. It is made if it is new.
    fn load_of(&mut self, first: &Origin) -> Result<usize, Limit> {
        if let Some(known) = self.positions.get(first) {
            return Ok(*known);
        }
        Limit::NamedUnits.check(self.all.len())?;
        let mut loading = Loading::new(self.all[0].book_files.0);
        loading.with_cache(&mut self.cache, |loading| {
            loading.unit(first);
            for rule in &mut self.house_rules {
                if loading.has_books(&rule.written_for)
                    && let Ok((_, first)) = loading.target(rule.target)
                {
                    rule.reaches_another = true;
                    loading.on_top(&first);
                }
            }
        });
        self.positions.insert(first.clone(), self.all.len());
        self.all.push(loading);
        Ok(self.all.len() - 1)
    }
}
