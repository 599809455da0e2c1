//! What nodes say to each other.

use std::marker::PhantomData;

use bytes::Bytes;
use domain::{
    Refusal, Result,
    access::Permission,
    document::{Text, Written},
    id::{DocumentId, ThreadId, UserId},
};
use schema::cluster::Entry;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    document::Write,
    runtime::{Close, cluster::Echo},
};

/// Names a request, and after a join the seat that it got.
pub type Ticket = u64;

#[derive(Serialize, Deserialize)]
pub enum Letter {
    Commit(Entry),
    Request(Ticket, DocumentId, Packed<Command>),
    Reply(Ticket, Packed<Reply>),
    /// A frame from a socket, for the document.
    Sent(Ticket, Bytes),
    Left(Ticket),
    /// A frame from the document, once for all of this node's sockets that get it.
    Frame {
        seats: Vec<Ticket>,
        bytes: Bytes,
        is_opening: bool,
    },
    Closed(Ticket, Close),
    Echo(ThreadId, Echo),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Done,
    Text(Text),
    Written(Written),
    State(Bytes),
    Refused(#[serde(with = "json")] Refusal),
    /// The document is not here, or not yet.
    Elsewhere,
}

/// What may be megabytes of text is encoded by others than the thread that keeps the links alive.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Packed<T>(Bytes, PhantomData<fn() -> T>);

impl<T: Serialize + DeserializeOwned> Packed<T> {
    pub fn new(value: &T) -> Self {
        Self(postcard::to_stdvec(value).unwrap_or_default().into(), PhantomData)
    }

    pub fn open(&self) -> Result<T> {
        postcard::from_bytes(&self.0).map_err(|cause| {
            tracing::error!(%cause, "nodes cannot understand each other");
            Refusal::Unavailable
        })
    }
}

/// For types whose shape postcard cannot follow, or that gain variants between releases.
pub mod json {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&serde_json::to_string(value).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: de::DeserializeOwned>(
        from: D,
    ) -> Result<T, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "one lives only as long as its request")]
pub enum Command {
    Join(Visitor),
    Read,
    Write(#[serde(with = "json")] Write),
    Settle,
    Relocated {
        trashed: bool,
        type_changed: bool,
    },
    Export,
    Import(UserId, Bytes),
    /// Is answered once all frames that were sent before it have been handled.
    Ping,
}

/// A guest without their outbox.
#[derive(Serialize, Deserialize)]
pub struct Visitor {
    pub user: UserId,
    pub name: String,
    pub permission: Permission,
    pub outdated: bool,
    pub is_hocuspocus: bool,
    pub room: String,
}
