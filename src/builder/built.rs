//! A loaded character with what has been computed of it.

use crate::{
    api::Character,
    eval::{NOW, Step},
    legality::Finding,
    limit::Limit,
    sheet::{self, Sheet},
};

/// A character with its sheet, and the facts behind the sheet's own diagnostics.
pub(super) struct BuiltCharacter {
    pub character: Character,
    pub sheet: Sheet,
    pub findings: Vec<Finding>,
    /// The character and its sheet at the level that was last shown.
    earlier: Option<Box<(Step, Character, Sheet)>>,
}

impl BuiltCharacter {
    /// Computes and judges a character.
    pub fn new(mut character: Character) -> Self {
        let (sheet, findings) = judged(&mut character);
        Self { character, sheet, findings, earlier: None }
    }

    /// Takes up the character as it was loaded again. Memory never holds the answers of both. Gives the old sheet.
    pub fn replace(&mut self, character: Character) -> Sheet {
        self.earlier = None;
        let old = std::mem::replace(&mut self.character, character);
        let has_old_answers = self.character.take_answers_of(old);
        let (mut sheet, mut findings) = judged(&mut self.character);
        // Whether a limit is met, and the place of an error, must be as for a character that is opened afresh.
        let has_failures = findings.iter().any(|found| matches!(found, Finding::NotComputed(_)));
        if has_old_answers && (has_failures || !self.character.is_light()) {
            self.character.evaluator().forget_answers();
            (sheet, findings) = judged(&mut self.character);
        }
        self.findings = findings;
        std::mem::replace(&mut self.sheet, sheet)
    }

    /// The character as it was at a step, with its sheet.
    pub fn at(&mut self, step: Step) -> (&mut Character, &Sheet) {
        let history = self.character.evaluator().history;
        let changes_now = history.inputs.values().flatten().any(|set| set.step == NOW)
            || history.chosen.iter().any(|copy| copy.from == NOW || copy.until.is_some_and(|(until, _)| until == NOW));
        if step == history.now || (step == history.level && !changes_now) {
            return (&mut self.character, &self.sheet);
        }
        self.earlier.take_if(|earlier| earlier.0 != step);
        let (_, character, sheet) = &mut **self.earlier.get_or_insert_with(|| {
            let mut character = self.character.clone();
            drop(character.go_to_level(step));
            // The problems stay those of the whole character.
            let sheet::Contents { values, sections, .. } = sheet::contents(&mut character.evaluator());
            let sheet = Sheet { level: Some(step), values, sections, ..self.sheet.clone() };
            Box::new((step, character, sheet))
        });
        (character, sheet)
    }
}

/// A character's sheet and findings. What failed only because the work ran out is not kept for later questions.
fn judged(character: &mut Character) -> (Sheet, Vec<Finding>) {
    let (sheet, findings) = character.sheet_and_findings();
    if findings
        .iter()
        .any(|found| matches!(found, Finding::NotComputed(error) if error.limit == Some(Limit::CharacterWork)))
    {
        character.evaluator().forget_answers();
    }
    (sheet, findings)
}
