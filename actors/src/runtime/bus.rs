//! Carries committed events from the writer's thread to the actors that listen to their topics.

use std::{collections::HashMap, sync::Arc};

use actix::{Message, Recipient};
use domain::event::{Stored, Topic};
use parking_lot::Mutex;

#[derive(Message)]
#[rtype("()")]
pub struct Published(pub Arc<Stored>);

#[derive(Clone, Default)]
pub struct Bus {
    listeners: Arc<Mutex<HashMap<Topic, Vec<Recipient<Published>>>>>,
}

/// Listens until it is dropped.
pub struct Listening {
    bus: Bus,
    topic: Topic,
    listener: Recipient<Published>,
}

impl Bus {
    pub fn publish(&self, event: Stored) {
        if let Some(listeners) = self.listeners.lock().get(&event.topic) {
            let event = Arc::new(event);
            listeners.iter().for_each(|listener| listener.do_send(Published(event.clone())));
        }
    }

    /// An actor that listens first and reads storage second misses nothing.
    pub(crate) fn listen(&self, topic: Topic, listener: Recipient<Published>) -> Listening {
        self.listeners.lock().entry(topic).or_default().push(listener.clone());
        Listening { bus: self.clone(), topic, listener }
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let mut topics = self.bus.listeners.lock();
        let listeners = topics.entry(self.topic).or_default();
        listeners.retain(|listener| *listener != self.listener);
        if listeners.is_empty() {
            topics.remove(&self.topic);
        }
    }
}
