//! `rules serve`

mod party;

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use super::{Status, output, target::Target};
use crate::{
    DiskFiles, Loader,
    api::LoadCache,
    builder::StartOptions,
    text::printable,
    web::{
        live::Session,
        serve::{Machine, serve_one},
    },
};

/// The port that is tried first, so that the address usually stays the same.
const USUAL_PORT: u16 = 7420;

/// Build and play a character in the browser, or run a folder of them at the table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rules serve gamma
  rules serve gamma --character Vivi
  rules serve hero.rules --with house.rules --port 8000
  rules serve party
  rules serve party --share")]
pub(super) struct Serve {
    #[command(flatten)]
    target: Target,
    /// The port to listen on; 0 for any free one [default: 7420, or any free one if that is busy]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// For a folder of characters: also listen on the local network, and give each player a link
    #[arg(long)]
    share: bool,
    /// This machine's address that --share listens on and shows [default: the one on the local network]
    #[arg(long, value_name = "IP", requires = "share")]
    address: Option<Ipv4Addr>,
}

impl Serve {
    pub fn run(self) -> Status {
        let Target { target, options } = &self.target;
        if super::party::of(target, options).is_some() {
            return self.run_for_a_party();
        }
        if self.share {
            let help = "Put the characters' files into a folder that has no book.rules, and serve that.";
            return failure("`--share` is for a whole folder of characters", help);
        }
        let start = StartOptions { target, house_rules: &options.with, lines: &options.set };
        let cache = LoadCache::default();
        let character = self.target.character_to_edit(Loader::new(&DiskFiles::new()).reusing(&cache));
        let (title, session) = match character.and_then(|character| {
            output::draw(character.rulebook().diagnostics());
            Ok((
                character.name().unwrap_or("a new character").to_owned(),
                Session::new(Arc::new(Machine), &character, &start, options.at_level, &cache)?,
            ))
        }) {
            Ok(opened) => opened,
            Err(error) => return output::fail(&error, false),
        };
        let served = self.listen(None, USUAL_PORT).and_then(|listeners| {
            output::print(&format!("Serving {} at http://{}/", printable(&title), listeners[0].local_addr()?));
            output::print("Open that address in a browser. Stop this with Ctrl+C.");
            (output::status() == Status::Fine).then(|| serve_one(listeners, session)).transpose()
        });
        served.map_or_else(|error| self.unusable(&error), |_| output::status())
    }

    /// Listens on loopback, and with the same port on a `shared` address. Without `--port`, that is the `usual` one if it
    /// is free.
    fn listen(&self, shared: Option<Ipv4Addr>, usual: u16) -> io::Result<Vec<TcpListener>> {
        let listen = |port| -> io::Result<Vec<TcpListener>> {
            let own = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            let (port, other) = (own.local_addr()?.port(), shared.filter(|address| *address != Ipv4Addr::LOCALHOST));
            [Ok(own)].into_iter().chain(other.map(|address| TcpListener::bind((address, port)))).collect()
        };
        self.port.map_or_else(|| listen(usual).or_else(|_| listen(0)), listen)
    }

    /// Says why the server cannot listen.
    fn unusable(&self, error: &io::Error) -> Status {
        let port = self.port.unwrap_or(USUAL_PORT);
        if let (Some(address), io::ErrorKind::AddrNotAvailable) = (self.address, error.kind()) {
            return failure(
                &format!("{address} is not an address of this machine"),
                "Leave `--address` out to have it found.",
            );
        }
        let message = match error.kind() {
            io::ErrorKind::AddrInUse => format!("port {port} is in use, perhaps by another `rules serve`"),
            _ => format!("port {port} cannot be used: {error}"),
        };
        failure(&message, "Choose another with `--port N`, or take any free one with `--port 0`.")
    }
}

/// Reports an error that has no place in a file.
fn failure(message: &str, help: &str) -> Status {
    output::tell(&format!("error: {}", printable(message)));
    output::tell(&format!("help: {help}"));
    Status::Errors
}
