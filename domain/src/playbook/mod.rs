//! A playbook is the `PLAYBOOK.md` above a group of agents: standing rules, stages, and the blocks
//! that say when agents run.
//!
//! Its text is read into an [`Outline`], mistakes and all. What fires is never that text but the
//! [`Rules`] in force, which are stored, and which follow a write or an Apply but not typing.

pub mod editing;
mod firing;
mod outline;
mod parts;
mod rules;
mod schedule;
#[cfg(test)]
mod tests;
mod trigger;

pub use firing::{Brief, Firing, FiringState, Happening, LONGEST_CHAIN, Queue};
pub use outline::{Draft, Mistake, Outline};
pub use parts::{Block, Settings, Stage};
pub use rules::Rules;
pub use schedule::Schedule;
use serde::Serialize;
pub use trigger::{Trigger, TriggerPreview};
use utoipa::ToSchema;

use crate::{
    Timestamp,
    document::{Entry, Version},
    id::{AgentId, DocumentId, ProjectId, TriggerId, UserId},
    path::Scope,
    run::Visibility,
};

/// What a member's first playbook says.
pub const STARTER: &str =
    "# Playbook\n\nRules written here apply to all of this playbook's agents.\n";

/// Whom a playbook's runs act as, and where they run unless they are about a deal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    pub member: UserId,
    pub project: Option<ProjectId>,
}

/// A personal playbook fires private runs, and the organisation's fire shared ones.
pub fn visibility(playbook: Scope) -> Visibility {
    if playbook == Scope::Organisation { Visibility::Project } else { Visibility::Private }
}

/// Whether a playbook in that scope can fire this document.
pub fn can_fire(playbook: Scope, agent: &Entry) -> bool {
    let is_agent = agent.agent_id.is_some() && agent.deleted_at.is_none();
    is_agent && [playbook, Scope::Organisation].contains(&agent.path.scope())
}

/// A block in force, as people and prompts are shown it.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub id: TriggerId,
    pub playbook_id: DocumentId,
    pub playbook_path: String,
    pub stage: Option<String>,
    #[serde(skip)]
    pub stage_instructions: String,
    pub trigger: Trigger,
    /// The trigger in plain words.
    pub reading: String,
    pub next_times: Vec<Timestamp>,
    pub prose: String,
    /// In order. Each runs when the one before it has ended.
    pub agents: Vec<AgentRef>,
    /// Set once a webhook's URL has been made.
    pub webhook: Option<WebhookSetup>,
    /// Why it cannot fire just now.
    pub paused: Option<String>,
    pub can_edit: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentRef {
    pub document_id: DocumentId,
    /// Null for a dead reference.
    pub agent_id: Option<AgentId>,
    pub name: String,
    pub enabled: bool,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct WebhookSetup {
    pub signed: bool,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlaybookStatus {
    pub document_id: DocumentId,
    pub path: String,
    /// The text that was checked.
    pub version: Version,
    /// Whether Apply would change anything.
    pub pending: bool,
    pub mistakes: Vec<Mistake>,
    pub sources: Vec<Source>,
    pub stages: Vec<String>,
    pub project_id: Option<ProjectId>,
    pub runs_as: RunsAs,
    pub paused: Option<String>,
    pub can_edit: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RunsAs {
    pub id: UserId,
    pub name: String,
}

/// All that makes one agent run, besides a message.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentSources {
    pub sources: Vec<Source>,
    pub mistakes: Vec<PlaybookMistake>,
    /// The playbooks that have typed changes to apply.
    pub pending: Vec<DocumentId>,
    pub callers: Vec<AgentCaller>,
    /// Of the agent's own playbook.
    pub stages: Vec<String>,
    pub can_add: bool,
    /// The folders in which its fired runs would stop to ask.
    pub unapproved_writes: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlaybookMistake {
    pub playbook_id: DocumentId,
    #[serde(flatten)]
    pub mistake: Mistake,
}

/// An agent, or with no id the coordinator, that has called another with `run_agent`.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentCaller {
    pub agent_id: Option<AgentId>,
    pub name: String,
    /// In the last 30 days.
    pub count: u32,
    pub last_at: Timestamp,
}
