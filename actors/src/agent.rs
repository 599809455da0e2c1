//! An agent actor owns the live state of one agent that is in use: its parsed document, its grants
//! and the listings of its folders.
//!
//! Any committed change to those reaches it as an event before the change's own caller is answered,
//! so what it hands out is never older than a confirmed write. It stops when unused.

use std::{collections::HashMap, sync::Arc};

use actix::{Actor, Addr, AtomicResponse, Context, Handler, Message};
use domain::{
    Refusal, Result,
    agent::{
        Agent,
        folder::{self, AgentOutputFile, Listing},
    },
    document::{Document, Entry},
    event::{Event, Stored, Topic},
    grant::Grants,
    header::{self, Header, HeaderProblem},
    id::AgentId,
    path::{DocPath, Scope},
};
use schema::{Db, Store, agents, documents, texts};

use crate::runtime::{Env, Handle, Listening, Published, Resident, then_apply};

pub struct AgentActor {
    id: AgentId,
    store: Store,
    /// `None` after a change, until someone asks.
    parsed: Option<Arc<Agent>>,
    /// The folders that someone has asked for.
    folders: HashMap<Scope, Listing>,
    _listening: Listening,
}

/// Parses the stored Markdown of an agent's document.
pub fn read(db: &mut Db, document: Entry) -> schema::Result<Agent> {
    let id = document.agent_id.ok_or(Refusal::NotFound("agent"))?;
    let markdown = texts::get(db, document.id, &document.version)?;
    let (header, grants) = (parse_header(&markdown), agents::grants(db, document.id)?);
    Ok(Agent { id, document, header, instructions: markdoc::split(&markdown).body.into(), grants })
}

pub fn header_of(markdown: &str) -> &str {
    markdoc::split(markdown).header.unwrap_or_default()
}

/// A fence that is misplaced or never closed is a problem. Read as no header, it would inherit all.
pub fn parse_header(markdown: &str) -> Result<Header, HeaderProblem> {
    let markdoc::Parts { header, body } = markdoc::split(markdown);
    let visible = body.chars().filter(|c| !c.is_whitespace() && !c.is_control());
    if header.is_some() || !visible.take(3).eq("---".chars()) {
        return header::parse(header.unwrap_or_default());
    }
    let line = (1..).zip(body.lines()).find(|(_, line)| line.contains("---")).map_or(1, |it| it.0);
    let message =
        "The header must start with `---` alone on the first line, and end with another `---`.";
    Err(HeaderProblem { line, message: message.into() })
}

pub fn declared_grants(markdown: &str) -> Grants {
    Grants::declared(&parse_header(markdown))
}

/// Refuses an agent's document that a tool may not write. `before` is `None` for a new one.
pub fn verify(before: Option<&str>, after: &str) -> Result<()> {
    parse_header(after)?;
    header::verify(before.map(header_of), header_of(after))
}

impl Actor for AgentActor {
    type Context = Context<Self>;
}

impl Resident for AgentActor {
    type Id = AgentId;

    async fn load(id: AgentId, env: Env, address: Addr<Self>) -> Result<Self> {
        let _listening = env.bus.listen(Topic::Agent(id), address.recipient());
        Ok(Self { id, store: env.store, parsed: None, folders: HashMap::new(), _listening })
    }
}

#[derive(Message)]
#[rtype("Result<Arc<Agent>>")]
struct Get;

#[derive(Message)]
#[rtype("Result<Listing>")]
struct List(Scope);

impl Handle<AgentActor> {
    pub async fn get(&self) -> Result<Arc<Agent>> {
        self.caught_up().await?.ask(Get).await
    }

    /// The agent's folder in `scope`.
    pub async fn list(&self, scope: Scope) -> Result<Listing> {
        self.caught_up().await?.ask(List(scope)).await
    }
}

impl AgentActor {
    fn known_or_read<T: Send + Sync + 'static>(
        &self,
        known: Option<Arc<T>>,
        read: impl FnOnce(&mut Db) -> schema::Result<T> + Send + 'static,
    ) -> impl Future<Output = Result<Arc<T>>> + 'static {
        let store = self.store.clone();
        async move {
            match known {
                Some(known) => Ok(known),
                None => store.read(read).await.map(Arc::new),
            }
        }
    }

    fn file_changed(&mut self, stored: &Stored, document: &Document, removed: bool) {
        for (scope, listing) in &mut self.folders {
            // Every member's own scope is spelt the same, so only the audience tells them apart.
            let is_theirs = !matches!(scope, Scope::User(member) if !stored.is_for(*member));
            let name = document.path.strip_prefix(&format!("{}/", scope.spelling()));
            let Some(Ok(path)) = name.filter(|_| is_theirs).map(|it| DocPath::new(*scope, it))
            else {
                continue;
            };
            match file(self.id, &path, document).filter(|_| !removed) {
                Some(file) => Arc::make_mut(listing).insert(document.id, file),
                None => Arc::make_mut(listing).remove(&document.id),
            };
        }
    }
}

fn file(agent: AgentId, path: &DocPath, document: &Document) -> Option<AgentOutputFile> {
    let (_, relative) = folder::owner(path).filter(|(owner, _)| *owner == agent)?;
    Some(AgentOutputFile::new(document, relative))
}

impl Handler<Get> for AgentActor {
    type Result = AtomicResponse<Self, Result<Arc<Agent>>>;

    fn handle(&mut self, _: Get, _: &mut Context<Self>) -> Self::Result {
        let id = self.id;
        let parse = move |db: &mut Db| documents::of_agent(db, id).and_then(|it| read(db, it));
        let current = self.known_or_read(self.parsed.clone(), parse);
        then_apply(current, |actor: &mut Self, agent| actor.parsed.insert(agent).clone())
    }
}

impl Handler<List> for AgentActor {
    type Result = AtomicResponse<Self, Result<Listing>>;

    fn handle(&mut self, List(scope): List, _: &mut Context<Self>) -> Self::Result {
        let id = self.id;
        let current = self.known_or_read(self.folders.get(&scope).cloned(), move |db| {
            let listed = |it: Entry| Some((it.id, file(id, &it.path, &it.shown_to(None))?));
            let entries = documents::under(db, &folder::key_prefix(scope, id))?;
            Ok(entries.into_iter().filter_map(listed).collect())
        });
        then_apply(current, move |actor: &mut Self, listing: Listing| {
            actor.folders.insert(scope, listing.clone());
            listing
        })
    }
}

impl Handler<Published> for AgentActor {
    type Result = ();

    fn handle(&mut self, Published(stored): Published, _: &mut Context<Self>) {
        match &stored.event {
            Event::AgentChanged {} => self.parsed = None,
            Event::FileChanged { document, removed } => {
                self.file_changed(&stored, document, *removed)
            }
            _ => {}
        }
    }
}
