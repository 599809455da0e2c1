//! A document actor owns one open document: its Y.Doc, the sockets joined to it, their presence,
//! and the updates that are not yet on disk.
//!
//! - [`sync`] is the hot path. It checks an update, applies it and relays it, and never waits.
//! - [`content`] is the Y.Doc, which is loaded only while it is being edited.
//! - [`saving`] commits those updates in groups, and only then acknowledges them.
//! - [`scribe`] reads and writes the Markdown, off this thread, on a second copy of the document
//!   that is fed from the log. So versions name only committed text, and a server edit reaches
//!   this copy and its sockets only after its commit. [`jobs`] is its queue.
//!
//! The actor stops when nobody is joined and all is saved.

mod content;
mod handle;
mod jobs;
mod owed;
mod presence;
mod room;
mod saving;
mod scribe;
mod sync;
mod transfer;

use std::time::{Duration, Instant};

use actix::{Actor, Addr, AsyncContext, Context};
use domain::{Refusal, Result, id::DocumentId};
pub use handle::Seat;
use markdoc::Rejected;
pub use room::{Guest, Voice};
use schema::documents;
pub use scribe::{ToolWrite, Write, check_size, unwritable};
pub use transfer::unimportable;

use crate::runtime::{Env, Resident};

const HOUSEKEEPING: Duration = Duration::from_secs(10);

pub struct DocumentActor {
    id: DocumentId,
    env: Env,
    content: content::Content,
    trashed: bool,
    room: room::Room,
    presence: presence::Roster,
    parked: sync::Parked,
    unsaved: saving::Unsaved,
    jobs: jobs::Jobs,
}

impl Actor for DocumentActor {
    type Context = Context<Self>;

    fn started(&mut self, ctx: &mut Context<Self>) {
        ctx.run_interval(HOUSEKEEPING, |document, _| {
            document.presence.expire(Instant::now());
            // Even no news is sent, because the stock providers hang up after 30 silent seconds.
            document.send_presence();
            document.jobs.release_idle_scribe();
            document.content.shed();
        });
    }
}

impl Resident for DocumentActor {
    type Id = DocumentId;

    async fn load(id: DocumentId, env: Env, _: Addr<Self>) -> Result<Self> {
        let entry = env.store.read(move |db| documents::get_any(db, id)).await?;
        Ok(Self {
            id,
            env,
            content: Default::default(),
            trashed: entry.deleted_at.is_some(),
            room: Default::default(),
            presence: Default::default(),
            parked: Default::default(),
            unsaved: Default::default(),
            jobs: Default::default(),
        })
    }

    fn lease(id: DocumentId) -> Option<String> {
        Some(format!("document:{id}"))
    }

    fn is_idle(&self) -> bool {
        self.room.is_empty() && self.unsaved.is_empty() && self.jobs.is_idle()
    }
}

/// For bytes of our own that yrs would not take back.
fn damaged(cause: Rejected) -> Refusal {
    tracing::error!(%cause, "a stored update cannot be applied");
    Refusal::Unavailable
}
