//! The sheets of other characters. They share the graph of the one who is being computed, and each has its own program,
//! history and picks, which the evaluator takes up while it is on that sheet.

use std::sync::OnceLock;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Awaited, Evaluator, History, LineMistake, ScriptLayer, Situation, WorldId, picks::Picks};
use crate::{
    diagnostic::Problem,
    limit::{Limit, Work},
    load::CharacterName,
    program::{BookId, CharacterId, Datum, DefinitionId, Program, Script, SheetId, Term, TermKind, written_after_from},
    source::Span,
    syntax::quoted,
};

/// What a history knows of the other characters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Company {
    /// The character whose history it is, and its position among all that can be named.
    own: Option<(CharacterId, usize)>,
    /// The history of each, once it is needed.
    histories: OnceLock<Vec<OnceLock<Box<History>>>>,
    /// Whether more characters are reached than the limit allows. None of them is then read.
    pub(super) is_too_large: bool,
    /// Whether the character's player may learn of the others only the values that her sheet reads.
    pub is_private: bool,
}

/// A [`Viewpoint`], by its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct ViewpointId(u32);

/// Whose a world is, and how a reference to another character finds them there.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Viewpoint {
    sheet: SheetId,
    /// The characters who are being computed in another situation than their plain *now*, each with its number.
    waiting: Vec<(SheetId, u32)>,
}

/// What a graph keeps about the sheets.
#[derive(Clone, Default)]
pub(super) struct Sheets {
    /// All viewpoints but the plain one, which has the number 0.
    viewpoints: IndexSet<Viewpoint, FxBuildHasher>,
    situations: IndexSet<Situation, FxBuildHasher>,
    /// The picks of each sheet but the one that the evaluator is on.
    picks: FxHashMap<SheetId, Picks>,
    awaited: IndexSet<(SheetId, Awaited), FxBuildHasher>,
    /// The functions that are running for another sheet's formula, each with how many nodes were active at its call.
    pub calls: Vec<(usize, SheetId, DefinitionId)>,
}

impl ViewpointId {
    /// Whether it is that of the character who is being computed, while no other is in the middle of anything.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.0 == 0
    }
}

impl Sheets {
    fn viewpoint(&self, id: ViewpointId) -> &Viewpoint {
        static PLAIN: Viewpoint = Viewpoint { sheet: SheetId(0), waiting: Vec::new() };
        id.0.checked_sub(1).map_or(&PLAIN, |position| &self.viewpoints[position as usize])
    }

    fn number(&mut self, viewpoint: Viewpoint) -> ViewpointId {
        let is_plain = viewpoint == Viewpoint::default();
        ViewpointId(if is_plain { 0 } else { 1 + self.viewpoints.insert_full(viewpoint).0 as u32 })
    }
}

impl Company {
    /// The company of a character of this program.
    pub fn of(program: &Program, declared: Option<CharacterId>) -> Self {
        let position = |id| Some((id, program.others.characters.get_index_of(&program.character_name(id))?));
        Self { own: declared.and_then(position), ..Self::default() }
    }
}

impl History {
    /// Takes over the company of the history that it replaces, and counts the characters that these lines reach. Says
    /// whether other characters can be read now and could not before, or the other way round.
    pub fn take_company_of(&mut self, earlier: &mut Self, program: &Program, layers: &[ScriptLayer]) -> bool {
        self.company = std::mem::take(&mut earlier.company);
        let own = self.company.own.map(|(_, position)| position);
        let too_many = Limit::Characters.check(program.others.characters.len()).err();
        let excess = too_many.and_then(|_| first_past_the_limit(program, own, layers));
        self.mistakes
            .extend(excess.map(|span| LineMistake::NotComputed(Problem::past_limit(Limit::Characters, span).into())));
        std::mem::replace(&mut self.company.is_too_large, excess.is_some()) != excess.is_some()
    }
}

/// The characters that these lines name, each with its place.
fn named_in_lines(script: &Script) -> Vec<(Span, &CharacterName)> {
    fn in_term<'t>(term: &'t Term, found: &mut Vec<(Span, &'t CharacterName)>) {
        if let TermKind::Character(character) = &term.kind {
            found.push((term.span, &character.name));
        }
        term.for_each_part(|part, _| crate::stack::deeper(|| in_term(part, found)));
    }
    let mut found = Vec::new();
    let of_lines = script.lines.iter().flat_map(|line| line.setting.entry.iter().chain([&line.setting.value]));
    script.lets.iter().chain(of_lines).for_each(|term| in_term(term, &mut found));
    found
}

