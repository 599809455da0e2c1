//! One member's mixed load, with a ledger of it. It knows servers only by their addresses, so it
//! fits whatever is being killed. Its clients never send anything twice: one that loses its
//! connection simply ends.

mod audit;
mod clients;
mod ledger;

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    time::Duration,
};

use futures_util::{FutureExt, future::join_all};
use ledger::Ledger;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::{Agent, User, Value, json, says, uses_document};

/// The `--model` that the load needs from the scripted model server.
pub const OBEDIENT: &str = "obedient";

pub struct Load {
    ledger: Ledger,
    /// People type in it while the API and agents write to it.
    shared: String,
    /// One typist fills it and leaves, again and again, which has its log compacted.
    scratch: String,
    /// The scheduled agent adds a tick to it in each run.
    ticks: String,
    scheduled: Agent,
    chats: RefCell<Vec<Errand>>,
    firings_seen: Cell<usize>,
    firing_owed: Cell<bool>,
}

/// A chat that asks the coordinator to write one word, perhaps after an approval.
#[derive(Clone)]
struct Errand {
    thread: String,
    word: String,
    approval: Option<String>,
}

/// How long clients get to read what a server sent before it died.
const LAST_WORDS: Duration = Duration::from_millis(200);

impl Load {
    pub async fn prepare(user: &User) -> Self {
        let ticks = user.document("user/ticks.md", "Ticks\n").await;
        let job = replies(&[appends(&ticks, "tick"), says("Done")]);
        let markdown = format!("---\nname: Ticker\n---\n{job}\n");
        let scheduled = user.made(user.post("/agents", json!({ "markdown": markdown })).await);
        user.playbook(&scheduled.when("cron `* * * * *`")).await;
        Self {
            ledger: Ledger::default(),
            shared: user.document("user/shared.md", "First\n\nSecond\n\nEdits END\n").await,
            scratch: user.document("user/scratch.md", "Notes\n").await,
            ticks,
            scheduled,
            chats: RefCell::default(),
            firings_seen: Cell::new(0),
            firing_owed: Cell::new(false),
        }
    }

    /// Works until `disaster` is over. `nodes` holds the member once for each server, and every
    /// client picks one.
    pub async fn during(&self, nodes: &[User], seed: u64, disaster: impl Future<Output = ()>) {
        let mut random = StdRng::seed_from_u64(seed);
        let mut node = || &nodes[random.random_range(0..nodes.len())];
        let clients = join_all([
            self.type_along(node(), 0, seed).boxed_local(),
            self.type_along(node(), 1, !seed).boxed_local(),
            self.type_and_leave(node()).boxed_local(),
            self.edit(node()).boxed_local(),
            self.prioritise(node()).boxed_local(),
            self.chat(node(), false).boxed_local(),
            self.chat(node(), true).boxed_local(),
        ]);
        let (over, is_over) = tokio::sync::oneshot::channel();
        let working = async {
            tokio::select! {
                _ = clients => {}
                () = is_over.then(|_| tokio::time::sleep(LAST_WORDS)) => {}
            }
        };
        tokio::join!(working, disaster.map(|()| over.send(()).ok()));
    }

    /// Says that the clock has moved on by a minute, so the next audit must find a new firing.
    pub fn expect_a_firing(&self) {
        self.firing_owed.set(true);
    }

    /// Ends the schedule, which would otherwise go on firing.
    pub async fn retire(&self, user: &User) {
        user.playbook("Nothing more.\n").await;
    }

    /// Whether a server has confirmed an act of each of the clients' six kinds.
    pub fn has_done_everything(&self) -> bool {
        let mut totals = BTreeMap::new();
        self.ledger.count(&mut totals);
        totals.len() == 6
    }

    /// Adds what has been confirmed or audited to `totals`, by kind.
    pub fn count(&self, totals: &mut BTreeMap<&'static str, usize>) {
        self.ledger.count(totals);
        *totals.entry("scheduled run").or_default() += self.firings_seen.get();
    }
}

fn appends(document: &str, word: &str) -> Value {
    uses_document(json!({ "action": "append", "id": document, "markdown": word }))
}

/// The line from which the obedient model takes a turn's replies.
pub fn replies(replies: &[Value]) -> String {
    format!("REPLIES {}", json!(replies))
}
