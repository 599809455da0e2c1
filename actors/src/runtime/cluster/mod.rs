//! This node's place among several: what it holds, and who else is there.

mod lease;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use actix::{ArbiterHandle, Message};
use domain::{Result, id::ThreadId};
pub use lease::Lease;
use schema::{
    Store,
    cluster::{Member, NodeId},
};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

/// How soon to try again what failed for want of storage or of NATS.
pub(crate) const RETRY: Duration = Duration::from_millis(250);

pub struct Cluster {
    pub(crate) member: Arc<Member>,
    store: Store,
    /// The thread that talks to NATS.
    thread: ArbiterHandle,
    /// Reaches the thread's actors on the other nodes.
    pub(crate) tell_others: Box<dyn Fn(ThreadId, Echo) + Send + Sync>,
    counter: AtomicU64,
    is_leaving: AtomicBool,
}

/// What a thread's actors on different nodes say of its reply in flight.
#[derive(Clone, Message, Serialize, Deserialize)]
#[rtype("()")]
pub enum Echo {
    /// `head` is the last stored event that its sender had seen.
    Piece { head: i64, offset: usize, text: String },
    /// Asks whoever runs the turn for all of the reply so far.
    Recite,
}

impl Cluster {
    pub(crate) fn new(
        member: Arc<Member>,
        store: Store,
        thread: ArbiterHandle,
        tell_others: Box<dyn Fn(ThreadId, Echo) + Send + Sync>,
    ) -> Self {
        let (counter, is_leaving) = Default::default();
        Self { member, store, thread, tell_others, counter, is_leaving }
    }

    /// From now on no socket can join a document here.
    pub fn begin_leaving(&self) {
        self.is_leaving.store(true, Relaxed);
    }

    /// Hands over everything at once. This node can write nothing afterwards.
    pub async fn leave(&self) -> Result<()> {
        let member = self.member.clone();
        self.store.write(move |tx| member.leave(tx)).await
    }

    pub fn departures(&self) -> Departures {
        let mut roster = self.member.roster();
        let known = roster.borrow_and_update().clone();
        Departures { own: self.member.id, roster, known }
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.is_leaving.load(Relaxed)
    }

    pub(crate) fn next_number(&self) -> u64 {
        self.counter.fetch_add(1, Relaxed)
    }
}

pub struct Departures {
    own: NodeId,
    roster: watch::Receiver<Vec<NodeId>>,
    known: Vec<NodeId>,
}

impl Departures {
    /// Resolves when another node has left or been ousted.
    pub async fn next(&mut self) {
        while self.roster.changed().await.is_ok() {
            let now = self.roster.borrow_and_update().clone();
            let before = std::mem::replace(&mut self.known, now);
            let is_gone = |node: &NodeId| !self.known.contains(node);
            if before.iter().any(is_gone) && !is_gone(&self.own) {
                return;
            }
        }
    }
}
