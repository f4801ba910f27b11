//! Finds the character's file, or starts a new one.

use std::path::{Path, PathBuf};

use super::{
    Builder, CharacterSource, Deed, Version, Versions,
    editing::moment_of,
    use_lines::{use_line, with_use_line},
};
use crate::{
    api::{Character, Error, ErrorKind, LoadCache},
    edit::Moment,
    eval::NOW,
    load::Files,
    program::When,
    source::{Origin, Span},
    syntax::{self, LineKind},
};

/// What a character that was never saved is called in messages.
const UNSAVED_FILE: &str = "(not saved yet).rules";

/// What a blank character is called.
pub(super) const UNNAMED: &str = "Unnamed";

/// What a character is opened with.
pub(crate) struct StartOptions<'a> {
    pub target: &'a Path,
    pub house_rules: &'a [PathBuf],
    /// The lines of `--set`, which become the first unsaved change.
    pub lines: &'a [String],
}

impl Builder {
    /// Starts to build a character of the target, which has none of the options' lines yet. Also gives the text that
    /// its file has; nothing for a bundled example or a blank character, which get a new file. The cache has
    /// the books that the character was loaded with.
    pub fn start(
        files: &dyn Files,
        character: &Character,
        options: &StartOptions,
        cache: LoadCache,
    ) -> Result<(Self, Option<String>), Error> {
        let program = character.rulebook().program();
        let declared =
            character.declared.map(|id| (program.sources.file(program[id].about.span.file), &program[id].about));
        let version = declared.map(|(file, about)| Version { text: file.text.clone(), name: about.name.to_string() });
        let (path, version, is_stored) = match (declared.map(|(file, _)| &file.origin), version) {
            (Some(Origin::Disk(path)), Some(version)) => (path.clone(), version, true),
            (_, example) => {
                let version = example.unwrap_or_else(|| blank(&character.rulebook().characters()));
                (unsaved_path(files), options.with_use_lines(files, version), false)
            }
        };
        let (stored, mut versions) = (is_stored.then(|| version.text.clone()), Versions::new(version.clone()));
        if !options.lines.is_empty() {
            // A file with a syntax error cannot take the lines, and they must not be dropped unsaid.
            let broken = || Error::new(ErrorKind::Invalid, character.rulebook().diagnostics().to_vec());
            let text = options.with_lines(character, &version)?.ok_or_else(broken)?;
            versions.change_to(Version { text, name: version.name }, Deed::of_the_whole("the lines of --set"));
        }
        let (target, house_rules) = (options.target, options.house_rules.into());
        let target = (is_stored && !files.canonical(target).is_ok_and(|target| target == path)).then(|| target.into());
        let source = CharacterSource { path, is_stored, target, house_rules, cache, ..CharacterSource::default() };
        Ok((Self::new(files, source, versions)?, stored))
    }

    /// Starts with a character's name and text, or else with a blank one, in a new file. Unlike [`Self::start`], this
    /// needs no books that were checked without that file.
    #[cfg(feature = "app")]
    pub fn start_unsaved(
        files: &dyn Files,
        example: Option<(&str, String)>,
        options: &StartOptions,
        cache: LoadCache,
    ) -> Result<Self, Error> {
        let found = crate::load::Loading::new(files).target(options.target);
        found.map_err(|missing| Error::new(ErrorKind::NotFound, [*missing]))?;
        let version = example.map_or_else(|| blank(&[]), |(name, text)| Version { text, name: name.into() });
        let (path, house_rules) = (unsaved_path(files), options.house_rules.into());
        let source = CharacterSource { path, house_rules, cache, ..CharacterSource::default() };
        Self::new(files, source, Versions::new(options.with_use_lines(files, version)))
    }
}

fn unsaved_path(files: &dyn Files) -> PathBuf {
    files.canonical(Path::new(".")).unwrap_or_default().join(UNSAVED_FILE)
}

/// A character without lines, and with none of these names.
fn blank(taken: &[&str]) -> Version {
    let mut names = std::iter::once(UNNAMED.to_owned()).chain((2..).map(|number| format!("{UNNAMED}{number}")));
    let name = names.find(|name| !taken.contains(&name.as_str())).unwrap_or_default();
    Version { text: format!("\ncharacter {name} {{}}\n"), name }
}

impl StartOptions<'_> {
    /// A bundled example or a blank character, with a `use` for each book that it is played with.
    fn with_use_lines(&self, files: &dyn Files, version: Version) -> Version {
        let house_rules = self.house_rules.iter().filter_map(|book| use_line(files, book, book, true));
        let lines = use_line(files, self.target, self.target, false).into_iter().chain(house_rules);
        lines.fold(version, |version, line| with_use_line(version, &line))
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
            let step = with_all.level().map_or(1, |level| if is_each_level(statement.span) { level } else { NOW });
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
