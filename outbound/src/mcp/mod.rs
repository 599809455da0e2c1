//! A client of MCP servers, over streamable HTTP or a child process's stdio.
//!
//! Each server has one connection, which is opened on first use and again after it dies. Its list
//! of tools is kept and renewed in the background, so a slow server delays a prompt only once.

mod connection;
mod error;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use reqwest::header::{HeaderName, HeaderValue};
use serde::Deserialize;
use tokio::time::timeout;

pub use self::{
    connection::{Answer, Connection},
    error::Error,
};
use crate::{hosts::Allowed, http, model::Tool};

/// For starting a server, and for listing its tools.
const PATIENCE: Duration = Duration::from_secs(20);
const LONGEST_PROBE: Duration = Duration::from_secs(5);
const LISTING_LIFETIME: Duration = Duration::from_secs(60);

/// A server that is started as a child process.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub command: String,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq)]
pub struct Address(Transport);

#[derive(Clone, PartialEq)]
enum Transport {
    Http { url: String, headers: HashMap<HeaderName, HeaderValue> },
    Stdio(Program),
}

impl Address {
    pub fn http(url: &Allowed, headers: &BTreeMap<String, String>) -> Result<Self, Error> {
        let headers = headers.iter().map(|(name, value)| {
            header(name.trim(), value.trim()).ok_or_else(|| Error::Header(name.clone()))
        });
        let headers = headers.collect::<Result<_, _>>()?;
        Ok(Self(Transport::Http { url: url.url().to_string(), headers }))
    }

    pub fn stdio(program: Program) -> Self {
        Self(Transport::Stdio(program))
    }
}

/// `None` if it is malformed, or is the transport's own to set.
fn header(name: &str, value: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, mut value): (HeaderName, HeaderValue) = (name.parse().ok()?, value.parse().ok()?);
    value.set_sensitive(true);
    let own = ["accept", "connection", "content-", "host", "last-event-id", "mcp-", "transfer-"];
    let is_own = |it: &&str| name == *it || (it.ends_with('-') && name.as_str().starts_with(it));
    (!own.iter().any(is_own)).then_some((name, value))
}

pub struct Client {
    http: reqwest::Client,
    largest_message: usize,
    servers: Mutex<HashMap<String, Arc<Server>>>,
}

impl Client {
    pub fn new(largest_message: usize) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self { http: http::client()?.build()?, largest_message, servers: Mutex::default() })
    }

    /// The server of this name. If its address has changed, nothing of the old one is kept.
    pub fn server(&self, name: &str, address: Address) -> Arc<Server> {
        let mut servers = self.servers.lock();
        if let Some(known) = servers.get(name).filter(|known| known.address == address) {
            return known.clone();
        }
        let server = Arc::new(Server {
            address,
            http: self.http.clone(),
            largest_message: self.largest_message,
            connection: Default::default(),
            listing: Default::default(),
        });
        servers.insert(name.into(), server.clone());
        server
    }

    /// Disconnects from all other servers, once the calls in flight have ended.
    pub fn retain(&self, is_wanted: impl Fn(&str) -> bool) {
        self.servers.lock().retain(|name, _| is_wanted(name));
    }
}

pub type Listing = Result<Arc<[Tool]>, Error>;

pub struct Server {
    address: Address,
    http: reqwest::Client,
    largest_message: usize,
    connection: tokio::sync::Mutex<Option<Connection>>,
    listing: Mutex<Option<(Instant, Listing)>>,
}

impl Server {
    /// The tools as they were last listed.
    pub async fn tools(self: &Arc<Self>) -> Listing {
        let known = self.listing.lock().as_mut().map(|(at, listing)| {
            if at.elapsed() > LISTING_LIFETIME {
                *at = Instant::now();
                let server = self.clone();
                tokio::spawn(async move { server.list_again().await });
            }
            listing.clone()
        });
        match known {
            Some(listing) => listing,
            None => self.list_again().await,
        }
    }

    pub async fn list_again(&self) -> Listing {
        let listed = timeout(PATIENCE, async { self.connect().await?.tools().await }).await;
        let listing = listed.unwrap_or(Err(Error::TimedOut(PATIENCE)));
        *self.listing.lock() = Some((Instant::now(), listing.clone()));
        listing
    }

    /// A connection that has just answered. So a server that died or restarted while it was idle
    /// costs no call, and a call that fails here has certainly not been made.
    pub async fn connect(&self) -> Result<Connection, Error> {
        let connected = timeout(PATIENCE, async {
            let mut held = self.connection.lock().await;
            if let Some(connection) = held.as_ref()
                && timeout(LONGEST_PROBE, connection.is_alive()).await == Ok(true)
            {
                return Ok(connection.clone());
            }
            *held = None;
            Ok(held.insert(Connection::open(self).await?).clone())
        });
        connected.await.unwrap_or(Err(Error::TimedOut(PATIENCE)))
    }
}
