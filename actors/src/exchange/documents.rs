//! The way to a document on any node. It has the methods of a local handle.
//!
//! Every command can be repeated, so one whose reply is lost is simply sent again, to whichever
//! node has the document by then. A caller waits through a failover, and is not told of it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use bytes::Bytes;
use domain::{
    Refusal, Result,
    document::{Change, Text, Written},
    id::{DocumentId, RevisionId, UserId},
    once::Once,
};
use markdoc::wire::Dialect;
use schema::cluster::NodeId;
use tokio::sync::oneshot;

use super::{
    Exchange,
    hosting::perform,
    letter::{Command, Letter, Packed, Reply, Ticket, Visitor},
};
use crate::{
    document::{DocumentActor, Guest, Seat as LocalSeat, Write},
    runtime::{Census, Env, Handle, Outbox, Registry, Resident},
};

/// Longer than it takes for a silent node's objects to be freed.
const PATIENCE: Duration = Duration::from_secs(15);
const PAUSE: Duration = Duration::from_millis(50);
/// After this many bytes, a socket waits until the document has dealt with them.
const CREDIT: usize = 256 * 1024;

#[derive(Clone)]
pub struct Documents {
    pub(super) here: Registry<DocumentActor>,
    /// Unset on a server that is alone.
    pub(super) exchange: Option<Arc<Exchange>>,
}

pub struct Document {
    documents: Documents,
    id: DocumentId,
}

enum Owner<'a> {
    Here(Handle<DocumentActor>),
    There(&'a Arc<Exchange>, NodeId),
}

fn object(id: DocumentId) -> String {
    DocumentActor::lease(id).unwrap_or_default()
}

impl Documents {
    pub(crate) fn new(env: &Env) -> Self {
        Self { here: Registry::new(env), exchange: None }
    }

    pub async fn open(&self, id: DocumentId) -> Result<Document> {
        Ok(Document { documents: self.clone(), id })
    }

    /// The document, unless it is known to be closed on every node.
    pub async fn if_live(&self, id: DocumentId) -> Option<Document> {
        if self.here.if_live(id).await.is_none() {
            self.exchange.as_ref()?.cluster.other_holder(object(id)).await.transpose().map(drop)?;
        }
        self.open(id).await.ok()
    }

    /// The document, if this node has it open.
    pub async fn if_here(&self, id: DocumentId) -> Option<Handle<DocumentActor>> {
        self.here.if_live(id).await
    }

    /// Those of this node.
    pub fn live_ids(&self) -> Vec<DocumentId> {
        self.here.live_ids()
    }

    pub(crate) fn census(&self) -> Census {
        self.here.census()
    }
}

impl Document {
    pub async fn join(self, guest: Guest) -> Result<Seat> {
        if self.documents.exchange.as_ref().is_some_and(|exchange| exchange.cluster.is_leaving()) {
            return Err(Refusal::Unavailable);
        }
        let began = Instant::now();
        // A break in the link closes the outbox, since frames for it may have been lost.
        while began.elapsed() < PATIENCE && !guest.outbox.is_closed() {
            let (exchange, node) = match self.owner().await? {
                Owner::Here(document) => return document.join(guest).await.map(Seat::Here),
                Owner::There(exchange, node) => (exchange.clone(), node),
            };
            let (document, ticket, owed) =
                (self.id, exchange.cluster.next_number(), AtomicUsize::new(0));
            let seat = RemoteSeat { exchange, node, document, ticket, owed };
            let join = Command::Join(Visitor::of(&guest));
            match seat.exchange.ask(node, ticket, document, &join, Some(&guest.outbox)).await {
                Reply::Elsewhere => tokio::time::sleep(PAUSE).await,
                Reply::Refused(refusal) => return Err(refusal),
                _ => return Ok(Seat::There(seat)),
            }
        }
        Err(Refusal::Unavailable)
    }

    pub async fn read(&self) -> Result<Text> {
        let Reply::Text(text) = self.ask(Command::Read).await? else { return misheard() };
        Ok(text)
    }

    pub async fn write(&self, write: Write) -> Result<Written> {
        let Reply::Written(it) = self.ask(Command::Write(write)).await? else { return misheard() };
        Ok(it)
    }

    pub async fn settle(&self) -> Result<()> {
        self.ask(Command::Settle).await.map(drop)
    }

    pub async fn relocated(&self, trashed: bool, type_changed: bool) -> Result<()> {
        self.ask(Command::Relocated { trashed, type_changed }).await.map(drop)
    }

    pub async fn export(&self) -> Result<Vec<u8>> {
        let Reply::State(state) = self.ask(Command::Export).await? else { return misheard() };
        Ok(state.into())
    }

    pub async fn import(&self, author: UserId, update: Bytes) -> Result<()> {
        self.ask(Command::Import(author, update)).await.map(drop)
    }

