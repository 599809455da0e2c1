//! `ask_user` and `request_approval`: the tools that open a gate.

use domain::{Refusal, Result, gate::Ask, limits::within};
use outbound::model::Tool;
use serde::Deserialize;
use serde_json::json;

pub const ASK_USER: &str = "ask_user";
pub const REQUEST_APPROVAL: &str = "request_approval";
const LONGEST: usize = 16 * 1024;

#[derive(Deserialize)]
pub struct Question {
    question: String,
    options: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub struct Approval {
    summary: String,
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
            "properties": { "summary": { "type": "string", "description": "What you will do if they approve." } },
            "required": ["summary"],
        }),
    }
}

pub fn question(Question { question, options }: Question) -> Result<Ask> {
    let options = options.unwrap_or_default();
    within("The list of options", options.iter().map(|it| it.len() + 1).sum(), LONGEST)?;
    Ok(Ask::question(prompt(question)?, options))
}

pub fn approval(Approval { summary }: Approval) -> Result<Ask> {
    Ok(Ask::approval(prompt(summary)?, Vec::new()))
}

fn prompt(text: String) -> Result<String> {
    within("The request", text.len(), LONGEST)?;
    Some(text)
        .filter(|text| !text.trim().is_empty())
        .ok_or_else(|| Refusal::invalid("Say what you are asking."))
}
