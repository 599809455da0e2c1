//! The open sockets of each member, for telling them that their access may have changed.

use std::collections::HashMap;

use domain::id::UserId;
use parking_lot::Mutex;
use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct Watchers(Mutex<HashMap<UserId, watch::Sender<()>>>);

impl Watchers {
    /// Has one member's sockets ask again, or with `None` everyone's.
    pub fn tell(&self, member: Option<UserId>) {
        let all = self.0.lock();
        match member {
            Some(member) => all.get(&member).into_iter().for_each(|it| it.send_replace(())),
            None => all.values().for_each(|sockets| sockets.send_replace(())),
        }
    }

    pub fn subscribe(&self, user: UserId) -> watch::Receiver<()> {
        self.0.lock().entry(user).or_default().subscribe()
    }
}
