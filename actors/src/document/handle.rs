//! What can be asked of a document.

use actix::{Context, Handler, Message, ResponseFuture, prelude::SendError};
use bytes::Bytes;
use domain::{
    Refusal, Result,
    document::{Text, Written},
};

use super::{
    DocumentActor, Guest, Write,
    room::PeerId,
    scribe::{Scribe, Tidy},
};
use crate::runtime::{Close, Handle};

/// A socket's place in a document. Dropping it leaves.
pub struct Seat {
    document: Handle<DocumentActor>,
    peer: PeerId,
}

impl Seat {
    /// Hands over a frame. It waits only when the actor is behind, which slows a flooding client.
    pub async fn deliver(&self, bytes: Bytes) {
        let address = &self.document.address;
        if let Err(SendError::Full(frame)) = address.try_send(Frame(self.peer, bytes)) {
            // Boxed, or every idle socket would hold room for it.
            let _ = Box::pin(address.send(frame)).await;
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.document.address.do_send(Leave(self.peer));
    }
}

impl Handle<DocumentActor> {
    pub async fn join(self, guest: Guest) -> Result<Seat> {
        // The seat comes first, so that a join that is abandoned halfway still leaves.
        let seat = Seat { document: self, peer: PeerId::next() };
        seat.document.ask(Join(seat.peer, guest)).await?;
        Ok(seat)
    }

    /// The Markdown, with everything that has reached the actor so far.
    pub async fn read(&self) -> Result<Text> {
        self.ask(Read).await
    }

    pub async fn write(&self, write: Write) -> Result<Written> {
        self.ask(write).await
    }

    /// Brings the stored Markdown, History and search up to date with the log.
    pub async fn settle(&self) -> Result<()> {
        self.ask(Settle).await
    }

    /// Says that the document has moved, or gone into or out of the trash.
    pub async fn relocated(&self, trashed: bool, type_changed: bool) -> Result<()> {
        self.ask(Relocated { trashed, type_changed }).await
    }

    /// Disconnects everyone, and resolves when all that they sent is on disk.
    pub async fn drain(&self) -> Result<()> {
        self.ask(Drain).await
    }
}

#[derive(Message)]
#[rtype("Result<()>")]
pub(super) struct Join(pub PeerId, pub Guest);

#[derive(Message)]
#[rtype("()")]
pub(super) struct Frame(pub PeerId, pub Bytes);

#[derive(Message)]
#[rtype("()")]
pub(super) struct Leave(pub PeerId);

#[derive(Message)]
#[rtype("Result<Text>")]
struct Read;

impl Handler<Read> for DocumentActor {
    type Result = ResponseFuture<Result<Text>>;

    fn handle(&mut self, _: Read, ctx: &mut Context<Self>) -> Self::Result {
        self.enqueue(ctx, Scribe::read)
    }
}

impl Handler<Write> for DocumentActor {
    type Result = ResponseFuture<Result<Written>>;

    fn handle(&mut self, write: Write, ctx: &mut Context<Self>) -> Self::Result {
        self.enqueue(ctx, |scribe| scribe.write(write))
    }
}

#[derive(Message)]
#[rtype("Result<()>")]
struct Settle;

impl Handler<Settle> for DocumentActor {
    type Result = ResponseFuture<Result<()>>;

    fn handle(&mut self, _: Settle, ctx: &mut Context<Self>) -> Self::Result {
        self.enqueue(ctx, |scribe| scribe.tidy(Tidy::InUse))
    }
}

#[derive(Message)]
#[rtype("Result<()>")]
struct Relocated {
    trashed: bool,
    type_changed: bool,
}

impl Handler<Relocated> for DocumentActor {
    type Result = Result<()>;

    fn handle(&mut self, moved: Relocated, _: &mut Context<Self>) -> Result<()> {
        self.trashed = moved.trashed;
        if moved.trashed {
            self.room.close_all(&Refusal::NotFound("document").into());
        } else if moved.type_changed {
            self.room.close_all(&Close::reconnect("Who may edit this document has changed."));
        }
        Ok(())
    }
}

#[derive(Message)]
#[rtype("Result<()>")]
struct Drain;

impl Handler<Drain> for DocumentActor {
    type Result = ResponseFuture<Result<()>>;

    fn handle(&mut self, _: Drain, ctx: &mut Context<Self>) -> Self::Result {
        self.room.close_all(&Close::reconnect("The server is stopping."));
        if self.unsaved.is_empty() {
            return Box::pin(async { Ok(()) });
        }
        self.enqueue(ctx, |_| Ok(()))
    }
}

#[cfg(feature = "cluster")]
mod for_other_nodes {
    use super::*;

    impl Seat {
        /// Never waits. The socket's own node slows a flood, by [`Handle::ping`].
        pub(crate) fn force(&self, bytes: Bytes) {
            self.document.address.do_send(Frame(self.peer, bytes));
        }
    }

    impl Handle<DocumentActor> {
        pub(crate) async fn ping(&self) -> Result<()> {
            self.ask(Ping).await
        }
    }

    #[derive(Message)]
    #[rtype("Result<()>")]
    struct Ping;

    impl Handler<Ping> for DocumentActor {
        type Result = Result<()>;

        fn handle(&mut self, _: Ping, _: &mut Context<Self>) -> Result<()> {
            Ok(())
        }
    }
}
