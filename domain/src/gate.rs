//! A gate is a question or an approval that a run waits on.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result, Timestamp,
    diff::Hunk,
    id::{AgentId, DocumentId, GateId, ProjectId, RunId, ThreadId},
    limits::within,
    named_enum,
};

const LONGEST_TEXT: usize = 16 * 1024;
const LONGEST_WAIT: u32 = 30 * 24 * 3600;

named_enum! {
    pub enum GateKind { Approval, Question }
}

named_enum! {
    pub enum GateState { Pending, Approved, Rejected, Answered, Expired, Cancelled }
}

impl GateState {
    pub fn is_closed(self) -> bool {
        self != Self::Pending
    }
}

named_enum! {
    /// How far an approval of held writes reaches: those writes, those documents for the
    /// rest of the thread, or their folders whenever this agent writes there. For the coordinator,
    /// and for a document that is set to "agents must ask", `Always` is the same as `Chat`.
    #[derive(Default)]
    pub enum Remember { #[default] Once, Chat, Always }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gate {
    #[serde(rename = "requestId")]
    pub id: GateId,
    pub project_id: ProjectId,
    pub run_id: RunId,
    #[serde(rename = "sessionId")]
    pub thread_id: ThreadId,
    #[serde(flatten)]
    pub ask: Ask,
    pub state: GateState,
    pub state_version: i32,
    pub answer: Option<String>,
    pub answered_by: Option<String>,
    pub remember: Remember,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
}

/// What a gate puts to a person.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Ask {
    pub kind: GateKind,
    pub prompt: String,
    pub options: Vec<String>,
    /// The writes that approval would let through.
    pub changes: Vec<HeldChange>,
    /// What approval would let agents do from then on, for the triggers that it sets up.
    #[serde(default)]
    pub standing: Vec<StandingWrite>,
    /// How long to wait. Once the gate is open, its `expires_at` says.
    #[serde(skip)]
    patience: Option<SignedDuration>,
}

impl Ask {
    pub fn approval(prompt: String, changes: Vec<HeldChange>) -> Self {
        Self {
            kind: GateKind::Approval,
            prompt,
            options: Vec::new(),
            changes,
            standing: Vec::new(),
            patience: None,
        }
    }

    pub fn question(prompt: String, options: Vec<String>) -> Self {
        Self {
            kind: GateKind::Question,
            prompt,
            options,
            changes: Vec::new(),
            standing: Vec::new(),
            patience: None,
        }
    }

    pub fn holding(self, changes: Vec<HeldChange>) -> Self {
        Self { changes, ..self }
    }

    /// Checks what an agent has worded.
    pub fn checked(self) -> Result<Self> {
        within("The request", self.prompt.len(), LONGEST_TEXT)?;
        let options = self.options.iter().map(|it| it.len() + 1).sum();
        within("The list of options", options, LONGEST_TEXT)?;
        if self.prompt.trim().is_empty() {
            return Err(Refusal::invalid("Say what you are asking."));
        }
        if self.options.iter().any(|it| it.trim().is_empty()) {
            return Err(Refusal::invalid("An option must not be empty."));
        }
        Ok(self)
    }

    pub fn expiring(self, seconds: Option<u32>) -> Result<Self> {
        if seconds.is_some_and(|it| !(1..=LONGEST_WAIT).contains(&it)) {
            return Err(Refusal::invalid("A gate can expire after 1 second to 30 days."));
        }
        Ok(Self { patience: seconds.map(|it| SignedDuration::from_secs(it.into())), ..self })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct HeldChange {
    pub path: String,
    /// Absent when the write would create the document.
    pub document_id: Option<DocumentId>,
    pub diff: Vec<Hunk>,
}

/// An agent's writes in one folder, in the shared runs of a project or else in private ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StandingWrite {
    pub agent_id: AgentId,
    pub folder: String,
    pub project_id: Option<ProjectId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Approve,
    Reject,
    Answer,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub expected_state_version: i32,
    pub text: Option<String>,
    pub remember: Option<Remember>,
}

impl Gate {
    pub fn open(
        id: GateId,
        (project_id, run_id): (ProjectId, RunId),
        thread_id: ThreadId,
        ask: Ask,
        now: Timestamp,
    ) -> Self {
        Self {
            id,
            project_id,
            run_id,
            thread_id,
            expires_at: ask.patience.map(|patience| now + patience),
            ask,
            state: GateState::Pending,
            state_version: 1,
            answer: None,
            answered_by: None,
            remember: Remember::Once,
            created_at: now,
        }
    }

    pub fn has_expired(&self, now: Timestamp) -> bool {
        self.expires_at.is_some_and(|expiry| expiry <= now)
    }

    pub fn decide(&self, verdict: Verdict, answer: Answer, by: String) -> Result<Self> {
        if self.state != GateState::Pending || answer.expected_state_version != self.state_version {
            return Err(Refusal::GateStale);
        }
        let text = answer.text.filter(|text| !text.trim().is_empty());
        let state = match (verdict, self.ask.kind, &text) {
            (Verdict::Reject, ..) => GateState::Rejected,
            (Verdict::Approve, GateKind::Approval, _) => GateState::Approved,
            (Verdict::Answer, GateKind::Question, Some(_)) => GateState::Answered,
            (_, GateKind::Approval, _) => {
                return Err(Refusal::invalid("This is an approval: approve or reject it."));
            }
            (_, GateKind::Question, _) => {
                return Err(Refusal::invalid("This is a question: answer it with `text`."));
            }
        };
        let remember = answer.remember.unwrap_or_default();
        Ok(Self { answer: text, answered_by: Some(by), remember, ..self.closed(state) })
    }

    pub fn closed(&self, state: GateState) -> Self {
        Self { state, state_version: self.state_version + 1, ..self.clone() }
    }

    /// What the agent that asked is told.
    pub fn outcome(&self) -> String {
        let by = self.answered_by.as_deref().unwrap_or("The member");
        let said = match self.state {
            GateState::Approved => format!("{by} approved."),
            GateState::Answered => format!("{by} answered:"),
            GateState::Rejected => format!("{by} declined."),
            GateState::Expired => "Nobody answered in time, so nothing is approved.".into(),
            GateState::Pending | GateState::Cancelled => "Nobody answered.".into(),
        };
        self.answer.iter().fold(said, |said, text| format!("{said} {text}"))
    }
}
