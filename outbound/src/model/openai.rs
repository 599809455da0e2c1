//! OpenAI's Chat Completions format, read loosely enough for the servers that imitate it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Error, Request, Usage,
    draft::{CallPiece, Draft, Stop},
    history::{self, AnsweredCall, Turn},
};

pub(super) fn body(request: &Request) -> Value {
    let mut messages = Vec::new();
    if !history::is_blank(&request.system) {
        messages.push(json!({ "role": "system", "content": request.system }));
    }
    for turn in history::turns(&request.messages) {
        match turn {
            Turn::User(text) => messages.push(json!({ "role": "user", "content": text })),
            Turn::Assistant { text, calls } => {
                let content = Some(text).filter(|text| !text.is_empty());
                let mut message = json!({ "role": "assistant", "content": content });
                if !calls.is_empty() {
                    message["tool_calls"] = calls.iter().map(tool_call).collect();
                }
                messages.push(message);
                messages.extend(calls.iter().map(tool_result));
            }
        }
    }

    let mut body = json!({
        "model": request.model,
        "stream": true,
        "stream_options": { "include_usage": true },
    });
    body["messages"] = messages.into();
    if !request.tools.is_empty() {
        let tools = request.tools.iter().map(|tool| {
            json!({ "type": "function", "function": {
                "name": tool.name, "description": tool.description, "parameters": tool.parameters,
            }})
        });
        body["tools"] = tools.collect();
    }
    body
}

fn tool_call(call: &AnsweredCall) -> Value {
    let function = json!({ "name": call.name, "arguments": call.arguments.to_string() });
    json!({ "id": call.id, "type": "function", "function": function })
}

fn tool_result(call: &AnsweredCall) -> Value {
    // This format has no flag for a failure.
    let content = format!("{}{}", if call.failed { "Error: " } else { "" }, call.result);
    json!({ "role": "tool", "tool_call_id": call.id, "content": content })
}

// Any field can be missing or null on some server.
#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<Tokens>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    delta: Option<Delta>,
    finish_reason: Option<String>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Delta {
    content: Option<String>,
    refusal: Option<String>,
    tool_calls: Option<Vec<CallDelta>>,
}

#[derive(Deserialize)]
struct CallDelta {
    index: Option<u64>,
    id: Option<String>,
    function: Option<Function>,
}

#[derive(Default, Deserialize)]
struct Function {
    name: Option<String>,
    arguments: Option<Value>,
}

#[derive(Deserialize)]
struct Tokens {
    prompt_tokens: Option<u32>,
    completion_tokens: Option<u32>,
}

/// Adds one event of the stream to the draft.
pub(super) fn read(data: &str, draft: &mut Draft) -> Result<(), Error> {
    if data.trim() == "[DONE]" {
        draft.closed = true;
        return Ok(());
    }
    let chunk: Chunk = serde_json::from_str(data)?;
    let mut choice = chunk.choices.into_iter().flatten().next();
    if let Some(error) = chunk.error.or_else(|| choice.as_mut()?.error.take()) {
        return Err(Error::of_event(&error));
    }
    if let Some(tokens) = chunk.usage {
        draft.usage = Usage {
            input_tokens: tokens.prompt_tokens.unwrap_or_default(),
            output_tokens: tokens.completion_tokens.unwrap_or_default(),
        };
    }
    let Some(choice) = choice else { return Ok(()) };

    let delta = choice.delta.unwrap_or_default();
    draft.text.extend([delta.content, delta.refusal].into_iter().flatten());
    for call in delta.tool_calls.into_iter().flatten() {
        draft.add(call.into());
    }
    draft.stop = match choice.finish_reason.as_deref() {
        None | Some("") => draft.stop,
        Some("length") => Some(Stop::OutOfTokens),
        Some("content_filter") => Some(Stop::Declined),
        Some("error" | "abort") => return Err(Error::EndedEarly),
        // Whether there are calls is not read from here: some servers say `stop` after them.
        Some(_) => Some(Stop::Finished),
    };
    Ok(())
}

impl From<CallDelta> for CallPiece {
    fn from(call: CallDelta) -> Self {
        let function = call.function.unwrap_or_default();
        Self {
            index: call.index,
            id: call.id.unwrap_or_default(),
            name: function.name.unwrap_or_default(),
            arguments: match function.arguments {
                None => String::new(),
                Some(Value::String(piece)) => piece,
                Some(whole) => whole.to_string(),
            },
        }
    }
}
