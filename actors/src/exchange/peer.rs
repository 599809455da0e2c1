//! Another node, and all that relies on the link to it.

use std::collections::HashMap;

use bytes::Bytes;
use tokio::sync::oneshot;

use super::{
    letter::{Letter, Packed, Reply, Ticket},
    link::{Health, Link},
};
use crate::{
    document::Seat as LocalSeat,
    runtime::{Close, Outbox},
};

#[derive(Default)]
pub struct Peer {
    pub link: Link,
    /// Not yet encoded, so that the last one can still gain readers.
    letters: Vec<Letter>,
    /// Our requests that it has yet to answer.
    pub requests: HashMap<Ticket, oneshot::Sender<Packed<Reply>>>,
    /// Our sockets that are in its documents.
    pub visitors: Visitors,
    /// Its sockets that are in our documents, or with `None` its requests under way, which may be joins.
    pub guests: HashMap<Ticket, Option<LocalSeat>>,
}

#[derive(Default)]
pub struct Visitors(pub HashMap<Ticket, Outbox>);

/// They come back, to whichever node has their documents then, and sync again.
impl Drop for Visitors {
    fn drop(&mut self) {
        let close = Close::reconnect("The server that has this document cannot be reached.");
        self.0.values().for_each(|outbox| outbox.close(close.clone()));
    }
}

impl Peer {
    pub fn post(&mut self, letter: Letter) {
        if self.link.is_up() {
            self.letters.push(letter);
        }
    }

    /// A document pushes the same bytes to each of its sockets in turn, and they cross only once.
    pub fn post_frame(&mut self, seat: Ticket, frame: Bytes, is_opening: bool) {
        match self.letters.last_mut() {
            Some(Letter::Frame { seats, bytes, .. }) if std::ptr::eq(&bytes[..], &frame[..]) => {
                seats.push(seat);
            }
            _ => self.post(Letter::Frame { seats: vec![seat], bytes: frame, is_opening }),
        }
    }

    /// Puts what has been posted on the link.
    pub fn seal(&mut self) {
        let mut encoded = Vec::new();
        for letter in std::mem::take(&mut self.letters) {
            encoded.clear();
            match postcard::to_io(&letter, &mut encoded) {
                Ok(encoded) => self.link.post(encoded),
                Err(cause) => return self.give_up(cause),
            }
        }
    }

    pub fn next_letter(&mut self) -> Option<Letter> {
        postcard::from_bytes(&self.link.next_letter()?).map_err(|cause| self.give_up(cause)).ok()
    }

    pub fn note(&mut self, health: Health) {
        if health == Health::Broken {
            *self = Self { link: std::mem::take(&mut self.link), ..Self::default() };
        }
    }

    fn give_up(&mut self, cause: postcard::Error) {
        tracing::error!(%cause, "nodes cannot understand each other");
        let health = self.link.cut();
        self.note(health);
    }
}
