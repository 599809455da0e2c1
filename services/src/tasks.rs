//! The Board. Tasks need no actor: each change is one transaction, and a feed pushes its events.

use domain::{
    Result,
    access::{Caller, Permission},
    context::{AddedBy, ContextKind},
    id::{AgentId, ProjectId, TaskId},
    once::Once,
    page::{Page, Paging},
    run::{Run, Visibility},
    task::{self, Task, TaskColumn, TaskDraft},
};
use schema::{
    Tx, receipts,
    tasks::{self, Addition},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    App, context,
    runs::{NewRun, Plan},
};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TaskRef {
    pub project_id: ProjectId,
    pub task_id: TaskId,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewTask {
    pub title: String,
    pub notes: Option<String>,
    /// Their titles.
    pub subtasks: Option<Vec<String>>,
    pub column: Option<TaskColumn>,
    pub parent_id: Option<TaskId>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TaskChanges {
    pub title: Option<String>,
    pub notes: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TaskMove {
    pub column: Option<TaskColumn>,
    /// The task to go just before. With none, it goes last.
    pub before: Option<TaskId>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Handover {
    pub agent_id: Option<AgentId>,
    pub visibility: Option<Visibility>,
    /// More for the agent to know.
    pub note: Option<String>,
}

pub async fn list(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    paging: Paging,
) -> Result<Page<Task>> {
    caller.project(project, Permission::Read)?;
    let window = paging.window()?;
    app.store.read(move |db| tasks::list(db, project, &window)).await
}

pub async fn get(app: &App, caller: &Caller, at: TaskRef) -> Result<Task> {
    caller.project(at.project_id, Permission::Read)?;
    app.store.read(move |db| tasks::get(db, at.project_id, at.task_id)).await
}

pub async fn create(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    new: NewTask,
    key: &str,
) -> Result<Task> {
    caller.project(project, Permission::Write)?;
    let once = Once::new(caller.id(), key, &("task", project, &new))?;
    let NewTask { title, notes, subtasks, column, parent_id } = new;
    let draft = TaskDraft { title, notes, subtasks }.checked()?;
    let addition = Addition {
        project,
        parent: parent_id,
        column: column.unwrap_or_default(),
        added_by: caller.me.name.clone(),
        typed_by: Some(caller.id()),
        most_on_board: app.limits.board_tasks,
    };
    app.store
        .write(move |tx| receipts::once(tx, &once, |tx| tasks::add(tx, &addition, &draft)))
        .await
}

pub async fn edit(app: &App, caller: &Caller, at: TaskRef, changes: TaskChanges) -> Result<Task> {
    let title = changes.title.as_deref().map(task::title).transpose()?;
    let notes = changes.notes.map(task::notes).transpose()?;
    let edit = move |tx: &mut Tx, task: Task| {
        let (title, notes) = (title.unwrap_or(task.title), notes.unwrap_or(task.notes));
        tasks::edit(tx, Task { title, notes, ..task })
    };
    change(app, caller, at, edit).await
}

pub async fn place(app: &App, caller: &Caller, at: TaskRef, to: TaskMove) -> Result<Task> {
    let place = move |tx: &mut Tx, task: Task| {
        let column = to.column.unwrap_or(task.column);
        tasks::place(tx, task, column, to.before)
    };
    change(app, caller, at, place).await
}

pub async fn delete(app: &App, caller: &Caller, at: TaskRef) -> Result<()> {
    change(app, caller, at, tasks::delete).await
}

/// Starts an unattended run on the task.
pub async fn hand_over(
    app: &App,
    caller: &Caller,
    at: TaskRef,
    handover: Handover,
    key: &str,
) -> Result<Run> {
    caller.project(at.project_id, Permission::Write)?;
    let once = Once::new(caller.id(), key, &("handover", at, &handover))?;
    let task = get(app, caller, at).await?;
    // Other members wrote the task, so it goes in as context, and not as this member's words.
    let item =
        context::item(app, caller, ContextKind::Task, &task.id.to_string(), AddedBy::User).await?;
    let note = handover.note.unwrap_or_default();
    let new = NewRun {
        first_message: format!("Do the attached task from the Board.\n\n{note}").trim().into(),
        title: Some(task.title),
        agent_id: handover.agent_id,
        visibility: handover.visibility,
        ..NewRun::default()
    };
    let mut plan = Plan::unattended(app, caller, at.project_id, new).await?.attach(item)?;
    plan.run.task_id = Some(task.id);
    // A private run leaves no trace on a Board that others see.
    let seen_by_all =
        plan.run.audience().is_none() || at.project_id == caller.me.personal_project_id;
    let hand = move |tx: &mut Tx, task: Task| {
        receipts::once(tx, &once, |tx| {
            let run = plan.create(tx)?;
            let run_id = seen_by_all.then_some(run.id).or(task.run_id);
            tasks::place(tx, Task { run_id, ..task }, TaskColumn::Doing, None)?;
            Ok(run)
        })
    };
    let run: Run = change(app, caller, at, hand).await?;
    app.wake(run.root_thread).await;
    Ok(run)
}

async fn change<T: Send + 'static>(
    app: &App,
    caller: &Caller,
    at: TaskRef,
    change: impl FnOnce(&mut Tx, Task) -> schema::Result<T> + Send + 'static,
) -> Result<T> {
    caller.project(at.project_id, Permission::Write)?;
    let changed = app.store.write(move |tx| {
        let task = tasks::get(tx, at.project_id, at.task_id)?;
        change(tx, task)
    });
    changed.await
}
