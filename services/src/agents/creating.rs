//! How agents come and go: creating, importing, duplicating, publishing and deleting.

use actors::agent::header_of;
use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    agent::{Agent, AgentSummary, folder},
    document::Entry,
    header::{self, Folder, HeaderChanges},
    history::Author,
    id::{AgentId, UserId},
    limits::label,
    path::{DocPath, Scope, stem},
    playbook,
    starter::Template,
};
use schema::{Tx, documents, editors};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{current, get};
use crate::{
    App,
    documents::{Seed, current_text, files},
    sources,
};

/// Either the fields of a new agent, or the `markdown` of an agent file with its file's `name`.
#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewAgent {
    pub name: Option<String>,
    pub description: Option<String>,
    pub model: Option<String>,
    pub folder: Option<Folder>,
    pub default_file: Option<String>,
    pub markdown: Option<String>,
    /// The name of the caller's playbook to put it under, which is made if need be. `default` by default.
    pub playbook: Option<String>,
}

impl NewAgent {
    /// The stem of its file's name, and its text.
    fn into_file(self) -> Result<(String, String)> {
        if let Some(markdown) = self.markdown {
            let declared = header::parse(header_of(&markdown)).ok().and_then(|header| header.name);
            let file = self.name.as_deref().map(stem).map(str::trim).filter(|it| !it.is_empty());
            let stem = file.map_or_else(|| Agent::slug(&declared.unwrap_or_default()), Into::into);
            return Ok((stem, markdown));
        }
        let name = label("An agent's name", &self.name.unwrap_or_default())?;
        let fields = HeaderChanges {
            name: Some(Some(name.clone())),
            description: Some(self.description),
            model: Some(self.model),
            folder: Some(self.folder),
            default_file: Some(self.default_file),
            ..Default::default()
        };
        Ok((Agent::slug(&name), markdoc::with_header("", &fields.checked()?.apply(""))))
    }
}

pub async fn create(app: &App, caller: &Caller, new: NewAgent) -> Result<AgentSummary> {
    let playbook = new.playbook.clone();
    let (stem, markdown) = new.into_file()?;
    let seed = Seed::new(app, markdown).await?;
    add(
        app,
        caller,
        Newcomer { scope: caller.home(), playbook, stem, seed, config: Vec::new() },
        Vec::new(),
    )
    .await
}

pub(crate) async fn from_template(
    app: &App,
    caller: &Caller,
    template: &Template,
) -> Result<AgentSummary> {
    let (id, scope, mut config) = (AgentId::generate(), caller.home(), Vec::new());
    for (name, text) in template.config {
        let path = folder::path(scope, id, &format!("config/{name}"))?;
        config.push((path, Seed::new(app, text.to_string()).await?));
    }
    let seed = Seed::new(app, template.markdown.into()).await?.with_agent_id(Some(id));
    add(
        app,
        caller,
        Newcomer { scope, playbook: None, stem: template.id.into(), seed, config },
        Vec::new(),
    )
    .await
}

