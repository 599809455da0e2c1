//! A server's place among those that share a PostgreSQL database. The database decides everything.
//!
//! - A running server is a row of `cluster_nodes`, which its [`pulse`] keeps fresh. The others
//!   delete a row that has gone stale, and its [`leases`] go with it.
//! - Every write checks that its own server's row is still there. So a server that was paused or
//!   cut off, and whose objects have moved, cannot write.
//! - Commits take turns under one lock, and each adds an entry to the [`journal`].

mod journal;
pub mod leases;
mod pulse;
pub(crate) mod typing;

use std::time::{Duration, Instant};

use diesel::{
    dsl::{max, sql},
    prelude::*,
    sql_types::Bool,
};
pub use journal::Entry;
use journal::Journal;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::{Connection, Error, Postgres, Result, Seat, Tx, news::Publish};

/// How long a node may be silent before the others take what it holds.
const LEASE: Duration = Duration::from_secs(5);
/// A node that has not read the journal for this long may have missed a revocation.
const STALE: Duration = Duration::from_millis(900);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeId(pub i64);

diesel::table! {
    cluster_nodes (id) {
        id -> BigInt,
        key -> Text,
        seen -> BigInt,
    }
}

pub struct Member {
    pub id: NodeId,
    /// Whether there can be other servers.
    pub(crate) has_peers: bool,
    journal: Journal,
    /// Every node that is running. Once this one is not among them, it never will be again.
    roster: watch::Sender<Vec<NodeId>>,
    /// When this node last knew that the others can reach it.
    reachable_at: Mutex<Instant>,
    /// The start of the last reading of the journal that succeeded.
    informed_at: Mutex<Instant>,
}

fn is_silent() -> diesel::expression::SqlLiteral<Bool> {
    sql(&format!("heard_at < clock_timestamp() - interval '{} ms'", LEASE.as_millis()))
}

impl Member {
    /// Call it in a transaction that holds the write lock.
    pub(crate) fn join(conn: &mut Connection, server: &Postgres, publish: Publish) -> Result<Self> {
        use cluster_nodes::{id, key, seen, table};
        let has_peers = server.seat == Seat::Node;
        if !has_peers {
            diesel::delete(table).execute(conn)?;
        }
        let strangers = table.filter(key.ne(&server.key)).filter(diesel::dsl::not(is_silent()));
        if strangers.count().get_result::<i64>(conn)? > 0 {
            return Err(Error::OtherKey);
        }
        let last = journal::table.select(max(journal::number)).first::<Option<i64>>(conn)?;
        let last = last.unwrap_or(0);
        let joined = diesel::insert_into(table).values((key.eq(&server.key), seen.eq(last)));
        let own = NodeId(joined.returning(id).get_result(conn)?);
        Ok(Self {
            id: own,
            has_peers,
            journal: Journal::new(own, last, publish),
            roster: watch::Sender::new(roster(conn)?),
            reachable_at: Mutex::new(Instant::now()),
            informed_at: Mutex::new(Instant::now()),
        })
    }

    /// Lets a transaction that holds the write lock go ahead, with all earlier news published.
    pub(crate) fn admit(&self, conn: &mut Connection) -> Result<()> {
        self.journal.read(conn)?;
        let own = cluster_nodes::table.find(self.id.0).select(cluster_nodes::id);
        own.first::<i64>(conn).optional()?.map(drop).ok_or(Error::Ousted)
    }

    /// Frees all that this node holds. It can write nothing afterwards.
    pub fn leave(&self, tx: &mut Tx) -> Result<()> {
        diesel::delete(cluster_nodes::table.find(self.id.0)).execute(tx.conn)?;
        Ok(())
    }

    pub fn roster(&self) -> watch::Receiver<Vec<NodeId>> {
        self.roster.subscribe()
    }

    pub fn is_ousted(&self) -> bool {
        !self.roster.borrow().contains(&self.id)
    }

    /// Says that messages reach this node. One that they do not reach lets its leases run out.
    pub fn note_reachable(&self) {
        *self.reachable_at.lock() = Instant::now();
    }

    /// Whether what this node knows of people's access may be out of date.
    pub fn is_cut_off(&self) -> bool {
        self.informed_at.lock().elapsed() >= STALE
    }

    pub async fn cut_off(&self) {
        while !self.is_cut_off() {
            let until = *self.informed_at.lock() + STALE;
            tokio::time::sleep_until(until.into()).await;
        }
    }
}

fn roster(conn: &mut Connection) -> Result<Vec<NodeId>> {
    let ids = cluster_nodes::table.order(cluster_nodes::id).select(cluster_nodes::id).load(conn)?;
    Ok(ids.into_iter().map(NodeId).collect())
}
