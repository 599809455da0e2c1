//! Crewroom's storage: tables, queries by noun, and the group-commit writer.
//!
//! Diesel does not show outside this crate. A query takes a [`Db`], which reads, or a [`Tx`],
//! which also writes. A query that changes something that subscribers can see emits the event
//! for it in the same transaction.

pub mod activities;
pub mod agents;
pub mod approvals;
pub mod backup;
pub mod calendars;
pub mod calls;
pub mod captures;
pub mod children;
mod clock;
#[cfg(feature = "cluster")]
pub mod cluster;
mod column;
pub mod conversations;
#[cfg(feature = "cluster")]
pub mod copy;
pub mod deadlines;
pub mod deal_changes;
pub mod deals;
mod dialect;
pub mod documents;
pub mod editors;
pub mod epoch;
pub mod erasing;
pub mod events;
pub mod filing;
pub mod firings;
pub mod gates;
pub mod identities;
pub mod images;
pub mod links;
pub mod log;
mod matching;
pub mod mcp;
pub mod meetings;
pub mod membership;
pub mod messages;
mod meter;
pub mod migrations;
pub mod models;
mod news;
pub mod notices;
pub mod notifications;
pub mod playbooks;
pub mod priorities;
pub mod projects;
pub mod queues;
pub mod receipts;
pub mod records;
pub mod repositories;
pub mod revisions;
pub mod run_days;
mod run_status;
pub mod runs;
pub mod search;
pub mod settings;
mod store;
pub mod summaries;
mod tables;
pub mod tasks;
pub mod texts;
pub mod threads;
pub mod tokens;
pub mod triggers;
pub mod troubles;
pub mod turns;
pub mod users;
mod watchers;
pub mod webhooks;
mod writer;

use std::ops::{Deref, DerefMut};

pub use clock::{Chore, Clock};
pub use dialect::Database;
#[cfg(feature = "cluster")]
pub use dialect::postgres::{Postgres, Seat};
use dialect::{Backend, Connection, Keep, upsert};
use domain::{Refusal, Timestamp};
pub use meter::Meter;
pub use news::{News, Relocation};
pub use store::Store;

/// One consistent view of the database.
pub struct Db<'a> {
    conn: &'a mut Connection,
}

/// A change in progress. Its news is published once it is on disk.
pub struct Tx<'a> {
    db: Db<'a>,
    pub now: Timestamp,
    news: Vec<News>,
}

impl<'a> Deref for Tx<'a> {
    type Target = Db<'a>;

    fn deref(&self) -> &Db<'a> {
        &self.db
    }
}

impl<'a> DerefMut for Tx<'a> {
    fn deref_mut(&mut self) -> &mut Db<'a> {
        &mut self.db
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Query(#[from] diesel::result::Error),
    #[error(transparent)]
    Connect(#[from] diesel::ConnectionError),
    #[error(transparent)]
    Pool(#[from] r2d2::Error),
    #[error("cannot migrate the database: {0}")]
    Migrate(Box<dyn std::error::Error + Send + Sync>),
    #[error(
        "another server is using it. Stop that first. Servers can share a database only if each \
         has --nats-url"
    )]
    Occupied,
    #[error("the database needs a migration, and a server is using it. Stop every node first")]
    InUse,
    #[error("this server is no longer one of its nodes")]
    Ousted,
    #[error("the nodes that use it have another secret.key. Copy theirs into this data folder")]
    OtherKey,
    #[error("it already holds an installation. Give an empty database")]
    NotEmpty,
    #[error("the copy of the table {0} differs from its original")]
    BadCopy(String),
    #[error(
        "it has schema version {0}, from a newer release. Use that release, or restore a backup \
         from before it"
    )]
    Newer(String),
    #[error("the database is damaged: {0}")]
    Damaged(String),
    #[error("a stored log row is damaged: {0}")]
    Log(#[from] postcard::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Callers learn only that storage failed. The cause goes to the log.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(refusal) => refusal,
            failure => {
                tracing::error!(%failure, "storage failed");
                Self::Unavailable
            }
        }
    }
}
