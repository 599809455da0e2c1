use std::{collections::BTreeMap, ops::Deref, path::PathBuf, sync::Arc};

use actors::Actors;
use domain::{id::ThreadId, limits::Limits};
use outbound::mcp::Program;
use schema::{Database, Store};
use tokio::sync::oneshot;

use crate::{connection, counters::Metrics, vault::Vault, watchers::Watchers};

pub struct Options {
    pub data: PathBuf,
    /// Without it, the database is a file in `data`.
    #[cfg(feature = "cluster")]
    pub postgres: Option<crate::Postgres>,
    /// With it, this server is one of several.
    #[cfg(feature = "cluster")]
    pub nats: Option<String>,
    pub limits: Limits,
    /// The model given on the command line.
    pub model: Option<connection::Connection>,
    /// The MCP servers that the configuration file names.
    pub mcp_programs: BTreeMap<String, Program>,
}

impl Options {
    /// With where it is, in words that give away no password.
    pub(crate) fn database(&self) -> (Database, String) {
        #[cfg(feature = "cluster")]
        if let Some(server) = &self.postgres {
            return (Database::Postgres(server.clone()), "at --database-url".into());
        }
        (Database::Sqlite(self.data.join("crewroom.db")), format!("in {}", self.data.display()))
    }
}

/// One installation, as this process sees it. Cloning is cheap.
#[derive(Clone)]
pub struct App(pub(crate) Arc<Parts>);

pub struct Parts {
    pub limits: Limits,
    pub metrics: Metrics,
    pub(crate) store: Store,
    pub(crate) actors: Actors,
    pub(crate) watchers: Arc<Watchers>,
    #[cfg(feature = "cluster")]
    pub(crate) cluster: Option<Arc<actors::runtime::cluster::Cluster>>,
    /// The turn loop calls the operations, so they reach it only through this.
    pub(crate) spawn_turns: fn(App, ThreadId) -> oneshot::Receiver<()>,
    pub(crate) vault: Vault,
    pub(crate) model_client: outbound::model::Client,
    pub(crate) webhook_client: outbound::webhook::Client,
    pub(crate) calendar_client: outbound::calendar::Client,
    pub(crate) oidc_client: outbound::oidc::Client,
    pub(crate) github_client: outbound::github::Client,
    pub(crate) mcp_client: outbound::mcp::Client,
    pub(crate) mcp_programs: BTreeMap<String, Program>,
    pub(crate) flag_model: Option<connection::Connection>,
}

impl App {
    /// Makes sure that the thread's turns are being run. A queued turn has begun when this returns,
    /// unless another is ahead of it, so the caller never sees its run as idle in between.
    pub(crate) async fn wake(&self, thread: ThreadId) {
        let _ = (self.spawn_turns)(self.clone(), thread).await;
    }

    #[cfg(debug_assertions)]
    pub fn advance_clock(&self, seconds: u32) {
        self.store.clock.advance(jiff::SignedDuration::from_secs(seconds.into()));
    }
}

impl Deref for App {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
