//! What a commit has to tell. Every server hears all of it, in the order of the commits.

use std::sync::Arc;

use domain::{
    Timestamp,
    event::Stored,
    id::{DocumentId, UserId},
};
use serde::{Deserialize, Serialize};

use crate::{Chore, Tx};

#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "nearly all news is an event")]
pub enum News {
    Event(Stored),
    Alarm(Chore, Timestamp),
    /// What this member may do has perhaps changed, or with `None` what anyone may.
    Access(Option<UserId>),
    Relocated(Relocation),
}

/// A document has gone into or out of the trash, or to a path with other rules.
#[derive(Serialize, Deserialize)]
pub struct Relocation {
    pub id: DocumentId,
    pub trashed: bool,
    pub type_changed: bool,
}

pub(crate) type Publish = Arc<dyn Fn(News) + Send + Sync>;

impl Tx<'_> {
    /// Has the member's open sockets ask again what they may do.
    pub fn access_changed(&mut self, member: UserId) {
        self.news.push(News::Access(Some(member)));
    }

    /// For when something that sockets may follow gets another audience.
    pub fn everyones_access_changed(&mut self) {
        self.news.push(News::Access(None));
    }
}

impl Tx<'_> {
    pub(crate) fn set_alarm(&mut self, chore: Chore, time: Timestamp) {
        self.news.push(News::Alarm(chore, time));
    }
}