/// The name, in these lines or in their books, through which one character too many is reached.
fn first_past_the_limit(root: &Program, own: Option<usize>, layers: &[ScriptLayer]) -> Option<Span> {
    fn named<'t>(program: &'t Program, scripts: impl Iterator<Item = &'t Script>) -> Vec<(Span, &'t CharacterName)> {
        let in_rules = program.named_in_rules.iter().map(|(span, character)| (*span, &character.name));
        in_rules.chain(scripts.flat_map(named_in_lines)).collect()
    }
    let mut reached = FxHashSet::default();
    named(root, layers.iter().map(|layer| &*layer.script)).into_iter().find_map(|(span, first)| {
        let mut waiting = vec![first];
        while let Some(name) = waiting.pop() {
            let position = root.others.characters.get_index_of(name);
            if let Some(position) = position.filter(|position| Some(*position) != own && reached.insert(*position)) {
                let (program, id) = root.other_character(position);
                waiting.extend(named(program, [&*program[id].script].into_iter()).into_iter().map(|(_, name)| name));
            }
            if Limit::Characters.check(reached.len()).is_err() {
                return Some(span);
            }
        }
        None
    })
}

impl<'a> Evaluator<'a> {
    /// The sheet of a character.
    pub(super) fn sheet_named(&self, name: &CharacterName) -> Option<SheetId> {
        self.own.0.others.characters.get_index_of(name).map(|position| self.sheet_at(position))
    }

    fn sheet_at(&self, position: usize) -> SheetId {
        let is_own = self.own.2.company.own.is_some_and(|(_, own)| own == position);
        SheetId(if is_own { 0 } else { position as u32 + 1 })
    }

    /// Whose a world is.
    pub(super) fn sheet_of(&self, world: WorldId) -> SheetId {
        self.graph.sheets.viewpoint(self.graph.worlds.summary(world).viewpoint).sheet
    }

    /// The program of a sheet, and its character unless that is blank.
    fn character_of(&self, sheet: SheetId) -> (&'a Program, Option<CharacterId>) {
        match sheet.0.checked_sub(1).map(|position| self.own.0.other_character(position as usize)) {
            Some((program, id)) => (program, Some(id)),
            None => (self.own.0, self.own.2.company.own.map(|(id, _)| id)),
        }
    }

