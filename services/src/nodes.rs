//! What a server does as one of several. Only one of them keeps house, and it also finishes what a
//! node that has gone left undone.

use std::{sync::Arc, time::Duration};

use actors::{
    Documents,
    exchange::Nats,
    runtime::cluster::{Cluster, Lease},
};
use anyhow::Context;
use domain::id::TurnId;
use schema::{Relocation, cluster::leases};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::{App, Options, upkeep, vault::Vault};

const AGAIN: Duration = Duration::from_millis(250);

/// NATS comes first: a node that cannot be reached must not take anything.
pub(crate) fn connect(
    mut options: Options,
    vault: &Vault,
) -> anyhow::Result<(Options, Option<Nats>)> {
    if let Some(server) = &mut options.postgres {
        server.key = vault.fingerprint().into();
    }
    let nats = options.nats.as_deref().map(Nats::connect).transpose();
    Ok((options, nats.context("--nats-url is wrong")?))
}

pub(crate) fn take_part(app: &App, cluster: Arc<Cluster>) {
    actix::spawn(keep_house(app.clone(), cluster));
    actix::spawn(fail_closed(app.clone()));
}

async fn keep_house(app: App, cluster: Arc<Cluster>) {
    let _lease = cluster.succeed_to("chores").await;
    let mut departures = cluster.departures();
    let sweep = async {
        loop {
            departures.next().await;
            while take_over(&app).await.is_err() {
                tokio::time::sleep(AGAIN).await;
            }
        }
    };
    tokio::join!(upkeep::run(app.clone()), sweep);
}

async fn take_over(app: &App) -> domain::Result<()> {
    app.store.write(schema::mcp::stop_unanswered).await?;
    upkeep::resume_turns_and_documents(app).await
}

/// Until it is dropped, no sweep takes this call of an MCP client for one that a crash cut off.
pub(crate) async fn hold_call(app: &App, turn: TurnId) -> domain::Result<Option<Lease>> {
    let Some(cluster) = &app.cluster else { return Ok(None) };
    cluster.lease(leases::call(turn)).await
}

/// Whoever moves a document tells its sockets, but may die first, or be unable to reach this node.
pub(crate) async fn follow_relocations(
    documents: Documents,
    mut news: UnboundedReceiver<Relocation>,
) {
    while let Some(Relocation { id, trashed, type_changed }) = news.recv().await {
        if let Some(document) = documents.if_here(id).await {
            // An actor that has stopped has no sockets, and its successor reads the row.
            let _ = document.relocated(trashed, type_changed).await;
        }
    }
}

/// A node that is cut off has every socket ask what it may do. The answer cannot be read, so it closes.
async fn fail_closed(app: App) {
    let Some(node) = app.store.node() else { return };
    loop {
        node.cut_off().await;
        app.watchers.tell(None);
        tokio::time::sleep(AGAIN).await;
    }
}

impl App {
    /// Resolves when the other nodes have given this one up, or it has left. It can then do nothing.
    pub async fn ousted(&self) {
        let Some(member) = &self.store.member else { return std::future::pending().await };
        let _ = member.roster().wait_for(|nodes| !nodes.contains(&member.id)).await;
    }
}
