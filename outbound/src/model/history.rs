//! Reshapes a thread into the history that the strictest provider accepts.
//!
//! Real threads are untidy: people write twice in a row or while a tool runs, a stopped turn leaves
//! an empty reply or a call with no result, and local servers use the same call id in every reply.
//! Any of these, sent as it is, makes a provider refuse this request and every later one.

use serde_json::Value;

use super::{Message, draft::Ids};

const NO_RESULT: &str = "This call was interrupted, and its outcome is not known.";
const EMPTY_RESULT: &str = "(no output)";
/// Stands in where a provider requires the user to speak: first, and last.
const GO_ON: &str = "Continue.";

/// Turns alternate, except that the assistant may go on after its own calls. None is empty.
pub(super) enum Turn<'a> {
    User(String),
    Assistant { text: String, calls: Vec<AnsweredCall<'a>> },
}

pub(super) struct AnsweredCall<'a> {
    pub id: String,
    pub name: &'a str,
    pub arguments: &'a Value,
    pub result: &'a str,
    pub failed: bool,
}

pub(super) fn turns(messages: &[Message]) -> Vec<Turn<'_>> {
    let mut turns: Vec<Turn> = Vec::new();
    let mut ids = Ids::default();
    // Each call that has no result yet: its id in the thread, its turn, and its place in the turn.
    let mut waiting = Vec::new();

    for message in messages {
        match message {
            Message::User(text) if is_blank(text) => {}
            Message::User(text) => match turns.last_mut() {
                Some(Turn::User(earlier)) => append(earlier, text),
                _ => turns.push(Turn::User(text.clone())),
            },
            Message::Assistant { text, calls } if is_blank(text) && calls.is_empty() => {}
            Message::Assistant { text, calls } => {
                let earlier = turns.pop_if(|turn| turn.is_plain_reply());
                let mut said = earlier.map(Turn::into_text).unwrap_or_default();
                append(&mut said, text);
                if turns.is_empty() {
                    turns.push(Turn::User(GO_ON.into()));
                }
                let calls = calls.iter().enumerate().map(|(place, call)| {
                    waiting.push((&call.id, turns.len(), place));
                    AnsweredCall {
                        id: ids.claim(&call.id),
                        name: &call.name,
                        arguments: &call.arguments,
                        result: NO_RESULT,
                        failed: true,
                    }
                });
                let calls = calls.collect();
                turns.push(Turn::Assistant { text: said, calls });
            }
            Message::ToolResult { call_id, text, failed } => {
                let Some(found) = waiting.iter().rposition(|(id, ..)| *id == call_id) else {
                    continue;
                };
                let (_, turn, place) = waiting.remove(found);
                if let Turn::Assistant { calls, .. } = &mut turns[turn] {
                    calls[place].result = if is_blank(text) { EMPTY_RESULT } else { text };
                    calls[place].failed = *failed;
                }
            }
        }
    }
    if turns.last().is_none_or(Turn::is_plain_reply) {
        turns.push(Turn::User(GO_ON.into()));
    }
    turns
}

impl Turn<'_> {
    fn is_plain_reply(&self) -> bool {
        matches!(self, Self::Assistant { calls, .. } if calls.is_empty())
    }

    fn into_text(self) -> String {
        let (Self::User(text) | Self::Assistant { text, .. }) = self;
        text
    }
}

pub(super) fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

fn append(text: &mut String, more: &str) {
    if is_blank(more) {
        return;
    }
    if !text.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(more);
}
