//! A turn is an agent's response to one message: model replies and tool calls, until a reply
//! calls no tool.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal,
    document::Version,
    id::{CallId, DocumentId, GateId, MessageId, RevisionId, TurnId},
    named_enum,
};

named_enum! {
    pub enum TurnState { Queued, Running, Waiting, Done, Failed, Stopped }
}

impl TurnState {
    pub const OPEN: [Self; 3] = [Self::Queued, Self::Running, Self::Waiting];
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Turn {
    pub id: TurnId,
    pub state: TurnState,
    pub failure: Option<Failure>,
    /// The reply so far. It is never stored: a finished reply is a message.
    pub text: String,
}

impl Turn {
    pub fn new(id: TurnId, state: TurnState) -> Self {
        Self { id, state, failure: None, text: String::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Failure {
    pub code: String,
    pub detail: String,
}

impl Failure {
    /// A turn that has used up its steps has none left for a retry. One whose outcome is unknown
    /// needs a person to find out first.
    pub fn can_retry(&self) -> bool {
        self.code != Refusal::TooManySteps(0).code() && !self.hides_outcome()
    }

    pub fn hides_outcome(&self) -> bool {
        self.code == Refusal::OutcomeUnknown(String::new()).code()
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self { code: refusal.code().into(), detail: refusal.to_string() }
    }
}

named_enum! {
    pub enum CallState { Pending, Waiting, Done, Failed, Cancelled }
}

impl CallState {
    pub const OPEN: [Self; 2] = [Self::Pending, Self::Waiting];
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    pub id: CallId,
    pub message_id: MessageId,
    /// The id that the model gave the call, which its result must quote.
    pub model_call_id: String,
    pub name: String,
    pub arguments: serde_json::Value,
    pub state: CallState,
    pub result: Option<String>,
    /// Its result, or text in its arguments, is cut short. The message's own route has them whole.
    #[serde(default)]
    pub truncated: bool,
    #[serde(rename = "requestId")]
    pub gate_id: Option<GateId>,
    pub document_id: Option<DocumentId>,
    /// The revision that the call wrote.
    pub revision_id: Option<RevisionId>,
}

impl ToolCall {
    pub fn new(
        message_id: MessageId,
        model_call_id: String,
        name: String,
        arguments: serde_json::Value,
    ) -> Self {
        Self {
            id: CallId::generate(),
            message_id,
            model_call_id,
            name,
            arguments,
            state: CallState::Pending,
            result: None,
            truncated: false,
            gate_id: None,
            document_id: None,
            revision_id: None,
        }
    }

    /// As a transcript first shows it. One call can read or write a whole document.
    pub fn abridged(mut self) -> Self {
        self.truncated |= self.result.as_mut().is_some_and(cut) | cut_within(&mut self.arguments);
        self
    }
}

const ABRIDGED_BYTES: usize = 2000;

/// Whether there was anything to cut.
fn cut(text: &mut String) -> bool {
    let is_long = text.len() > ABRIDGED_BYTES;
    if is_long {
        *text = text[..text.floor_char_boundary(ABRIDGED_BYTES)].to_owned();
    }
    is_long
}

fn cut_within(value: &mut serde_json::Value) -> bool {
    let or_within = |was_cut: bool, inner: &mut serde_json::Value| cut_within(inner) | was_cut;
    match value {
        serde_json::Value::String(text) => cut(text),
        serde_json::Value::Array(items) => items.iter_mut().fold(false, or_within),
        serde_json::Value::Object(fields) => fields.values_mut().fold(false, or_within),
        _ => false,
    }
}

/// What approving a held call does. It is fixed when the gate opens, so that approval applies what
/// the person was shown, to the document that they were shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Held {
    Change {
        document: DocumentId,
        before: String,
        after: String,
    },
    Create {
        path: String,
        markdown: String,
    },
    /// An earlier call of the same reply writes to the same document, and carries this one's change.
    With(CallId),
}

/// How a tool call ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub state: CallState,
    pub result: String,
    pub document: Option<DocumentId>,
    /// The document's text as the model now knows it: the base of its next write.
    pub seen: Option<Version>,
    pub revision: Option<RevisionId>,
}

impl Outcome {
    pub fn done(result: impl ToString) -> Self {
        let result = result.to_string();
        Self { state: CallState::Done, result, document: None, seen: None, revision: None }
    }

    pub fn failed(result: impl ToString) -> Self {
        Self { state: CallState::Failed, ..Self::done(result) }
    }

    pub fn cancelled() -> Self {
        Self { state: CallState::Cancelled, ..Self::done("The turn was stopped before this ran.") }
    }

    /// Of an outside call whose turn ended after it was sent.
    pub fn unknown() -> Self {
        let result = "The call was sent, but no result came back. It may have taken effect.";
        Self { state: CallState::Cancelled, ..Self::done(result) }
    }

    pub fn saved(
        document: DocumentId,
        seen: Option<Version>,
        revision: Option<RevisionId>,
    ) -> Self {
        let result = format!("Saved the document with id {document}.");
        Self { document: Some(document), seen, revision, ..Self::done(result) }
    }
}
