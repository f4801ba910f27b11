//! Finds this machine's address on the local network, by asking the operating system alone.

use std::{
    io,
    net::{IpAddr, Ipv4Addr},
};

use crate::order::Reorder;

/// The addresses by which a phone might reach this machine, the likeliest first.
pub(crate) fn on_the_local_network() -> io::Result<Vec<Ipv4Addr>> {
    let interfaces = if_addrs::get_if_addrs()?.into_iter().filter(|it| it.is_oper_up() && !it.is_p2p());
    Ok(likeliest_first(interfaces.map(|interface| interface.ip())))
}

/// Only private addresses count. Routers at home give out 192.168, and containers usually have 172.
fn likeliest_first(addresses: impl Iterator<Item = IpAddr>) -> Vec<Ipv4Addr> {
    let of_version_4 = addresses.filter_map(|address| if let IpAddr::V4(it) = address { Some(it) } else { None });
    let mut private: Vec<_> = of_version_4.filter(Ipv4Addr::is_private).collect();
    private.reorder_by_key(|address| [192, 10, 172].iter().position(|first| *first == address.octets()[0]));
    private
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_address_is_never_taken() {
        let all = ["127.0.0.1", "172.17.0.1", "203.0.113.9", "fe80::1", "10.1.2.3", "169.254.7.7", "192.168.1.20"];
        let found = likeliest_first(all.iter().map(|address| address.parse().unwrap()));
        assert_eq!(found, [[192, 168, 1, 20], [10, 1, 2, 3], [172, 17, 0, 1]].map(Ipv4Addr::from));
    }
}
