//! A document actor owns one open document: its Y.Doc, the sockets joined to it, their presence,
//! and the updates that are not yet on disk.
//!
//! - [`sync`] is the hot path. It checks an update, applies it and relays it, and never waits.
//! - [`saving`] commits those updates in groups, and only then acknowledges them.
//! - [`scribe`] reads and writes the Markdown, off this thread, on a second copy of the document
//!   that is fed from the log. So versions name only committed text, and a server edit reaches
//!   this copy and its sockets only after its commit. [`jobs`] is its queue.
//!
//! The actor stops when nobody is joined and all is saved.

mod handle;
mod jobs;
mod presence;
mod room;
mod saving;
mod scribe;
mod sync;
mod transfer;

use std::time::{Duration, Instant};

use actix::{Actor, Addr, AsyncContext, Context};
use bytes::Bytes;
use domain::{Refusal, Result, id::DocumentId};
pub use handle::Seat;
use markdoc::{Rejected, Replica};
pub use room::{Guest, Voice};
use schema::{Store, documents, log};
pub use scribe::{ToolWrite, Write, check_size};
pub use transfer::unimportable;

use crate::runtime::{Env, Resident};

const HOUSEKEEPING: Duration = Duration::from_secs(10);

pub struct DocumentActor {
    id: DocumentId,
    env: Env,
    replica: Replica,
    /// At least the size of the encoded state.
    size: usize,
    /// The encoded state, kept for the next joiner until something changes.
    whole: Option<Bytes>,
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
            let gone = document.presence.expire(Instant::now());
            document.room.keep_alive(&gone);
            document.jobs.release_idle_scribe();
            document.whole = None;
        });
    }
}

impl Resident for DocumentActor {
    type Id = DocumentId;

    async fn load(id: DocumentId, env: Env, _: Addr<Self>) -> Result<Self> {
        let Loaded { replica, size, trashed } = Loaded::read(env.store.clone(), id).await?;
        Ok(Self {
            id,
            env,
            replica,
            size,
            whole: None,
            trashed,
            room: Default::default(),
            presence: Default::default(),
            parked: Default::default(),
            unsaved: Default::default(),
            jobs: Default::default(),
        })
    }

    fn is_idle(&self) -> bool {
        self.room.is_empty() && self.unsaved.is_empty() && self.jobs.is_idle()
    }
}

struct Loaded {
    replica: Replica,
    size: usize,
    trashed: bool,
}

impl Loaded {
    async fn read(store: Store, id: DocumentId) -> Result<Self> {
        store
            .read(move |db| {
                let trashed = documents::get_any(db, id)?.deleted_at.is_some();
                let snapshot = Bytes::from(log::snapshot(db, id)?);
                let logged = log::after(db, id, 0)?.into_iter().flat_map(|row| row.updates);
                let (mut replica, mut size) = (Replica::new(), 0);
                for update in [snapshot].into_iter().chain(logged.map(|update| update.bytes)) {
                    replica.restore(&update).map_err(damaged)?;
                    size += update.len();
                }
                Ok(Self { replica, size, trashed })
            })
            .await
    }
}

/// For bytes of our own that yrs would not take back.
fn damaged(cause: Rejected) -> Refusal {
    tracing::error!(%cause, "a stored update cannot be applied");
    Refusal::Unavailable
}
