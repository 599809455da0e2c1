//! The actors that hold Crewroom's live documents, threads, runs, agents, feeds and inboxes.
//!
//! An actor is a thin shell: decide (in `domain`), commit, apply, publish. It awaits only storage
//! and blocking work, never another actor. It is loaded on demand, on the thread of whoever asks
//! first, and stops a few seconds after it has nothing left to do.

pub mod agent;
pub mod document;
#[cfg(feature = "cluster")]
pub mod exchange;
pub mod feed;
pub mod inbox;
pub mod playbook;
pub mod run;
pub mod runtime;
pub mod thread;

#[cfg(not(feature = "cluster"))]
pub use document::Seat;
#[cfg(feature = "cluster")]
pub use exchange::{Documents, Seat};
use runtime::{Census, Env, Registry};

#[cfg(not(feature = "cluster"))]
pub type Documents = Registry<document::DocumentActor>;

/// Every live actor of this process, by kind and id.
pub struct Actors {
    pub documents: Documents,
    pub threads: Registry<thread::ThreadActor>,
    pub runs: Registry<run::RunActor>,
    pub agents: Registry<agent::AgentActor>,
    pub feeds: Registry<feed::FeedActor>,
    pub inboxes: Registry<inbox::InboxActor>,
}

impl Actors {
    pub fn new(env: &Env) -> Self {
        Self {
            documents: Documents::new(env),
            threads: Registry::new(env),
            runs: Registry::new(env),
            agents: Registry::new(env),
            feeds: Registry::new(env),
            inboxes: Registry::new(env),
        }
    }

    pub fn census(&self) -> [(&'static str, Census); 6] {
        [
            ("document", self.documents.census()),
            ("thread", self.threads.census()),
            ("run", self.runs.census()),
            ("agent", self.agents.census()),
            ("feed", self.feeds.census()),
            ("inbox", self.inboxes.census()),
        ]
    }
}
