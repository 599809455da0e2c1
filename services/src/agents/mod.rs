//! Finding agents, and showing them.

pub mod creating;
pub mod files;
pub mod settings;

use std::sync::Arc;

use domain::{
    Refusal, Result, Timestamp,
    access::{Caller, Permission},
    agent::{Activity, Agent, AgentDetail, AgentSummary, Namesakes, folder, memory::MemoryKind},
    document::Entry,
    id::AgentId,
    page::{Page, Paging},
    run::Run,
    thread::Thread,
};
use jiff::SignedDuration;
use schema::{Db, agents, children, documents, log, texts};

use crate::{App, documents::settle_if_open, models};

/// An organisation agent that one of the caller's own shadows is listed only if asked for.
pub async fn list(
    app: &App,
    caller: &Caller,
    include_shadowed: bool,
    paging: Paging,
) -> Result<Page<AgentSummary>> {
    let (reader, now) = (caller.clone(), app.store.clock.now());
    app.store
        .read(move |db| {
            let all = documents::agents_in(db, &reader.scopes())?;
            let namesakes = Namesakes::among(&all);
            let is_shown =
                |it: &&Entry| include_shadowed || namesakes.shadowing(it).shadowed_by.is_none();
            let Page { items, next_cursor } =
                paging.slice(all.iter().filter(is_shown).collect(), |it| it.path.key())?;
            let each = |entry: &Entry| {
                let agent = actors::agent::read(db, entry.clone())?;
                summarise(db, &reader, &agent, &namesakes, now)
            };
            Ok(Page {
                items: items.into_iter().map(each).collect::<schema::Result<_>>()?,
                next_cursor,
            })
        })
        .await
}

pub async fn get(app: &App, caller: &Caller, id: AgentId) -> Result<AgentDetail> {
    let agent = current(app, caller, id).await?;
    let model = models::in_use(app, agent.shown_header().model.as_deref()).await?;
    let (reader, now) = (caller.clone(), app.store.clock.now());
    app.store
        .read(move |db| {
            // Only another scope's agents can shadow it, or be shadowed.
            let mut scopes = reader.scopes();
            scopes.retain(|scope| *scope != agent.document.path.scope());
            let others = documents::namesakes(db, &scopes, &agent.document.path)?;
            let others = Namesakes::among(&others);
            let summary = summarise(db, &reader, &agent, &others, now)?;
            Ok(agent.detail(summary, model, documents::at(db, &agent.playbook_path()?)?))
        })
        .await
}

/// Those that the caller may see, newest first.
pub async fn runs(app: &App, caller: &Caller, id: AgentId, paging: Paging) -> Result<Page<Run>> {
    current(app, caller, id).await?;
    let (reader, window) = (caller.clone(), paging.window()?);
    app.store.read(move |db| agents::runs(db, id, &reader, &window)).await
}

/// The agent as its document reads now, what people have just typed included.
pub(crate) async fn current(app: &App, caller: &Caller, id: AgentId) -> Result<Arc<Agent>> {
    let actor = app.actors.agents.open(id).await?;
    let document = actor.get().await?.document.clone();
    caller.document(&document, Permission::Read).map_err(|_| Refusal::NotFound("agent"))?;
    settle_if_open(app, document.id).await?;
    // A crash can leave typing that narrows the grants in the log, ahead of the sweep at start.
    if !app.store.read(move |db| log::is_settled(db, document.id)).await? {
        app.actors.documents.open(document.id).await?.settle().await?;
    }
    actor.get().await
}

/// The member's access cut down to the reach of the thread's agent and of those that called it,
/// with that agent. `None` is the coordinator.
pub(crate) async fn acting(
    app: &App,
    member: Caller,
    thread: &Thread,
) -> Result<(Caller, Option<Arc<Agent>>)> {
    let (id, mut caller, mut agent) = (thread.id, member.clone(), None);
    let above = app.store.read(move |db| children::ancestors(db, id)).await?;
    for id in above.iter().chain([thread]).filter_map(|thread| thread.agent_id) {
        caller = caller.as_agent(agent.insert(current(app, &member, id).await?));
    }
    Ok((caller, agent))
}

fn summarise(
    db: &mut Db,
    reader: &Caller,
    agent: &Agent,
    namesakes: &Namesakes,
    now: Timestamp,
) -> schema::Result<AgentSummary> {
    let days_ago = |days: i64| now - SignedDuration::from_hours(24 * days);
    let last_run_at = agents::last_run_at(db, agent.id, reader)?;
    let mut runs_since = |time: Timestamp| match last_run_at {
        Some(last) if last >= time => agents::runs_since(db, agent.id, reader, time),
        _ => Ok(0),
    };
    let (run_count_7d, run_count_30d) = (runs_since(days_ago(7))?, runs_since(days_ago(30))?);
    let mut activity = Activity { last_run_at, run_count_7d, run_count_30d, memory_chars: 0 };
    for kind in MemoryKind::ALL {
        let path = folder::path(reader.home(), agent.id, &kind.relative_path())?;
        if let Some(Entry { id, version, .. }) = documents::at(db, &path)? {
            activity.memory_chars += texts::get(db, id, &version)?.chars().count();
        }
    }
    let can_edit = reader.document(&agent.document, Permission::Write).is_ok();
    Ok(agent.summary(reader.home(), can_edit, activity, namesakes.shadowing(&agent.document)))
}
