//! Finds the one actor for an id, loading it if need be. No traffic passes through here.
//!
//! An actor retires only when it is idle and no [`Handle`] to it exists, and both are checked
//! under the lock that hands handles out. So a command never reaches a stopping actor, and a
//! successor loads only after its predecessor's last save.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use actix::{Actor, ActorContext, Addr, AsyncContext, Context, Handler, Message};
use domain::{Refusal, Result};
use parking_lot::Mutex;
use schema::Store;
use tokio::sync::OnceCell;

use super::Env;

const LINGER: Duration = Duration::from_secs(5);
const MAILBOX: usize = 256;

/// An actor that stands for one stored object.
pub trait Resident: Actor<Context = Context<Self>> {
    type Id: Copy + Eq + Hash + Send + Sync;

    /// Messages sent to `address` meanwhile wait until this returns.
    fn load(id: Self::Id, env: Env, address: Addr<Self>) -> impl Future<Output = Result<Self>>;

    /// The object's name, if only one node at a time may have its actor.
    fn lease(_: Self::Id) -> Option<String> {
        None
    }

    /// Whether stopping now would lose nothing.
    fn is_idle(&self) -> bool {
        true
    }
}

type Slots<A> = Arc<Mutex<HashMap<<A as Resident>::Id, Weak<Slot<A>>>>>;

pub struct Registry<A: Resident> {
    env: Env,
    slots: Slots<A>,
    loads: Arc<AtomicU64>,
}

pub struct Census {
    pub live: usize,
    /// Since the process started.
    pub loads: u64,
}

struct Slot<A: Resident> {
    id: A::Id,
    address: OnceCell<Addr<A>>,
    slots: Slots<A>,
    store: Store,
}

/// The way to an actor, which stays alive for as long as this does.
pub struct Handle<A: Resident> {
    pub(crate) address: Addr<A>,
    _slot: Arc<Slot<A>>,
}

impl<A: Resident> Registry<A> {
    pub(crate) fn new(env: &Env) -> Self {
        Self { env: env.clone(), slots: Slots::<A>::default(), loads: Arc::default() }
    }

    pub async fn open(&self, id: A::Id) -> Result<Handle<A>> {
        let slot = {
            let mut slots = self.slots.lock();
            slots.get(&id).and_then(Weak::upgrade).unwrap_or_else(|| {
                let (all, store) = (self.slots.clone(), self.env.store.clone());
                let slot = Arc::new(Slot { id, address: OnceCell::new(), slots: all, store });
                slots.insert(id, Arc::downgrade(&slot));
                slot
            })
        };
        let address = slot.address.get_or_try_init(|| self.start(&slot)).await?.clone();
        Ok(Handle { address, _slot: slot })
    }

    /// The actor, only if it is running or loading.
    pub async fn if_live(&self, id: A::Id) -> Option<Handle<A>> {
        let _held = self.slots.lock().get(&id)?.upgrade()?;
        self.open(id).await.ok()
    }

    /// The actor, only if it has finished loading.
    #[cfg(feature = "cluster")]
    pub(crate) fn running(&self, id: A::Id) -> Option<Handle<A>> {
        let slot = self.slots.lock().get(&id)?.upgrade()?;
        Some(Handle { address: slot.address.get()?.clone(), _slot: slot })
    }

    pub fn live_ids(&self) -> Vec<A::Id> {
        self.slots.lock().keys().copied().collect()
    }

    pub(crate) fn census(&self) -> Census {
        Census { live: self.slots.lock().len(), loads: self.loads.load(Ordering::Relaxed) }
    }

    async fn start(&self, slot: &Arc<Slot<A>>) -> Result<Addr<A>> {
        let mut ctx = Context::new();
        ctx.set_mailbox_capacity(MAILBOX);
        let env = self.env.holding(A::lease(slot.id)).await?;
        let actor = A::load(slot.id, env, ctx.address()).await?;
        self.loads.fetch_add(1, Ordering::Relaxed);
        let tenancy = Tenancy(slot.clone());
        ctx.run_interval(LINGER, move |actor, ctx| {
            if actor.is_idle() && tenancy.0.vacate(|holders| holders == 1) {
                ctx.stop();
            }
        });
        Ok(ctx.run(actor))
    }
}

impl<A: Resident> Clone for Registry<A> {
    fn clone(&self) -> Self {
        Self { env: self.env.clone(), slots: self.slots.clone(), loads: self.loads.clone() }
    }
}

impl<A: Resident> Slot<A> {
    /// Takes this slot out of the registry, if `allowed` of the number of references to it.
    fn vacate(&self, allowed: impl FnOnce(usize) -> bool) -> bool {
        let mut slots = self.slots.lock();
        let own = slots.get(&self.id).filter(|slot| std::ptr::eq(slot.as_ptr(), self));
        own.is_some_and(|slot| allowed(slot.strong_count())) && slots.remove(&self.id).is_some()
    }
}

/// Clears up after a load that failed or was abandoned.
impl<A: Resident> Drop for Slot<A> {
    fn drop(&mut self) {
        self.vacate(|_| true);
    }
}

/// A running actor's hold on its slot. If the actor panics, the next caller gets a fresh one.
struct Tenancy<A: Resident>(Arc<Slot<A>>);

impl<A: Resident> Drop for Tenancy<A> {
    fn drop(&mut self) {
        self.0.vacate(|_| true);
    }
}

impl<A: Resident> Handle<A> {
    /// For an actor that follows events: it has then had those of every node's commits so far.
    pub(crate) async fn caught_up(&self) -> Result<&Self> {
        self._slot.store.catch_up().await.map(|()| self)
    }

    pub(crate) async fn ask<M, T>(&self, message: M) -> Result<T>
    where
        A: Handler<M>,
        M: Message<Result = Result<T>> + Send + 'static,
        T: Send + 'static,
    {
        self.address.send(message).await.unwrap_or(Err(Refusal::Unavailable))
    }
}

impl<A: Resident> Clone for Handle<A> {
    fn clone(&self) -> Self {
        Self { address: self.address.clone(), _slot: self._slot.clone() }
    }
}
