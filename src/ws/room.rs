//! One client's stay in one document, in either dialect.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use actors::{
    document::Voice,
    runtime::{Close, Outbox},
};
use domain::{Result, access::Caller, limits::Limits};
use futures_util::StreamExt;
use services::{
    App,
    accounts::Watch,
    rooms::{self, Ticket},
};

use super::{
    socket::{Frames, Settings},
    transport::Framing,
};

pub fn settings(limits: &Limits, thread: u64) -> Settings {
    Settings {
        framing: Framing::Binary,
        largest_message: limits.socket_message,
        outbox: limits.outbox,
        thread: Some(thread),
    }
}

/// A client that has been let into a document, and has yet to join it. It comes boxed, since each
/// future that it passes through would keep room for it.
pub struct Visit {
    app: App,
    watch: Watch,
    caller: Caller,
    ticket: Ticket,
    schema: Option<u32>,
}

impl Visit {
    pub async fn admit(
        app: &App,
        watch: Watch,
        room: &str,
        schema: Option<u32>,
    ) -> Result<Box<Self>> {
        let caller = watch.caller().await?;
        let ticket = rooms::admit(app, &caller, room).await?;
        Ok(Box::new(Self { app: app.clone(), watch, caller, ticket, schema }))
    }

    pub fn document_key(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.ticket.document)
    }

    /// Passes frames to the document until there are no more, or the client's access changes.
    pub async fn attend(
        self: Box<Self>,
        voice: Voice,
        mut frames: Frames,
        outbox: Outbox,
    ) -> Result<(), Close> {
        let Self { app, mut watch, caller, ticket, schema } = *{ self };
        // The large, short steps are boxed, or every idle socket would hold room for them.
        let seat = Box::pin(async {
            let caller = caller;
            rooms::join(&app, &caller, ticket, schema, voice, outbox).await
        })
        .await?;
        let relay = async {
            while let Some(frame) = frames.next().await {
                seat.deliver(frame).await;
            }
        };
        let revoked = async {
            loop {
                watch.changed().await;
                let caller = Box::pin(watch.caller()).await?;
                if !Box::pin(rooms::recheck(&app, &caller, ticket)).await? {
                    return Err(Close::reconnect("You may now edit this document."));
                }
            }
        };
        tokio::select! {
            biased;
            close = revoked => close,
            () = relay => Ok(()),
        }
    }
}
