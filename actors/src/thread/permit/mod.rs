//! The right to run a thread's turns, which one task holds at a time. Among several nodes it
//! comes with the thread's lease.

#[cfg(feature = "cluster")]
mod leased;

use std::sync::{Arc, Weak};

use actix::{Context, Handler, Message};
use domain::{
    Refusal, Result,
    event::Event,
    id::TurnId,
    turn::{Turn, TurnState},
};
use tokio::sync::oneshot;

use super::ThreadActor;
use crate::runtime::Handle;

pub struct Permit {
    thread: Handle<ThreadActor>,
    _held: Arc<()>,
    #[cfg(feature = "cluster")]
    turf: Option<leased::Turf>,
}

/// The actor's side of the permit.
#[derive(Default)]
pub(super) struct Driver {
    holder: Weak<()>,
    /// Someone asked for the permit while it was held, so there may be work that the holder missed.
    wanted: bool,
    /// Dropped when the running turn ends.
    running: Option<oneshot::Sender<()>>,
}

impl Driver {
    pub(super) fn is_held(&self) -> bool {
        self.holder.strong_count() > 0
    }

    pub(super) fn interrupt(&mut self) {
        self.running = None;
    }
}

impl Handle<ThreadActor> {
    /// The permit, or `None` if it is held. Its holder then looks for work once more.
    pub async fn claim(self) -> Result<Option<Permit>> {
        let Some(_held) = self.ask(Claim).await? else { return Ok(None) };
        #[cfg(feature = "cluster")]
        return leased::permit(self, _held).await;
        #[cfg(not(feature = "cluster"))]
        Ok(Some(Permit { thread: self, _held }))
    }
}

impl Permit {
    /// Gives the permit up, unless there may be new work: then it comes back.
    pub async fn release(self) -> Option<Self> {
        #[cfg(feature = "cluster")]
        if self.turf.is_some() {
            return self.release_with_lease().await;
        }
        self.is_wanted_here().await.then_some(self)
    }

    /// If it is not, the actor no longer counts it as held.
    async fn is_wanted_here(&self) -> bool {
        self.thread.ask(Release).await.is_ok_and(|wanted| wanted)
    }

    /// Resolves when someone else ends `turn`, which has begun.
    pub async fn interrupted(&self, turn: TurnId) {
        if let Ok(running) = self.thread.ask(Watch(turn)).await {
            let _ = running.await;
        }
    }

    /// Streams more of the reply to every tab.
    pub fn say(&self, turn: TurnId, text: &str) {
        self.thread.address.do_send(Delta(turn, text.into()));
    }
}

impl ThreadActor {
    fn is_running(&self, id: TurnId) -> bool {
        self.view.turn.as_ref().is_some_and(|it| it.id == id && it.state == TurnState::Running)
    }
}

#[derive(Message)]
#[rtype("Result<Option<Arc<()>>>")]
struct Claim;

impl Handler<Claim> for ThreadActor {
    type Result = Result<Option<Arc<()>>>;

    fn handle(&mut self, _: Claim, _: &mut Context<Self>) -> Self::Result {
        self.driver.wanted = self.driver.is_held();
        if self.driver.wanted {
            return Ok(None);
        }
        let held = Arc::new(());
        self.driver.holder = Arc::downgrade(&held);
        Ok(Some(held))
    }
}

#[derive(Message)]
#[rtype("Result<bool>")]
struct Release;

impl Handler<Release> for ThreadActor {
    type Result = Result<bool>;

    fn handle(&mut self, _: Release, _: &mut Context<Self>) -> Self::Result {
        let wanted = std::mem::take(&mut self.driver.wanted);
        if !wanted {
            self.driver = Driver::default();
        }
        Ok(wanted)
    }
}

#[derive(Message)]
#[rtype("Result<oneshot::Receiver<()>>")]
struct Watch(TurnId);

impl Handler<Watch> for ThreadActor {
    type Result = Result<oneshot::Receiver<()>>;

    fn handle(&mut self, Watch(turn): Watch, _: &mut Context<Self>) -> Self::Result {
        // A turn that a gate has let go on is still shown as waiting, until it calls the model.
        let is_open = |it: &Turn| it.id == turn && TurnState::OPEN.contains(&it.state);
        if !self.view.turn.as_ref().is_some_and(is_open) {
            return Err(Refusal::TurnEnded);
        }
        let (running, ended) = oneshot::channel();
        self.driver.running = Some(running);
        Ok(ended)
    }
}

#[derive(Message)]
#[rtype("()")]
struct Delta(TurnId, String);

impl Handler<Delta> for ThreadActor {
    type Result = ();

    fn handle(&mut self, Delta(turn, text): Delta, _: &mut Context<Self>) {
        if self.is_running(turn) {
            #[cfg(feature = "cluster")]
            self.echo(self.view.reply().len(), &text);
            let delta = Event::TurnDelta { text };
            self.view.apply(&delta);
            self.subscribers.announce(self.cursor(), &delta);
        }
    }
}
