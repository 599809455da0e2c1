//! A thread actor owns one live thread: its latest messages, its binding, the one permit to run
//! its turns, and the reply in flight.
//!
//! Stored events and reply deltas pass through the same mailbox and the same reducer, so a tab
//! that joins or resumes at any token shows the same text as the others. It stops when no turn is
//! running and nobody is subscribed.

#[cfg(feature = "cluster")]
mod echo;
pub mod pace;
mod permit;
mod posting;

use actix::{Actor, Addr, AtomicResponse, Context, Handler, Message};
use domain::{
    Result,
    access::Permission,
    event::{Cursor, Event, Snapshot, Stored, Topic},
    id::ThreadId,
    thread::{SNAPSHOT_MESSAGES, ThreadSnapshot},
};
pub use permit::Permit;
pub use posting::{Post, ask, post};
use schema::{Store, events, messages, threads, turns};

use crate::runtime::{
    Env, Listening, Published, Reader, Resident, Subscribe, Subscribers, then_apply,
};

pub struct ThreadActor {
    store: Store,
    view: ThreadSnapshot,
    /// The last stored event that `view` reflects.
    head: i64,
    subscribers: Subscribers,
    driver: permit::Driver,
    _listening: Listening,
    #[cfg(feature = "cluster")]
    elsewhere: echo::Elsewhere,
}

impl Actor for ThreadActor {
    type Context = Context<Self>;

    #[cfg(feature = "cluster")]
    fn started(&mut self, _: &mut Context<Self>) {
        self.ask_for_the_reply();
    }
}

impl Resident for ThreadActor {
    type Id = ThreadId;

    async fn load(id: ThreadId, env: Env, address: Addr<Self>) -> Result<Self> {
        let Env { store, bus, .. } = env;
        let topic = Topic::Thread(id);
        let _listening = bus.listen(topic, address.recipient());
        let read = store.read(move |db| {
            let (messages, has_earlier) = messages::latest(db, id, SNAPSHOT_MESSAGES)?;
            let (thread, turn) = (threads::get(db, id)?, turns::latest_begun(db, id)?);
            Ok((ThreadSnapshot { thread, messages, has_earlier, turn }, events::head(db, topic)?))
        });
        let (view, head) = read.await?;
        let (subscribers, driver) = (Subscribers::new(topic), permit::Driver::default());
        Ok(Self {
            store,
            view,
            head,
            subscribers,
            driver,
            _listening,
            #[cfg(feature = "cluster")]
            elsewhere: echo::Elsewhere::new(env.cluster),
        })
    }
}

impl ThreadActor {
    fn cursor(&self) -> Cursor {
        Cursor { number: self.head, reply: self.view.reply().len() }
    }

    fn snapshot(&self, reader: &Reader) -> Vec<(Cursor, Event)> {
        let mut view = Box::new(self.view.clone());
        view.thread.can_post = reader.permission == Permission::Write;
        vec![(self.cursor(), Event::Snapshot(Snapshot::Thread(view)))]
    }

    /// The missed events, then the part of the reply in flight that the subscriber lacks.
    fn replay(&self, mut cursor: Cursor, missed: Vec<Stored>) -> Option<Vec<(Cursor, Event)>> {
        let mut opening = vec![(cursor, Event::Resumed {})];
        for Stored { number, event, .. } in missed {
            cursor = Cursor { number, reply: if event.clears_reply() { 0 } else { cursor.reply } };
            opening.push((cursor, event));
        }
        let rest = self.view.reply().get(cursor.reply..)?;
        if !rest.is_empty() {
            opening.push((self.cursor(), Event::TurnDelta { text: rest.into() }));
        }
        Some(opening)
    }
}

impl Handler<Subscribe> for ThreadActor {
    type Result = AtomicResponse<Self, <Subscribe as Message>::Result>;

    fn handle(&mut self, Subscribe(reader): Subscribe, _: &mut Context<Self>) -> Self::Result {
        let (store, head, cursor) = (self.store.clone(), self.head, reader.cursor);
        let topic = Topic::Thread(self.view.thread.id);
        let missed = async move {
            let Some(cursor) = cursor else { return Ok(None) };
            store.read(move |db| events::between(db, topic, cursor.number, head)).await
        };
        then_apply(missed, move |thread: &mut Self, missed| {
            let replay = cursor.zip(missed).and_then(|(from, missed)| thread.replay(from, missed));
            let opening = replay.unwrap_or_else(|| thread.snapshot(&reader));
            thread.subscribers.add(reader, opening, head)
        })
    }
}

impl Handler<Published> for ThreadActor {
    type Result = ();

    fn handle(&mut self, Published(stored): Published, _: &mut Context<Self>) {
        if stored.number <= self.head {
            return;
        }
        self.head = stored.number;
        self.view.apply(&stored.event);
        self.subscribers.publish(&stored, self.cursor());
        if matches!(stored.event, Event::TurnEnded(_)) {
            self.driver.interrupt();
        }
        #[cfg(feature = "cluster")]
        self.ask_if_now_level();
    }
}
