//! The hosts that members may have the server call. Without this list, any member could reach
//! whatever the server's own network can.
//!
//! Entries and URLs go through the same parser as the request does, so no other spelling of a
//! host gets past. An admin who lists a name trusts wherever that name points.

use std::{fmt, str::FromStr};

use reqwest::Url;

/// `name`, for the usual ports of HTTP and HTTPS, or `name:port`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Host {
    name: String,
    port: Option<u16>,
}

/// A URL whose host was on the list.
pub struct Allowed(Url);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{0:?} is not a host. Write a name such as hooks.slack.com, and perhaps a :port.")]
    NotAHost(String),
    #[error("The URL must start with https:// or http://, and have no user name or password.")]
    NotAUrl,
    #[error("{0} is not an allowed host.")]
    NotAllowed(Host),
}

impl FromStr for Host {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let bare = !text.contains(|c: char| "/\\?#@*,".contains(c) || c.is_whitespace());
        // The parser drops a port that is its scheme's usual one, so ask under both.
        let parse = |scheme| Url::parse(&format!("{scheme}://{text}")).ok().filter(|_| bare);
        let host = parse("http").zip(parse("https")).and_then(|(http, https)| {
            Some(Self { name: http.host_str()?.into(), port: http.port().or(https.port()) })
        });
        host.ok_or_else(|| Error::NotAHost(text.into()))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

impl Allowed {
    pub fn check(url: &str, hosts: &[Host]) -> Result<Self, Error> {
        let url = Url::parse(url.trim()).map_err(|_| Error::NotAUrl)?;
        let plain = url.username().is_empty() && url.password().is_none();
        let name = url.host_str().filter(|_| plain && matches!(url.scheme(), "http" | "https"));
        let wanted = Host { name: name.ok_or(Error::NotAUrl)?.into(), port: url.port() };
        let spelt_out = Host { port: url.port_or_known_default(), ..wanted.clone() };
        match hosts.contains(&wanted) || hosts.contains(&spelt_out) {
            true => Ok(Self(url)),
            false => Err(Error::NotAllowed(wanted)),
        }
    }

    pub fn url(&self) -> &Url {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(entry: &str, url: &str) -> bool {
        Allowed::check(url, &[entry.parse().unwrap()]).is_ok()
    }

    #[test]
    fn an_entry_allows_its_own_host_and_port_alone() {
        assert!(allows(" Hooks.Example ", "https://HOOKS.example:443/a?b"));
        assert!(allows("hooks.example:443", "https://hooks.example/"));
        assert!(allows("[::1]:8000", "http://[0::1]:8000/"));
        assert!(!allows("hooks.example:443", "http://hooks.example/"));
        for url in [
            "https://hooks.example:8443/",
            "https://hooks.example.test/",
            "https://sub.hooks.example/",
            "https://hooks.example@other.example/",
            "https://other.example\\@hooks.example/",
            "https://other.example#hooks.example",
            "ftp://hooks.example/",
            "hooks.example",
        ] {
            assert!(!allows("hooks.example", url), "{url}");
        }
    }

    #[test]
    fn only_a_bare_host_is_an_entry() {
        for entry in ["", "*", "*.example", "https://a.example", "a.example/b", "a b", "a:port"] {
            assert_eq!(entry.parse::<Host>(), Err(Error::NotAHost(entry.into())));
        }
    }
}
