//! An agent as lists and its own page show it.

use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::Agent;
use crate::{
    Timestamp,
    document::Entry,
    grant::Grants,
    header::{Folder, Header, HeaderProblem, Namespace},
    id::{AgentId, ApprovalId, DocumentId, ProjectId},
    model::ModelInUse,
    path::{Scope, fold},
};

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentSummary {
    pub agent_id: AgentId,
    pub name: String,
    pub description: Option<String>,
    pub enabled: bool,
    pub chat_enabled: bool,
    /// Where the agent's document lives.
    pub scope: Namespace,
    /// Where its outputs go.
    pub namespace: Namespace,
    pub document_id: DocumentId,
    pub document_path: String,
    pub avatar: Option<String>,
    /// As the header names it.
    pub model: Option<String>,
    pub is_system_default: bool,
    pub folder: Folder,
    /// Relative to the agent's folder. Null opens nothing.
    pub default_file: Option<String>,
    pub can_edit: bool,
    pub folder_path: String,
    pub config_path: String,
    pub memory_path: String,
    #[serde(flatten)]
    #[schema(inline)]
    pub activity: Activity,
    #[serde(flatten)]
    #[schema(inline)]
    pub shadowing: Shadowing,
}

/// Counts only what the reader may see.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = AgentActivity)]
pub struct Activity {
    pub last_run_at: Option<Timestamp>,
    pub run_count_7d: i64,
    pub run_count_30d: i64,
    pub memory_chars: usize,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Shadowing {
    /// The organisation agent of the same file name.
    pub shadows: Option<AgentId>,
    /// The reader's own agent of the same file name.
    pub shadowed_by: Option<AgentId>,
}

/// Agents by their files' names. A member's own takes the place of the organisation's of that name.
pub struct Namesakes(HashMap<(bool, String), Option<AgentId>>);

impl Namesakes {
    pub fn among(agents: &[Entry]) -> Self {
        Self(agents.iter().rev().map(|it| (Self::key(it), it.agent_id)).collect())
    }

    pub fn shadowing(&self, agent: &Entry) -> Shadowing {
        let (is_shared, name) = Self::key(agent);
        let other = self.0.get(&(!is_shared, name)).copied().flatten();
        Shadowing {
            shadows: other.filter(|_| !is_shared),
            shadowed_by: other.filter(|_| is_shared),
        }
    }

    fn key(agent: &Entry) -> (bool, String) {
        (agent.path.scope() == Scope::Organisation, fold(agent.path.stem()))
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentDetail {
    #[serde(flatten)]
    pub summary: AgentSummary,
    pub header: Header,
    pub header_problem: Option<HeaderProblem>,
    /// Null if no model is connected.
    pub model_in_use: Option<ModelInUse>,
    /// In force.
    pub grants: Grants,
    /// What the header's text says. Saving these applies them.
    pub declared_grants: Grants,
    /// The text asks for more than is in force.
    pub grants_pending: bool,
    pub playbook: Option<PlaybookRef>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlaybookRef {
    pub document_id: DocumentId,
    pub path: String,
}

/// A person's leave for an agent to write in one folder without asking.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StandingApproval {
    pub id: ApprovalId,
    pub folder: String,
    /// The project whose shared runs it covers. Null covers the reader's private runs.
    pub project_id: Option<ProjectId>,
    pub approved_by: String,
    pub created_at: Timestamp,
}

impl Agent {
    pub fn summary(
        &self,
        home: Scope,
        can_edit: bool,
        activity: Activity,
        shadowing: Shadowing,
    ) -> AgentSummary {
        let (header, places) = (self.shown_header(), self.places(home));
        let shared = self.document.path.scope() == Scope::Organisation;
        AgentSummary {
            agent_id: self.id,
            name: self.name(),
            description: header.description,
            enabled: header.enabled,
            chat_enabled: header.chat_enabled,
            scope: if shared { Namespace::Org } else { Namespace::User },
            namespace: header.namespace,
            document_id: self.document.id,
            document_path: self.document.path.to_string(),
            avatar: header.avatar,
            model: header.model,
            is_system_default: header.system,
            folder: header.folder,
            default_file: header.default_file,
            can_edit,
            folder_path: places.outputs_path(),
            config_path: places.config_path(),
            memory_path: places.memory_path(),
            activity,
            shadowing,
        }
    }

    pub fn detail(
        &self,
        summary: AgentSummary,
        model_in_use: Option<ModelInUse>,
        playbook: Option<Entry>,
    ) -> AgentDetail {
        let declared_grants = Grants::declared(&self.header);
        AgentDetail {
            summary,
            header: self.shown_header(),
            header_problem: self.header.clone().err(),
            model_in_use,
            grants: self.grants.clone(),
            grants_pending: !self.grants.include(&declared_grants),
            declared_grants,
            playbook: playbook
                .map(|it| PlaybookRef { document_id: it.id, path: it.path.to_string() }),
        }
    }

    /// The header as the runtime takes it: with the stored id, and allowing nothing if it is broken.
    pub fn shown_header(&self) -> Header {
        let header = self.header.clone().unwrap_or_else(|_| Header {
            enabled: false,
            chat_enabled: false,
            files: Some(Vec::new()),
            boards: Some(Vec::new()),
            mcp_servers: Some(Vec::new()),
            ..Header::default()
        });
        Header { agent_id: Some(self.id.to_string()), ..header }
    }
}
