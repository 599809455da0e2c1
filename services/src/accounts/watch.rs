//! How revocation reaches open sockets: each watches its member, and asks again when told to.

use std::collections::HashMap;

use domain::{Result, Timestamp, access::Caller, id::UserId};
use parking_lot::Mutex;
use tokio::{sync::watch, time::Instant};

use super::authenticate;
use crate::App;

#[derive(Default)]
pub(crate) struct Watchers(Mutex<HashMap<UserId, watch::Sender<()>>>);

impl Watchers {
    /// Call this after committing any change to the member's roles or credentials.
    pub fn access_changed(&self, user: UserId) {
        if let Some(sockets) = self.0.lock().get(&user) {
            sockets.send_replace(());
        }
    }
}

/// A socket's credential. No change can fall between [`Watch::caller`] and [`Watch::changed`].
pub struct Watch {
    app: App,
    secret: String,
    expires: Option<Instant>,
    changes: watch::Receiver<()>,
}

impl Watch {
    pub async fn open(app: &App, secret: String) -> Result<Self> {
        let (now, presented) = (Timestamp::now(), secret.clone());
        let credential =
            app.store.read(move |db| schema::tokens::find(db, &presented, now)).await?;
        let left = credential.expires_at.map(|end| end.duration_since(now).unsigned_abs());
        let changes = app.watchers.0.lock().entry(credential.user).or_default().subscribe();
        Ok(Self {
            app: app.clone(),
            secret,
            expires: left.map(|left| Instant::now() + left),
            changes,
        })
    }

    /// The member, with their access as it is now.
    pub async fn caller(&self) -> Result<Caller> {
        authenticate(&self.app, &self.secret).await
    }

    /// Resolves when what the member may do has perhaps changed.
    pub async fn changed(&mut self) {
        let change = self.changes.changed();
        match self.expires {
            Some(end) => drop(tokio::time::timeout_at(end, change).await),
            None => drop(change.await),
        }
    }
}
