//! One read, through any of the interfaces that people and programs call.

use std::fmt;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::installation::Installation;
use super::ms_since;
use crate::Settings;
use crate::api::Api;
use crate::tab::Tab;

/// Names in braces are those of what was seeded.
pub enum Probe {
    Get(String),
    /// As a member who is in no project, and so may read little of what there is.
    GetAsNewcomer(&'static str),
    Snapshot(&'static str),
    Tool(&'static str, Value),
    Command(&'static str),
}

impl Probe {
    /// Milliseconds until all of the answer has been read.
    pub async fn time(&self, on: &Installation, settings: &Settings) -> Result<f64> {
        let Installation { server, names, .. } = on;
        let api = server.api()?;
        let get = |path: &str, api: &Api| -> Result<f64> {
            let request = api.request("GET", &names.fill(&format!("/api/v1{path}")));
            let start = Instant::now();
            api.send(request.body("")?).map(|_| ms_since(start))
        };
        match self {
            Self::Get(path) => get(path, api),
            Self::GetAsNewcomer(path) => get(path, &api.with_token(names.fill("{newcomer}"))),
            Self::Snapshot(topic) => {
                let (mut tab, topic) = (Tab::open(server, &api.token).await?, names.fill(topic));
                let start = Instant::now();
                tab.subscribe(&topic).await.map(|_| ms_since(start))
            }
            Self::Tool(name, arguments) => {
                let params = json!({ "name": name, "arguments": arguments });
                let call =
                    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
                let call = names.fill(&call.to_string());
                let request = (api.request("POST", "/mcp"))
                    .header("Content-Type", "application/json")
                    .header("Accept", "application/json, text/event-stream");
                let start = Instant::now();
                let answer = api.send(request.body(call.as_str())?)?;
                let (took, answer) = (ms_since(start), serde_json::from_slice::<Value>(&answer)?);
                ensure!(answer["result"]["isError"] == false, "{answer}");
                Ok(took)
            }
            Self::Command(line) => {
                let mut command = server.client(settings)?;
                command.args(names.fill(line).split(' '));
                let start = Instant::now();
                let output = command.output().await?;
                ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
                Ok(ms_since(start))
            }
        }
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Get(path) => write!(f, "`GET {path}`"),
            Self::GetAsNewcomer(path) => write!(f, "`GET {path}`, by a newcomer"),
            Self::Snapshot(topic) => write!(f, "Snapshot of `{topic}`"),
            Self::Tool(name, arguments) => write!(f, "MCP `{name} {arguments}`"),
            Self::Command(line) => write!(f, "`crewroom {line}`"),
        }
    }
}
