use std::sync::Arc;

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    agent::{Agent, AgentDetail, AgentSummary},
    header::{self, Value},
    history::Author,
    id::AgentId,
    limits::label,
    page::{Page, Paging},
    path::{Scope, key_prefixes, stem},
};
use schema::documents::{self, Listing};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    App,
    documents::{Seed, settle_if_open},
};

/// Either the fields of a new agent, or the `markdown` of an agent file with its file's `name`.
#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewAgent {
    pub name: Option<String>,
    pub description: Option<String>,
    pub model: Option<String>,
    pub folder: Option<String>,
    pub default_file: Option<String>,
    pub markdown: Option<String>,
}

impl NewAgent {
    /// The name that the document's path is made from, and its text.
    fn into_file(self) -> Result<(String, String)> {
        if let Some(markdown) = self.markdown {
            let declared = || header::parse(markdoc::split(&markdown).header?).ok()?.name;
            let name = self.name.map(|file| stem(&file).to_owned()).or_else(declared);
            return Ok((name.unwrap_or_default(), markdown));
        }
        let name = label("An agent's name", &self.name.unwrap_or_default())?;
        let fields = [
            ("name", Some(name.clone())),
            ("description", self.description),
            ("model", self.model),
            ("folder", self.folder),
            ("default_file", self.default_file),
        ];
        let given = fields.into_iter().filter_map(|(key, value)| Some((key, Value::Text(value?))));
        let header =
            given.fold(String::new(), |text, (key, value)| header::set(&text, key, &value));
        header::parse(&header).map_err(|problem| Refusal::invalid(problem.message))?;
        Ok((name, markdoc::with_header("", &header)))
    }
}

pub async fn create(app: &App, caller: &Caller, new: NewAgent) -> Result<AgentSummary> {
    let (name, markdown) = new.into_file()?;
    let (seed, author) = (Seed::new(app, markdown).await?, Author::from(&caller.me));
    let scope = Scope::User(caller.id());
    app.store
        .write(move |tx| {
            let mut attempt = 1;
            while documents::at(tx, &Agent::path_for(scope, &name, attempt)?)?.is_some() {
                attempt += 1;
            }
            let (entry, _) =
                seed.plant(tx, Agent::path_for(scope, &name, attempt)?, author, None)?;
            Ok(actors::agent::read(tx, entry)?.detail().summary)
        })
        .await
}

pub async fn list(app: &App, caller: &Caller, paging: Paging) -> Result<Page<AgentSummary>> {
    let (prefixes, window) = (key_prefixes(&caller.scopes(), ""), paging.window()?);
    app.store
        .read(move |db| {
            let Page { items, next_cursor } =
                documents::list(db, &prefixes, Listing::Agents, &window)?;
            let summary = |entry| Ok(actors::agent::read(db, entry)?.detail().summary);
            Ok(Page {
                items: items.into_iter().map(summary).collect::<schema::Result<_>>()?,
                next_cursor,
            })
        })
        .await
}

pub async fn get(app: &App, caller: &Caller, id: AgentId) -> Result<AgentDetail> {
    Ok(current(app, caller, id).await?.detail())
}

/// The agent as its document reads now, what people have just typed included.
pub(crate) async fn current(app: &App, caller: &Caller, id: AgentId) -> Result<Arc<Agent>> {
    let actor = app.actors.agents.open(id).await?;
    let document = actor.get().await?.document.clone();
    caller.document(&document, Permission::Read).map_err(|_| Refusal::NotFound("agent"))?;
    settle_if_open(app, document.id).await?;
    actor.get().await
}
