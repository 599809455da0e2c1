//! `ask_user` and `request_approval`: the tools that open a gate.

use domain::{Result, gate::Ask};
use outbound::model::Tool;
use serde::Deserialize;
use serde_json::{Value, json};

pub const ASK_USER: &str = "ask_user";
pub const REQUEST_APPROVAL: &str = "request_approval";

#[derive(Deserialize)]
pub struct Question {
    question: String,
    options: Option<Vec<String>>,
    expires_in_seconds: Option<u32>,
}

#[derive(Deserialize)]
pub struct Approval {
    summary: String,
    expires_in_seconds: Option<u32>,
}

pub fn ask_user() -> Tool {
    Tool {
        name: ASK_USER.into(),
        description: "Ask the person a question, and wait for their answer.".into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "question": { "type": "string" },
                "options": { "type": "array", "items": { "type": "string" }, "description": "Answers to offer." },
                "expires_in_seconds": expiry(),
            },
            "required": ["question"],
        }),
    }
}

pub fn request_approval() -> Tool {
    Tool {
        name: REQUEST_APPROVAL.into(),
        description:
            "Ask the person to approve a step before you take it, and wait for their decision."
                .into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "summary": { "type": "string", "description": "What you will do if they approve." },
                "expires_in_seconds": expiry(),
            },
            "required": ["summary"],
        }),
    }
}

pub fn question(Question { question, options, expires_in_seconds }: Question) -> Result<Ask> {
    Ask::question(question, options.unwrap_or_default()).checked()?.expiring(expires_in_seconds)
}

pub fn approval(Approval { summary, expires_in_seconds }: Approval) -> Result<Ask> {
    Ask::approval(summary, Vec::new()).checked()?.expiring(expires_in_seconds)
}

fn expiry() -> Value {
    json!({ "type": "integer", "description": "Only if a late answer is useless. By default you wait for as long as it takes." })
}
