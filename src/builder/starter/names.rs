//! The names of a new book or character, from what was typed.

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::{
    load::{Bundled, STD},
    syntax::{is_name, quoted},
    text::printable,
    words::{entry_name, label_of},
};

/// What a typed name such as `Sir Robin` becomes.
pub(crate) struct Names {
    /// `sir_robin`
    pub file: String,
    /// `SirRobin`, and then a label if the name alone would not show as it was typed.
    pub declared: String,
}

/// Why a typed name will not do.
pub(crate) struct BadName {
    pub message: String,
    pub help: String,
}

impl Names {
    pub fn of_book(typed: &str) -> Result<Self, BadName> {
        let names = Self::of(typed, str::to_snake_case)?;
        let folder = &names.file;
        if folder == STD || Bundled::names().contains(folder) {
            let help =
                format!("Choose another, such as `my_{folder}`. For a copy to change, see `rules books --help`.");
            return Err(BadName { message: format!("`{folder}` is the name of a bundled book"), help });
        }
        Ok(names)
    }

    pub fn of_character(typed: &str) -> Result<Self, BadName> {
        Self::of(typed, str::to_upper_camel_case)
    }

    fn of(typed: &str, in_its_case: fn(&str) -> String) -> Result<Self, BadName> {
        let words = typed.trim().trim_end_matches(".rules");
        if words.contains(['/', '\\']) {
            let help = "Go to the folder where it should be, and give the name alone.".into();
            return Err(BadName { message: format!("`{typed}` is a path, and no name"), help });
        }
        let letters = words.replace(['\'', '’'], "");
        let parts = in_its_case(&letters).split('_').map(entry_name).collect::<Vec<_>>();
        let name = if is_name(words) { words.to_owned() } else { parts.join("_").replace("__", "_") };
        let file = letters.to_snake_case();
        if file.is_empty() || !is_name(&name) || printable(words) != words {
            let help = "A name needs a letter or a digit. It cannot be dice such as `d20`, or a word such as `if`.";
            return Err(BadName { message: format!("`{typed}` cannot be a name"), help: help.into() });
        }
        let is_own_label = words == name || words == label_of(&name);
        Ok(Self { file, declared: if is_own_label { name } else { format!("{name} {}", quoted(words)) } })
    }
}
