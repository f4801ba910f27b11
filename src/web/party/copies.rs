//! Adds copies of a character to the party's folder, and takes a character out of it.

use std::{fs, io, path::Path};

use super::{locked, log::Sender, seating::MOST_SEATS, sitting::Sitting};
use crate::{disk::atomic::Draft, web::live::Refused};

/// The most copies that are made at once.
pub(super) const MOST_COPIES: usize = 20;

/// The folder, beside a character's file, to which that is moved when it is taken out. Nothing reads a hidden folder.
pub(super) const REMOVED: &str = ".removed";

impl Sitting {
    /// Writes files with the character as it is under the next free numbers. Each copy is made once for a request.
    pub fn copy(&mut self, sender: &Sender, count: usize) -> Result<(), Refused> {
        if !(1..=MOST_COPIES).contains(&count) {
            return Err(Refused::invalid(format!("The number of copies is from 1 to {MOST_COPIES}.")));
        }
        let (party, seat) = (self.party.clone(), self.seat.clone());
        let of_copy =
            |turn| Sender { request: sender.request.as_ref().map(|id| format!("{id} {turn}")), ..sender.clone() };
        let wanted: Vec<_> = (0..count).map(of_copy).filter(|it| !party.journal.has_done(it)).collect();
        let others = party.seats();
        if others.len() + wanted.len() > MOST_SEATS {
            return Err(Refused::invalid(format!("A party has at most {MOST_SEATS} characters.")));
        }
        let (builder, files) = (&self.session_for(sender)?.builder, crate::web::live::Host::files(&seat.host));
        let [name, label] = [&seat.name, &builder.sheet().title].map(|text| without_a_number(text));
        let stem = heck::ToSnakeCase::to_snake_case(name);
        let free = (2..).map(|number| (number, seat.path.with_file_name(format!("{stem}_{number}.rules"))));
        let free = free.filter(|(number, path)| {
            !path.exists() && others.iter().all(|other| other.name != format!("{name}{number}"))
        });
        let made = wanted.iter().zip(free).try_for_each(|(sender, (number, path))| {
            let text =
                builder.text_of_a_copy(&*files, &path, &format!("{name}{number}"), &format!("{label} {number}"))?;
            let written =
                Draft::new(&path, text.as_bytes()).and_then(|it| party.journal.commit(sender, None, Some(it)));
            written.map(drop).map_err(|error| Refused::conflict(format!("A copy cannot be written: {error}.")))
        });
        party.read_the_folder();
        made
    }

    /// Moves the character's file out of sight, and ends its link.
    pub fn remove(&mut self, sender: &Sender) -> Result<(), Refused> {
        let (party, seat) = (self.party.clone(), self.seat.clone());
        let title = seat.title();
        if !self.session_for(sender)?.builder.is_alone_in_its_file() {
            return Err(Refused::conflict(format!(
                "The file of {title} has more than that, so take it out in an editor."
            )));
        }
        let reads_it = |other: &super::Seat| other.key != seat.key && other.host.has_read(&seat.path);
        if let Some(reader) = party.seat_where(reads_it) {
            return Err(Refused::conflict(format!("{} reads the file of {title}, which has to stay.", reader.title())));
        }
        let removed = locked(&party.links).forget(&seat.key).and_then(|()| set_aside(&seat.path));
        party.read_the_folder();
        removed.map_err(|error| Refused::conflict(format!("{title} cannot be taken out: {error}.")))
    }
}

/// "Wolf" for "Wolf 2". A label that is only a number stays.
fn without_a_number(text: &str) -> &str {
    Some(text.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end())
        .filter(|it| !it.is_empty())
        .unwrap_or(text)
}

/// Moves a file to [`REMOVED`], under a name that is free there.
fn set_aside(path: &Path) -> io::Result<()> {
    let (folder, stem) = (path.with_file_name(REMOVED), path.file_stem().unwrap_or_default().to_string_lossy());
    fs::create_dir_all(&folder)?;
    let names = std::iter::once(format!("{stem}.rules")).chain((2..).map(|turn| format!("{stem} ({turn}).rules")));
    fs::rename(path, names.map(|name| folder.join(name)).find(|place| !place.exists()).unwrap_or_default())
}
