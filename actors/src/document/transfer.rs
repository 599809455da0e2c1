//! Yjs state that comes and goes in one piece, without a socket.

use actix::{AtomicResponse, Context, Handler, Message, ResponseFuture};
use bytes::Bytes;
use domain::{Refusal, Result, id::UserId};
use markdoc::{Applied, Rejected};

use super::{DocumentActor, content::Need, saving::to_log, scribe::Scribe};
use crate::runtime::Handle;

impl Handle<DocumentActor> {
    /// All that has reached the actor so far, once it is on disk.
    pub async fn export(&self) -> Result<Vec<u8>> {
        self.ask(Export).await
    }

    /// Takes an update as it would from `author`'s socket, and resolves when it is on disk.
    pub async fn import(&self, author: UserId, update: Bytes) -> Result<()> {
        self.ask(Import { author, update }).await?;
        self.settle().await
    }
}

pub fn unimportable(cause: Rejected) -> Refusal {
    Refusal::invalid(format!(
        "This cannot be imported: {cause}. Send the bytes of Y.encodeStateAsUpdate(doc)."
    ))
}

#[derive(Message)]
#[rtype("Result<Vec<u8>>")]
struct Export;

impl Handler<Export> for DocumentActor {
    type Result = ResponseFuture<Result<Vec<u8>>>;

    fn handle(&mut self, _: Export, ctx: &mut Context<Self>) -> Self::Result {
        self.enqueue(ctx, Scribe::state)
    }
}

#[derive(Message)]
#[rtype("Result<()>")]
struct Import {
    author: UserId,
    update: Bytes,
}

impl Handler<Import> for DocumentActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, import: Import, ctx: &mut Context<Self>) -> Self::Result {
        self.with_content(Need::Replica, ctx, |document, ctx| document.absorb(import, ctx))
    }
}

impl DocumentActor {
    fn absorb(&mut self, Import { author, update }: Import, ctx: &mut Context<Self>) -> Result<()> {
        self.check_room_for(&update)?;
        match self.content.apply(&update).map_err(unimportable)? {
            Applied::Nothing => {}
            Applied::Changed { trimmed, lost_text } => {
                let update = to_log(author, update, trimmed, lost_text);
                self.relay(&update.bytes, None);
                self.save_soon(update, ctx);
                self.retry_parked(ctx);
            }
        }
        Ok(())
    }
}
