//! The Yjs sync protocol, for both dialects: the hot path.

use actix::{ActorFutureExt, AsyncContext, AtomicResponse, Context, Handler};
use bytes::Bytes;
use domain::{
    Refusal, Result,
    limits::{CRDT_STATE, within},
};
use markdoc::{
    Applied, Rejected,
    wire::{self, Inbound, Outbound},
};
use serde_json::{Value, json};

use super::{
    DocumentActor, Guest,
    content::{NO_CHANGE, Need},
    handle::{Frame, Join, Leave},
    room::{NOTICE_KEY, Peer, PeerId},
    saving::to_log,
};
use crate::runtime::Close;

/// The state vector of a client that has nothing.
const NOTHING: &[u8] = &[0];
const MOST_PARKED: usize = 1024;

/// An update from a client.
pub(super) struct Offer {
    peer: PeerId,
    update: Bytes,
    /// Whether the client counts on an acknowledgement for it.
    counted: bool,
}

enum Taken {
    Changed,
    Known,
    Early(Offer),
}

/// Updates that arrived before others that they build on. They are tried again after each change.
#[derive(Default)]
pub(super) struct Parked(Vec<Offer>);

impl Handler<Join> for DocumentActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, Join(id, guest): Join, ctx: &mut Context<Self>) -> Self::Result {
        self.with_content(Need::Bytes, ctx, move |document, _| document.seat(id, guest))
    }
}

impl Handler<Leave> for DocumentActor {
    type Result = ();

    fn handle(&mut self, Leave(peer): Leave, ctx: &mut Context<Self>) {
        self.room.peers.remove(&peer);
        self.parked.0.retain(|offer| offer.peer != peer);
        self.presence.leave(peer);
        self.show_presence(ctx);
        if self.room.is_empty() {
            self.tidy_after_last_leave(ctx);
        }
    }
}

impl Handler<Frame> for DocumentActor {
    type Result = ();

    fn handle(&mut self, Frame(peer, frame): Frame, ctx: &mut Context<Self>) {
        let lacking = self.lacks(peer, &frame);
        let receive = move |ready: Result<()>, document: &mut Self, ctx: &mut Context<Self>| {
            let ready = ready.map_err(Close::from);
            if let Err(close) = ready.and_then(|()| document.receive(peer, &frame, ctx)) {
                document.eject(peer, close);
            }
        };
        match lacking {
            None => receive(Ok(()), self, ctx),
            Some(need) => ctx.wait(self.fetch(need).map(receive)),
        }
    }
}

impl DocumentActor {
    fn seat(&mut self, id: PeerId, guest: Guest) -> Result<()> {
        if self.trashed {
            return Err(Refusal::NotFound("document"));
        }
        let peer =
            Peer { guest, synced: false, resyncing: false, unacknowledged: Default::default() };
        peer.send(Outbound::Authenticated { read_only: !peer.may_write() });
        if peer.guest.outdated {
            peer.notify(&json!({ NOTICE_KEY: "outdated" }));
        }
        if self.unsaved.is_failing() {
            peer.notify(&json!({ NOTICE_KEY: "storage", "ok": false }));
        }
        // Ours goes first. A client that learnt of a deletion before it sent its offline typing
        // would discard the part inside the deleted node, and we could not recover it.
        peer.send(Outbound::SyncStep1(&self.content.state_vector()));
        peer.send(Outbound::Awareness(&self.presence.encode()));
        self.room.peers.insert(id, peer.into());
        Ok(())
    }

    /// What must be loaded before this frame can be answered.
    fn lacks(&self, id: PeerId, frame: &[u8]) -> Option<Need> {
        if self.content.has(Need::Replica) {
            return None;
        }
        let need = match wire::decode(self.room.peers.get(&id)?.guest.voice.dialect, frame).ok()?.1
        {
            Inbound::SyncStep1(NOTHING) => Need::Bytes,
            Inbound::SyncStep2(NO_CHANGE) | Inbound::Update(NO_CHANGE) => return None,
            Inbound::SyncStep1(_) | Inbound::SyncStep2(_) | Inbound::Update(_) => Need::Replica,
            _ => return None,
        };
        Some(need).filter(|need| !self.content.has(*need))
    }

    fn receive(&mut self, id: PeerId, frame: &Bytes, ctx: &mut Context<Self>) -> Result<(), Close> {
        let Some(peer) = self.room.peers.get_mut(&id).filter(|_| !self.trashed) else {
            return Ok(());
        };
        let (update, counted) =
            match wire::decode(peer.guest.voice.dialect, frame).map_err(Close::malformed)?.1 {
                Inbound::Update(update) => (update, true),
                Inbound::SyncStep2(update) => (update, !std::mem::take(&mut peer.resyncing)),
                Inbound::SyncStep1(state_vector) => return self.catch_up(id, state_vector),
                Inbound::Awareness(payload) => {
                    self.presence.update(id, &peer.guest, payload)?;
                    self.show_presence(ctx);
                    return Ok(());
                }
                Inbound::QueryAwareness => {
                    peer.send(Outbound::Awareness(&self.presence.encode()));
                    return Ok(());
                }
                Inbound::Stateless(text) if peer.may_write() && !is_notice(text) => {
                    self.room.broadcast(Outbound::Stateless(text), None);
                    return Ok(());
                }
                _ => return Ok(()),
            };
        if !peer.may_write() {
            if self.content.adds_nothing(update) {
                peer.send(Outbound::Saved(true));
            } else if peer.guest.voice.dialect == wire::Dialect::Hocuspocus {
                peer.send(Outbound::Saved(false));
            } else {
                peer.send(Outbound::Denied("You can read this document, but not change it."));
            }
            return Ok(());
        }
        // Copied, because a slice would keep the socket's whole read buffer alive until the save.
        match self.take(Offer { peer: id, update: Bytes::copy_from_slice(update), counted }, ctx)? {
            Taken::Changed => self.retry_parked(ctx),
            Taken::Known => {}
            Taken::Early(offer) => self.park(offer)?,
        }
        Ok(())
    }