    /// The program with which a sheet is computed.
    pub(super) fn program_of(&self, sheet: SheetId) -> &'a Program {
        self.character_of(sheet).0
    }

    /// The picks of a sheet.
    pub(super) fn picks_of(&self, sheet: SheetId) -> &Picks {
        self.graph.sheets.picks.get(&sheet).unwrap_or(&self.graph.picks)
    }

    /// A character's name as it is declared.
    pub(super) fn character_name(&self, sheet: SheetId) -> &'a str {
        let (program, id) = self.character_of(sheet);
        id.map_or("sheet", |id| &program[id].about.name)
    }

    /// A character as a person names them.
    pub fn character_label(&self, sheet: SheetId) -> String {
        let (program, id) = self.character_of(sheet);
        id.map_or_else(|| "The character".into(), |id| program[id].about.label())
    }

    /// The label of the character whose world this is.
    pub fn label_of_world(&self, world: WorldId) -> String {
        self.character_label(self.sheet_of(world))
    }

    /// The name of the file in which a character is declared.
    pub(super) fn file_of_character(&self, sheet: SheetId) -> &'a str {
        let (program, id) = self.character_of(sheet);
        id.map_or("its file", |id| &program.sources.file(program[id].about.span.file).name)
    }

    /// The label of the character whose sheet the evaluator is on, unless that is the one who is being computed.
    pub fn label_of_other(&self) -> Option<String> {
        (self.sheet != SheetId::default()).then(|| self.character_label(self.sheet))
    }

    /// A character as the file of the one who is being computed writes them.
    pub(super) fn character_code(&self, sheet: SheetId) -> String {
        let ((root, own), (program, Some(id))) = (self.character_of(SheetId::default()), self.character_of(sheet))
        else {
            return self.character_label(sheet);
        };
        let character = program.character_name(id);
        let (name, user) = (&character.name, own.map(|own| root[own].about.book).unwrap_or(root.top()));
        let loaded = root.nearest(user, root.character_names.get(name));
        let means_more = !(root.names.values.get(name).is_empty() && root.names.entries.get(name).is_empty());
        if !means_more && matches!(loaded[..], [(_, only)] if root.character_name(only) == character) {
            return name.to_string();
        }
        let last_loaded =
            || root.books.iter().rev().skip(1).find(|book| !book.is_on_top).map(|book| book.origin.clone());
        let file = own.map(|own| root.character_name(own).file).or_else(last_loaded);
        match written_after_from(file.as_ref().unwrap_or(&character.file), &character.file) {
            (path, true) => format!("{name} from {}", quoted(&path)),
            (book, false) => format!("{name} from {book}"),
        }
    }

    /// Whether the other sheets give only their values: no working, no errors, and no characters to choose from.
    pub fn are_others_private(&self) -> bool {
        self.own.2.company.is_private
    }

    /// The characters that can be named and that load these books, without the one who is being computed. If the others
    /// are private, they are those that its own lines name already.
    pub fn characters_using(&self, books: &[BookId]) -> Vec<Datum> {
        let loads_them = |sheet: &SheetId| {
            let program = self.program_of(*sheet);
            books.iter().all(|book| program.same_book(self.program, *book).is_some_and(|it| program.is_loaded(it)))
        };
        let (root, own) = self.character_of(SheetId::default());
        let sheets = if self.are_others_private() {
            let named = own.into_iter().flat_map(|own| named_in_lines(&root[own].script));
            named.filter_map(|(_, name)| self.sheet_named(name)).unique().collect_vec()
        } else {
            (0..root.others.characters.len()).map(|position| self.sheet_at(position)).collect()
        };
        sheets.into_iter().filter(|sheet| *sheet != self.sheet).filter(loads_them).map(Datum::Character).collect()
    }

    /// What another sheet waits for, as this one knows it.
    pub(super) fn awaited_from(&mut self, sheet: SheetId, awaited: Awaited) -> Awaited {
        let (sheet, awaited) =
            if let Awaited::Elsewhere(at) = awaited { self.awaited_elsewhere(at) } else { (sheet, awaited) };
        if sheet == self.sheet {
            return awaited;
        }
        Awaited::Elsewhere(self.graph.sheets.awaited.insert_full((sheet, awaited)).0 as u32)
    }

    /// What an [`Awaited::Elsewhere`] stands for.
    pub fn awaited_elsewhere(&self, number: u32) -> (SheetId, Awaited) {
        self.graph.sheets.awaited[number as usize]
    }

    /// Does something on a sheet as it plainly is.
    pub fn on_sheet<T>(&mut self, sheet: SheetId, work: impl FnOnce(&mut Self) -> T) -> T {
        let viewpoint = self.graph.sheets.number(Viewpoint { sheet, waiting: Vec::new() });
        self.seen_from(viewpoint, work)
    }

    /// Goes to the sheet of a world, and gives the world to which [`Self::enter`] leads back.
    pub fn enter(&mut self, world: WorldId) -> WorldId {
        let back = self.now();
        self.switch_to(self.graph.worlds.summary(world).viewpoint);
        back
    }

    /// Does something in the world in which a formula that runs in `world` finds a character. Where no reference can
    /// lead back from there, it makes no difference what this sheet is in the middle of.
    pub(super) fn in_world_of<T>(
        &mut self,
        sheet: SheetId,
        (world, may_lead_back): (WorldId, bool),
        work: impl FnOnce(&mut Self, WorldId) -> T,
    ) -> T {
        let (own, situation) = (self.sheet, self.situation(world).clone());
        let is_plain = situation == Situation { step: self.history.now, ..Situation::default() };
        let sheets = &mut self.graph.sheets;
        let mut waiting = sheets.viewpoint(self.graph.worlds.viewpoint).waiting.clone();
        if !is_plain {
            let position = waiting.partition_point(|(other, _)| *other < own);
            waiting.insert(position, (own, sheets.situations.insert_full(situation).0 as u32));
        }
        let position = waiting.iter().position(|(other, _)| *other == sheet);
        let situation = position.map(|position| sheets.situations[waiting.remove(position).1 as usize].clone());
        waiting.retain(|_| may_lead_back);
        self.total_work += 4 * waiting.len();
        let viewpoint = sheets.number(Viewpoint { sheet, waiting });
        self.seen_from(viewpoint, |this| {
            let world = situation.map(|situation| this.in_situation(situation)).unwrap_or_else(|| this.now());
            work(this, world)
        })
    }

    /// Does something with the worlds of a viewpoint.
    #[inline]
    pub(super) fn seen_from<T>(&mut self, viewpoint: ViewpointId, work: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.graph.worlds.viewpoint;
        if earlier != viewpoint {
            self.switch_to(viewpoint);
        }
        let result = work(self);
        if earlier != viewpoint {
            self.switch_to(earlier);
        }
        result
    }

    #[inline(never)]
    fn switch_to(&mut self, viewpoint: ViewpointId) {
        let graph = &mut *self.graph;
        (graph.worlds.viewpoint, graph.worlds.latest) = (viewpoint, None);
        let sheet = graph.sheets.viewpoint(viewpoint).sheet;
        if sheet == self.sheet {
            return;
        }
        let picks = graph.sheets.picks.remove(&sheet).unwrap_or_default();
        graph
            .sheets
            .picks
            .insert(std::mem::replace(&mut self.sheet, sheet), std::mem::replace(&mut graph.picks, picks));
        (self.program, self.sources, self.history) = self.own;
        let (Some(position), (program, Some(id))) = (sheet.0.checked_sub(1), self.character_of(sheet)) else { return };
        let histories =
            self.own.2.company.histories.get_or_init(|| vec![OnceLock::new(); self.program.others.characters.len()]);
        (self.program, self.sources) = (program, &program.sources);
        self.history = histories[position as usize].get_or_init(|| self.history_apart(id).into());
    }

    /// A character's history, which comes out the same whatever question needs it first.
    fn history_apart(&mut self, id: CharacterId) -> History {
        let (recorder, total_work) = (self.recorder.take(), std::mem::take(&mut self.total_work));
        let work = std::mem::replace(&mut self.work, Work::new());
        let history =
            self.history_of(&[ScriptLayer { script: self.program[id].script.clone(), always_applies: false }], None);
        (self.recorder, self.work) = (recorder, work);
        self.total_work += total_work;
        history
    }
}
