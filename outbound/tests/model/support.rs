use std::process::Stdio;

use outbound::model::{Api, Call, Client, Endpoint, Error, Message, Reply, Request, Tool};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

pub const APIS: [Api; 2] = [Api::OpenAi, Api::Anthropic];
const SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../web/test-support/scripted-model.mjs");

/// A scripted server and a client of it. The server exits when this is dropped.
pub struct Model {
    pub client: Client,
    pub endpoint: Endpoint,
    pub process: Child,
    control: reqwest::Client,
}

impl Model {
    pub async fn start(api: Api) -> Self {
        let mut command = Command::new("node");
        let command = command.arg(SERVER).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().expect("node is on the PATH");
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let url = lines.next_line().await.unwrap().expect("the server prints its URL");
        Self {
            client: Client::new().unwrap(),
            endpoint: Endpoint { api, url, key: None },
            process,
            control: outbound::http::client().unwrap().build().unwrap(),
        }
    }

    /// Scripts one reply, and asks for it.
    pub async fn says(&self, reply: Value) -> Result<Reply, Error> {
        self.post("script", reply).await;
        self.ask(&hello()).await
    }

    pub async fn ask(&self, request: &Request) -> Result<Reply, Error> {
        self.client.reply(&self.endpoint, request, |_| {}).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        let request = self.control.post(format!("{}/{path}", self.endpoint.url)).json(&body);
        request.send().await.unwrap().json().await.unwrap()
    }

    pub async fn get(&self, path: &str) -> Value {
        let request = self.control.get(format!("{}/{path}", self.endpoint.url));
        request.send().await.unwrap().json().await.unwrap()
    }
}

pub fn hello() -> Request {
    Request {
        model: "scripted".into(),
        system: "Be brief.".into(),
        messages: vec![Message::User("Hello".into())],
        tools: vec![Tool {
            name: "read".into(),
            description: "Reads a document.".into(),
            parameters: json!({ "type": "object", "properties": { "path": { "type": "string" } } }),
        }],
    }
}

pub fn read_call(id: &str, path: &str) -> Call {
    Call { id: id.into(), name: "read".into(), arguments: json!({ "path": path }) }
}

/// An event of OpenAI's stream.
pub fn chunk(delta: Value) -> Value {
    json!({ "choices": [{ "delta": delta }] })
}

pub fn finish(reason: &str) -> Value {
    json!({ "choices": [{ "delta": {}, "finish_reason": reason }] })
}

/// The event of Anthropic's stream that says why the reply ended.
pub fn stop(reason: &str) -> Value {
    json!({ "type": "message_delta", "delta": { "stop_reason": reason } })
}

/// An event that carries some text, in either API.
pub fn text_event(api: Api, text: &str) -> Value {
    match api {
        Api::OpenAi => chunk(json!({ "content": text })),
        Api::Anthropic => json!({
            "type": "content_block_delta", "index": 0, "delta": { "type": "text_delta", "text": text },
        }),
    }
}
