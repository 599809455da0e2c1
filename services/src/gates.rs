//! Reading and answering gates, and the bell that they ring.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    gate::{Answer, Gate, Notification, Verdict},
    id::{GateId, ProjectId},
    limits::within,
    page::{Page, Paging},
    run::Command,
};
use schema::{gates, notifications};

use crate::{
    App,
    runs::{self, RunRef},
    turn,
};

pub async fn list(app: &App, caller: &Caller, at: RunRef, paging: Paging) -> Result<Page<Gate>> {
    runs::get(app, caller, at, Permission::Read).await?;
    let all = app.store.read(move |db| gates::of_run(db, at.run_id)).await?;
    paging.slice(all, |gate| gate.id.to_string())
}

pub async fn get(app: &App, caller: &Caller, at: RunRef, id: GateId) -> Result<Gate> {
    runs::get(app, caller, at, Permission::Read).await?;
    app.store.read(move |db| gates::get(db, at.run_id, id)).await
}

/// Closes the gate, and starts its turn again from stored state.
pub async fn decide(
    app: &App,
    caller: &Caller,
    at: RunRef,
    id: GateId,
    verdict: Verdict,
    answer: Answer,
) -> Result<Gate> {
    runs::get(app, caller, at, Permission::Write).await?;
    within("The answer", answer.text.as_ref().map_or(0, String::len), app.limits.chat_message)?;
    let thread = app.store.read(move |db| gates::get(db, at.run_id, id)).await?.thread_id;
    let command = Command::Answer { gate: id, verdict, answer, by: caller.me.name.clone() };
    let mut step = app.actors.runs.open(at.run_id).await?.execute(command).await?;
    turn::wake(app, thread).await;
    step.closed.pop().ok_or(Refusal::GateStale)
}

/// Newest first.
pub async fn notifications(
    app: &App,
    caller: &Caller,
    project: Option<ProjectId>,
    include_dismissed: bool,
    paging: Paging,
) -> Result<Page<Notification>> {
    project.map(|project| caller.project(project, Permission::Read)).transpose()?;
    let (user, window) = (caller.id(), paging.window::<GateId>()?);
    let mut all = app.store.read(move |db| notifications::of_member(db, user)).await?;
    all.retain(|it| {
        (include_dismissed || !it.dismissed)
            && project.is_none_or(|project| it.project_id == project)
            && window.after.is_none_or(|after| it.id < after)
    });
    Ok(window.page(all, |it| it.id))
}

pub async fn dismiss(app: &App, caller: &Caller, id: GateId) -> Result<()> {
    let user = caller.id();
    app.store.write(move |tx| notifications::dismiss(tx, user, id)).await
}
