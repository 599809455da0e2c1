//! From what a person types, a name or an id, to the thing itself.

use domain::{
    id::{AgentId, DocumentId, ProjectId, RunId},
    path::{fold, stem},
    run::Run,
};
use serde::Deserialize;

use super::{
    client::{Client, Failure},
    exit::Exit,
};

#[derive(Deserialize)]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    personal: bool,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    pub agent_id: AgentId,
    pub name: String,
    pub document_id: DocumentId,
    pub document_path: String,
}

impl Client {
    pub async fn projects(&self) -> Result<Vec<Project>, Failure> {
        self.list("/projects").await
    }

    /// With no name, the member's personal project.
    pub async fn project(&self, wanted: Option<&str>) -> anyhow::Result<Project> {
        let mut projects = self.projects().await?;
        projects.retain(|it| match wanted {
            Some(wanted) => wanted == it.id.to_string() || fold(wanted) == fold(&it.name),
            None => it.personal,
        });
        only(projects, "project", wanted.unwrap_or_default())
    }

    /// By its id, its name or its file's name.
    pub async fn agent(&self, wanted: &str) -> anyhow::Result<Agent> {
        if let Ok(id) = wanted.parse::<AgentId>() {
            return Ok(self.get(&format!("/agents/{id}")).await?);
        }
        let (mut agents, name): (Vec<Agent>, _) = (self.list("/agents").await?, fold(wanted));
        agents.retain(|it| fold(&it.name) == name || fold(stem(&it.document_path)) == name);
        only(agents, "agent", wanted)
    }

    pub async fn run(&self, id: RunId) -> anyhow::Result<Run> {
        for project in self.projects().await? {
            match self.get(&run_path(project.id, id)).await {
                Err(failure) if failure.is("not_found") => {}
                found => return Ok(found?),
            }
        }
        Err(Exit::NotFound.because(format!("there is no run {id}")))
    }
}

pub fn run_path(project: ProjectId, run: RunId) -> String {
    format!("/projects/{project}/runs/{run}")
}

fn only<T>(mut found: Vec<T>, kind: &str, name: &str) -> anyhow::Result<T> {
    anyhow::ensure!(found.len() < 2, "several {kind}s are named {name}; give an id");
    found.pop().ok_or_else(|| Exit::NotFound.because(format!("you have no {kind} named {name}")))
}
