//! Runs, their outcomes and their tokens, day by day. Other members' private runs never count.

use domain::{
    Result,
    access::{Caller, Permission},
    id::{AgentId, ProjectId},
    run::{Period, RunDays},
};
use schema::run_days;

use crate::{App, agents};

pub async fn of_project(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    period: Period,
) -> Result<RunDays> {
    caller.project(project, Permission::Read)?;
    let (reader, days) = (caller.id(), RunDays::of(&period, app.store.clock.now())?);
    app.store.read(move |db| run_days::count(db, reader, &[project], None, days)).await
}

pub async fn of_agent(
    app: &App,
    caller: &Caller,
    agent: AgentId,
    period: Period,
) -> Result<RunDays> {
    agents::current(app, caller, agent).await?;
    let (reader, days) = (caller.id(), RunDays::of(&period, app.store.clock.now())?);
    let projects: Vec<_> = caller.projects().collect();
    app.store.read(move |db| run_days::count(db, reader, &projects, Some(agent), days)).await
}
