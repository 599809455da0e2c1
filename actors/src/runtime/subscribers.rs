//! The `/live` subscribers of one topic. Each event is encoded once for all of them.

use std::{any::Any, sync::Arc};

use actix::{Handler, Message};
use bytes::Bytes;
use domain::{
    Result,
    access::Permission,
    event::{Cursor, Event, Stored, Topic},
    id::UserId,
};
use parking_lot::Mutex;
use serde::Serialize;

use super::{Close, Handle, Outbox, Resident};

/// Someone who has been allowed to subscribe.
pub struct Reader {
    pub user: UserId,
    pub permission: Permission,
    pub cursor: Option<Cursor>,
    pub outbox: Outbox,
}

#[derive(Message)]
#[rtype("Result<Tap>")]
pub struct Subscribe(pub Reader);

/// A subscriber's outbox, until they leave.
type Tap = Arc<Mutex<Option<Outbox>>>;

/// Once this is dropped, nothing more of the topic is pushed.
pub struct Subscription {
    tap: Tap,
    _actor: Box<dyn Any>,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.tap.lock().take();
    }
}

impl<A: Resident + Handler<Subscribe>> Handle<A> {
    pub async fn subscribe(self, reader: Reader) -> Result<Subscription> {
        let tap = self.caught_up().await?.ask(Subscribe(reader)).await?;
        Ok(Subscription { tap, _actor: Box::new(self) })
    }
}

/// One element of a `/live` frame.
pub fn frame(topic: &str, cursor: Option<Cursor>, event: &Event) -> Bytes {
    #[derive(Serialize)]
    struct Envelope<'a> {
        topic: &'a str,
        cursor: Option<String>,
        #[serde(flatten)]
        event: &'a Event,
    }
    let envelope = Envelope { topic, cursor: cursor.map(|it| it.to_string()), event };
    // Events hold only strings, numbers and JSON, none of which can fail to serialise.
    serde_json::to_vec(&envelope).unwrap_or_default().into()
}

struct Subscriber {
    user: UserId,
    tap: Tap,
    /// Its opening covered the stored events up to here.
    opened_at: i64,
}

pub struct Subscribers {
    topic: String,
    all: Vec<Subscriber>,
}

impl Subscribers {
    pub fn new(topic: Topic) -> Self {
        Self { topic: topic.spelling(), all: Vec::new() }
    }

    /// Sends `opening`, which brings the reader up to the event `opened_at`, and then what follows.
    pub fn add(&mut self, reader: Reader, opening: Vec<(Cursor, Event)>, opened_at: i64) -> Tap {
        let frames = opening.iter().map(|(cursor, event)| frame(&self.topic, Some(*cursor), event));
        reader.outbox.push_opening(frames.collect::<Vec<_>>().join(&b","[..]).into());
        let tap = Arc::new(Mutex::new(Some(reader.outbox)));
        self.all.retain(|subscriber| Arc::strong_count(&subscriber.tap) > 1);
        self.all.push(Subscriber { user: reader.user, tap: tap.clone(), opened_at });
        tap
    }

    pub fn publish(&self, stored: &Stored, cursor: Cursor) {
        let due = |it: &Subscriber| stored.number > it.opened_at && stored.is_for(it.user);
        self.send(cursor, &stored.event, due);
    }

    /// Sends an event that is not stored.
    pub fn announce(&self, cursor: Cursor, event: &Event) {
        self.send(cursor, event, |_| true);
    }

    /// Disconnects everyone, when going on would leave a gap. They come back with their cursors.
    pub fn disconnect(&mut self) {
        for outbox in self.all.drain(..).filter_map(|subscriber| subscriber.tap.lock().take()) {
            outbox.close(Close::reconnect("The topic was interrupted."));
        }
    }

    fn send(&self, cursor: Cursor, event: &Event, due: impl Fn(&Subscriber) -> bool) {
        let mut encoded = None;
        for subscriber in self.all.iter().filter(|it| due(it)) {
            if let Some(outbox) = &*subscriber.tap.lock() {
                let frame = encoded.get_or_insert_with(|| frame(&self.topic, Some(cursor), event));
                outbox.push(frame.clone());
            }
        }
    }
}

impl Drop for Subscribers {
    fn drop(&mut self) {
        self.disconnect();
    }
}
