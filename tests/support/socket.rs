use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async,
    tungstenite::{Error, Message, client::IntoClientRequest},
};

use super::{User, eventually};

pub struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    /// The socket, or the HTTP status with which the upgrade was refused.
    pub async fn connect(url: &str, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let mut request = url.replacen("http", "ws", 1).into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        match connect_async(request).await {
            Ok((stream, _)) => Ok(Self(stream)),
            Err(Error::Http(response)) => Err(response.status().as_u16()),
            Err(other) => panic!("{other}"),
        }
    }

    /// `None` if no server is there to take it.
    pub async fn try_connect(url: &str) -> Option<Self> {
        connect_async(url.replacen("http", "ws", 1)).await.ok().map(|(stream, _)| Self(stream))
    }

    pub async fn send(&mut self, message: impl Into<Message>) {
        self.try_send(message).await.expect("the socket closed");
    }

    pub async fn try_send(&mut self, message: impl Into<Message>) -> Option<()> {
        self.0.send(message.into()).await.ok()
    }

    /// The next message, or the close code: 1006 if the connection just ended.
    pub async fn next(&mut self) -> Result<Vec<u8>, u16> {
        let past_pings = async {
            loop {
                match self.0.next().await {
                    Some(Ok(Message::Close(frame))) => {
                        return Err(frame.map_or(1005, |it| it.code.into()));
                    }
                    Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                    Some(Ok(message)) => return Ok(message.into_data().into()),
                    _ => return Err(1006),
                }
            }
        };
        eventually("a frame", past_pings).await
    }

    pub async fn closed(&mut self) -> u16 {
        loop {
            if let Err(code) = self.next().await {
                return code;
            }
        }
    }
}

impl User {
    pub async fn socket(&self, path: &str) -> Result<Socket, u16> {
        Socket::connect(&format!("{}{path}?token={}", self.url, self.token), &[]).await
    }
}
