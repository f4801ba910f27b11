//! What the checker finds, as facts. The module `wording` makes the sentences.

mod actions;
mod characters;
mod declarations;
mod dice;
mod formulas;
mod names;
mod spreadsheets;
mod statements;
mod tables;

pub(super) use actions::ActionFinding;
pub(super) use characters::CharacterFinding;
pub(super) use declarations::{AmendmentFinding, DeclarationFinding, HowToAmend, LackPlace, WrittenRole};
pub(super) use dice::DiceFinding;
pub(super) use formulas::{Alternatives, CallFinding, ConstantPlace, FormulaFinding, LevelUse, Mismatch, TypeFinding};
pub(super) use names::{
    Callee, Confidence, FieldAdvice, ForeignFunction, NameFinding, OtherSense, Sought, Suggestion, WrittenEffect,
};
pub(super) use spreadsheets::{CellDoubt, CellFault, ColumnFinding, SpreadsheetFinding};
pub(super) use statements::StatementFinding;
pub(super) use tables::{SharedKey, TableFinding};

use crate::{program::DefinitionId, source::Span};

/// An error or a doubt at its place.
pub(super) struct Finding {
    pub span: Span,
    pub kind: FindingKind,
    pub likely_cause: Option<LikelyCause>,
}

/// Something near a mistake that probably led to it.
pub(super) enum LikelyCause {
    /// The bare name at `name` means this value of the sheet, although the entry has such a field too.
    HiddenField { name: Span, value: DefinitionId },
    /// The declaration hides the one at `older`, and was probably meant to amend it.
    HidesOlder { name: smol_str::SmolStr, older: Span, amend: HowToAmend },
    /// Every cell of the column is an unknown word, so they are probably texts.
    ColumnOfWords,
}

macro_rules! topics {
    ($($topic:ident($facts:ident),)*) => {
        /// The facts of a finding, by topic.
        pub(super) enum FindingKind {
            $($topic($facts),)*
        }

        $(impl $facts {
            /// This finding at its place.
            pub fn at(self, span: Span) -> Finding {
                Finding { span, kind: FindingKind::$topic(self), likely_cause: None }
            }
        })*
    };
}

topics! {
    Name(NameFinding),
    Declaration(DeclarationFinding),
    Amendment(AmendmentFinding),
    Statement(StatementFinding),
    Formula(FormulaFinding),
    Type(TypeFinding),
    Call(CallFinding),
    Dice(DiceFinding),
    Table(TableFinding),
    Spreadsheet(SpreadsheetFinding),
    Action(ActionFinding),
    Character(CharacterFinding),
}
