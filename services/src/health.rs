//! Whether storage is keeping up, and what the server does as it stops.

use std::time::Duration;

use domain::{Refusal, Result};
use futures_util::future::join_all;
use schema::settings;
use tokio::time::timeout;

use crate::App;

/// Longer than a document waits to try a failed save again. On a disk that is nearly full, the
/// probe can fit where a save does not.
const SETTLING: Duration = Duration::from_secs(1);

impl App {
    /// Succeeds if a write reaches the disk now, and none has just failed to.
    pub async fn check_ready(&self) -> Result<()> {
        self.check_not_stalled()?;
        self.store.catch_up().await?;
        if self.store.meter.failed_within(SETTLING) {
            return Err(Refusal::Unavailable);
        }
        // A commit that changes nothing would not touch the disk.
        let value = rand::random::<u64>().to_string();
        let probe = self.store.write(move |tx| settings::set(tx, settings::PROBE, &value));
        timeout(self.patience(), probe).await.unwrap_or(Err(Refusal::Unavailable))
    }

    /// Refuses while a commit hangs, so that requests do not pile up behind it.
    pub fn check_not_stalled(&self) -> Result<()> {
        let is_stalled = self.store.meter.stalled_for() >= self.patience();
        if is_stalled { Err(Refusal::Unavailable) } else { Ok(()) }
    }

    /// Disconnects every editor, and saves what they sent. A node then hands over all that it has.
    pub async fn drain(&self) -> Result<()> {
        #[cfg(feature = "cluster")]
        if let Some(cluster) = &self.cluster {
            cluster.begin_leaving();
            let drained = self.drain_documents().await;
            // If this fails, its leases run out by themselves.
            let _ = timeout(self.patience(), cluster.leave()).await;
            return drained;
        }
        self.drain_documents().await
    }

    /// The last thing that a server does, so that a copy of the database's file lacks nothing.
    pub async fn close(&self) {
        let _ = timeout(self.patience(), self.store.fold_log()).await;
    }

    async fn drain_documents(&self) -> Result<()> {
        let documents = &self.actors.documents;
        let drained = join_all(documents.live_ids().into_iter().map(|id| async move {
            let Some(document) = documents.if_live(id).await else { return Ok(()) };
            let drained = timeout(self.patience(), document.drain()).await;
            let drained = drained.unwrap_or(Err(Refusal::Unavailable));
            drained.inspect_err(|_| tracing::error!(%id, "unconfirmed edits were not saved"))
        }));
        drained.await.into_iter().collect()
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(self.limits.commit_seconds as u64)
    }
}
