//! What the actor holds of the document: no more than its clients have needed.
//!
//! Decoded, a document takes some forty times its bytes. Someone who only opens it is sent the
//! stored bytes as they are, so the Y.Doc is loaded by the first edit and dropped again after a
//! quiet minute. Storage and the unsaved updates always give it back, also after it has failed.

use actix::{ActorFuture, ActorFutureExt, AtomicResponse, Context, WrapFuture, fut};
use bytes::Bytes;
use domain::{Refusal, Result, id::DocumentId};
use markdoc::{Applied, Rejected, Replica, weight_of, wire::Outbound};
use schema::{Db, log};

use super::{DocumentActor, Voice, damaged};

/// The update of a client that has nothing to add.
pub(super) const NO_CHANGE: &[u8] = &[0, 0];
/// An editor redraws for each update, so a newcomer is sent no more than this many after the state.
const MOST_SINCE: usize = 32;
/// A smaller state is cheap to encode again.
const LARGE_STATE: usize = 64 * 1024;
/// Rounds of housekeeping without an edit, after which the Y.Doc is dropped.
const QUIET_ROUNDS: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// Enough to greet a client and to send it everything.
    Bytes,
    Replica,
}

#[derive(Default)]
pub(super) struct Content {
    replica: Option<Box<Replica>>,
    whole: Option<Whole>,
    /// That of `whole`, for while there is no replica.
    state_vector: Vec<u8>,
    /// While there is a replica, at least the weight of its encoded state.
    size: usize,
    quiet_rounds: u32,
}

/// All of the document, as it is sent to newcomers: an encoded state, and the updates since.
#[derive(Default)]
struct Whole {
    state: Bytes,
    since: Vec<Bytes>,
    /// The message that carried `state` last time.
    framed: Option<(Voice, Bytes)>,
}

/// Whether a state and that many updates after it are fit to send without merging them.
pub(super) fn is_sendable(state: usize, updates: usize, their_bytes: usize) -> bool {
    updates == 0 || state >= LARGE_STATE && updates <= MOST_SINCE && their_bytes <= state
}

impl Whole {
    fn is_sendable(&self) -> bool {
        is_sendable(self.state.len(), self.since.len(), self.since.iter().map(Bytes::len).sum())
    }

    fn updates(&self) -> impl Iterator<Item = &[u8]> {
        [&self.state].into_iter().chain(&self.since).map(|update| &update[..])
    }
}

impl Content {
    fn read(db: &mut Db, id: DocumentId, need: Need, unsaved: Vec<Bytes>) -> schema::Result<Self> {
        let state = log::snapshot(db, id)?.into();
        let logged = log::after(db, id, 0)?.into_iter().flat_map(|row| row.updates);
        let since = logged.map(|update| update.bytes).chain(unsaved).collect();
        let whole = Whole { state, since, framed: None };
        if need == Need::Bytes && whole.is_sendable() {
            let state_vector = markdoc::state_vector_of(whole.updates()).map_err(damaged)?;
            return Ok(Self { whole: Some(whole), state_vector, ..Self::default() });
        }
        let replica = Box::new(Replica::load(whole.updates()).map_err(damaged)?);
        let size = whole.updates().map(weight_of).sum();
        Ok(Self { replica: Some(replica), size, ..Self::default() })
    }

    pub fn has(&self, need: Need) -> bool {
        self.replica.is_some() || need == Need::Bytes && self.whole.is_some()
    }

    /// A replica that is not here is like one that has failed: it must be loaded.
    pub fn replica(&self) -> Result<&Replica, Rejected> {
        self.replica.as_deref().ok_or(Rejected::Poisoned)
    }

    pub fn state_vector(&self) -> Vec<u8> {
        self.replica().map_or_else(|_| self.state_vector.clone(), Replica::state_vector)
    }

    pub fn adds_nothing(&self, update: &[u8]) -> bool {
        update == NO_CHANGE || self.replica().and_then(|it| it.adds_nothing(update)) == Ok(true)
    }

