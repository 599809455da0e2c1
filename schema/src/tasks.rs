//! The Board. Each change is decided against the tasks as stored, inside its own transaction.

use diesel::{dsl::max, prelude::*};
use domain::{
    Refusal,
    event::{Event, Topic},
    id::{ProjectId, RunId, TaskId, UserId},
    page::{Page, Window},
    run::{Run, RunState},
    task::{self, Task, TaskColumn, TaskDraft},
};

use crate::{
    Backend, Db, Result, Tx,
    column::{At, Str, some},
    notices,
    tables::tasks,
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = tasks, treat_none_as_null = true)]
struct Row {
    id: Str<TaskId>,
    project_id: Str<ProjectId>,
    parent_id: Option<Str<TaskId>>,
    title: String,
    notes: String,
    lane: Str<TaskColumn>,
    position: i64,
    added_by: String,
    run_id: Option<Str<RunId>>,
    created_at: At,
    updated_at: At,
}

impl From<Task> for Row {
    fn from(task: Task) -> Self {
        Self {
            id: Str(task.id),
            project_id: Str(task.project_id),
            parent_id: task.parent_id.map(Str),
            title: task.title,
            notes: task.notes,
            lane: Str(task.column),
            position: task.position,
            added_by: task.added_by,
            run_id: task.run_id.map(Str),
            created_at: At(task.created_at),
            updated_at: At(task.updated_at),
        }
    }
}

impl From<Row> for Task {
    fn from(row: Row) -> Self {
        Self {
            id: row.id.0,
            project_id: row.project_id.0,
            parent_id: some(row.parent_id),
            title: row.title,
            notes: row.notes,
            column: row.lane.0,
            position: row.position,
            added_by: row.added_by,
            run_id: some(row.run_id),
            created_at: row.created_at.0,
            updated_at: row.updated_at.0,
        }
    }
}

type Query = tasks::BoxedQuery<'static, Backend>;

fn on_board(project: ProjectId) -> Query {
    tasks::table.filter(tasks::project_id.eq(Str(project))).into_boxed()
}

fn under(parent: TaskId) -> Query {
    tasks::table.filter(tasks::parent_id.eq(Str(parent))).into_boxed()
}

/// The tasks that share an order: those of a column, or one task's subtasks.
fn siblings(project: ProjectId, parent: Option<TaskId>, column: TaskColumn) -> Query {
    let top_level = on_board(project).filter(tasks::parent_id.is_null());
    parent.map_or(top_level.filter(tasks::lane.eq(Str(column))), under)
}

fn load(db: &mut Db, query: Query) -> Result<Vec<Task>> {
    let rows = query.order((tasks::position, tasks::id)).select(Row::as_select()).load(db.conn)?;
    Ok(rows.into_iter().map(Task::from).collect())
}

pub fn find(db: &mut Db, id: TaskId) -> Result<Option<Task>> {
    let row = tasks::table.find(Str(id)).select(Row::as_select()).first(db.conn).optional()?;
    Ok(row.map(Task::from))
}

pub fn get(db: &mut Db, project: ProjectId, id: TaskId) -> Result<Task> {
    let found = find(db, id)?.filter(|task| task.project_id == project);
    Ok(found.ok_or(Refusal::NotFound("task"))?)
}

pub fn of_project(db: &mut Db, project: ProjectId) -> Result<Vec<Task>> {
    load(db, on_board(project))
}

/// Oldest first.
pub fn list(db: &mut Db, project: ProjectId, window: &Window<TaskId>) -> Result<Page<Task>> {
    let after = window.after.map(|id| id.to_string()).unwrap_or_default();
    let page = on_board(project).filter(tasks::id.gt(after)).order(tasks::id).limit(window.limit());
    let rows: Vec<Row> = page.select(Row::as_select()).load(db.conn)?;
    Ok(window.page(rows, |row| row.id.0).map(Task::from))
}

pub fn subtasks(db: &mut Db, parent: TaskId) -> Result<Vec<Task>> {
    load(db, under(parent))
}

/// Where new tasks go, and who adds them.
pub struct Addition {
    pub project: ProjectId,
    pub parent: Option<TaskId>,
    pub column: TaskColumn,
    pub added_by: String,
    /// The member who needs no notice, because they typed the task themselves.
    pub typed_by: Option<UserId>,
    pub most_on_board: usize,
}