    /// Answers a sync step 1 with what the client lacks.
    fn catch_up(&mut self, id: PeerId, state_vector: &[u8]) -> Result<(), Close> {
        let Some(peer) = self.room.peers.get_mut(&id) else { return Ok(()) };
        let missing = match state_vector {
            NOTHING => self.content.everything(&peer.guest.voice),
            _ => {
                let diff = self.content.replica().and_then(|replica| replica.diff(state_vector));
                diff.map(|diff| Vec::from_iter(peer.guest.voice.say(Outbound::SyncStep2(&diff))))
            }
        };
        let missing = missing.map_err(Close::malformed)?.into_iter();
        if std::mem::replace(&mut peer.synced, true) {
            // A client that syncs again waits for our half again too.
            peer.send(Outbound::SyncStep1(&self.content.state_vector()));
            missing.for_each(|frame| peer.guest.outbox.push(frame));
        } else {
            missing.for_each(|frame| peer.guest.outbox.push_opening(frame));
        }
        Ok(())
    }

    /// Applies an update, relays it and queues it for saving.
    fn take(&mut self, offer: Offer, ctx: &mut Context<Self>) -> Result<Taken, Close> {
        let Offer { peer: id, counted, .. } = offer;
        let Some(author) = self.room.peers.get(&id).map(|peer| peer.guest.user) else {
            return Ok(Taken::Known);
        };
        self.check_room_for(&offer.update)?;
        let taken = match self.content.apply(&offer.update) {
            Ok(Applied::Nothing) => Taken::Known,
            Ok(Applied::Changed { trimmed, lost_text }) => {
                let has_lost_text = lost_text.is_some();
                let update = to_log(author, offer.update, trimmed, lost_text);
                self.relay(&update.bytes, Some(id));
                self.save_soon(update, ctx);
                self.tidy_soon(has_lost_text, ctx);
                Taken::Changed
            }
            Err(Rejected::Gap) => return Ok(Taken::Early(offer)),
            Err(rejected) => return Err(Close::malformed(rejected)),
        };
        if let Some(peer) = self.room.peers.get_mut(&id).filter(|_| counted) {
            self.unsaved.acknowledge_when_saved(peer);
        }
        Ok(taken)
    }

    pub(super) fn check_room_for(&mut self, update: &[u8]) -> Result<()> {
        if self.unsaved.is_full() && !self.content.adds_nothing(update) {
            return Err(Refusal::Unavailable);
        }
        let limit = self.env.limits.crdt_state;
        let only_deletes = update.first() == Some(&0);
        if only_deletes {
            return Ok(());
        }
        within(CRDT_STATE, self.content.size_with(update, limit), limit)
    }

    fn park(&mut self, offer: Offer) -> Result<(), Close> {
        let own = self.parked.0.iter().filter(|it| it.peer == offer.peer);
        let (count, bytes) =
            own.fold((0, 0), |(count, bytes), it| (count + 1, bytes + it.update.len()));
        if count >= MOST_PARKED || bytes > self.env.limits.outbox {
            return Err(Close::reconnect("Too many updates arrived out of order."));
        }
        // One resync per gap. If its answer has a gap too, asking again would never end.
        if let Some(peer) = self.room.peers.get_mut(&offer.peer).filter(|_| count == 0) {
            peer.resyncing = true;
            peer.send(Outbound::SyncStep1(&self.content.state_vector()));
        }
        self.parked.0.push(offer);
        Ok(())
    }

    pub(super) fn retry_parked(&mut self, ctx: &mut Context<Self>) {
        let mut progressed = true;
        while std::mem::take(&mut progressed) {
            // Each pass runs the other way, so updates that came in reverse need only one.
            for offer in std::mem::take(&mut self.parked.0).into_iter().rev() {
                let peer = offer.peer;
                let failed = !self.content.has(Need::Replica);
                match if failed { Ok(Taken::Early(offer)) } else { self.take(offer, ctx) } {
                    Ok(Taken::Changed) => progressed = true,
                    Ok(Taken::Known) => {}
                    Ok(Taken::Early(offer)) => self.parked.0.push(offer),
                    Err(close) => self.eject(peer, close),
                }
            }
        }
    }

    /// Takes in an edit that the scribe has committed.
    pub(super) fn adopt(&mut self, update: &Bytes) {
        self.content.adopt(update);
        self.room.broadcast(Outbound::Update(update), None);
    }

    /// Passes on an update that the content has taken.
    pub(super) fn relay(&mut self, update: &Bytes, sender: Option<PeerId>) {
        self.content.note(update);
        self.room.broadcast(Outbound::Update(update), sender);
    }

    /// Closes a socket, and ignores whatever else of it is still on its way here.
    fn eject(&mut self, peer: PeerId, close: Close) {
        if let Some(peer) = self.room.peers.remove(&peer) {
            peer.guest.outbox.close(close);
        }
    }
}

/// Whether a client could take the text for one of the server's notices, by its start or as JSON.
/// Both are checked, because JavaScript parses some JSON that Rust refuses.
fn is_notice(text: &str) -> bool {
    text.strip_prefix("{\"").is_some_and(|rest| rest.starts_with(NOTICE_KEY))
        || serde_json::from_str::<Value>(text).is_ok_and(|json| json.get(NOTICE_KEY).is_some())
}
