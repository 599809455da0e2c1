//! A streaming client for OpenAI-compatible servers and for Anthropic.
//!
//! One call is one attempt: whether to retry is the caller's decision, helped by
//! [`Error::is_transient`]. Text is handed over as it arrives, but tool calls are returned only
//! once the server has said that the reply is complete and all their arguments have parsed.
//!
//! The wire formats are read here, on `reqwest` and `sse-stream`, because servers that call
//! themselves compatible disagree on how to stream a tool call. `genai` 0.7 drops a call that has
//! no `index`, fuses calls that share one, and empties arguments that are sent as an object.

mod anthropic;
mod client;
mod draft;
mod error;
mod history;
mod openai;

use std::fmt;

use serde_json::Value;

pub use self::{
    client::{Client, Limits},
    error::Error,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    OpenAi,
    Anthropic,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Endpoint {
    pub api: Api,
    /// An API base, such as `http://127.0.0.1:11434/v1`.
    pub url: String,
    pub key: Option<String>,
}

impl Endpoint {
    /// The key without the white space that comes along when it is pasted.
    fn key(&self) -> Option<&str> {
        self.key.as_deref().map(str::trim).filter(|key| !key.is_empty())
    }

    /// Servers quote a wrong key back in their errors.
    fn redact(&self, text: &str) -> String {
        self.key().map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"))
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("api", &self.api)
            .field("url", &self.redact(&self.url))
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub model: String,
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<Tool>,
}

/// A thread as it happened. The client reshapes it into what a strict provider accepts.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    User(String),
    Assistant { text: String, calls: Vec<Call> },
    ToolResult { call_id: String, text: String, failed: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Never empty, and unique in its reply. Another reply may use it again.
    pub id: String,
    pub name: String,
    /// Always an object.
    pub arguments: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<Call>,
    pub usage: Usage,
}

/// Zero where the server does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The whole prompt, cached or not.
    pub input_tokens: u32,
    pub output_tokens: u32,
}
