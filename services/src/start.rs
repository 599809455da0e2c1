//! Putting an installation together from its parts.

use std::sync::Arc;

use actors::runtime::{Bus, Env};
use anyhow::Context;
use schema::{News, Store};

use crate::{
    app::{App, Options, Parts},
    counters::Metrics,
    turn, upkeep,
    watchers::Watchers,
};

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
        let (actors, cluster) = actors::exchange::start(env, nats);
        #[cfg(feature = "cluster")]
        if cluster.is_some() {
            actix::spawn(crate::nodes::follow_relocations(actors.documents.clone(), relocations));
        }
        #[cfg(not(feature = "cluster"))]
        let actors = actors::Actors::new(&env);
        Ok(Self(Arc::new(Parts {
            limits,
            actors,
            #[cfg(feature = "cluster")]
            cluster,
            store,
            watchers,
            spawn_turns: turn::spawn,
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
}
