//! The owner's side of what other nodes ask of its documents.

use std::sync::Arc;

use domain::{Refusal, Result};
use markdoc::wire::Dialect;
use schema::cluster::NodeId;
use tokio::task::spawn_blocking;

use super::{
    Exchange,
    letter::{Command, Letter, Packed, Reply, Ticket, Visitor},
    peer::Peer,
};
use crate::{
    document::{DocumentActor, Guest, Voice},
    runtime::{Forwarded, Handle, Outbox},
};

pub(super) async fn perform(document: &Handle<DocumentActor>, command: Command) -> Result<Reply> {
    let done = |()| Reply::Done;
    match command {
        Command::Read => document.read().await.map(Reply::Text),
        Command::Write(write) => document.write(write).await.map(Reply::Written),
        Command::Settle => document.settle().await.map(done),
        Command::Relocated { trashed, type_changed } => {
            document.relocated(trashed, type_changed).await.map(done)
        }
        Command::Export => document.export().await.map(|state| Reply::State(state.into())),
        Command::Import(author, update) => document.import(author, update).await.map(done),
        Command::Ping | Command::Join(_) => document.ping().await.map(done),
    }
}

/// A document is never loaded for another node. If it has just closed, that node loads it.
pub(super) fn host(
    exchange: Arc<Exchange>,
    document: Option<Handle<DocumentActor>>,
    peer: &mut Peer,
    from: NodeId,
    ticket: Ticket,
    command: Packed<Command>,
) {
    let document = document.filter(|_| !exchange.is_going());
    peer.guests.insert(ticket, None);
    actix::spawn(async move {
        let outcome = async {
            let Some(document) = document else { return Ok(Reply::Elsewhere) };
            let command = spawn_blocking(move || command.open()).await;
            match command.unwrap_or(Err(Refusal::Unavailable))? {
                Command::Join(visitor) => seat(&exchange, from, ticket, document, visitor).await,
                command => perform(&document, command).await,
            }
        };
        let reply = match outcome.await {
            Err(Refusal::Unavailable) if exchange.is_going() => Reply::Elsewhere,
            outcome => outcome.unwrap_or_else(Reply::Refused),
        };
        drop(spawn_blocking(move || exchange.reply(from, ticket, &reply)));
    });
}

async fn seat(
    exchange: &Arc<Exchange>,
    from: NodeId,
    ticket: Ticket,
    document: Handle<DocumentActor>,
    Visitor { user, name, permission, outdated, is_hocuspocus, room }: Visitor,
) -> Result<Reply> {
    let sender = exchange.clone();
    let outbox = Outbox::forwarding(move |mail| {
        sender.with_peer(from, |peer| match mail {
            Forwarded::Frame { bytes, is_opening } => peer.post_frame(ticket, bytes, is_opening),
            Forwarded::Closed(close) => peer.post(Letter::Closed(ticket, close)),
        });
    });
    let dialect = if is_hocuspocus { Dialect::Hocuspocus } else { Dialect::YWebsocket };
    let guest = Guest { user, name, permission, outdated, voice: Voice { dialect, room }, outbox };
    let seat = document.join(guest).await?;
    // The socket may have left meanwhile, or the link have broken.
    exchange.with_peer(from, |peer| peer.guests.get_mut(&ticket).map(|place| *place = Some(seat)));
    Ok(Reply::Done)
}

impl Exchange {
    fn reply(&self, to: NodeId, ticket: Ticket, reply: &Reply) {
        let reply = Packed::new(reply);
        self.with_peer(to, |peer| {
            if let Some(None) = peer.guests.get(&ticket) {
                peer.guests.remove(&ticket);
            }
            peer.post(Letter::Reply(ticket, reply));
        });
    }

    /// Whether this node's documents are about to be another's.
    fn is_going(&self) -> bool {
        self.cluster.is_leaving() || self.cluster.member.is_cut_off()
    }
}
