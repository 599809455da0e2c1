use std::process::Stdio;

use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::{Value, eventually, http, json, text};

/// The scripted model server that the browser tests use too. It rejects a malformed history.
pub struct ScriptedModel {
    pub url: String,
    _process: Child,
}

pub fn says(text: &str) -> Value {
    json!({ "text": text })
}

pub fn calls(tool: &str, arguments: Value) -> Value {
    json!({ "calls": [{ "name": tool, "arguments": arguments }] })
}

pub fn uses_document(arguments: Value) -> Value {
    calls("document", arguments)
}

/// Starts a script of the browser tests' that serves, and returns the URL that it prints.
pub(super) async fn node_server(script: &str) -> (String, Child) {
    let mut process = Command::new("node")
        .arg(format!("{}/web/test-support/{script}", env!("CARGO_MANIFEST_DIR")))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .expect("the tests need Node.js");
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
    (lines.next_line().await.unwrap().unwrap(), process)
}

impl ScriptedModel {
    pub async fn start() -> Self {
        let (url, _process) = node_server("scripted-model.mjs").await;
        Self { url, _process }
    }

    /// Queues one reply for each request to come. A request that finds none waits.
    pub async fn script<const N: usize>(&self, replies: [Value; N]) {
        let sent = http().post(format!("{}/script", self.url)).json(&replies[..]).send().await;
        sent.unwrap().error_for_status().unwrap();
    }

    /// Lets a reply that has `holdAfter` go on.
    pub async fn release(&self) {
        http().post(format!("{}/release", self.url)).send().await.unwrap();
    }

    /// Waits for the `number`th request, counting from 1, and returns its body.
    pub async fn request(&self, number: usize) -> Value {
        let asked = http().get(format!("{}/requests?count={number}", self.url)).send();
        let all: Value = eventually("a model request", asked).await.unwrap().json().await.unwrap();
        all[number - 1].clone()
    }

    /// The last message of the `number`th request, which after a tool call is its result.
    pub async fn was_told(&self, number: usize) -> String {
        text(&self.request(number).await["messages"].as_array().unwrap().last().unwrap()["content"])
    }
}
