//! The sockets joined to a document, and what is sent to them.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicU64, Ordering},
};

use bytes::Bytes;
use domain::{access::Permission, id::UserId};
use markdoc::wire::{self, Dialect, Outbound};
use serde_json::Value;

use super::owed::Owed;
use crate::runtime::{Close, Outbox};

/// Starts every stateless message from the server, and so may start none from a client.
pub(super) const NOTICE_KEY: &str = "crewroom";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(u64);

impl PeerId {
    pub(super) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// How frames for a socket are encoded. Sockets with equal voices share the bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Voice {
    pub dialect: Dialect,
    pub room: String,
}

impl Voice {
    pub fn say(&self, message: Outbound<'_>) -> Option<Bytes> {
        wire::encode(self.dialect, &self.room, message).map(Bytes::from)
    }
}

/// Someone who has been allowed to join.
pub struct Guest {
    pub user: UserId,
    pub name: String,
    pub permission: Permission,
    /// An editor with another schema would delete the nodes that it does not know.
    pub outdated: bool,
    pub voice: Voice,
    pub outbox: Outbox,
}

pub(super) struct Peer {
    pub guest: Guest,
    /// Has had its first sync.
    pub synced: bool,
    /// Was asked for a sync step 2 that it did not expect, and has yet to send it.
    pub resyncing: bool,
    pub unacknowledged: Owed,
}

impl Peer {
    pub fn may_write(&self) -> bool {
        self.guest.permission == Permission::Write && !self.guest.outdated
    }

    pub fn send(&self, message: Outbound<'_>) {
        if let Some(frame) = self.guest.voice.say(message) {
            self.guest.outbox.push(frame);
        }
    }

    pub fn notify(&self, notice: &Value) {
        self.send(Outbound::Stateless(&notice.to_string()));
    }

    pub fn acknowledge(&mut self, saved: u64) {
        let due = 0..self.unacknowledged.take_due(saved);
        // Past what its outbox holds, a client is cut off, and the rest would be for nobody.
        for _ in due.take_while(|_| !self.guest.outbox.is_closed()) {
            self.send(Outbound::Saved(true));
        }
    }
}

#[derive(Default)]
pub(super) struct Room {
    /// Boxed, because even a map of one holds room for eleven.
    pub peers: BTreeMap<PeerId, Box<Peer>>,
}

impl Room {
    pub fn is_empty(&self) -> bool {
        self.peers.is_empty()
    }

    /// Encodes `message` once per voice, and pushes it to all but `sender`.
    pub fn broadcast(&self, message: Outbound<'_>, sender: Option<PeerId>) {
        let mut encoded: Vec<(&Voice, Option<Bytes>)> = Vec::new();
        for (_, peer) in self.peers.iter().filter(|(id, _)| Some(**id) != sender) {
            let guest = &peer.guest;
            let known = encoded.iter().position(|(voice, _)| **voice == guest.voice);
            let at = known.unwrap_or_else(|| {
                encoded.push((&guest.voice, guest.voice.say(message)));
                encoded.len() - 1
            });
            if let Some(frame) = &encoded[at].1 {
                guest.outbox.push(frame.clone());
            }
        }
    }

    pub fn close_all(&self, close: &Close) {
        self.peers.values().for_each(|peer| peer.guest.outbox.close(close.clone()));
    }
}

/// Only an actor that failed stops with peers. They come back to its successor.
impl Drop for Room {
    fn drop(&mut self) {
        self.close_all(&Close::reconnect("The document was reloaded."));
    }
}
