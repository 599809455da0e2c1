//! What happens to a run when nobody does anything: gates expire, leases end, idle runs complete.

use domain::{Result, Timestamp, id::RunId, run::Command};
use futures_util::future::join_all;
use jiff::SignedDuration;
use schema::deadlines;

use super::external;
use crate::App;

/// Nobody could report while the server was down, so each lease starts again.
pub(crate) async fn renew_leases(app: &App) -> Result<()> {
    let leased = app.store.read(deadlines::leased).await?;
    let renewals = leased.into_iter().map(|run| external::renew(app, run, SignedDuration::ZERO));
    join_all(renewals).await.into_iter().collect()
}

/// Deals with runs that are due, and says when the next one is.
pub(crate) async fn meet(app: &App) -> Result<Option<Timestamp>> {
    let now = app.store.clock.now();
    let due = app.store.read(move |db| deadlines::due(db, now)).await?;
    join_all(due.into_iter().map(|run| lapse(app, run)))
        .await
        .into_iter()
        .collect::<Result<()>>()?;
    app.store.read(deadlines::next).await
}

async fn lapse(app: &App, run: RunId) -> Result<()> {
    for gate in app.actors.runs.open(run).await?.execute(Command::Lapse).await?.closed {
        app.wake(gate.thread_id).await;
    }
    Ok(())
}
