//! Creating, listing and steering runs.

mod creating;
pub mod days;
pub(crate) mod deadlines;
pub mod external;

pub use creating::{NewRun, create};
pub(crate) use creating::{Plan, assign};
use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    id::{ProjectId, RunId},
    limits::search_words,
    page::{Page, Paging},
    run::{Command, Executor, FlowColumn, Run, RunState, RunThread, RunTree},
    thread::{Receipt, Speaker, Thread},
};
use schema::{messages, runs, search};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::{App, threads};

/// How every route names a run.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunRef {
    pub project_id: ProjectId,
    pub run_id: RunId,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RunFilter {
    pub state: Option<RunState>,
    pub column: Option<FlowColumn>,
}

pub async fn list(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    filter: RunFilter,
    paging: Paging,
) -> Result<Page<Run>> {
    caller.project(project, Permission::Read)?;
    let states = match (filter.state, filter.column) {
        (Some(_), Some(_)) => return Err(Refusal::invalid("Give a state or a column, not both.")),
        (Some(state), None) => vec![state],
        (None, Some(column)) => column.states().to_vec(),
        (None, None) => FlowColumn::ALL.map(FlowColumn::states).concat(),
    };
    let (reader, window) = (caller.id(), paging.window()?);
    app.store.read(move |db| runs::list(db, project, reader, &states, &window)).await
}

/// The runs in any project that the caller may see and whose title holds every word, newest first.
pub async fn find(app: &App, caller: &Caller, words: String, paging: Paging) -> Result<Page<Run>> {
    search_words(&words)?;
    let (reader, window) = (caller.id(), paging.window()?);
    let projects: Vec<_> = caller.projects().collect();
    app.store.read(move |db| search::find_runs(db, reader, &projects, &words, &window)).await
}

pub async fn get(app: &App, caller: &Caller, at: RunRef, need: Permission) -> Result<Run> {
    let run = app.store.read(move |db| runs::get(db, at.run_id)).await?;
    if run.project_id != at.project_id {
        return Err(Refusal::NotFound("run"));
    }
    caller.run(&run, need)?;
    Ok(run)
}

pub async fn tree(app: &App, caller: &Caller, at: RunRef) -> Result<RunTree> {
    let run = get(app, caller, at, Permission::Read).await?;
    let read = app.store.read(move |db| {
        let mut threads = Vec::new();
        for Thread { id, title, agent_id, agent_name, .. } in schema::threads::of_run(db, run.id)? {
            let parent_id = schema::children::parent(db, id)?;
            let usage = messages::usage(db, id)?;
            threads.push(RunThread { id, parent_id, title, agent_id, agent_name, usage });
        }
        Ok(RunTree { usage: threads.iter().map(|it| it.usage).sum(), threads })
    });
    read.await
}

/// Starts, cancels or completes a run. Each may be repeated safely.
pub async fn command(app: &App, caller: &Caller, at: RunRef, command: Command) -> Result<Run> {
    let run = get(app, caller, at, Permission::Write).await?;
    let run = execute(app, run.id, command).await?;
    app.wake(run.root_thread).await;
    Ok(run)
}

/// Posts to the root thread. An external run's own token speaks only as its agent.
pub async fn post(
    app: &App,
    caller: &Caller,
    at: RunRef,
    text: String,
    role: Option<Speaker>,
    key: &str,
) -> Result<Receipt> {
    let run = get(app, caller, at, Permission::Write).await?;
    let is_agent = caller.only_run.is_some() && run.executor == Executor::External;
    match role.unwrap_or(if is_agent { Speaker::Assistant } else { Speaker::User }) {
        Speaker::Assistant => external::say(app, caller, run, text, key).await,
        Speaker::User if is_agent => {
            Err(Refusal::Forbidden("An external run's token speaks only as its agent."))
        }
        Speaker::User => threads::post(app, caller, run.root_thread, text, key).await,
    }
}

pub(crate) async fn execute(app: &App, run: RunId, command: Command) -> Result<Run> {
    Ok(app.actors.runs.open(run).await?.execute(command).await?.after.run)
}
