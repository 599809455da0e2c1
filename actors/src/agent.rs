//! An agent actor owns the parsed document of one agent that is in use.
//!
//! Any committed change to that document reaches it as an event before the change's own caller is
//! answered, so what it hands out is never older than a confirmed write. It stops when unused.

use std::sync::Arc;

use actix::{Actor, Addr, AtomicResponse, Context, Handler, Message};
use domain::{Result, agent::Agent, document::Entry, event::Topic, header, id::AgentId};
use schema::{Db, Store, documents, texts};

use crate::runtime::{Env, Handle, Listening, Published, Resident, then_apply};

pub struct AgentActor {
    id: AgentId,
    store: Store,
    /// `None` after a change, until someone asks.
    parsed: Option<Arc<Agent>>,
    _listening: Listening,
}

/// Parses the stored Markdown of an agent's document.
pub fn read(db: &mut Db, document: Entry) -> schema::Result<Agent> {
    let id = document.agent_id.ok_or(domain::Refusal::NotFound("agent"))?;
    let markdown = texts::get(db, document.id, &document.version)?;
    let parts = markdoc::split(&markdown);
    let header = header::parse(parts.header.unwrap_or_default());
    Ok(Agent { id, document, header, instructions: parts.body.to_owned() })
}

impl Actor for AgentActor {
    type Context = Context<Self>;
}

impl Resident for AgentActor {
    type Id = AgentId;

    async fn load(id: AgentId, env: Env, address: Addr<Self>) -> Result<Self> {
        let _listening = env.bus.listen(Topic::Agent(id), address.recipient());
        Ok(Self { id, store: env.store, parsed: None, _listening })
    }
}

#[derive(Message)]
#[rtype("Result<Arc<Agent>>")]
struct Get;

impl Handle<AgentActor> {
    pub async fn get(&self) -> Result<Arc<Agent>> {
        self.ask(Get).await
    }
}

impl Handler<Get> for AgentActor {
    type Result = AtomicResponse<Self, Result<Arc<Agent>>>;

    fn handle(&mut self, _: Get, _: &mut Context<Self>) -> Self::Result {
        let (id, store, parsed) = (self.id, self.store.clone(), self.parsed.clone());
        let parse = move |db: &mut Db| documents::of_agent(db, id).and_then(|it| read(db, it));
        let current = async move {
            match parsed {
                Some(parsed) => Ok(parsed),
                None => store.read(parse).await.map(Arc::new),
            }
        };
        then_apply(current, |actor: &mut Self, agent| actor.parsed.insert(agent).clone())
    }
}

impl Handler<Published> for AgentActor {
    type Result = ();

    fn handle(&mut self, _: Published, _: &mut Context<Self>) {
        self.parsed = None;
    }
}
