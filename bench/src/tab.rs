//! A browser tab's `/live` socket.

use anyhow::{Context, Result};
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::client::in_time;
use crate::server::Server;

pub struct Tab(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Tab {
    pub async fn open(server: &Server, token: &str) -> Result<Self> {
        let url = format!("ws://{}/live?token={token}", server.address);
        let config = WebSocketConfig::default().read_buffer_size(4096);
        Ok(Self(connect_async_with_config(url, Some(config), true).await?.0))
    }

    /// Returns the text of the topic's snapshot.
    pub async fn subscribe(&mut self, topic: &str) -> Result<String> {
        self.0.send(json!({ "op": "subscribe", "topic": topic }).to_string().into()).await?;
        in_time(self.receives(["snapshot"])).await
    }

    /// Reads until events of all these types have come, and returns the text of all that did.
    pub async fn receives<const N: usize>(&mut self, types: [&str; N]) -> Result<String> {
        let mut text = String::new();
        while !types.iter().all(|kind| text.contains(kind)) {
            if let Message::Text(frame) = self.0.next().await.context("the socket ended")?? {
                text += &frame;
            }
        }
        Ok(text)
    }
}
