//! The scribe's queue: one job at a time, on a blocking thread, each after the updates that
//! arrived before it are on disk. Typing goes on meanwhile.

use std::{collections::VecDeque, time::Duration};

use actix::{
    ActorContext, ActorFutureExt, AsyncContext, Context, ResponseFuture, SpawnHandle, WrapFuture,
};
use domain::{Refusal, Result, Timestamp};
use serde_json::json;
use tokio::sync::{Semaphore, SemaphorePermit, oneshot};

use super::{
    DocumentActor,
    room::NOTICE_KEY,
    scribe::{Effect, Scribe, Tidy},
};
use crate::runtime::Close;

/// Tidying waits for a pause this long in the changes, but for no more than `LONGEST_WAIT` of them.
const PAUSE: Duration = Duration::from_secs(2);
const LONGEST_WAIT: u32 = 8;

/// Documents that fall quiet together take turns, or each would get a thread and a Y.Doc at once.
static TURNS: Semaphore = Semaphore::const_new(8);

type Answer = Box<dyn FnOnce() + Send>;
type Work = Box<dyn FnOnce(Result<&mut Scribe>) -> Answer + Send>;

#[derive(Default)]
pub(super) struct Jobs {
    /// Each with the number of updates that must be saved first.
    waiting: VecDeque<(u64, Work)>,
    running: bool,
    /// Loaded by the first job that needs it.
    scribe: Option<Box<Scribe>>,
    used_lately: bool,
    tidy_timer: Option<SpawnHandle>,
    changed_since_timer: bool,
    changed_since_last_leave: bool,
}

impl Jobs {
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && !self.running && self.tidy_timer.is_none()
    }

    pub fn release_idle_scribe(&mut self) {
        if !std::mem::take(&mut self.used_lately) && self.is_idle() {
            self.scribe = None;
        }
    }

    pub fn refuse_waiting(&mut self) {
        self.waiting.drain(..).for_each(|(_, work)| work(Err(Refusal::Unavailable))());
    }
}

impl DocumentActor {
    pub(super) fn enqueue<T: Send + 'static>(
        &mut self,
        ctx: &mut Context<Self>,
        job: impl FnOnce(&mut Scribe) -> Result<T> + Send + 'static,
    ) -> ResponseFuture<Result<T>> {
        let (reply, answer) = oneshot::channel();
        let work: Work = Box::new(|scribe| {
            let result = scribe.and_then(|scribe| scribe.catch_up().and_then(|()| job(scribe)));
            Box::new(|| drop(reply.send(result)))
        });
        self.jobs.waiting.push_back((self.unsaved.applied, work));
        self.next_job(ctx);
        Box::pin(async { answer.await.unwrap_or(Err(Refusal::Unavailable)) })
    }

    pub(super) fn next_job(&mut self, ctx: &mut Context<Self>) {
        if self.jobs.running || self.jobs.waiting.is_empty() {
            return;
        }
        let saved = self.unsaved.saved;
        let Some((_, work)) = self.jobs.waiting.pop_front_if(|(needs, _)| *needs <= saved) else {
            return self.save_now(ctx);
        };
        (self.jobs.running, self.jobs.used_lately) = (true, true);
        let (id, env, scribe) = (self.id, self.env.clone(), self.jobs.scribe.take());
        let ran = tokio::task::spawn_blocking(move || {
            let mut scribe = scribe.map_or_else(|| Scribe::load(id, env).map(Box::new), Ok);
            let answer = work(scribe.as_deref_mut().map_err(|refusal| refusal.clone()));
            (scribe.ok(), answer)
        });
        ctx.spawn(ran.into_actor(self).map(|ran, document, ctx| {
            document.jobs.running = false;
            match ran {
                Ok((scribe, answer)) => {
                    document.finish_job(scribe, ctx);
                    answer();
                }
                // It may have committed an edit before it panicked, and this copy would lack that.
                Err(_) if document.unsaved.is_empty() => return ctx.terminate(),
                Err(_) => {
                    document.content = Default::default();
                    document.room.close_all(&Close::reconnect("The document was reloaded."));
                }
            }
            document.next_job(ctx);
        }));
    }

    fn finish_job(&mut self, scribe: Option<Box<Scribe>>, ctx: &mut Context<Self>) {
        let Some(mut scribe) = scribe else { return };
        for effect in scribe.take_effects() {
            match effect {
                Effect::Edited(update) => self.adopt(&update),
                Effect::Revised => self.tidy_soon(false, ctx),
                Effect::AgentCursor(author, cursor) => {
                    self.presence.show_agent(&author, &cursor, Timestamp::now());
                    self.show_presence(ctx);
                }
                Effect::Recovered(typist, text) => {
                    let notice = json!({ NOTICE_KEY: "recovered", "text": text });
                    let tabs = self.room.peers.values().filter(|peer| peer.guest.user == typist);
                    tabs.for_each(|peer| peer.notify(&notice));
                }
            }
        }
        self.jobs.scribe = Some(scribe).filter(|scribe| scribe.is_worth_keeping());
    }

    /// Notes a change, after which the Markdown, History and search need bringing up to date.
    pub(super) fn tidy_soon(&mut self, urgent: bool, ctx: &mut Context<Self>) {
        self.jobs.changed_since_last_leave = true;
        if urgent {
            self.tidy(Tidy::InUse, None, ctx);
        } else if self.jobs.tidy_timer.is_some() {
            self.jobs.changed_since_timer = true;
        } else {
            self.await_pause(LONGEST_WAIT, ctx);
        }
    }

    pub(super) fn tidy_after_last_leave(&mut self, ctx: &mut Context<Self>) {
        if std::mem::take(&mut self.jobs.changed_since_last_leave) {
            self.tidy(Tidy::Closing, None, ctx);
        }
    }

    fn await_pause(&mut self, patience: u32, ctx: &mut Context<Self>) {
        self.jobs.changed_since_timer = false;
        self.jobs.tidy_timer = Some(ctx.run_later(PAUSE, move |document, ctx| {
            document.jobs.tidy_timer = None;
            if document.jobs.changed_since_timer && patience > 1 {
                document.await_pause(patience - 1, ctx);
            } else {
                document.await_turn(ctx);
            }
        }));
    }

    fn await_turn(&mut self, ctx: &mut Context<Self>) {
        let turn = TURNS.acquire().into_actor(self).map(|turn, document, ctx| {
            document.jobs.tidy_timer = None;
            document.tidy(Tidy::InUse, turn.ok(), ctx);
        });
        self.jobs.tidy_timer = Some(ctx.spawn(turn));
    }

    fn tidy(&mut self, how: Tidy, turn: Option<SemaphorePermit<'static>>, ctx: &mut Context<Self>) {
        if let Some(timer) = self.jobs.tidy_timer.take() {
            ctx.cancel_future(timer);
        }
        let tidied = self.enqueue(ctx, move |scribe| scribe.tidy(how)).into_actor(self);
        ctx.spawn(tidied.map(|tidied, document, ctx| {
            drop(turn);
            if tidied == Err(Refusal::Unavailable) {
                document.tidy_soon(false, ctx);
            }
        }));
    }
}
