//! What all actors share: how they are found, how events reach them, and how they reach sockets.

mod bus;
mod outbox;
mod registry;
mod subscribers;

use actix::{Actor, ActorFutureExt, AtomicResponse, fut};
pub use bus::Bus;
pub(crate) use bus::{Listening, Published};
use domain::{Result, limits::Limits};
pub use outbox::{Close, Mail, Outbox};
pub use registry::{Census, Handle, Registry, Resident};
use schema::Store;
pub use subscribers::{Reader, Subscription, frame};
pub(crate) use subscribers::{Subscribe, Subscribers};

/// All that an actor can reach.
#[derive(Clone)]
pub struct Env {
    pub store: Store,
    pub bus: Bus,
    pub limits: Limits,
}

/// Awaits `storage`, then applies its result. The actor handles nothing else in between.
pub(crate) fn then_apply<A: Actor, T: 'static, R: 'static>(
    storage: impl Future<Output = Result<T>> + 'static,
    apply: impl FnOnce(&mut A, T) -> R + 'static,
) -> AtomicResponse<A, Result<R>> {
    let applied = fut::wrap_future(storage)
        .map(|stored: Result<T>, actor: &mut A, _| stored.map(|stored| apply(actor, stored)));
    AtomicResponse::new(Box::pin(applied))
}
