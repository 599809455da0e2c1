//! Anthropic's Messages format.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{
    Error, Request, Usage,
    draft::{CallPiece, Draft, Stop},
    history::{self, AnsweredCall, Turn},
};

pub(super) const VERSION: &str = "2023-06-01";

/// The API requires a number, and refuses one above the model's own limit. This suits every model
/// since Claude 3.7.
const MAX_TOKENS: u32 = 32_000;

pub(super) fn body(request: &Request) -> Value {
    let mut messages: Vec<(&str, Vec<Value>)> = Vec::new();
    let mut add = |role, block| match messages.last_mut() {
        Some((last, blocks)) if *last == role => blocks.push(block),
        _ => messages.push((role, vec![block])),
    };
    for turn in history::turns(&request.messages) {
        match turn {
            Turn::User(text) => add("user", text_block(&text)),
            Turn::Assistant { text, calls } => {
                if !text.is_empty() {
                    add("assistant", text_block(&text));
                }
                calls.iter().for_each(|call| add("assistant", tool_use(call)));
                calls.iter().for_each(|call| add("user", tool_result(call)));
            }
        }
    }
    // Each step of a turn sends all that the step before it sent, so that much is worth caching.
    if let Some(last) = messages.last_mut().and_then(|(_, blocks)| blocks.last_mut()) {
        cache_up_to(last);
    }

    let mut body = json!({ "model": request.model, "max_tokens": MAX_TOKENS, "stream": true });
    body["messages"] =
        messages.iter().map(|(role, blocks)| json!({ "role": role, "content": blocks })).collect();
    if !history::is_blank(&request.system) {
        body["system"] = json!([text_block(&request.system)]);
        cache_up_to(&mut body["system"][0]);
    }
    if !request.tools.is_empty() {
        let tools = request.tools.iter().map(|tool| {
            json!({
                "name": tool.name, "description": tool.description, "input_schema": tool.parameters,
            })
        });
        body["tools"] = tools.collect();
    }
    body
}

fn cache_up_to(block: &mut Value) {
    block["cache_control"] = json!({ "type": "ephemeral" });
}

fn text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn tool_use(call: &AnsweredCall) -> Value {
    json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments })
}

fn tool_result(call: &AnsweredCall) -> Value {
    json!({
        "type": "tool_result",
        "tool_use_id": call.id,
        "content": call.result,
        "is_error": call.failed,
    })
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    MessageStart {
        message: Opening,
    },
    ContentBlockStart {
        index: u64,
        content_block: Content,
    },
    ContentBlockDelta {
        index: u64,
        delta: Content,
    },
    MessageDelta {
        delta: Ending,
        usage: Option<Tokens>,
    },
    MessageStop,
    /// The API reserves the right to add kinds of events and of content.
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Content {
    #[serde(alias = "text_delta")]
    Text {
        text: String,
    },
    ToolUse {
        #[serde(default)]
        id: String,
        name: String,
        input: Option<Map<String, Value>>,
    },
    InputJsonDelta {
        partial_json: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Opening {
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
struct Ending {
    stop_reason: Option<String>,
}

#[derive(Deserialize)]
struct Tokens {
    input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
    output_tokens: Option<u32>,
}

/// Adds one event of the stream to the draft.
pub(super) fn read(data: &str, draft: &mut Draft) -> Result<(), Error> {
    let event: Value = serde_json::from_str(data)?;
    // Checked before the event's type, which gateways leave out of their errors.
    if !event["error"].is_null() {
        return Err(Error::of_event(&event["error"]));
    }
    match Event::deserialize(event)? {
        Event::MessageStart { message } => count(message.usage, &mut draft.usage),
        Event::ContentBlockStart { index, content_block: content }
        | Event::ContentBlockDelta { index, delta: content } => add(index, content, draft),
        Event::MessageDelta { delta, usage } => {
            count(usage, &mut draft.usage);
            draft.stop = match delta.stop_reason.as_deref() {
                None => draft.stop,
                Some("max_tokens" | "model_context_window_exceeded") => Some(Stop::OutOfTokens),
                Some("refusal") => Some(Stop::Declined),
                Some(_) => Some(Stop::Finished),
            };
        }
        Event::MessageStop => draft.closed = true,
        Event::Other => {}
    }
    Ok(())
}

fn add(index: u64, content: Content, draft: &mut Draft) {
    let index = Some(index);
    match content {
        Content::Text { text } => draft.text.push_str(&text),
        Content::ToolUse { id, name, input } => {
            // An empty input is a placeholder for the pieces that follow.
            let input = input.filter(|input| !input.is_empty());
            let arguments = input.map(|input| Value::Object(input).to_string()).unwrap_or_default();
            draft.add(CallPiece { index, id, name, arguments });
        }
        Content::InputJsonDelta { partial_json } => {
            draft.add(CallPiece { index, arguments: partial_json, ..CallPiece::default() });
        }
        Content::Other => {}
    }
}

/// Counts are running totals, and an event may leave some of them out.
fn count(tokens: Option<Tokens>, usage: &mut Usage) {
    let Some(tokens) = tokens else { return };
    let input =
        [tokens.input_tokens, tokens.cache_creation_input_tokens, tokens.cache_read_input_tokens];
    let input = input.into_iter().flatten().fold(0, u32::saturating_add);
    usage.input_tokens = usage.input_tokens.max(input);
    usage.output_tokens = usage.output_tokens.max(tokens.output_tokens.unwrap_or_default());
}
