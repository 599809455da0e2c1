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

pub enum Mail {
    Frames(Vec<Bytes>),
    Closed(Close),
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
    counted: usize,
    closed: Option<Close>,
    socket: Option<Waker>,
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
        self.enqueue(frame.len(), frame);
    }

    /// Pushes a first sync or snapshot, which may be larger than the limit.
    pub fn push_opening(&self, frame: Bytes) {
        self.enqueue(frame.len().min(self.0.limit / 64), frame);
    }

    fn enqueue(&self, cost: usize, frame: Bytes) {
        #[cfg(feature = "cluster")]
        if let Some(forward) = &self.0.forward {
            return forward(Forwarded::Frame { is_opening: cost < frame.len(), bytes: frame });
        }
        let mut state = self.0.state.lock();
        if state.closed.is_some() {
            return;
        }
        if state.counted > self.0.limit {
            drop(state);
            return self.abandon();
        }
        state.counted += cost;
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

    /// Takes all that is waiting.
    pub fn poll_mail(&self, cx: &mut Context<'_>) -> Poll<Mail> {
        let mut state = self.0.state.lock();
        if let Some(close) = &state.closed {
            Poll::Ready(Mail::Closed(close.clone()))
        } else if state.frames.is_empty() {
            state.socket = Some(cx.waker().clone());
            Poll::Pending
        } else {
            state.counted = 0;
            Poll::Ready(Mail::Frames(mem::take(&mut state.frames)))
        }
    }
}
