//! How revocation reaches open sockets: each watches its member, and asks again when told to.

use domain::{Result, Timestamp, access::Caller};
use tokio::sync::watch;

use super::authenticate;
use crate::App;

/// A socket's credential. No change can fall between [`Watch::caller`] and [`Watch::changed`].
pub struct Watch {
    app: App,
    secret: String,
    expires: Option<Timestamp>,
    changes: watch::Receiver<()>,
}

impl Watch {
    pub async fn open(app: &App, secret: String) -> Result<Self> {
        let (now, presented) = (app.store.clock.now(), secret.clone());
        let credential =
            app.store.read(move |db| schema::tokens::find(db, &presented, now)).await?;
        let changes = app.watchers.subscribe(credential.user);
        Ok(Self { app: app.clone(), secret, expires: credential.expires_at, changes })
    }

    /// The member, with their access as it is now. A run's token is refused.
    pub async fn caller(&self) -> Result<Caller> {
        let caller = self.caller_or_run().await?;
        caller.in_person().map(|()| caller)
    }

    pub async fn caller_or_run(&self) -> Result<Caller> {
        authenticate(&self.app, &self.secret).await
    }

    /// Resolves when what the member may do has perhaps changed.
    pub async fn changed(&mut self) {
        tokio::select! {
            _ = self.changes.changed() => {}
            () = self.app.store.clock.until(self.expires) => {}
        }
    }
}
