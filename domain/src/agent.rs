//! An agent is a document: a header that configures it, and a body that instructs it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    Refusal, Result,
    document::Entry,
    header::{Header, HeaderProblem},
    id::{AgentId, DocumentId},
    path::{DocPath, Scope},
};

/// The name of the built-in agent that answers threads bound to no other.
pub const COORDINATOR: &str = "Coordinator";

/// An agent's document, parsed.
#[derive(Clone, Debug)]
pub struct Agent {
    pub id: AgentId,
    pub document: Entry,
    pub header: Result<Header, HeaderProblem>,
    pub instructions: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentSummary {
    pub agent_id: AgentId,
    pub name: String,
    pub description: Option<String>,
    pub enabled: bool,
    pub chat_enabled: bool,
    /// `user` or `org`: where the agent's document lives.
    pub scope: &'static str,
    pub document_id: DocumentId,
    pub document_path: String,
    pub avatar: Option<String>,
    pub model: Option<String>,
    pub default_file: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentDetail {
    #[serde(flatten)]
    pub summary: AgentSummary,
    pub header: Header,
    pub header_problem: Option<HeaderProblem>,
}

impl Agent {
    /// Where a new agent of this name goes. Later attempts get a number, for when one is taken.
    pub fn path_for(scope: Scope, name: &str, attempt: usize) -> Result<DocPath> {
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut slug = words.collect::<Vec<_>>().join("-").to_lowercase();
        if slug.is_empty() {
            slug.push_str("agent");
        }
        let number = if attempt > 1 { format!("-{attempt}") } else { String::new() };
        DocPath::new(scope, &format!("playbooks/default/subagents/{slug}{number}.md"))
    }

    pub fn name(&self) -> String {
        let named = self.header.as_ref().ok().and_then(|header| header.name.as_deref());
        named.unwrap_or(self.document.path.stem()).to_owned()
    }

    /// The header to run with. A broken one never falls back to defaults: the agent does not run.
    pub fn header_for_chat(&self) -> Result<&Header> {
        match &self.header {
            Ok(header) if header.chat_enabled => Ok(header),
            Ok(_) => Err(Refusal::Forbidden("This agent has `chat_enabled: false`.")),
            Err(problem) => {
                Err(Refusal::BrokenHeader { line: problem.line, message: problem.message.clone() })
            }
        }
    }

    pub fn detail(&self) -> AgentDetail {
        let header = self.header.clone().unwrap_or_default();
        let path = &self.document.path;
        let summary = AgentSummary {
            agent_id: self.id,
            name: self.name(),
            description: header.description.clone(),
            enabled: self.header.is_ok() && header.enabled,
            chat_enabled: self.header_for_chat().is_ok(),
            scope: if path.scope() == Scope::Organisation { "org" } else { "user" },
            document_id: self.document.id,
            document_path: path.to_string(),
            avatar: header.avatar.clone(),
            model: header.model.clone(),
            default_file: header.default_file.clone(),
        };
        AgentDetail { summary, header, header_problem: self.header.clone().err() }
    }
}
