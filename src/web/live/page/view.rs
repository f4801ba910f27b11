//! What one page is looking at. It is no part of the character.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::builder::{
    FormValue, NOW, Step,
    form::{Control, ControlPlace, Draft},
    play::{Arguments, OwnThrow},
};

/// The step that a page shows, and what is open there.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct View {
    /// The level that is shown and changed; nothing for *now*.
    pub level: Option<u16>,
    /// The choice whose list is open.
    pub(super) choice: Option<String>,
    /// The pick of that choice whose options are being set.
    pub(super) draft: Option<DraftView>,
    /// The step and the key of the control that the page was last led to.
    pub(super) led_to: Option<(Step, String)>,
    /// Whether it shows the play screen, to which the rest belongs.
    pub playing: bool,
    /// Whether the player throws her own dice.
    pub own_dice: bool,
    pub tray: Option<Tray>,
    pub drawer: Option<Drawer>,
    /// Whether the tray shows the odds of its roll.
    pub(super) odds: bool,
    /// The number that those are against.
    pub(super) target: Option<i64>,
}

/// What the tray of the play screen shows or asks for.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Tray {
    /// The log's entry of this time.
    Report { time: u64 },
    /// The arguments of an action.
    Action { name: String },
    /// The next throw of an action, after those that the player's own dice have `shown`.
    Throw { action: String, arguments: Arguments, shown: Vec<i64>, asked: OwnThrow },
    /// What the player's own dice show for a cell.
    OwnRoll { cell: String },
}

/// What lies over the play screen.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Drawer {
    Log,
    /// Every input, choice and action of play.
    More,
}

/// A pick that is not taken yet, as the page sent it and gets it back.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DraftView {
    pub pick: Json,
    pub copies: Option<std::num::NonZeroU16>,
    pub replaces: Option<Json>,
    /// Whether the choice's list comes back afterwards.
    #[serde(default)]
    pub from_list: bool,
}

impl DraftView {
    /// The pick, as the builder takes it.
    pub fn draft(&self) -> Draft {
        let read = |sent: &Json| FormValue::deserialize(sent).unwrap_or(FormValue::Empty);
        Draft { pick: read(&self.pick), copies: self.copies, replaces: self.replaces.as_ref().map(read) }
    }
}

impl View {
    /// A level, or *now*, with nothing open.
    pub fn at(level: Option<u16>) -> Self {
        Self { level, ..Self::default() }
    }

    /// The same screen and level, with nothing open.
    pub fn with_nothing_open(&self) -> Self {
        Self { playing: self.playing, own_dice: self.own_dice, ..Self::at(self.level) }
    }

    /// The view that shows a control, and the id of what gets the focus there.
    pub fn of(ControlPlace { step, key, control, .. }: &ControlPlace) -> (Self, String) {
        let view = Self { led_to: Some((*step, key.clone())), ..Self::at((*step != NOW).then_some(*step)) };
        match control {
            Control::Name => (view, "name".into()),
            Control::Input => (view, format!("input-{key}")),
            Control::Choice => (view, format!("open-{key}")),
            Control::Candidates => (Self { choice: Some(key.clone()), ..view }, String::new()),
            Control::Options(pick) => {
                let draft =
                    DraftView { pick: json!(pick), copies: None, replaces: Some(json!(pick)), from_list: false };
                (Self { choice: Some(key.clone()), draft: Some(draft), ..view }, String::new())
            }
        }
    }

    /// The step and the key of the control that the player is at.
    pub fn control(&self) -> Option<(Step, &str)> {
        self.led_to.as_ref().map(|(step, key)| (*step, key.as_str()))
    }
}
