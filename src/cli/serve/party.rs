//! `rules serve FOLDER`

use std::{
    io,
    net::{Ipv4Addr, SocketAddrV4},
};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{Serve, USUAL_PORT, failure};
use crate::{
    DiskFiles, Loader,
    cli::{Status, output, target::Target},
    text::printable,
    web::{
        party::{KeptParty, ServedParty},
        serve::{on_the_local_network, serve},
    },
};

impl Serve {
    /// Serves the characters of the folder that the target names.
    pub(super) fn run_for_a_party(&self) -> Status {
        self.serve_the_party().unwrap_or_else(|status| status)
    }

    fn serve_the_party(&self) -> Result<Status, Status> {
        let Target { target, options } = &self.target;
        if !options.set.is_empty() || options.at_level.is_some() {
            return Err(failure(
                "`--set` and `--at-level` are for one character",
                "Say which, with `--character NAME`.",
            ));
        }
        let files = DiskFiles::new();
        options
            .with
            .iter()
            .try_for_each(|book| Loader::new(&files).load(book).map(drop))
            .map_err(|it| output::fail(&it, false))?;
        let unkept = |error: io::Error| match error.kind() {
            io::ErrorKind::WouldBlock => {
                failure(&format!("{} is served already", target.display()), "Use that `rules serve`, or stop it first.")
            }
            _ => failure(
                &format!("the party's log and links cannot be kept: {error}"),
                "They belong under `rules` in your state folder.",
            ),
        };
        let (addresses, kept) = (self.addresses_to_share()?, KeptParty::open(target).map_err(unkept)?);
        let last_port = kept.last_port().filter(|_| self.share);
        let listeners = self
            .listen(addresses.first().copied(), last_port.unwrap_or(USUAL_PORT))
            .map_err(|it| self.unusable(&it))?;
        let own = listeners[0].local_addr().map_err(|error| self.unusable(&error))?;
        let shared_at = addresses.first().map(|address| SocketAddrV4::new(*address, own.port()));
        let party = kept.seat(&options.with, shared_at).map_err(unkept)?;

        let name = target.display().to_string();
        output::print(&format!("Serving {} at http://{own}{}", printable(&name), party.path_of_the_screen()));
        output::print("Open that address in a browser. Stop this with Ctrl+C.");
        if self.share {
            print_the_links(&party, &addresses[1..]);
        }
        if let Some(last) = last_port.filter(|last| *last != own.port()) {
            output::tell(&format!("note: The links had the port {last} last time, so the players need them again."));
        }
        if output::status() == Status::Fine {
            let Err(error) = serve(listeners, self.share, move |request| party.clone().answer(request));
            return Err(self.unusable(&error));
        }
        Ok(output::status())
    }

    /// The address to share the party on, and then others that might be right. There is none without `--share`.
    fn addresses_to_share(&self) -> Result<Vec<Ipv4Addr>, Status> {
        let help =
            "Join the network that the players' phones are on, or name this machine's address with `--address IP`.";
        match self.address {
            _ if !self.share => Ok(Vec::new()),
            Some(address) if address.is_unspecified() || address.is_multicast() || address.is_broadcast() => {
                Err(failure(&format!("a link cannot lead to {address}"), help))
            }
            Some(address) => Ok(vec![address]),
            None => match on_the_local_network() {
                Ok(found) if found.is_empty() => Err(failure("this machine is on no local network", help)),
                found => {
                    found.map_err(|error| failure(&format!("this machine's addresses are not known: {error}"), help))
                }
            },
        }
    }
}

fn print_the_links(party: &ServedParty, other_addresses: &[Ipv4Addr]) {
    let all = party.characters().into_iter().map(|(title, link)| (printable(&title).into_owned(), link)).collect_vec();
    let width = all.iter().map(|(title, _)| title.width()).max().unwrap_or(0).min(30);
    let line = |(title, link): &(String, Option<String>)| {
        format!("  {title}{}  {}", " ".repeat(width.saturating_sub(title.width())), link.as_deref().unwrap_or_default())
    };
    output::print(&format!(
        "\nThat address is yours alone. Its screen shows each player's link as a QR code:\n{}\n\n\
         Nothing is encrypted, so share only on a network that you trust.",
        all.iter().map(line).join("\n")
    ));
    if !other_addresses.is_empty() {
        let others = other_addresses.iter().map(|address| format!("`--address {address}`")).join(" or ");
        output::tell(&format!("note: This machine is on several networks. If a phone finds nothing, try {others}."));
    }
}
