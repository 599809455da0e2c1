//! What all actors share: how they are found, how events reach them, and how they reach sockets.

mod bus;
#[cfg(feature = "cluster")]
pub mod cluster;
mod outbox;
mod registry;
mod subscribers;

use actix::{Actor, ActorFutureExt, AtomicResponse, fut};
pub use bus::Bus;
pub(crate) use bus::{Listening, Published};
use domain::{Result, limits::Limits};
#[cfg(feature = "cluster")]
pub(crate) use outbox::Forwarded;
pub use outbox::{Close, Outbox};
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
    #[cfg(feature = "cluster")]
    pub cluster: Option<std::sync::Arc<cluster::Cluster>>,
    /// Held for as long as the actor, or any work of its, can still write.
    #[cfg(feature = "cluster")]
    _lease: Option<std::sync::Arc<cluster::Lease>>,
}

impl Env {
    pub fn new(store: Store, bus: Bus, limits: Limits) -> Self {
        Self {
            store,
            bus,
            limits,
            #[cfg(feature = "cluster")]
            cluster: None,
            #[cfg(feature = "cluster")]
            _lease: None,
        }
    }

    /// The same, once no other node can have `object`.
    #[cfg_attr(not(feature = "cluster"), expect(unused_variables))]
    async fn holding(&self, object: Option<String>) -> Result<Self> {
        #[cfg(feature = "cluster")]
        if let Some((cluster, object)) = self.cluster.as_ref().zip(object) {
            let lease = cluster.lease(object).await?.ok_or(domain::Refusal::Unavailable)?;
            return Ok(Self { _lease: Some(lease.into()), ..self.clone() });
        }
        Ok(self.clone())
    }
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