    /// Only if it is on this node.
    pub async fn drain(&self) -> Result<()> {
        let Some(document) = self.documents.if_here(self.id).await else { return Ok(()) };
        document.drain().await
    }

    async fn ask(&self, mut command: Command) -> Result<Reply> {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            let (exchange, node) = match self.owner().await? {
                Owner::Here(document) => return perform(&document, command).await,
                Owner::There(exchange, node) => (exchange, node),
            };
            command.make_repeatable()?;
            match exchange.ask(node, exchange.cluster.next_number(), self.id, &command, None).await
            {
                Reply::Elsewhere => tokio::time::sleep(PAUSE).await,
                Reply::Refused(refusal) => return Err(refusal),
                reply => return Ok(reply),
            }
        }
        Err(Refusal::Unavailable)
    }

    /// A document that nobody has is loaded here.
    async fn owner(&self) -> Result<Owner<'_>> {
        let (Documents { here, exchange }, id) = (&self.documents, self.id);
        let Some(exchange) = exchange.as_ref().filter(|_| here.running(id).is_none()) else {
            return here.open(id).await.map(Owner::Here);
        };
        if let Some(node) = exchange.cluster.other_holder(object(id)).await? {
            return Ok(Owner::There(exchange, node));
        }
        match here.open(id).await {
            // Another node may have been quicker.
            Err(Refusal::Unavailable) => {
                let node =
                    exchange.cluster.other_holder(object(id)).await?.ok_or(Refusal::Unavailable)?;
                Ok(Owner::There(exchange, node))
            }
            opened => opened.map(Owner::Here),
        }
    }
}

fn misheard<T>() -> Result<T> {
    Err(Refusal::Unavailable)
}

impl Command {
    /// Gives a write a key, unless it has one or its base and its text identify it.
    fn make_repeatable(&mut self) -> Result<()> {
        if let Self::Write(write @ Write { once: None, .. }) = self
            && (write.tool.is_some() || !matches!(write.change, Change::Replace { .. }))
        {
            let key = RevisionId::generate().to_string();
            write.once = Some(Once::new(write.author.user_id, &key, &())?);
        }
        Ok(())
    }
}

impl Visitor {
    fn of(Guest { user, name, permission, outdated, voice, .. }: &Guest) -> Self {
        Self {
            user: *user,
            name: name.clone(),
            permission: *permission,
            outdated: *outdated,
            is_hocuspocus: voice.dialect == Dialect::Hocuspocus,
            room: voice.room.clone(),
        }
    }
}

impl Exchange {
    /// A reply that cannot come counts as [`Reply::Elsewhere`].
    async fn ask(
        &self,
        node: NodeId,
        ticket: Ticket,
        document: DocumentId,
        command: &Command,
        joining: Option<&Outbox>,
    ) -> Reply {
        let ((asker, reply), command) = (oneshot::channel(), Packed::new(command));
        self.with_peer(node, move |peer| {
            if peer.link.is_up() {
                peer.requests.insert(ticket, asker);
                peer.visitors.0.extend(joining.map(|outbox| (ticket, outbox.clone())));
                peer.post(Letter::Request(ticket, document, command));
            }
        });
        reply.await.map_or(Reply::Elsewhere, |reply| reply.open().unwrap_or_else(Reply::Refused))
    }
}

/// A socket's place in a document. Dropping it leaves.
pub enum Seat {
    Here(LocalSeat),
    There(RemoteSeat),
}

pub struct RemoteSeat {
    exchange: Arc<Exchange>,
    node: NodeId,
    document: DocumentId,
    ticket: Ticket,
    owed: AtomicUsize,
}

impl Seat {
    pub async fn deliver(&self, bytes: Bytes) {
        let RemoteSeat { exchange, node, document, ticket, owed } = match self {
            Self::Here(seat) => return seat.deliver(bytes).await,
            Self::There(seat) => seat,
        };
        // A small frame still takes a place in the document's mailbox.
        let cost = bytes.len().max(CREDIT / 256);
        exchange.with_peer(*node, |peer| peer.post(Letter::Sent(*ticket, bytes)));
        if owed.fetch_add(cost, Relaxed) + cost > CREDIT {
            owed.store(0, Relaxed);
            // Boxed, or every socket's task would be as large as this rare wait.
            Box::pin(exchange.ask(
                *node,
                exchange.cluster.next_number(),
                *document,
                &Command::Ping,
                None,
            ))
            .await;
        }
    }
}

impl Drop for RemoteSeat {
    fn drop(&mut self) {
        self.exchange.with_peer(self.node, |peer| {
            peer.visitors.0.remove(&self.ticket);
            peer.post(Letter::Left(self.ticket));
        });
    }
}
