//! `rules serve`

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use super::{Status, output, target::Target};
use crate::{
    DiskFiles, Loader,
    builder::StartOptions,
    text::printable,
    web::{live::Session, serve::Machine},
};

/// The port that is tried first, so that the address usually stays the same.
const USUAL_PORT: u16 = 7420;

/// Build and play a character in the browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rules serve gamma
  rules serve gamma --character Vivi
  rules serve hero.rules --with house.rules --port 8000")]
pub(super) struct Serve {
    #[command(flatten)]
    target: Target,
    /// The port to listen on; 0 for any free one [default: 7420, or any free one if that is busy]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl Serve {
    pub fn run(self) -> Status {
        let Target { target, options } = &self.target;
        let start = StartOptions { target, house_rules: &options.with, lines: &options.set };
        let character = self.target.character_to_edit(Loader::new(&DiskFiles::new()));
        let (title, session) = match character.and_then(|character| {
            output::draw(character.rulebook().diagnostics());
            Ok((
                character.name().unwrap_or("a new character").to_owned(),
                Session::new(Arc::new(Machine), &character, &start, options.at_level)?,
            ))
        }) {
            Ok(opened) => opened,
            Err(error) => return output::fail(&error, false),
        };
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = self.port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen);
        let served = listener.and_then(|listener| {
            output::print(&format!("Serving {} at http://{}/", printable(&title), listener.local_addr()?));
            output::print("Open that address in a browser. Stop this with Ctrl+C.");
            (output::status() == Status::Fine).then(|| crate::web::serve::serve(listener, session)).transpose()
        });
        let Err(error) = served else { return output::status() };
        let port = self.port.unwrap_or(USUAL_PORT);
        output::tell(&match error.kind() {
            io::ErrorKind::AddrInUse => format!("error: port {port} is in use, perhaps by another `rules serve`"),
            _ => format!("error: port {port} cannot be used: {error}"),
        });
        output::tell("help: Choose another with `--port N`, or take any free one with `--port 0`.");
        Status::Errors
    }
}