    /// The weight of the state with `update`, which is encoded only if it could be past `limit`.
    pub fn size_with(&mut self, update: &[u8], limit: usize) -> usize {
        let added = weight_of(update);
        if let Some(replica) = self.replica.as_ref().filter(|_| self.size + added > limit) {
            self.size = weight_of(&replica.state());
        }
        self.size + added
    }

    /// Applies a client's update. What came of it must then be passed to [`Self::note`].
    pub fn apply(&mut self, update: &[u8]) -> Result<Applied, Rejected> {
        if update == NO_CHANGE {
            return Ok(Applied::Nothing);
        }
        let applied = self.replica.as_mut().ok_or(Rejected::Poisoned)?.apply(update);
        if applied.as_ref().is_err_and(|rejected| rejected.is_fatal()) {
            *self = Self::default();
        }
        applied
    }

    /// Takes in an edit that is already stored.
    pub fn adopt(&mut self, update: &Bytes) {
        match self.replica.as_mut().map(|replica| replica.restore(update).map_err(damaged)) {
            Some(Ok(())) => self.note(update),
            _ => *self = Self::default(),
        }
    }

    /// Notes an update that the replica has taken.
    pub fn note(&mut self, update: &Bytes) {
        (self.size, self.quiet_rounds) = (self.size + weight_of(update), 0);
        if let Some(whole) = &mut self.whole {
            if whole.since.is_empty() {
                whole.framed = None;
            }
            whole.since.push(update.clone());
            self.whole.take_if(|whole| !whole.is_sendable());
        }
    }

    /// The messages that bring a client with nothing up to date. The last is its sync step 2.
    pub fn everything(&mut self, voice: &Voice) -> Result<Vec<Bytes>, Rejected> {
        let Whole { state, since, framed } = match self.whole {
            Some(ref mut whole) => whole,
            None => {
                let state = self.replica()?.state().into();
                self.whole.insert(Whole { state, ..Whole::default() })
            }
        };
        let say = |update: &Bytes, after: usize| {
            voice.say(if after == 0 {
                Outbound::SyncStep2(update)
            } else {
                Outbound::Update(update)
            })
        };
        if framed.as_ref().is_none_or(|(known, _)| known != voice) {
            *framed = say(state, since.len()).map(|frame| (voice.clone(), frame));
        }
        let rest =
            since.iter().zip((0..since.len()).rev()).filter_map(|(it, after)| say(it, after));
        Ok(framed.iter().map(|(_, frame)| frame.clone()).chain(rest).collect())
    }

    /// Gives back what has not been needed lately.
    pub fn shed(&mut self) {
        (self.whole, self.quiet_rounds) = (None, self.quiet_rounds.saturating_add(1));
        self.replica.take_if(|_| self.quiet_rounds > QUIET_ROUNDS);
    }
}

impl DocumentActor {
    /// Answers with `then`, once the actor has what that needs.
    pub(super) fn with_content(
        &mut self,
        need: Need,
        ctx: &mut Context<Self>,
        then: impl FnOnce(&mut Self, &mut Context<Self>) -> Result<()> + 'static,
    ) -> AtomicResponse<Self, Result<()>> {
        if self.content.has(need) {
            return AtomicResponse::new(Box::pin(fut::ready(then(self, ctx))));
        }
        let fetched = self.fetch(need);
        AtomicResponse::new(Box::pin(
            fetched.map(|it, document, ctx| it.and_then(|()| then(document, ctx))),
        ))
    }

    /// Loads the content on a blocking thread. The actor must handle nothing else meanwhile.
    pub(super) fn fetch(&self, need: Need) -> impl ActorFuture<Self, Output = Result<()>> + use<> {
        let (id, store, unsaved) = (self.id, self.env.store.clone(), self.unsaved.updates());
        let read = async move { store.read(move |db| Content::read(db, id, need, unsaved)).await };
        read.into_actor(self).map(|read: Result<Content, Refusal>, document, _| {
            document.content = read?;
            Ok(())
        })
    }
}
