use std::collections::HashMap;

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use super::{Value, eventually};

/// A server for webhooks and calendars to call. The test answers each call itself.
pub struct Receiver {
    pub host: String,
    listener: TcpListener,
}

pub struct Call {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: String,
    stream: BufReader<TcpStream>,
}

impl Receiver {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        Self { host: listener.local_addr().unwrap().to_string(), listener }
    }

    pub async fn call(&self) -> Call {
        eventually("a call", self.call_if_ever()).await
    }

    /// Answers each call by its path, until `work` is done.
    pub async fn serves<T>(
        &self,
        answer: impl Fn(&str) -> (u16, String),
        work: impl Future<Output = T>,
    ) -> T {
        let serving = async {
            loop {
                let mut call = self.call().await;
                let (status, body) = answer(&call.path);
                call.answer_with(status, &body).await;
            }
        };
        tokio::select! { done = work => done, never = serving => never }
    }

    pub async fn call_if_ever(&self) -> Call {
        let mut stream = BufReader::new(self.listener.accept().await.unwrap().0);
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(stream.read_line(&mut head).await.unwrap(), 0, "the caller hung up");
        }
        let fields = head.lines().filter_map(|line| line.split_once(": "));
        let headers: HashMap<_, String> =
            fields.map(|(name, value)| (name.to_lowercase(), value.into())).collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |it| it.parse().unwrap())];
        stream.read_exact(&mut body).await.unwrap();
        let path = head.split(' ').nth(1).unwrap().into();
        Call { path, headers, body: String::from_utf8(body).unwrap(), stream }
    }
}

impl Call {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub async fn answer(&mut self, status: u16) {
        self.answer_with(status, "").await;
    }

    /// Every answer names another place, so that a client which follows redirects would show.
    pub async fn answer_with(&mut self, status: u16, body: &str) {
        let rest = format!("location: /elsewhere\r\ncontent-length: {}", body.len());
        let answer =
            format!("HTTP/1.1 {status} Scripted\r\nconnection: close\r\n{rest}\r\n\r\n{body}");
        self.stream.write_all(answer.as_bytes()).await.unwrap();
    }
}
