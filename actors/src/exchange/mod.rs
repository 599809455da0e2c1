//! Several nodes. PostgreSQL says who owns what, and NATS carries letters between them.
//!
//! | | Lives on | Other nodes |
//! |---|---|---|
//! | Document | the node with its lease | forward commands and frames: [`documents`], [`hosting`] |
//! | Thread | every node that shows it | only the one with its lease runs turns, and echoes the reply |
//! | Run | every node that uses it | each command is decided from storage, under the write lock |
//! | Agent, feed, inbox | every node that uses it | follow the journal |

mod documents;
mod hosting;
mod letter;
mod link;
mod nats;
mod peer;

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

pub use documents::{Documents, Seat};
use letter::Letter;
pub use nats::Nats;
use parking_lot::Mutex;
use peer::Peer;
use schema::cluster::NodeId;
use tokio::sync::Notify;

use crate::{
    Actors,
    runtime::{
        Env,
        cluster::{Cluster, Echo},
    },
};

pub(crate) struct Exchange {
    cluster: Arc<Cluster>,
    /// Every node on the roster. This one is among them, to learn whether messages reach it.
    peers: Mutex<HashMap<NodeId, Peer>>,
    has_mail: Notify,
}

/// This process's actors, joined to those of the other nodes if there is `nats`.
pub fn start(mut env: Env, nats: Option<Nats>) -> (Actors, Option<Arc<Cluster>>) {
    let Some((member, nats)) = env.store.node().cloned().zip(nats) else {
        return (Actors::new(&env), None);
    };
    let exchange = Arc::new_cyclic(|exchange: &Weak<Exchange>| {
        let exchange = exchange.clone();
        let echo = Box::new(move |thread, echo: Echo| {
            if let Some(exchange) = exchange.upgrade() {
                exchange.tell_others(|| Letter::Echo(thread, echo.clone()));
            }
        });
        let cluster = Arc::new(Cluster::new(member, env.store.clone(), nats.thread.clone(), echo));
        Exchange { cluster, peers: Mutex::default(), has_mail: Notify::new() }
    });
    let (cluster, relay) = (exchange.cluster.clone(), exchange.clone());
    cluster.member.relay_by(move |entry| relay.tell_others(|| Letter::Commit(entry.clone())));
    env.cluster = Some(cluster.clone());
    let mut actors = Actors::new(&env);
    actors.documents.exchange = Some(exchange.clone());
    nats.serve(exchange, &actors);
    (actors, Some(cluster))
}

impl Exchange {
    fn tell_others(&self, letter: impl Fn() -> Letter) {
        for (_, peer) in
            self.peers.lock().iter_mut().filter(|(id, _)| **id != self.cluster.member.id)
        {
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