/// A copy of the caller's own.
pub async fn duplicate(
    app: &App,
    caller: &Caller,
    id: AgentId,
    name: Option<String>,
) -> Result<AgentSummary> {
    let original = current(app, caller, id).await?;
    let name = label("An agent's name", &name.unwrap_or_else(|| original.name() + " copy"))?;
    let copy = Newcomer::like(app, &original, caller.home(), Some(name)).await?;
    add(app, caller, copy, Vec::new()).await
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Publication {
    /// Who may change it, besides the caller and the admins.
    pub editors: Option<Vec<UserId>>,
    /// Whether the caller's own agent goes to the trash. If it stays, it shadows the new one.
    pub retire: Option<bool>,
    /// Whether the blocks of the caller's playbooks that fire their own agent fire the new one instead.
    pub move_triggers: Option<bool>,
}

/// Makes an organisation agent of the text and `config/` of one of the caller's own. Its memory,
/// outputs and history were written for a narrower audience, and stay behind.
pub async fn publish(
    app: &App,
    caller: &Caller,
    id: AgentId,
    how: Publication,
) -> Result<AgentSummary> {
    let original = current(app, caller, id).await?;
    if original.document.path.steers_everyone() {
        return Err(Refusal::invalid("This agent already belongs to the organisation."));
    }
    let copy = Newcomer::like(app, &original, Scope::Organisation, None).await?;
    let published = add(app, caller, copy, how.editors.unwrap_or_default()).await?;
    if how.move_triggers == Some(true) {
        sources::repoint(app, caller, &original, published.document_id).await?;
    }
    if how.retire == Some(true) {
        delete(app, caller, id, false).await?;
    }
    Ok(get(app, caller, published.agent_id).await?.summary)
}

/// Moves the agent to the trash, and perhaps its folder in its own scope.
pub async fn delete(app: &App, caller: &Caller, id: AgentId, with_files: bool) -> Result<()> {
    let document = current(app, caller, id).await?.document.clone();
    caller.document(&document, Permission::Write)?;
    let mut doomed = vec![document.id];
    if with_files {
        let prefix = folder::key_prefix(document.path.scope(), id);
        let inside = app.store.read(move |db| documents::under(db, &prefix)).await?;
        doomed.extend(inside.iter().map(|entry| entry.id));
    }
    files::trash_all(app, doomed).await.map(drop)
}

/// An agent that is ready to be stored.
struct Newcomer {
    scope: Scope,
    playbook: Option<String>,
    stem: String,
    seed: Seed,
    config: Vec<(DocPath, Seed)>,
}

impl Newcomer {
    /// Paths that name the original's `config/` are pointed at the copy's.
    async fn like(app: &App, original: &Agent, scope: Scope, name: Option<String>) -> Result<Self> {
        let (id, from) = (AgentId::generate(), original.document.path.scope());
        let old = original.places(from);
        let new = folder::Places { agent: id, config: scope, ..old };
        let copy = async |entry: &Entry| {
            let text = current_text(app, entry.id)
                .await?
                .markdown
                .replace(&old.config_path(), &new.config_path());
            Ok::<_, Refusal>(text.replace(&folder::name(original.id), &folder::name(id)))
        };

        let prefix = folder::key_prefix(from, original.id) + "config/";
        let mut config = Vec::new();
        for entry in app.store.read(move |db| documents::under(db, &prefix)).await? {
            let inside = folder::owner(&entry.path).map_or("", |(_, inside)| inside);
            let seed = Seed::new(app, copy(&entry).await?).await?.copy_of(entry.id);
            config.push((folder::path(scope, id, inside)?, seed));
        }

        let stem = name.as_deref().map_or(original.document.path.stem().into(), Agent::slug);
        let text = copy(&original.document).await?;
        let renaming = HeaderChanges { name: name.map(Some), ..Default::default() };
        let text = match header::remove(&renaming.apply(header_of(&text)), "agent_id") {
            same if same == header_of(&text) => text,
            header => markdoc::with_header(&text, &header),
        };
        let seed = Seed::new(app, text).await?.copy_of(original.document.id);
        Ok(Self {
            scope,
            playbook: None,
            stem,
            seed: seed.with_agent_id(Some(id)).within(original.grants.clone()),
            config,
        })
    }

    /// An organisation agent keeps its file name or is refused, since that is what gets shadowed.
    fn free_path(&self, tx: &mut Tx) -> schema::Result<DocPath> {
        let mut attempt = 1;
        loop {
            let path = Agent::path_for(self.scope, self.playbook.as_deref(), &self.stem, attempt)?;
            if self.scope == Scope::Organisation || documents::at(tx, &path)?.is_none() {
                return Ok(path);
            }
            attempt += 1;
        }
    }
}

async fn add(
    app: &App,
    caller: &Caller,
    new: Newcomer,
    named: Vec<UserId>,
) -> Result<AgentSummary> {
    let (rules, by) = (Seed::new(app, playbook::STARTER.into()).await?, Author::from(&caller.me));
    let added = app.store.write(move |tx| {
        let path = new.free_path(tx)?;
        let (entry, _) = new.seed.plant(tx, path, by.clone(), None)?;
        for (path, seed) in new.config {
            seed.plant(tx, path, by.clone(), None)?;
        }
        let agent = actors::agent::read(tx, entry)?;
        // Whoever creates the organisation's playbook steers its agents, so that is never a side effect.
        if new.scope == Scope::Organisation {
            editors::set(tx, &agent.document, &named)?;
        } else if documents::at(tx, &agent.playbook_path()?)?.is_none() {
            rules.plant(tx, agent.playbook_path()?, by, None)?;
        }
        Ok(agent.id)
    });
    Ok(get(app, caller, added.await?).await?.summary)
}
