//! Where the server is, as it tells whoever starts it.

use std::net::{Ipv4Addr, SocketAddr};

use crate::config::Config;

pub fn url(config: &Config, bound: SocketAddr) -> String {
    match &config.public_url {
        Some(url) => url.origin().ascii_serialization(),
        None => format!("http://{}", reachable(bound)),
    }
}

pub fn cannot_listen(address: SocketAddr, cause: std::io::Error) -> anyhow::Error {
    anyhow::Error::new(cause)
        .context(format!("cannot listen on {address}; choose another with --listen"))
}

fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}
