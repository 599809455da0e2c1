//! A model server that speaks OpenAI's format, and says each token when a scenario tells it to.

use anyhow::{Result, ensure};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::server::HOST;

/// In every token, and nowhere else.
pub const MARK: char = '~';

pub struct Model {
    listener: TcpListener,
    pub url: String,
}

impl Model {
    pub async fn start() -> Result<Self> {
        let listener = TcpListener::bind((HOST, 0)).await?;
        Ok(Self { url: format!("http://{}/v1", listener.local_addr()?), listener })
    }

    /// Resolves once all of the next request has been read.
    pub async fn asked(&self) -> Result<Reply> {
        let mut stream = BufReader::new(self.listener.accept().await?.0);
        let (mut line, mut length) = (String::new(), 0);
        while line != "\r\n" {
            line.clear();
            ensure!(stream.read_line(&mut line).await? > 0, "the request ended early");
            if let Some(value) = line.strip_prefix("content-length:") {
                length = value.trim().parse()?;
            }
        }
        stream.read_exact(&mut vec![0; length]).await?;
        let mut stream = stream.into_inner();
        stream.set_nodelay(true)?;
        let head =
            "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n";
        stream.write_all(head.as_bytes()).await?;
        let chunk = json!({
            "id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 0, "model": "bench",
            "choices": [{ "index": 0, "delta": { "content": format!("word{MARK} ") }, "finish_reason": null }],
        });
        Ok(Reply { stream, token: format!("data: {chunk}\n\n") })
    }
}

pub struct Reply {
    stream: TcpStream,
    token: String,
}

impl Reply {
    pub async fn say_token(&mut self) -> Result<()> {
        Ok(self.stream.write_all(self.token.as_bytes()).await?)
    }

    pub async fn finish(mut self) -> Result<()> {
        let stop = json!({ "choices": [{ "delta": {}, "finish_reason": "stop" }] });
        Ok(self.stream.write_all(format!("data: {stop}\n\ndata: [DONE]\n\n").as_bytes()).await?)
    }
}
