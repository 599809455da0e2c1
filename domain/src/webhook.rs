//! A member's webhook gets a call when a gate that they can answer opens.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::{
    Timestamp,
    id::WebhookId,
    notification::{Notification, Subject},
};

pub const MOST_PER_MEMBER: usize = 10;
/// With [`backoff`], these span almost six hours.
pub const ATTEMPTS: i32 = 7;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub id: WebhookId,
    /// The rest of a webhook's URL is often its only credential, so it is never shown.
    pub origin: String,
    pub created_at: Timestamp,
    pub last_call: Option<WebhookCall>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct WebhookCall {
    pub at: Timestamp,
    /// Absent if the call was delivered.
    pub problem: Option<String>,
}

/// The pause after this many attempts. The first is longer than any call may take.
pub fn backoff(attempts: i32) -> SignedDuration {
    SignedDuration::from_secs(15 << (2 * (attempts - 1)))
}

/// Slack reads `text`, and ignores the fields that are there for programs.
pub fn gate_body(notification: &Notification, site: &str) -> Value {
    let Notification { project_id, prompt, subject, .. } = notification;
    let (need, gate) = match subject {
        Subject::Approval(gate) => ("Approval needed", gate),
        Subject::Question(gate) => ("Question", gate),
        _ => return Value::Null,
    };
    let (run, request) = (gate.run_id, gate.request_id);
    let url = format!("{site}/projects/{project_id}/runs/{run}?gate={request}");
    let repeats_prompt = prompt.trim().starts_with(gate.run_title.trim_end_matches('…'));
    let place =
        if repeats_prompt { String::new() } else { format!(" in “{}”", gate.run_title) };
    let mut body = body("gate.opened", &format!("{need}{place}: {prompt}\n{url}"));
    (body["url"], body["notification"]) = (json!(url), json!(notification));
    body
}

pub fn test_body() -> Value {
    body("test", "This is a test call from Crewroom.")
}

/// Escapes as Slack asks, so that `text` cannot mention anyone or disguise a link. Other chat
/// servers act on a bare `@channel`, which a zero-width space prevents.
fn body(kind: &str, text: &str) -> Value {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let text = text.replace('@', "@\u{200b}");
    json!({ "type": kind, "text": text, "mrkdwn": false, "unfurl_links": false })
}
