//! A deal's files, grouped by the agent whose folder holds them.

use std::collections::BTreeMap;

use domain::{
    Refusal, Result,
    access::Caller,
    agent::folder::{self, AgentOutputFile, FileNamespace, Places},
    document::Document,
    header::Header,
    id::{AgentId, DealId, DocumentId},
    path::{Scope, fold},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{App, agents};

#[derive(Serialize, ToSchema)]
pub struct DealFiles {
    /// By name.
    pub agents: Vec<DealAgentFiles>,
    /// Those outside any agent's folder.
    pub others: Vec<Document>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DealAgentFiles {
    pub agent_id: AgentId,
    /// Null if the agent is deleted, or is another member's own.
    pub name: Option<String>,
    pub avatar: Option<String>,
    pub folder_path: String,
    pub files: Vec<AgentOutputFile>,
    /// The agent's default file in this deal, or else its first output.
    pub default_document_id: Option<DocumentId>,
}

pub async fn list(app: &App, caller: &Caller, deal: DealId) -> Result<DealFiles> {
    super::get(app, caller, deal).await?;
    let (scope, mut by_agent, mut others) = (Scope::Deal(deal), BTreeMap::new(), Vec::new());
    let entries = app.store.read(move |db| schema::documents::under(db, &format!("{scope}/")));
    for entry in entries.await? {
        let document = entry.shown_to(Some(caller));
        match folder::owner(&entry.path).filter(|(_, inside)| !inside.is_empty()) {
            Some((agent, inside)) => {
                by_agent
                    .entry(agent)
                    .or_insert(vec![])
                    .push(AgentOutputFile::new(&document, inside));
            }
            None => others.push(document),
        }
    }
    let mut agents = Vec::new();
    for (agent, files) in by_agent {
        let places = Places { agent, config: scope, memory: scope, outputs: scope };
        agents.push(group(app, caller, places, files).await?);
    }
    agents.sort_by_key(|it| (it.name.is_none(), it.name.as_deref().map(fold)));
    Ok(DealFiles { agents, others })
}

async fn group(
    app: &App,
    caller: &Caller,
    places: Places,
    files: Vec<AgentOutputFile>,
) -> Result<DealAgentFiles> {
    let (name, header) = match agents::current(app, caller, places.agent).await {
        Ok(agent) => (Some(agent.name()), agent.shown_header()),
        Err(Refusal::NotFound(_)) => (None, Header::default()),
        Err(other) => return Err(other),
    };
    let first = files.iter().find(|file| file.namespace == FileNamespace::Outputs);
    let default = header.default_file.and_then(|it| places.default_file(&it, &files).or(first));
    Ok(DealAgentFiles {
        agent_id: places.agent,
        name,
        avatar: header.avatar,
        folder_path: places.outputs_path(),
        default_document_id: default.map(|file| file.document_id),
        files,
    })
}
