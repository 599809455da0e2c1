//! Empties the outbox. A call is made at least once: it leaves the outbox only when it has
//! succeeded or used up its attempts. Each one checks its host, and that the gate still awaits
//! its member.

use std::sync::Arc;

use domain::{
    Refusal, Result, Timestamp,
    id::DeliveryId,
    webhook::{self, Webhook},
};
use outbound::webhook::Call;
use schema::{
    notifications, settings,
    webhooks::{self, Delivery, Saved},
};
use serde_json::Value;
use tokio::sync::Semaphore;

use super::allow;
use crate::App;

/// Calls in flight.
pub(crate) const LINES: usize = 64;

/// Starts the calls that are due, each on a line of its own, and says when the next one is.
pub(crate) async fn dispatch(app: &App, lines: &Arc<Semaphore>) -> Result<Option<Timestamp>> {
    while let Ok(line) = lines.clone().acquire_owned().await
        && let Some(delivery) = app.store.write(webhooks::attempt).await?
    {
        let app = app.clone();
        actix::spawn(async move {
            // The next attempt is already scheduled, unless the webhook has been deleted.
            let _ = deliver(&app, delivery).await;
            drop(line);
        });
    }
    app.store.read(webhooks::next_due).await
}

async fn deliver(app: &App, Delivery { id, webhook, notification }: Delivery) -> Result<()> {
    let gate = notification.id;
    let read = app.store.read(move |db| {
        let saved = webhooks::get(db, webhook)?;
        Ok((
            notifications::awaits(db, saved.user, gate)?,
            settings::get(db, settings::PUBLIC_URL)?,
            saved,
        ))
    });
    let (awaited, site, saved) = read.await?;
    if !awaited {
        return app.store.write(move |tx| webhooks::dequeue(tx, id)).await;
    }
    let body = webhook::gate_body(&notification, &site.unwrap_or_default());
    call(app, &saved, id, &body).await.map(drop)
}

/// Makes one attempt, and records how it went.
pub(super) async fn call(
    app: &App,
    saved: &Saved,
    id: DeliveryId,
    body: &Value,
) -> Result<Webhook> {
    let attempt = async {
        let lost = || Refusal::invalid("The server's key has changed. Add this webhook again.");
        let url = app.vault.unseal(&saved.sealed_url).ok_or_else(lost)?;
        let secret = &app.vault.unseal(&saved.sealed_secret).ok_or_else(lost)?;
        let timestamp = app.store.clock.now().as_second();
        let call = Call { id: id.to_string(), timestamp, body: body.to_string(), secret };
        app.webhook_client.call(&allow(app, &url).await?, call).await.map_err(Refusal::invalid)
    };
    let (webhook, problem) = (saved.webhook.id, attempt.await.err().map(|it| it.to_string()));
    let recorded = app.store.write(move |tx| {
        if problem.is_none() {
            webhooks::dequeue(tx, id)?;
        }
        webhooks::record_call(tx, webhook, problem)
    });
    recorded.await
}
