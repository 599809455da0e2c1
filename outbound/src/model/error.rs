//! Why an attempt failed, in words for the person who reads the chat.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use super::Endpoint;
use crate::http;

/// A proxy's error page can be long, and only its start tells anything.
const MAX_MESSAGE_CHARS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("The model client could not start: {0}")]
    Setup(String),
    #[error("The model's URL must be an API base such as http://127.0.0.1:11434/v1.")]
    Url,
    #[error("The model's key has a character that no key has. Paste it again.")]
    Key,
    #[error("Could not reach the model server ({0}). Check that it is running, and its URL.")]
    Unreachable(String),
    #[error("The model server answered {status}: \"{message}\". {}", advice(*status))]
    Status { status: u16, message: String, retry_after: Option<Duration> },
    #[error("The model server failed while replying: \"{message}\".")]
    Stream { status: Option<u16>, message: String },
    #[error("The model server went silent, so the request was given up.")]
    Silent,
    #[error("The model's reply broke off before its end.")]
    EndedEarly,
    #[error("The model's reply passed the limit of {0} bytes.")]
    TooLarge(usize),
    #[error("The model ran out of tokens before it finished. Ask for less, or shorten the chat.")]
    OutOfTokens,
    #[error("The model's provider declined to answer this request.")]
    Declined,
    #[error("The model called the tool \"{0}\" in a form that cannot be read, so nothing was run.")]
    InvalidCall(String),
    #[error("The server's answer is not a model's ({0}). Check the URL, and which API it speaks.")]
    Unreadable(String),
}

impl Error {
    /// Whether the same request may succeed if it is made again.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Status { status, .. } | Self::Stream { status: Some(status), .. } => {
                matches!(status, 408 | 409 | 429 | 500 | 502..)
            }
            Self::Stream { status: None, .. }
            | Self::Unreachable(_)
            | Self::Silent
            | Self::EndedEarly
            | Self::InvalidCall(_) => true,
            Self::Setup(_)
            | Self::Url
            | Self::Key
            | Self::TooLarge(_)
            | Self::OutOfTokens
            | Self::Declined
            | Self::Unreadable(_) => false,
        }
    }

    /// How long the server asked to be left alone. It can be hours.
    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Status { retry_after, .. } => *retry_after,
            _ => None,
        }
    }

    pub(super) fn of_status(status: u16, headers: &HeaderMap, body: &[u8]) -> Self {
        let message = serde_json::from_slice(body)
            .map_or_else(|_| String::from_utf8_lossy(body).into_owned(), |body| message_in(&body));
        Self::Status { status, message, retry_after: http::retry_after(headers) }
    }

    /// From the `error` member of an event that came with HTTP 200.
    pub(super) fn of_event(error: &Value) -> Self {
        let status = match error["type"].as_str() {
            Some("invalid_request_error") => Some(400),
            Some("authentication_error") => Some(401),
            Some("billing_error" | "insufficient_quota") => Some(402),
            Some("permission_error") => Some(403),
            Some("not_found_error") => Some(404),
            _ => error["code"].as_u64().and_then(|code| code.try_into().ok()),
        };
        Self::Stream { status, message: message_in(error) }
    }

    /// Makes every word that came from the server fit to show: without the key, and short.
    pub(super) fn sanitised(mut self, endpoint: &Endpoint) -> Self {
        if let Self::Status { message, .. }
        | Self::Stream { message, .. }
        | Self::Unreachable(message)
        | Self::InvalidCall(message)
        | Self::Unreadable(message) = &mut self
        {
            *message = endpoint.redact(message).trim().chars().take(MAX_MESSAGE_CHARS).collect();
        }
        self
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

fn advice(status: u16) -> &'static str {
    match status {
        300..=399 => "Redirects are not followed: give the URL that it leads to.",
        401 | 403 => "Check the key.",
        402 => "Check the account's credit.",
        404 | 405 => {
            "Check the model's name, and that the URL is an API base, often ending in /v1."
        }
        429 => "Wait a little, or check the account's limits.",
        500.. => "Try again, or look at the model server's log.",
        _ => "Check that this model can use tools, and that the chat fits its context.",
    }
}

fn message_in(body: &Value) -> String {
    match body {
        Value::String(message) => message.clone(),
        _ => ["error", "message", "detail"]
            .iter()
            .find_map(|field| body.get(field))
            .map_or_else(|| body.to_string(), message_in),
    }
}
