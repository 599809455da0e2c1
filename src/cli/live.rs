//! A subscriber to `/live` that outlasts a lost connection, by resuming from its cursors.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use domain::event::Event;
use futures_util::{SinkExt, StreamExt};
use reqwest::{Method, StatusCode, Upgraded};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Message,
        handshake::client::generate_key,
        protocol::{Role, WebSocketConfig},
    },
};

use super::{
    client::{self, Client, Failure},
    exit::Exit,
};

/// Three of the server's pings.
const SILENCE: Duration = Duration::from_secs(60);

type Socket = WebSocketStream<Upgraded>;
type Cursors = BTreeMap<String, Option<String>>;

pub struct Live<'a> {
    client: &'a Client,
    cursors: Cursors,
    socket: Option<Socket>,
    received: VecDeque<Event>,
}

impl<'a> Live<'a> {
    pub async fn open(client: &'a Client, topics: &[String]) -> Result<Self, Failure> {
        let cursors = topics.iter().map(|topic| (topic.clone(), None)).collect();
        let socket = Some(subscribe(client, &cursors).await?);
        Ok(Self { client, cursors, socket, received: VecDeque::new() })
    }

    /// No event is lost if this is cancelled.
    pub async fn next(&mut self) -> anyhow::Result<Event> {
        loop {
            match (self.received.pop_front(), &mut self.socket) {
                (Some(Event::Denied { detail, .. }), _) => {
                    return Err(Exit::NotFound.because(detail));
                }
                (Some(event), _) => return Ok(event),
                (None, Some(socket)) => match timeout(SILENCE, socket.next()).await {
                    Ok(Some(Ok(Message::Text(frame)))) => self.receive(&frame)?,
                    Ok(Some(Ok(_))) => {}
                    _ => self.socket = None,
                },
                (None, None) => {
                    sleep(client::RETRY).await;
                    let again = async || subscribe(self.client, &self.cursors).await;
                    self.socket = Some(client::persist(again).await?);
                }
            }
        }
    }

    fn receive(&mut self, frame: &str) -> serde_json::Result<()> {
        for envelope in serde_json::from_str::<Vec<Value>>(frame)? {
            let topic = envelope["topic"].as_str().and_then(|it| self.cursors.get_mut(it));
            if let (Some(known), Some(cursor)) = (topic, envelope["cursor"].as_str()) {
                *known = Some(cursor.to_owned());
            }
            // A newer server may have events that this program does not know.
            self.received.extend(Event::deserialize(envelope).ok());
        }
        Ok(())
    }
}

/// The upgrade goes through the HTTP client, so it trusts the same certificates.
async fn subscribe(client: &Client, cursors: &Cursors) -> Result<Socket, Failure> {
    let request = client
        .at_root(Method::GET, "/live")
        .header("connection", "upgrade")
        .header("upgrade", "websocket")
        .header("sec-websocket-version", "13")
        .header("sec-websocket-key", generate_key());
    let response = client::send(request).await?;
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        return Err(Failure::Foreign(response.status()));
    }
    let any_size = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
    let mut socket =
        Socket::from_raw_socket(response.upgrade().await?, Role::Client, Some(any_size)).await;
    for (topic, cursor) in cursors {
        let op = json!({ "op": "subscribe", "topic": topic, "cursor": cursor });
        // A socket that cannot be written fails its next read too, and is then replaced.
        let _ = socket.send(Message::text(op.to_string())).await;
    }
    Ok(socket)
}
