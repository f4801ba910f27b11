//! The limits that make every evaluation end. A limit may rise in a later release, and never falls.

use std::fmt;

/// Something that is counted, and may not pass a maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Limit {
    FileBytes,
    Nesting,
    Chain,
    ValueWork,
    CharacterWork,
    ListItems,
    TextBytes,
    FractionBits,
    Dice,
    Sides,
    Outcomes,
    Levels,
    Picks,
    Rounds,
    Givens,
    Times,
    ThrownDice,
    TableRolls,
    ResultBytes,
    Points,
    WorkbookBytes,
    WorkbookCells,
    Reasons,
    ActionLines,
    Characters,
    NamedUnits,
}

impl Limit {
    /// The most that is allowed.
    #[cfg_attr(fuzzing, allow(unreachable_patterns))]
    pub const fn maximum(self) -> usize {
        match self {
            // A fuzzer meets the limits all the time, and would spend its time on the way to them.
            #[cfg(fuzzing)]
            Self::ValueWork | Self::CharacterWork | Self::WorkbookCells => 20_000,
            Self::FileBytes => 16 << 20,
            Self::Nesting => 128,
            Self::Chain | Self::Dice => 10_000,
            Self::ValueWork => 10_000_000,
            Self::CharacterWork => 200_000_000,
            Self::ListItems | Self::Sides | Self::Outcomes => 1_000_000,
            Self::TextBytes => 1 << 20,
            Self::FractionBits => 65_536,
            Self::Levels => 1_000,
            Self::Picks => 100_000,
            Self::Rounds => 256,
            Self::Givens => 8,
            Self::Characters => 200,
            Self::NamedUnits => 1_000,
            Self::Times | Self::Points | Self::Reasons | Self::ActionLines => 100_000,
            Self::ThrownDice => 1_000_000,
            Self::TableRolls => 1_000,
            Self::ResultBytes | Self::WorkbookBytes => 64 << 20,
            Self::WorkbookCells => 2_000_000,
        }
    }

    /// Refuses an amount past the maximum.
    pub fn check(self, amount: impl TryInto<usize>) -> Result<(), Self> {
        match amount.try_into() {
            Ok(amount) if amount <= self.maximum() => Ok(()),
            _ => Err(self),
        }
    }
}

/// The limit by name, to follow "the limit of".
impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::FileBytes => "16 MB for a file",
            Self::Nesting => "128 levels of nesting",
            Self::Chain => "10,000 values in a chain that read each other",
            Self::ValueWork => "10 million steps of work for one value",
            Self::CharacterWork => "200 million steps of work for one character",
            Self::ListItems => "1 million items in a list",
            Self::TextBytes => "1 MB for a text",
            Self::FractionBits => "65,536 bits for each part of a fraction",
            Self::Dice => "10,000 dice in a roll",
            Self::Sides => "1 million sides on a die",
            Self::Outcomes => "1 million outcomes of a roll",
            Self::Levels => "1,000 levels",
            Self::Characters => "200 characters that are reached from one",
            Self::NamedUnits => "1,000 files and books that name each other",
            Self::Picks => "100,000 picks",
            Self::Rounds => "256 rounds of grants",
            Self::Givens => "8 `given` inside each other",
            Self::Times => "100,000 rolls at a time",
            Self::ThrownDice => "1 million dice thrown at a time",
            Self::TableRolls => "1,000 tables followed in one roll",
            Self::Points => "100,000 points in a sweep",
            Self::Reasons => "100,000 lines in an explanation",
            Self::ActionLines => "100,000 lines and turns in one action",
            Self::ResultBytes => "64 MB of results at a time",
            Self::WorkbookBytes => "64 MB for an unpacked workbook",
            Self::WorkbookCells => "2 million cells in a workbook",
        })
    }
}

/// The steps that one value may still take. Work is counted before it is done, and never timed.
#[derive(Debug)]
pub(crate) struct Work {
    spent: usize,
}

impl Work {
    /// The allowance of one value.
    pub fn new() -> Self {
        Self { spent: 0 }
    }

    /// A smaller allowance, for something that can be done without.
    pub fn of_at_most(steps: usize) -> Self {
        Self { spent: Limit::ValueWork.maximum().saturating_sub(steps) }
    }

    /// Counts steps that are about to be taken.
    pub fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        let spent = self.spent.saturating_add(steps);
        Limit::ValueWork.check(spent)?;
        self.spent = spent;
        Ok(())
    }

    /// The steps taken so far.
    pub fn spent(&self) -> usize {
        self.spent
    }
}
