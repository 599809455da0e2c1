//! Which agent a chat is with. That is settled by its first message.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    id::{AgentId, ThreadId},
    limits::label,
    thread::{BindOutcome, Thread},
};
use schema::threads;
use serde::Serialize;
use utoipa::ToSchema;

use super::{create_if_new, open};
use crate::{App, agents};

/// Binds the thread, creating it if its id is new. Also says whether it was.
pub async fn bind(
    app: &App,
    caller: &Caller,
    id: ThreadId,
    agent: AgentId,
    title: Option<&str>,
) -> Result<(Thread, bool)> {
    let title = title.map(|title| label("A thread's name", title)).transpose()?;
    let agent = agents::current(app, caller, agent).await?;
    agent.header_for_chat()?;
    let created = create_if_new(app, Thread::new(id, caller.id())).await?;
    open(app, caller, id, Permission::Write).await?;
    Ok((app.actors.threads.open(id).await?.bind(agent.id, agent.name(), title).await?, created))
}

#[derive(Serialize, ToSchema)]
pub struct AgentChat {
    pub thread: Thread,
    pub outcome: BindOutcome,
}

/// The chat to show beside an agent, given the one that is `showing`: by default, the caller's
/// latest beside that agent. It is decided in one transaction, so racing tabs end in the same chat.
pub async fn open_agent(
    app: &App,
    caller: &Caller,
    agent: AgentId,
    showing: Option<ThreadId>,
) -> Result<AgentChat> {
    let agent = agents::current(app, caller, agent).await?;
    agent.header_for_chat()?;
    if let Some(showing) = showing {
        open(app, caller, showing, Permission::Read).await?;
    }
    let (owner, document) = (caller.id(), agent.document.id);
    let decided = app.store.write(move |tx| {
        let bound = |thread: Thread| {
            Ok::<_, Refusal>(Thread {
                document_id: Some(document),
                ..thread.bind(agent.id, agent.name())?
            })
        };
        let latest = threads::beside(tx, owner, document)?;
        let showing = showing.map(|id| threads::get(tx, id)).transpose()?.or(latest.clone());
        let outcome = showing.as_ref().map_or(BindOutcome::Bound, |it| it.on_opening(agent.id));
        // A fork takes over an unused chat beside the agent, rather than leave another behind.
        let chosen = match outcome {
            BindOutcome::Forked => latest.filter(|thread| thread.run_id.is_none()),
            _ => showing,
        };
        let id = match chosen {
            Some(thread) if outcome == BindOutcome::Stayed => thread.id,
            Some(thread) => threads::amend(tx, thread.id, bound)?.id,
            None => {
                let fresh = bound(Thread::new(ThreadId::generate(), owner))?;
                threads::add(tx, &fresh).map(|()| fresh.id)?
            }
        };
        Ok((id, outcome))
    });
    let (id, outcome) = decided.await?;
    Ok(AgentChat { thread: super::get(app, caller, id).await?, outcome })
}
