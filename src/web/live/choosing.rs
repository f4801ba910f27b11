//! "Choose the rest for me".

use itertools::Itertools;

use super::{Refused, session::Session};
use crate::{
    builder::EditError,
    search::{self, Remark, Wishes},
    sheet::wording::in_one_line,
};

/// Makes every open choice, as one change that can be undone. Gives what the player is told.
pub(super) fn choose_the_rest(session: &mut Session, seed: Option<u64>) -> Result<String, Refused> {
    session.builder.demand_sound_files()?;
    let wishes = Wishes { seed: seed.unwrap_or_else(|| session.host.seed()), effort: 1, ..Wishes::default() };
    let built = search::build(&session.builder, &*session.files, &wishes, &|_, _| {}).map_err(|error| {
        let obstacle = error.diagnostics.get(1).or(error.diagnostics.first()).map(in_one_line).unwrap_or_default();
        EditError::Invalid(format!("No way was found to finish this character. {obstacle}"))
    })?;
    let done = match built.completion.text() == session.builder.text() {
        true => "What is left is for you to choose.",
        false => "The rest is chosen. Undo takes it all back.",
    };
    session.builder.complete(built.completion, "choosing the rest");
    session.revision += 1;
    let remarks = built.remarks.iter().filter_map(|remark| match remark {
        Remark::ScoresLeft { label, .. } => Some(format!("{label} has no budget here, so that is yours to set.")),
        Remark::NumberMadeUp { label, value, .. } => Some(format!("{label} was set to {value}.")),
        Remark::NoLevels | Remark::PlayLeft(_) => None,
    });
    Ok([done.to_owned()].into_iter().chain(remarks).join(" "))
}
