use domain::{
    Refusal, Result, Timestamp,
    access::{Caller, Permission},
    id::{AgentId, ProjectId, RunId, ThreadId},
    limits::label,
    once::Once,
    page::{Page, Paging},
    run::{Command, Run, RunState, Visibility},
    thread::{Receipt, Thread},
};
use schema::{receipts, runs};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{App, agents, threads, turn};

/// How every route names a run.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunRef {
    pub project_id: ProjectId,
    pub run_id: RunId,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewRun {
    pub first_message: String,
    pub title: Option<String>,
    pub agent_id: Option<AgentId>,
    pub visibility: Option<Visibility>,
    pub executor: Option<Executor>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Executor {
    Builtin,
}

/// Creates a run that holds its first message until it is started.
pub async fn create(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    new: NewRun,
    key: &str,
) -> Result<Run> {
    caller.project(project, Permission::Write)?;
    threads::check_message(app, &new.first_message)?;
    let once = Once::new(caller.id(), key, &("run", project, &new))?;
    let title = new.title.map(|title| label("A run's title", &title)).transpose()?;

    let mut thread = Thread::new(ThreadId::generate(), caller.id());
    let about = title.as_ref().unwrap_or(&new.first_message);
    let mut run = Run::new(RunId::generate(), project, &thread, about, Timestamp::now());
    run.visibility = new.visibility.unwrap_or_default();
    if let Some(agent) = new.agent_id {
        let agent = agents::current(app, caller, agent).await?;
        agent.header_for_chat()?;
        caller.clone().acting_in(&run)?.document(&agent.document, Permission::Read).map_err(
            |_| {
                Refusal::invalid(
                    "A run that is shared with a project can use only organisation agents.",
                )
            },
        )?;
        thread = thread.bind(agent.id, agent.name())?;
        (run.agent_id, run.agent_name) = (thread.agent_id, thread.agent_name.clone());
    }

    let by = caller.me.clone();
    app.store
        .write(move |tx| {
            receipts::once(tx, &once, |tx| {
                schema::threads::add(tx, &thread)?;
                actors::thread::post(tx, thread, &run, by, new.first_message)?;
                Ok(run)
            })
        })
        .await
}

pub async fn list(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    state: Option<RunState>,
    paging: Paging,
) -> Result<Page<Run>> {
    caller.project(project, Permission::Read)?;
    let (reader, window) = (caller.id(), paging.window()?);
    app.store.read(move |db| runs::list(db, project, reader, state, &window)).await
}

pub async fn get(app: &App, caller: &Caller, at: RunRef, need: Permission) -> Result<Run> {
    let run = app.store.read(move |db| runs::get(db, at.run_id)).await?;
    if run.project_id != at.project_id {
        return Err(Refusal::NotFound("run"));
    }
    caller.run(&run, need)?;
    Ok(run)
}

/// Starts, cancels or completes a run. Each may be repeated safely.
pub async fn command(app: &App, caller: &Caller, at: RunRef, command: Command) -> Result<Run> {
    let run = get(app, caller, at, Permission::Write).await?;
    let step = app.actors.runs.open(run.id).await?.execute(command).await?;
    turn::wake(app, run.root_thread).await;
    Ok(step.after.run)
}

pub async fn post(
    app: &App,
    caller: &Caller,
    at: RunRef,
    text: String,
    key: &str,
) -> Result<Receipt> {
    let run = get(app, caller, at, Permission::Write).await?;
    threads::post(app, caller, run.root_thread, text, key).await
}
