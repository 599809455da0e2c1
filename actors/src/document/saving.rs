//! Gets clients' updates to disk: one log row per commit, and one save in flight.
//!
//! Everything here is a rule on two counters. An acknowledgement, or a job of the scribe's, names
//! the value of `applied` that it needs, and goes ahead once `saved` has reached it.

use std::{
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use actix::{ActorFutureExt, AsyncContext, Context, WrapFuture};
use bytes::Bytes;
use domain::{Result, id::UserId};
use markdoc::wire::Dialect;
use schema::log::Update;
use serde_json::json;

use super::{
    DocumentActor,
    room::{NOTICE_KEY, Peer},
};

/// Every document saves on the same beat, so that all of them share a commit and its fsync.
const BEAT: Duration = Duration::from_millis(25);
const RETRY: Duration = Duration::from_millis(500);
/// Past this many unsaved bytes, clients are told to come back later. They keep their edits.
const LARGEST_BACKLOG: usize = 8 * 1024 * 1024;

#[derive(Default)]
pub(super) struct Unsaved {
    waiting: Vec<Update>,
    in_flight: Option<Arc<[Update]>>,
    backlog: usize,
    pub applied: u64,
    pub saved: u64,
    timer_set: bool,
    failing: bool,
}

impl Unsaved {
    pub fn is_empty(&self) -> bool {
        self.saved == self.applied
    }

    pub fn is_failing(&self) -> bool {
        self.failing
    }

    pub fn updates(&self) -> Vec<Bytes> {
        let in_flight = self.in_flight.iter().flat_map(|batch| batch.iter());
        in_flight.chain(&self.waiting).map(|update| update.bytes.clone()).collect()
    }

    pub fn is_full(&self) -> bool {
        self.backlog > LARGEST_BACKLOG
    }

    /// Even an update that changed nothing waits: what it repeats may not be saved yet.
    pub fn acknowledge_when_saved(&self, peer: &mut Peer) {
        if peer.guest.voice.dialect == Dialect::Hocuspocus {
            peer.unacknowledged.add(self.applied);
            peer.acknowledge(self.saved);
        }
    }
}

fn until_next_beat() -> Duration {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    BEAT - Duration::from_nanos_u128(FIRST.elapsed().as_nanos() % BEAT.as_nanos())
}

fn cost(update: &Update) -> usize {
    size_of::<Update>() + update.bytes.len() + update.lost_text.as_deref().map_or(0, str::len)
}

impl DocumentActor {
    pub(super) fn save_soon(&mut self, update: Update, ctx: &mut Context<Self>) {
        self.unsaved.applied += 1;
        self.unsaved.backlog += cost(&update);
        self.unsaved.waiting.push(update);
        self.save_after(until_next_beat, ctx);
    }

    fn save_after(&mut self, delay: fn() -> Duration, ctx: &mut Context<Self>) {
        if !std::mem::replace(&mut self.unsaved.timer_set, true) {
            ctx.run_later(delay(), |document, ctx| {
                document.unsaved.timer_set = false;
                document.save_now(ctx);
            });
        }
    }

    pub(super) fn save_now(&mut self, ctx: &mut Context<Self>) {
        if self.unsaved.in_flight.is_some() || self.unsaved.waiting.is_empty() {
            return;
        }
        let batch: Arc<[Update]> = std::mem::take(&mut self.unsaved.waiting).into();
        self.unsaved.in_flight = Some(batch.clone());
        let saved = self.env.store.save_typing(self.id, batch);
        ctx.spawn(
            saved.into_actor(self).map(|outcome, document, ctx| document.saved(outcome, ctx)),
        );
    }

    fn saved(&mut self, outcome: Result<()>, ctx: &mut Context<Self>) {
        let batch = self.unsaved.in_flight.take().unwrap_or_default();
        if std::mem::replace(&mut self.unsaved.failing, outcome.is_err()) != outcome.is_err() {
            let notice = json!({ NOTICE_KEY: "storage", "ok": outcome.is_ok() });
            self.room.peers.values().for_each(|peer| peer.notify(&notice));
        }
        if outcome.is_err() {
            self.unsaved.waiting.splice(..0, batch.iter().cloned());
            self.jobs.refuse_waiting();
            return self.save_after(|| RETRY, ctx);
        }
        self.unsaved.saved += batch.len() as u64;
        self.unsaved.backlog -= batch.iter().map(cost).sum::<usize>();
        self.room.peers.values_mut().for_each(|peer| peer.acknowledge(self.unsaved.saved));
        if !self.unsaved.timer_set {
            self.save_now(ctx);
        }
        self.next_job(ctx);
    }
}

/// A client's update, as the content took it. Unless it was trimmed, the scribe finds its lost text.
pub(super) fn to_log(
    author: UserId,
    sent: Bytes,
    trimmed: Option<Vec<u8>>,
    lost_text: Option<String>,
) -> Update {
    let Some(trimmed) = trimmed else { return Update::new(Some(author), sent) };
    Update { lost_text: lost_text.map(Into::into), ..Update::new(Some(author), trimmed) }
}
