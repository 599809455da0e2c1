//! A thread is an ordered chat log, optionally bound to one agent.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result, Timestamp,
    context::{ContextItem, ContextKind},
    id::{AgentId, DealId, DocumentId, MessageId, ProjectId, RunId, ThreadId, TurnId, UserId},
    named_enum,
    turn::{ToolCall, Turn},
};

/// How many of its latest messages a thread's snapshot carries.
pub const SNAPSHOT_MESSAGES: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    pub id: ThreadId,
    pub owner_id: UserId,
    pub title: Option<String>,
    pub agent_id: Option<AgentId>,
    pub agent_name: Option<String>,
    /// The document that the chat sits beside.
    pub document_id: Option<DocumentId>,
    /// The deal that it is about.
    pub deal_id: Option<DealId>,
    pub project_id: Option<ProjectId>,
    /// A thread gets its run with its first message.
    pub run_id: Option<RunId>,
    pub can_post: bool,
    /// Besides the bound agent and the document that it sits beside.
    pub context: Vec<ContextItem>,
}

/// A line of a member's list of chats.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ThreadSummary {
    pub thread: Thread,
    pub updated_at: Timestamp,
}

/// What a member opens, and the chat beside it follows.
pub enum Subject {
    Agent { id: AgentId, name: String, document: DocumentId },
    Deal(DealId),
}

named_enum! {
    /// What opening an agent or a deal does to the chat beside it.
    pub enum BindOutcome { Stayed, Bound, Forked }
}

impl Thread {
    pub fn new(id: ThreadId, owner_id: UserId) -> Self {
        Self {
            id,
            owner_id,
            title: None,
            agent_id: None,
            agent_name: None,
            document_id: None,
            deal_id: None,
            project_id: None,
            run_id: None,
            can_post: true,
            context: Vec::new(),
        }
    }

    /// The binding is fixed from the first message on.
    pub fn bind(&self, agent: AgentId, agent_name: String) -> Result<Self> {
        if self.run_id.is_some() && self.agent_id != Some(agent) {
            return Err(Refusal::ThreadAlreadyBound);
        }
        let thread = self.clone().detach(ContextKind::Agent, &agent.to_string());
        Ok(Self { agent_id: Some(agent), agent_name: Some(agent_name), ..thread })
    }

    /// Makes an unused chat be about `subject`, and no longer about what it was before.
    pub fn turn_to(self, subject: Subject) -> Result<Self> {
        Ok(match subject {
            Subject::Agent { id, name, document } => {
                Self { document_id: Some(document), deal_id: None, ..self.bind(id, name)? }
            }
            Subject::Deal(deal) => Self {
                deal_id: Some(deal),
                document_id: None,
                agent_id: None,
                agent_name: None,
                ..self.detach(ContextKind::Deal, &deal.to_string())
            },
        })
    }

    pub fn on_opening(&self, subject: &Subject) -> BindOutcome {
        let is_its_own = match *subject {
            Subject::Agent { id, .. } => self.agent_id == Some(id),
            Subject::Deal(deal) => self.deal_id == Some(deal),
        };
        match self.run_id {
            _ if is_its_own => BindOutcome::Stayed,
            None => BindOutcome::Bound,
            Some(_) => BindOutcome::Forked,
        }
    }
}

named_enum! {
    pub enum Speaker { User, Assistant }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub id: MessageId,
    pub role: Speaker,
    pub text: String,
    pub author_name: Option<String>,
    pub turn_id: TurnId,
    pub created_at: Timestamp,
    pub tools: Vec<ToolCall>,
    /// Of the model call that made this message.
    pub usage: Option<Usage>,
}

impl Message {
    pub fn abridged(self) -> Self {
        Self { tools: self.tools.into_iter().map(ToolCall::abridged).collect(), ..self }
    }

    /// The bytes of its text and of its calls.
    pub fn size(&self) -> usize {
        let of_call = |call: &ToolCall| {
            call.arguments.to_string().len() + call.result.as_ref().map_or(0, String::len)
        };
        self.text.len() + self.tools.iter().map(of_call).sum::<usize>()
    }
}

/// Tokens, as the model's server counted them. Zero where it did not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub input_tokens: i64,
    pub output_tokens: i64,
}

impl Usage {
    pub fn total(self) -> i64 {
        self.input_tokens + self.output_tokens
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, more| Self {
            input_tokens: sum.input_tokens + more.input_tokens,
            output_tokens: sum.output_tokens + more.output_tokens,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub message_id: MessageId,
    pub project_id: ProjectId,
    pub run_id: RunId,
}

/// What a tab shows of a thread. The thread's events keep it current.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ThreadSnapshot {
    pub thread: Thread,
    pub messages: Vec<Message>,
    pub has_earlier: bool,
    /// The turn that is going, or else the last one.
    pub turn: Option<Turn>,
}

impl ThreadSnapshot {
    /// The text of the reply in flight.
    pub fn reply(&self) -> &str {
        self.turn.as_ref().map_or("", |turn| &turn.text)
    }
}

const MOST_ITEMS: usize = 20;

impl Thread {
    /// Adding an item again changes nothing, and neither does adding the bound agent.
    pub fn attach(mut self, item: ContextItem) -> Result<Self> {
        let is_bound = self.agent_id.is_some_and(|it| item.is(ContextKind::Agent, &it.to_string()));
        if is_bound || self.context.iter().any(|it| it.is(item.kind, &item.id)) {
            return Ok(self);
        }
        if self.context.len() >= MOST_ITEMS {
            let full =
                format!("A chat holds at most {MOST_ITEMS} context items. Remove one first.");
            return Err(Refusal::invalid(full));
        }
        self.context.push(item);
        Ok(self)
    }

    pub fn detach(mut self, kind: ContextKind, id: &str) -> Self {
        self.context.retain(|it| !it.is(kind, id));
        self
    }
}

/// The name of the built-in agent that answers threads bound to no other.
pub const COORDINATOR: &str = "Coordinator";
