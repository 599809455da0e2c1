//! What is waiting to be written to one socket.
//!
//! Any thread pushes shared bytes, and the socket is woken only when the outbox was empty. Bytes
//! are counted here, on the sending side, because a socket whose peer has stopped reading no
//! longer looks here. Nothing is ever dropped from an open outbox: past the limit it closes,
//! and the client resumes on a new socket.

use std::{
    mem,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use bytes::Bytes;
use domain::Refusal;
use parking_lot::Mutex;

/// A socket can open many documents or topics at once. Their first syncs may together take this
/// many times the limit, besides the largest document's.
const OPENINGS: usize = 16;

/// Why a socket is closed. A client should not retry unchanged after a code from 4400 to 4499.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Close {
    pub code: u16,
    pub reason: String,
}

impl Close {
    pub fn malformed(cause: impl ToString) -> Self {
        Self { code: 4400, reason: cause.to_string() }
    }

    /// The client should wait, and then connect again.
    pub fn later(cause: impl ToString) -> Self {
        Self { code: 1013, reason: cause.to_string() }
    }

    /// The client should connect again, and will then carry on where it was.
    pub fn reconnect(cause: &str) -> Self {
        Self { code: 1012, reason: cause.into() }
    }
}

impl From<Refusal> for Close {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::Unavailable => 1013,
            Refusal::Unauthenticated => 4401,
            Refusal::Forbidden(_) => 4403,
            Refusal::NotFound(_) => 4404,
            Refusal::Restored => 4409,
            Refusal::TooLarge { .. } => 4413,
            _ => 4400,
        };
        Self { code, reason: refusal.to_string() }
    }
}

#[derive(Clone)]
pub struct Outbox(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    limit: usize,
    /// Cuts the connection of a peer that is not reading, and so would never see a close frame.
    hang_up: Box<dyn Fn() + Send + Sync>,
    #[cfg(feature = "cluster")]
    forward: Option<Box<dyn Fn(Forwarded) + Send + Sync>>,
}

#[cfg(feature = "cluster")]
pub enum Forwarded {
    Frame { bytes: Bytes, is_opening: bool },
    Closed(Close),
}

#[derive(Default)]
struct State {
    frames: Vec<Bytes>,
    waiting: Waiting,
    closed: Option<Close>,
    socket: Option<Waker>,
}

/// In bytes.
#[derive(Default)]
struct Waiting {
    live: usize,
    openings: usize,
    largest_opening: usize,
}

impl Waiting {
    /// Counts a frame, and says whether there is room for it. One live frame of any size fits.
    fn admits(&mut self, bytes: usize, is_opening: bool, limit: usize) -> bool {
        let was_full = self.live > limit;
        if is_opening {
            self.openings += bytes;
            self.largest_opening = self.largest_opening.max(bytes);
        } else {
            self.live += bytes;
        }
        // A document's state can be followed by a log of as much again.
        let others = self.openings.saturating_sub(2 * self.largest_opening);
        !was_full && others / OPENINGS <= limit
    }
}

impl Outbox {
    pub fn new(limit: usize, hang_up: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared {
            state: Mutex::default(),
            limit,
            hang_up: Box::new(hang_up),
            #[cfg(feature = "cluster")]
            forward: None,
        }))
    }

    /// Stands for a socket of another node, whose own outbox does the holding and counting.
    #[cfg(feature = "cluster")]
    pub(crate) fn forwarding(forward: impl Fn(Forwarded) + Send + Sync + 'static) -> Self {
        let (state, hang_up) = (Mutex::default(), Box::new(|| {}));
        Self(Arc::new(Shared { state, limit: 0, hang_up, forward: Some(Box::new(forward)) }))
    }

    pub fn push(&self, frame: Bytes) {
        self.enqueue(frame, false);
    }

    /// Pushes a first sync or snapshot, which may be larger than the limit.
    pub fn push_opening(&self, frame: Bytes) {
        self.enqueue(frame, true);
    }

    fn enqueue(&self, frame: Bytes, is_opening: bool) {
        #[cfg(feature = "cluster")]
        if let Some(forward) = &self.0.forward {
            return forward(Forwarded::Frame { is_opening, bytes: frame });
        }
        let mut state = self.0.state.lock();
        if state.closed.is_some() {
            return;
        }
        if !state.waiting.admits(frame.len(), is_opening, self.0.limit) {
            drop(state);
            return self.abandon();
        }
        state.frames.push(frame);
        if let Some(socket) = state.socket.take() {
            drop(state);
            socket.wake();
        }
    }

    /// Discards what is unsent, since the reason may be that the reader has lost access to it.
    pub fn close(&self, close: Close) {
        #[cfg(feature = "cluster")]
        if let Some(forward) = &self.0.forward {
            forward(Forwarded::Closed(close.clone()));
        }
        let mut state = self.0.state.lock();
        state.frames = Vec::new();
        state.closed.get_or_insert(close);
        if let Some(socket) = state.socket.take() {
            socket.wake();
        }
    }

    /// Closes without waiting for the peer to read anything.
    pub fn abandon(&self) {
        self.close(Close::reconnect("The client is not keeping up."));
        (self.0.hang_up)();
    }

    pub fn is_closed(&self) -> bool {
        self.0.state.lock().closed.is_some()
    }

    /// Ready when there is something to [`take`](Self::take).
    pub fn poll_mail(&self, cx: &mut Context<'_>) -> Poll<()> {
        let mut state = self.0.state.lock();
        if state.closed.is_some() || !state.frames.is_empty() {
            return Poll::Ready(());
        }
        state.socket = Some(cx.waker().clone());
        Poll::Pending
    }

    /// All that is waiting, or why there will be no more.
    pub fn take(&self) -> Result<Vec<Bytes>, Close> {
        let mut state = self.0.state.lock();
        state.waiting = Waiting::default();
        state.closed.clone().map_or_else(|| Ok(mem::take(&mut state.frames)), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many frames of that size wait for a reader that takes none, before it is cut off.
    fn holds(push: fn(&Outbox, Bytes), size: usize) -> usize {
        let (outbox, frame) = (Outbox::new(1000, || {}), Bytes::from(vec![0; size]));
        let fits = |_: &usize| {
            push(&outbox, frame.clone());
            !outbox.is_closed()
        };
        (0..10_000).take_while(fits).count()
    }

    #[test]
    fn first_syncs_are_counted_whole_against_an_allowance_of_their_own() {
        assert_eq!(holds(Outbox::push, 100), 11);
        assert_eq!(holds(Outbox::push, 1_000_000), 1);
        assert_eq!(holds(Outbox::push_opening, 100), 162);
        assert_eq!(holds(Outbox::push_opening, 1_000_000), 2);
    }
}
