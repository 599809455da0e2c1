//! The threads that serve documents' sockets. They take no HTTP, so no burst of requests and no
//! large answer gets ahead of a keystroke.

use std::{num::NonZero, sync::Arc, thread::available_parallelism};

use actix::{Arbiter, ArbiterHandle};

#[derive(Clone)]
pub struct Threads(Arc<[ArbiterHandle]>);

impl Threads {
    pub fn start() -> Self {
        let count = available_parallelism().map_or(1, NonZero::get);
        Self((0..count).map(|_| Arbiter::new().handle()).collect())
    }

    /// Always the same thread for the same key.
    pub(super) fn choose(&self, key: u64) -> ArbiterHandle {
        self.0[key as usize % self.0.len()].clone()
    }
}
