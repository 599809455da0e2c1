use std::{collections::BTreeMap, ops::Deref, path::PathBuf, sync::Arc};

use actors::{
    Actors,
    runtime::{Bus, Env},
};
use anyhow::Context;
use domain::limits::Limits;
use outbound::mcp::Program;
use schema::{Database, News, Store};

use crate::{accounts::Watchers, metrics::Metrics, models, upkeep, vault::Vault};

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
    pub model: Option<models::Connection>,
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
pub struct App(Arc<Parts>);

pub struct Parts {
    pub limits: Limits,
    pub metrics: Metrics,
    pub(crate) store: Store,
    pub(crate) actors: Actors,
    pub(crate) watchers: Arc<Watchers>,
    #[cfg(feature = "cluster")]
    pub(crate) cluster: Option<Arc<actors::runtime::cluster::Cluster>>,
    pub(crate) vault: Vault,
    pub(crate) model_client: outbound::model::Client,
    pub(crate) webhook_client: outbound::webhook::Client,
    pub(crate) calendar_client: outbound::calendar::Client,
    pub(crate) oidc_client: outbound::oidc::Client,
    pub(crate) github_client: outbound::github::Client,
    pub(crate) mcp_client: outbound::mcp::Client,
    pub(crate) mcp_programs: BTreeMap<String, Program>,
    pub(crate) flag_model: Option<models::Connection>,
}

impl App {
    /// Opens the data folder, creating it as needed.
    pub fn open(options: Options) -> anyhow::Result<Self> {
        let home = options.home();
        home.prepare()?;
        let vault = home.vault()?;
        #[cfg(feature = "cluster")]
        let (options, nats) = crate::nodes::connect(options, &vault)?;
        let (database, place) = options.database();
        let Options { limits, model, mcp_programs, .. } = options;

        let (bus, watchers) = (Bus::default(), Arc::<Watchers>::default());
        let (listeners, sockets) = (bus.clone(), watchers.clone());
        #[cfg(feature = "cluster")]
        let (relocated, relocations) = tokio::sync::mpsc::unbounded_channel();
        let publish = move |news| match news {
            News::Event(event) => listeners.publish(event),
            News::Access(member) => sockets.tell(member),
            #[cfg(feature = "cluster")]
            News::Relocated(document) => _ = relocated.send(document),
            #[cfg(not(feature = "cluster"))]
            News::Relocated(_) => {}
            News::Alarm(..) => {}
        };
        let store = Store::open(database, publish)
            .with_context(|| format!("cannot open the database {place}"))?;
        let env = Env::new(store.clone(), bus, limits);
        #[cfg(feature = "cluster")]
        let (actors, cluster) = actors::runtime::cluster::start(env, nats);
        #[cfg(feature = "cluster")]
        if cluster.is_some() {
            actix::spawn(crate::nodes::follow_relocations(actors.documents.clone(), relocations));
        }
        #[cfg(not(feature = "cluster"))]
        let actors = Actors::new(&env);
        Ok(Self(Arc::new(Parts {
            limits,
            actors,
            #[cfg(feature = "cluster")]
            cluster,
            store,
            watchers,
            vault,
            metrics: Metrics::new(),
            model_client: outbound::model::Client::new()?,
            github_client: outbound::github::Client::new().map_err(anyhow::Error::from_boxed)?,
            webhook_client: outbound::webhook::Client::new().map_err(anyhow::Error::from_boxed)?,
            calendar_client: outbound::calendar::Client::new()
                .map_err(anyhow::Error::from_boxed)?,
            oidc_client: outbound::oidc::Client::new().map_err(anyhow::Error::from_boxed)?,
            mcp_client: outbound::mcp::Client::new(limits.mcp_message)
                .map_err(anyhow::Error::from_boxed)?,
            mcp_programs,
            flag_model: model,
        })))
    }

    /// Finishes what the last stop interrupted, and keeps house from then on. Only a server does.
    pub fn resume(&self) {
        #[cfg(feature = "cluster")]
        if let Some(cluster) = self.cluster.clone() {
            return crate::nodes::take_part(self, cluster);
        }
        actix::spawn(upkeep::run(self.clone()));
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
