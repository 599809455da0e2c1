//! Several nodes. PostgreSQL says who owns what, and NATS carries letters between them.
//!
//! | | Lives on | Other nodes |
//! |---|---|---|
//! | Document | the node with its [`Lease`] | forward commands and frames: [`documents`], [`hosting`] |
//! | Thread | every node that shows it | only the one with its lease runs turns, and echoes the reply |
//! | Run | every node that uses it | each command is decided from storage, under the write lock |
//! | Agent, feed, inbox | every node that uses it | follow the journal |

mod documents;
mod hosting;
mod lease;
mod letter;
mod link;
mod nats;
mod peer;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use actix::ArbiterHandle;
pub use documents::{Documents, Seat};
use domain::Result;
pub use lease::Lease;
pub(crate) use letter::Letter;
pub use nats::Nats;
use parking_lot::Mutex;
use peer::Peer;
use schema::{
    Store,
    cluster::{Member, NodeId},
};
use tokio::sync::{Notify, watch};

use super::Env;
use crate::Actors;

/// How soon to try again what failed for want of storage.
const RETRY: Duration = Duration::from_millis(250);

pub struct Cluster {
    member: Arc<Member>,
    store: Store,
    /// The thread that talks to NATS.
    thread: ArbiterHandle,
    /// Every node on the roster. This one is among them, to learn whether messages reach it.
    peers: Mutex<HashMap<NodeId, Peer>>,
    has_mail: Notify,
    counter: AtomicU64,
    is_leaving: AtomicBool,
}

/// This process's actors, joined to those of the other nodes if there is `nats`.
pub fn start(env: Env, nats: Option<Nats>) -> (Actors, Option<Arc<Cluster>>) {
    let Some((member, nats)) = env.store.node().cloned().zip(nats) else {
        return (Actors::new(&env), None);
    };
    let cluster = Arc::new(Cluster {
        member,
        store: env.store.clone(),
        thread: nats.thread.clone(),
        peers: Mutex::default(),
        has_mail: Notify::new(),
        counter: AtomicU64::new(0),
        is_leaving: AtomicBool::new(false),
    });
    let relay = cluster.clone();
    cluster.member.relay_by(move |entry| relay.tell_others(|| Letter::Commit(entry.clone())));
    let actors = Actors::new(&Env { cluster: Some(cluster.clone()), ..env });
    nats.serve(cluster.clone(), &actors);
    (actors, Some(cluster))
}

impl Cluster {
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

    fn is_leaving(&self) -> bool {
        self.is_leaving.load(Relaxed)
    }

    fn next_number(&self) -> u64 {
        self.counter.fetch_add(1, Relaxed)
    }

    pub(crate) fn tell_others(&self, letter: impl Fn() -> Letter) {
        for (_, peer) in self.peers.lock().iter_mut().filter(|(id, _)| **id != self.member.id) {
            peer.post(letter());
        }
        self.has_mail.notify_one();
    }

    /// `None` if the node has gone. Whatever `act` posts is sent soon.
    fn with_peer<T>(&self, node: NodeId, act: impl FnOnce(&mut Peer) -> T) -> Option<T> {
        let result = self.peers.lock().get_mut(&node).map(act);
        self.has_mail.notify_one();
        result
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
