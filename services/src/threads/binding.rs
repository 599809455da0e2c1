//! Which agent a chat is with, and which deal it is about. That is settled by its first message.

use domain::{
    Result,
    access::{Caller, Permission},
    id::{AgentId, DealId, ThreadId},
    limits::label,
    thread::{BindOutcome, Subject, Thread},
};
use schema::threads;
use serde::Serialize;
use utoipa::ToSchema;

use super::{create_if_new, open};
use crate::{App, agents, deals};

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
/// latest beside that agent.
pub async fn open_agent(
    app: &App,
    caller: &Caller,
    agent: AgentId,
    showing: Option<ThreadId>,
) -> Result<AgentChat> {
    let agent = agents::current(app, caller, agent).await?;
    agent.header_for_chat()?;
    let subject = Subject::Agent { id: agent.id, name: agent.name(), document: agent.document.id };
    let (thread, outcome) = settle(app, caller, subject, showing, false).await?;
    Ok(AgentChat { thread, outcome })
}

#[derive(Serialize, ToSchema)]
pub struct DealChat {
    pub thread: Thread,
    pub outcome: BindOutcome,
}

/// The same for a deal. `fresh` asks for an unused chat, even if the one showing is about it.
pub async fn open_deal(
    app: &App,
    caller: &Caller,
    deal: DealId,
    showing: Option<ThreadId>,
    fresh: bool,
) -> Result<DealChat> {
    deals::get(app, caller, deal).await?;
    let (thread, outcome) = settle(app, caller, Subject::Deal(deal), showing, fresh).await?;
    Ok(DealChat { thread, outcome })
}

/// The empty-or-fork rule. It is decided in one transaction, so racing tabs end in the same chat.
async fn settle(
    app: &App,
    caller: &Caller,
    subject: Subject,
    showing: Option<ThreadId>,
    fresh: bool,
) -> Result<(Thread, BindOutcome)> {
    if let Some(showing) = showing {
        open(app, caller, showing, Permission::Read).await?;
    }
    let owner = caller.id();
    let decided = app.store.write(move |tx| {
        let latest = match subject {
            Subject::Agent { document, .. } => threads::beside(tx, owner, document)?,
            Subject::Deal(deal) => threads::about(tx, owner, deal)?,
        };
        let showing = showing.map(|id| threads::get(tx, id)).transpose()?.or(latest.clone());
        let outcome = match &showing {
            _ if fresh => BindOutcome::Forked,
            Some(thread) => thread.on_opening(&subject),
            None => BindOutcome::Bound,
        };
        // A fork takes over an unused chat about the subject, rather than leave another behind.
        let chosen = match outcome {
            BindOutcome::Forked => latest.filter(|thread| thread.run_id.is_none()),
            _ => showing,
        };
        let id = match chosen {
            Some(thread) if outcome == BindOutcome::Stayed => thread.id,
            Some(thread) => threads::amend(tx, thread.id, |it| it.turn_to(subject))?.id,
            None => {
                let new = Thread::new(ThreadId::generate(), owner).turn_to(subject)?;
                threads::add(tx, &new).map(|()| new.id)?
            }
        };
        Ok((id, outcome))
    });
    let (id, outcome) = decided.await?;
    Ok((super::get(app, caller, id).await?, outcome))
}
