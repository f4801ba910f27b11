//! Finds the character's file, or starts a new one.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{
    document::{Document, Version},
    editing::moment_of,
    session::{Books, Session},
};
use crate::{
    Character, DiskFiles, Error, Files,
    edit::{Moment, quoted},
    load::{BookFiles, Loading},
    program::When,
    source::{Origin, Span},
    syntax::{self, ItemKind, LineKind},
};

/// What a character that was never saved is called in messages.
const UNSAVED_FILE: &str = "(not saved yet).rules";

/// What the command was asked to serve.
pub(crate) struct Opening<'a> {
    pub target: &'a Path,
    pub house_rules: &'a [PathBuf],
    /// The lines of `--set`, which become the first unsaved change.
    pub lines: &'a [String],
    /// The level that the page starts at.
    pub level: Option<u16>,
}

impl Opening<'_> {
    /// The session of a character of the target, which has none of the `lines` yet.
    pub fn session(&self, character: &Character) -> Result<Session, Error> {
        let program = character.rulebook().program();
        let declared =
            character.declared.map(|id| (program.sources.file(program[id].about.span.file), &program[id].about));
        let version = declared.map(|(file, about)| Version { text: file.text.clone(), name: about.name.to_string() });
        let (mut document, target) = match (declared.map(|(file, _)| &file.origin), version) {
            (Some(Origin::Disk(path)), Some(version)) => {
                (Document::new(path.clone(), version, true), Some(self.target.into()))
            }
            (_, example) => {
                let folder = DiskFiles::new().canonical(Path::new(".")).unwrap_or_default();
                (Document::new(folder.join(UNSAVED_FILE), self.new_file(character, example), false), None)
            }
        };
        if !self.lines.is_empty() {
            // A file with a syntax error cannot take the lines, and they must not be dropped unsaid.
            let broken = || Error::new(crate::ErrorKind::Invalid, character.rulebook().diagnostics().to_vec());
            let text = self.with_lines(character, &document.current)?.ok_or_else(broken)?;
            document.change_to(Version { text, name: document.current.name.clone() });
        }
        let level = self.level.or(declared.is_none().then_some(1));
        Session::new(document, Books { target, house_rules: self.house_rules.into() }, level)
    }

    /// A bundled example or a blank character, with a `use` for each book that it is played with.
    fn new_file(&self, character: &Character, example: Option<Version>) -> Version {
        let taken = character.rulebook().characters();
        let names = std::iter::once("Unnamed".to_owned()).chain((2..).map(|number| format!("Unnamed{number}")));
        let name = { names }.find(|name| !taken.contains(&name.as_str())).unwrap_or_default();
        let mut version = example.unwrap_or_else(|| Version { text: format!("\ncharacter {name} {{}}\n"), name });
        let house_rules = self.house_rules.iter().filter_map(|book| use_line(book, true));
        let is_new = |line: &String| !version.text.lines().any(|written| written == line);
        let lines = use_line(self.target, false).into_iter().chain(house_rules).unique().filter(is_new).collect_vec();
        let written =
            version.text.split_inclusive('\n').take_while(|line| line.starts_with("use ")).map(str::len).sum();
        version.text.insert_str(written, &lines.iter().map(|line| format!("{line}\n")).join(""));
        version
    }

    /// The text with the lines of `--set` where they count.
    fn with_lines(&self, character: &Character, version: &Version) -> Result<Option<String>, Error> {
        let mut text = Some(version.text.clone());
        let mut with_all = character.clone();
        with_all.set_all(self.lines)?;
        let (script, program) = (with_all.latest_lines(), character.rulebook().program());
        let is_each_level = |span: Span| {
            let mut lines = script.iter().flat_map(|script| &script.lines).filter(|line| line.span == span);
            lines.any(|line| line.when == When::Latest && program[line.setting.input].each_level)
        };
        let typed = with_all.sources().iter().skip(character.sources().iter().count());
        for (statement, source) in typed.flat_map(|(id, file)| {
            syntax::parse_lines(id, &file.text).0.into_iter().map(move |statement| (statement, &file.text))
        }) {
            let step = with_all
                .level()
                .map_or(1, |level| if is_each_level(statement.span) { level } else { crate::eval::NOW });
            let (moment, written) = (moment_of(program, step, false), &source[statement.span.range()]);
            text = text.and_then(|text| {
                let character = version.character().with_text(&text);
                match &statement.kind {
                    LineKind::Set { target, change: syntax::Change::Set, value } => {
                        character.set(moment, &source[target.span.range()], Some(&source[value.span.range()]))
                    }
                    LineKind::Set { .. } => character.add_line(moment, written),
                    _ => character.add_line(Moment::Start, written),
                }
            });
        }
        Ok(text)
    }
}

/// The line that uses a book. House rules that name no book of their own work only with `--with`, and have none.
fn use_line(book: &Path, is_on_top: bool) -> Option<String> {
    let files = DiskFiles::new();
    let (_, first) = Loading::new(&files).target(book).ok()?;
    let text = String::from_utf8(BookFiles(&files).read(&first).ok()?).ok()?;
    let items = syntax::parse_file(Default::default(), &text).0.items;
    if is_on_top && !items.iter().any(|item| matches!(item.kind, ItemKind::UseBook(_) | ItemKind::UsePath(_))) {
        return None;
    }
    let name = book.to_string_lossy();
    Some(format!("use {}", if matches!(first, Origin::Bundled(_)) { name.into_owned() } else { quoted(&name) }))
}
