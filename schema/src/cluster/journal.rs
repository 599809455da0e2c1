//! The news of every commit, in one order for all nodes.
//!
//! An entry reaches a node in a message, or else it is read from the table: at once if a later one
//! shows the gap, before the node's next write, and with each pulse. So messages only save time.

use std::{sync::OnceLock, thread::Thread};

use bytes::Bytes;
use diesel::prelude::*;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Member, NodeId};
use crate::{Connection, News, Result, news::Publish};

diesel::table! {
    cluster_journal (number) {
        number -> BigInt,
        node -> BigInt,
        news -> Binary,
    }
}
use cluster_journal::{news, node};
pub(super) use cluster_journal::{number, table};

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    place: i64,
    by: NodeId,
    json: Bytes,
}

pub(super) struct Journal {
    own: NodeId,
    read: Mutex<Progress>,
    publish: Publish,
    relay: OnceLock<Box<dyn Fn(Entry) + Send + Sync>>,
    repairer: OnceLock<Thread>,
}

struct Progress {
    last: i64,
    last_own: i64,
}

impl Journal {
    pub fn new(own: NodeId, last: i64, publish: Publish) -> Self {
        let read = Mutex::new(Progress { last, last_own: 0 });
        Self { own, read, publish, relay: OnceLock::new(), repairer: OnceLock::new() }
    }

    pub fn repair_on(&self, thread: Thread) {
        let _ = self.repairer.set(thread);
    }

    pub fn seen(&self) -> i64 {
        self.read.lock().last
    }

    /// Publishes all that has been committed and not yet heard of.
    pub fn read(&self, conn: &mut Connection) -> Result<()> {
        let missed = table.filter(number.gt(self.seen())).order(number);
        for (place, by, json) in missed.load::<(i64, i64, Vec<u8>)>(conn)? {
            self.take(&Entry { place, by: NodeId(by), json: json.into() });
        }
        Ok(())
    }

    fn take(&self, entry: &Entry) {
        let mut read = self.read.lock();
        if entry.place > read.last + 1 {
            return self.repairer.get().into_iter().for_each(Thread::unpark);
        }
        if entry.place <= read.last {
            return;
        }
        read.last = entry.place;
        if entry.by == self.own {
            read.last_own = entry.place;
        }
        let items: Vec<&serde_json::value::RawValue> =
            serde_json::from_slice(&entry.json).unwrap_or_default();
        for item in items {
            match serde_json::from_str(item.get()) {
                Ok(item) => (self.publish)(item),
                Err(cause) => {
                    tracing::warn!(%cause, "a newer node has news that this one cannot read")
                }
            }
        }
    }
}

impl Member {
    /// `relay` gets each entry that this node commits, to send to the others.
    pub fn relay_by(&self, relay: impl Fn(Entry) + Send + Sync + 'static) {
        let _ = self.journal.relay.set(Box::new(relay));
    }

    /// Takes an entry that another node has sent.
    pub fn hear(&self, entry: &Entry) {
        self.journal.take(entry);
    }

    pub(crate) fn catch_up(&self, conn: &mut Connection) -> Result<()> {
        self.journal.read(conn)
    }

    /// Adds the entry of a transaction that was [admitted](Self::admit).
    pub(crate) fn record(&self, conn: &mut Connection, items: &[News]) -> Result<Entry> {
        let json = serde_json::to_vec(items).map_err(std::io::Error::from)?;
        let place = self.journal.seen() + 1;
        diesel::insert_into(table)
            .values((number.eq(place), node.eq(self.id.0), news.eq(&json)))
            .execute(conn)?;
        Ok(Entry { place, by: self.id, json: json.into() })
    }

    /// Call it once the entry is committed.
    pub(crate) fn announce(&self, entry: Entry) {
        self.journal.take(&entry);
        if let Some(relay) = self.journal.relay.get() {
            relay(entry);
        }
    }

    /// Whether the entry has been seen in the journal.
    pub(crate) fn has_committed(&self, entry: &Entry) -> bool {
        self.journal.read.lock().last_own == entry.place
    }
}
