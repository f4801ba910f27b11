//! The integration tests, in one target so that they are linked once.

mod support;
mod surface;

mod actions;
mod advice;
mod building;
mod bundled;
mod checking;
mod commands;
mod destination;
mod diff;
mod docs;
mod explaining;
mod exploring;
mod first_hour;
mod first_mistakes;
mod fixes;
mod formatting;
mod frozen;
#[cfg(target_os = "linux")]
mod full_disk;
mod hints;
#[cfg(feature = "web")]
mod html_sheet;
mod in_play;
mod language;
mod layers;
mod limits;
#[cfg(feature = "lsp")]
mod lsp;
mod mistakes;
mod odds;
mod options;
mod other_characters;
mod other_machines;
mod out_of_work;
mod party_folder;
#[cfg(feature = "web")]
mod party_served;
mod pools;
mod properties;
mod reading_blocks;
#[cfg(feature = "web")]
mod reasons;
mod reference;
#[cfg(feature = "web")]
mod reference_figures;
#[cfg(feature = "web")]
mod reference_words;
mod roll;
mod sections;
#[cfg(feature = "web")]
mod serve;
mod spreadsheets;
mod sweep;
mod unknowns;
mod workbooks;
