//! Keeps the lines of a pick's own choices and inputs with that pick, when an edit changes it or takes it out.

use itertools::Itertools;

use super::{Builder, Edit, EditError, Version, keys::InputOrChoice, values};
use crate::{api::Character, load::Files, order::Ordered, program::Datum, source::Span};

/// A line that sets a choice or an input of one pick.
struct OwnedLine {
    /// The key of what it sets.
    key: String,
    /// Its pick, as a form holds it.
    owner: values::FormValue,
    span: Span,
    /// Whether that pick is taken at some step.
    is_awake: bool,
}

impl Builder {
    /// An edited version with its character. The lines of a pick whose options the edit changed go over to the new
    /// pick, and those of a pick that it took out go too.
    pub(super) fn following_owners(
        &mut self,
        files: &dyn Files,
        edit: &Edit,
        mut version: Version,
    ) -> Result<(Version, Character), EditError> {
        let before = owned_lines(&mut self.built.character);
        let orphans = |character: &mut Character| {
            let was_awake = |line: &OwnedLine| before.iter().any(|old| old.is_awake && old.key == line.key);
            let orphans = owned_lines(character).into_iter().filter(|line| !line.is_awake && was_awake(line));
            orphans.ordered_by_key(|line| line.span).rev().collect_vec()
        };
        let mut character = self.try_out(files, &version)?;
        if let Some((old, new)) = self.changed_options(edit) {
            for line in orphans(&mut character).iter().filter(|line| line.owner == old) {
                let text = version.character().replace_owner(line.span.range().start, &new);
                version.text = text.unwrap_or(version.text);
            }
            character = self.try_out(files, &version)?;
        }
        let gone = orphans(&mut character);
        for line in &gone {
            version.text = version.character().remove_line(line.span.range().start).unwrap_or(version.text);
        }
        if !gone.is_empty() {
            character = self.try_out(files, &version)?;
        }
        Ok((version, character))
    }

    /// If an edit gives a pick other options: the pick as it was, and the new one as code.
    fn changed_options(&mut self, edit: &Edit) -> Option<(values::FormValue, String)> {
        let Edit::Take { choice, pick, replaces: Some(replaced), .. } = edit else { return None };
        let (rulebook, character) = (self.built.character.rulebook().clone(), &mut self.built.character);
        let ty = rulebook.program()[InputOrChoice::named(&mut character.evaluator(), choice)?.definition].ty();
        let (old, new) =
            (values::read_pick(character, replaced, ty).ok()?, values::read_pick(character, pick, ty).ok()?);
        let evaluator = &mut character.evaluator();
        let (entry, old) = (evaluator.entry_of(new), values::canonical(evaluator, old));
        let code = super::keys::entry_code(evaluator.program, entry, None) + &values::arguments_code(evaluator, new);
        (evaluator.entry_of(old) == entry).then(|| (values::form_value(evaluator, &Datum::Pick(old)), code))
    }
}

fn owned_lines(character: &mut Character) -> Vec<OwnedLine> {
    let mut evaluator = character.evaluator();
    let history = evaluator.history;
    let line = |&(definition, pick, span)| OwnedLine {
        key: InputOrChoice { definition, whose: Some(pick) }.key(&mut evaluator),
        owner: values::form_value(&mut evaluator, &Datum::Pick(pick)),
        span,
        is_awake: history.steps().any(|step| {
            let world = evaluator.at_step(step);
            evaluator.is_awake(world, Some(pick))
        }),
    };
    history.lines_for_picks.iter().map(line).collect()
}
