//! A Yjs client reduced to its socket: it keeps no document, so that it costs far less than the
//! server that it loads.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use markdoc::wire::{self, Dialect, Inbound, Outbound};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use yrs::encoding::write::Write;
use yrs::updates::decoder::Decode;
use yrs::{Doc, GetString, Transact, Update};

const PATIENCE: Duration = Duration::from_secs(60);
const EMPTY_STATE_VECTOR: &[u8] = &[0];
const SAVED: [u8; 2] = [8, 1];
const AUTH_TOKEN: [u8; 2] = [2, 0];

pub struct Room {
    pub url: String,
    pub dialect: Dialect,
    pub name: String,
    pub token: String,
}

pub struct Client<'a> {
    room: &'a Room,
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// Bytes in messages of every kind.
    pub received: usize,
    pub acknowledged: usize,
}

pub enum Heard {
    Update(Bytes),
    SyncStep2(Bytes),
    Presence(Bytes),
    Acknowledgement,
}

impl Room {
    /// A client that has synced, and the document that it was sent.
    pub async fn join(&self) -> Result<(Client<'_>, Vec<Update>)> {
        let (client, state) = self.enter().await?;
        Ok((client, decoded(&state)?))
    }

    /// The same, without the cost of decoding.
    pub async fn enter(&self) -> Result<(Client<'_>, Vec<Bytes>)> {
        self.enter_with(EMPTY_STATE_VECTOR).await
    }

    /// As a client that has a copy, and is sent what that lacks.
    pub async fn enter_with(&self, state_vector: &[u8]) -> Result<(Client<'_>, Vec<Bytes>)> {
        // The default buffer is 128 KiB, and is zeroed before each read.
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (socket, _) = connect_async_with_config(&self.url, Some(config), true).await?;
        let mut client = Client { room: self, socket, received: 0, acknowledged: 0 };
        if self.dialect == Dialect::Hocuspocus {
            let mut frame = Vec::new();
            frame.write_string(&self.name);
            frame.extend(AUTH_TOKEN);
            frame.write_string(&self.token);
            client.socket.feed(frame.into()).await?;
        }
        let state = client.sync(state_vector).await?;
        Ok((client, state))
    }
}

impl Client<'_> {
    async fn sync(&mut self, state_vector: &[u8]) -> Result<Vec<Bytes>> {
        self.send(Outbound::SyncStep1(state_vector)).await?;
        let mut state = Vec::new();
        loop {
            match in_time(self.next()).await? {
                Heard::Update(update) => state.push(update),
                Heard::SyncStep2(update) => return Ok([state, vec![update]].concat()),
                _ => {}
            }
        }
    }

    /// The whole document, once the server has taken all that this client sent.
    pub async fn sync_again(&mut self) -> Result<Vec<Update>> {
        decoded(&self.sync(EMPTY_STATE_VECTOR).await?)
    }

    /// Each message is its own write, as a browser's is.
    pub async fn send(&mut self, message: Outbound<'_>) -> Result<()> {
        let frame = wire::encode(self.room.dialect, &self.room.name, message)
            .context("the dialect has no such message")?;
        Ok(self.socket.send(frame.into()).await?)
    }

    pub async fn next_update(&mut self) -> Result<Update> {
        loop {
            if let Heard::Update(update) = self.next().await? {
                return Ok(Update::decode_v1(&update)?);
            }
        }
    }

    /// Nothing is lost if this is cancelled.
    pub async fn next(&mut self) -> Result<Heard> {
        loop {
            let frame = match self.socket.next().await.context("the socket ended")?? {
                Message::Binary(frame) => frame,
                Message::Close(reason) => bail!("the server closed the socket: {reason:?}"),
                _ => continue,
            };
            self.received += frame.len();
            match wire::decode(self.room.dialect, &frame)?.1 {
                Inbound::Update(update) => return Ok(Heard::Update(frame.slice_ref(update))),
                Inbound::SyncStep2(update) => return Ok(Heard::SyncStep2(frame.slice_ref(update))),
                Inbound::Awareness(states) => return Ok(Heard::Presence(frame.slice_ref(states))),
                // Only servers send this, so the server's decoder does not know it.
                Inbound::Ignored if frame.ends_with(&SAVED) => {
                    self.acknowledged += 1;
                    return Ok(Heard::Acknowledgement);
                }
                Inbound::SyncStep1(_) => self.send(Outbound::SyncStep2(Update::EMPTY_V1)).await?,
                Inbound::Ping => self.send(Outbound::Pong).await?,
                _ => {}
            }
        }
    }
}

pub fn decoded(updates: &[impl AsRef<[u8]>]) -> Result<Vec<Update>> {
    updates.iter().map(|update| Ok(Update::decode_v1(update.as_ref())?)).collect()
}

/// Turns a server that has stopped answering into an error.
pub async fn in_time<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    within(PATIENCE, work).await
}

pub async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    let late = || format!("did not finish within {} seconds", limit.as_secs());
    tokio::time::timeout(limit, work).await.ok().with_context(late)?
}

/// What an editor would show after those updates, as XML.
pub fn shown(updates: impl IntoIterator<Item = Update>) -> Result<String> {
    let doc = Doc::new();
    let root = doc.get_or_insert_xml_fragment("default");
    let mut txn = doc.transact_mut();
    updates.into_iter().try_for_each(|update| txn.apply_update(update))?;
    Ok(root.get_string(&txn))
}
