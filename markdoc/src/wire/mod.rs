//! The two dialects of a document socket.
//!
//! Both frame the messages of y-protocols. Hocuspocus puts the room before each one, so that a
//! socket can carry many documents, and adds sign-in, acknowledgements and stateless messages.
//! Payloads are borrowed from the frame and are not checked here: that is the replica's job.

mod presence;
#[cfg(test)]
mod tests;

pub use presence::{Presence, decode_presence, encode_presence};
use yrs::encoding::write::Write;

use crate::guard::{Malformed, Reader};

const SYNC: u8 = 0;
const AWARENESS: u8 = 1;
const AUTH: u8 = 2;
const QUERY_AWARENESS: u8 = 3;
const SYNC_REPLY: u8 = 4;
const STATELESS: u8 = 5;
const CLOSE: u8 = 7;
const SYNC_STATUS: u8 = 8;
const PING: u8 = 9;
const PONG: u8 = 10;

const STEP_1: u8 = 0;
const STEP_2: u8 = 1;
const UPDATE: u8 = 2;

const TOKEN: u8 = 0;
const DENIED: u8 = 1;
const AUTHENTICATED: u8 = 2;
const Y_WEBSOCKET_DENIED: u8 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    YWebsocket,
    Hocuspocus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inbound<'a> {
    SyncStep1(&'a [u8]),
    SyncStep2(&'a [u8]),
    Update(&'a [u8]),
    Awareness(&'a [u8]),
    QueryAwareness,
    Token(&'a str),
    Stateless(&'a str),
    /// The client leaves this room and keeps the socket.
    Close,
    Ping,
    /// A pong, or a message from an extension that we do not have.
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outbound<'a> {
    SyncStep1(&'a [u8]),
    SyncStep2(&'a [u8]),
    Update(&'a [u8]),
    Awareness(&'a [u8]),
    Authenticated {
        read_only: bool,
    },
    Denied(&'a str),
    Stateless(&'a str),
    /// Answers one update or sync step 2.
    Saved(bool),
    Close(&'a str),
    Pong,
}

/// The room as the client addressed it, and the message. The room is empty for y-websocket, which
/// names it in the URL, and for pings and pongs.
pub fn decode(dialect: Dialect, frame: &[u8]) -> Result<(&str, Inbound<'_>), Malformed> {
    let hocuspocus = dialect == Dialect::Hocuspocus;
    let mut reader = Reader::new(frame);
    let room = match frame {
        _ if !hocuspocus => "",
        [PING] => return Ok(("", Inbound::Ping)),
        [PONG] => return Ok(("", Inbound::Ignored)),
        _ => reader.string()?,
    };
    let message = match (reader.byte()?, hocuspocus) {
        (SYNC, _) | (SYNC_REPLY, true) => match reader.byte()? {
            STEP_1 => Inbound::SyncStep1(reader.bytes()?),
            STEP_2 => Inbound::SyncStep2(reader.bytes()?),
            UPDATE => Inbound::Update(reader.bytes()?),
            _ => return Err(Malformed("a sync message is of an unknown kind")),
        },
        (AWARENESS, _) => Inbound::Awareness(reader.bytes()?),
        (QUERY_AWARENESS, _) => Inbound::QueryAwareness,
        (AUTH, true) if reader.byte()? == TOKEN => Inbound::Token(reader.string()?),
        (STATELESS, true) => Inbound::Stateless(reader.string()?),
        (CLOSE, true) => Inbound::Close,
        _ => Inbound::Ignored,
    };
    Ok((room, message))
}

/// `None` where the dialect has no such message.
pub fn encode(dialect: Dialect, room: &str, message: Outbound<'_>) -> Option<Vec<u8>> {
    let hocuspocus = dialect == Dialect::Hocuspocus;
    let (kind, payload): (&[u8], Option<&[u8]>) = match message {
        Outbound::SyncStep1(state_vector) => (&[SYNC, STEP_1], Some(state_vector)),
        Outbound::SyncStep2(update) => (&[SYNC, STEP_2], Some(update)),
        Outbound::Update(update) => (&[SYNC, UPDATE], Some(update)),
        Outbound::Awareness(presence) => (&[AWARENESS], Some(presence)),
        Outbound::Denied(reason) if !hocuspocus => {
            (&[AUTH, Y_WEBSOCKET_DENIED], Some(reason.as_bytes()))
        }
        _ if !hocuspocus => return None,
        Outbound::Denied(reason) => (&[AUTH, DENIED], Some(reason.as_bytes())),
        Outbound::Authenticated { read_only } => {
            let scope = if read_only { "readonly" } else { "read-write" };
            (&[AUTH, AUTHENTICATED], Some(scope.as_bytes()))
        }
        Outbound::Stateless(text) => (&[STATELESS], Some(text.as_bytes())),
        Outbound::Saved(saved) => (&[SYNC_STATUS, u8::from(saved)], None),
        Outbound::Close(reason) => (&[CLOSE], Some(reason.as_bytes())),
        Outbound::Pong => return Some(vec![PONG]),
    };
    const MOST_FRAMING: usize = 12;
    let mut frame = Vec::with_capacity(room.len() + payload.map_or(0, <[u8]>::len) + MOST_FRAMING);
    if hocuspocus {
        frame.write_string(room);
    }
    frame.extend_from_slice(kind);
    if let Some(payload) = payload {
        frame.write_buf(payload);
    }
    Some(frame)
}

/// The room less the suffix with which Hocuspocus tells apart providers that share a socket.
pub fn document_name(room: &str) -> &str {
    room.split_once('\0').map_or(room, |(name, _)| name)
}
