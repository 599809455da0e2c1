//! The sweep at start, and the hourly clearing of what has expired.

use std::time::Duration;

use domain::Result;
use jiff::SignedDuration;
use schema::{events, log, receipts, tokens, turns};

use crate::{App, turn};

/// A subscriber that was away for longer gets a snapshot.
const EVENT_LIFETIME: SignedDuration = SignedDuration::from_hours(24);
const RECEIPT_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

pub async fn run(app: App) {
    while let Err(cause) = finish_interrupted_work(&app).await {
        tracing::warn!(%cause, "cannot resume interrupted work yet");
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    loop {
        tokio::time::sleep(Duration::from_secs(3600)).await;
        let cleared = app.store.write(|tx| {
            events::forget_before(tx, tx.now - EVENT_LIFETIME)?;
            receipts::forget_before(tx, tx.now - RECEIPT_LIFETIME)?;
            tokens::forget_expired(tx)
        });
        if let Err(cause) = cleared.await {
            tracing::warn!(%cause, "expired rows were not cleared");
        }
    }
}

async fn finish_interrupted_work(app: &App) -> Result<()> {
    for thread in app.store.read(turns::threads_with_open_turns).await? {
        turn::wake(app, thread).await;
    }
    for id in app.store.read(log::unsettled).await? {
        if let Err(cause) = async { app.actors.documents.open(id).await?.settle().await }.await {
            tracing::warn!(%id, %cause, "a document's Markdown is behind its log");
        }
    }
    Ok(())
}
