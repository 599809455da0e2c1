//! The sweep at start, the chores that an alarm starts, and the regular clearing of old rows.

use std::{sync::Arc, time::Duration};

use domain::{Result, Timestamp, history};
use jiff::SignedDuration;
use schema::{Chore, documents, events, log, receipts, revisions, search, tokens, triggers, turns};
use tokio::sync::Semaphore;

use crate::{App, deals::calendars, firings, repositories, runs::deadlines, webhooks::delivery};

/// A subscriber that was away for longer gets a snapshot.
const EVENT_LIFETIME: SignedDuration = SignedDuration::from_hours(24);
const RECEIPT_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);
const FIRING_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);
const STORAGE_RETRY: Duration = Duration::from_secs(1);

pub async fn run(app: App) {
    while let Err(cause) = finish_interrupted_work(&app).await {
        tracing::warn!(%cause, "cannot resume interrupted work yet");
        tokio::time::sleep(STORAGE_RETRY).await;
    }
    let lines = Arc::new(Semaphore::new(delivery::LINES));
    tokio::join!(
        keep_up(&app, Chore::Deadlines, async || deadlines::meet(&app).await),
        keep_up(&app, Chore::Deliveries, async || delivery::dispatch(&app, &lines).await),
        keep_up(&app, Chore::Calendars, async || calendars::keep_fresh(&app).await),
        keep_up(&app, Chore::Repositories, async || repositories::sync::keep_current(&app).await),
        keep_up(&app, Chore::Schedules, async || app.store.write(triggers::fire_due).await),
        keep_up(&app, Chore::Firings, async || firings::dispatch(&app).await),
        keep_up(&app, Chore::Indexing, async || app.store.write(search::index_some).await),
        clear_hourly(&app),
        thin_daily(&app),
    );
}

/// `work` does what is due and says when more will be. In between, only the alarm wakes it.
async fn keep_up(app: &App, chore: Chore, work: impl AsyncFn() -> Result<Option<Timestamp>>) {
    let clock = &app.store.clock;
    loop {
        match work().await {
            Ok(next) => {
                next.into_iter().for_each(|time| clock.set_alarm(chore, time));
                clock.alarm(chore).await;
            }
            Err(cause) => {
                tracing::warn!(?chore, %cause, "a chore is overdue");
                tokio::time::sleep(STORAGE_RETRY).await;
            }
        }
    }
}

async fn clear_hourly(app: &App) {
    let clock = &app.store.clock;
    loop {
        clock.until(Some(clock.now() + SignedDuration::from_hours(1))).await;
        let cleared = app.store.write(|tx| {
            events::forget_before(tx, tx.now - EVENT_LIFETIME)?;
            receipts::forget_before(tx, tx.now - RECEIPT_LIFETIME)?;
            schema::firings::forget_before(tx, tx.now - FIRING_LIFETIME)?;
            tokens::forget_expired(tx)
        });
        if let Err(cause) = cleared.await {
            tracing::warn!(%cause, "expired rows were not cleared");
        }
    }
}

/// An edit thins its own document's History. This is for documents that are no longer edited.
async fn thin_daily(app: &App) {
    let clock = &app.store.clock;
    let mut pause = SignedDuration::from_hours(1);
    loop {
        clock.until(Some(clock.now() + pause)).await;
        pause = SignedDuration::from_hours(24);
        let since = clock.now() - history::STILL_THINNING;
        let thinned = async {
            for id in app.store.read(move |db| documents::edited_since(db, since)).await? {
                app.store.write(move |tx| revisions::thin(tx, id)).await?;
            }
            Result::<()>::Ok(())
        };
        if let Err(cause) = thinned.await {
            tracing::warn!(%cause, "History was not thinned");
        }
    }
}

async fn finish_interrupted_work(app: &App) -> Result<()> {
    app.store.write(schema::mcp::stop_unanswered).await?;
    deadlines::renew_leases(app).await?;
    resume_turns_and_documents(app).await
}

/// Does no harm to those that are under way.
pub(crate) async fn resume_turns_and_documents(app: &App) -> Result<()> {
    for thread in app.store.read(turns::threads_to_resume).await? {
        app.wake(thread).await;
    }
    for id in app.store.read(log::unsettled).await? {
        if let Err(cause) = async { app.actors.documents.open(id).await?.settle().await }.await {
            tracing::warn!(%id, %cause, "a document's Markdown is behind its log");
        }
    }
    Ok(())
}
