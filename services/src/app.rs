use std::{collections::BTreeMap, ops::Deref, path::PathBuf, sync::Arc};

use actors::{
    Actors,
    runtime::{Bus, Env},
};
use anyhow::Context;
use domain::limits::Limits;
use outbound::mcp::Program;
use schema::{Database, Store};

use crate::{accounts::Watchers, metrics::Metrics, models, upkeep, vault::Vault};

pub struct Options {
    pub data: PathBuf,
    /// Without it, the database is a file in `data`.
    #[cfg(feature = "cluster")]
    pub postgres: Option<crate::Postgres>,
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
    pub(crate) watchers: Watchers,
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
        let (database, place) = options.database();
        let home = options.home();
        home.prepare()?;
        let Options { limits, model, mcp_programs, .. } = options;

        let bus = Bus::default();
        let publisher = bus.clone();
        let store = Store::open(database, move |event| publisher.publish(event))
            .with_context(|| format!("cannot open the database {place}"))?;
        Ok(Self(Arc::new(Parts {
            limits,
            actors: Actors::new(&Env { store: store.clone(), bus, limits }),
            store,
            watchers: Watchers::default(),
            vault: home.vault()?,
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