pub fn add(tx: &mut Tx, to: &Addition, draft: &TaskDraft) -> Result<Task> {
    let (count, limit) = (draft.subtasks().len(), to.most_on_board);
    let present: i64 = on_board(to.project).count().get_result(tx.conn)?;
    if present as usize + 1 + count > limit {
        return Err(Refusal::LimitReached { what: "The tasks on this Board", limit }.into());
    }
    if let Some(parent) = to.parent
        && (get(tx, to.project, parent)?.parent_id.is_some() || count > 0)
    {
        return Err(Refusal::invalid("A subtask cannot have subtasks of its own.").into());
    }
    let last = siblings(to.project, to.parent, to.column).select(max(tasks::position));
    let task = Task {
        id: TaskId::generate(),
        project_id: to.project,
        parent_id: to.parent,
        title: draft.title.clone(),
        notes: draft.notes.clone().unwrap_or_default(),
        column: to.column,
        position: task::position_after(last.first(tx.conn)?),
        added_by: to.added_by.clone(),
        run_id: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    let task = save(tx, task)?;
    let mut last = None;
    for title in draft.subtasks().iter().cloned() {
        let (id, parent_id, position) =
            (TaskId::generate(), Some(task.id), task::position_after(last));
        let (notes, column) = (String::new(), TaskColumn::Todo);
        save(tx, Task { id, parent_id, title, notes, column, position, ..task.clone() })?;
        last = Some(position);
    }
    if to.parent.is_none() && to.column == TaskColumn::Todo {
        notices::of_task(tx, &task, count, to.typed_by)?;
    }
    retell(tx, to.parent)?;
    Ok(task)
}

pub fn edit(tx: &mut Tx, task: Task) -> Result<Task> {
    let task = save(tx, task)?;
    retell(tx, Some(task.id))?;
    Ok(task)
}

/// Keeps a task's notices true to its title and its subtasks.
fn retell(tx: &mut Tx, id: Option<TaskId>) -> Result<()> {
    let Some(task) = id.map(|id| find(tx, id)).transpose()?.flatten() else { return Ok(()) };
    let count: i64 = under(task.id).count().get_result(tx.conn)?;
    notices::revise_task(tx, &task, count as usize)
}

fn save(tx: &mut Tx, task: Task) -> Result<Task> {
    let task = Task { updated_at: tx.now, ..task };
    let row = Row::from(task.clone());
    diesel::insert_into(tasks::table)
        .values(&row)
        .on_conflict(tasks::id)
        .do_update()
        .set(&row)
        .execute(tx.conn)?;
    let changed = Event::TaskChanged { task: task.clone(), removed: false };
    tx.emit(Topic::Board(task.project_id), changed)?;
    Ok(task)
}

/// Moves a task into `column`, just before a sibling or else last.
pub fn place(tx: &mut Tx, task: Task, column: TaskColumn, before: Option<TaskId>) -> Result<Task> {
    let (id, project, parent) = (task.id, task.project_id, task.parent_id);
    if column != TaskColumn::Todo {
        notices::withdraw(tx, id)?;
    }
    let only_ticked = parent.is_some() && before.is_none() && column != task.column;
    let task = Task { column, ..task };
    if only_ticked {
        return save(tx, task);
    }
    for moved in task::place(task, load(tx, siblings(project, parent, column))?, before)? {
        save(tx, moved)?;
    }
    get(tx, project, id)
}

/// Deletes a task, with its subtasks.
pub fn delete(tx: &mut Tx, task: Task) -> Result<()> {
    let parent = task.parent_id;
    notices::withdraw(tx, task.id)?;
    for task in subtasks(tx, task.id)?.into_iter().chain([task]) {
        diesel::delete(tasks::table.find(Str(task.id))).execute(tx.conn)?;
        tx.emit(Topic::Board(task.project_id), Event::TaskChanged { task, removed: true })?;
    }
    retell(tx, parent)
}

/// Puts a task up for review when its run completes, unless a person has moved it meanwhile.
pub fn follow(tx: &mut Tx, run: &Run) -> Result<()> {
    if let Some(id) = run.task_id.filter(|_| run.state == RunState::Completed)
        && let Some(task) = find(tx, id)?
        && (task.run_id, task.column) == (Some(run.id), TaskColumn::Doing)
    {
        place(tx, task, TaskColumn::Review, None)?;
    }
    Ok(())
}

/// A task, and how it reads with its subtasks.
pub fn outline(db: &mut Db, id: TaskId) -> Result<(Task, String)> {
    let task = find(db, id)?.ok_or(Refusal::NotFound("task"))?;
    let line = |subtask: Task| match subtask.column {
        TaskColumn::Done => format!("{} (done)", subtask.title),
        _ => subtask.title,
    };
    let subtasks = Some(subtasks(db, id)?.into_iter().map(line).collect());
    let draft = TaskDraft { title: task.title.clone(), notes: Some(task.notes.clone()), subtasks };
    Ok((task, draft.outline()))
}
